//! No call on a case reads the predecessor, so the scores and links that would change a call are carried over first,
//! by calls of their own. Each is tried for free, and none that fails keeps the order from being sent.

use std::cell::RefCell;

use alloy_primitives::Address;
use client::Contract;
use escrow::{Act, Action, ActionKind, CaseFile, Command, Refusal, Time};

use super::error::{Error, Result};
use super::github;
use super::host::{Event, OnCase, Proposal, Sender};
use super::order::Order;
use super::perform::Attempt;
use super::records::{Outbox, Sent};
use super::step::Step;
use crate::succession;

/// What carrying did for one order.
#[derive(Default)]
pub(super) struct Carried {
    /// The order's step, as the user would have seen it with the links in place.
    pub(super) step: RefCell<Option<Step>>,
    /// The link that paid out the very hold that the order was to settle.
    pub(super) collected: RefCell<Option<Sent>>,
}

impl Outbox {
    /// As [`Outbox::propose`], but carries over what the order depends on. Without a predecessor that takes no request.
    pub(super) async fn propose_carrying(
        &self,
        sender: &dyn Sender,
        contract: &Contract,
        order: &Order,
        carried: &Carried,
    ) -> Result<Proposal> {
        let first = self.propose(sender, contract, order).await;
        // A link may be what makes the sender a party, or gives them credit.
        let may_help = first.as_ref().err().is_none_or(|error| error.reason().is_some());
        if contract.known_predecessor().is_none() || !may_help {
            return first;
        }
        match order {
            Order::Act(step) => {
                let on_case = first.as_ref().ok().and_then(|proposal| proposal.on_case.clone());
                let Some(step) = self.carry_for_step(sender, contract, step, on_case, carried).await else {
                    return first;
                };
                carried.step.replace(Some(step.clone()));
                self.propose(sender, contract, &Order::Act(step)).await
            }
            Order::Plain(command) if **command == Command::Withdraw => {
                let mut has_changed = false;
                for (author, _) in succession::held_for(contract, sender.address()).await.unwrap_or_default()
                {
                    has_changed |=
                        self.carry(sender, contract, Command::CarryLink(author.id)).await.is_some();
                }
                if has_changed { self.propose(sender, contract, order).await } else { first }
            }
            _ => first,
        }
    }

    /// Carries over the links that would release a case's held pay. Says whether any was.
    pub async fn carry_for_held_pay(
        &self,
        sender: &dyn Sender,
        contract: &Contract,
        case: &CaseFile,
    ) -> bool {
        let holding =
            case.entries.iter().filter(|it| it.hold.is_some() && contract.known_predecessor().is_some());
        let mut has_changed = false;
        for author in holding.filter_map(|entry| entry.author.as_ref()) {
            if earlier_address(contract, author.id).await.is_some() {
                has_changed |= self.carry(sender, contract, Command::CarryLink(author.id)).await.is_some();
            }
        }
        has_changed
    }

