//! From bytes to a command: the method table, arguments, and what happens to the value of a bad call.

use std::collections::BTreeSet;

use abi::{Access, Arguments, Method};
use escrow::{Act, ActionKind, Direction, Member, Scope};
use sandbox::Transfer;
use serde_json::json;

use crate::harness::*;

fn every_command() -> Vec<Command> {
    let (words, proof) =
        (|| "Words.".to_string(), || Proof { url: "https://a.example".into(), text: "é".into() });
    let actions = [
        Action::Fund,
        Action::Leave,
        Action::Claim,
        Action::Drop,
        Action::Amend(Box::new(bounty())),
        Action::Extend { deadline: 9 },
        Action::ExtendMilestone { due: 9 },
        Action::Record,
        Action::Award { url: proof().url, percent: 60 },
        Action::Release,
        Action::Cancel,
        Action::SetTeam(vec![
            Member { address: WORKER, percent: 70 },
            Member { address: STRANGER, percent: 30 },
        ]),
        Action::Tip,
        Action::Submit(proof()),
        Action::Resubmit(proof()),
        Action::WithdrawSubmission,
        Action::Evaluate,
        Action::Finalize,
        Action::Appeal { grounds: words() },
        Action::Flag { grounds: words(), direction: None },
        Action::Flag { grounds: words(), direction: Some(Direction::Up) },
        Action::Escalate { grounds: words() },
        Action::Answer { text: words() },
        Action::Answer { text: String::new() },
        Action::Draw,
        Action::Vote { payout: 40, reason: words() },
        Action::Agree { payout: Some(0) },
        Action::Agree { payout: None },
        Action::Reset,
        Action::RefundStuck,
    ];
    assert!(ActionKind::ALL.iter().all(|kind| actions.iter().any(|action| action.kind() == *kind)));
    let named =
        Terms { named_jurors: JURORS.to_vec(), deadline: Some(9), assignee: Some(WORKER), ..bounty() };
    let mut commands = vec![
        Command::open(bounty(), u128::MAX),
        Command::open(named, 1),
        Command::Open { terms: Box::new(bounty()), reward: 1, roster_revision: Some(0) },
        Command::Link("5a3b1e".into()),
        Command::CarryScores(WORKER),
        Command::CarryLink(21),
        Command::Retire(STRANGER),
        Command::Withdraw,
        Command::SetRoster(JURORS.to_vec()),
        Command::SetTreasury(TREASURY),
        Command::TransferOwnership(WORKER),
    ];
    for action in actions {
        let scope = action.kind().scope();
        let milestones: &[_] = if scope == Scope::Case { &[None] } else { &[None, Some(1), Some(20)] };
        let entries: &[_] = if scope == Scope::Entry { &[None, Some(3)] } else { &[None] };
        for &milestone in milestones {
            for (&entry, revision) in entries.iter().flat_map(|entry| [(entry, None), (entry, Some(0))]) {
                commands.push(Command::Act(Act {
                    case: 7,
                    milestone,
                    entry,
                    revision,
                    action: action.clone(),
                }));
            }
        }
    }
    commands
}

fn read_back(call: Call, dialect: Dialect) -> Result<Command, Refusal> {
    let call = Call::decode(&call.encode(dialect.method_key())).unwrap();
    abi::command(&Arguments::bind(Method::named(&call.method).unwrap(), call)?, 0)
}

fn by_name(call: Call) -> Call {
    let names = Method::named(&call.method).unwrap().parameters().map(|parameter| parameter.name);
    Call { method: call.method, args: Vec::new(), kwargs: names.zip(call.args).collect() }
}

#[test]
fn every_command_is_read_back_as_it_was_written_by_position_or_by_name() {
    let mut unwritten: BTreeSet<_> = Method::ALL
        .iter()
        .filter(|method| method.access() != Access::View)
        .map(|method| method.name())
        .collect();
    for command in every_command() {
        let call = abi::call(&command);
        let method = Method::named(&call.method).unwrap();
        unwritten.remove(method.name());
        assert_eq!(method.access() == Access::Payable, command.is_payable(), "{}", method.name());
        for dialect in Dialect::ALL {
            assert_eq!(read_back(call.clone(), dialect).as_ref(), Ok(&command));
            assert_eq!(read_back(by_name(call.clone()), dialect).as_ref(), Ok(&command));
        }
    }
    // No client writes these adapters. The modules on the originals and on deployment call them.
    unwritten.retain(|name| !name.starts_with("create_") && !Method::named(name).unwrap().is_cascade());
    assert_eq!(Vec::from_iter(unwritten), ["initialize"]);
}

