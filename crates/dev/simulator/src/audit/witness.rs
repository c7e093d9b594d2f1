//! The audit's own record of what people and validators did, and of what the forge showed them.

use std::collections::BTreeMap;
use std::rc::Rc;

use alloy_primitives::Address;
use escrow::{Act, Action, CaseFile, CaseId, Command, Entry, EntryNumber, EventKind, Time};

use super::call::{Call, Change};
use super::reuse::{SeenPay, pays_in};
use super::seen::{NOTICE, SeenCase, SeenEntry, SeenVerdict, is_merge_bounty};

#[derive(Clone, Default)]
pub(crate) struct Witness {
    pub(super) roster: Vec<Address>,
    pub(super) rosters_at_funding: BTreeMap<CaseId, Vec<Address>>,
    /// By account: when its newest relayed gist was made, and the address in it.
    links: BTreeMap<u64, (Time, Address)>,
    cases: BTreeMap<CaseId, Rc<SeenCase>>,
    pub(super) paid_pulls: Vec<SeenPay>,
}

/// 14 days on, or the end of a hired or staked worker's claim, and never after a deadline's own date.
fn notice_date(file: &CaseFile, now: Time) -> Time {
    let date = (now + NOTICE).max(file.holder.map_or(0, |holder| holder.until));
    date.min(file.terms.deadline.map_or(Time::MAX, |deadline| deadline + NOTICE))
}

impl Witness {
    pub(super) fn new(roster: &[Address]) -> Self {
        Self { roster: roster.to_vec(), ..Self::default() }
    }

    pub(crate) fn case(&self, id: CaseId) -> &SeenCase {
        &self.cases[&id]
    }

    fn case_mut(&mut self, id: CaseId) -> &mut SeenCase {
        Rc::make_mut(self.cases.entry(id).or_default())
    }

    pub(super) fn entry_mut(&mut self, id: CaseId, number: EntryNumber) -> &mut SeenEntry {
        self.case_mut(id).entries.entry(number).or_default()
    }

    pub(crate) fn linked(&self, entry: &SeenEntry) -> Option<Address> {
        self.links.get(&entry.author?).map(|(_, address)| *address)
    }

    /// `None` for an author who has given no address.
    pub(crate) fn payee(&self, entry: &SeenEntry) -> Option<Address> {
        self.linked(entry).or(entry.address)
    }

    /// Whether an entry has become the account's own, or ceased to be, since it was made.
    pub(crate) fn has_changed_hands(&self, case: CaseId, account: Address) -> bool {
        let is_own = |entry: &SeenEntry| entry.sender == account && self.payee(entry) == Some(account);
        self.case(case).entries.values().any(|entry| {
            is_own(entry) != (entry.first_owner == Some(account)) || entry.later_owners.contains(&account)
        })
    }

    pub(crate) fn note_call(&mut self, call: &Call) {
        let step = call.step;
        if let (Command::SetRoster(roster), None) = (&step.command, call.refusal()) {
            self.roster.clone_from(roster);
        }
        if let (Some(id), None) = (&call.heard.gist, call.refusal()) {
            let gist = &step.validators.forge.gists[id];
            let declared = (gist.created_at, gist.address.expect("a gist that links names an address"));
            let link = self.links.entry(gist.owner.id).or_insert(declared);
            *link = if declared.0 > link.0 { declared } else { *link };
        }
        for change in call.changes {
            self.case_mut(change.after.id);
            if let Some(act) = step.act() {
                change.acted_on().for_each(|entry| self.note_work(call, change, act, entry));
                self.note_on_case(call, change, act);
                self.note_on_entry(call, change, act);
            }
        }
    }

