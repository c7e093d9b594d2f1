//! From an order to a priced transaction that the rules allow. Nothing here signs or costs anything.

use alloy_primitives::Address;
use client::{Contract, NodeFamily, Quote, Write};
use escrow::{Action, ActionKind, Case, Command, Offer, Refusal, Time, Wei, limits, percent_down};

use super::error::{Error, Result};
use super::host::{Consent, Event, OnCase, Proposal, Sender};
use super::order::{Order, Step, barrier};
use super::records::Outbox;
use crate::input;

/// 2024-11-26, as of which a Studio dry-runs a write if its host does not pass our date on.
const STUDIO_DEFAULT_DATE: Time = 1_732_579_200;
/// What validators would find out before asking a model, and what a client can learn from GitHub for itself.
const NOT_READY_TO_JUDGE: [Refusal; 5] = [
    Refusal::NotMerged,
    Refusal::MergedOtherCommit,
    Refusal::ChecksMissing,
    Refusal::ChecksPending,
    Refusal::ChecksFailed,
];

impl Outbox {
    /// Checks and prices an order.
    pub async fn propose(&self, sender: &dyn Sender, contract: &Contract, order: &Order) -> Result<Proposal> {
        let (write, moves_money) = match order {
            Order::Act(step) => return self.propose_step(sender, contract, step).await,
            Order::Open { terms, reward, .. } => {
                self.check_size(*reward).await?;
                let command = Command::Open { terms: (**terms).clone(), reward: *reward };
                (contract.write(&command, *reward).await?, true)
            }
            Order::Plain(command) => (contract.write(command, 0).await?, true),
            Order::Barrier => {
                (Write::call(contract.address(), barrier()).labelled("Wait for earlier transactions"), false)
            }
        };
        let quote = self.quote(sender.address(), write).await?;
        Ok(Proposal { consent: consent(&quote, moves_money), quote, on_case: None })
    }

    pub(super) async fn quote(&self, from: Address, write: Write) -> client::Result<Quote> {
        (self.tell)(Event::Checking(&write.label));
        self.client.quote(from, write).await
    }

    async fn propose_step(&self, sender: &dyn Sender, contract: &Contract, step: &Step) -> Result<Proposal> {
        let (from, milestone) = (sender.address(), step.milestone);
        let is_studio = self.client.node().await?.kind == NodeFamily::Studio;
        // A judging has no dry run, so for it the case must be current.
        let is_judging = step.action == Action::Evaluate;
        let now = self.client.chain_time();
        let seen = step.seen.as_deref().filter(|seen| {
            !is_judging && seen.refusal_of(step.action.kind(), milestone, from, now).is_none()
        });
        let (case, now) = match seen {
            Some(seen) => (seen.clone(), now),
            None => contract.stored_case(step.case).await?,
        };
        let action = as_meant(&case, step, from, now);
        let kind = action.kind();
        // A Studio's dry run is slow, may be misdated, and answers a refusal with the contract's whole state.
        if let Some(refusal) = case.refusal_of(kind, milestone, from, now).filter(|_| is_studio || is_judging)
        {
            return Err(not_allowed(&case, step, kind, from, now, refusal));
        }
        let value =
            step.value.or_else(|| offer(&case, step, kind, from, now).map(|offer| offer.value)).unwrap_or(0);
        // A stake or a bond cannot be sent in parts, so its dry run is left to show whether the node takes it.
        if matches!(kind, ActionKind::Fund | ActionKind::Tip) {
            self.check_size(value).await?;
        }
        if kind == ActionKind::Fund {
            self.check_deposits(&case, value).await?;
        }
        let write = contract
            .write(&Command::Act { case: step.case, milestone, action: action.clone() }, value)
            .await?;
        if is_judging {
            (self.tell)(Event::Checking(&write.label));
            check_facts(sender, &case, milestone).await?;
        }
        let quote = match self.quote(from, write.clone()).await {
            Err(client::Error::Refused(reason)) => {
                let (case, now) = contract.stored_case(step.case).await?;
                let refusal_at = |time| case.refusal_of(kind, milestone, from, time);
                match (reason.refusal(), refusal_at(now)) {
                    (Some(said), Some(refusal)) if said == refusal => {
                        return Err(not_allowed(&case, step, kind, from, now, refusal));
                    }
                    (Some(said), None) if is_studio && refusal_at(STUDIO_DEFAULT_DATE) == Some(said) => {
                        self.quote(from, Write { has_dry_run: false, ..write }).await?
                    }
                    _ => return Err(client::Error::Refused(reason).into()),
                }
            }
            quote => quote?,
        };
        let consent = consent(&quote, moves_money(kind));
        Ok(Proposal { quote, consent, on_case: Some(OnCase { case: case.at(now), milestone, action, now }) })
    }

