//! Each side of a dispute is heard, by jurors whom nobody chose. What was said stays readable.

use alloy_primitives::Address;
use escrow::{Action, EntryFile, EventKind, Refusal, Time};

use super::call::{Call, Change};
use super::chances::window;
use super::seen::SeenEntry;
use super::sitting::{Ballot, LAST_DRAW, Sitting};
use super::witness::Witness;
use crate::{Beacon, DAY};

/// The least and the most that a hearing waits for a party who has not spoken.
const ANSWER_TIME: u64 = 2 * DAY;
const LONGEST_ANSWER_TIME: u64 = 14 * DAY;

/// It comes before the witness notes the call, since a new verdict takes the place of a hearing that has just ended.
pub(super) fn check(call: &Call, witness: &mut Witness) {
    assert!(
        call.refusal() != Some(Refusal::BeaconUnreachable) || matches!(call.heard.beacon, Some((_, None))),
        "nobody chose: a draw is refused although the beacon is up"
    );
    for change in call.changes {
        let roster =
            witness.rosters_at_funding.entry(change.after.id).or_insert_with(|| witness.roster.clone());
        check_roster(change, roster);
        let named = change.events().iter().find(|it| it.by.is_some() && it.milestone.is_some());
        if let Some((event, act)) = named.zip(call.step.act())
            && let Some(entry) = event.entry.and_then(|number| change.after.entry(number))
            && change.before.entry(entry.number).is_some()
        {
            let pass = Action::Answer { text: String::new() };
            let action = if event.kind == EventKind::Passed && act.action == Action::Finalize {
                &pass
            } else {
                &act.action
            };
            let payee = witness.payee(&witness.case(act.case).entries[&entry.number]);
            Turn { call, change, entry, payee }.note(action, witness.entry_mut(act.case, entry.number));
        }
        for (before, after) in change.before.entries.iter().zip(&change.after.entries) {
            check_record(before, after);
            if before.open_hearing().is_some() || after.open_hearing().is_some() {
                let seen = &witness.case(change.after.id).entries[&after.number];
                let sitting = seen.hearing.as_ref().expect("heard: nobody asked for this hearing");
                check_outcome(after, sitting);
            }
        }
    }
}

/// A case's jurors are the whole roster, or those named, less the creator and the assignee. Only a new hire changes them.
fn check_roster(change: &Change, roster: &[Address]) {
    let (before, file, terms) = (&change.before, &change.after, &change.after.terms);
    let is_same_hire =
        (before.terms.assignee, &before.terms.named_jurors) == (terms.assignee, &terms.named_jurors);
    let mut jurors = match &terms.named_jurors {
        _ if before.id != 0 && is_same_hire => before.jurors.clone(),
        named if named.is_empty() => roster.to_vec(),
        named => named.clone(),
    };
    jurors.retain(|juror| !file.is_funder(*juror) && terms.assignee != Some(*juror));
    assert_eq!(
        file.jurors, jurors,
        "nobody chose: the case draws from others than the roster at its funding"
    );
}

fn check_record(before: &EntryFile, after: &EntryFile) {
    let mut closed = before.hearings().filter(|it| it.closed_at.is_some());
    assert!(
        after.verdicts.starts_with(&before.verdicts)
            && after.statements.starts_with(&before.statements)
            && before.hearings().count() <= after.hearings().count()
            && closed.all(|it| after.hearings().any(|kept| kept == it)),
        "record: entry {} has lost a verdict, a hearing or someone's words",
        after.number
    );
}

fn check_outcome(entry: &EntryFile, sitting: &Sitting) {
    let hearing = entry.hearings().next_back().expect("an entry keeps its hearings");
    assert_eq!(hearing.jurors, sitting.seats, "nobody chose: others sit than the beacon gave");
    let Some(closed_at) = hearing.closed_at else { return };
    assert_eq!(
        hearing.ruling,
        sitting.ruling(closed_at),
        "heard: the ruling is not that of the votes that count"
    );
    assert!(
        !sitting.is_open(closed_at) || entry.ending.is_some(),
        "heard: the hearing on entry {} is closed early",
        entry.number
    );
}

/// What one caller does about one entry, which is as the call left it.
struct Turn<'a> {
    call: &'a Call<'a>,
    change: &'a Change,
    entry: &'a EntryFile,
    payee: Option<Address>,
}

