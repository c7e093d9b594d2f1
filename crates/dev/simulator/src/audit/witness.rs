//! The audit's own record of what people and validators did, and of what the forge showed them.

use std::collections::BTreeMap;
use std::rc::Rc;

use alloy_primitives::Address;
use escrow::{
    Act, Action, CaseFile, CaseId, Command, EntryNumber, EventKind, EvidenceKind, Member, Terms, Time, Wei,
};

use super::call::{Call, Change, Payment};
use crate::{DAY, Forge};

pub(crate) const HEARING: u64 = 18 * DAY;
pub(crate) const NOTICE: u64 = 14 * DAY;
/// To get a verdict or a hearing, after a merge is recorded and after a cancellation's date.
pub(crate) const VERDICT_TIME: u64 = 5 * DAY;

#[derive(Clone, Default)]
pub(crate) struct Witness {
    /// By account: when its newest relayed gist was made, and the address in it.
    links: BTreeMap<u64, (Time, Address)>,
    cases: BTreeMap<CaseId, Rc<SeenCase>>,
    pub(crate) paid_pulls: Vec<SeenPay>,
}

#[derive(Clone)]
pub(crate) struct SeenPay {
    pub(crate) creator: Address,
    pub(crate) pull: u64,
    pub(crate) amount: Wei,
    /// `None` if it was held for the author.
    pub(crate) payee: Option<Address>,
    pub(crate) went_to_author: bool,
    pub(crate) was_asked: bool,
}

#[derive(Clone, Default)]
pub(crate) struct SeenCase {
    pub(crate) entries: BTreeMap<EntryNumber, SeenEntry>,
    /// By pull request.
    first_lines: BTreeMap<u64, Address>,
    pub(crate) teams: BTreeMap<Address, Vec<Member>>,
    /// The payout that each party last named, by milestone and entry.
    consents: BTreeMap<(usize, Option<EntryNumber>, Address), Option<u8>>,
    /// The date that the creator's cancelling fixed.
    pub(crate) canceled: Option<Time>,
    /// The date that each co-funder's leaving fixed.
    pub(crate) leaving: BTreeMap<Address, Time>,
}

#[derive(Clone, Default)]
pub(crate) struct SeenEntry {
    index: usize,
    pub(crate) entered_at: Time,
    sender: Address,
    /// Who entered it for themselves at the start, and who did so later.
    first_owner: Option<Address>,
    later_owners: Vec<Address>,
    follows_pull: bool,
    pub(crate) pull: Option<u64>,
    author: Option<u64>,
    /// Its sender or, where the pay follows the pull request, the first worker line.
    address: Option<Address>,
    /// When validators first read its pull request as merged, as closed, and as hidden after a merge.
    pub(crate) merge_seen_at: Option<Time>,
    pub(crate) close_seen_at: Option<Time>,
    hidden_seen_at: Option<Time>,
    pub(crate) verdict: Option<SeenVerdict>,
    pub(crate) hearing: Option<SeenHearing>,
    /// Whether it has ever had a verdict or a hearing.
    pub(crate) was_weighed: bool,
    /// Whether its payee has accepted the present verdict.
    pub(crate) is_accepted: bool,
    /// The payout that its payee of the time last named.
    pub(crate) agreed: Option<u8>,
}

#[derive(Clone)]
pub(crate) struct SeenVerdict {
    pub(crate) at: Time,
    pub(crate) percent: u8,
    pub(crate) head: Option<String>,
}

#[derive(Clone)]
pub(crate) struct SeenHearing {
    pub(crate) opened_at: Time,
    pub(crate) votes: Vec<u8>,
}

pub(crate) fn is_merge_bounty(terms: &Terms) -> bool {
    let is_open_for_pulls = terms.assignee.is_none() && terms.evidence == EvidenceKind::Pull;
    is_open_for_pulls && !terms.repository.is_empty() && terms.must_be_merged
}

/// When the project merged this pull request: into the case's branch, after it opened, and in its own right.
pub(crate) fn merged_at(forge: &Forge, case: &CaseFile, number: u64) -> Option<Time> {
    let (pull, terms) = (&forge.pulls[&number], &case.terms);
    let repository = &forge.repositories[&pull.repository_id];
    let is_in_place =
        repository.name == terms.repository || repository.former_names.contains(&terms.repository);
    let branch = if terms.branch.is_empty() { &repository.default_branch } else { &terms.branch };
    pull.merged_at
        .filter(|at| is_in_place && pull.branch == *branch && *at >= case.created_at && !pull.is_copy)
}

