//! Paying by the funders' word, or by agreement between them and the payee.

use alloy_primitives::Address;

use super::effects::Subject;
use super::settlement::Rest;
use super::{Focus, State, Transition};
use crate::{
    Act, Award, Basis, EndReason, Ending, Entry, EntryNumber, EventKind, EvidenceKind, Inspection, Proof,
    Proposal, Refusal, ensure,
};

impl Transition<'_> {
    /// The latest entry of this link, if it has one.
    pub(super) fn focus_on_link(&self, act: &Act, url: &str) -> Result<Focus, Refusal> {
        let (case, named) = (&self.state.case, act.entry.and_then(|number| self.state.entry(number)));
        let index = case.index_of(act.milestone.or(named.as_ref().map(|entry| entry.milestone)))?;
        let proof = case.terms.read_proof(index, &Proof::of_link(url))?;
        let number = self.entry_for(index, &proof).map(|entry| entry.number);
        ensure(act.entry.is_none_or(|named| Some(named) == number), Refusal::EntryNotFound)?;
        Ok(self.state.focus_on_award(index, number))
    }

    pub(super) fn award(
        &mut self,
        index: usize,
        entry: Option<Entry>,
        url: &str,
        percent: u8,
    ) -> Result<(), Refusal> {
        let entry = match entry {
            Some(entry) => entry,
            None => self.nominate(index, url)?,
        };
        ensure(percent > if entry.is_live() { entry.percent() } else { 0 }, Refusal::AwardTooLow)?;
        self.state.propose(index, Some(entry), self.caller, Some(percent), percent == 100)
    }

    /// Pins a pull request that nobody entered. It takes no part in the race, so it need not be fit to.
    fn nominate(&mut self, index: usize, url: &str) -> Result<Entry, Refusal> {
        ensure(!url.is_empty(), Refusal::EntryNotFound)?;
        let proof = self.state.case.terms.evidence_of(index).read(&Proof::of_link(url))?;
        let mut entry = self.new_entry(index, &proof);
        let mut brief = self.brief(&entry, "");
        (brief.pays_author, brief.must_be_merged) = (true, false);
        let pin = match self.validators.inspect(&brief) {
            Inspection::Pinned(pin) => pin,
            Inspection::Refused(refusal) => return Err(refusal),
            Inspection::Unreachable => return Err(Refusal::PullFetchFailed),
        };
        let pull = pin.pull.as_ref().ok_or(Refusal::InvalidEvaluation)?;
        self.admits(&brief, pull)?;
        entry.ending = Some(Ending { reason: EndReason::Nominated, at: self.state.now });
        self.observe(&mut entry, &brief, pull, &[]);
        entry.is_pinned = true;
        self.put_work(&entry, &crate::Work { pin: Some(pin), ..Default::default() });
        self.state.save(&entry);
        Ok(entry)
    }
}

