//! Checking every row, and pricing the list, before anything is paid.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use client::{Address, Contract, Quote};
use escrow::{CaseFile, Refusal, Summary, Target, Terms, Wei};
use normalize::{FetchError, Fetcher, Forge, Issue, Reference};
use workflow::format::amount;
use workflow::outbox::Order;
use workflow::terms::{self, CriteriaFrom, Given, Opener, Opening, Row, Work};

use super::report;
use crate::commands::open::once::Once;
use crate::context::token::{self, TOKEN};
use crate::context::web::Forges;
use crate::render::exit::Exit;
use crate::render::progress;
use crate::send::operator::Operator;

pub(super) struct Item {
    pub(super) line: usize,
    pub(super) work: Work,
    /// What the row gives, if it does.
    pub(super) reward: Option<Wei>,
    pub(super) state: State,
}

pub(super) enum State {
    Ready {
        draft: Box<CaseFile>,
        order: Order,
    },
    /// By this run. A node without traces does not give the id.
    Opened {
        id: Option<u64>,
        draft: Box<CaseFile>,
    },
    /// The account had a case for it already.
    Found {
        contract: Address,
        case: Box<Summary>,
    },
}

impl Item {
    /// Its case, while that has yet to be funded.
    pub(super) fn draft(&self) -> Option<&CaseFile> {
        if let State::Ready { draft, .. } = &self.state { Some(draft) } else { None }
    }
}

/// Fails unless every row has a case or can open one. No forge is asked about those that have one.
pub(super) async fn check(
    rows: Vec<Row>,
    once: &Once<'_>,
    operator: &Operator,
    contract: &Contract,
    forges: &Forges,
) -> Result<Vec<Item>> {
    let missing: Vec<&Work> =
        rows.iter().map(|row| &row.work).filter(|work| once.first_case(work).is_none()).collect();
    let mut earlier = once.earlier_cases(&missing).await?;
    let mut drafter = Drafter {
        forges,
        issues: token::Reader::new(forges)?,
        repositories: BTreeMap::new(),
        opener: Opener::on(contract, operator.address, contract.overview().await?.now).await?,
    };
    let (mut items, mut problems) = (Vec::new(), BTreeMap::new());
    for Row { line, work, given } in rows {
        let reward = given.reward;
        let own = once.first_case(&work).map(|case| (contract.address(), case.clone()));
        let state = match own.or_else(|| earlier.remove(&work)) {
            Some((contract, case)) => State::Found { contract, case: Box::new(case) },
            None => {
                progress::show("The list", "checking each row", None);
                match drafter.draft(given).await {
                    Ok(opening) => {
                        State::Ready { order: Order::opening(&opening), draft: Box::new(opening.draft) }
                    }
                    Err(Fault::Row(why)) => {
                        problems.insert(line, why);
                        continue;
                    }
                    Err(Fault::Outage(forge, error)) => return Err(drafter.outage(line, forge, error)),
                }
            }
        };
        items.push(Item { line, work, reward, state });
    }
    progress::clear();
    report::refuse(&problems)?;
    Ok(items)
}

enum Fault {
    Row(String),
    /// It says nothing of the row.
    Outage(Forge, FetchError),
}

impl Fault {
    fn of(forge: Forge, error: FetchError) -> Self {
        if error.is_temporary() { Self::Outage(forge, error) } else { Self::Row(error.to_string()) }
    }
}

struct Drafter<'a> {
    forges: &'a Forges,
    issues: token::Reader,
    /// Each with its default branch. `None` for one that is not public.
    repositories: BTreeMap<String, Option<Target>>,
    opener: Opener,
}

