//! Keeps a milestone's counts, dates and front-runner in step with its entries. Every change to an entry ends here.

use alloc::vec::Vec;

use alloy_primitives::Address;

use super::State;
use crate::records::{NodeId, parent};
use crate::{Basis, Case, Entry, EntryDate, Event, EventKind, Lead, Rank, Stage, Waiting, limits};

impl Case {
    /// Those whom the entry's payout goes against and who have not accepted it. `Address::ZERO` stands for an author
    /// with no address, who cannot.
    pub fn yet_to_accept(&self, entry: &Entry, payee: Option<Address>) -> Vec<Address> {
        let Some(payout) = entry.payout else { return Vec::new() };
        let mut against = Vec::new();
        against.extend((payout.percent < 100).then(|| payee.unwrap_or_default()));
        against.extend(self.funders.iter().map(|funder| funder.address).filter(|_| payout.percent > 0));
        against.retain(|account| !entry.accepted_by.contains(account));
        against
    }

    /// What one entry brings to its milestone's lead.
    pub(crate) fn lead_of(&self, entry: &Entry, payee: Option<Address>) -> Lead {
        let mut lead = Lead::default();
        if entry.is_live() && entry.percent() > 0 {
            let may_accept =
                |account: &Address| !entry.has_been_heard() && !entry.accepted_by.contains(account);
            lead.first_weighed_at = entry.weighed_at;
            lead.front_runner = Some(Rank {
                entry: entry.number,
                percent: entry.percent(),
                is_unread: entry.payout.is_some_and(|payout| payout.basis == Basis::Unreadable),
                merged_at: entry.merge.map(|merge| merge.at),
                entered_at: entry.at,
                window_from: entry.window_from,
                payee: payee.filter(|payee| entry.percent() < 100 && may_accept(payee)),
                waits_for_funders: self.funders.iter().any(|funder| may_accept(&funder.address)),
            });
        }
        if let Some(hearing) = entry.open_hearing() {
            let date = |at| EntryDate { at, entry: entry.number };
            lead.first_hearing = Some(date(hearing.closes_at()));
            lead.first_draw = hearing.needed_draw().map(|next| date(next.opens_at));
            let mut jurors = hearing.jurors.clone();
            jurors.retain(|juror| !hearing.has_voted(*juror));
            lead.yet_to_vote = self.juror_bits(&jurors);
            lead.unheard_payee = payee.filter(|payee| !hearing.has_spoken(*payee));
            lead.has_unheard_funder = self.funders.iter().any(|funder| !hearing.has_spoken(funder.address));
        }
        lead
    }

    pub(crate) fn waiting_for(&self, entry: &Entry, payee: Option<Address>) -> Waiting {
        let is_their_move = entry.stage() != Stage::Heard && entry.percent() == 0;
        let until = self.revision_due(entry).or(self.window_ends_at(entry)).or(self.closed_until(entry));
        Waiting {
            entry: entry.number,
            payee: payee.filter(|_| is_their_move),
            until: until.filter(|_| is_their_move),
        }
    }
}

