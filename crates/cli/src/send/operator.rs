//! Whoever runs the command, as the outbox sees them: their key, their consent and their limit.

use std::cell::{Cell, OnceCell};
use std::io::IsTerminal;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use client::{Account, Address, Pending, Quote, Target};
use escrow::{Action, Wei};
use sandbox::native::Url;
use workflow::format::amount;
use workflow::outbox::{self, Consent, Event, OnCase, Outbox, Proposal, Runs, Sender};
use workflow::wording::{self, Reader};

use super::budget::Budget;
use super::files::Files;
use crate::context::keystore::Source;
use crate::context::session::Session;
use crate::context::web::Forges;
use crate::render::case::{entry, hearing};
use crate::render::{progress, text};

pub(crate) struct Operator {
    pub(crate) session: Session,
    pub(crate) address: Address,
    pub(crate) outbox: Outbox,
    pub(crate) budget: Option<Budget>,
    /// How long to wait for a payout to be finalized.
    pub(crate) payout_wait: Duration,
    forges: Forges,
    source: Source,
    account: OnceCell<Account>,
    approvals: Cell<usize>,
}

/// The outbox of the session's chain. It says on stderr what it waits for.
pub(crate) fn outbox(session: &Session) -> Result<Outbox> {
    let client = session.client.clone();
    let tell = move |event: Event<'_>| match event {
        Event::Checking(label) => progress::show(label, "trying it first", None),
        Event::Resuming(record) => {
            progress::note(&format!("Finishing an interrupted transaction: {}", text::line(&record.label)));
        }
        Event::Looked(record) => {
            let why = wording::waiting_for(record, client.now());
            progress::show(&record.label, &record.stage.name().to_lowercase(), why.as_deref());
        }
        Event::Carried(record) => progress::note(&format!("{}: done.", text::line(&record.label))),
        Event::NotCarried(error) => progress::note(&text::line(&format!(
            "Going on without the records of the earlier contract. {error}"
        ))),
        Event::OutOfReach(error) => progress::note(&text::line(&error.to_string())),
    };
    Ok(Outbox::new(session.client.clone(), Rc::new(Files::open(&session.directory)?), Runs::Once, tell))
}

impl Operator {
    pub(crate) fn new(session: &Session, source: Source) -> Result<Self> {
        Ok(Self {
            session: session.clone(),
            address: source.address()?,
            outbox: outbox(session)?,
            budget: None,
            payout_wait: if session.options.no_wait { Duration::ZERO } else { Duration::MAX },
            forges: Forges::default(),
            source,
            account: OnceCell::new(),
            approvals: Cell::new(0),
        })
    }

    pub(crate) fn of(session: &Session) -> Result<Self> {
        Self::new(session, session.source()?)
    }

    /// Makes the checks before sending read the forges there.
    pub(crate) fn reading(self, forges: &Forges) -> Self {
        Self { forges: forges.clone(), ..self }
    }

    /// Asks for the password, if that has not been done.
    pub(crate) fn unlock(&self) -> Result<&Account> {
        if let Some(account) = self.account.get() {
            return Ok(account);
        }
        let key = self.source.unlock()?;
        Ok(self.account.get_or_init(|| Account::Key(key)))
    }

    /// How many transactions have passed their free checks and been let through.
    pub(crate) fn approvals(&self) -> usize {
        self.approvals.get()
    }

    /// Says what an action does with money, and what it gives up.
    pub(super) fn warn(&self, proposal: &Proposal) {
        if let Some(terms) = proposal.opens.as_ref().filter(|terms| terms.repository_id.is_some()) {
            let (forge, path) = normalize::Forge::split(&terms.repository);
            note!(
                "{}",
                text::line(&format!("{} has {}. The case's branch is {}.", forge.name(), path, terms.branch))
            );
        }
        if proposal.lacks_source {
            note!("{}", wording::SOURCE_UNREAD);
        }
        if let Some(OnCase { case, act, now }) = &proposal.on_case {
            match (act.entry, &act.action) {
                (Some(number), _) if proposal.consent == Consent::Needed => {
                    note!("{}", entry::named(case, number, *now).join("\n"))
                }
                (None, Action::Award { url, .. }) => note!("Nobody has entered {}.", text::line(url)),
                _ => {}
            }
            if let (Some(entry), Action::Answer { .. } | Action::Vote { .. }) =
                (act.entry.and_then(|number| case.entry(number)), &act.action)
            {
                note!("{}", hearing::words(case, entry, *now).join("\n"));
            }
            let reader = Reader::in_utc(self.address, *now);
            let lines = wording::before_confirming(case, act, proposal.quote.write.value, reader);
            lines.iter().for_each(|line| note!("{}", text::line(line)));
        }
    }

    fn confirm(&self, proposal: &Proposal) -> outbox::Result<()> {
        if self.session.options.yes {
            return Ok(());
        }
        self.warn(proposal);
        if proposal.consent != Consent::Needed {
            return Ok(());
        }
        note!("{}", describe(&proposal.quote, &self.session));
        ask()
    }
}

/// Asks on the terminal whether to do what was just shown.
pub(crate) fn ask() -> outbox::Result<()> {
    let refuse = |why: &str| Err(outbox::Error::NotConfirmed(why.into()));
    if !std::io::stdin().is_terminal() {
        return refuse("Nothing was sent: there is no terminal to confirm on. Add --yes.");
    }
    eprint!("Go ahead? [y/N] ");
    let answer = std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => refuse("Nothing was sent."),
    }
}

impl Sender for Operator {
    fn address(&self) -> Address {
        self.address
    }

    fn approve<'a>(&'a self, proposal: &'a Proposal) -> Pending<'a, outbox::Result<Account>> {
        Box::pin(async {
            progress::clear();
            self.confirm(proposal)?;
            self.approvals.update(|count| count + 1);
            Ok(self.unlock().map_err(|error| client::Error::Signer(format!("{error:#}")))?.clone())
        })
    }

    fn spend(&self, cost: Wei) -> Result<(), String> {
        self.budget.as_ref().map_or(Ok(()), |budget| budget.spend(cost)).map_err(|error| format!("{error:#}"))
    }

    fn fetch(&self, url: String) -> Pending<'_, Option<normalize::Reply>> {
        Box::pin(self.forges.get(url))
    }
}

/// What signing would do, for a confirmation or a dry run.
pub(super) fn describe(quote: &Quote, session: &Session) -> String {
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
