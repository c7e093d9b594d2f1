//! Linking a GitHub account, and the pay that is held until then.

use crate::scenario::*;

/// Has the latest case pay for a pull request of the worker's that names no address.
fn hold_pay(scenario: &mut Scenario) {
    let number = scenario.id as u32;
    scenario.put(number, Pull::by(account_of(WORKER)).merged(scenario.world().now));
    scenario.enter(STRANGER, number).unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    scenario.wait(DAY);
    scenario.finalize(1).unwrap();
}

fn held() -> Scenario {
    let mut scenario = Scenario::race(&[]);
    hold_pay(&mut scenario);
    scenario
}

fn standing(scenario: &Scenario) -> read::LinkFile {
    read::link(&scenario.world().store, None, account_of(WORKER))
}

fn relay(scenario: &mut Scenario, gist: &str) -> Result<(), Refusal> {
    scenario.send(RIVAL, 0, Command::Link(gist.into())).map(drop)
}

#[test]
fn pay_for_an_unlinked_account_is_held_until_it_is_linked() {
    let mut scenario = held();
    assert_eq!((scenario.entry_status(1), scenario.world().registry().held), (EntryStatus::Held, REWARD));
    assert_eq!(standing(&scenario).holds, [HeldPay { case: 1, entry: 1 }]);
    scenario.link(RIVAL, RIVAL).unwrap();
    scenario.link(WORKER, MATE).unwrap();
    assert_eq!(
        (scenario.credits([MATE, RIVAL, STRANGER]), scenario.entry_status(1)),
        ([REWARD, 0, 0], EntryStatus::Paid)
    );
    assert_eq!((standing(&scenario).link.held, scenario.leaders()[0].address), (0, MATE));
    assert_eq!(scenario.finalize(1), Err(Refusal::AlreadyFinalized));
}

#[test]
fn held_pay_returns_to_those_who_paid_it_after_180_days_and_is_then_gone() {
    let mut scenario = Scenario::race(&[]);
    scenario.pay(BACKER, 333, Action::Fund).unwrap();
    hold_pay(&mut scenario);
    scenario.opens_after(181 * DAY, Refusal::PayHeld, |it| it.act(BACKER, Action::Finalize));
    scenario.link(WORKER, WORKER).unwrap();
    assert_eq!(
        (scenario.credits([CREATOR, BACKER, WORKER]), scenario.entry_status(1)),
        ([REWARD, 333, 0], EntryStatus::Unclaimed)
    );
}

#[test]
fn held_pay_that_nobody_has_taken_back_is_still_the_authors() {
    let mut scenario = held();
    scenario.wait(400 * DAY);
    scenario.link(WORKER, WORKER).unwrap();
    assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD, 0]);
}

#[test]
fn one_linking_pays_eight_holds_and_the_same_gist_or_a_finalize_pays_the_rest() {
    let mut scenario = Scenario::new();
    for _ in 0..10 {
        scenario.open(CREATOR, merge_bounty(), REWARD).unwrap();
        hold_pay(&mut scenario);
    }
    let gist = scenario.forge().add_gist(account_of(WORKER), WORKER, START);
    relay(&mut scenario, &gist).unwrap();
    assert_eq!((scenario.credits([WORKER]), standing(&scenario).holds.len()), ([8 * REWARD], 2));
    scenario.wait(180 * DAY);
    scenario.act(CREATOR, Action::Finalize).unwrap();
    relay(&mut scenario, &gist).unwrap();
    assert_eq!((scenario.credits([WORKER, CREATOR]), standing(&scenario).link.held), ([10 * REWARD, 0], 0));
    assert_eq!(relay(&mut scenario, &gist), Err(Refusal::GistNotNewer));
}

#[test]
fn only_a_gist_that_was_created_later_replaces_a_link() {
    let mut scenario = Scenario::new();
    for (address, created_at, expected) in [
        (WORKER, START, Ok(())),
        (RIVAL, START - 1, Err(Refusal::GistNotNewer)),
        (RIVAL, START, Err(Refusal::GistNotNewer)),
        (MATE, START + 1, Ok(())),
    ] {
        let gist = scenario.forge().add_gist(account_of(WORKER), address, created_at);
        assert_eq!(relay(&mut scenario, &gist), expected);
    }
    assert_eq!(standing(&scenario).link.address, Some(MATE));
}

#[test]
fn a_link_follows_the_account_and_not_its_login() {
    let mut scenario = held();
    let gist = scenario.forge().add_gist(account_of(RIVAL), RIVAL, START);
    let login = simulator::author(account_of(WORKER)).login;
    scenario.forge().gists.values_mut().for_each(|gist| gist.owner.login = login.clone());
    relay(&mut scenario, &gist).unwrap();
    assert_eq!((scenario.credits([RIVAL]), standing(&scenario).link.held), ([0], REWARD));
}

#[test]
fn a_gist_that_links_nothing_is_refused() {
    let mut scenario = held();
    assert_eq!(relay(&mut scenario, "https://example.com/abc"), Err(Refusal::InvalidGistUrl));
    assert_eq!(relay(&mut scenario, "https://gist.github.com/nobody/5a3b1e"), Err(Refusal::GistNotFound));
    assert_eq!(scenario.link(WORKER, Address::ZERO), Err(Refusal::InvalidAddress));
    assert_eq!(standing(&scenario).link.held, REWARD);
}

#[test]
fn a_bond_that_is_lost_to_an_unlinked_author_is_held_with_their_pay() {
    let mut scenario = Scenario::race(&[]);
    scenario.enter_new(STRANGER, Pull::by(account_of(WORKER))).unwrap();
    scenario.land(1, 100);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    scenario.rule(100);
    scenario.finalize(1).unwrap();
    scenario.link(WORKER, WORKER).unwrap();
    let worker = scenario.account(WORKER);
    assert_eq!((worker.credit, worker.total_earned), (REWARD + BOND - FEE, REWARD));
}

#[test]
fn nobody_accepts_a_partial_verdict_for_an_author_who_has_no_address() {
    let mut scenario = Scenario::race(&[]);
    scenario.enter_new(STRANGER, Pull::by(account_of(WORKER))).unwrap();
    scenario.land(1, 20);
    scenario.act(CREATOR, Action::Finalize).unwrap();
    assert_eq!(scenario.act(Address::ZERO, Action::Finalize), Err(Refusal::WindowActive));
    scenario.opens_after(DAY, Refusal::WindowActive, |it| it.finalize(1));
    assert_eq!(scenario.world().registry().held, 200);
}
