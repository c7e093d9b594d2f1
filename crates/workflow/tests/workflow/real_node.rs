//! What real nodes do that a convenient one would not.

use client::{FailureKind, Until};
use escrow::limits::DAY;
use escrow::{Action, Command, EvidenceKind, Proof, Refusal, Status, Terms};
use futures_util::future::join;
use sandbox::{NodeKind, Response};
use serde_json::json;
use workflow::outbox::{Error, Order, Step};

use crate::chain::Chain;
use crate::home::{GEN, User, act, submit, terms};
use crate::line::give_way;

const STUDIOS: [NodeKind; 2] = [NodeKind::LegacyStudio, NodeKind::Studio];

/// The creator and the worker of case 1, which has a submission.
fn submitted(kind: NodeKind) -> (User, User) {
    let chain = Chain::new(kind);
    let (creator, worker) = (User::new(&chain, 1), User::new(&chain, 2));
    worker.act(creator.open(terms()), submit());
    (creator, worker)
}

#[test]
fn what_waits_for_a_time_is_allowed_once_it_has_come_even_if_the_host_drops_our_date() {
    for (kind, strips) in STUDIOS.into_iter().flat_map(|kind| [(kind, false), (kind, true)]) {
        let (creator, worker) = submitted(kind);
        let chain = &creator.chain;
        chain.call("sandbox_setHost", json!([{ "stripSimConfig": strips }]));
        worker.act(1, Action::Evaluate);
        let lapsed = creator.open(terms());
        let [reset, refunded] = [(); 2].map(|()| creator.open(terms().assigned_to(Some(worker.address()))));
        worker.act(lapsed, Action::Claim);
        [reset, refunded].into_iter().for_each(|id| drop(worker.act(id, submit())));
        let early = worker.perform(&act(1, Action::Finalize)).unwrap_err();
        assert!(
            matches!(early, Error::NotAllowed { refusal: Refusal::WindowActive, opens_at: Some(_) }),
            "{early:?}"
        );

        chain.call("sandbox_advanceTime", json!([15 * DAY]));
        let late = creator.perform(&act(1, Action::Appeal { grounds: "Too late".into() }));
        assert!(matches!(late, Err(Error::NotAllowed { refusal: Refusal::WindowExpired, .. })), "{late:?}");
        let run = worker.start();
        let dry_run =
            run.line.run(run.outbox.propose(&run, &run.contract, &act(1, Action::Finalize))).unwrap();
        assert_eq!(dry_run.unwrap().quote.write.has_dry_run, !strips);
        worker.act(1, Action::Finalize);
        for (id, action) in
            [(lapsed, Action::Release), (reset, Action::Reset), (refunded, Action::RefundStuck)]
        {
            creator.act(id, action);
        }
        let statuses = [1, lapsed, reset, refunded].map(|id| creator.case(id).status(creator.chain.now()));
        assert_eq!(statuses, [Status::Paid, Status::Open, Status::Claimed, Status::Refunded], "{kind}");
    }
}

#[test]
fn a_judging_is_never_dry_run_and_is_still_refused_for_free_when_nothing_is_submitted() {
    for kind in NodeKind::ALL {
        let (creator, worker) = submitted(kind);
        worker.act(1, Action::Evaluate);
        assert_eq!(
            (creator.chain.count("dryRunPrompts"), creator.case(1).status(creator.chain.now())),
            (0, Status::Approved)
        );
        let again = creator.perform(&act(1, Action::Evaluate)).unwrap_err();
        assert_eq!(again, Error::NotAllowed { refusal: Refusal::NotSubmitted, opens_at: None });
    }
}

