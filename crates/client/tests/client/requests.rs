//! What the official SDKs sent, reproduced byte for byte.

use std::cell::RefCell;
use std::rc::Rc;

use alloy_primitives::hex;
use calldata::{Call, Map, MethodKey};
use client::envelope::{self, Envelope, Submission};
use client::payload::{Flag, payload};
use client::*;
use serde_json::{Value, json};

use crate::mock::{self, CONTRACT, Mock, START, error, forget, ok};

const FILES: [&str; 4] = ["legacy-studionet", "legacy-bradbury", "v06-studionet", "v06-bradbury"];
const PAYEE: Address = Address::repeat_byte(0x33);

pub(crate) struct Vectors {
    file: Value,
    node: Node,
    key: Key,
}

impl Vectors {
    pub(crate) fn load(name: &str) -> Self {
        let file: Value =
            serde_json::from_str(&mock::shared(&format!("genlayer/vectors/{name}.json"))).unwrap();
        let kind = if name.ends_with("studionet") { NodeFamily::Studio } else { NodeFamily::Testnet };
        let generation = if name.starts_with("v06") { Generation::V06 } else { Generation::Legacy };
        let mut consensus = if kind == NodeFamily::Studio { Consensus::STUDIO } else { Consensus::BRADBURY };
        if name == "legacy-bradbury" {
            consensus.main = text(&file["consensus_main"]).parse().unwrap();
            consensus.data = "0x85D7bf947A512Fc640C75327A780c90847267697".parse().unwrap();
        }
        let node = Node {
            kind,
            generation,
            chain_id: file["chain_id"].as_u64().unwrap(),
            consensus,
            is_sandbox: false,
            can_replace_code: kind == NodeFamily::Studio,
        };
        Self { key: Key::parse(text(&file["private_key"])).unwrap(), file, node }
    }

    pub(crate) fn cases(&self) -> &[Value] {
        self.file["cases"].as_array().unwrap()
    }

    fn case(&self, name: &str) -> &Value {
        self.cases().iter().find(|case| text(&case["name"]).contains(name)).unwrap()
    }

    /// A node that answers as the recording did, first in this case and then in any other of the file.
    pub(crate) fn replay(&self, case: &Value) -> (Rc<Mock>, Client) {
        let cases = [case].into_iter().chain(self.cases());
        let recorded: Vec<Value> =
            cases.flat_map(|case| case["exchange"].as_array().unwrap().clone()).collect();
        let Node { kind, chain_id, consensus, .. } = self.node;
        let has_reads = self.cases().iter().any(|case| case["name"] == "read");
        let mock = Mock::new(move |method, params| {
            let matches = |entry: &&Value| {
                let request = &entry["request"];
                let is_same_call = request["params"][0]["data"] == params[0]["data"]
                    && request["params"][0]["to"] == params[0]["to"];
                request["method"] == method
                    && entry["response"].get("result").is_some()
                    && (method != "eth_call" || is_same_call)
            };
            match (method, recorded.iter().find(matches)) {
                ("eth_chainId", _) => ok(format!("{chain_id:#x}")),
                // The client adds a quarter on testnets, which brings this to the SDKs' figure.
                ("eth_estimateGas", _) if kind == NodeFamily::Testnet => ok("0x186a00"),
                (_, Some(entry)) => ok(entry["response"]["result"].clone()),
                ("gen_call", _) if !has_reads => ok(json!({ "data": "00", "status": { "code": 0 } })),
                ("eth_call", _) => error(3, "execution reverted"),
                ("sim_getFinalityWindowTime", _) if kind == NodeFamily::Testnet => {
                    error(-32601, "Method not found")
                }
                _ => mock::legacy_studio(method),
            }
        });
        let client =
            Client::new(mock.clone(), Network { testnet: Some(consensus), ..Network::custom("mock") });
        (mock, client)
    }

