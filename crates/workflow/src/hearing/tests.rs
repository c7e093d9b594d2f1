use alloy_primitives::Address;
use escrow::{Action, ActionKind, Terms};
use simulator::{DAY, JURORS, START, person};

use super::*;
use crate::examples::{
    CREATOR, Example, PASSERBY, WORKER, on_entry, submit, submit_text, text_terms, two_milestones,
};
use crate::format::utc;
use crate::next_step::{draws, jobs, next_step, situation, situation_around};
use crate::wording::{Reader, before_confirming, hearing_state};

fn seven() -> Vec<Address> {
    (50..57).map(person).collect()
}

fn appeal() -> Action {
    Action::Appeal { grounds: "It works.".into() }
}

fn answer(text: &str) -> Action {
    Action::Answer { text: text.into() }
}

fn vote(payout: u8) -> Action {
    Action::Vote { payout, reason: format!("Worth {payout}.") }
}

/// The worker has appealed a rejection, whose window is 7 days.
fn appealed(roster: &[Address]) -> Example {
    let rejected = Example::with_roster(roster, text_terms()).act(WORKER, None, submit()).judge(1, 0);
    rejected.act(WORKER, None, appeal())
}

fn heard(example: &Example) -> Proceedings {
    let case = example.case();
    latest_hearing(&case, &case.entries[0], example.now()).unwrap()
}

fn seatings(example: &Example) -> Vec<Seating> {
    heard(example).seats.iter().map(|seat| seat.seating).collect()
}

/// Also checks that the stored row leads to all of them.
fn wanted(example: &Example, account: Address) -> Vec<(Wanted, u32)> {
    let (row, now) = (example.world.case(1).summary(), example.now());
    let all = summonses(&example.case(), account, now);
    for summons in &all {
        let may_hold = if summons.wanted == Wanted::Answer { may_await_answer } else { may_hold_ballot };
        assert!(may_hold(&row, account, now), "{summons:?}");
    }
    all.iter().map(|summons| (summons.wanted, summons.offer.entry.unwrap())).collect()
}

/// Waits as long as the hearing says, and makes the draw.
fn drawn(example: Example) -> Example {
    let wait = heard(&example).waits_until(example.now()).unwrap() - example.now();
    let early = example.wait(wait - 1);
    assert!(draws(&early.case(), early.now()).is_empty());
    let due = early.wait(1);
    assert!(may_need_draw(&due.world.case(1).summary(), due.now()));
    let [job] = &draws(&due.case(), due.now())[..] else { panic!("one draw is due") };
    assert_eq!(jobs(&due.case(), due.now())[0].act, job.act);
    due.send(PASSERBY, job.act.clone())
}

fn step(example: &Example, account: Address) -> Option<(ActionKind, bool)> {
    let case = example.case();
    next_step(&case, &case.offers(account, example.now()), account).map(|it| (it.kind, it.refusal.is_none()))
}

fn confirming(example: &Example, account: Address, action: Action) -> String {
    let reader = Reader::in_utc(account, example.now());
    before_confirming(&example.case(), &on_entry(1, action), 0, reader).join("\n")
}

#[test]
fn both_sides_are_heard_in_order_and_an_early_voter_is_asked_again() {
    let early = appealed(&JURORS).act(JURORS[0], None, vote(100));
    assert_eq!(heard(&early).yet_to_speak, [Party { account: Some(CREATOR), side: Side::Funder }]);
    assert_eq!(heard(&early).answers_until, Some(START + 7 * DAY));
    assert_eq!([CREATOR, WORKER].map(|it| wanted(&early, it)), [vec![(Wanted::Answer, 1)], vec![]]);
    assert_eq!(step(&early, CREATOR), Some((ActionKind::Answer, true)));
    assert_eq!(step(&early, WORKER), Some((ActionKind::Vote, false)));

    let answered = early.act(CREATOR, None, answer("It does not."));
    assert_eq!(seatings(&answered), [Seating::AskedAgain(100), Seating::YetToVote, Seating::YetToVote]);
    assert_eq!(wanted(&answered, JURORS[0]), [(Wanted::VoteAgain, 1)]);

    let ruled = heard(&answered.act(JURORS[0], None, vote(40)).act(JURORS[1], None, vote(40)));
    assert_eq!(ruled.state, State::Ruled { ruling: 40, at: START });
    let said: Vec<_> = ruled.speeches.iter().map(|speech| (speech.side, &*speech.text)).collect();
    let juror = |text| (Side::Juror, text);
    let (grounds, reply) = ((Side::Worker, "It works."), (Side::Funder, "It does not."));
    assert_eq!(said, [grounds, juror("Worth 100."), reply, juror("Worth 40."), juror("Worth 40.")]);
    assert_eq!(ruled.speeches[1].said, Said::Vote { payout: 100, is_superseded: true });
    assert!(matches!(ruled.speeches[0].said, Said::Grounds { is_upheld: Some(true), .. }));
    assert_eq!((ruled.seats[2].seating, ruled.verdict.unwrap().payout), (Seating::NoVote, 0));
}

