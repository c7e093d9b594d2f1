//! What anyone may do to keep cases moving.

use alloy_primitives::Address;
use escrow::{
    Act, Action, ActionKind, Brief, CaseFile, EndReason, EntryFile, EventKind, EvidenceKind, Finalizing,
    Inspection, Offer, Refusal, Status, Summary, Time, limits,
};
use normalize::Web;

use super::closed::Awaited;
use crate::wording::act_of;

/// Nobody's account, so the rules offer it only what anyone may do. A party's own
/// finalize would also give up its appeal or its answer, which is not a keeper's to give.
const STRANGER: Address = Address::ZERO;

/// Entries and claims cost strangers next to nothing. Of those that no merge or stake vouches for, a keeper
/// pays fees for this many on a milestone, and for this many lapsed claims on a case.
const ON_TRUST: usize = 10;
/// How long it goes on asking for a verdict on such an entry in an open bounty.
const PATIENCE: u64 = 14 * limits::DAY;

/// The longest that a case goes unread, whatever its dates say.
const LONGEST_REST: u64 = 6 * limits::HOUR;

/// An action that is due, and that anyone may take.
pub struct Job {
    pub act: Act,
    /// Changes when what the job is about does, so that new facts get a new try at once.
    pub key: String,
    watch: Option<Box<Watch>>,
    /// For a judging that is refused for free until GitHub shows a merge or passing checks.
    has_condition: bool,
}

/// A pull request on which a job waits, and which of its states make the job worth sending.
struct Watch {
    brief: Brief,
    since: Time,
    if_merged: bool,
    if_closed: bool,
}

impl Job {
    /// Whether only GitHub can tell if it is ready.
    pub fn reads_forge(&self) -> bool {
        self.watch.is_some() || self.has_condition
    }

    /// The pull request that has to be merged or closed for it to be [ready](Self::is_ready).
    pub fn awaited(&self) -> Option<Awaited> {
        let Watch { brief, since, .. } = self.watch.as_deref()?;
        // Any one of a hire's pull requests could be the last to be merged, so each must be read.
        let link =
            if brief.follows_parts() { &brief.proof_url } else { escrow::first_link(&brief.proof_url) };
        let link = normalize::parse_pull(link).ok()?;
        Some(Awaited { repository: link.repository(), number: link.number, since: *since })
    }

    /// Whether it is worth its fee. That is free to ask, and reads GitHub only for an unmerged pull request.
    pub fn is_ready(&self, web: &mut impl Web) -> bool {
        let Some(Watch { brief, if_merged, if_closed, .. }) = self.watch.as_deref() else { return true };
        let Inspection::Pinned(pin) = judge::inspect(web, brief) else { return false };
        pin.pull.is_some_and(|pull| match brief.merge_of_all(&pull, &pin.parts) {
            Ok(_) => *if_merged,
            Err(refusal) => *if_closed && refusal != Refusal::NotMerged,
        })
    }
}

/// Whether a case is worth reading. A row does not show held pay, so see [`is_finished`] for those that have ended.
pub fn may_be_due(row: &Summary, now: Time) -> bool {
    let has_paid = matches!(row.status, Status::Paid | Status::PartiallyPaid);
    // Rivals, earlier claims and hearings all leave other names in the row.
    let is_crowded = !row.others.is_empty();
    if row.status.is_final() {
        return row.evidence == EvidenceKind::Pull && (has_paid || is_crowded);
    }
    let may_hold_pay = row.evidence == EvidenceKind::Pull && row.held < row.reward;
    let is_idle = matches!(row.status, Status::Open | Status::Assigned | Status::Claimed | Status::Closing);
    !is_idle || row.due.is_some_and(|due| now >= due) || is_crowded || may_hold_pay
}

/// Whether a case most likely waits for a merge or has ended, so that others are better read first.
pub fn is_likely_waiting(row: &Summary, now: Time) -> bool {
    let may_await_merge = row.status == Status::Submitted && row.evidence == EvidenceKind::Pull;
    (may_await_merge || row.status.is_final()) && row.due.is_none_or(|due| now < due)
}

