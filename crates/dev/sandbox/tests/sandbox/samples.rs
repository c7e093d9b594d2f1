//! The sample cases.

use std::rc::Rc;

use alloy_primitives::Address;
use escrow::limits::{DAY, HEARING_TIME, HOUR};
use escrow::{Action, CaseFile, Command, Proof, Refusal, StatementKind, Status};
use sandbox::samples::{REPOSITORY, Reader};
use sandbox::{Config, NodeKind};
use serde_json::json;

use crate::harness::*;

fn with_samples(kind: NodeKind) -> Rig {
    Rig::open(Config { kind, samples: true, no_rate_limits: true, ..Config::default() }, Rc::default())
        .unwrap()
}

fn case(rig: &Rig, id: u64) -> CaseFile {
    rig.read(&abi::query::case(id, 0))
}

fn submit(number: u64) -> Action {
    Action::Submit(Proof {
        url: format!("https://github.com/{REPOSITORY}/pull/{number}"),
        text: String::new(),
    })
}

#[test]
fn the_samples_cover_the_states_and_can_be_finished_without_a_network() {
    let rig = with_samples(NodeKind::Sandbox);
    use Status::{Appealed, Approved, Claimed, Open, Paid, Submitted};
    assert_eq!(rig.statuses(), [Paid, Claimed, Claimed, Appealed, Claimed, Submitted, Open, Approved]);
    let overview = rig.read(&abi::query::overview());
    assert_eq!(overview.balance, overview.registry.owed());

    rig.act(WORKER, 6, Action::Evaluate);
    assert!(case(&rig, 7).terms.description.contains(&format!("{REPOSITORY}/pull/25")));
    rig.act(WORKER, 7, submit(25));
    rig.act(WORKER, 7, Action::Evaluate);
    assert_eq!(rig.statuses()[5..7], [Approved, Approved]);
    rig.call("sandbox_advanceTime", json!([7 * 86_400]));
    rig.act(WORKER, 7, Action::Finalize);
    assert_eq!(rig.read(&abi::query::credit(WORKER)), 3 * GEN);
    assert_eq!(rig.outside.requests.take(), []);
}

#[test]
fn the_sample_appeal_has_both_sides_and_two_votes_rule_until_its_last_hour() {
    for age in [0, HEARING_TIME - HOUR] {
        let rig = with_samples(NodeKind::Sandbox);
        rig.outside.elapsed_ms.set(age * 1000);
        let entry = case(&rig, 4).entries.remove(0);
        let said: Vec<_> = entry.statements.iter().map(|statement| statement.kind).collect();
        assert_eq!(said, [StatementKind::Grounds, StatementKind::Answer]);
        for &juror in &entry.hearing.as_ref().unwrap().jurors[..2] {
            rig.act(juror, 4, Action::Vote { payout: 100, reason: "The test is there.".into() });
        }
        assert_eq!(case(&rig, 4).entries[0].hearing.as_ref().unwrap().ruling, Some(100));
    }
}

#[test]
fn a_larger_roster_draws_for_the_sample_appeal_by_the_sandboxs_clock_on_every_kind_of_node() {
    let draws = |rig: &Rig| case(rig, 4).entries[0].hearing.clone().unwrap().draws;
    for kind in NodeKind::ALL {
        let jurors = (1..=9).map(Address::repeat_byte).collect();
        let config = Config { kind, jurors, samples: true, no_rate_limits: true, ..Config::default() };
        let rig = Rig::open(config.clone(), Rc::default()).unwrap();
        let draw = || rig.call("sandbox_sendAs", send_as(WORKER, &Command::act(4, None, Action::Draw), 0));
        rig.call("sandbox_advanceTime", json!([DAY]));
        rig.call("sandbox_setBeacon", json!([{ "relaysDown": 2 }]));
        let notes = rig.call("sandbox_notes", json!([draw()]));
        assert_eq!((notes["notes"].as_array().unwrap().len(), draws(&rig)), (2, vec![]), "{kind}");

        // A second node finds the draw still pending in a copy of the journal, and makes the same one.
        rig.call("sandbox_setBeacon", json!([{ "relaysDown": 1 }]));
        rig.call("sandbox_pause", json!([true]));
        draw();
        let copy = Rc::new(Outside::default());
        copy.journal.replace(rig.outside.journal.borrow().clone());
        copy.elapsed_ms.set(HOUR * 1000);
        let restarted = Rig::open(config.clone(), copy).unwrap();
        restarted.call("sandbox_info", json!([]));
        rig.call("sandbox_pause", json!([false]));
        assert_eq!((draws(&rig)[0].jurors.len(), draws(&restarted)), (3, draws(&rig)), "{kind}");
        assert_eq!(draws(&Rig::open(config, rig.outside.clone()).unwrap()), draws(&rig));
        assert_eq!(rig.outside.requests.take(), []);
    }
}

