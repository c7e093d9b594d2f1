//! Changing a case's terms, and extending its deadline.

use crate::scenario::*;

fn reworded(terms: Terms) -> Terms {
    Terms { criteria: "It is fast".into(), ..terms }
}

fn extend(days: u64) -> Action {
    Action::Extend { deadline: START + days * DAY }
}

fn hire_in_halves() -> Terms {
    Terms { milestones: shares(&[50, 50]), ..hire() }
}

#[test]
fn the_creator_changes_anything_while_nobody_relies_on_the_terms() {
    let mut scenario = Scenario::opened(merge_bounty());
    let new = Terms { milestones: shares(&[70, 30]), description: "More".into(), ..reworded(staked_hire()) };
    assert_eq!(scenario.act(STRANGER, amend(new.clone())), Err(Refusal::OnlyCreator));
    assert_eq!(scenario.act(CREATOR, amend(merge_bounty())), Err(Refusal::TermsUnchanged));
    assert_eq!(
        scenario.act(CREATOR, amend(Terms { title: String::new(), ..bounty() })),
        Err(Refusal::TitleRequired)
    );
    scenario.act(CREATOR, amend(new.clone())).unwrap();
    let case = scenario.case();
    assert_eq!(case.terms, Scenario::opened(new).case().terms);
    assert_eq!((case.revision, &case.target, scenario.amounts()), (1, &None, vec![700, 300]));
}

#[test]
fn a_claim_an_entry_or_a_co_funder_fixes_the_terms_for_as_long_as_it_lasts() {
    type Step = fn(&mut Scenario);
    let reliances: [(Step, Step); 3] = [
        (|it| it.claim(WORKER), |it| it.wait(7 * DAY + 1)),
        (|it| _ = it.join(WORKER), |it| it.act(WORKER, Action::WithdrawSubmission).unwrap()),
        (|it| it.pay(BACKER, 10, Action::Fund).unwrap(), |it| it.act(BACKER, Action::Leave).unwrap()),
    ];
    for (begin, end) in reliances {
        let mut scenario = Scenario::opened(merge_bounty());
        begin(&mut scenario);
        assert_eq!(scenario.act(CREATOR, amend(reworded(merge_bounty()))), Err(Refusal::TermsInUse));
        end(&mut scenario);
        assert_eq!(scenario.act(CREATOR, amend(reworded(merge_bounty()))), Ok(()));
    }
}

#[test]
fn a_call_is_refused_if_the_terms_are_not_those_that_its_sender_saw() {
    let mut scenario = Scenario::opened(staked());
    scenario.act(CREATOR, amend(reworded(staked()))).unwrap();
    let mut claim = |seen| {
        scenario.send(
            WORKER,
            STAKE,
            Command::Act(Act { revision: Some(seen), ..Act::new(1, None, Action::Claim) }),
        )
    };
    assert_eq!([claim(0), claim(1)], [Err(Refusal::TermsChanged), Ok(Outcome::Done)]);
    assert_eq!(scenario.credits([WORKER]), [STAKE]);
}

#[test]
fn amended_criteria_are_what_is_judged_and_none_of_them_counts_as_paid_for() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.merge(1);
    scenario.judge(Answer::Meets { payout: 40, met: 0b001 }).unwrap();
    scenario.settle();
    scenario.act(CREATOR, amend(reworded(merge_bounty()))).unwrap();
    let entry = scenario.join(RIVAL);
    scenario.land(entry, 100);
    assert_eq!((scenario.judged_brief().criteria.as_str(), scenario.judged_brief().met), ("It is fast", 0));
}

#[test]
fn an_amendment_that_hires_a_juror_keeps_to_the_roster_at_funding() {
    let hiring = |juror| amend(bounty().assigned_to(Some(juror)));
    assert_eq!(Scenario::opened(bounty()).act(CREATOR, hiring(JURORS[0])), Err(Refusal::NotEnoughJurors));

    let mut scenario = Scenario::with_jurors(4);
    scenario.open(CREATOR, bounty(), REWARD).unwrap();
    scenario.send(OWNER, 0, Command::SetRoster(vec![MATE, RIVAL, STRANGER])).unwrap();
    scenario.act(CREATOR, hiring(juror(0))).unwrap();
    assert_eq!(scenario.case().jurors, [1, 2, 3].map(juror));
    scenario.act(CREATOR, hiring(juror(1))).unwrap();
    assert_eq!(scenario.case().jurors, [0, 2, 3].map(juror));
}

#[test]
fn a_hire_changes_only_when_the_worker_and_every_funder_send_the_same_terms() {
    let mut scenario = Scenario::claimed(hire());
    scenario.pay(BACKER, 500, Action::Fund).unwrap();
    assert_eq!(scenario.act(STRANGER, amend(reworded(hire()))), Err(Refusal::OnlyParties));
    scenario.act(BACKER, amend(Terms { title: "Other".into(), ..hire() })).unwrap();
    [WORKER, CREATOR].into_iter().for_each(|party| scenario.act(party, amend(reworded(hire()))).unwrap());
    assert_eq!(
        (scenario.case().revision, scenario.case().amendment.unwrap().criteria),
        (0, "It is fast".into())
    );
    scenario.act(BACKER, amend(reworded(hire()))).unwrap();
    let case = scenario.case();
    assert_eq!((case.revision, case.terms.criteria.as_str(), &case.amendment), (1, "It is fast", &None));
}

