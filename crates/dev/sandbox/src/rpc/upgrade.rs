//! A Studio lets a contract's deployer replace its code, whatever the contract has locked.

use alloy_primitives::{Address, Signature, U256, keccak256};
use serde_json::json;

use super::params::Params;
use crate::answer::{Answer, Error, ok};
use crate::chain::state::Chain;
use crate::node::Node;
use crate::operation::Operation;

/// How many transactions have gone to a contract. The deployer signs it, so that a signature works once.
pub(super) fn contract_nonce(chain: &Chain, contract: Address) -> usize {
    chain.records.values().filter(|record| record.transaction.to == contract).count()
}

impl Node {
    pub(super) async fn upgrade(&self, params: &Params<'_>) -> Answer {
        let (contract, code, signature): (Address, String, Option<String>) =
            (params.get(0)?, params.get(1)?, params.get(2)?);
        let signature =
            signature.ok_or_else(|| Error::refused("Upgrade requires admin key or deployer signature"))?;
        let queue = |chain: &mut Chain| {
            check_deployer(chain, contract, &code, &signature)?;
            if code.trim().is_empty() {
                return Err(Error::invalid("Contract code cannot be empty"));
            }
            let operation = Operation::Upgrade { code: code.into_bytes().into() };
            let transaction = chain.unsigned(Address::ZERO, contract, operation, 0, self.time(chain));
            ok(json!({ "transaction_hash": chain.submit(transaction), "message": "Upgrade queued." }))
        };
        self.update(queue).await?
    }
}

fn check_deployer(chain: &Chain, contract: Address, code: &str, signature: &str) -> Result<(), Error> {
    let nonce = U256::from(contract_nonce(chain, contract)).to_be_bytes::<32>();
    let message = keccak256([contract.as_slice(), &nonce, keccak256(code).as_slice()].concat());
    let signer = (signature.parse::<Signature>().and_then(|it| it.recover_address_from_msg(message)))
        .map_err(|error| Error::refused(format!("Invalid signature: {error}")))?;
    let deployment = chain.records.values().find(|record| {
        let transaction = &record.transaction;
        record.finalized
            && transaction.to == contract
            && matches!(transaction.operation, Operation::Deploy { .. })
    });
    match deployment.map(|record| record.transaction.from) {
        None => Err(Error::new(-32001, "Contract not found")),
        Some(deployer) if deployer != signer => Err(Error::refused("Only contract deployer can upgrade")
            .with(json!({ "signer": signer.to_string(), "deployer": deployer.to_string() }))),
        Some(_) => Ok(()),
    }
}
