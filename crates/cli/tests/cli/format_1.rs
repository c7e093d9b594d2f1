//! The commands on a contract in storage format 1, which keeps its own rules.

use std::rc::Rc;

use client::{Account, Client, Deployment, Http, Network, Until};

use crate::world::*;

const RELEASED: &[u8] = include_bytes!("../../../workflow/tests/fixtures/contract-format-1.wasm");

/// Deploys it as `OTHER`, and gives its address.
pub(crate) async fn deploy(world: &World) -> String {
    let client = Client::new(Rc::new(Http::new().unwrap()), Network::custom_testnet(&world.rpc, None));
    let (owner, jurors) = (Account::Key(OTHER.key()), JURORS.map(|juror| juror.key().address()));
    let deployment = Deployment {
        code: RELEASED,
        loader: &[],
        jurors: &jurors,
        treasury: owner.address(),
        predecessor: None,
    };
    let write = client.deploy_step(&deployment, None).await.unwrap().unwrap();
    let quote = client.quote(owner.address(), write).await.unwrap();
    let mut record = client.submit(&owner, &quote, None, &|_| Ok(())).await.unwrap();
    client.follow(&mut record, Until::Done, &|_| ()).await.unwrap();
    record.contract.unwrap().to_string()
}

#[tokio::test]
async fn its_parties_finish_and_withdraw_and_are_told_what_it_lacks() {
    let world = World::new();
    let old = format!("--contract {}", deploy(&world).await);
    let json = |person, line: &str| world.json(person, &format!("{line} {old}"));
    world.github.issue(1);
    world.github.pull(5, "alice", Some(WORKER.address()), "fixed()");
    let open = "open --issue acme/widget#1 --criteria 'The diff adds `fixed()`' --reward 10 --stake 10";
    assert_eq!(json(CREATOR, open)["must_be_merged"], false);
    ["claim 1", "submit 1 5"].into_iter().for_each(|line| drop(json(WORKER, line)));

    for line in [
        "award 1 5",
        "amend 1 --title New",
        "extend 1 9d",
        "drop 1",
        "record 1",
        "preview 1",
        "link --text alice",
    ] {
        let output = world.run(CREATOR, &format!("{line} --yes {old}"));
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains("older contract"),
            "{output:?}"
        );
    }
    assert_eq!(world.sent_by(CREATOR), 1);

    json(WORKER, "evaluate 1 5");
    json(CREATOR, "appeal 1 --grounds 'Too easy'");
    for line in ["answer 1 --grounds Hard", "draw 1"] {
        let output = world.run(WORKER, &format!("{line} --yes {old}"));
        assert!(String::from_utf8_lossy(&output.stderr).contains("older contract"), "{output:?}");
    }
    assert_eq!(json(WORKER, "list")[0]["summonses"], serde_json::json!([]));
    assert_eq!(json(JURORS[0], "list --needs-me")[0]["summonses"][0]["kind"], "VOTE");
    json(JURORS[0], "vote 1 100 --reason Enough");
    let hearing = json(OTHER, "show 1")["entries"][0]["hearing"].take();
    assert_eq!(
        (&hearing["state"], &hearing["yet_to_speak"]),
        (&"AWAITS_VOTES".into(), &serde_json::json!([]))
    );
    assert_eq!([0, 1].map(|place| &hearing["statements"][place]["text"]), ["Too easy", "Enough"]);
    assert_eq!([0, 2].map(|place| &hearing["jurors"][place]["state"]), ["VOTED", "YET_TO_VOTE"]);
    json(OTHER, "sandbox vote 1 100");
    assert_eq!(json(OTHER, "keeper --once")["action"], "FINALIZE");
    assert_eq!(json(OTHER, "show 1")["entries"][0]["status"], "PAID");
    [WORKER, JURORS[1]].into_iter().for_each(|person| drop(json(person, "withdraw")));
    json(JURORS[0], "withdraw");
    assert_eq!(json(OTHER, "status")["balance"], "0");

    let export = world.run(WORKER, &format!("export {old}"));
    assert!(String::from_utf8_lossy(&export.stderr).contains("keeps no ledger"));
    assert!(stdout(export).contains("https://github.com/acme/widget/pull/5"));
}
