//! A deployment that replaces another, and one that is retired.

use simulator::{EARLIER, World};

use crate::scenario::*;

fn successor() -> Scenario {
    let mut scenario = Scenario::new();
    scenario.simulation.world = World::succeeding(&JURORS);
    scenario
}

fn earlier_score(payer: u8, score: u8, at: Time) -> Score {
    Score { contract: Some(EARLIER), case: 1, score, payer: person(10 + payer), amount: REWARD, at }
}

/// The worker has three full scores there, from three payers.
fn with_record() -> Scenario {
    let mut scenario = successor();
    let scores = (1..=3).map(|payer| earlier_score(payer, 100, START - DAY)).collect();
    scenario.simulation.world.predecessor.scores.insert(WORKER, scores);
    scenario
}

fn carry_scores(scenario: &mut Scenario) -> Result<(), Refusal> {
    scenario.send(STRANGER, 0, Command::CarryScores(WORKER)).map(drop)
}

fn bonus(scenario: &Scenario) -> u8 {
    let terms = Terms { grading: Grading::Graded, track_record_bonus: true, ..bounty() };
    scenario.clone().with_verdict(terms, 80).judged_brief().bonus
}

fn history(scenario: &Scenario, count: u32) -> Vec<(u8, Option<Address>)> {
    let world = scenario.world();
    let scores = read::scores(&world.store, Some(&world.predecessor), WORKER, count);
    scores.iter().map(|it| (it.score, it.contract)).collect()
}

/// Has the worker link this address in the predecessor, by a gist that names that contract.
fn link_there(scenario: &mut Scenario, address: Address, created_at: Time) -> &mut Link {
    let gist = scenario.forge().add_gist(account_of(WORKER), address, created_at);
    scenario.forge().gists.values_mut().next_back().unwrap().contract = Some(EARLIER);
    let link = Link { address: Some(address), gist, contract: Some(EARLIER), created_at, ..Link::default() };
    scenario.simulation.world.predecessor.links.entry(account_of(WORKER)).insert_entry(link).into_mut()
}

fn carry_link(scenario: &mut Scenario) -> Result<(), Refusal> {
    scenario.send(STRANGER, 0, Command::CarryLink(account_of(WORKER))).map(drop)
}

fn link_file(scenario: &Scenario) -> read::LinkFile {
    read::link(&scenario.world().store, Some(&scenario.world().predecessor), account_of(WORKER))
}

/// Pays for a pull request of the worker's that names no address.
fn pay_the_account(scenario: &mut Scenario) {
    scenario.open(CREATOR, merge_bounty(), REWARD).unwrap();
    let number = scenario.id as u32;
    scenario.put(number, Pull::by(account_of(WORKER)).merged(scenario.world().now));
    scenario.enter(STRANGER, number).unwrap();
    scenario.judge_on(1, Answer::Pays(100)).unwrap();
    scenario.act(CREATOR, Action::Finalize).unwrap();
}

#[test]
fn scores_that_anyone_carries_over_count_toward_the_bonus() {
    let mut scenario = with_record();
    assert_eq!((bonus(&scenario), history(&scenario, 9)), (0, vec![(100, Some(EARLIER)); 3]));
    carry_scores(&mut scenario).unwrap();
    assert_eq!((bonus(&scenario), history(&scenario, 9).len()), (5, 3));
    assert_eq!(carry_scores(&mut scenario), Err(Refusal::NothingToCarry));
}

#[test]
fn scores_from_both_deployments_count_in_the_order_of_their_times() {
    for (rejected_at, expected, place) in [(START, 5, 0), (START + 8 * DAY, 0, 1), (START + 30 * DAY, 0, 3)] {
        let mut scenario = successor();
        for payer in 1..=3 {
            scenario.open(person(10 + payer), bounty(), REWARD).unwrap();
            scenario.complete(WORKER, 100);
        }
        scenario.wait(30 * DAY);
        scenario.simulation.world.predecessor.scores.insert(WORKER, vec![earlier_score(4, 0, rejected_at)]);
        carry_scores(&mut scenario).unwrap();

        let mut scores = vec![(100, None); 3];
        scores.insert(place, (0, Some(EARLIER)));
        assert_eq!((bonus(&scenario), &history(&scenario, 9)), (expected, &scores));
        assert_eq!(history(&scenario, 2), scores[2..]);
    }
}

