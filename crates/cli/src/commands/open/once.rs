//! `open --once`: one case for an issue, however runs of it are killed, repeated or overlap.

use std::fs::File;

use anyhow::{Result, bail, ensure};
use client::{Contract, Write};
use escrow::{Action, CaseId, Command, Summary};

use crate::context::home;
use crate::render::text;
use crate::send::perform::describe_withdrawal;
use crate::send::sender::{Ask, Sender};

pub(super) struct Once<'a> {
    sender: &'a Sender,
    contract: &'a Contract,
    /// Canonical.
    issue: &'a str,
    /// Runs on this machine take turns, from their first look to their payment.
    _turn: File,
}

impl<'a> Once<'a> {
    pub(super) async fn begin(sender: &'a Sender, contract: &'a Contract, issue: &'a str) -> Result<Self> {
        let lock = sender.session.directory.join(format!("once-{:x}.lock", sender.address));
        Ok(Self { sender, contract, issue, _turn: home::lock(&lock).await? })
    }

    /// This account's first case for the issue, whatever became of it.
    pub(super) async fn first_case(&self) -> Result<Option<Summary>> {
        let docket = self.sender.session.docket(self.contract).await?;
        let is_it = |row: &&Summary| row.creator == self.sender.address && row.source_url == self.issue;
        Ok(docket.rows().iter().rfind(is_it).cloned())
    }

    /// A run on another machine may have died with its transaction still queued, where no read can see it.
    /// A contract takes transactions in order, so once one that does nothing is decided, so is that one.
    pub(super) async fn queued_case(&self) -> Result<Option<Summary>> {
        if self.contract.client().nonce(self.sender.address).await? > 0 {
            let nothing = Write::call(self.contract.address(), abi::Method::GetVersion.call(Vec::new()));
            self.sender.send(nothing.labelled("Wait for earlier transactions"), Ask::IfItCosts).await?;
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
            let command = Command::Act { case: own, milestone: None, action: Action::Cancel };
            let canceled = self.sender.perform(self.contract, &command, 0).await?;
            canceled.withdrawal.iter().for_each(|withdrawal| note!("{}", describe_withdrawal(withdrawal)));
            ensure!(self.contract.case(own).await?.has_ended(), "It has been claimed already.");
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