/// Until when time alone gives the case no job that it does not have now.
pub fn next_look(case: &CaseFile, now: Time) -> Time {
    let openings = case.offers(STRANGER, now).into_iter().filter_map(|offer| offer.opens_at);
    let dates_of = |entry: &EntryFile| {
        let hearing = entry.open_hearing();
        let ends = [hearing.map(|it| it.closes_at()), hearing.map(|it| case.hearing_ends_at(it))];
        ends.into_iter().chain([case.revision_due(entry), case.window_ends_at(entry)]).flatten()
    };
    let dates = case.entries.iter().flat_map(dates_of);
    let claims = case.claims.iter().map(|claim| case.claim_end(claim.expires_at));
    let times = openings.chain(dates).chain(claims).chain(case.summary().due).chain(case.terms.deadline);
    times.filter(|time| *time >= now).fold(now + LONGEST_REST, Time::min)
}

/// Whether no job can ever come of the case again.
pub fn is_finished(case: &CaseFile) -> bool {
    case.has_ended() && case.entries.iter().all(|entry| entry.hold.is_none())
}

/// Those that move money come first.
pub fn jobs(case: &CaseFile, now: Time) -> Vec<Job> {
    let offers = case.offers(STRANGER, now).into_iter().filter(|offer| offer.refusal.is_none());
    let mut jobs: Vec<Job> = offers.filter_map(|offer| job(case, &offer, now)).collect();
    jobs.sort_by_key(|job| match job.act.action {
        Action::Release | Action::Finalize => 0,
        Action::Cancel => 1,
        Action::Draw => 2,
        Action::Evaluate => 3,
        _ => 4,
    });
    jobs
}

/// The jobs that seat or replace jurors. Their outcome is the same whoever sends them, so a front end need not ask.
pub fn draws(case: &CaseFile, now: Time) -> Vec<Job> {
    let draw = |entry: &EntryFile| {
        entry.open_hearing()?;
        let act = Act { entry: Some(entry.number), ..Act::new(case.id, None, Action::Draw) };
        job(case, &case.offer_for(&act, STRANGER, now).ok().filter(|offer| offer.refusal.is_none())?, now)
    };
    case.entries.iter().filter_map(draw).collect()
}

fn job(case: &CaseFile, offer: &Offer, now: Time) -> Option<Job> {
    let entry = offer.entry.and_then(|number| case.entry(number));
    let moves_money =
        |action| !case.preview_call(&act_of(case, offer, action), STRANGER, 0, now).lines.is_empty();
    // An older contract records no merge, and finds it when it judges.
    let awaits_merge =
        |entry: &EntryFile| case.terms.must_be_merged && entry.merge.is_none() && !case.has_other_rules();
    let watching = |entry: &EntryFile, if_merged, if_closed| {
        let brief = Brief { pin: None, ..case.entry_brief(entry) };
        Some(Box::new(Watch { brief, since: entry.at, if_merged, if_closed }))
    };
    let mut watch = None;
    let action = match (offer.kind, entry) {
        (ActionKind::Cancel, _) => Action::Cancel,
        (ActionKind::Draw, _) => Action::Draw,
        (ActionKind::Release, _) => {
            let lapses = case.timeline.iter().filter(|event| event.kind == EventKind::ClaimLapsed).count();
            (case.is_ahead || lapses < ON_TRUST || moves_money(Action::Release)).then_some(Action::Release)?
        }
        (ActionKind::Finalize, Some(entry)) => {
            // It may have been reopened since, and a case that is closing would not take it again.
            if offer.finalizing == Some(Finalizing::Ends(EndReason::Closed)) {
                watch = watching(entry, false, true);
            }
            let only_tidies = matches!(offer.finalizing, Some(Finalizing::Rejects | Finalizing::Ends(_)));
            (!only_tidies || is_trusted(case, entry) || moves_money(Action::Finalize))
                .then_some(Action::Finalize)?
        }
        // Recording a merge asks no model, so a judging that fails cannot lose it.
        (ActionKind::Record, Some(entry)) if awaits_merge(entry) => {
            let was_closed = events_on(case, entry).any(|event| event.kind == EventKind::Closed);
            let (is_trusted, is_projects) = (is_trusted(case, entry), !case.terms.repository.is_empty());
            watch = watching(entry, is_trusted || is_projects, is_trusted && !was_closed);
            Action::Record
        }
        (ActionKind::Evaluate, Some(entry)) if !awaits_merge(entry) => {
            let is_fresh = !is_race(case) || entry.merge.is_some() || now < entry.at + PATIENCE;
            (is_fresh && is_trusted(case, entry)).then_some(Action::Evaluate)?
        }
        _ => return None,
    };
    let last = entry.map_or(case.timeline.last(), |entry| events_on(case, entry).last());
    let (number, changed_at) = (offer.entry.unwrap_or(0), last.map_or(0, |event| event.at));
    let key = format!("{} {number} {} {changed_at}", case.id, offer.kind.name());
    let is_unmerged = case.terms.must_be_merged && entry.is_some_and(|entry| entry.merge.is_none());
    let has_condition = action == Action::Evaluate && (is_unmerged || case.terms.checks_must_pass);
    Some(Job { act: act_of(case, offer, action), key, watch, has_condition })
}