    async fn check_size(&self, value: Wei) -> client::Result<()> {
        if value > self.client.node().await?.largest_value() {
            return Err(client::Error::Unsupported(
                "This Studio can hang on more than 18.4 GEN in one call. Send at most 18 GEN at a time: a case takes more through Add funds, or `proofworks fund`.",
            ));
        }
        Ok(())
    }

    /// Keeps a reward from growing until nobody could claim it or appeal.
    async fn check_deposits(&self, case: &Case, added: Wei) -> client::Result<()> {
        let percent = case.terms.stake_percent.max(limits::BOND_PERCENT);
        if percent_down(case.reward().saturating_add(added), percent)
            >= self.client.node().await?.largest_value()
        {
            return Err(client::Error::Unsupported(
                "With that much more, this case's stake or bond could pass 18.4 GEN, on which this Studio can hang. Add less, or open a second case.",
            ));
        }
        Ok(())
    }

    /// Canceling refunds, agrees or only asks, by who holds the claim. The contract cannot be told which was meant, so
    /// the case is read once more when the user has agreed.
    pub(super) async fn confirm_meaning(
        &self,
        contract: &Contract,
        step: &Step,
        proposal: &Proposal,
    ) -> Result<()> {
        let Some(OnCase { case, action: Action::Cancel, now, .. }) = &proposal.on_case else { return Ok(()) };
        let holder = |case: &Case, now| case.worker().filter(|_| !case.claim_has_lapsed(now));
        let (current, later) = contract.stored_case(step.case).await?;
        if holder(step.seen.as_deref().unwrap_or(case), *now) == holder(&current, later) {
            Ok(())
        } else {
            Err(Error::CaseChanged)
        }
    }
}

/// The rules tell a first submission from a revision, and a link from a text. A user need not.
fn as_meant(case: &Case, step: &Step, from: Address, now: Time) -> Action {
    let Action::Submit(proof) = &step.action else { return step.action.clone() };
    let is_offered = |kind| offers(case, step, kind, from, now).next().is_some();
    let proof = input::proof(case, proof.clone());
    if is_offered(ActionKind::Resubmit) && !is_offered(ActionKind::Submit) {
        Action::Resubmit(proof)
    } else {
        Action::Submit(proof)
    }
}

fn offers(
    case: &Case,
    step: &Step,
    kind: ActionKind,
    from: Address,
    now: Time,
) -> impl Iterator<Item = Offer> {
    // A party's flag is an appeal.
    let kind = if kind == ActionKind::Flag && case.is_party(from) { ActionKind::Appeal } else { kind };
    let is_meant = move |offer: &Offer| {
        offer.kind == kind && offer.milestone.zip(step.milestone).is_none_or(|(own, named)| own == named)
    };
    case.offers(from, now).into_iter().filter(is_meant)
}

/// `None` if the step leaves open which milestone it means.
fn offer(case: &Case, step: &Step, kind: ActionKind, from: Address, now: Time) -> Option<Offer> {
    offers(case, step, kind, from, now)
        .find(|offer| offer.milestone.is_none() || case.index_of(step.milestone).is_ok())
}

fn not_allowed(
    case: &Case,
    step: &Step,
    kind: ActionKind,
    from: Address,
    now: Time,
    refusal: Refusal,
) -> Error {
    Error::NotAllowed {
        refusal,
        opens_at: offer(case, step, kind, from, now).and_then(|offer| offer.opens_at),
    }
}

/// Spares the fee for judging work that is not merged or checked yet. If GitHub cannot be read from here, the
/// validators may still be able to.
async fn check_facts(sender: &dyn Sender, case: &Case, milestone: Option<u32>) -> Result<()> {
    let brief = case.index_of(milestone).ok().and_then(|index| case.submitted_brief(index));
    let Some(brief) = brief.filter(|brief| brief.must_be_merged || brief.checks_must_pass) else {
        return Ok(());
    };
    let preview = normalize::replay(|url| sender.fetch(url), |web| judge::preview(web, &brief)).await;
    let unready = preview
        .facts
        .iter()
        .filter_map(|fact| fact.refusal)
        .find(|refusal| NOT_READY_TO_JUDGE.contains(refusal));
    unready.map_or(Ok(()), |refusal| Err(Error::Client(refusal.into())))
}

/// Whether it settles, frees or redirects money, even when it sends none.
fn moves_money(kind: ActionKind) -> bool {
    use ActionKind::{Claim, Escalate, Evaluate, Resubmit, Submit};
    !matches!(kind, Claim | Submit | Resubmit | Evaluate | Escalate)
}

fn consent(quote: &Quote, moves_money: bool) -> Consent {
    if moves_money || quote.total() > 0 { Consent::Needed } else { Consent::NotNeeded }
}
