//! From a command to its outcome: dry run, price, consent, signature, and the wait for the validators.

use alloy_primitives::Address;
use client::{Account, Error, Quote, Record, Until, Write};
use escrow::{ActionKind, Command, Wei};
use leptos::prelude::*;
use workflow::format;

use super::history::Following;
use super::{Actor, Note, Session, Subject, load_signer};
use crate::browser::{json_string, lock};
use crate::ui::Question;

/// The pause before following a transaction again, after the node could not be asked.
const RETRY_MS: u64 = 5000;

/// A command for the acting account to perform.
pub(crate) struct Order {
    pub(crate) command: Command,
    /// The wei to send with it.
    pub(crate) value: Wei,
    /// In a sandbox: what the validators are to say, in place of the judge.
    pub(crate) ruling: Option<Ruling>,
}

impl Order {
    pub(crate) fn new(command: Command, value: Wei) -> Self {
        Self { command, value, ruling: None }
    }
}

pub(crate) enum Ruling {
    Payout { percent: u8, reason: String },
    Revision { request: String },
}

/// Why an order had no effect.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Setback {
    /// A sentence for the user. It is empty if they backed out, which needs no message.
    pub(crate) message: String,
    /// The contract's code, if it refused.
    pub(crate) code: String,
    /// What a sandbox noted while judging.
    pub(crate) notes: Vec<Note>,
}

impl From<String> for Setback {
    fn from(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        let code = if let Error::Refused(reason) = &error { reason.code.clone() } else { String::new() };
        Self { code, ..error.to_string().into() }
    }
}

impl Session {
    /// Performs an order as the acting account, and gives what the contract returned (a new case's id, or null).
    /// By then every reading shows the effect. Burners go on to withdraw what they were credited.
    pub(crate) async fn perform(self, order: Order) -> Result<calldata::Value, Setback> {
        let (actor, account) = self.acting_signer()?;
        let credit = || untrack(|| self.funds_of(account.address())).map_or(0, |funds| funds.credit);
        let credit_before = credit();
        let outcome = self.perform_with_signer(account.clone(), order).await;
        if actor == Actor::Wallet && credit() > credit_before {
            self.attempt(self.withdraw());
        }
        outcome
    }

    /// Whether a transaction on this case, from any tab, is still waiting for the validators.
    pub(crate) fn is_busy_with(self, case: escrow::CaseId) -> bool {
        let contract = self.contract.get();
        self.history.read().iter().any(|entry| {
            entry.subject.case == Some(case)
                && entry.record.contract == contract
                && !entry.record.stage.is_decided()
        })
    }

    pub(crate) fn acting_signer(self) -> Result<(Actor, Account), String> {
        let signer = self.actor.get_untracked().and_then(|actor| Some((actor, self.signer(actor)?)));
        signer.ok_or_else(|| "Choose an account first: use the free burners, or connect a wallet.".into())
    }

    pub(super) async fn perform_with_signer(
        self,
        account: Account,
        order: Order,
    ) -> Result<calldata::Value, Setback> {
        (load_signer().await.map_err(String::from)?.perform)(self, account, order).await
    }

    pub(super) async fn perform_as(
        self,
        account: &Account,
        order: Order,
    ) -> Result<calldata::Value, Setback> {
        let Order { command, value, ruling } = order;
        let write = self.prepare(account.address(), &command, value).await?;
        let mut subject = Subject::of(&command);
        let only_sender =
            if ruling.is_some() { Some(self.lock_for_sending(account.address()).await?) } else { None };
        self.set_ruling(ruling.as_ref(), true).await?;
        let quote = self.client().quote(account.address(), write).await;
        self.set_ruling(ruling.as_ref(), false).await?;
        drop(only_sender);
        let quote = quote?;
        self.agree_to(&quote, None).await?;
        let record = self.send(account, &quote, &subject, ruling).await?;

        let mut notes = Vec::new();
        if let Some(id) = record.id.filter(|_| quote.write.consults && untrack(|| self.is_sandbox())) {
            (subject.judge, notes) = self.sandbox_notes(id).await.unwrap_or_default();
            let _ = self.save_entry(&record, &subject);
        }
        self.progress.write_value().expects_credit |= subject.action.is_some_and(usually_credits);
        self.catch_up().await;
        if record.pays_out && record.state() == client::State::Waiting {
            return Ok(calldata::Value::Null);
        }
        record.result().cloned().map_err(|error| Setback { notes, ..error.into() })
    }

    async fn prepare(self, from: Address, command: &Command, value: Wei) -> Result<Write, Setback> {
        self.vouch_for_place().await?;
        // New burners may be getting their GEN in a round that is under way. Any other round can wait for room alone.
        let has_funds = untrack(|| self.funds_of(from)).is_some_and(|funds| funds.balance > 0);
        if !has_funds || self.client().has_room_to_spare() {
            self.round(false).await;
        }
        let contract = untrack(|| self.deployment().ok_or_else(|| self.why_no_deployment()))?;
        Ok(contract.write(command, value).await?)
    }

