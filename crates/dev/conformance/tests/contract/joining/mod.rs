//! An author's later pull request, entered together with their merged one.

mod after_verdicts;
mod barring;
mod closing;
mod copies;
mod hiding;
mod late_merges;
mod leaving;
mod offers;
mod other_cases;
mod payees;
mod reentering;
mod shutting_out;
mod unread;

use simulator::{Answer, Pull, pull_url};

use crate::first_case::{BOND, Race, agree, assert_on_each};
use crate::harness::*;
use crate::outside::{merge_bounty, pull};

const FRIEND: Address = person(3);
const BACKER: Address = person(4);
const CRITERIA: &str = "It reads CSV\nIt reads JSON\nIt reads XML\nIt reads YAML";

fn submit(url: &str) -> Action {
    Action::Submit(Proof { url: url.into(), text: String::new() })
}

fn terms() -> Terms {
    Terms { criteria: CRITERIA.into(), ..merge_bounty() }
}

fn race(harness: Harness) -> Race {
    Race::new(harness, terms())
}

fn workers() -> Pull {
    Pull::by(1).naming(WORKER)
}

fn together(numbers: &[u64]) -> Action {
    let links: Vec<String> = numbers.iter().map(|number| pull_url(*number)).collect();
    Action::Submit(Proof { url: links.join(" "), text: String::new() })
}

fn appeal() -> Action {
    Action::Appeal { grounds: "Look again.".into() }
}

/// The worker has this pull request, merged now.
fn merged(race: &mut Race, number: u64) {
    race.forge.put_pull(number, workers().merged(race.harness.kit.time()));
}

/// The worker's first `count` pull requests are merged, and not yet entered.
fn with_merged(harness: Harness, count: u64) -> Race {
    let mut race = race(harness);
    (1..=count).for_each(|number| merged(&mut race, number));
    race
}

fn meets(race: &mut Race, entry: u32, payout: u8, met: u32) {
    race.harness.answer(Answer::Meets { payout, met });
    race.on(entry, STRANGER, 0, Action::Evaluate).unwrap();
}

/// The party who has not spoken passes, and two jurors vote.
fn rule(race: &mut Race, entry: u32, silent: Address, payout: u8) {
    race.on(entry, silent, 0, Action::Answer { text: String::new() }).unwrap();
    race.vote(entry, payout);
}

fn link(race: &mut Race, account: u64, address: Address) {
    let gist = race.forge.add_gist(account, address, race.harness.kit.time());
    race.send(STRANGER, &Command::Link(gist), 0).unwrap();
}

/// The creator opens a second case on the same issue, and awards it to this pull request.
fn pay_elsewhere(race: &mut Race, number: u64, reward: Wei) {
    race.send(CREATOR, &Command::open(terms(), reward), reward).unwrap();
    let award = Action::Award { url: pull_url(number), percent: 100 };
    race.send(CREATOR, &Command::act(2, None, award), 0).unwrap();
}