#[test]
fn the_sample_race_has_a_closed_an_open_and_a_merged_entry() {
    let race = case(&with_samples(NodeKind::Sandbox), 8);
    let entries: Vec<_> = (race.entries.iter())
        .map(|it| {
            (&*it.author.as_ref().unwrap().login, it.closed_at.is_some(), it.merge.is_some(), it.percent())
        })
        .collect();
    let expected = [
        ("example-rival", true, false, 0),
        ("example-newcomer", false, false, 0),
        ("example-regular", false, true, 100),
    ];
    assert_eq!(entries, expected);
}

#[test]
fn the_sample_gist_gets_a_visitor_the_held_pay_on_every_kind_of_node() {
    for kind in NodeKind::ALL {
        let rig = with_samples(kind);
        let description = case(&rig, 2).case.terms.description;
        let link = description.split([' ', ',']).find(|word| word.starts_with("https://gist.")).unwrap();
        rig.call("sandbox_sendAs", send_as(WORKER, &Command::Link(link.into()), 0));
        assert_eq!(rig.read(&abi::query::credit(WORKER)), 36 * GEN / 10, "{kind}");
    }
}

#[test]
fn one_transaction_inspects_and_judges_on_every_kind_of_node() {
    for kind in NodeKind::ALL {
        let rig = with_samples(kind);
        rig.call("sandbox_sendAs", send_as(WORKER, &Command::act(6, None, Action::Evaluate), 0));
        assert_eq!(rig.statuses()[5], Status::Approved, "{kind}");
    }
}

#[test]
fn a_sample_merge_counts_for_a_case_that_is_opened_years_later() {
    let rig = with_samples(NodeKind::Sandbox);
    rig.call("sandbox_advanceTime", json!([1_000 * 86_400]));
    rig.send(CREATOR, &Command::open(case(&rig, 8).case.terms, GEN), GEN);
    assert_eq!(error_text(&rig.act(WORKER, 9, submit(27))), Refusal::PullClosed.code());
    rig.act(WORKER, 9, submit(29));
    rig.act(WORKER, 9, Action::Evaluate);
    assert_eq!(rig.statuses()[8], Status::Approved);
}

#[test]
fn the_samples_join_an_existing_chain_once_on_either_executor() {
    for kind in [NodeKind::Sandbox, NodeKind::LegacyStudio] {
        let rig = Rig::new(kind);
        rig.send(CREATOR, &open_case(), GEN);
        rig.call("sandbox_seedSamples", json!([]));
        rig.call("sandbox_seedSamples", json!([]));
        assert_eq!(rig.statuses().len(), 9);
    }
}

#[test]
fn no_other_repository_is_answered_from_the_samples() {
    let evidence = |path: &str| {
        sandbox::samples::evidence(
            &format!("https://api.github.com/repos/{REPOSITORY}{path}"),
            &Reader::default(),
        )
    };
    assert_eq!(
        ["/issues/12", "/issues/999", "-2/issues/12"].map(|path| evidence(path).map(|it| it.status)),
        [Some(200), Some(404), None]
    );
}

#[test]
fn only_the_sample_authors_are_looked_up_in_the_samples() {
    let is_served = |login| {
        sandbox::samples::evidence(&format!("https://api.github.com/users/{login}"), &Reader::default())
            .is_some()
    };
    assert_eq!(["Example-Passerby", "example", "octocat"].map(is_served), [true, false, false]);
}