impl SeenEntry {
    /// Two equal votes rule, and three give their median. At the end, the vote nearest the verdict does.
    pub(crate) fn ruling(&self, now: Time) -> Option<u8> {
        let hearing = self.hearing.as_ref()?;
        let mut votes = hearing.votes.clone();
        votes.sort_unstable();
        let verdict = self.verdict.as_ref().map_or(0, |verdict| verdict.percent);
        match votes[..] {
            [low, high] if low == high => Some(low),
            [_, median, _] => Some(median),
            _ if now < hearing.opened_at + HEARING => None,
            _ => votes.into_iter().min_by_key(|vote| vote.abs_diff(verdict)),
        }
    }

    pub(crate) fn is_in_hearing(&self, now: Time) -> bool {
        self.hearing.as_ref().is_some_and(|it| now < it.opened_at + HEARING) && self.ruling(now).is_none()
    }

    /// The payout that jurors, validators or a silent hearing on hidden work have given it.
    pub(crate) fn standing(&self, now: Time) -> Option<u8> {
        let end = self.hearing.as_ref().map(|it| it.opened_at + HEARING).filter(|end| now >= *end);
        let is_unreadable = end.zip(self.hidden_seen_at).is_some_and(|(end, hidden)| hidden < end);
        self.ruling(now).or(self.verdict.as_ref().map(|it| it.percent)).or(is_unreadable.then_some(100))
    }

    fn await_verdict(&mut self) {
        (self.verdict, self.hearing, self.is_accepted) = (None, None, false);
    }
}

impl SeenCase {
    /// The payout that every funder has named for this payment's entry.
    pub(crate) fn funders_word(&self, file: &CaseFile, payment: &Payment) -> Option<u8> {
        let word_of = |funder| self.word_of(payment, funder);
        let word = word_of(file.creator)?;
        file.funders.iter().all(|funder| word_of(funder.address) == Some(word)).then_some(word)
    }

    pub(crate) fn word_of(&self, payment: &Payment, party: Address) -> Option<u8> {
        self.consents.get(&(payment.index, payment.entry, party)).copied().flatten()
    }

    /// The date that a cancellation or a passed deadline has fixed.
    pub(crate) fn closing_date(&self, terms: &Terms, now: Time) -> Option<Time> {
        self.canceled.or(terms.deadline.filter(|deadline| now > *deadline).map(|deadline| deadline + NOTICE))
    }
}

/// 14 days on, or the end of a hired or staked worker's claim, and never after a deadline's own date.
fn notice_date(file: &CaseFile, now: Time) -> Time {
    let date = (now + NOTICE).max(file.holder.map_or(0, |holder| holder.until));
    date.min(file.terms.deadline.map_or(Time::MAX, |deadline| deadline + NOTICE))
}

impl Witness {
    pub(crate) fn case(&self, id: CaseId) -> &SeenCase {
        &self.cases[&id]
    }

    fn case_mut(&mut self, id: CaseId) -> &mut SeenCase {
        Rc::make_mut(self.cases.entry(id).or_default())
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
        if let (Command::Link(url), None) = (&step.command, call.refusal()) {
            let gist = &step.validators.forge.gists[url.rsplit('/').next().unwrap()];
            let declared = (gist.created_at, gist.address.expect("a gist that links names an address"));
            let link = self.links.entry(gist.owner.id).or_insert(declared);
            *link = if declared.0 > link.0 { declared } else { *link };
        }
        for change in call.changes {
            self.case_mut(change.after.id);
            if let Some(act) = step.act() {
                self.note_entries(call, change, act);
                self.note_on_case(call, change, act);
                self.note_on_entry(call, change, act);
            }
        }
    }