#[test]
fn the_schema_lists_every_method_and_the_contract_answers_each() {
    for mut harness in Harness::each() {
        let schema = harness.view(&call!("#get-schema")).unwrap();
        let schema: serde_json::Value = serde_json::from_str(schema.as_str().unwrap()).unwrap();
        assert_eq!(schema["ctor"]["params"], json!([["jurors", "array"], ["treasury", "string"]]));
        assert_eq!(schema["ctor"]["kwparams"], json!({"predecessor": "string"}));
        assert_eq!(schema["methods"]["get_account"]["params"], json!([["address", "string"]]));
        assert_eq!(
            schema["methods"]["claim_task"],
            json!({"params": [["task_id", "int"]], "kwparams": {"revision": "int"}, "readonly": false, "payable": true, "ret": "any"})
        );
        assert_eq!(schema["methods"].as_object().unwrap().len(), Method::ALL.len());

        for method in Method::ALL {
            let entry = &schema["methods"][method.name()];
            assert_eq!(entry["readonly"], method.access() == Access::View, "{}", method.name());
            let sample = |parameter: &serde_json::Value| match parameter[1].as_str().unwrap() {
                "string" => Value::from(""),
                "array" => Value::Array(Vec::new()),
                "dict" => Map::new().into(),
                _ => 1u8.into(),
            };
            let call = method.call(entry["params"].as_array().unwrap().iter().map(sample).collect());
            let answer = harness.write(STRANGER, &call, 0);
            assert!(answer != refused(Refusal::UnknownMethod), "{}", method.name());
            assert!(answer != refused(Refusal::InvalidArguments), "{}", method.name());
        }
    }
}

#[test]
fn arguments_may_be_named_and_terms_left_out() {
    for mut harness in Harness::each() {
        let terms = Map::new().with("title", "Say done").with("criteria", "The proof text must say done");
        let open = by_name(call!("open_case", terms.with("evidence", " text_submission ")));
        assert_eq!(harness.write(CREATOR, &open, GEN), Ok(1u8.into()));
        assert_eq!(harness.case(1).terms, Terms { prove_authorship: false, ..bounty() });

        let kwargs = Map::new().with("proof_text", "done").with("proof_url", "");
        harness.write(WORKER, &Call { kwargs, ..call!("submit_proof", 1u8) }, 0).unwrap();
        assert_eq!(harness.status(1), Status::Submitted);
    }
}

#[test]
fn a_merge_is_required_by_default_only_of_an_open_bounty_on_a_repository() {
    let mut harness = Harness::new(Dialect::V03);
    let terms = || Map::new().with("title", "Fix it").with("criteria", "It is fixed");
    let on_issue = || terms().with("source", "GITHUB_ISSUE").with("source_url", "acme/widget#1");
    let original =
        call!("create_case", "T", "", "C", "GITHUB_ISSUE", "acme/widget#1", "GITHUB_PR", 0u8, "", 2u8);
    for (call, must_be_merged) in [
        (call!("open_case", on_issue()), true),
        (call!("open_case", terms().with("repository", " Acme/Widget ")), true),
        (call!("open_case", on_issue().with("must_be_merged", false)), false),
        (call!("open_case", on_issue().with("assignee", WORKER)), false),
        (call!("open_case", terms()), false),
        (original, false),
    ] {
        let id = harness.write(CREATOR, &call, GEN).unwrap().as_u64().unwrap();
        assert_eq!(harness.case(id).terms.must_be_merged, must_be_merged, "{call:?}");
    }
}

#[test]
fn a_bad_call_fails_without_value_and_is_credited_with_it() {
    let named = |call: Call, name: &str| Call { kwargs: Map::new().with(name, 1u8), ..call };
    let create =
        |evidence, deadline: i64, worker| call!("create_task", "T", "", "C", evidence, deadline, worker);
    let members = || vec![Value::from(WORKER)];
    let bad_calls = [
        (call!("set_flagging_delay", 0u8), Refusal::UnknownMethod),
        (call!(""), Refusal::UnknownMethod),
        (call!("claim_task"), Refusal::InvalidArguments),
        (call!("claim_task", "1"), Refusal::InvalidArguments),
        (call!("claim_task", 1u8, 0u8, 1u8), Refusal::InvalidArguments),
        (named(call!("claim_task", 1u8), "task_id"), Refusal::InvalidArguments),
        (named(call!("claim_task", 1u8), "stake"), Refusal::InvalidArguments),
        (call!("claim_task", 1u8, 1u8), Refusal::TermsChanged),
        (call!("appeal_verdict", 1u8, 0u8, "Why", 1u8), Refusal::EntryNotFound),
        (call!("claim_task", -1i64), Refusal::TaskNotFound),
        (call!("claim_task", (1u128 << 64) + 1), Refusal::TaskNotFound),
        (call!("appeal_verdict", 1u8, (1u64 << 32) + 1), Refusal::InvalidMilestoneIndex),
        (call!("flag_evaluation", 1u8, "Why", 0u8, "SIDEWAYS"), Refusal::InvalidArguments),
        (call!("open_case", Map::new().with("must_be_merge", true)), Refusal::InvalidArguments),
        (create("VIDEO", 0, ""), Refusal::UnsupportedEvidenceType),
        (create("GITHUB_PR", -1, ""), Refusal::InvalidDeadline),
        (create("GITHUB_PR", 0, "0x1234"), Refusal::InvalidAddress),
        (
            call!("create_case", "T", "", "C", "WIKI", "", "GITHUB_PR", 0u8, "", 2u8),
            Refusal::UnsupportedSourceType,
        ),
        (
            call!("create_case", "T", "", "C", "MANUAL", "", "GITHUB_PR", 0u8, "", 258u32),
            Refusal::InvalidMaxRevisions,
        ),
    ];
    for mut harness in Harness::each() {
        harness.open(bounty());
        for (call, refusal) in &bad_calls {
            assert_eq!(harness.write(WORKER, call, 0), refused(*refusal), "{call:?}");
            let returned = harness.kit.call(WORKER, harness.contract, call, 5).returned().cloned();
            assert_eq!(
                returned,
                Some(Map::new().with("refused", refusal.code()).with("credited", 5u8).into())
            );
            assert_eq!(harness.withdraw(WORKER), 5);
        }
        for (splits, refusal) in
            [(vec![], Refusal::ArrayLengthMismatch), (vec![356u32.into()], Refusal::SplitsSum)]
        {
            let splits: Vec<Value> = splits;
            assert_eq!(
                harness.write(CREATOR, &call!("register_team", 1u8, members(), splits), 0),
                refused(refusal)
            );
        }
        assert_eq!((harness.balance(), harness.ask(query::overview()).sequence), (GEN, 1));
    }
}