    /// Nothing is signed for a place that only a link vouches for.
    pub(crate) async fn vouch_for_place(self) -> Result<(), Setback> {
        if !self.is_familiar.get_untracked() {
            let (title, yes) = ("Trust this link?".into(), "Trust it and go on".into());
            self.insist_on(Question {
                title,
                text: self.place.warning(),
                yes,
                danger: true,
                facts: Vec::new(),
            })
            .await?;
            self.trust_place()?;
        }
        Ok(())
    }

    async fn insist_on(self, question: Question) -> Result<(), Setback> {
        self.confirm(question).await.then_some(()).ok_or_else(Setback::default)
    }

    /// Shows the price before anything is signed, along with the screen's own question if it has one.
    pub(crate) async fn agree_to(self, quote: &Quote, question: Option<Question>) -> Result<(), Setback> {
        let plain = || Question {
            title: "Sign this?".into(),
            text: quote.write.label.clone(),
            yes: "Sign and send".into(),
            ..Question::default()
        };
        let Some(mut question) = question.or_else(|| (quote.fee() > 0).then(plain)) else { return Ok(()) };
        if quote.fee() > 0 {
            question.facts.push((
                "Fee deposit",
                format!("{}; what is not used comes back", format::amount(quote.fee())),
            ));
            question.facts.push(("Leaves the account", format::amount(quote.total())));
        }
        self.insist_on(question).await
    }

    /// Signs and sends a quoted write, and waits until the validators have decided. An error means nothing was sent.
    pub(crate) async fn send(
        self,
        account: &Account,
        quote: &Quote,
        subject: &Subject,
        ruling: Option<Ruling>,
    ) -> Result<Record, Setback> {
        let only_sender = self.lock_for_sending(quote.from).await?;
        self.send_holding(only_sender, account, quote, subject, ruling).await
    }

    /// As [`Session::send`], for a caller that took the lock for sending before it quoted.
    pub(super) async fn send_holding(
        self,
        only_sender: lock::Held,
        account: &Account,
        quote: &Quote,
        subject: &Subject,
        ruling: Option<Ruling>,
    ) -> Result<Record, Setback> {
        let (client, save) = (self.client(), |record: &Record| self.save_entry(record, subject));
        self.load_history();
        self.history.read_untracked().iter().for_each(|entry| client.note_nonce(&entry.record));
        let is_the_same = |record: &Record| (record.from, &record.label) == (quote.from, &quote.write.label);
        if untrack(|| self.is_undecided(is_the_same)) {
            return Err(format!("{} is already under way. Follow it on the wire.", quote.write.label).into());
        }
        self.set_ruling(ruling.as_ref(), true).await?;
        let submitted = client.submit(account, quote, &save).await;
        if submitted.is_err() {
            self.set_ruling(ruling.as_ref(), false).await?;
        }
        let mut record = submitted?;
        let _following = Following::start(self, &record);
        drop(only_sender);

        // From here on it may take effect, so a failure to ask about it is never reported as its failure.
        let keep = |record: &Record| save(record).or(Ok(()));
        while let Err(error) = client.follow(&mut record, Until::Decided, &keep).await {
            self.fall_behind(&error);
            client.rest(RETRY_MS).await;
        }
        Ok(record)
    }

    /// A sandbox applies a ruling to dry runs and to the next transaction, so it stands only while one is made.
    async fn set_ruling(self, ruling: Option<&Ruling>, stands: bool) -> client::Result<()> {
        let Some(ruling) = ruling else { return Ok(()) };
        let parameter = if stands { ruling.parameter() } else { "null".into() };
        self.client().call_method("sandbox_ruleByHand", &parameter).await.map(drop)
    }

    /// One transaction at a time takes an account's next nonce, or a sandbox's next ruling, across all tabs.
    pub(super) async fn lock_for_sending(self, from: Address) -> Result<lock::Held, String> {
        let sender = if untrack(|| self.is_sandbox()) { Address::ZERO } else { from };
        lock::acquire(&format!("send.{}.{sender}", self.place.scope())).await
    }

    pub(super) fn is_undecided(self, matches: impl Fn(&Record) -> bool) -> bool {
        self.history.read().iter().any(|entry| !entry.record.stage.is_decided() && matches(&entry.record))
    }
}

/// Only a guess, which saves a request when it is right.
fn usually_credits(action: ActionKind) -> bool {
    matches!(action, ActionKind::Finalize | ActionKind::Cancel | ActionKind::Leave | ActionKind::RefundStuck)
}

impl Subject {
    fn of(command: &Command) -> Self {
        match command {
            Command::Act { case, milestone, action } => Self {
                case: Some(*case),
                milestone: *milestone,
                action: Some(action.kind()),
                ..Self::default()
            },
            _ => Self::default(),
        }
    }
}

impl Ruling {
    fn parameter(&self) -> String {
        match self {
            Self::Payout { percent, reason } => {
                format!(r#"{{"payout":{percent},"reason":{}}}"#, json_string(reason))
            }
            Self::Revision { request } => format!(r#"{{"revision":{0},"reason":{0}}}"#, json_string(request)),
        }
    }
}
