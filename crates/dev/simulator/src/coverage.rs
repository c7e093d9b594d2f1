//! Which deep states a run reached. A run that stays in the shallows proves nothing.

use std::collections::BTreeMap;

use escrow::{Command, EventKind, Hearing, Outcome, Refusal};

use crate::audit::seen::is_merge_bounty;
use crate::audit::{Change, refusal_in};
use crate::{Simulation, Step};

/// How many calls succeeded, were refused or led to each state, by name.
#[derive(Debug, Default)]
pub struct Coverage(pub BTreeMap<String, u64>);

impl Coverage {
    /// Notes the step that the simulation has just taken.
    pub fn note(&mut self, simulation: &Simulation, step: &Step, result: Result<Outcome, Refusal>) {
        match (refusal_in(result), &step.command) {
            (Some(refusal), _) => {
                self.count("refused with value", step.value > 0);
                self.count(&format!("refusal {}", refusal.code()), true);
            }
            (None, Command::Act(act)) => self.count(&format!("action {}", act.action.kind().name()), true),
            (None, command) => self.count("account linked", matches!(command, Command::Link(_))),
        }
        if let Some(kind) = step.part_of {
            self.count(&format!("move {kind:?}"), true);
        }
        simulation.changes.iter().for_each(|change| self.note_change(change));
    }

    fn note_change(&mut self, change: &Change) {
        let file = &change.after;
        change.events().iter().for_each(|event| self.count(&format!("event {}", event.kind.name()), true));
        change.lines().iter().for_each(|line| self.count(&format!("line {}", line.kind.name()), true));
        for entry in &file.entries {
            let was = change.before.entry(entry.number);
            if let Some((before, after)) =
                was.and_then(|it| it.open_hearing()).zip(entry.hearings().next_back())
            {
                self.note_hearing(before, after);
            }
            if let Some(ending) = entry.ending.filter(|_| was.is_none_or(|it| it.ending != entry.ending)) {
                self.count(&format!("ended as {}", ending.reason.name()), true);
                self.count("entered in an outage", !entry.is_pinned);
            }
        }
        for payment in change.payments() {
            let entry = payment.entry.and_then(|number| file.entry(number));
            if let Some(payout) = entry.and_then(|entry| entry.payout) {
                self.count(&format!("settled by {}", payout.basis.name()), true);
            }
            if let Some(entry) = entry.filter(|_| payment.amount > 0) {
                let rivals =
                    change.racing().filter(|it| it.index() == payment.index && it.number != entry.number);
                let is_merge = is_merge_bounty(&file.terms) && entry.merge.is_some();
                self.count("merged work paid among rivals", is_merge && rivals.count() > 0);
                self.count(
                    "merged work paid on another's calls",
                    is_merge && entry.payee() != Some(entry.sender),
                );
                self.count("paid as a cancellation ends", change.before.canceled.is_some());
                self.count("paid less what it had before", payment.spared > 0);
                self.count("paid in a later round", entry.round > 0);
                self.count("paid by several funders", file.funders.len() > 1);
                self.count("paid for several pull requests", !entry.other_pulls.is_empty());
                self.count("paid to a team", entry.payees.len() > 1);
                self.count("paid in a hire", file.terms.assignee.is_some());
            }
        }
        let has_entries = change.racing().next().is_some();
        self.count("refunded past live entries", has_entries && change.event(EventKind::Canceled).is_some());
    }

    fn note_hearing(&mut self, before: &Hearing, after: &Hearing) {
        if let Some(draw) = after.draws.get(before.draws.len()) {
            let how = if draw.round.is_some() { "by the beacon" } else { "with no choice" };
            self.count(&format!("draw {} {how}", after.draws.len()), true);
        }
        self.count("votes outdated", after.outdated_votes > before.outdated_votes);
        self.count("voted again", after.outdated_votes < before.outdated_votes);
        let Some(closed_at) = after.closed_at else { return };
        let has_run_out = closed_at == after.ends_at();
        self.count(
            "ruled when the time to speak ended",
            before.majority().is_some() && closed_at == before.votes_count_from,
        );
        self.count(
            "ruled when the last party passed",
            before.majority().is_some() && closed_at < before.votes_count_from,
        );
        self.count("ruled by outdated votes", has_run_out && after.outdated_votes > 0);
        self.count("ruled by one vote", has_run_out && after.votes.len() == 1);
        self.count("lapsed with nobody drawn", has_run_out && after.draws.is_empty());
    }

    pub fn count(&mut self, name: &str, happened: bool) {
        if happened {
            *self.0.entry(name.into()).or_default() += 1;
        }
    }

    /// Those of the names that have not been reached.
    pub fn missing<Name: AsRef<str>>(&self, names: impl IntoIterator<Item = Name>) -> Vec<String> {
        let names = names.into_iter().map(|name| name.as_ref().to_string());
        names.filter(|name| !self.0.contains_key(name)).collect()
    }

    /// Panics unless each of these was reached.
    pub fn require<Name: AsRef<str>>(&self, names: impl IntoIterator<Item = Name>) {
        let missing = self.missing(names);
        assert!(missing.is_empty(), "never reached: {missing:?}");
    }
}