#[test]
fn a_model_outage_is_named_to_whoever_waits_behind_it() {
    let (creator, worker) = submitted(NodeKind::LegacyStudio);
    let chain = &creator.chain;
    chain.outside.web.replace(Some(Box::new(|_| Some(Response::new(503, "down")))));
    chain.call("sandbox_setJudge", json!([{ "url": "http://localhost:1", "model": "m" }]));
    let (run, order, began) = (worker.start(), act(1, Action::Evaluate), chain.now());
    let recovery = async {
        while chain.now() < began + 60 {
            give_way().await;
        }
        chain.call("sandbox_setJudge", json!([null]));
    };
    run.line.run(join(run.report(&order), recovery)).unwrap().0.unwrap();
    assert!(run.said.borrow().iter().any(|said| said.contains("cannot reach their model")), "{:?}", run.said);
}

#[test]
fn a_plain_call_downloads_the_contracts_state_once_and_a_known_refusal_never() {
    for kind in STUDIOS {
        let (creator, worker) = submitted(kind);
        let (chain, id) = (&creator.chain, creator.open(terms()));
        let (full, run) = (chain.count("fullTransactions"), worker.start());
        run.perform(&act(id, Action::Claim)).unwrap().unwrap();
        let mut entry = run.outbox.records().unwrap().entries.remove(0);
        let decided = chain.count("replyBytes");
        run.line.run(run.outbox.follow(&mut entry, Until::Final)).unwrap().unwrap();
        assert!(entry.record.is_final() && entry.record.result().is_ok());
        worker.perform(&act(id, Action::Claim)).unwrap_err();
        assert_eq!(chain.count("fullTransactions") - full, 1, "{kind}");
        assert!(chain.count("replyBytes") - decided < 20_000, "{kind}");
    }
}

#[test]
fn a_value_that_hangs_a_legacy_studio_is_refused_with_a_way_round() {
    let creator = User::new(&Chain::new(NodeKind::LegacyStudio), 1);
    let open = |reward| {
        creator.perform(&Order::Open {
            terms: Box::new(terms()),
            reward,
            lengths: Default::default(),
            roster_revision: None,
        })
    };
    assert!(open(u128::from(u64::MAX) + 1).unwrap_err().to_string().contains("at most 18 GEN"));
    assert_eq!(open(u64::MAX.into()).unwrap().id(), 1);

    // A stake cannot be sent in parts.
    let id = creator.open(Terms { stake_percent: 100, ..terms() });
    let add = |whole: u128| {
        creator.perform(&Order::Act(Step { value: Some(whole * GEN), ..Step::new(id, None, Action::Fund) }))
    };
    add(17).unwrap();
    assert!(add(1).unwrap_err().to_string().contains("stake or bond"));
}

#[test]
fn without_traces_a_judging_is_called_done_only_if_the_case_has_a_verdict() {
    let (creator, worker) = submitted(NodeKind::Testnet);
    let chain = &creator.chain;
    let gone = creator.open(Terms { evidence: EvidenceKind::Issue, ..terms() });
    chain.outside.web.replace(Some(Box::new(|_| Some(Response::new(503, "down")))));
    worker.act(gone, Action::Submit(Proof { url: "acme/widget#9".into(), text: String::new() }));
    chain.outside.web.replace(Some(Box::new(|_| Some(Response::new(404, "")))));
    chain.call("sandbox_setHost", json!([{ "disableTraces": true }]));

    let Err(Error::Failed { failure, .. }) = worker.perform(&act(gone, Action::Evaluate)) else { panic!() };
    assert!(failure.kind == FailureKind::Refused && failure.message.contains("no verdict"), "{failure:?}");
    worker.act(1, Action::Evaluate);
    let run = worker.start();
    for mut entry in run.outbox.records().unwrap().entries {
        let was_done = entry.record.result().is_ok();
        run.line.run(run.outbox.follow(&mut entry, Until::Final)).unwrap().unwrap();
        assert_eq!(entry.record.result().is_ok(), was_done, "{entry:?}");
    }
    creator.act(1, Action::Finalize);
    assert_eq!(worker.perform(&Order::plain(Command::Withdraw)).unwrap().record.transfers[0].value, GEN);
}