#[test]
fn votes_that_agree_wait_for_the_silent_side_and_no_job_passes_for_it() {
    let agreed = appealed(&JURORS).act(JURORS[0], None, vote(100)).act(JURORS[1], None, vote(100));
    let until = START + 7 * DAY;
    assert_eq!(heard(&agreed).state, State::AwaitsAnswers { ruling: 100, until });
    assert_eq!(
        situation(&agreed.case(), 0, START, utc).text(START),
        format!(
            "The jurors are hearing this: 2 of 3 have voted. The votes come to 100%. That is the ruling from {}, \
             unless an answer from a funder comes first.",
            utc(until)
        )
    );
    assert!(jobs(&agreed.case(), START).is_empty());
    assert!(confirming(&agreed, CREATOR, answer("")).contains("100% the ruling at once"));
    assert!(confirming(&agreed, CREATOR, answer("No.")).contains("asked to vote again"));
    let accepting = confirming(&agreed, CREATOR, Action::Finalize);
    assert!(accepting.contains("give up your answer") && accepting.contains(&format!("{WORKER} gets")));

    let passed = heard(&agreed.clone().act(CREATOR, None, answer("")));
    assert_eq!((passed.passed.len(), passed.state), (1, State::Ruled { ruling: 100, at: START }));
    assert_eq!(heard(&agreed).waits_until(START), Some(until));
    assert_eq!(heard(&agreed.wait(7 * DAY)).state, State::Ruled { ruling: 100, at: until });
}

#[test]
fn jurors_are_drawn_and_the_silent_replaced() {
    let opened = appealed(&seven()).act(CREATOR, None, answer(""));
    assert_eq!(step(&opened, WORKER), Some((ActionKind::Draw, false)));
    assert!(hearing_state(&heard(&opened), START, utc).starts_with("The jurors can be drawn from"));
    assert!(seven().iter().all(|juror| wanted(&opened, *juror).is_empty()));

    let seated = drawn(opened);
    let jurors = heard(&seated).record.jurors;
    assert!(heard(&seated).draws[0].round.is_some());
    let asked: Vec<_> = seven().into_iter().filter(|juror| !wanted(&seated, *juror).is_empty()).collect();
    assert!(asked.len() == 3 && asked.iter().all(|juror| jurors.contains(juror)));
    assert_eq!(ballots(&seated.case(), jurors[1], seated.now())[0].until, Some(seated.now() + 5 * DAY));

    let silent = seated.act(jurors[0], None, vote(60)).wait(5 * DAY);
    assert_eq!(seatings(&silent), [Seating::Voted(60), Seating::Replaced, Seating::Replaced]);
    assert!(wanted(&silent, jurors[1]).is_empty());
    let refilled = drawn(silent);
    assert_eq!(seatings(&refilled)[1..], [[Seating::Replaced; 2], [Seating::YetToVote; 2]].concat());
    assert_eq!(wanted(&refilled, heard(&refilled).seats[4].juror), [(Wanted::Vote, 1)]);
}

#[test]
fn a_third_vote_is_told_the_ruling_that_it_would_really_give() {
    let split = appealed(&JURORS).act(CREATOR, None, answer("")).act(JURORS[0], None, vote(0));
    assert_eq!([0, 40].map(|payout| heard(&split).ruling_with(JURORS[1], payout)), [Some(0), None]);
    let split = split.act(JURORS[1], None, vote(40));
    for payout in escrow::limits::PAYOUTS {
        let ruled = heard(&split.clone().act(JURORS[2], None, vote(payout)));
        assert_eq!(heard(&split).ruling_with(JURORS[2], payout), ruled.record.ruling);
    }
    assert!(confirming(&split, JURORS[2], vote(100)).contains("the ruling is 40%, the middle"));
}