    /// Notes what was handed in, and what validators read and said.
    fn note_entries(&mut self, call: &Call, change: &Change, act: &Act) {
        let (now, caller, forge) = (call.step.now, call.step.caller, &call.step.validators.forge);
        let is_new = |entry: &&escrow::EntryFile| change.before.entry(entry.number).is_none();
        let is_changed = |entry: &&escrow::EntryFile| {
            let is_named = change.events().iter().any(|it| it.entry == Some(entry.number) && it.by.is_some());
            is_named || change.before.entry(entry.number).is_none_or(|it| it.work != entry.work)
        };
        for entry in change.after.entries.iter().filter(is_changed) {
            let case = self.case_mut(act.case);
            let seen = case.entries.entry(entry.number).or_default();
            if is_new(&entry) {
                seen.follows_pull =
                    is_merge_bounty(&change.after.terms) || matches!(act.action, Action::Award { .. });
                (seen.index, seen.entered_at) = (entry.index(), now);
                (seen.sender, seen.address) = (caller, Some(caller));
            }
            if matches!(act.action, Action::Resubmit(_)) {
                seen.await_verdict();
                (seen.pull, seen.merge_seen_at, seen.hidden_seen_at) = (None, None, None);
            }
            if let Some(number) = call.heard.pull.filter(|_| entry.is_pinned) {
                let pull = &forge.pulls[&number];
                if seen.follows_pull {
                    let author = pull.author.as_ref().filter(|_| !pull.is_by_bot);
                    seen.author = seen.author.or(author.map(|author| author.id));
                    seen.address = case.first_lines.get(&number).copied().or(pull.worker);
                    case.first_lines.extend(seen.address.map(|line| (number, line)));
                }
                seen.pull = Some(number);
                if merged_at(forge, &change.after, number).is_some() {
                    seen.merge_seen_at.get_or_insert(now);
                } else if pull.is_closed || pull.merged_at.is_some() {
                    seen.close_seen_at.get_or_insert(now);
                }
            }
            let is_hidden = forge.find_pull(&entry.url).is_none() && !forge.is_down;
            if is_hidden
                && seen.pull.is_some_and(|it| forge.pulls[&it].merged_at.is_some())
                && call.step.command.consults()
            {
                seen.hidden_seen_at.get_or_insert(now);
            }
            if let Some((verdict, head)) = &call.heard.verdict {
                seen.await_verdict();
                seen.verdict = Some(SeenVerdict { at: now, percent: verdict.payout, head: head.clone() });
                seen.was_weighed = true;
            }
            let is_payee = self.payee(&self.case(act.case).entries[&entry.number]) == Some(caller);
            if is_payee && matches!(act.action, Action::Submit(_)) {
                let seen = self.case_mut(act.case).entries.get_mut(&entry.number).unwrap();
                seen.sender = caller;
                if is_new(&entry) {
                    seen.first_owner = Some(caller);
                } else {
                    seen.later_owners.push(caller);
                }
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
                case.leaving.insert(caller, notice_date(before, now).min(case.canceled.unwrap_or(Time::MAX)));
            }
            Action::Fund => _ = case.leaving.remove(&caller),
            _ => {}
        }
    }

    /// Notes what the caller said of an entry. The timeline tells only which one the call was taken to mean.
    fn note_on_entry(&mut self, call: &Call, change: &Change, act: &Act) {
        let (now, caller) = (call.step.now, call.step.caller);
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
            (Action::Appeal { .. } | Action::Flag { .. } | Action::Escalate { .. }, Some(seen), _) => {
                seen.hearing.get_or_insert(SeenHearing { opened_at: now, votes: Vec::new() });
                seen.was_weighed = true;
            }
            (Action::Vote { payout, .. }, Some(SeenEntry { hearing: Some(hearing), .. }), _) => {
                hearing.votes.extend(change.before.jurors.contains(&caller).then_some(*payout));
            }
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
        for payment in change.payments() {
            if let Some(seen) = payment.entry.map(|number| &self.case(id).entries[&number])
                && let Some(pull) = seen.pull
            {
                let payee = self.payee(seen);
                self.paid_pulls.push(SeenPay {
                    creator: change.after.creator,
                    pull,
                    amount: payment.amount,
                    payee,
                    went_to_author: payee == self.linked(seen),
                    was_asked: payee == Some(seen.sender) || seen.agreed.is_some(),
                });
            }
            let others = self.case_mut(id).entries.values_mut().filter(|it| it.index == payment.index);
            others.filter(|it| it.standing(now) > Some(0)).for_each(SeenEntry::await_verdict);
        }
    }
}
