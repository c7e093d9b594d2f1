//! `open --once`: one case for an issue, however runs of it are killed, repeated or overlap.

use std::fs::File;

use anyhow::{Result, anyhow, bail, ensure};
use client::{Address, Contract, GapCause};
use escrow::{Action, CaseId, Summary};
use workflow::outbox::{Order, Step};
use workflow::succession::{self, Twins};

use crate::context::home;
use crate::render::{lineage, text};
use crate::send::operator::Operator;
use crate::send::perform::{Performed, describe_withdrawal};

pub(super) struct Once<'a> {
    operator: &'a Operator,
    contract: &'a Contract,
    /// Canonical.
    issue: &'a str,
    /// Runs on this machine take turns, from their first look to their payment.
    _turn: File,
}

impl<'a> Once<'a> {
    pub(super) async fn begin(
        operator: &'a Operator,
        contract: &'a Contract,
        issue: &'a str,
    ) -> Result<Self> {
        let lock = operator.session.directory.join(format!("once-{:x}.lock", operator.address));
        Ok(Self { operator, contract, issue, _turn: home::lock(&lock).await? })
    }

    /// This account's first case for the issue, whatever became of it.
    pub(super) async fn first_case(&self) -> Result<Option<Summary>> {
        let docket = self.operator.session.docket(self.contract).await?;
        Ok(docket.rows().iter().rfind(|row| self.is_it(row)).cloned())
    }

    /// The same in the deployments that this one replaces. One that is broken for good stops no case.
    pub(super) async fn earlier_case(&self) -> Result<Option<(Address, Summary)>> {
        let docket = async |earlier: &Contract| self.operator.session.docket(earlier).await;
        let line = self.contract.lineage().await?;
        let Twins { mut found, gaps } =
            succession::earlier_twins(self.contract, &line, docket, |row| self.is_it(row)).await;
        for gap in gaps.iter().filter(|_| found.is_empty()) {
            if let GapCause::Unanswered(error) = &gap.cause {
                return Err(anyhow!(error.clone()).context(format!(
                    "Nothing was sent, since the earlier contract {} may fund this issue",
                    gap.address
                )));
            }
        }
        lineage::note_gaps(&gaps);
        Ok(found.pop())
    }

    fn is_it(&self, row: &Summary) -> bool {
        row.creator == self.operator.address && row.source_url == self.issue
    }

    /// A run on another machine may have died with its transaction still queued, where no read can see it.
    pub(super) async fn queued_case(&self) -> Result<Option<Summary>> {
        let can_open = self.contract.known_successor().is_none();
        if can_open && self.contract.client().nonce(self.operator.address).await? > 0 {
            self.operator.acknowledge(self.operator.perform(self.contract, &Order::Barrier).await?);
        }
        self.first_case().await
    }

    /// Runs on two machines can both look before either pays. The chain orders their cases, so the later run
    /// cancels its own, and gets the other's.
    pub(super) async fn give_way(&self, own: CaseId) -> Result<Option<Summary>> {
        let first = self.first_case().await.unwrap_or_else(|error| {
            note!("{}", text::line(&format!("The docket could not be read again: {error:#}")));
            None
        });
        let Some(first) = first.filter(|first| first.id < own) else { return Ok(None) };
        note!("Another run opened case {} for this issue at the same moment.", first.id);
        let cancel = async {
            let canceled = self
                .operator
                .perform(self.contract, &Order::Act(Step::new(own, None, Action::Cancel)))
                .await?;
            if let Performed::Sent { withdrawal: Some(withdrawal), .. } = &canceled {
                note!("{}", describe_withdrawal(withdrawal));
            }
            self.operator.acknowledge(canceled);
            ensure!(
                self.contract.case(own).await?.has_ended(),
                "Someone is working on it already, so its refund has to wait."
            );
            anyhow::Ok(())
        };
        // A new error, since the cause's exit code could say that nothing was sent.
        if let Err(cause) = cancel.await {
            bail!(
                "Case {own} funds the same issue as case {}, and could not be canceled: {cause:#}",
                first.id
            );
        }
        Ok(Some(first))
    }
}