#[test]
fn sending_the_present_terms_takes_an_amendment_back() {
    let mut scenario = Scenario::claimed(hire());
    for (party, terms) in [(CREATOR, reworded(hire())), (CREATOR, hire()), (WORKER, reworded(hire()))] {
        scenario.act(party, amend(terms)).unwrap();
    }
    assert_eq!((scenario.case().revision, scenario.case().amended_by.clone()), (0, vec![WORKER]));
}

#[test]
fn a_hire_can_gain_a_milestone_but_a_settled_one_stays_as_it_is() {
    let mut scenario = Scenario::claimed(hire_in_halves());
    scenario.complete(WORKER, 100);
    let split = |parts| amend(Terms { milestones: shares(parts), ..hire() });
    assert_eq!(scenario.act(CREATOR, split(&[40, 60])), Err(Refusal::MilestoneFixed));
    [CREATOR, WORKER].into_iter().for_each(|party| scenario.act(party, split(&[50, 20, 30])).unwrap());
    scenario.on(3).complete(WORKER, 100);
    assert_eq!((scenario.amounts(), scenario.credits([WORKER])), (vec![500, 200, 300], [800]));
}

#[test]
fn a_milestone_that_has_had_an_entry_cannot_be_removed() {
    let mut scenario = Scenario::claimed(hire_in_halves());
    scenario.on(2).submit(WORKER).unwrap();
    assert_eq!(scenario.act(CREATOR, amend(hire())), Err(Refusal::MilestoneFixed));
}

#[test]
fn a_hire_under_way_keeps_its_worker_and_its_terms_stay_while_pay_is_due() {
    let mut scenario = Scenario::submitted(hire());
    assert_eq!(scenario.act(CREATOR, amend(bounty().assigned_to(Some(RIVAL)))), Err(Refusal::HireFixed));
    scenario.judge(Answer::Pays(100)).unwrap();
    assert_eq!(scenario.act(CREATOR, amend(reworded(hire()))), Err(Refusal::TermsInDispute));
}

#[test]
fn the_parties_to_a_hire_can_finish_after_its_deadline() {
    let until = |days| Terms { deadline: Some(START + days * DAY), ..staked_hire() };
    let mut scenario = Scenario::opened(until(1));
    scenario.pay(BACKER, REWARD, Action::Fund).unwrap();
    scenario.claim(WORKER);
    scenario.wait(2 * DAY);
    assert_eq!(scenario.submit(WORKER), Err(Refusal::DeadlinePassed));
    [WORKER, CREATOR, BACKER].into_iter().for_each(|party| scenario.act(party, amend(until(9))).unwrap());
    scenario.complete(WORKER, 100);
    assert_eq!(scenario.credits([WORKER]), [2 * (REWARD + STAKE)]);
}

#[test]
fn the_creator_may_always_extend_a_deadline_and_never_shorten_it() {
    assert_eq!(Scenario::opened(bounty()).act(CREATOR, extend(9)), Err(Refusal::NoDeadline));
    let mut scenario = Scenario::opened(Terms { deadline: Some(START + 2 * DAY), ..merge_bounty() });
    scenario.join(WORKER);
    assert_eq!(scenario.act(WORKER, extend(9)), Err(Refusal::OnlyCreator));
    assert_eq!(scenario.act(CREATOR, extend(2)), Err(Refusal::DeadlineNotLater));
    assert_eq!(
        scenario.act(CREATOR, Action::Extend { deadline: START * 1000 }),
        Err(Refusal::InvalidDeadline)
    );
    scenario.wait(3 * DAY);
    scenario.act(CREATOR, extend(9)).unwrap();
    assert_eq!((scenario.enter_new(RIVAL, pull_by(RIVAL)), scenario.case().revision), (Ok(2), 0));
}

#[test]
fn an_extension_lengthens_a_claim_that_the_deadline_cut_short() {
    for (terms, days) in [(hire(), 20), (staked(), 7)] {
        let mut scenario = Scenario::claimed(Terms { deadline: Some(START + DAY), ..terms });
        scenario.act(CREATOR, extend(20)).unwrap();
        assert_eq!(scenario.expiry(), START + days * DAY);
    }
}

#[test]
fn neither_an_amendment_nor_an_extension_renews_a_cancellation() {
    let mut scenario = Scenario::claimed(Terms { deadline: Some(START + 20 * DAY), ..hire() });
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.act(WORKER, amend(hire())), Err(Refusal::CaseClosing));
    scenario.act(CREATOR, extend(365)).unwrap();
    scenario
        .opens_after(20 * DAY + 1, Refusal::CancelAlreadyRequested, |it| it.act(STRANGER, Action::Cancel));
}