    /// `allowed` is there if the step would go through as things stand. `None` if nothing was sent.
    async fn carry_for_step(
        &self,
        sender: &dyn Sender,
        contract: &Contract,
        step: &Step,
        allowed: Option<OnCase>,
        carried: &Carried,
    ) -> Option<Step> {
        let (from, is_allowed) = (sender.address(), allowed.is_some());
        let OnCase { mut case, act, now } = match allowed {
            Some(on_case) => on_case,
            None => {
                let (case, now) = contract.stored_case(step.case).await.ok()?;
                OnCase { act: step.resolve(&case, from, now).ok()?, case: case.at(now), now }
            }
        };
        let (mut step, mut has_sent, mut linked) = (step.clone(), false, None);
        for author in self.authors_at_stake(sender, &case, &act).await {
            let Some(address) = earlier_address(contract, author).await else { continue };
            let mut with_link = case.clone();
            link(&mut with_link, author, address);
            if !is_allowed && !would_go_through(&with_link, &step, from, now) {
                continue;
            }
            let Some(sent) = self.carry(sender, contract, Command::CarryLink(author)).await else { continue };
            // The gist says where the pay goes, whatever the predecessor said.
            linked = contract.link(author).await.ok().and_then(|file| file.link.address);
            for file in step.seen.as_deref_mut().into_iter().chain([&mut case]) {
                linked.into_iter().for_each(|address| link(file, author, address));
            }
            let was_held =
                act.entry.and_then(|number| case.entry(number)).is_some_and(|it| it.hold.is_some());
            carried.collected.replace((was_held && act.action == Action::Finalize).then_some(sent));
            has_sent = true;
        }
        let worker = match act.action.kind() {
            ActionKind::Submit | ActionKind::Resubmit => linked.or(Some(from)),
            ActionKind::Evaluate => act.entry.and_then(|number| case.entry(number)?.payee()),
            _ => None,
        };
        if let Some(worker) = worker.filter(|_| case.terms.track_record_bonus && (is_allowed || has_sent)) {
            has_sent |= self.carry(sender, contract, Command::CarryScores(worker)).await.is_some();
        }
        has_sent.then_some(step)
    }

    /// The GitHub accounts whose link decides who is a party to this call, or whom it pays.
    async fn authors_at_stake(&self, sender: &dyn Sender, case: &CaseFile, act: &Act) -> Vec<u64> {
        let author = |number| Some(case.entry(number)?.author.as_ref()?.id);
        let url = match &act.action {
            _ if !case.is_merge_bounty() => return Vec::new(),
            Action::Vote { .. } | Action::Draw => return Vec::new(),
            Action::Cancel => {
                return case.milestones.iter().filter_map(|it| author(it.front_runner()?)).collect();
            }
            Action::Submit(proof) => &proof.url,
            Action::Award { url, .. } if act.entry.is_none() => url,
            _ => return Vec::from_iter(act.entry.and_then(author)),
        };
        let Ok(index) = case.index_of(act.milestone) else { return Vec::new() };
        Vec::from_iter(match case.entry_of_link(index, url) {
            Some(entry) => author(entry.number),
            None => github::author_of(&self.client, sender, case, index, url).await,
        })
    }

    /// It is not asked about unless it has a fee, and needs no acknowledging: the contract takes it only once.
    async fn carry(&self, sender: &dyn Sender, contract: &Contract, command: Command) -> Option<Sent> {
        let order = Order::plain(command);
        let attempt =
            Attempt { sender, call: order.digest(sender.address(), contract.address()), order: None };
        let sent = async {
            let claim = self.await_claim(attempt.call).await?;
            let approve = async |proposal: &Proposal| sender.approve(proposal).await;
            self.once(&attempt, claim, self.propose(sender, contract, &order), approve).await
        };
        match sent.await {
            Ok(sent) => {
                self.mark_reported(&sent.entry);
                (self.tell)(Event::Carried(&sent.entry.record));
                Some(sent)
            }
            Err(error) => {
                if error.reason().and_then(|it| it.refusal()) != Some(Refusal::NothingToCarry) {
                    (self.tell)(Event::NotCarried(&error));
                }
                None
            }
        }
    }
}

/// Where an earlier deployment's newer link says that this GitHub account is paid.
async fn earlier_address(contract: &Contract, author: u64) -> Option<Address> {
    contract.link(author).await.ok()?.earlier?.address
}

fn link(case: &mut CaseFile, author: u64, address: Address) {
    let entries =
        case.entries.iter_mut().filter(|entry| entry.author.as_ref().is_some_and(|it| it.id == author));
    entries.for_each(|entry| entry.linked = Some(address));
}

fn would_go_through(case: &CaseFile, step: &Step, from: Address, now: Time) -> bool {
    step.resolve(case, from, now).is_ok_and(|act| Error::not_allowed(case, &act, from, now).is_none())
}