#[test]
fn carrying_again_brings_what_the_predecessors_running_cases_have_added() {
    let mut scenario = with_record();
    carry_scores(&mut scenario).unwrap();
    scenario.simulation.world.predecessor.scores.get_mut(&WORKER).unwrap().push(earlier_score(4, 0, START));
    carry_scores(&mut scenario).unwrap();
    assert_eq!((bonus(&scenario), history(&scenario, 9).len()), (0, 4));
}

#[test]
fn one_payer_counts_once_across_deployments() {
    let mut scenario = with_record();
    scenario.simulation.world.predecessor.scores.get_mut(&WORKER).unwrap().pop();
    carry_scores(&mut scenario).unwrap();
    for (payer, expected) in [(1, 0), (3, 5)] {
        scenario.open(person(10 + payer), bounty(), REWARD).unwrap();
        scenario.complete(WORKER, 100);
        assert_eq!(bonus(&scenario), expected);
    }
}

#[test]
fn there_is_nothing_to_carry_without_a_predecessor_or_a_record_there() {
    for (mut scenario, refusal) in
        [(Scenario::new(), Refusal::NoPredecessor), (successor(), Refusal::NothingToCarry)]
    {
        assert_eq!((carry_scores(&mut scenario), carry_link(&mut scenario)), (Err(refusal), Err(refusal)));
    }
}

#[test]
fn an_unreadable_predecessor_stops_no_case_and_takes_nothing_that_was_carried() {
    let mut scenario = with_record();
    carry_scores(&mut scenario).unwrap();
    link_there(&mut scenario, WORKER, START);
    scenario.simulation.world.predecessor.is_unreadable = true;
    assert_eq!(carry_scores(&mut scenario), Err(Refusal::PredecessorUnreadable));
    assert_eq!(carry_link(&mut scenario), Err(Refusal::NothingToCarry));
    assert_eq!((bonus(&scenario), history(&scenario, 9).len()), (5, 3));

    pay_the_account(&mut scenario);
    scenario.link(WORKER, WORKER).unwrap();
    assert_eq!(scenario.send(WORKER, 0, Command::Withdraw), Ok(Outcome::Withdrawn(REWARD)));
}

#[test]
fn a_predecessor_that_gives_more_scores_than_were_asked_for_is_not_believed() {
    struct Flood;
    impl Predecessor for Flood {
        fn scores(&self, _: Address, _: Address, count: u32) -> Option<Vec<Score>> {
            Some(vec![earlier_score(1, 100, START); count as usize + 1])
        }

        fn link(&self, _: Address, _: u64) -> Option<Link> {
            None
        }
    }
    let Scenario { mut simulation, mut validators, .. } = successor();
    let (context, carry) = (Context { caller: WORKER, now: START, value: 0 }, Command::CarryScores(WORKER));
    let carried = execute(&mut simulation.world.store, &mut validators, &Flood, context, carry);
    assert_eq!(carried, Err(Refusal::PredecessorUnreadable));
}

#[test]
fn a_carried_link_collects_what_was_held_and_is_paid_from_then_on() {
    let mut scenario = successor();
    let there = link_there(&mut scenario, WORKER, START - DAY).clone();
    pay_the_account(&mut scenario);
    assert_eq!((link_file(&scenario).link.held, link_file(&scenario).earlier), (REWARD, Some(there.clone())));
    assert_eq!(scenario.send(STRANGER, 0, Command::Link(there.gist)), Err(Refusal::GistMismatch));

    carry_link(&mut scenario).unwrap();
    pay_the_account(&mut scenario);
    let read::LinkFile { link, earlier, .. } = link_file(&scenario);
    assert_eq!((scenario.credits([WORKER]), link.contract, earlier), ([2 * REWARD], Some(EARLIER), None));
    assert_eq!(carry_link(&mut scenario), Err(Refusal::NothingToCarry));
}

#[test]
fn holds_that_carrying_a_link_had_no_room_for_are_collected_by_finalizing() {
    let mut scenario = successor();
    link_there(&mut scenario, WORKER, START);
    (0..9).for_each(|_| pay_the_account(&mut scenario));
    carry_link(&mut scenario).unwrap();
    assert_eq!(link_file(&scenario).holds, [HeldPay { case: 9, entry: 1 }]);
    scenario.finalize(1).unwrap();
    assert_eq!(scenario.credits([WORKER]), [9 * REWARD]);
}

