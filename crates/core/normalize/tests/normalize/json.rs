use normalize::json::{Json, MAX_BYTES, MAX_DEPTH};
use proptest::prelude::*;
use serde_json::Value;
use serde_json::value::RawValue;

#[test]
fn escapes_are_decoded_and_half_a_pair_is_replaced() {
    let text = |json| Json::parse(json).unwrap().text().unwrap();
    assert_eq!(text(r#""a\n\"\\\/\u00e9\ud83d\ude00""#), "a\n\"\\/é😀");
    assert_eq!(text(r#""\ud83dx\ude00\ud83d\u0041""#), "\u{fffd}x\u{fffd}\u{fffd}A");
}

#[test]
fn only_plain_digits_are_a_whole_number() {
    for json in ["1.0", "-1", "1e2", "\"1\"", "true", "18446744073709551616"] {
        assert_eq!(Json::parse(json).unwrap().number(), None, "{json}");
    }
}

#[test]
fn a_key_is_found_only_at_its_own_level() {
    let json = Json::parse(r#"{"a": {"id": 1}, "b": "\"id\": 2", "id": 3}"#).unwrap();
    assert_eq!((json.get("id").number(), json.count("id")), (Some(3), 1));
    assert!(!json.get("missing").get("id").is_present());
}

#[test]
fn deep_or_huge_input_is_refused() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(Json::parse(&nested(MAX_DEPTH)).is_some());
    assert!(Json::parse(&nested(MAX_DEPTH + 1)).is_none());
    assert!(Json::parse(&"{\"a\":".repeat(1_000_000)).is_none());
    assert!(Json::parse(&format!("\"{}\"", "a".repeat(MAX_BYTES))).is_none());
}

#[test]
fn a_long_string_ends_or_fails_at_the_right_byte() {
    for before in (0..20).map(|length| "é".repeat(length / 4) + &"a".repeat(length)) {
        let text = |middle| format!(r#"["{before}{middle}and a long tail"]"#);
        let items = |middle| Json::parse(&text(middle)).map(|json| json.items().count());
        assert_eq!([r#"",""#, r#"\",\""#, "\u{1f}", r"\x"].map(items), [Some(2), Some(1), None, None]);
    }
}

#[test]
fn lazy_text_is_read_at_any_length_up_to_its_first_fault() {
    let text = format!(r#" {{"a": "{}", "b": 2, "c": tru, "d": 4}}"#, "a".repeat(MAX_BYTES));
    assert_eq!(Json::lazy(&text).fields().map(|(name, _)| name).collect::<Vec<_>>(), ["a", "b"]);
}

fn values() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        ".{0,8}".prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec(("[a-z]{0,2}", inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

fn reads_as(json: Json<'_>, value: &Value) -> bool {
    match value {
        Value::Null => json.raw() == "null",
        Value::Bool(truth) => json.is_true() == *truth,
        Value::Number(number) => json.number() == number.as_u64(),
        Value::String(text) => json.text().as_ref() == Some(text),
        Value::Array(items) => {
            json.items().count() == items.len()
                && json.items().zip(items).all(|(json, item)| reads_as(json, item))
        }
        Value::Object(members) => members.iter().all(|(key, member)| reads_as(json.get(key), member)),
    }
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn it_reads_what_serde_json_writes(value in values()) {
        for text in [format!("{value}"), format!("{value:#}")] {
            prop_assert!(reads_as(Json::parse(&text).unwrap(), &value), "{}", text);
        }
    }

    #[test]
    fn it_accepts_exactly_what_serde_json_accepts(
        value in values(),
        at in any::<prop::sample::Index>(),
        removed in 0..3_usize,
        inserted in r#"[\[\]{}:,"\\ u0-9eE.+\n-]{0,3}"#,
    ) {
        let mut chars: Vec<char> = value.to_string().chars().collect();
        let at = at.index(chars.len());
        chars.splice(at..(at + removed).min(chars.len()), inserted.chars());
        let text = String::from_iter(chars);
        prop_assert_eq!(Json::parse(&text).is_some(), serde_json::from_str::<&RawValue>(&text).is_ok(), "{}", text);
    }
}

#[test]
fn a_string_ends_at_its_own_quote_wherever_its_escapes_fall() {
    for length in 0..140 {
        for ending in ["", "\\", "\"", "\\\"", "é\n"] {
            let texts = ["\n".to_owned() + &"a".repeat(length) + ending, "next".into()];
            let written = serde_json::to_string(&texts).unwrap();
            assert_eq!(Json::lazy(&written).items().filter_map(Json::text).collect::<Vec<_>>(), texts);
        }
    }
}
