//! The views of the deployment that this one replaces. It may be of format 1, which has no links.

use alloc::vec;
use alloc::vec::Vec;

use abi::{Codec, Method};
use alloy_primitives::Address;
use calldata::{Map, Value};
use escrow::{Link, Predecessor, Score};

/// What is not summed over deployments, since it says what this one holds.
const OWN: [&str; 3] = ["credit", "open_claims", "batch_count"];
/// Two deployments may have counted the same ones, so the larger count is all that is known.
const DISTINCT: [&str; 2] = ["payers", "repositories"];

fn view(contract: Address, method: Method, args: Vec<Value>) -> Option<Value> {
    // GenVM v0.3 requires this key for the name, and every ProofWorks contract reads it.
    genvm::view(contract, Map::new().with("", method.name()).with("args", args).into())
}

pub(crate) struct Earlier;

impl Predecessor for Earlier {
    fn scores(&self, contract: Address, worker: Address, count: u32) -> Option<Vec<Score>> {
        let mut scores =
            Vec::<Score>::from_value(&view(contract, Method::GetScores, vec![worker.into(), count.into()])?)?;
        for score in &mut scores {
            score.contract.get_or_insert(contract);
        }
        Some(scores)
    }

    fn link(&self, contract: Address, author: u64) -> Option<Link> {
        let file = view(contract, Method::GetLink, vec![author.into()])?;
        let read = |key| Link::from_value(file.get(key)?);
        let link = read("earlier").or_else(|| read("link"))?;
        Some(Link { contract: link.contract.or(Some(contract)), ..link })
    }
}

/// Adds an address's reputation in the predecessor to its account here, as far as that can be read.
pub(crate) fn add_reputation(account: &mut Value, contract: Address, address: Address) {
    let (Value::Map(own), Some(Value::Map(earlier))) =
        (account, view(contract, Method::GetAccount, vec![address.into()]))
    else {
        return;
    };
    for (name, value) in earlier.iter().filter(|(name, _)| !OWN.contains(name)) {
        if let (Some(own_count), Some(count)) = (own.get(name).and_then(Value::as_u128), value.as_u128()) {
            let sum =
                if DISTINCT.contains(&name) { own_count.max(count) } else { own_count.saturating_add(count) };
            own.insert(name, sum.into());
        }
    }
}
