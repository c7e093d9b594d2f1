//! From an order to a priced transaction that the rules allow. Nothing here signs or costs anything.

use alloy_primitives::Address;
use client::{Contract, NodeFamily, Quote, Reason, Write};
use escrow::{
    Act, Action, ActionKind, Case, CaseFile, Command, Refusal, Terms, Time, Wei, limits, percent_down,
};

use super::error::{Error, Result};
use super::github::{self, lacks_source};
use super::host::{Consent, Event, OnCase, Proposal, Sender};
use super::order::{Order, barrier};
use super::records::Outbox;
use super::step::{Step, check_link};
use crate::succession;

/// 2024-11-26, as of which a Studio dry-runs a write if its host does not pass our date on.
const STUDIO_DEFAULT_DATE: Time = 1_732_579_200;

impl Outbox {
    /// Checks and prices an order.
    pub async fn propose(&self, sender: &dyn Sender, contract: &Contract, order: &Order) -> Result<Proposal> {
        let (write, moves_money) = match order {
            Order::Act(step) => return self.propose_step(sender, contract, step).await,
            Order::Open { terms, reward, roster_revision, .. } => {
                return self.propose_opening(sender, contract, terms, *reward, *roster_revision).await;
            }
            Order::Plain(command) => {
                if let Command::Retire(successor) = **command {
                    contract.check_successor(successor).await?;
                }
                let only_carries = matches!(**command, Command::CarryScores(_) | Command::CarryLink(_));
                if only_carries {
                    escrow::ensure(contract.can_ask_predecessor().await?, Refusal::PredecessorUnreadable)?;
                }
                (contract.write(command, 0).await?, !only_carries)
            }
            Order::Barrier => {
                (Write::call(contract.address(), barrier()).labelled("Wait for earlier transactions"), false)
            }
        };
        let quote = self.quote(sender.address(), write).await?;
        Ok(proposal(quote, moves_money))
    }

    pub(super) async fn quote(&self, from: Address, write: Write) -> client::Result<Quote> {
        (self.tell)(Event::Checking(&write.label));
        self.client.quote(from, write).await
    }

    async fn propose_opening(
        &self,
        sender: &dyn Sender,
        contract: &Contract,
        terms: &Terms,
        reward: Wei,
        mut roster_revision: Option<u32>,
    ) -> Result<Proposal> {
        self.check_size(reward).await?;
        if roster_revision.is_none() {
            roster_revision = Some(contract.overview().await?.registry.roster_revision);
        }
        ensure_not_retired(contract)?;
        let has_other_rules = contract.has_other_rules().await?;
        let terms = Box::new(if has_other_rules {
            terms.clone()
        } else {
            github::completed(&self.client, sender, terms).await.map_err(client::Error::from)?
        });
        let write =
            contract.write(&Command::Open { terms: terms.clone(), reward, roster_revision }, reward).await?;
        let quote = self.quote(sender.address(), write).await;
        if matches!(&quote, Err(client::Error::Refused(why)) if why.refusal() == Some(Refusal::Retired)) {
            contract.overview().await?;
            ensure_not_retired(contract)?;
        }
        Ok(Proposal {
            lacks_source: !has_other_rules && lacks_source(&terms),
            opens: Some(terms),
            ..proposal(quote?, true)
        })
    }

