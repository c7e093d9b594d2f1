use crate::scenario::*;

fn graded() -> Terms {
    Terms { grading: Grading::Graded, track_record_bonus: true, ..bounty() }
}

/// The bonus on a milestone of `REWARD`, after work for these payers, of these amounts and with these scores.
fn bonus_after(terms: Terms, record: &[(u8, Wei, u8)]) -> u8 {
    let mut scenario = Scenario::new();
    for &(payer, amount, score) in record {
        scenario.open(person(10 + payer), graded(), amount).unwrap();
        scenario.complete(WORKER, score);
    }
    scenario.open(CREATOR, terms, REWARD).unwrap();
    scenario.complete(WORKER, 80);
    scenario.judged_brief().bonus
}

#[test]
fn the_bonus_needs_the_last_three_scores_to_average_85() {
    let good = [(1, 100, 100), (2, 100, 80), (3, 100, 80)];
    assert_eq!(bonus_after(graded(), &good), 5);
    assert_eq!(bonus_after(Terms { track_record_bonus: false, ..graded() }, &good), 0);
    assert_eq!(bonus_after(graded(), &good[..2]), 0);
    assert_eq!(bonus_after(graded(), &[&good[..], &[(4, 100, 80)]].concat()), 0);
    assert_eq!(bonus_after(graded(), &[&[(4, 100, 0)], &good[..]].concat()), 5);
}

#[test]
fn tiny_projects_or_one_friend_do_not_buy_the_bonus() {
    assert_eq!(bonus_after(graded(), &[(1, 100, 100), (2, 100, 100), (3, 99, 100)]), 0);
    assert_eq!(bonus_after(graded(), &[(1, REWARD, 100), (1, REWARD, 100), (2, REWARD, 100)]), 0);
    assert_eq!(bonus_after(graded(), &[(1, REWARD, 0), (2, 100, 100), (3, 100, 100), (4, 1, 100)]), 0);
}

#[test]
fn outcomes_are_counted_for_both_sides_and_scores_are_kept_in_order() {
    let mut scenario = Scenario::claimed(Terms { milestones: shares(&[20, 50, 30]), ..bounty() });
    scenario.submit(WORKER).unwrap();
    scenario.judge(Answer::Revision).unwrap();
    scenario.resubmit().unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    scenario.settle();
    scenario.on(2).complete(WORKER, 60);
    scenario.on(3).complete(WORKER, 0);
    scenario.open(CREATOR, bounty(), 7).unwrap();
    scenario.act(CREATOR, Action::Cancel).unwrap();

    let (worker, creator) = (scenario.account(WORKER), scenario.account(CREATOR));
    assert_eq!((worker.tasks_approved, worker.tasks_partial, worker.tasks_rejected), (1, 1, 1));
    assert_eq!((worker.tasks_completed, worker.revisions_requested, worker.total_earned), (1, 1, 500));
    assert_eq!((creator.tasks_created, creator.tasks_canceled), (2, 1));
    assert_eq!((creator.total_paid, creator.total_refunded), (500, 507));
    let scores: Vec<_> = read::scores(&scenario.world().store, None, WORKER, 10)
        .iter()
        .map(|score| (score.score, score.amount))
        .collect();
    assert_eq!(scores, [(100, 200), (60, 500), (0, 300)]);
}

#[test]
fn junk_does_not_count_as_completed_work_or_mark_a_team() {
    let mut scenario = Scenario::claimed(bounty());
    scenario.act(WORKER, team(&[(WORKER, 50), (MATE, 50)])).unwrap();
    scenario.complete(WORKER, 0);
    assert_eq!((scenario.account(WORKER).tasks_completed, scenario.account(WORKER).tasks_rejected), (0, 1));
    assert_eq!((scenario.account(MATE), scenario.leaders()), (Account::default(), vec![]));
}

#[test]
fn paying_or_tipping_oneself_buys_no_reputation() {
    let mut scenario = Scenario::claimed(bounty());
    scenario.act(WORKER, team(&[(WORKER, 1), (CREATOR, 99)])).unwrap();
    scenario.complete(WORKER, 100);
    let creator = scenario.account(CREATOR);
    assert_eq!((creator.total_earned, creator.tasks_completed, creator.tasks_approved), (0, 0, 0));
    assert_eq!(scenario.pay(WORKER, GEN, Action::Tip), Err(Refusal::CannotTipSelf));
    scenario.pay(STRANGER, GEN, Action::Tip).unwrap();
    assert_eq!(scenario.account(WORKER).total_earned, 10);
}

#[test]
fn two_addresses_cannot_agree_or_award_their_way_onto_the_leaderboard() {
    let mut scenario = Scenario::claimed(hire());
    [WORKER, CREATOR].into_iter().for_each(|party| scenario.act(party, agree(100)).unwrap());
    for (reward, by_worker, by_creator) in [(GEN, agree(90), award(90)), (2 * GEN, agree(0), award(100))] {
        scenario.open(CREATOR, merge_bounty(), reward).unwrap();
        scenario.put(scenario.id as u32, pull_by(WORKER));
        scenario.enter(WORKER, scenario.id as u32).unwrap();
        scenario.act(WORKER, by_worker).unwrap();
        scenario.act(CREATOR, by_creator).unwrap();
    }
    let worker = scenario.account(WORKER);
    assert_eq!((worker.credit, scenario.leaders()), (REWARD + GEN / 10 * 29, vec![]));
    assert_eq!((worker.score_count, worker.tasks_approved, worker.judged_earned), (0, 0, 0));

    scenario.open(CREATOR, bounty(), 5).unwrap();
    scenario.complete(RIVAL, 100);
    scenario.open(CREATOR, bounty(), 1).unwrap();
    scenario.complete(WORKER, 100);
    let ranks: Vec<_> = scenario.leaders().iter().map(|it| (it.address, it.total_earned)).collect();
    assert_eq!(ranks, [(RIVAL, 5), (WORKER, 1)]);
}

#[test]
fn the_leaderboard_shows_how_many_payers_and_repositories_the_pay_came_from() {
    let mut scenario = Scenario::new();
    scenario.forge().repositories.insert(8, simulator::Repository::named("acme/gadget"));
    for (number, payer, repository_id) in [(1, CREATOR, 7), (2, CREATOR, 7), (3, BACKER, 7), (4, MATE, 8)] {
        scenario.open(payer, Terms { evidence: EvidenceKind::Pull, ..bounty() }, REWARD).unwrap();
        let url = scenario.forge().put_pull(number, Pull { repository_id, ..pull_by(WORKER) });
        scenario.act(WORKER, Action::Submit(link(&url))).unwrap();
        scenario.judge(Answer::Pays(100)).unwrap();
        scenario.settle();
    }
    let leader =
        Leader { address: WORKER, total_earned: 4 * REWARD, tasks_completed: 4, payers: 3, repositories: 2 };
    assert_eq!(scenario.leaders(), [leader]);
}

#[test]
fn the_leaderboard_keeps_the_twenty_who_earned_most_however_many_tiny_cases_others_did() {
    let mut scenario = Scenario::new();
    let tiny_cases = [(WORKER, 1); 5];
    for (worker, reward) in tiny_cases.into_iter().chain((10..31).map(|n| (person(n), Wei::from(n)))) {
        scenario.open(CREATOR, bounty(), reward).unwrap();
        scenario.complete(worker, 100);
    }
    let leaders: Vec<_> = scenario.leaders().iter().map(|leader| leader.address).collect();
    assert_eq!(leaders, (11..31).rev().map(person).collect::<Vec<_>>());
}
