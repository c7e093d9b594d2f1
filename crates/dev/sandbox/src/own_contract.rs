//! The ProofWorks deployment that a node makes for itself.

use alloy_primitives::Address;
use escrow::Command;
use escrow::limits::JURORS;

use crate::chain::records::{Change, OwnContract, Transaction};
use crate::chain::state::Chain;
use crate::kind::NodeKind;
use crate::operation::Operation;
use crate::{offline, samples};

/// Owns the deployment and is its treasury. Nobody has its key.
const OPERATOR: Address = Address::repeat_byte(0x0f);
const KEYLESS_JURORS: [Address; JURORS] =
    [Address::repeat_byte(0x01), Address::repeat_byte(0x02), Address::repeat_byte(0x03)];

/// Replaces `chain` with a new one. On an error it is left as it was.
pub(crate) fn start_over(
    chain: &mut Chain,
    kind: NodeKind,
    wall_ms: u64,
    jurors: &[Address],
    samples: bool,
) -> Result<(), String> {
    let jurors = if jurors.is_empty() { &KEYLESS_JURORS } else { jurors };
    let mut fresh = Chain::default();
    fresh.record(Change::Genesis { epoch: wall_ms.max(chain.epoch + 1), kind });
    let now = fresh.time(wall_ms);
    let deploy =
        Operation::deploy(artifacts::CONTRACT, abi::constructor(&escrow::Setup::new(jurors, OPERATOR)).args);
    let deployment = fresh.unsigned(OPERATOR, Address::ZERO, deploy, 0, now);
    fresh.record(Change::OwnContract(OwnContract { address: deployment.to, jurors: jurors.into() }));
    offline::run(&mut fresh, deployment)?;
    if samples {
        samples::seed(&mut fresh, now)?;
    }
    *chain = fresh;
    Ok(())
}

/// Queues the owner's transaction that seats these jurors on future cases.
pub(crate) fn set_jurors(chain: &mut Chain, wall_ms: u64, jurors: &[Address]) -> Result<(), String> {
    if chain.own_contract.jurors != jurors {
        let call = Operation::call(&abi::call(&Command::SetRoster(jurors.into())), chain.dialect);
        let (contract, time) = (chain.own_contract.address, chain.time(wall_ms));
        offline::dry_run(
            chain,
            &Transaction {
                from: OPERATOR,
                to: contract,
                operation: call.clone(),
                time,
                ..Transaction::default()
            },
        )?;
        let transaction = chain.unsigned(OPERATOR, contract, call, 0, time);
        chain.record(Change::OwnContract(OwnContract { address: contract, jurors: jurors.into() }));
        chain.submit(transaction);
    }
    Ok(())
}