    /// Notes what was handed in, and what validators read and said of it.
    fn note_work(&mut self, call: &Call, change: &Change, act: &Act, entry: &Entry) {
        let (now, caller, is_new) =
            (call.step.now, call.step.caller, change.before.entry(entry.number).is_none());
        let seen = self.entry_mut(act.case, entry.number);
        if is_new {
            seen.follows_pull =
                is_merge_bounty(&change.after.terms) || matches!(act.action, Action::Award { .. });
            (seen.index, seen.entered_at) = (entry.index(), now);
            (seen.sender, seen.address) = (caller, Some(caller));
        }
        if matches!(act.action, Action::Resubmit(_)) {
            seen.await_verdict();
            (seen.pull, seen.merge_seen_at, seen.hidden_seen_at) = (None, None, None);
        }
        if call.heard.is_gone && entry.merge.is_some() {
            seen.hidden_seen_at.get_or_insert(now);
        }
        if let Some((verdict, head)) = &call.heard.verdict {
            seen.await_verdict();
            seen.verdict = Some(SeenVerdict { at: now, percent: verdict.payout, head: head.clone() });
            (seen.was_weighed, seen.hidden_seen_at) = (true, None);
        }
        seen.others = call.heard.others.clone().unwrap_or(seen.others.clone());
        if let Some(number) = call.heard.pull.filter(|_| entry.is_pinned) {
            self.case_mut(act.case).note_reading(entry.number, number, &change.after, call.step);
        }
        let follows_pull = self.case(act.case).entries[&entry.number].follows_pull;
        for other in call.heard.others.iter().flatten().filter(|_| follows_pull) {
            self.case_mut(act.case).note_line(&call.step.validators.forge, *other);
            let (case, seen) = (self.case(act.case), &self.case(act.case).entries[&entry.number]);
            let owner = self.linked(seen).or(case.first_line(&call.step.validators.forge, *other));
            assert!(
                owner.is_none_or(|owner| self.payee(seen) == Some(owner)),
                "paid to its author: entry {} takes in pull request {other}, which pays {owner:?}",
                entry.number
            );
        }
        let is_payee = self.payee(&self.case(act.case).entries[&entry.number]) == Some(caller);
        if is_payee && matches!(act.action, Action::Submit(_)) {
            let seen = self.entry_mut(act.case, entry.number);
            seen.sender = caller;
            if is_new {
                seen.first_owner = Some(caller);
            } else {
                seen.later_owners.push(caller);
            }
        }
    }

    fn note_on_case(&mut self, call: &Call, change: &Change, act: &Act) {
        let (now, caller, before) = (call.step.now, call.step.caller, &change.before);
        let case = self.case_mut(act.case);
        match &act.action {
            Action::SetTeam(team) if change.event(EventKind::TeamSet).is_some() => {
                case.teams.insert(caller, team.clone());
            }
            Action::Cancel if caller == before.creator && change.after.canceled != before.canceled => {
                case.canceled.get_or_insert(notice_date(before, now));
            }
            Action::Leave if change.event(EventKind::LeaveRequested).is_some() => {
                // A hire's co-funder does not wait for time that the creator alone has added.
                let agreed = (now + 30 * crate::DAY).max(before.agreed_deadline.unwrap_or(0));
                let date =
                    notice_date(before, now).min(if before.terms.is_hire() { agreed } else { Time::MAX });
                case.leaving.insert(caller, date.min(case.canceled.unwrap_or(Time::MAX)));
            }
            Action::Fund => _ = case.leaving.remove(&caller),
            _ => {}
        }
    }

    /// Notes what the caller said of an entry. The timeline tells only which one the call was taken to mean.
    fn note_on_entry(&mut self, call: &Call, change: &Change, act: &Act) {
        let caller = call.step.caller;
        let Some(event) = change.events().iter().find(|it| it.by.is_some() && it.milestone.is_some()) else {
            return;
        };
        let payee = event.entry.and_then(|number| self.payee(&self.case(act.case).entries[&number]));
        let case = self.case_mut(act.case);
        let seen = event.entry.and_then(|number| case.entries.get_mut(&number));
        let word = match act.action {
            Action::Agree { payout } => Some(payout),
            Action::Award { percent, .. } => Some(Some(percent)),
            _ => None,
        };
        match (&act.action, seen, word) {
            (Action::Finalize, Some(seen), _) => seen.is_accepted |= payee == Some(caller),
            (_, Some(seen), Some(word)) if payee == Some(caller) => seen.agreed = word,
            _ => {}
        }
        if let (Some(word), Some(number)) = (word, event.milestone) {
            case.consents.insert((number as usize - 1, event.entry, caller), word);
        }
    }

    /// Verdicts that were to be paid, and offers, were for money that has now gone.
    pub(crate) fn note_payments(&mut self, call: &Call, change: &Change) {
        let (id, now) = (change.after.id, call.step.now);
        for pay in pays_in(change, self) {
            self.paid_pulls.iter_mut().for_each(|earlier| earlier.learn_from(&pay));
            self.paid_pulls.push(pay);
        }
        for payment in change.payments() {
            let others = self.case_mut(id).entries.values_mut().filter(|it| it.index == payment.index);
            others.filter(|it| it.standing(now) > Some(0)).for_each(SeenEntry::await_verdict);
        }
    }
}
