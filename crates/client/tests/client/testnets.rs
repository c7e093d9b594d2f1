//! Which testnet a node serves, and uploading a contract to it.

use std::rc::Rc;

use alloy_primitives::{hex, keccak256};
use calldata::{Call, Map};
use client::*;
use serde_json::json;

use crate::mock::{CONTRACT, Mock, error, ok};

const MANAGER: Address = Address::repeat_byte(0xad);

/// A node on whose chain every address holds a contract, Bradbury's included. `read` is what a read gives.
fn testnet(read: calldata::Value) -> Rc<Mock> {
    Mock::new(move |method, params| match method {
        "eth_chainId" => ok("0x107d"),
        "eth_call" if params[0]["to"] == MANAGER.to_string() => {
            let data = hex::decode(params[0]["data"].as_str().unwrap()).unwrap();
            let name = String::from_utf8_lossy(&data[68..]);
            ok(listed(name.trim_end_matches('\0')).into_word().to_string())
        }
        "eth_call" => ok(B256::ZERO.to_string()),
        "gen_call" => ok(json!({ "data": hex::encode(calldata::encode(&read)), "status": { "code": 0 } })),
        _ => error(-32601, "Method not found"),
    })
}

fn listed(name: &str) -> Address {
    Address::from_word(keccak256(name))
}

#[tokio::test]
async fn a_custom_testnet_gets_the_contracts_that_its_address_manager_names_and_no_others() {
    let mock = testnet(calldata::Value::Null);
    let connect = async |network| Client::new(mock.clone(), network).node().await.map(|node| node.consensus);
    let untold = connect(Network::custom("mock")).await.unwrap_err();
    assert!(untold.to_string().contains("--address-manager"), "{untold}");
    let zeros = connect(Network::custom_testnet("mock", Some(CONTRACT))).await.unwrap_err();
    assert!(zeros.to_string().contains("names no consensus contracts"), "{zeros}");

    let [main, data, fee_manager, transaction_manager] =
        ["ConsensusMain", "ConsensusData", "FeeManager", "TransactionManager"].map(listed);
    let bradbury = Network::bradbury().rpc;
    for rpc in ["mock", &bradbury] {
        let told = connect(Network::custom_testnet(rpc, Some(MANAGER))).await;
        assert_eq!(told, Ok(Consensus { main, data, fee_manager, transaction_manager }));
    }
    for network in [Network::bradbury(), Network::custom(&bradbury)] {
        assert_eq!(connect(network).await, Ok(Consensus::BRADBURY));
    }
}

#[tokio::test]
async fn an_upload_begun_with_larger_pieces_goes_on_in_pieces_of_12_kib() {
    let code: Vec<u8> = (0..40 * 1024).map(|at| (at % 251) as u8).collect();
    let deployment =
        Deployment { code: &code, loader: &[], jurors: &[], treasury: CONTRACT, predecessor: None };
    for (received, end, label) in [(16 * 1024, 28 * 1024, "Deploy 4/7"), (32 * 1024, 40 * 1024, "Deploy 5/7")]
    {
        let progress = Map::new().with("hash", keccak256(&code).as_slice()).with("received", received as u64);
        let client = Client::new(testnet(progress.into()), Network::bradbury());
        let write = client.deploy_step(&deployment, Some(CONTRACT)).await.unwrap().unwrap();
        let call = Call::new("put", vec![(received as u64).into(), code[received..end].into()]);
        assert_eq!(write.target, Target::Call { contract: CONTRACT, call });
        assert!(write.label.starts_with(label), "{}", write.label);
    }
}