#[test]
fn the_newest_gist_links_an_account_whichever_deployment_it_names() {
    let mut scenario = successor();
    scenario.link(WORKER, WORKER).unwrap();
    link_there(&mut scenario, RIVAL, START);
    assert_eq!(carry_link(&mut scenario), Err(Refusal::NothingToCarry));
    link_there(&mut scenario, MATE, START + 1);
    carry_link(&mut scenario).unwrap();
    assert_eq!(link_file(&scenario).link.address, Some(MATE));
    scenario.wait(2);
    scenario.link(WORKER, WORKER).unwrap();
    let link = link_file(&scenario).link;
    assert_eq!((link.address, link.contract), (Some(WORKER), None));
}

#[test]
fn a_false_predecessor_cannot_redirect_an_authors_pay() {
    let mut held = successor();
    pay_the_account(&mut held);
    let carried = |lie: &dyn Fn(&mut Scenario)| {
        let mut scenario = held.clone();
        lie(&mut scenario);
        (carry_link(&mut scenario), scenario.credits([WORKER, RIVAL]))
    };
    let names_another_address = |it: &mut Scenario| link_there(it, WORKER, START).address = Some(RIVAL);
    assert_eq!(carried(&names_another_address), (Ok(()), [REWARD, 0]));
    let shows_anothers_gist = |it: &mut Scenario| {
        link_there(it, RIVAL, START);
        it.forge().gists.values_mut().for_each(|gist| gist.owner = simulator::author(account_of(RIVAL)));
    };
    assert_eq!(carried(&shows_anothers_gist), (Ok(()), [0, 0]));
    let shows_no_gist =
        |it: &mut Scenario| link_there(it, RIVAL, START).gist = "https://example.com/a".into();
    assert_eq!(carried(&shows_no_gist), (Err(Refusal::InvalidGistUrl), [0, 0]));
    let dates_an_old_gist_anew = |it: &mut Scenario| {
        link_there(it, RIVAL, START - DAY).created_at = Time::MAX;
        it.link(WORKER, WORKER).unwrap();
    };
    assert_eq!(carried(&dates_an_old_gist_anew), (Err(Refusal::GistNotNewer), [REWARD, 0]));
}

#[test]
fn a_link_whose_gist_was_deleted_is_not_carried() {
    let mut scenario = successor();
    link_there(&mut scenario, WORKER, START);
    scenario.forge().gists.clear();
    assert_eq!(carry_link(&mut scenario), Err(Refusal::GistNotFound));
}

#[test]
fn only_the_owner_retires_a_deployment_and_may_correct_its_successor() {
    let mut scenario = Scenario::new();
    assert_eq!(scenario.send(CREATOR, 0, Command::Retire(MATE)), Err(Refusal::OnlyOwner));
    assert_eq!(scenario.send(OWNER, 0, Command::Retire(Address::ZERO)), Err(Refusal::InvalidAddress));
    for successor in [MATE, RIVAL] {
        scenario.send(OWNER, 0, Command::Retire(successor)).unwrap();
        assert_eq!(scenario.world().registry().successor, Some(successor));
    }
}

#[test]
fn a_retired_deployment_opens_no_case_and_its_running_ones_finish() {
    let mut scenario = Scenario::opened(merge_bounty());
    scenario.send(OWNER, 0, Command::Retire(MATE)).unwrap();
    assert_eq!(scenario.open(RIVAL, bounty(), REWARD), Err(Refusal::Retired));
    assert_eq!(scenario.send(RIVAL, 0, Command::Withdraw), Ok(Outcome::Withdrawn(REWARD)));

    scenario.pay(BACKER, REWARD, Action::Fund).unwrap();
    scenario.link(WORKER, WORKER).unwrap();
    scenario.join(WORKER);
    scenario.land(1, 0);
    scenario.pay(WORKER, 2 * BOND, appeal()).unwrap();
    scenario.rule(100);
    scenario.finalize(1).unwrap();
    assert_eq!(
        scenario.send(WORKER, 0, Command::Withdraw),
        Ok(Outcome::Withdrawn(2 * (REWARD + BOND - FEE)))
    );
}
