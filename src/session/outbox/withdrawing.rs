//! Turning credit into balance, in the contract and in those before it.

use leptos::prelude::*;
use workflow::outbox::{Error, Withdrawal};
use workflow::succession;
use workflow::sync::Funds;

use super::Visitor;
use crate::session::{Actor, Session, complaint};

impl Session {
    /// The `Err` says what was left behind, and why.
    pub(in crate::session) async fn withdraw_everywhere(self) -> Result<(), String> {
        let (visitor, contract) = match async { self.get_ready(self.acting_actor()?).await }.await {
            Ok(ready) => ready,
            Err(error) => return complaint(&error).map_or(Ok(()), Err),
        };
        let outbox = self.outbox();
        let withdrawals = outbox.withdraw_all(&visitor, &contract).await;
        self.catch_up().await;
        let mut left = Vec::new();
        for (address, outcome) in withdrawals.outcomes {
            match outcome.map_err(|error| complaint(&error)) {
                Ok(sent) => outbox.acknowledge(sent),
                Err(why) if address == contract.address() => left.extend(why),
                Err(why) => {
                    left.extend(why.map(|why| format!("Nothing was withdrawn from {address}. {why}")))
                }
            }
        }
        // The screens already show a gap in the line.
        let known = self.lineage.get_untracked().gap;
        left.extend(withdrawals.gaps.iter().filter(|gap| Some(*gap) != known.as_ref()).map(succession::gap));
        if left.is_empty() { Ok(()) } else { Err(left.join(" ")) }
    }

    /// A burner does so unasked.
    pub(super) async fn collect(self, burner: Actor, Funds { address, credit, earlier_credit, .. }: Funds) {
        let (Ok(visitor), Some(contract)) = (Visitor::new(self, burner), untrack(|| self.deployment()))
        else {
            return;
        };
        let (outbox, mut outcomes) = (self.outbox(), Vec::new());
        if credit > 0 {
            outcomes.push(outbox.collect(&visitor, &contract, credit).await);
        }
        if earlier_credit > 0 {
            outcomes.extend(outbox.collect_earlier(&visitor, &contract).await);
        }
        for outcome in outcomes {
            match outcome {
                Ok(Withdrawal::Sent(sent))
                    if earlier_credit == 0
                        && sent.entry.is_waiting()
                        && sent.entry.record.fee + sent.entry.record.gas == 0 =>
                {
                    self.syncer().withdrew_for_free(address);
                    self.resume(0, false);
                }
                Ok(Withdrawal::Sent(_)) | Err(Error::Failed { .. }) => self.refresh(),
                Err(Error::Client(error)) if error.is_transient() => self.syncer().retry_withdrawal(address),
                // Another tab is withdrawing it, or it is not worth its fee. The frame's button remains.
                Ok(Withdrawal::NotWorthIt { .. }) | Err(_) => {}
            }
        }
    }
}
