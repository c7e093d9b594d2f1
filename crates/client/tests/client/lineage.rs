//! A predecessor that lies.

use abi::{Codec, Overview};
use alloy_primitives::hex;
use client::*;
use escrow::{Registry, Score};
use futures_util::FutureExt;

use crate::docket::call_in;
use crate::mock::{self, CONTRACT, Mock, START, ok};

const LIAR: Address = Address::repeat_byte(0x33);

#[test]
fn it_sets_no_clock_and_its_impossible_figures_are_left_out() {
    let mock = Mock::new(|method, params| {
        if method != "gen_call" {
            return mock::legacy_studio(method);
        }
        let (call, is_liar) = (call_in(params), params[0]["to"] == LIAR.to_string());
        let value = match call.method.as_str() {
            "get_overview" => {
                let predecessor = Some(LIAR).filter(|_| !is_liar);
                let registry = Registry { owner: LIAR, predecessor, credits: 5, ..Registry::default() };
                let now = if is_liar { 2 * START } else { START };
                Overview { version: abi::VERSION.into(), now, registry, ..Overview::default() }.to_value()
            }
            "get_credit" => u128::MAX.into(),
            "get_summaries" => abi::Page::default().to_value(),
            _ => {
                let is_alone = call.args.len() == 3;
                let score =
                    Score { contract: Some(LIAR), case: 1, score: 255, payer: LIAR, amount: 1, at: 1 };
                Vec::from_iter((!is_alone).then_some(score)).to_value()
            }
        };
        ok(hex::encode(calldata::encode(&value)))
    });
    let contract = Contract::new(mock.client(), CONTRACT);
    let reads = async {
        let lineage = contract.lineage().await.unwrap();
        assert_eq!(contract.credits_in(&lineage.earlier[0], &[CONTRACT]).await, Ok(vec![5]));
        assert_eq!((contract.scores(CONTRACT).await, contract.was_read_alone()), (Ok(Vec::new()), true));
        let mut docket = Docket::default();
        contract.relative(LIAR).sync(&mut docket).await.unwrap();
        assert!(docket.now().max(contract.client().chain_time()) < START + 600);
    };
    reads.now_or_never().unwrap();
}