#[test]
fn a_live_hearing_has_its_ballot_however_many_have_lapsed_and_on_whichever_milestone() {
    let mut example = Example::open(two_milestones());
    for (number, milestone) in [(1, 1), (2, 1), (3, 1), (4, 2), (5, 1)] {
        let (worker, wait) = (person(10 + number as u8), if number < 4 { 19 * DAY } else { 0 });
        example =
            example.act(worker, Some(milestone), submit_text(&format!("try {number}"))).judge(number, 0);
        example = example.send(worker, on_entry(number, appeal())).wait(wait);
    }
    assert_eq!(heard(&example).state, State::Lapsed { at: START + 18 * DAY });
    assert_eq!(wanted(&example, JURORS[0]), [(Wanted::Vote, 4), (Wanted::Vote, 5)]);
    let lapsed = example.wait(18 * DAY);
    assert!(wanted(&lapsed, JURORS[0]).is_empty());
    assert!(!may_be_heard(&lapsed.world.case(1).summary(), lapsed.now()));
}

#[test]
fn a_hearing_whose_words_were_not_kept_still_has_its_challenge_and_votes() {
    let mut case = appealed(&JURORS).act(JURORS[0], None, vote(100)).case();
    case.entries[0].statements.clear();
    let speeches = latest_hearing(&case, &case.entries[0], START).unwrap().speeches;
    let said: Vec<_> = speeches.iter().map(|speech| (speech.by, speech.side, &*speech.text)).collect();
    assert_eq!(said, [(WORKER, Side::Worker, ""), (JURORS[0], Side::Juror, "")]);
}

#[test]
fn an_earlier_hearing_keeps_its_own_words() {
    let hire = Example::open(Terms { assignee: Some(WORKER), ..text_terms() }).act(WORKER, None, submit());
    let escalated = hire.wait(3 * DAY).act(WORKER, None, Action::Escalate { grounds: "No verdict.".into() });
    let appealed = escalated.wait(18 * DAY).judge(1, 0).act(WORKER, None, appeal());
    let case = appealed.case();
    let all = hearings(&case, &case.entries[0], appealed.now());
    let told: Vec<_> =
        all.iter().map(|it| (it.is_open(), it.verdict.is_some(), &*it.speeches[0].text)).collect();
    assert_eq!(told, [(false, false, "No verdict."), (true, true, "It works.")]);
}

#[test]
fn a_ballot_previews_the_ruling_that_it_would_bring_and_pays_its_juror() {
    let received = |example: &Example, payout, purpose, account| -> u128 {
        let lines = preview_vote(&example.case(), 1, JURORS[2], payout, example.now()).lines;
        let is_theirs = |line: &&escrow::Line| line.kind == purpose && line.to.owner == Some(account);
        lines.iter().filter(is_theirs).map(|line| line.amount).sum()
    };
    let (fee, pay) = (escrow::Purpose::JurorFee, escrow::Purpose::Pay);
    let unvoted = appealed(&JURORS);
    assert_eq!(received(&unvoted, 100, fee, JURORS[2]), simulator::GEN / 10);
    let split = unvoted.act(JURORS[0], None, vote(0)).act(JURORS[1], None, vote(40));
    // Of the 9.8 GEN that the jurors' fee leaves.
    assert_eq!(received(&split, 100, pay, WORKER), simulator::GEN * 392 / 100);
    assert_eq!(received(&split, 0, pay, WORKER), 0);
    assert_eq!([0, 20, 40, 60].map(|payout| heard(&split).can_rule(payout)), [true, true, true, false]);
}

#[test]
fn a_juror_who_is_asked_again_is_given_only_what_came_after_their_vote() {
    let voted = appealed(&JURORS).act(WORKER, None, answer("Earlier.")).act(JURORS[0], None, vote(100));
    assert_eq!(heard(&voted).said_since_vote(JURORS[0]), None);
    let answered = heard(&voted.act(CREATOR, None, answer("Later.")));
    let (payout, since) = answered.said_since_vote(JURORS[0]).unwrap();
    assert_eq!((payout, Vec::from_iter(since.iter().map(|it| it.text.as_str()))), (100, vec!["Later."]));
    assert_eq!(answered.said_since_vote(JURORS[1]), None);
}

#[test]
fn of_two_hearings_the_situation_tells_of_the_one_in_view() {
    let both = appealed(&JURORS).wait(DAY).act(PASSERBY, None, submit_text("Mine.")).judge(2, 0);
    let both = both.send(PASSERBY, on_entry(2, appeal()));
    for (entry, told) in [(None, "entry 1"), (Some(2), "entry 2")] {
        let text = situation_around(&both.case(), 0, entry, both.now(), utc).text(both.now());
        assert!(text.contains(told), "{text}");
    }
}