fn events_on<'a>(case: &'a CaseFile, entry: &'a EntryFile) -> impl Iterator<Item = &'a escrow::Event> {
    case.timeline.iter().filter(|event| event.entry == Some(entry.number))
}

fn is_race(case: &CaseFile) -> bool {
    !case.terms.is_hire() && !case.has_other_rules()
}

fn is_trusted(case: &CaseFile, entry: &EntryFile) -> bool {
    // A stranger's merge into a repository of their own vouches for nothing.
    let is_merged = entry.merge.is_some() && !case.terms.repository.is_empty();
    let is_staked = case.claims.iter().any(|claim| Some(claim.worker) == entry.claimant && claim.stake > 0);
    is_merged
        || is_staked
        || case.entries_on(entry.index()).take(ON_TRUST).any(|it| it.number == entry.number)
}

#[cfg(test)]
mod tests {

    use escrow::ActionKind::{Cancel, Evaluate, Finalize, Record, Release};
    use escrow::Terms;
    use normalize::Reply;
    use simulator::{DAY, GEN, START, person};

    use super::*;
    use crate::examples::{
        CREATOR, Example, PASSERBY, WORKER, merge_terms, on_entry, submit, submit_text, text_terms,
    };

    fn due(example: &Example) -> Vec<(ActionKind, Option<u32>)> {
        let jobs = jobs(&example.case(), example.now());
        let is_read =
            may_be_due(&example.world.case(1).summary(), example.now()) && !is_finished(&example.case());
        assert!(is_read || jobs.is_empty());
        jobs.into_iter().map(|job| (job.act.action.kind(), job.act.entry)).collect()
    }

    #[test]
    fn a_stranger_judges_finalizes_releases_and_refunds_once_each_is_due() {
        let claimed = Example::open(text_terms()).act(WORKER, None, Action::Claim);
        assert!(!may_be_due(&claimed.case().summary(), claimed.now()));
        assert_eq!(due(&claimed.clone().wait(8 * DAY)), [(Release, None)]);
        let submitted = claimed.act(WORKER, None, submit());
        assert_eq!(due(&submitted), [(Evaluate, Some(1))]);
        let judged = submitted.act(WORKER, None, Action::Evaluate);
        assert!(due(&judged).is_empty());
        assert_eq!(due(&judged.wait(7 * DAY)), [(Finalize, Some(1))]);
        let late = Example::open(Terms { deadline: Some(START + DAY), ..text_terms() }).wait(2 * DAY);
        assert_eq!(due(&late), [(Cancel, None)]);
    }

    #[test]
    fn a_merge_is_recorded_then_judged_then_paid_and_a_hold_returns() {
        assert_eq!(due(&Example::race()), [1, 2, 3].map(|entry| (Record, Some(entry))));
        let merged = Example::race().merge(3);
        assert_eq!(due(&merged)[0], (Evaluate, Some(3)));
        let payable = merged.judge(3, 100).wait(DAY);
        assert_eq!(due(&payable)[0], (Finalize, Some(3)));
        let held = payable.send(PASSERBY, on_entry(3, Action::Finalize));
        assert!(due(&held).is_empty());
        let unclaimed = held.wait(180 * DAY);
        assert_eq!(due(&unclaimed), [(Finalize, Some(3))]);
        assert!(is_finished(&unclaimed.send(PASSERBY, on_entry(3, Action::Finalize)).case()));
    }