    /// The fees that the SDK was given for this case, as the client arrives at them.
    async fn fees(&self, case: &Value) -> Fees {
        let Some(given) = case["input"].get("fees") else {
            return Fees { rotations: vec![0], ..Fees::default() };
        };
        let pays_out = given.get("messageAllocations").is_some();
        let write = Write { pays_out, ..Write::call(CONTRACT, Call::new("release", vec![7u8.into()])) };
        self.replay(case).1.quote(PAYEE, write).await.unwrap().fees().clone()
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The fields of a raw transaction but for its signature, which the client salts.
fn unsigned(raw: &Value) -> Vec<Vec<u8>> {
    let raw = hex::decode(text(raw)).unwrap();
    let (kind, mut list) = raw.split_at(usize::from(raw[0] < 0xc0));
    let Ok(alloy_rlp::PayloadView::List(fields)) = alloy_rlp::Header::decode_raw(&mut list) else {
        panic!("{raw:?}")
    };
    [kind].into_iter().chain(fields[..fields.len() - 3].iter().copied()).map(Vec::from).collect()
}

fn number(value: &Value) -> u128 {
    value.as_u64().map_or_else(|| value.as_str().map_or(0, |digits| digits.parse().unwrap()), u128::from)
}

fn argument(value: &Value) -> calldata::Value {
    match value {
        Value::String(text) => text.as_str().into(),
        Value::Number(_) => number(value).into(),
        _ if value.get("int").is_some() => number(&value["int"]).into(),
        _ if value.get("str").is_some() => argument(&value["str"]),
        _ => text(&value["address"]).parse::<Address>().unwrap().into(),
    }
}

fn write_of(input: &Value) -> Write {
    let list = |key: &str| input[key].as_array().cloned().unwrap_or_default();
    let args = list("args").iter().map(argument).collect();
    let write = match (input.get("code"), input.get("functionName").or(input.get("function_name"))) {
        (Some(code), _) if code.get("str").is_some() => Write::deploy(text(&code["str"]).as_bytes(), args),
        (Some(code), _) => {
            Write::deploy(&hex::decode(text(code.get("bytes").unwrap_or(code))).unwrap(), args)
        }
        (None, method) => {
            let kwargs: Map =
                list("kwargs").iter().map(|pair| (text(&pair[0]), argument(&pair[1]))).collect();
            Write::call(CONTRACT, Call { kwargs, ..Call::new(text(method.unwrap()), args) })
        }
    };
    Write { value: number(&input["value"]), ..write }
}

#[shared_data::required]
#[tokio::test]
async fn every_signed_transaction_is_reproduced() {
    for name in FILES {
        let vectors = Vectors::load(name);
        let is_a_write = |case: &&Value| case.get("signed").is_some() && case["name"] != "appeal";
        let signed: Vec<&Value> = vectors.cases().iter().filter(is_a_write).collect();
        assert!(signed.len() >= 4);
        for case in signed {
            let (input, signed) = (&case["input"], &case["signed"]);
            let mut node = vectors.node;
            let is_v06 = node.generation == Generation::V06;
            if text(&case["name"]).contains("6-argument") {
                node.kind = NodeFamily::Testnet;
            }
            let (write, fees) = (write_of(input), vectors.fees(case).await);
            let key = if is_v06 { MethodKey::Empty } else { MethodKey::Legacy };
            let no = if is_v06 { Flag::Empty } else { Flag::Zero };
            let flag = if input["leaderOnly"] == true { Flag::LeaderOnly } else { no };
            let (recipient, payload) = match write.target {
                Target::Call { contract, call } => (contract, payload(None, &call.encode(key), flag)),
                Target::Deploy { code, args } => {
                    (Address::ZERO, payload(Some(&code), &Call::constructor(args).encode(key), flag))
                }
            };
            let submission = Submission {
                sender: vectors.key.address(),
                recipient,
                rotations: input["consensusMaxRotations"].as_u64().map_or(envelope::ROTATIONS, |n| n as u8),
                valid_until: START + envelope::LIFETIME,
                value: write.value,
                fees: &fees,
                payload: &payload,
            };
            let (data, value) = (submission.encode(&node), write.value + fees.deposit);
            let envelope = Envelope {
                chain_id: node.chain_id,
                nonce: 7,
                gas: number(&signed["gas"]) as u64,
                gas_price: number(signed.get("max_fee").unwrap_or(&signed["gas_price"])),
                priority_fee: signed.get("max_priority_fee").map(number),
                to: node.consensus.main,
                value,
                data,
            };
            let raw = hex::encode_prefixed(envelope.sign(&vectors.key, &[]).unwrap());
            assert_eq!(raw, signed["raw"], "{name}: {}", case["name"]);
        }
    }
}

#[shared_data::required]
#[tokio::test]
async fn the_client_detects_each_node_and_sends_what_its_sdk_sent() {
    for name in FILES {
        let vectors = Vectors::load(name);
        let queued = (name == "legacy-bradbury").then_some("queued");
        for case in
            ["write with value", "deploy wasm"].into_iter().chain(queued).map(|case| vectors.case(case))
        {
            let (mock, client) = vectors.replay(case);
            assert_eq!(client.node().await.unwrap(), vectors.node);
            let quote = client.quote(vectors.key.address(), write_of(&case["input"])).await.unwrap();
            assert_eq!(quote.fee(), number(&case["input"]["fees"]["feeValue"]));
            let mut record =
                client.submit(&Account::Key(vectors.key.clone()), &quote, None, &forget).await.unwrap();
            let [sent] = &mock.calls("eth_sendRawTransaction")[..] else { panic!("{name}") };
            assert_eq!(unsigned(&sent[0]), unsigned(&case["signed"]["raw"]), "{name}");

            // The recordings end at the receipt, so only the id is of interest.
            client.step(&mut record).await.ok();

            assert_eq!(record.id.unwrap().to_string(), case["sdk_returned"]);
        }
    }
}

#[shared_data::required]
#[tokio::test]
async fn studio_is_asked_for_a_payouts_fees_as_the_sdk_asks() {
    let vectors = Vectors::load("v06-studionet");
    let case = vectors.case("simulating a payout");
    let (mock, client) = vectors.replay(case);
    let write = Write { pays_out: true, ..write_of(&case["input"]) };
    let quote = client.quote(vectors.key.address(), write).await.unwrap();
    assert_eq!(
        mock.calls("sim_estimateTransactionFees")[0][0]["fees"],
        case["exchange"][1]["request"]["params"][0]["fees"]
    );
    // The recorded estimate pays for a transfer to someone else, so the client adds its own budget.
    assert!(quote.fees().covers_payout_to(vectors.key.address()));
}

struct Recorder(RefCell<Vec<Value>>, u64, Address);

impl Wallet for Recorder {
    fn request<'a>(&'a self, method: &'a str, params: String) -> Pending<'a, Result<String, WalletError>> {
        let result = match method {
            "eth_chainId" => json!(format!("{:#x}", self.1)),
            "eth_getCode" => json!("0x60"),
            "eth_sendTransaction" => {
                self.0.borrow_mut().push(
                    json!({ "method": method, "params": serde_json::from_str::<Value>(&params).unwrap() }),
                );
                json!(B256::repeat_byte(0xcd).to_string())
            }
            _ => json!([self.2.to_string().to_lowercase()]),
        };
        Box::pin(std::future::ready(Ok(result.to_string())))
    }
}

#[shared_data::required]
#[tokio::test]
async fn a_wallet_is_asked_as_the_sdk_asks_it() {
    for name in &FILES[..2] {
        let vectors = Vectors::load(name);
        let case = vectors.case("injected wallet");
        let client = vectors.replay(case).1;
        let wallet = Rc::new(Recorder(RefCell::default(), vectors.node.chain_id, vectors.key.address()));
        let account = Account::connect(wallet.clone()).await.unwrap();
        let quote = client.quote(account.address(), write_of(&case["input"])).await.unwrap();
        let record = client.submit(&account, &quote, None, &forget).await.unwrap();

        let mut exchange = case["exchange"].as_array().unwrap().iter();
        let sent = exchange.find(|entry| entry["wallet_request"]["method"] == "eth_sendTransaction").unwrap();
        assert_eq!(*wallet.0.borrow(), [sent["wallet_request"].clone()]);
        assert_eq!(record.hash, Some(B256::repeat_byte(0xcd)));
    }
}

#[shared_data::required]
#[tokio::test]
async fn reads_and_dry_runs_match_the_sdks() {
    let expected: calldata::Value = Map::new().with("id", 7u8).with("open", true).into();
    for name in &FILES[..3] {
        let vectors = Vectors::load(name);
        let reads =
            vectors.cases().iter().filter(|case| case["exchange"][0]["request"]["method"] == "gen_call");
        let mut seen = 0;
        for case in reads {
            let (mock, client) = vectors.replay(case);
            let mut recorded = case["exchange"][0]["request"]["params"][0].clone();
            let write = write_of(&case["input"]);
            let Target::Call { call, .. } = write.target.clone() else { unreachable!() };
            // The client reads only the accepted state.
            recorded["transaction_hash_variant"] = json!("latest-nonfinal");
            if recorded["type"] == "write" && vectors.node.kind == NodeFamily::Studio {
                recorded["sim_config"] = json!({ "genvm_datetime": "2027-01-15T08:00:00+00:00" });
            }
            let value = if recorded["type"] == "write" {
                client.quote(vectors.key.address(), write).await.unwrap().preview
            } else {
                // Reading needs no account.
                recorded["from"] = json!(Address::ZERO.to_string());
                client.read(CONTRACT, &call).await.unwrap()
            };
            if vectors.node.kind == NodeFamily::Testnet {
                recorded["status"] = json!("accepted");
            }
            assert_eq!((mock.calls("gen_call"), value), (vec![json!([recorded])], expected.clone()));
            seen += 1;
        }
        assert!(seen > 0);
    }
}