impl Turn<'_> {
    fn note(&self, action: &Action, seen: &mut SeenEntry) {
        let (now, caller) = (self.call.step.now, self.call.step.caller);
        if let Action::Appeal { grounds } | Action::Flag { grounds, .. } | Action::Escalate { grounds } =
            action
        {
            let earlier = seen.hearing.take();
            assert!(
                earlier.as_ref().is_none_or(|it| it.is_open(now) || it.ruling(now).is_none()),
                "heard: a ruling is heard again"
            );
            let sitting = earlier.filter(|it| it.is_open(now)).unwrap_or_else(|| self.open(seen));
            seen.was_weighed = true;
            return self.speak(seen.hearing.insert(sitting), grounds);
        }
        if !matches!(action, Action::Answer { .. } | Action::Draw | Action::Vote { .. }) {
            return;
        }
        let sitting = seen.hearing.as_mut().filter(|it| it.is_open(now)).expect("heard: the hearing is over");
        match action {
            Action::Answer { text } => {
                assert!(
                    self.parties().any(|it| it == Some(caller)),
                    "heard: {caller} answers, and is no party"
                );
                sitting.answered.push(caller);
                sitting.payee_answers += u32::from(!self.change.before.is_funder(caller));
                self.speak(sitting, text);
            }
            Action::Vote { payout, reason } => {
                assert!(sitting.may_vote(caller, now), "nobody chose: {caller} votes without a seat");
                assert!(
                    *payout == 0 || self.payee != Some(caller),
                    "nobody chose: {caller} votes for their own pay"
                );
                self.check_words(reason);
                sitting.ballots.retain(|it| it.juror != caller);
                sitting.ballots.push(Ballot { juror: caller, payout: *payout, is_informed: true });
            }
            _ => self.draw(sitting),
        }
    }

    /// `None` is an author with no address. A co-funder whose share the call sent home is no party.
    fn parties(&self) -> impl Iterator<Item = Option<Address>> {
        self.change.after.funders.iter().map(|it| Some(it.address)).chain([self.payee])
    }

    fn open(&self, seen: &SeenEntry) -> Sitting {
        let (now, caller, file) = (self.call.step.now, self.call.step.caller, &self.change.after);
        let window_end = seen.verdict.as_ref().map_or(0, |it| it.at + window(&file.terms, seen, it.percent));
        let latest: Time = now + LONGEST_ANSWER_TIME;
        // A window starts again when the front-runner changes, so it may be longer than the verdict's own.
        let counts_from = self.entry.hearing.as_ref().map_or(0, |it| it.votes_count_from);
        assert!(
            (window_end.clamp(now + ANSWER_TIME, latest)..=latest).contains(&counts_from)
                || self.parties().all(|it| it == Some(caller)),
            "heard: the parties are given {} hours to speak",
            counts_from.saturating_sub(now) / crate::HOUR
        );
        let mut pool = file.jurors.clone();
        pool.retain(|juror| self.payee != Some(*juror) || ![caller, seen.sender].contains(juror));
        let verdict = seen.verdict.as_ref().map_or(0, |it| it.percent);
        let mut sitting = Sitting { opened_at: now, verdict, counts_from, pool, ..Sitting::default() };
        if sitting.vacancy().is_some_and(|it| it.round.is_none()) {
            self.draw(&mut sitting);
        }
        sitting
    }

    fn speak(&self, sitting: &mut Sitting, text: &str) {
        let now = self.call.step.now;
        sitting.spoken.push(self.call.step.caller);
        if !text.is_empty() {
            self.check_words(text);
            sitting.ballots.iter_mut().for_each(|it| it.is_informed &= now >= sitting.counts_from);
        }
        if self.parties().all(|party| party.is_some_and(|it| sitting.spoken.contains(&it))) {
            sitting.counts_from = sitting.counts_from.min(now);
        }
    }

    fn check_words(&self, text: &str) {
        let step = self.call.step;
        let last = self.entry.statements.last().map(|it| (it.by, it.at, it.text.as_str()));
        assert_eq!(last, Some((step.caller, step.now, text.trim())), "record: someone's words are not in it");
    }

    fn draw(&self, sitting: &mut Sitting) {
        let (now, beacon) = (self.call.step.now, self.call.heard.beacon);
        let vacancy = sitting.vacancy().filter(|it| now >= it.round.map_or(it.since, Beacon::published_at));
        let vacancy = vacancy.expect("nobody chose: jurors are drawn before a draw is due");
        assert!(
            now <= sitting.opened_at + LAST_DRAW,
            "nobody chose: jurors are drawn too late for all to vote"
        );
        assert_eq!(beacon.map(|it| it.0), vacancy.round, "nobody chose: the seed is another round's");
        sitting.fill(&vacancy, beacon.and_then(|it| it.1), (self.change.after.id, self.entry.number), now);
    }
}
