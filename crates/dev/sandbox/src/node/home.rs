//! The ProofWorks deployment that a node makes for itself.

use alloy_primitives::Address;
use escrow::Command;
use escrow::limits::JURORS;

use super::Node;
use crate::chain::{Action, Chain, Change, Home, Transaction};
use crate::{offline, samples};

/// Owns the deployment and is its treasury. Nobody has its key.
const OPERATOR: Address = Address::repeat_byte(0x0f);
const KEYLESS_JURORS: [Address; JURORS] =
    [Address::repeat_byte(0x01), Address::repeat_byte(0x02), Address::repeat_byte(0x03)];

impl Node {
    /// Replaces `chain` with a new one. On an error it is left as it was.
    pub(crate) fn start_over(
        &self,
        chain: &mut Chain,
        jurors: &[Address],
        samples: bool,
    ) -> Result<(), String> {
        let jurors = if jurors.is_empty() { &KEYLESS_JURORS } else { jurors };
        let wall_ms = self.world.now_ms();
        let mut fresh = Chain::default();
        fresh.record(Change::Genesis { epoch: wall_ms.max(chain.epoch + 1), kind: self.config.kind });
        let now = fresh.time(wall_ms);
        let deploy = Action::deploy(artifacts::CONTRACT, abi::constructor(jurors, OPERATOR).args);
        let deployment = fresh.unsigned(OPERATOR, Address::ZERO, deploy, 0, now);
        fresh.record(Change::Home(Home { contract: deployment.to, jurors: jurors.into() }));
        offline::run(&mut fresh, deployment)?;
        if samples {
            samples::seed(&mut fresh, now)?;
        }
        *chain = fresh;
        Ok(())
    }

    /// Queues the owner's transaction that seats these jurors on future cases.
    pub(crate) fn set_jurors(&self, chain: &mut Chain, jurors: &[Address]) -> Result<(), String> {
        if chain.home.jurors != jurors {
            let call = Action::call(&abi::call(&Command::SetRoster(jurors.into())), chain.dialect);
            let (contract, time) = (chain.home.contract, self.time(chain));
            offline::rehearse(
                chain,
                &Transaction {
                    from: OPERATOR,
                    to: contract,
                    action: call.clone(),
                    time,
                    ..Transaction::default()
                },
            )?;
            let transaction = chain.unsigned(OPERATOR, contract, call, 0, time);
            chain.record(Change::Home(Home { contract, jurors: jurors.into() }));
            chain.submit(transaction);
        }
        Ok(())
    }
}
