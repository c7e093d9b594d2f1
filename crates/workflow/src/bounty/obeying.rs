//! Carrying out an issue's commands, each once and in order.

use alloy_primitives::{B256, keccak256};
use escrow::limits::DAY;
use escrow::{Action, CaseFile, EntryFile, Purpose, Purse, Wei};

use super::api::Issue;
use super::cases::Bounty;
use super::command::{Awardee, Command, Name};
use super::error::Result;
use super::journal::{Paying, Source};
use super::limits::{LINKS_EACH, TEXT_WAIT};
use super::markdown::quoted;
use super::notices::mention;
use super::requests::Request;
use super::run::Refused;
use super::visit::Visit;
use crate::format::amount;
use crate::hearing::{Wanted, summonses};
use crate::outbox::{EntryName, Order, Sender, Step};
use crate::terms::{self, Drafted, Given, Opener};

const MONTH: u64 = 30 * DAY;

enum Outcome {
    Done,
    /// Done, by a new case that the docket does not have yet.
    Opened,
    Refused(Refused),
    /// It is not theirs to give, or is meant for some other program. A reply would let strangers fill the thread.
    Ignored,
    /// Another run has what it takes. Later commands wait behind it.
    Later,
}

fn refuse(sentence: impl Into<String>) -> Result<Outcome> {
    Ok(Outcome::Refused(Refused::because(sentence)))
}

fn digest(issue: &Issue) -> B256 {
    keccak256([keccak256(&issue.title), keccak256(issue.body.as_deref().unwrap_or_default())].concat())
}

