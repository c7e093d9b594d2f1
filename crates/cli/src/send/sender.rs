//! The one way in which a transaction leaves this program.

use std::cell::{Cell, OnceCell};
use std::io::IsTerminal;
use std::time::Duration;

use anyhow::Result;
use client::{
    Account, Address, Error, FailureKind, NodeFamily, Quote, Record, Stage, State, Target, Until, Write,
};
use escrow::limits;
use sandbox::native::Url;
use workflow::format::amount;

use crate::context::keystore::Source;
use crate::context::session::Session;
use crate::render::exit::Exit;
use crate::render::progress::{self, Progress};
use crate::render::text;
use crate::send::budget::Budget;
use crate::send::journal::Journal;

pub(crate) enum Sent {
    /// With `--dry-run`.
    Quoted(Box<Quote>),
    /// It succeeded, or it is a payout that was accepted and is not finalized yet.
    Done(Box<Record>),
}

/// When to ask before signing. Value and fees are always asked about, short of `--yes`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ask {
    Always,
    IfItCosts,
    /// It follows from something that the user has agreed to.
    Never,
}

pub(crate) struct Sender {
    pub(crate) session: Session,
    pub(crate) address: Address,
    pub(crate) budget: Option<Budget>,
    /// How long to wait for a payout to be finalized.
    pub(crate) payout_wait: Duration,
    pub(crate) shows_progress: bool,
    /// How many transactions it has signed.
    pub(crate) signed: Cell<u64>,
    source: Source,
    account: OnceCell<Account>,
    journal: Journal,
}

impl Sender {
    pub(crate) fn new(session: &Session, source: Source) -> Result<Self> {
        Ok(Self {
            session: session.clone(),
            address: source.address()?,
            budget: None,
            payout_wait: if session.options.no_wait { Duration::ZERO } else { Duration::MAX },
            shows_progress: true,
            signed: Cell::new(0),
            source,
            account: OnceCell::new(),
            journal: Journal::of(session),
        })
    }

    pub(crate) fn of(session: &Session) -> Result<Self> {
        Self::new(session, session.source()?)
    }

    /// Asks for the password, if that has not been done.
    pub(crate) fn unlock(&self) -> Result<&Account> {
        if let Some(account) = self.account.get() {
            return Ok(account);
        }
        let key = self.source.unlock()?;
        Ok(self.account.get_or_init(|| Account::Key(key)))
    }

    pub(crate) async fn send(&self, write: Write, ask: Ask) -> Result<Sent> {
        self.send_noting(write, ask, &|_| Ok(())).await
    }

    /// As [`Sender::send`], calling `also_save` wherever the record is saved.
    pub(crate) async fn send_noting(
        &self,
        write: Write,
        ask: Ask,
        also_save: client::Save<'_>,
    ) -> Result<Sent> {
        if self.session.options.dry_run {
            return Ok(Sent::Quoted(Box::new(self.quote(write).await?)));
        }
        let turn = self.journal.turn(self.address).await?;
        let mut record = match self.earlier_attempt(&write).await? {
            Some(record) => {
                progress::note(
                    "An interrupted run sent this already, so nothing new is sent. If you want a second one, run this again.",
                );
                also_save(&record).map_err(Error::Storage)?;
                record
            }
            None => self.submit(write, ask, also_save).await?,
        };
        self.follow(&mut record, Until::Decided).await?;
        self.journal.mark_reported(&record);
        drop(turn);

        if let Ok(followed) =
            tokio::time::timeout(self.payout_wait, self.follow(&mut record, Until::Done)).await
        {
            followed?;
        }
        if let State::Failed(failure) = record.state() {
            return Err(Error::from(failure.clone()).into());
        }
        Ok(Sent::Done(Box::new(record)))
    }

    /// Follows this account's transactions that an earlier run left undecided.
    pub(crate) async fn resume(&self) -> Result<()> {
        let _turn = self.journal.turn(self.address).await?;
        self.resume_in_turn().await.map(drop)
    }

    /// Returns the interrupted ones: those, and recent payments that something else has followed since.
    async fn resume_in_turn(&self) -> Result<Vec<Record>> {
        let recently = self.session.client.now().saturating_sub(limits::DAY);
        let mut records = self.journal.records()?;
        records.retain(|record| {
            record.from == self.address
                && (!record.stage.is_decided()
                    || (record.created_at > recently && self.journal.is_unreported(record)))
        });
        for record in records.iter_mut().filter(|record| !record.stage.is_decided()) {
            progress::note(&format!("Finishing an interrupted transaction: {}", text::line(&record.label)));
            self.follow(record, Until::Decided).await?;
        }
        Ok(records)
    }