impl State<'_> {
    pub(crate) fn save(&mut self, entry: &Entry) {
        let before = self.counted_entry(entry.number);
        let was_revising = before.as_ref().is_some_and(|before| before.stage() == Stage::Revising);
        if let Some(lapse) =
            entry.payout.filter(|payout| was_revising && payout.basis == Basis::RevisionLapsed)
        {
            let (kind, milestone) = (EventKind::RevisionLapsed, Some(entry.milestone));
            let event = Event { kind, at: lapse.at, by: None, milestone, entry: Some(entry.number) };
            self.effects.batch.events.insert(0, event);
        }
        if self.case.milestones[entry.index()].settlement.is_none() {
            self.track(before.as_ref(), entry);
        }
        self.entries.retain(|other| other.number != entry.number);
        self.entries.push(entry.clone());
    }

    /// Counts an overdue revision as the rejection that it has become, for a reader.
    pub(crate) fn save_lapse(&mut self, entry: &Entry) {
        if self.counted_entry(entry.number).is_some_and(|counted| counted.payout != entry.payout) {
            self.save(entry);
        }
    }

    fn track(&mut self, before: Option<&Entry>, entry: &Entry) {
        let (index, payee) = (entry.index(), self.payee(entry));
        let race = &mut self.case.milestones[index].race;
        before.inspect(|before| race.count(before, -1));
        race.count(entry, 1);
        let leads = |entry: &Entry| entry.percent() > 0 || entry.open_hearing().is_some();
        if leads(entry) || before.is_some_and(leads) {
            self.rank(entry, self.case.lead_of(entry, payee));
        }

        let rejection_window = self.case.terms.window(entry.merge.is_some(), 0);
        let lapses_at = entry.judging.map(|judging| judging.at + limits::REVISION_TIME + rejection_window);
        let window_end =
            self.case.window_ends_at(entry).or(lapses_at.filter(|_| entry.stage() == Stage::Revising));
        let waiting = self.case.waiting_for(entry, payee);
        let milestone = &mut self.case.milestones[index];
        milestone.last_window = milestone.last_window.max(window_end.unwrap_or(0));
        if entry.is_live() {
            milestone.waiting = Some(waiting);
        } else {
            milestone.waiting.take_if(|waiting| waiting.entry == entry.number);
        }
        if entry.judging.is_some() && milestone.front_runner().is_none_or(|front| front == entry.number) {
            milestone.score = entry.judging.map(|judging| judging.score);
        }
        if entry.is_live() && (entry.merge.is_some() || entry.percent() > 0) {
            self.excuse_holder_for(payee);
        }
    }

    /// Carries a change in one entry's lead toward the root of the tree, as far as it makes a difference.
    fn rank(&mut self, entry: &Entry, mut lead: Lead) {
        let mut id = NodeId { milestone: entry.milestone, round: entry.round, entry: entry.number };
        let mut side = 0;
        while id.entry > 0 {
            let changed = self.nodes.iter().position(|(other, _)| *other == id);
            let mut node = changed.map_or_else(|| self.records.node(id), |at| self.nodes[at].1);
            if node[side] == lead {
                return;
            }
            node[side] = lead;
            match changed {
                Some(at) => self.nodes[at].1 = node,
                None => self.nodes.push((id, node)),
            }
            lead = node.iter().fold(Lead::default(), Lead::join);
            (id.entry, side) = parent(id.entry);
        }
        let was_due = self.is_payment_due(&self.case.milestones[entry.index()]);
        let milestone = &mut self.case.milestones[entry.index()];
        let former = milestone.front_runner();
        milestone.lead = lead;
        if former.is_some() && former != milestone.front_runner() {
            self.restart_windows(entry.index());
            // The payment that was due may have shut rivals out of all of another entry's wait for its award.
            let milestone = &mut self.case.milestones[entry.index()];
            if let Some(award) = milestone.award.as_mut().filter(|it| was_due && Some(it.entry) != former) {
                award.at = award.at.max(milestone.restarted_at);
            }
        }
    }

    /// Has a front-runner wait for a verdict on merged work that has come in before its window's end.
    pub(super) fn wait_for_verdict(&mut self, index: usize) {
        if self.case.is_racing(&self.case.milestones[index], self.now) {
            self.case.milestones[index].merges_due = self.now + limits::VERDICT_TIME;
        }
    }

    /// Nobody need have challenged an entry that was behind, and some were not allowed to.
    pub(super) fn restart_windows(&mut self, index: usize) {
        let from = self.now.min(self.case.verdicts_end());
        let milestone = &mut self.case.milestones[index];
        milestone.restarted_at = from;
        milestone.merges_due = from + limits::VERDICT_TIME;
        let longest = self.case.terms.window(milestone.race.merged > 0, 0);
        milestone.last_window = milestone.last_window.max(from + longest);
    }
}
