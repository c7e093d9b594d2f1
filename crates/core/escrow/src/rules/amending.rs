//! Setting a case's terms, and changing them.

use alloc::vec::Vec;

use alloy_primitives::Address;

use super::effects::Subject;
use super::{State, Transition};
use crate::storage::{Pack, keys};
use crate::{Case, EventKind, Milestone, Refusal, Terms, Time, Wei, ensure, limits};

impl Case {
    /// Whether nobody has come to rely on the terms, so that the creator may change them alone.
    pub fn is_creators_alone(&self, now: Time) -> bool {
        self.funders.len() == 1 && !self.is_engaged(now)
    }

    /// The milestones under new terms. Money moves between them only if the shares have changed.
    fn remade(&self, old: &Terms, new: &Terms) -> Result<Vec<Milestone>, Refusal> {
        let mut milestones = self.milestones.clone();
        let removed = milestones.get(new.milestones.len()..).unwrap_or_default();
        ensure(
            removed.iter().all(|it| it.latest.is_none() && it.settlement.is_none()),
            Refusal::MilestoneFixed,
        )?;
        milestones.resize_with(new.milestones.len(), Milestone::default);
        let amounts = (shares(old) != shares(new)).then(|| new.amounts(self.reward()));
        for (index, milestone) in milestones.iter_mut().enumerate() {
            let amount = amounts.as_ref().map_or(milestone.amount, |amounts| amounts[index]);
            let (was, is) = (old.milestones.get(index), &new.milestones[index]);
            let keeps_criteria = was.is_some_and(|was| was.criteria == is.criteria);
            let may_change = match milestone.settlement {
                Some(_) => {
                    amount == milestone.amount
                        && keeps_criteria
                        && was.is_some_and(|was| was.title == is.title)
                }
                None => amount == milestone.amount || amount > milestone.amount - milestone.held(),
            };
            // An entry is read as its milestone's kind.
            let keeps_kind = was.is_none_or(|was| was.evidence == is.evidence)
                || old.evidence_of(index) == new.evidence_of(index);
            ensure(may_change && (keeps_kind || milestone.awaits_work()), Refusal::MilestoneFixed)?;
            milestone.amount = amount;
            milestone.proposals.clear();
            if !keeps_criteria || old.criteria != new.criteria {
                milestone.met = 0;
            }
        }
        Ok(milestones)
    }
}

fn place_of(terms: &Terms) -> (&str, Option<u64>, &str) {
    (&terms.repository, terms.repository_id, &terms.branch)
}

fn shares(terms: &Terms) -> Vec<u128> {
    terms.milestones.iter().map(|milestone| milestone.share).collect()
}

impl State<'_> {
    pub(super) fn may_amend(&self, caller: Address) -> Result<(), Refusal> {
        let case = &self.case;
        ensure(case.canceled.is_none(), Refusal::CaseClosing)?;
        if case.is_creators_alone(self.now) || !case.terms.is_hire() {
            ensure(case.terms.assignee != Some(caller), Refusal::NoClaim)?;
            ensure(caller == case.creator, Refusal::OnlyCreator)?;
            return ensure(case.is_creators_alone(self.now), Refusal::TermsInUse);
        }
        ensure(case.is_funder(caller) || case.terms.assignee == Some(caller), Refusal::OnlyParties)?;
        ensure(!case.owes_pay() && case.unsettled().all(|it| it.race.hearings == 0), Refusal::TermsInDispute)
    }

    /// It only gives time, so it is no new revision of the terms: nobody's call is refused for having missed it.
    pub(super) fn extend(&mut self, deadline: Time) -> Result<(), Refusal> {
        let holder = self.case.holder;
        let present = self.case.terms.deadline.or(holder.map(|holder| holder.until)).unwrap_or(0);
        ensure(deadline > present.max(self.now), Refusal::DeadlineNotLater)?;
        ensure(deadline <= limits::LATEST_DEADLINE, Refusal::InvalidDeadline)?;
        self.case.terms.deadline = self.case.terms.deadline.and(Some(deadline));
        if let Some(claim) = holder.and_then(|holder| self.open_claim(holder.worker)) {
            // A staked claim that the old deadline cut short gets its whole length.
            let whole =
                if self.case.terms.is_hire() { deadline } else { claim.at + self.case.terms.claim_length };
            self.extend_claim(Some(claim.worker), whole.min(deadline));
        }
        self.note_extension(Subject::CASE);
        Ok(())
    }

    pub(super) fn extend_milestone(&mut self, index: usize, due: Time) -> Result<(), Refusal> {
        let terms = &mut self.case.terms;
        ensure(due > terms.milestones[index].due.unwrap_or(0).max(self.now), Refusal::DeadlineNotLater)?;
        terms.check_due(due)?;
        terms.milestones[index].due = Some(due);
        self.extend_claim(self.case.holder.map(|holder| holder.worker), due);
        self.note_extension(Subject::new(index, None));
        Ok(())
    }

    /// An amendment that waits has the former date in it, so the creator could complete it to take the time back.
    fn note_extension(&mut self, subject: Subject) {
        self.case.amended_by.clear();
        self.log(EventKind::Extended, subject);
    }
}