    const OPEN: &str = r#""state":"open","merged":false"#;
    const CLOSED: &str = r#""state":"closed","merged":false"#;
    const MERGED: &str = r#""state":"closed","merged":true,"merged_at":"2027-01-20T00:00:00Z",
        "merge_commit_sha":"bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb""#;

    /// GitHub, with pull request 1 in this state.
    struct PullIs(&'static str);

    impl Web for PullIs {
        fn get(&mut self, url: &str) -> Option<Reply> {
            if url.contains("/commits") {
                let commit = r#"{"author":{"id":1,"login":"user1"},"commit":{"message":"Fix (#1)"}}"#;
                let body = if url.contains("/pulls/") { format!("[{commit}]") } else { commit.into() };
                return Some(Reply { status: 200, body: body.into(), ..Reply::default() });
            }
            let (sha, state) = ("a".repeat(40), self.0);
            let pull = format!(
                r#"{{"number":1,"title":"Fix",{state},"changed_files":1,"user":{{"id":1,"login":"user1"}},
                "head":{{"sha":"{sha}"}},"base":{{"sha":"{sha}","ref":"main",
                "repo":{{"id":7,"full_name":"acme/widget","default_branch":"main"}}}}}}"#
            );
            Some(Reply { status: 200, body: pull.into(), ..Reply::default() })
        }
    }

    #[test]
    fn an_open_pull_request_costs_no_fee_and_a_closed_one_is_recorded_once() {
        let is_ready =
            |example: &Example, state| jobs(&example.case(), example.now())[0].is_ready(&mut PullIs(state));
        let mut example = Example::open(merge_terms()).enter(1, Some(WORKER));
        assert_eq!([is_ready(&example, OPEN), is_ready(&example, CLOSED)], [false, true]);
        for is_closed in [true, false] {
            example.validators.forge.pull(1).is_closed = is_closed;
            example = example.send(PASSERBY, on_entry(1, Action::Record));
            assert!(!is_ready(&example, CLOSED));
        }
    }

    #[test]
    fn an_entry_is_ended_only_while_its_pull_request_is_still_closed() {
        let mut example = Example::open(merge_terms()).enter(1, Some(WORKER));
        example.validators.forge.pull(1).is_closed = true;
        let example = example.send(PASSERBY, on_entry(1, Action::Record)).wait(7 * DAY);
        let ready = |state| -> Vec<ActionKind> {
            let jobs = jobs(&example.case(), example.now()).into_iter();
            jobs.filter(|job| job.is_ready(&mut PullIs(state))).map(|job| job.act.action.kind()).collect()
        };
        assert_eq!([ready(CLOSED), ready(OPEN), ready(MERGED)], [vec![Finalize], vec![], vec![Record]]);
    }

    #[test]
    fn junk_costs_a_keeper_a_bounded_number_of_fees() {
        let mut example = Example::open(text_terms());
        example.validators.answer = simulator::Answer::Pays(0);
        let mut fees = 0;
        for junk in 0..40 {
            example = example.act(person(10 + junk), None, submit_text(&format!("junk {junk}")));
            example = example.act(person(60 + junk), None, Action::Claim);
            for _ in 0..2 {
                while let Some(job) = jobs(&example.case(), example.now()).pop() {
                    (example, fees) = (example.send(PASSERBY, job.act), fees + 1);
                }
                example = example.wait(8 * DAY);
            }
        }
        assert_eq!(fees, 3 * ON_TRUST);

        let canceled = example.act(CREATOR, None, Action::Cancel).wait(20 * DAY);
        let refunded = jobs(&canceled.case(), canceled.now())
            .into_iter()
            .fold(canceled, |it, job| it.send(PASSERBY, job.act));
        assert_eq!(refunded.world.account(CREATOR).credit, 10 * GEN);
    }
}