impl Drafter<'_> {
    async fn draft(&mut self, given: Given) -> Result<Opening, Fault> {
        let drafted = match given.issue.as_deref().and_then(|link| normalize::parse_issue(link).ok()) {
            Some(link) => Some(terms::draft(&self.open_issue(&link).await?)),
            None => None,
        };
        if drafted.as_ref().is_some_and(|it| it.criteria_from == CriteriaFrom::Nowhere)
            && !given.has_criteria()
        {
            let why =
                "The issue's checklist follows HTML that is not closed. Mend that, or give the row criteria.";
            return Err(Fault::Row(why.into()));
        }
        let mut opening =
            self.opener.read(given, drafted).map_err(|problems| Fault::Row(problems.to_string()))?;
        let Terms { repository, repository_id, branch, .. } = &mut opening.draft.case.terms;
        if !repository.is_empty() && self.opener.keeps_target() {
            let found = self.repository(repository).await?;
            *repository_id = Some(found.repository_id);
            if branch.is_empty() {
                *branch = found.branch;
            }
        }
        Ok(opening)
    }

    async fn open_issue(&mut self, link: &Reference) -> Result<Issue, Fault> {
        let issue = normalize::replay(|url| self.issues.get(url), |web| Fetcher::new(web).issue(link))
            .await
            .map_err(|error| Fault::of(link.forge(), error))?;
        // Its text is about to be published, and a token can read a private one.
        if self.issues.has_token() {
            let moved_to = normalize::parse_repository(&issue.repository).ok();
            self.repository(&moved_to.unwrap_or(link.repository())).await?;
        }
        if !issue.is_open {
            return Err(Fault::Row("That issue is closed. Reopen it, or take the row out.".into()));
        }
        Ok(issue)
    }

    /// Looks each one up once, as validators would.
    async fn repository(&mut self, name: &str) -> Result<Target, Fault> {
        if !self.repositories.contains_key(name) {
            let found = match self.forges.replay(|web| Fetcher::new(web).repository(name)).await {
                Err(error) if error.is_temporary() => return Err(Fault::Outage(Forge::of(name), error)),
                found => found.ok().map(|it| Target { repository_id: it.id, branch: it.default_branch }),
            };
            self.repositories.insert(name.into(), found);
        }
        self.repositories[name].clone().ok_or_else(|| Fault::Row(Refusal::RepositoryNotFound.to_string()))
    }

    fn outage(&self, line: usize, forge: Forge, error: FetchError) -> anyhow::Error {
        let advice = if forge == Forge::GitHub && error == FetchError::Limited && !self.issues.has_token() {
            format!(" Without a token it answers 60 requests an hour, so for a longer list set {TOKEN}.")
        } else {
            String::new()
        };
        Exit::Unreachable.because(format!(
            "Nothing was sent: {} did not answer for line {line}. {error}{advice}",
            forge.name()
        ))
    }
}

/// Of the rows that have yet to be funded.
pub(super) struct Price {
    pub(super) count: usize,
    pub(super) rewards: Wei,
    /// For one of them.
    pub(super) quote: Quote,
}

/// `None` if nothing is left to fund. The node tries the rows that it could refuse although the terms are good: the
/// richest, and those that take a juror off the roster. Trying them all would use up a hosted node's hourly limit.
pub(super) async fn price(items: &[Item], operator: &Operator, contract: &Contract) -> Result<Option<Price>> {
    let ready = || items.iter().filter_map(|item| Some((item.line, item.draft()?)));
    let Some(richest) = ready().max_by_key(|(_, draft)| draft.reward()) else { return Ok(None) };
    let quote = async |(line, draft): (usize, &CaseFile)| {
        let proposal = operator.outbox.propose(operator, contract, &Order::open(draft)).await;
        operator.explained(proposal).await.with_context(|| format!("Nothing was sent. Line {line}"))
    };
    let roster = contract.overview().await?.registry.roster;
    for row in ready().filter(|(_, draft)| draft.terms.assignee.is_some_and(|it| roster.contains(&it))) {
        quote(row).await?;
    }
    let rewards = ready().map(|(_, draft)| draft.reward()).fold(0, Wei::saturating_add);
    Ok(Some(Price { count: ready().count(), rewards, quote: quote(richest).await?.quote }))
}

impl Price {
    /// The most that the deposits for fees can come to.
    pub(super) fn fees(&self) -> Wei {
        self.quote.fee().saturating_mul(self.count as Wei)
    }

    /// What is not used of a fee comes back, so one deposit may be enough for all.
    pub(super) fn afford(&self) -> Result<()> {
        let (needed, balance) = (self.rewards.saturating_add(self.quote.fee()), self.quote.balance);
        if needed > balance {
            let (needed, balance) = (amount(needed), amount(balance));
            return Err(Exit::Account.because(format!(
                "Nothing was sent: the list needs {needed}, and the account holds {balance}."
            )));
        }
        Ok(())
    }
}