#[test]
fn value_sent_to_any_method_that_takes_none_or_with_garbage_is_credited() {
    for mut harness in Harness::each() {
        let unpayable = [
            call!("withdraw"),
            call!("get_version"),
            call!("cancel_task", 1u8),
            abi::initialize(&escrow::Setup::new(&JURORS, OWNER)),
        ];
        for call in &unpayable {
            assert_eq!(harness.write(WORKER, call, 1), refused(Refusal::NotPayable), "{call:?}");
        }
        assert_eq!(harness.write(WORKER, &call!("#get-schema"), 1), refused(Refusal::UnknownMethod));
        let deep = [vec![0x0d; 5000], vec![0]].concat();
        for garbage in [&[][..], &[0xff; 40], b"claim_task(1)", &deep] {
            assert_eq!(
                result(&harness.kit.call_raw(WORKER, harness.contract, garbage, 1)),
                refused(Refusal::UnknownMethod)
            );
        }
        assert_eq!((harness.withdraw(WORKER), harness.balance()), (9, 0));
    }
}

#[test]
fn a_read_cannot_write() {
    for mut harness in Harness::each() {
        harness.open(bounty());
        assert_eq!(harness.view(&call!("claim_task", 1u8)), refused(Refusal::ReadOnly));
    }
}

#[test]
fn a_third_party_who_settles_sends_no_transfer_that_could_be_lost() {
    for mut harness in Harness::each() {
        let id = harness.open(bounty());
        harness.act(WORKER, id, done()).unwrap();
        harness.act(STRANGER, id, Action::Evaluate).unwrap();
        harness.kit.advance(7 * DAY);
        assert_eq!(harness.attempt(STRANGER, id, Action::Finalize).transfers, []);
        assert_eq!(
            result(&harness.send(STRANGER, &Command::Withdraw, 0)),
            refused(Refusal::NothingToWithdraw)
        );
        assert_eq!(
            harness.send(WORKER, &Command::Withdraw, 0).transfers,
            [Transfer { to: WORKER, value: GEN }]
        );
    }
}

#[test]
fn a_transfer_that_comes_back_is_credited_again_and_nothing_more() {
    for mut harness in Harness::each() {
        let id = harness.open(bounty());
        harness.act(CREATOR, id, Action::Cancel).unwrap();
        assert_eq!(harness.withdraw(CREATOR), GEN);
        harness.write(CREATOR, &call!("#error"), GEN).unwrap();
        harness.write(STRANGER, &call!("#error", GEN), 0).unwrap();
        assert_eq!((harness.credit(CREATOR), harness.credit(STRANGER)), (GEN, 0));
        assert_eq!((harness.withdraw(CREATOR), harness.balance()), (GEN, 0));
    }
}

#[test]
fn a_balance_above_what_is_owed_changes_nothing() {
    for mut harness in Harness::each() {
        let id = harness.open(bounty());
        harness.kit.set_balance(harness.contract, 3 * GEN);
        harness.act(CREATOR, id, Action::Cancel).unwrap();
        assert_eq!(harness.withdraw(CREATOR), GEN);
        let overview = harness.ask(query::overview());
        assert_eq!((overview.balance, overview.registry.owed()), (2 * GEN, 0));
    }
}

#[test]
fn a_milestones_keys_have_defaults_and_an_unknown_one_is_refused() {
    for mut harness in Harness::each() {
        let mut open = |milestone: Map| {
            let terms = Map::new().with("title", "Fix it").with("criteria", "It works");
            harness.write(
                CREATOR,
                &call!("open_case", terms.with("milestones", vec![Value::from(milestone)])),
                GEN,
            )
        };
        let whole = Map::new().with("share", 100u8);
        assert_eq!(open(whole.clone()), Ok(1u8.into()));
        assert_eq!(open(whole.with("deadline", 5u8)), refused(Refusal::InvalidArguments));
        assert_eq!(open(Map::new()), refused(Refusal::InvalidMilestoneShare));
    }
}