impl State<'_> {
    /// An award by link makes a new entry in place of one that ended unpinned, which can never be paid, or that has
    /// the same number in a repository which the terms no longer name.
    pub(crate) fn focus_on_award(&self, index: usize, of_link: Option<EntryNumber>) -> Focus {
        let entry = of_link.and_then(|number| self.entry(number));
        let target = self.case.target.as_ref().map(|target| target.repository_id);
        let is_in_place = |entry: &Entry| {
            self.case.terms.repository.is_empty()
                || self.case.terms.evidence_of(index) != EvidenceKind::Pull
                || entry.pull.map(|pull| pull.repository_id) == target
        };
        self.focus_on(index, entry.filter(|entry| entry.is_live() || (entry.is_pinned && is_in_place(entry))))
    }

    /// Linking back does not revive an agreement, or its wait could pass while rivals were shown that it was void.
    fn is_void(&self, award: Award) -> bool {
        let Some(entry) = award.is_by_line.then(|| self.entry(award.entry)).flatten() else { return false };
        let link = entry.author.as_ref().and_then(|author| self.records.link(author.id));
        link.is_some_and(|(address, moved_at)| Some(address) != entry.address || moved_at > award.signed_at)
    }

    /// An author who links their account is not held to what a worker line agreed to.
    pub(super) fn void_agreements_by_line(&mut self) {
        for index in 0..self.case.milestones.len() {
            if self.case.milestones[index].award.is_some_and(|award| self.is_void(award)) {
                // Windows do not start again, or agreeing and linking anew could put off a front-runner's pay.
                if self.is_award_due(&self.case.milestones[index]) {
                    self.case.milestones[index].voided_at = self.now;
                }
                self.case.milestones[index].award = None;
            }
        }
    }

    /// Settles once every funder, and the payee unless they need not be asked, has named the same payout.
    pub(super) fn propose(
        &mut self,
        index: usize,
        mut entry: Option<Entry>,
        by: Address,
        payout: Option<u8>,
        is_full_award: bool,
    ) -> Result<(), Refusal> {
        ensure(payout.is_none_or(|payout| payout <= 100), Refusal::InvalidPayout)?;
        let (subject, payee) =
            (Subject::new(index, entry.as_ref()), self.focus_on(index, entry.clone()).payee);
        let held = self.case.milestones[index].held();
        let mut proposals =
            entry.as_ref().map_or(&self.case.milestones[index].proposals, |it| &it.proposals).clone();
        let is_party = |account| self.case.is_funder(account) || payee == Some(account);
        proposals.retain(|proposal| proposal.by != by && proposal.held == held && is_party(proposal.by));
        proposals.extend(payout.map(|payout| Proposal { by, payout, held }));

        let has_agreed = |account| proposals.iter().any(|it| it.by == account && Some(it.payout) == payout);
        let funders_agree = self.case.funders.iter().all(|funder| has_agreed(funder.address));
        let payee_agrees = payee.is_some_and(has_agreed);
        if let Some(percent) = payout.filter(|_| funders_agree && (payee_agrees || is_full_award)) {
            let basis = if payee_agrees { Basis::Agreement } else { Basis::Award };
            self.log(if payee_agrees { EventKind::Proposed } else { EventKind::Awarded }, subject);
            self.grant(index, entry, percent, basis);
            return Ok(());
        }
        self.log(EventKind::Proposed, subject);
        match &mut entry {
            Some(entry) => {
                entry.proposals = proposals;
                self.save(entry);
            }
            None => self.case.milestones[index].proposals = proposals,
        }
        Ok(())
    }

    /// Whether the award is to this entry's payee, for one of its pull requests.
    pub(super) fn is_same_work(&self, award: Award, entry: &Entry) -> bool {
        self.entry(award.entry).is_some_and(|other| {
            self.payee(&other) == self.payee(entry)
                && other.pulls().iter().any(|it| entry.pulls().contains(it))
        })
    }

    /// What stands of another entry's award once this one is paid a part, and how much of the part is paid on account of
    /// it, as it is for the same work. If none stood, funders could take an award back by having a rival paid.
    pub(super) fn award_after(&self, entry: &Entry, percent: u8) -> (Option<Award>, u8) {
        let award = self.case.milestones[entry.index()].award.filter(|it| it.entry != entry.number);
        match award {
            Some(award) if self.is_same_work(award, entry) => {
                let more = u32::from(award.percent.saturating_sub(percent));
                let rest = || Award { percent: (100 * more).div_ceil((100 - percent).into()) as u8, ..award };
                ((more > 0).then(rest), percent.min(award.percent))
            }
            _ => (award, 0),
        }
    }

    /// Pays at once, or else closes the milestone to newcomers while the rivals have their time.
    pub(crate) fn grant(&mut self, index: usize, entry: Option<Entry>, percent: u8, basis: Basis) {
        if let Some(entry) = &entry {
            let is_by_line = basis == Basis::Agreement && self.payee(entry) == entry.address;
            let award =
                Award { entry: entry.number, percent, basis, is_by_line, signed_at: self.now, at: self.now };
            if !self.may_pay_award(award, entry) {
                // The offers are used up, or a payee could void the agreement by a link and make it anew without end.
                self.save(&Entry { proposals: Default::default(), ..entry.clone() });
                self.case.milestones[index].award = Some(award);
                let milestone = &self.case.milestones[index];
                if milestone.front_runners_agreement().is_some() && self.is_payment_due(milestone) {
                    self.restart_windows(index);
                }
                return self.excuse_holder_for(self.payee(entry));
            }
        }
        self.settle(index, entry, percent, basis, Rest::MayStayOpen);
    }
}
