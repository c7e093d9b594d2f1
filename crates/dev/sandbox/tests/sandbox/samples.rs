//! The sample cases.

use std::rc::Rc;

use escrow::{Action, Proof, Status};
use sandbox::samples::REPOSITORY;
use sandbox::{Config, NodeKind};
use serde_json::json;

use crate::harness::*;

#[test]
fn the_samples_cover_the_states_and_can_be_finished_without_a_network() {
    let rig = Rig::open(Config { samples: true, ..Config::default() }, Rc::default()).unwrap();
    use Status::{Appealed, Approved, Claimed, Open, Paid, Submitted};
    assert_eq!(rig.statuses(), [Paid, Claimed, Claimed, Appealed, Claimed, Submitted, Open]);
    let overview = rig.read(&abi::query::overview());
    assert_eq!(overview.balance, overview.registry.owed());

    rig.act(WORKER, 6, Action::Evaluate);
    let url = format!("https://github.com/{REPOSITORY}/pull/25");
    assert!(rig.read(&abi::query::case(7)).terms.description.contains(&url));
    rig.act(WORKER, 7, Action::Submit(Proof { url, text: String::new() }));
    rig.act(WORKER, 7, Action::Evaluate);
    assert_eq!(rig.statuses()[5..], [Approved, Approved]);
    assert_eq!(rig.outside.requests.take(), []);
}

#[test]
fn the_samples_join_an_existing_chain_once_on_either_executor() {
    for kind in [NodeKind::Sandbox, NodeKind::LegacyStudio] {
        let rig = Rig::new(kind);
        rig.send(CREATOR, &open_case(), GEN);
        rig.call("sandbox_seedSamples", json!([]));
        rig.call("sandbox_seedSamples", json!([]));
        assert_eq!(rig.statuses().len(), 8);
    }
}

#[test]
fn no_other_repository_is_answered_from_the_samples() {
    let evidence =
        |path: &str| sandbox::samples::evidence(&format!("https://api.github.com/repos/{REPOSITORY}{path}"));
    assert_eq!(
        ["/issues/12", "/issues/999", "-2/issues/12"].map(|path| evidence(path).map(|it| it.status)),
        [Some(200), Some(404), None]
    );
}
