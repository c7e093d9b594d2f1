//! One case for a piece of work, however runs of `open --once` or `open --from` are killed, repeated or overlap.

use std::collections::BTreeMap;
use std::fs::File;

use anyhow::{Result, anyhow, bail, ensure};
use client::{Address, Contract, Docket, GapCause, Scope};
use escrow::{Action, CaseId, Summary};
use workflow::outbox::{Order, Step};
use workflow::succession::{self, Twins};
use workflow::terms::Work;

use crate::context::home;
use crate::render::{lineage, text};
use crate::send::operator::Operator;
use crate::send::perform::{Performed, describe_withdrawal};

pub(super) struct Once<'a> {
    operator: &'a Operator,
    contract: &'a Contract,
    docket: Docket,
    /// This account's first case for each piece of work, as of the last look at the docket.
    firsts: BTreeMap<Work, CaseId>,
    /// Runs on this machine take turns, from their first look to their payment.
    _turn: File,
}

impl<'a> Once<'a> {
    pub(super) async fn begin(operator: &'a Operator, contract: &'a Contract) -> Result<Self> {
        let lock = operator.session.directory.join(format!("once-{:x}.lock", operator.address));
        let _turn = home::lock(&lock).await?;
        let docket = operator.session.docket_within(contract, &Scope::of([operator.address])).await?;
        let mut once = Self { operator, contract, docket, firsts: BTreeMap::new(), _turn };
        once.take_in(0);
        Ok(once)
    }

    /// Notes the account's cases after this one.
    fn take_in(&mut self, last: CaseId) {
        let own =
            self.docket.rows().iter().rev().filter(|it| it.id > last && it.creator == self.operator.address);
        for row in own {
            self.firsts.entry(Work::of(row)).or_insert(row.id);
        }
    }

    async fn look_again(&mut self) -> Result<()> {
        let last = self.docket.rows().first().map_or(0, |row| row.id);
        let synced = self.contract.sync_within(&mut self.docket, &Scope::of([self.operator.address])).await;
        self.take_in(last);
        Ok(synced?)
    }

    /// This account's first case for the work, whatever became of it.
    pub(super) fn first_case(&self, work: &Work) -> Option<&Summary> {
        self.docket.get(*self.firsts.get(work)?)
    }

    /// The same in the deployments that this one replaces. One that is broken for good stops no case.
    pub(super) async fn earlier_cases(&self, works: &[&Work]) -> Result<BTreeMap<Work, (Address, Summary)>> {
        let own = Scope::of([self.operator.address]);
        let docket = async |earlier: &Contract| self.operator.session.docket_within(earlier, &own).await;
        let line = self.contract.lineage().await?;
        let is_own = |row: &Summary| row.creator == self.operator.address;
        let Twins { found, gaps } = succession::earlier_twins(self.contract, &line, docket, is_own).await;
        let found: BTreeMap<_, _> = found.into_iter().map(|case| (Work::of(&case.1), case)).collect();
        let has_all = works.iter().all(|work| found.contains_key(work));
        for gap in gaps.iter().filter(|_| !has_all) {
            if let GapCause::Unanswered(error) = &gap.cause {
                return Err(anyhow!(error.clone()).context(format!(
                    "Nothing was sent, since the earlier contract {} may fund this issue",
                    gap.address
                )));
            }
        }
        lineage::note_gaps(&gaps);
        Ok(found)
    }

    /// A run on another machine may have died with its transaction still queued, where no read can see it.
    pub(super) async fn await_queue(&mut self) -> Result<()> {
        let can_open = self.contract.known_successor().is_none();
        if can_open && self.contract.client().nonce(self.operator.address).await? > 0 {
            self.operator.acknowledge(self.operator.perform(self.contract, &Order::Barrier).await?);
        }
        self.look_again().await
    }

    /// Runs on two machines can both look before either pays. The chain orders their cases, so the later run
    /// cancels its own, and gets the other's.
    pub(super) async fn give_way(&mut self, work: &Work, own: CaseId) -> Result<Option<Summary>> {
        if let Err(error) = self.look_again().await {
            note!("{}", text::line(&format!("The docket could not be read again: {error:#}")));
        }
        let Some(first) = self.first_case(work).filter(|first| first.id < own).cloned() else {
            return Ok(None);
        };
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