    /// A command that is run again after an interruption must not pay again, unless it certainly failed.
    async fn earlier_attempt(&self, write: &Write) -> Result<Option<Record>> {
        let may_have_paid = |record: &Record| match record.state() {
            State::Failed(failure) => failure.kind == FailureKind::Unknown,
            _ => true,
        };
        let interrupted = self.resume_in_turn().await?;
        Ok(interrupted.into_iter().find(|record| is_attempt_at(record, write) && may_have_paid(record)))
    }

    async fn quote(&self, write: Write) -> Result<Quote> {
        let client = &self.session.client;
        let _progress =
            self.shows_progress.then(|| Progress::start(&format!("{}: trying it first", write.label)));
        match client.quote(self.address, write).await {
            Err(error @ Error::Funds { .. }) if client.node().await?.kind == NodeFamily::Studio => {
                Err(Exit::Account.because(format!("{error} Get some with `proofworks faucet`.")))
            }
            quote => Ok(quote?),
        }
    }

    async fn submit(&self, write: Write, ask: Ask, also_save: client::Save<'_>) -> Result<Record> {
        let quote = self.quote(write).await?;
        if ask == Ask::Always || (ask == Ask::IfItCosts && quote.total() > 0) {
            self.confirm(&quote)?;
        }
        let save = |record: &Record| {
            // Saving comes before sending, so an error here stops the transaction.
            if let Some(budget) = self.budget.as_ref().filter(|_| record.stage == Stage::Signed) {
                budget.spend(record).map_err(|error| format!("{error:#}"))?;
            }
            if record.value > 0 && record.stage == Stage::Signed {
                self.journal.mark_unreported(record)?;
            }
            also_save(record)?;
            self.journal.save(record)
        };
        let record = self.session.client.submit(self.unlock()?, &quote, &save).await?;
        self.signed.update(|count| count + 1);
        Ok(record)
    }

    fn confirm(&self, quote: &Quote) -> Result<()> {
        if self.session.options.yes {
            return Ok(());
        }
        note!("{}", describe(quote, &self.session));
        if !std::io::stdin().is_terminal() {
            return Err(Exit::NotConfirmed
                .because("Nothing was sent: there is no terminal to confirm on. Add --yes."));
        }
        eprint!("Go ahead? [y/N] ");
        let mut answer = String::new();
        std::io::stdin().read_line(&mut answer)?;
        match answer.trim().to_lowercase().as_str() {
            "y" | "yes" => Ok(()),
            _ => Err(Exit::NotConfirmed.because("Nothing was sent.")),
        }
    }

    pub(crate) async fn follow(&self, record: &mut Record, until: Until) -> Result<()> {
        if until.is_met_by(record) {
            return Ok(());
        }
        let progress = self.shows_progress.then(|| Progress::start(&record.label));
        let show = |record: &Record| match (&progress, record.stage) {
            (Some(progress), Stage::Accepted) if record.pays_out && until == Until::Done => {
                progress.set("accepted; it is paid when finalized")
            }
            (Some(progress), stage) => progress.set(&stage.name().to_lowercase()),
            (None, _) => {}
        };
        show(record);
        let save = |record: &Record| {
            show(record);
            self.journal.save(record)
        };
        let followed = self.session.client.follow(record, until, &save).await;
        followed.map_err(|error| {
            let advice =
                "The transaction may have been sent. `proofworks wire` finds out, and never sends it twice.";
            Exit::Unsettled.because(format!("{error}. {advice}").replace(".. ", ". "))
        })
    }
}

/// Only what would cost or pay twice is matched. Any other write goes on to its dry run, since its arguments may differ.
fn is_attempt_at(record: &Record, write: &Write) -> bool {
    let is_same_target = match write.target {
        Target::Call { contract, .. } => {
            record.contract == Some(contract) && (write.value > 0 || write.pays_out)
        }
        Target::Deploy { .. } => record.deploys,
    };
    is_same_target && record.label == write.label && record.value == write.value
}

/// What signing would do, for a confirmation or a dry run.
pub(crate) fn describe(quote: &Quote, session: &Session) -> String {
    let network = session.client.network();
    // Only the host, since the rest of the URL may hold an API key.
    let host = Url::parse(&network.rpc).ok().and_then(|url| url.host_str().map(String::from));
    let mut lines = vec![
        text::line(&quote.write.label),
        format!("  Account   {} (holds {})", quote.from, amount(quote.balance)),
        format!("  Network   {} ({})", network.name, host.unwrap_or_default()),
    ];
    if let Target::Call { contract, .. } = quote.write.target {
        lines.push(format!("  Contract  {contract}"));
    }
    if quote.write.value > 0 {
        lines.push(format!("  Sends     {}", amount(quote.write.value)));
    }
    if let Some(credit) = quote.preview.as_u128().filter(|_| quote.write.pays_out) {
        lines.push(format!("  Receives  {}", amount(credit)));
    }
    if quote.fee() > 0 {
        lines.push(format!("  Fee       up to {}; what is not used comes back", amount(quote.fee())));
    }
    lines.join("\n")
}