impl Visit<'_> {
    fn payments(&self) -> usize {
        self.bounties.iter().map(|it| it.payments(self.run.address()).count()).sum()
    }

    /// Finds out what became of a payment that an earlier run began.
    pub(super) async fn finish_payment(&mut self) -> Result<()> {
        let Some(paying) = self.journal.paying.clone() else { return Ok(()) };
        if self.payments() <= paying.payments {
            let latest = self.bounties.last().filter(|_| paying.text.is_none());
            self.run.await_earlier(latest.map_or(self.run.contract.address(), |it| it.contract)).await?;
            self.run.catch_up().await?;
            self.read_cases().await?;
        }
        if self.payments() > paying.payments {
            self.journal.mark_handled(paying.source);
        } else if self.next_request().is_none_or(|next| next.source != paying.source) {
            self.journal.paying = None;
        }
        Ok(())
    }

    /// Says whether any was carried out.
    pub(super) async fn obey(&mut self) -> Result<bool> {
        let mut has_acted = false;
        while let Some(request) = self.next_request() {
            let outcome = self.weigh(&request).await?;
            let has_opened = matches!(outcome, Outcome::Opened);
            let is_done = match outcome {
                Outcome::Later => break,
                Outcome::Done | Outcome::Opened => true,
                Outcome::Ignored => false,
                Outcome::Refused(Refused { sentence, shortfall, .. }) => {
                    self.replies
                        .push(format!("{}That was not done. {sentence}", mention(&[&request.by.login])));
                    shortfall.map_or(Ok(()), |error| self.go_past(error))?;
                    false
                }
            };
            self.journal.mark_handled(request.source);
            if has_opened {
                self.has_opened = true;
                self.run.catch_up().await?;
            }
            if is_done {
                has_acted = true;
                self.read_cases().await?;
            }
            if let (Source::Comment(id), true) = (request.source, self.has_comment()) {
                self.run.api.react(id, if is_done { "+1" } else { "confused" }).await;
            }
        }
        Ok(has_acted)
    }

    async fn weigh(&mut self, request: &Request) -> Result<Outcome> {
        let Request { by, command, source, at } = request;
        if !command.needs_push_rights() {
            return self.link(request).await;
        }
        let is_running =
            self.bounties.last().is_some_and(|it| !it.case.has_ended() && it.case.canceled.is_none());
        let is_meant = match command.name() {
            Name::Bounty => true,
            Name::Cancel if matches!(source, Source::Event(_)) => is_running,
            _ => !self.bounties.is_empty(),
        };
        if !is_meant || !self.run.api.can_push(&by.login).await? {
            return Ok(Outcome::Ignored);
        }
        self.journal.maintainer = Some(by.login.clone());
        if *at <= self.journal.unsure_until {
            return refuse(
                "The issue was funded around that time, so it may have been done already. If it is still wanted, ask again.",
            );
        }
        match (command, self.bounties.last().cloned()) {
            (Command::Unclear(_, why), _) => refuse(why),
            (Command::Bounty(sum), latest) => {
                self.fund(request, sum.unwrap_or(self.run.settings.reward), latest).await
            }
            (_, Some(latest)) => self.act(request, &latest).await,
            (_, None) => Ok(Outcome::Ignored),
        }
    }

    async fn act(&mut self, request: &Request, bounty: &Bounty) -> Result<Outcome> {
        let case = &bounty.case;
        let step = |action| Step::new(case.id, None, action);
        let on_entry = |number, action| Step { entry: Some(EntryName::Number(number)), ..step(action) };
        let step = match &request.command {
            // It would go to whoever was paid before them, if anyone was.
            Command::Tip(_) if case.entries.iter().any(|entry| entry.hold.is_some()) => {
                return refuse(
                    "Pay is held for an author who has no address yet. Tip once they have linked one.",
                );
            }
            Command::Tip(sum) => return self.add(request, bounty, Action::Tip, *sum).await,
            Command::Award(Awardee::Pull(link), percent) => {
                step(Action::Award { url: link.clone(), percent: *percent })
            }
            Command::Award(Awardee::Author(login), percent) => match entries_by(case, login)[..] {
                [entry] => on_entry(entry.number, Action::Award { url: String::new(), percent: *percent }),
                _ => {
                    return refuse(
                        "That account has no entry here, or several. Name the pull request: `/award #12`.",
                    );
                }
            },
            Command::Extend(when) => step(Action::Extend { deadline: when.resolve(request.at) }),
            Command::Answer(text) => {
                let all = summonses(case, self.run.address(), self.run.now());
                match all.iter().filter(|it| it.wanted == Wanted::Answer).find_map(|it| it.offer.entry) {
                    Some(entry) => on_entry(entry, Action::Answer { text: text.clone() }),
                    None => return refuse("No hearing waits for the project's answer."),
                }
            }
            Command::Cancel => step(Action::Cancel),
            _ => return Ok(Outcome::Ignored),
        };
        self.carry_out(bounty, &Order::Act(step)).await
    }

    async fn carry_out(&self, bounty: &Bounty, order: &Order) -> Result<Outcome> {
        Ok(self.run.send(bounty.contract, order).await?.map_or_else(Outcome::Refused, |()| Outcome::Done))
    }

    /// Only for those whose pull requests are entered, and only a few times, since each costs a fee.
    async fn link(&mut self, Request { by, command, .. }: &Request) -> Result<Outcome> {
        let entries_of = |it: &Bounty| {
            let own =
                it.case.entries.iter().filter(|entry| entry.author.as_ref().is_some_and(|it| it.id == by.id));
            // Anyone can make an entry at their own cost, which must not buy them links at the account's.
            let is_vouched =
                |it: &&EntryFile| it.merge.is_some() || it.paid > 0 || it.sender == self.run.address();
            own.filter(is_vouched).map(|entry| entry.hold.is_some()).max()
        };
        let Some(bounty) =
            self.bounties.iter().filter(|it| entries_of(it).is_some()).max_by_key(|it| entries_of(it))
        else {
            return Ok(Outcome::Ignored);
        };
        let count = self.journal.links.get(&by.id).copied().unwrap_or(0);
        let outcome = match command {
            _ if count >= LINKS_EACH => return Ok(Outcome::Ignored),
            Command::Link(gist) => self.carry_out(bounty, &Order::link(gist)).await,
            Command::Unclear(_, why) => refuse(why),
            _ => return Ok(Outcome::Ignored),
        };
        let mut outcome = outcome.or_else(|error| {
            self.go_past(error)?;
            refuse("The node could not take it. Post it again later.")
        })?;
        self.journal.links.insert(by.id, count + 1);
        if let (Outcome::Refused(refused), LINKS_EACH) = (&mut outcome, count + 1) {
            refused.sentence += " The project relays no more links for you here, but anyone can send one with `proofworks link`.";
        }
        Ok(outcome)
    }

    async fn fund(&mut self, request: &Request, sum: Wei, latest: Option<Bounty>) -> Result<Outcome> {
        let (run, Some(present)) = (self.run, self.issue.clone()) else { return Ok(Outcome::Ignored) };
        if !present.is_open() {
            return refuse(
                "This issue is closed. Reopen it to fund it, or use `/tip` for work that is done.",
            );
        }
        if let Some(running) = latest.filter(|it| !it.case.has_ended()) {
            return self.add(request, &running, Action::Fund, sum).await;
        }
        if let Some(why) = self.over_cap(0, sum).await? {
            return refuse(why);
        }
        let is_as_before = self.journal.paying.as_ref().is_some_and(|it| it.text == Some(digest(&present)));
        let issue = match request.issue_as_seen(run.event, &present, &run.settings.label) {
            Some(issue) => issue,
            None if is_as_before => &present,
            None if run.now() < request.at + TEXT_WAIT => return Ok(Outcome::Later),
            None => {
                return refuse(
                    "The run for it was lost, and the issue may have changed since. Read it, and ask again.",
                );
            }
        };
        let (title, body) = (issue.title.clone(), issue.body.clone().unwrap_or_default());
        let drafted =
            terms::draft(&normalize::Issue { repository: run.api.name(), title, body, is_open: true });
        // A pull request that closes the issue is for all of it, so the issue is not split into milestones.
        let drafted = Drafted { split: None, ..drafted };
        let own = Given { reward: Some(sum), issue: Some(present.html_url.clone()), ..Given::default() };
        let opener = Opener::on(run.contract, run.address(), run.now()).await?;
        let opening = match opener.read(own.or(run.settings.terms.clone()), Some(drafted)) {
            Ok(opening) => opening,
            Err(problems) => {
                return refuse(format!(
                    "Mend the issue or the terms file: {}",
                    quoted(&problems.to_string(), 600)
                ));
            }
        };
        self.begin_payment(request, Some(digest(issue))).await?;
        let sent = run.send(run.contract.address(), &Order::opening(&opening)).await?;
        Ok(sent.map_or_else(Outcome::Refused, |()| Outcome::Opened))
    }

    async fn add(&mut self, request: &Request, bounty: &Bounty, action: Action, sum: Wei) -> Result<Outcome> {
        if let Some(why) = self.over_cap(bounty.paid_in(self.run.address()), sum).await? {
            return refuse(why);
        }
        self.begin_payment(request, None).await?;
        self.carry_out(
            bounty,
            &Order::Act(Step { value: Some(sum), ..Step::new(bounty.case.id, None, action) }),
        )
        .await
    }

    async fn begin_payment(&mut self, request: &Request, text: Option<B256>) -> Result<()> {
        self.journal.paying = Some(Paying { source: request.source, payments: self.payments(), text });
        self.save().await
    }

    async fn over_cap(&self, paid_in: Wei, sum: Wei) -> Result<Option<String>> {
        let (run, settings) = (self.run, self.run.settings);
        let over = |spent: Wei, cap: Wei, name: &str, span: &str| {
            let (whole, left) = (amount(cap), amount(cap.saturating_sub(spent)));
            (spent.saturating_add(sum) > cap)
                .then(|| format!("The workflow's `{name}` allows {whole} {span}, of which {left} is left."))
        };
        let mut why = over(paid_in, settings.cap, "cap", "for one bounty and its tips");
        if let (None, Some(cap)) = (&why, settings.monthly_cap) {
            let mut spent = 0;
            for contract in run.dockets().await?.contracts() {
                let lines = contract.ledger(run.address()).await?.into_iter().map(|row| row.line);
                let paid = lines
                    .filter(|it| it.from == Purse::Wallet.of(run.address()) && it.at + MONTH > run.now());
                spent += paid
                    .filter(|it| matches!(it.kind, Purpose::Funding | Purpose::Tip))
                    .map(|it| it.amount)
                    .sum::<Wei>();
            }
            why = over(spent, cap, "monthly-cap", "in 30 days");
        }
        Ok(why)
    }
}

fn entries_by<'a>(case: &'a CaseFile, login: &str) -> Vec<&'a EntryFile> {
    case.entries
        .iter()
        .filter(|entry| entry.author.as_ref().is_some_and(|it| it.login.eq_ignore_ascii_case(login)))
        .collect()
}
