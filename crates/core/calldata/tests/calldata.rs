use alloy_primitives::hex;
use calldata::{Call, DecodeError, Int, MAX_DEPTH, MAX_INT_BYTES, Map, MethodKey, Value, decode, encode};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value as Json;

fn vectors() -> Json {
    let text = std::fs::read_to_string(shared_data::path!("genlayer/vectors/calldata.json")).unwrap();
    serde_json::from_str(&text).unwrap()
}

fn list(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().unwrap().iter()
}

fn bytes(json: &Json) -> Vec<u8> {
    hex::decode(json.as_str().unwrap()).unwrap()
}

fn map(entries: &Json) -> Map {
    list(entries).map(|entry| (entry[0].as_str().unwrap(), tagged(&entry[1]))).collect()
}

fn tagged(json: &Json) -> Value {
    let Some((tag, body)) = json.as_object().and_then(|object| object.iter().next()) else {
        return json.as_bool().map_or(Value::Null, Value::Bool);
    };
    match tag.as_str() {
        "int" => {
            let int: Int = body.as_str().unwrap().parse().unwrap();
            assert_eq!(int.to_string(), body.as_str().unwrap());
            int.into()
        }
        "str" => body.as_str().unwrap().into(),
        "bytes" => Value::Bytes(bytes(body)),
        "address" => Value::Address(body.as_str().unwrap().parse().unwrap()),
        "array" => Value::Array(list(body).map(tagged).collect()),
        _ => map(body).into(),
    }
}

#[shared_data::required]
#[test]
fn values_and_calls_match_the_official_sdks_byte_for_byte() {
    let vectors = vectors();
    for vector in list(&vectors["values"]) {
        let value = tagged(&vector["value"]);
        assert_eq!(encode(&value), bytes(&vector["hex"]), "{}", vector["name"]);
        assert_eq!(decode(&bytes(&vector["hex"])), Ok(value));
    }
    for vector in list(&vectors["calls"]) {
        let call = Call {
            method: vector["method"].as_str().unwrap_or_default().into(),
            args: list(&vector["args"]).map(tagged).collect(),
            kwargs: map(&vector["kwargs"]),
        };
        for (key, field) in [(MethodKey::Legacy, "hex_legacy"), (MethodKey::Empty, "hex_v06")] {
            assert_eq!(call.encode(key), bytes(&vector[field]), "{}", vector["name"]);
            assert_eq!(Call::decode(&bytes(&vector[field])).as_ref(), Ok(&call));
        }
    }
    for vector in list(&vectors["malformed"]) {
        assert!(decode(&bytes(&vector["hex"])).is_err(), "{}", vector["name"]);
    }
}

#[test]
fn deep_or_oversize_input_is_refused() {
    let nested = |depth| [vec![0x0d; depth], vec![0]].concat();
    assert!(decode(&nested(MAX_DEPTH)).is_ok());
    assert_eq!(decode(&nested(MAX_DEPTH + 1)), Err(DecodeError::TooDeep));
    assert_eq!(decode(&nested(1_000_000)), Err(DecodeError::TooDeep));
    assert_eq!(decode(&[vec![0x81; MAX_INT_BYTES], vec![1]].concat()), Err(DecodeError::IntegerTooLong));
    assert_eq!(decode(&hex!("fdffffffffffff7f")), Err(DecodeError::Truncated));
}

#[test]
fn a_call_with_two_method_names_is_refused() {
    let both = Map::new().with("", "withdraw").with("method", "cancel_task");
    assert_eq!(Call::decode(&encode(&both.into())), Err(DecodeError::NotACall));
}

#[test]
fn encoded_parts_splice_into_the_same_bytes() {
    let items = vec![Value::from(7u8), "x".into()];
    let array = calldata::encode_array_of(&items.iter().map(encode).collect::<Vec<_>>());
    let spliced = calldata::encode_map_of(&[("a", &array), ("b", &encode(&Value::Null))]);
    assert_eq!(spliced, encode(&Map::new().with("a", items).with("b", Value::Null).into()));
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<[u8; 20]>().prop_map(|bytes| Value::Address(bytes.into())),
        any::<Vec<u8>>().prop_map(|bytes| Int::from_le_bytes(&bytes).into()),
        any::<String>().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 32, 6, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Value::Array),
            prop::collection::vec((".{0,4}", inner), 0..6).prop_map(|pairs| Map::from_iter(pairs).into()),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn values_survive_a_round_trip(value in any_value()) {
        prop_assert_eq!(decode(&encode(&value)), Ok(value));
    }

    #[test]
    fn damaged_bytes_are_refused_or_are_the_one_encoding_of_their_value(
        value in any_value(), at: prop::sample::Index, byte: u8,
    ) {
        let mut bytes = encode(&value);
        *at.get_mut(&mut bytes) = byte;
        if let Ok(read) = decode(&bytes) {
            prop_assert_eq!(encode(&read), bytes);
        }
    }

    #[test]
    fn integers_print_as_rust_prints_them(number: i64) {
        prop_assert_eq!(Int::from(number).to_string(), number.to_string());
        prop_assert_eq!(number.to_string().parse(), Ok(Int::from(number)));
    }
}
