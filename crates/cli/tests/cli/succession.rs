//! Replacing a contract, and reaching what the earlier ones hold.

use std::rc::Rc;

use client::{Account, Address, Client, Http, Network, Until, Write};
use serde_json::{Value, json};
use tokio::task::LocalSet;

use crate::format_1;
use crate::mcp::Agent;
use crate::world::*;

const ISSUE: &str = "open --issue acme/widget#1 --criteria 'The diff adds `fixed()`' --reward 10";

fn succeed(world: &World, owner: Person, predecessor: &str) -> String {
    world.json(owner, &format!("deploy --predecessor {predecessor}"))["contract"].as_str().unwrap().into()
}

/// All that a command prints, whether or not it succeeds.
fn said(world: &World, person: Person, line: &str) -> String {
    let output = world.run(person, line);
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// The worker is credited 10 GEN for a new case of that contract.
fn earn(world: &World, contract: &str) {
    let id = world.open(&format!("--assignee {} --contract {contract}", WORKER.address()));
    for (person, line) in
        [(WORKER, "claim N"), (WORKER, "submit N done"), (WORKER, "evaluate N"), (CREATOR, "finalize N")]
    {
        world.json(person, &format!("{} --contract {contract}", line.replace('N', &id.to_string())));
    }
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[tokio::test]
async fn cases_credit_and_records_stay_in_reach_down_a_chain_of_three() {
    let world = World::new();
    let first = format_1::deploy(&world).await;
    world.github.issue(1);
    world.json(CREATOR, &format!("{ISSUE} --contract {first}"));
    earn(&world, &first);
    world.json(OTHER, &format!("owner treasury {} --contract {first}", JURORS[0].address()));
    let second = succeed(&world, OTHER, &first);
    earn(&world, &second);
    let third = succeed(&world, OTHER, &second);

    let status = world.json(OTHER, "status");
    assert_eq!(column(&status["predecessors"], "contract"), json!([second, first]));
    assert_eq!(
        (&status["treasury"], &status["roster"]),
        (&json!(JURORS[0].address()), &json!(JURORS.map(Person::address)))
    );
    assert!(
        world
            .text(OTHER, "status")
            .contains(&format!("Before it {first} (format 1, 2 cases, holding 20 GEN)"))
    );
    for line in ["list", "list --json", "show 2", "account", "export", "leaders", "keeper --once --yes"] {
        assert!(said(&world, WORKER, line).contains(&format!("add --contract {first}")), "{line}");
    }
    assert!(!said(&world, WORKER, "show 2").contains(&second));
    assert_eq!(world.refusal(WORKER, "show 2"), "TASK_NOT_FOUND");

    let account = world.json(WORKER, "account");
    assert_eq!((&account["cases_completed"], &account["credit"]), (&json!(2), &json!("0")));
    assert_eq!(column(&account["scores"], "contract"), json!([first, second]));
    assert_eq!(column(&account["earlier_credits"], "contract"), json!([second, first]));
    assert_eq!(world.run(WORKER, "withdraw").status.code(), Some(6));
    assert_eq!(
        column(&world.json(WORKER, "withdraw --dry-run")["withdrawals"], "contract"),
        json!([second, first])
    );
    let withdrawn = world.json(WORKER, "withdraw");
    assert_eq!(column(&withdrawn["withdrawals"], "contract"), json!([second, first]));
    assert_eq!((&withdrawn["transaction"]["state"], world.balance(WORKER)), (&json!("succeeded"), 120 * GEN));
    assert_eq!(world.refusal(WORKER, "withdraw"), "NOTHING_TO_WITHDRAW");

    let sent = world.sent_by(CREATOR);
    let again = world.json(CREATOR, &format!("{ISSUE} --once"));
    assert_eq!(
        (&again["created"], &again["id"], &again["contract"]),
        (&json!(false), &json!(1), &json!(first))
    );
    assert!(
        said(&world, CREATOR, ISSUE)
            .contains(&format!("Case 1 of the earlier contract {first} already funds"))
    );
    assert_eq!(world.sent_by(CREATOR), sent);
    assert_eq!(world.json(WORKER, &format!("{ISSUE} --once"))["contract"], third);
}

#[tokio::test]
async fn an_owner_retires_a_contract_and_nothing_follows_the_successor_unasked() {
    let world = World::new();
    let first = format_1::deploy(&world).await;
    let second = succeed(&world, OTHER, &first);
    let retire = |person, new: &str, old: &str| {
        said(&world, person, &format!("owner --retire {new} --contract {old} --yes"))
    };
    assert!(retire(OTHER, &second, &first).contains("cannot be retired"));

    let third = succeed(&world, CREATOR, &second);
    assert_eq!(world.json(OTHER, "status")["treasury"], CREATOR.address());
    assert!(said(&world, WORKER, "list").contains("no reason to trust this contract"));
    assert!(retire(OTHER, &third, &third).contains(&format!("add --contract {second}")));
    assert!(retire(OTHER, &first, &second).contains("does not name this one"));
    assert!(retire(CREATOR, &third, &second).contains("ONLY_OWNER"));
    assert!(retire(OTHER, &third, &second).contains("is retired"));
    assert!(!said(&world, WORKER, "list").contains("trust"));
    for line in ["owner", &format!("owner --retire {third} treasury {third}"), "deploy"] {
        assert_eq!(world.run(OTHER, line).status.code(), Some(2), "{line}");
    }

    earn(&world, &third);
    world.github.issue(1);
    let sent = [CREATOR, WORKER].map(|person| world.sent_by(person));
    let open = format!("{ISSUE} --once --contract {second}");
    assert_eq!(world.refusal(CREATOR, &open), "CONTRACT_RETIRED");
    assert!(said(&world, CREATOR, &open).contains(&third));
    assert!(
        said(&world, WORKER, &format!("withdraw --yes --contract {second}"))
            .contains(&format!("add --contract {third}"))
    );
    assert_eq!([CREATOR, WORKER].map(|person| world.sent_by(person)), sent);
    assert_eq!(world.json(OTHER, &format!("status --contract {second}"))["successor"], third);

    let work = async {
        let agent = Agent::start(
            world.command(WORKER, &format!("mcp --contract {}", succeed(&world, CREATOR, &third))),
        )
        .await;
        assert_eq!(agent.call("get_account", json!({})).await["earlier_credits"][0]["contract"], third);
        assert_eq!(agent.call("withdraw", json!({})).await["contract"], third);
    };
    LocalSet::new().run_until(work).await;
}

#[test]
fn an_interrupted_upload_keeps_its_predecessor_when_the_flag_is_left_out() {
    let world = World::with("--kind testnet --no-rate-limits --finality-ms 100");
    let old = world.json(OTHER, "status")["contract"].take();
    world.interrupt(OTHER, &format!("deploy --yes --predecessor {}", old.as_str().unwrap()));
    world.resume(world.command(OTHER, &format!("deploy --yes --jurors {}", jurors())), "Finishing");
    assert_eq!(world.json(OTHER, "status")["predecessors"][0]["contract"], old);
}

#[test]
fn a_keeper_carries_the_link_for_which_pay_is_held() {
    let world = World::new();
    let old = world.json(OTHER, "status")["contract"].as_str().unwrap().to_owned();
    succeed(&world, OTHER, &old);
    world.open_on_repository("");
    world.json(CREATOR, &format!("award 1 {}", world.github.pull(5, "bob", None, "fixed()")));
    let text = world.text(WORKER, &format!("link --text bob --contract {old}"));
    world.json(
        OTHER,
        &format!("link {} --contract {old}", world.github.gist("bob", &text, world.advance("1m"))),
    );
    assert!(said(&world, WORKER, "link --text bob").contains("in an earlier contract. 10 GEN is held"));
    assert_eq!(world.json(WORKER, "account")["held_pay"][0]["login"], "bob");
    world.text(OTHER, "keeper --once --yes");
    assert_eq!(world.json(WORKER, "account")["credit"], (10 * GEN).to_string());
}

#[test]
fn an_award_reads_the_forge_to_carry_the_link_of_an_author_who_has_no_entry() {
    let world = World::new();
    let old = world.json(OTHER, "status")["contract"].as_str().unwrap().to_owned();
    let pull = world.github.pull(5, "bob", None, "fixed()");
    let text = world.text(WORKER, "link --text bob");
    world.json(OTHER, &format!("link {}", world.github.gist("bob", &text, world.advance("1m"))));
    succeed(&world, OTHER, &old);
    world.open_on_repository("");
    world.json(CREATOR, &format!("award 1 {pull} --github {}", world.github.server.url));
    assert_eq!(world.json(WORKER, "account")["credit"], (10 * GEN).to_string());
}

#[tokio::test]
async fn a_predecessor_that_is_not_there_is_refused_and_where_it_was_named_anyway_stops_nothing() {
    for kind in ["legacy-studio", "testnet"] {
        let world = World::with(&format!("--kind {kind} --no-rate-limits --finality-ms 100"));
        let nobody = Address::repeat_byte(0x99);
        assert!(
            said(&world, OTHER, &format!("deploy --yes --predecessor {nobody}"))
                .contains("No ProofWorks contract"),
            "{kind}"
        );
        assert_eq!(world.sent_by(OTHER), 0);
        if kind == "testnet" {
            continue;
        }
        let client = Client::new(Rc::new(Http::new().unwrap()), Network::custom(&world.rpc));
        let (owner, roster) = (Account::Key(OTHER.key()), JURORS.map(|juror| juror.key().address()));
        let setup = escrow::Setup { predecessor: Some(nobody), ..escrow::Setup::new(&roster, roster[0]) };
        let write = Write::deploy(artifacts::CONTRACT, abi::constructor(&setup).args);
        let quote = client.quote(owner.address(), write).await.unwrap();
        let mut record = client.submit(&owner, &quote, None, &|_| Ok(())).await.unwrap();
        client.follow(&mut record, Until::Done, &|_| ()).await.unwrap();
        let own = record.contract.unwrap().to_string();

        earn(&world, &own);
        world.github.issue(1);
        assert_eq!(world.json(CREATOR, &format!("{ISSUE} --once --contract {own}"))["created"], true);
        assert!(
            said(&world, WORKER, &format!("account --contract {own}"))
                .contains(&format!("{nobody} is not on this network"))
        );
        world.json(WORKER, &format!("withdraw --contract {own}"));
        assert_eq!(world.balance(WORKER), 110 * GEN);
    }
}