    async fn propose_step(&self, sender: &dyn Sender, contract: &Contract, step: &Step) -> Result<Proposal> {
        let from = sender.address();
        let (case, mut act, now) = self.read_for(contract, step, from).await?;
        check_link(&case, &act)?;
        let (kind, is_judging) = (act.action.kind(), act.action == Action::Evaluate);
        let refused = Error::not_allowed(&case, &act, from, now);
        if !case.has_other_rules() {
            escrow::ensure(act.revision == Some(case.revision), Refusal::TermsChanged)?;
            // A Studio's dry run is slow, may be misdated, and answers a refusal with the contract's whole state.
            let is_studio = self.client.node().await?.kind == NodeFamily::Studio;
            if let Some(error) = refused.clone().filter(|_| is_studio || is_judging) {
                return Err(error);
            }
            if let Action::Amend(terms) = &mut act.action {
                **terms =
                    github::amended(&self.client, sender, &case, terms).await.map_err(client::Error::from)?;
            }
        }
        let value =
            step.value.unwrap_or_else(|| case.offer_for(&act, from, now).map_or(0, |offer| offer.value));
        // A stake or a bond cannot be sent in parts, so its dry run is left to show whether the node takes it.
        if matches!(kind, ActionKind::Fund | ActionKind::Tip) {
            self.check_size(value).await?;
        }
        if kind == ActionKind::Fund {
            self.check_deposits(&case, value).await?;
            github::check_repository(&self.client, sender, &case).await.map_err(client::Error::from)?;
        }
        let mut write = contract.write(&Command::Act(act.clone()), value).await?;
        // Only an older contract itself can say why it would not judge, and saying so takes no model.
        write.has_dry_run |= refused.is_some();
        if let Some(entry) = act.entry.and_then(|number| case.entry(number)).filter(|_| !write.has_dry_run) {
            (self.tell)(Event::Checking(&write.label));
            github::check_readiness(sender, &case, entry).await.map_err(client::Error::from)?;
        }
        let quote = match self.quote_act(contract, &act, from, write).await {
            Err(Error::Client(client::Error::Refused(reason))) => {
                let reason = github::with_link_named(&self.client, sender, &case, &act, reason).await;
                return Err(client::Error::Refused(reason).into());
            }
            quote => quote?,
        };
        Ok(Proposal {
            lacks_source: matches!(&act.action, Action::Amend(new) if new.source_url != case.terms.source_url && lacks_source(new)),
            on_case: Some(OnCase { case: case.at(now), act, now }),
            ..proposal(quote, moves_money(kind))
        })
    }

    /// The case as the user saw it if that allows the step, or else as it is. A judging has no dry run, so for it the
    /// case must be current.
    async fn read_for(
        &self,
        contract: &Contract,
        step: &Step,
        from: Address,
    ) -> Result<(CaseFile, Act, Time)> {
        let now = self.client.chain_time();
        if let Some(seen) = step.seen.as_deref().filter(|_| step.action != Action::Evaluate)
            && let Ok(act) = step.resolve(seen, from, now)
            && seen.refusal_of(&act, from, now).is_none()
        {
            return Ok((seen.clone(), act, now));
        }
        let (case, now) = contract.stored_case(step.case).await?;
        let act = step.resolve(&case, from, now)?;
        Ok((case, act, now))
    }

    /// A dry run's refusal is held against the case, which tells a matter of its state from one of the arguments.
    async fn quote_act(&self, contract: &Contract, act: &Act, from: Address, write: Write) -> Result<Quote> {
        let reason = match self.quote(from, write.clone()).await {
            Err(client::Error::Refused(reason)) => reason,
            quote => return Ok(quote?),
        };
        let Some(said) = reason.refusal() else { return Err(client::Error::Refused(reason).into()) };
        if said == Refusal::TermsChanged {
            return Err(said.into());
        }
        let (case, now) = contract.stored_case(act.case).await?;
        let is_studio = self.client.node().await?.kind == NodeFamily::Studio;
        match Error::not_allowed(&case, act, from, now) {
            Some(error @ Error::NotAllowed { refusal, .. }) if refusal == said => Err(error),
            Some(_) if case.has_other_rules() => Err(said.into()),
            None if is_studio && case.refusal_of(act, from, STUDIO_DEFAULT_DATE) == Some(said) => {
                Ok(self.quote(from, Write { has_dry_run: false, ..write }).await?)
            }
            _ => Err(client::Error::Refused(reason).into()),
        }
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
}

/// The contract's own refusal does not say where to go.
fn ensure_not_retired(contract: &Contract) -> client::Result<()> {
    let refusal = |successor| Reason { message: succession::retired(successor), ..Refusal::Retired.into() };
    contract.known_successor().map_or(Ok(()), |successor| Err(client::Error::Refused(refusal(successor))))
}

/// Whether it settles, frees or redirects money, even when it sends none.
pub(super) fn moves_money(kind: ActionKind) -> bool {
    use ActionKind::{Claim, Draw, Escalate, Evaluate, Record, Resubmit, Submit};
    !matches!(kind, Claim | Submit | Resubmit | Evaluate | Record | Escalate | Draw)
}

fn proposal(quote: Quote, moves_money: bool) -> Proposal {
    let consent = if moves_money || quote.total() > 0 { Consent::Needed } else { Consent::NotNeeded };
    Proposal::new(quote, consent)
}