impl Transition<'_> {
    pub(super) fn amend(&mut self, terms: Terms) -> Result<(), Refusal> {
        let (case, now) = (&self.state.case, self.state.now);
        let old = self.store.whole_terms(case);
        // Shares that were amounts no longer add up to a reward that has been added to.
        let whole: Wei = shares(&old).iter().sum();
        let reward = if shares(&terms) == shares(&old) && whole != 100 { whole } else { case.reward() };
        let mut new = terms
            .checked_after(&old.milestones, case.creator, now, reward)
            .map_err(|problems| problems[0].1)?;
        let milestones = case.remade(&old, &new)?;
        // A paid pull request is on record under its source, where held pay that goes back must find it again.
        let keeps_source = (new.source, &new.source_url) == (old.source, &old.source_url);
        ensure(keeps_source || case.milestones.iter().all(|it| it.paid == 0), Refusal::SourceFixed)?;
        let is_alone = case.is_creators_alone(now);
        if is_alone {
            ensure(new.differs_from(&old), Refusal::TermsUnchanged)?;
            self.state.release_own_and_holder(self.caller);
        } else if !self.all_agree_to(&old, &new)? {
            self.state.log(EventKind::AmendmentProposed, Subject::CASE);
            return Ok(());
        }

        let case = &mut self.state.case;
        self.writes.put_texts(self.store, case.id, &mut new);
        (case.terms, case.milestones, case.revision) = (new, milestones, case.revision + 1);
        case.agreed_deadline = case.terms.deadline;
        case.amended_by.clear();
        // Otherwise the creator could strike jurors out one by one, by assigning the case to each.
        if case.terms.assignee != old.assignee || case.terms.named_jurors != old.named_jurors {
            let seated = case.jurors_in(case.seated);
            case.jurors =
                case.jurors_from(&self.store.get_or_default(&keys::roster(case.roster_revision)))?;
            case.seated = case.juror_bits(&seated);
        }
        if place_of(&case.terms) != place_of(&old) {
            case.target = case.terms.target();
        }
        // A claim that has expired must not come back as the acceptance of terms that its worker never saw.
        if !is_alone && case.terms.deadline != old.deadline {
            let (worker, expires_at) = (case.terms.assignee, case.claim_expiry(now));
            self.state.change_claim(worker, &|claim| claim.expires_at = expires_at);
        } else if !is_alone {
            let (worker, last_due) = (case.terms.assignee, case.last_due());
            self.state.extend_claim(worker, last_due);
        }
        self.state.log(EventKind::Amended, Subject::CASE);
        Ok(())
    }

    /// Notes the caller's consent. Other terms than those that wait take their place; the present ones take it back.
    fn all_agree_to(&mut self, old: &Terms, new: &Terms) -> Result<bool, Refusal> {
        let (case, caller) = (&mut self.state.case, self.caller);
        let fixed =
            |terms: &Terms| (terms.assignee, terms.stake_percent, terms.evidence, terms.must_be_merged);
        let is_same_hire = fixed(old) == fixed(new) && old.named_jurors == new.named_jurors;
        ensure(is_same_hire && place_of(old) == place_of(new), Refusal::HireFixed)?;
        if !new.differs_from(old) {
            ensure(!case.amended_by.is_empty(), Refusal::TermsUnchanged)?;
            case.amended_by.clear();
            return Ok(false);
        }
        let waiting = keys::amendment(case.id);
        if self.store.read(&waiting.0) != new.packed() {
            self.writes.put(&waiting, new);
            case.amended_by.clear();
        }
        let has_all = |case: &Case| {
            let mut parties = case.funders.iter().map(|funder| funder.address).chain(case.terms.assignee);
            parties.all(|party| party == caller || case.amended_by.contains(&party))
        };
        if has_all(case) {
            return Ok(true);
        }
        ensure(!case.amended_by.contains(&caller), Refusal::TermsUnchanged)?;
        // Only parties are kept, so that funding, agreeing and leaving cannot make the record grow.
        let mut agreed = core::mem::take(&mut case.amended_by);
        agreed.retain(|it| case.is_funder(*it) || case.terms.assignee == Some(*it));
        agreed.push(caller);
        case.amended_by = agreed;
        Ok(false)
    }
}
