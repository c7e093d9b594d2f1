//! The released contract of the first storage format: its cases open whole, and their parties can finish them.

use std::rc::Rc;

use abi::{Codec, Method};
use alloy_primitives::Address;
use base64::Engine;
use calldata::{Map, Value};
use client::{Deployment, Docket};
use escrow::limits::{DAY, HOUR};
use escrow::{
    Act, Action, ActionKind, CaseFile, CaseId, Command, Decision, EntryStatus, Member, MilestoneTerms,
    Purpose, Refusal, Scope, Status, Terms, Wei,
};
use judge::Standing;
use sandbox::NodeKind;
use serde_json::json;
use workflow::outbox::{EntryName, Error, Order, Sender, Step};

use crate::chain::Chain;
use crate::github::{GitHub, enter, issue_terms};
use crate::home::{GEN, User, act, fund, open, refusal, ruled, submit, terms};

pub(crate) const RELEASED: &[u8] = include_bytes!("../fixtures/contract-format-1.wasm");

struct Deployed {
    chain: Rc<Chain>,
    creator: User,
    funder: User,
    worker: User,
    stranger: User,
    jurors: [User; 3],
}

impl Deployed {
    fn new() -> Self {
        let chain = Chain::new(NodeKind::Sandbox);
        let [creator, funder, worker, stranger, a, b, c] =
            [1, 2, 3, 4, 5, 6, 7].map(|n| User::new(&chain, n));
        let (jurors, treasury) = (&[&a, &b, &c].map(User::address), Address::repeat_byte(9));
        let (run, deployment) = (
            creator.start(),
            Deployment { code: RELEASED, loader: &[], jurors, treasury, predecessor: None },
        );
        chain
            .contract
            .set(run.line.run(run.outbox.deploy(&run, &deployment, None)).unwrap().unwrap().address);
        drop(run);
        Self { chain, creator, funder, worker, stranger, jurors: [a, b, c] }
    }

    fn pass(&self, seconds: u64) {
        self.chain.pass_ms(seconds * 1000);
    }

    fn docket(&self) -> Docket {
        self.creator.read(async |contract| {
            let mut docket = Docket::default();
            contract.sync(&mut docket).await.map(|()| docket)
        })
    }

    /// Every action is offered exactly to those whom the contract lets take it, at the least value that it takes.
    #[track_caller]
    fn offers_agree(&self, id: CaseId) {
        let (case, now) = self.creator.read(async |contract| contract.stored_case(id).await);
        let run = self.creator.start();
        for user in [&self.creator, &self.funder, &self.worker, &self.stranger, &self.jurors[0]] {
            let (from, offers) = (user.address(), case.offers(user.address(), now));
            for act in acts_on(&case) {
                let dry_run = |value| {
                    let write =
                        run.line.run(run.contract.write(&Command::Act(act.clone()), value)).unwrap().unwrap();
                    let write = client::Write { has_dry_run: true, ..write };
                    run.line.run(run.contract.client().dry_run(from, &write)).unwrap().map(drop)
                };
                let offer = case.offer_for(&act, from, now).ok();
                assert!(offer.is_none_or(|offer| offers.contains(&offer)));
                let plenty = if act.action.kind().is_payable() && act.action.kind() != ActionKind::Escalate {
                    9 * GEN
                } else {
                    0
                };
                let what = format!("{act:?} by {from}, offered as {offer:?}");
                match (
                    offer.filter(|offer| offer.refusal.is_none()),
                    dry_run(offer.map_or(plenty, |it| it.value)),
                ) {
                    (Some(offer), Ok(())) => {
                        assert!(offer.value == 0 || dry_run(offer.value - 1).is_err(), "{what}")
                    }
                    (None, result) => assert!(result.is_err(), "{what}"),
                    // Conditions that are left to the dry run.
                    (Some(_), Err(client::Error::Refused(reason))) => {
                        use Refusal::{AlreadyAppealed, MaxRevisionsReached, WorkerRejected};
                        let is_further = matches!(
                            reason.refusal(),
                            Some(WorkerRejected | MaxRevisionsReached | AlreadyAppealed)
                        );
                        assert!(is_further, "{what}: {reason:?}");
                    }
                    (_, Err(error)) => panic!("{what}: {error}"),
                }
            }
        }
    }

    /// The row that the contract wrote, and the one that follows from the case, say the same. So just after a change.
    #[track_caller]
    fn is(&self, id: CaseId, status: Status) {
        let (row, case) = (self.docket().get(id).unwrap().clone(), self.creator.case(id));
        let own = self.creator.start().contract.summary(&case);
        let shown = |it: &escrow::Summary| {
            (it.status, it.worker, it.held, it.score, it.due, it.open_until, it.closed_at)
        };
        assert_eq!((shown(&own), row.status), (shown(&row), status));
        self.offers_agree(id);
    }

    fn total(&self, user: &User, kind: Purpose) -> Wei {
        let rows = user.read(async |contract| contract.ledger(user.address()).await);
        rows.iter().filter(|row| row.line.kind == kind).map(|row| row.line.amount).sum()
    }
}

fn acts_on(case: &CaseFile) -> Vec<Act> {
    use Action::*;
    let (grounds, reason) = (String::from("Because"), String::from("So"));
    let Submit(proof) = submit() else { unreachable!() };
    let actions = [
        Claim,
        Fund,
        Leave,
        SetTeam(vec![Member { address: Address::repeat_byte(5), percent: 100 }]),
        Release,
        Cancel,
        Tip,
        submit(),
        Resubmit(proof),
        Evaluate,
        Finalize,
        WithdrawSubmission,
        Reset,
        RefundStuck,
        Agree { payout: Some(50) },
        Vote { payout: 40, reason },
        Appeal { grounds: grounds.clone() },
        Escalate { grounds: grounds.clone() },
        Flag { grounds, direction: None },
    ];
    let numbers =
        || (1..=case.milestones.len() as u32).map(|number| Some(number).filter(|_| !case.terms.is_plain()));
    let on_each = |action: Action| {
        let count = if action.kind().scope() == Scope::Case { 1 } else { usize::MAX };
        numbers().take(count).map(move |number| Act::new(case.id, number, action.clone()))
    };
    actions.into_iter().flat_map(on_each).collect()
}

fn vote(payout: u8) -> Action {
    Action::Vote { payout, reason: format!("Worth {payout}") }
}

#[test]
fn a_disputed_case_is_read_whole_at_every_stage_and_paid_to_the_wei() {
    let on = Deployed::new();
    let Deployed { creator, funder, worker, stranger, jurors, .. } = &on;
    let id = creator.open(Terms { stake_percent: 10, deadline: Some(on.chain.now() + 60 * DAY), ..terms() });
    funder.perform(&Order::Act(Step { value: Some(GEN / 3), ..Step::new(id, None, Action::Fund) })).unwrap();
    on.is(id, Status::Open);
    worker.act(id, Action::Claim);
    let team =
        [(worker, 67), (stranger, 33)].map(|(user, percent)| Member { address: user.address(), percent });
    worker.act(id, Action::SetTeam(team.into()));
    on.is(id, Status::Claimed);
    worker.act(id, submit());
    on.chain.call("sandbox_ruleByHand", json!([{ "revision": "More" }]));
    creator.act(id, Action::Evaluate);
    on.is(id, Status::NeedsRevision);
    worker.act(id, submit());
    creator.perform(&Order::Act(ruled(id, 60))).unwrap();
    funder.act(id, Action::Finalize);
    on.is(id, Status::Partial);
    worker.act(id, Action::Appeal { grounds: "It is all there".into() });
    stranger.act(id, Action::Flag { grounds: "It is not".into(), direction: None });
    jurors[0].act(id, vote(80));
    creator.act(id, Action::Agree { payout: Some(70) });
    on.is(id, Status::Appealed);

    let case = creator.case(id);
    let [entry] = &case.entries[..] else { panic!("{:?}", case.entries) };
    let said: Vec<_> = entry.statements.iter().map(|it| (it.by, it.vote, it.text.as_str())).collect();
    let (by_worker, by_stranger) =
        ((worker.address(), None, "It is all there"), (stranger.address(), None, "It is not"));
    assert_eq!(said, [by_worker, by_stranger, (jurors[0].address(), Some(80), "Worth 80")]);
    assert_eq!(entry.previous_verdict().map(|it| it.decision), Some(Decision::NeedsRevision));
    assert_eq!(
        (entry.verdict().unwrap().payout, entry.work.text.as_str(), entry.revisions_used),
        (60, "done", 1)
    );
    assert_eq!((entry.proposals[0].payout, &entry.accepted_by[..]), (70, &[funder.address()][..]));
    assert_eq!((case.claims[0].team.as_slice(), case.timeline.len()), (&team[..], 13));
    assert_eq!(case.preview(0, Some(1), 80, on.chain.now()), escrow::Preview::default());
    let deposits = on.total(worker, Purpose::Stake)
        + on.total(worker, Purpose::Bond)
        + on.total(stranger, Purpose::Bond);
    assert_eq!(deposits, on.docket().overview().unwrap().registry.deposits);

    jurors[1].act(id, vote(80));
    on.offers_agree(id);
    stranger.act(id, Action::Finalize);
    on.is(id, Status::PartiallyPaid);
    for user in [creator, funder, worker, stranger] {
        let account = user.read(async |contract| contract.account(user.address()).await);
        let kept = [Purpose::Pay, Purpose::Spent, Purpose::Refund].map(|kind| on.total(user, kind));
        assert_eq!(kept, [account.total_earned, account.total_paid, account.total_refunded]);
        assert_eq!(
            user.perform(&Order::plain(Command::Withdraw)).unwrap().record.transfers[0].value,
            account.credit
        );
    }
    let leaders = creator.read(async |contract| contract.leaderboard().await);
    assert_eq!(
        (leaders[0].address, leaders[0].total_earned),
        (worker.address(), on.total(worker, Purpose::Pay))
    );
    assert_eq!(creator.read(async |contract| contract.scores(worker.address()).await)[0].score, 80);
}

#[test]
fn its_own_dates_and_prices_hold() {
    let on = Deployed::new();
    let Deployed { creator, worker, stranger, jurors, .. } = &on;
    let id = creator.open(terms());
    worker.act(id, submit());
    let escalate = act(id, Action::Escalate { grounds: "No verdict".into() });
    assert!(matches!(
        worker.perform(&escalate),
        Err(Error::NotAllowed { refusal: Refusal::NotStuckYet, opens_at: Some(_) })
    ));
    on.pass(3 * DAY);
    assert_eq!(worker.perform(&escalate).unwrap().record.value, 0);
    jurors[0].act(id, vote(100));
    on.is(id, Status::Appealed);

    // A hearing lasts 7 days, and one vote decides nothing.
    on.pass(7 * DAY);
    assert_eq!(creator.case(id).status(on.chain.now()), Status::Submitted);
    on.offers_agree(id);
    on.pass(14 * DAY);
    on.offers_agree(id);
    on.chain.call("sandbox_ruleByHand", json!([{ "revision": "More" }]));
    creator.act(id, Action::Evaluate);
    on.pass(7 * DAY + HOUR);
    on.offers_agree(id);
    on.pass(DAY);
    let jobs = workflow::next_step::jobs(&creator.case(id), on.chain.now());
    assert_eq!(jobs.iter().map(|job| job.act.action.kind()).collect::<Vec<_>>(), [ActionKind::Finalize]);
    creator.act(id, Action::Finalize);
    on.is(id, Status::Open);
    assert_eq!(refusal(worker.perform(&act(id, submit()))), Refusal::WorkerRejected);

    stranger.act(id, Action::Claim);
    creator.act(id, Action::Cancel);
    on.is(id, Status::Claimed);
    on.pass(8 * DAY);
    on.offers_agree(id);
    worker.act(id, Action::Release);
    on.is(id, Status::Canceled);
    assert_eq!(on.total(creator, Purpose::Refund), GEN);
}

#[test]
fn a_hire_with_milestones_is_finished_one_by_one() {
    let on = Deployed::new();
    let Deployed { creator, funder, worker, .. } = &on;
    let part = |(title, share): (&str, _)| MilestoneTerms::new(title.into(), "Say done".into(), share);
    let milestones = [("One", 30), ("Two", 70)].map(part).into();
    let id = creator.open(Terms { milestones, ..terms() }.assigned_to(Some(worker.address())));
    funder.perform(&fund(id)).unwrap();
    on.is(id, Status::Assigned);
    let step = |number, action| Order::Act(Step::new(id, Some(number), action));
    for number in [2, 1] {
        worker.perform(&step(number, submit())).unwrap();
    }
    // The first entry is on the second milestone.
    creator.perform(&Order::Act(Step { entry: Some(EntryName::Number(1)), ..ruled(id, 100) })).unwrap();
    on.is(id, Status::Submitted);
    on.pass(DAY);
    worker.perform(&step(2, Action::Finalize)).unwrap();
    worker.perform(&step(1, Action::WithdrawSubmission)).unwrap();
    for party in [creator, funder, worker] {
        party.perform(&step(1, Action::Agree { payout: Some(50) })).unwrap();
    }
    on.is(id, Status::PartiallyPaid);
    let case = creator.case(id);
    let statuses: Vec<_> = case.entries.iter().map(|entry| case.entry_status(entry)).collect();
    assert_eq!(statuses, [EntryStatus::Paid, EntryStatus::Withdrawn]);
    assert_eq!(on.total(worker, Purpose::Pay), 17 * GEN / 10);
}

#[test]
fn a_judged_pull_request_still_matches_its_digest_and_a_rejected_one_is_remembered() {
    let on = Deployed::new();
    let Deployed { creator, worker, stranger, .. } = &on;
    let github = GitHub::behind(&on.chain);
    let evidence_matches = |id, number| {
        let (case, run) = (creator.case(id), creator.start());
        let entry = case.entry(number).unwrap();
        let brief = case.entry_brief(entry);
        assert!(!brief.is_open_bounty, "an older contract does not wait on unseen code");
        let preview =
            run.line.run(normalize::replay(|url| run.fetch(url), |web| judge::preview(web, &brief))).unwrap();
        (preview.matches(entry.verdict().unwrap().digest), preview.standing())
    };
    for (number, user) in [(1, stranger), (2, worker), (3, worker)] {
        github.borrow_mut().pull(number).worker = Some(user.address());
    }
    let id = creator.open(issue_terms(false));
    stranger.act(id, enter(1));
    creator.perform(&Order::Act(ruled(id, 0))).unwrap();
    let seen = creator.case(id);
    assert_eq!(evidence_matches(id, 1), (Some(true), Standing::Pass));
    stranger.act(id, Action::Finalize);
    worker.act(id, enter(2));
    let case = creator.case(id);
    let rejected = &case.entries[0];
    assert_eq!((case.entry_status(rejected), rejected.sender), (EntryStatus::Rejected, stranger.address()));
    assert_eq!(
        (rejected.verdict(), rejected.pinned_pull().map(|it| &it.head)),
        (seen.entries[0].verdict(), seen.entries[0].pinned_pull().map(|it| &it.head))
    );

    // The contract is not told the entry, so a call for the rejected one must not reach the next.
    let agree = Step::new(id, None, Action::Agree { payout: Some(100) });
    for step in [
        Step { entry: Some(EntryName::Number(1)), ..agree.clone() },
        Step { seen: Some(Box::new(seen)), ..agree },
    ] {
        assert!(matches!(
            creator.perform(&Order::Act(step)),
            Err(Error::NotAllowed { .. } | Error::CaseChanged)
        ));
    }
    assert!(creator.case(id).entries[1].proposals.is_empty());

    let merged = creator.open(issue_terms(true));
    assert_eq!(worker.check(merged, enter(2)).refusal, Some(Refusal::PullAlreadyUsed.into()));
    worker.act(merged, enter(3));
    assert!(!creator.case(merged).is_merge_bounty());
    let sent = on.chain.sent_by(creator.address());
    assert_eq!(refusal(creator.perform(&Order::Act(ruled(merged, 100)))), Refusal::NotMerged);
    github.borrow_mut().pull(3).is_closed = true;
    assert_eq!(refusal(creator.perform(&Order::Act(ruled(merged, 100)))), Refusal::PullClosed);
    // Today's rules would not count a merge from before the case.
    *github.borrow_mut().pull(3) =
        crate::github::Pull { merged_at: Some(1), pushes: 1, ..Default::default() };
    assert_eq!(refusal(creator.perform(&Order::Act(ruled(merged, 100)))), Refusal::MergedOtherCommit);
    assert_eq!(on.chain.sent_by(creator.address()), sent);
    github.borrow_mut().pull(3).pushes = 0;
    creator.perform(&Order::Act(ruled(merged, 100))).unwrap();
    assert_eq!(evidence_matches(merged, 1), (Some(true), Standing::Pass));
}

#[test]
fn what_it_cannot_do_is_refused_by_name() {
    let Deployed { creator, .. } = Deployed::new();
    let id = creator.open(issue_terms(false));
    assert_eq!(creator.case(id).terms.dispute_window, Some(DAY));
    let hire = |terms: Terms| terms.assigned_to(Some(Address::repeat_byte(9)));
    let own = |evidence, due| {
        let part = MilestoneTerms { evidence, due, ..MilestoneTerms::new("All".into(), "Done".into(), 100) };
        open(hire(Terms { milestones: vec![part], ..terms() }))
    };
    let anywhere = Terms { any_repository: true, repository: String::new(), ..issue_terms(false) };
    for (order, what) in [
        (own(Some(escrow::EvidenceKind::Url), None), "its own kind of evidence"),
        (own(None, Some(escrow::limits::LATEST_DEADLINE)), "give a milestone a due date"),
        (open(hire(anywhere)), "outside its source's repository"),
        (act(id, Action::ExtendMilestone { due: 1 }), "extend a milestone's due date"),
        (open(Terms { branch: "v2".into(), ..issue_terms(false) }), "name a branch"),
        (open(Terms { repository: "acme/other".into(), ..issue_terms(false) }), "name a repository"),
        (act(id, Action::Drop), "drop a claim"),
        (act(id, Action::Amend(Box::new(terms()))), "amend a case"),
        (act(id, Action::Extend { deadline: 1 }), "extend a deadline"),
        (act(id, Action::Record), "record a merge"),
        (act(id, Action::Award { url: "#1".into(), percent: 100 }), "award a case"),
        (Order::link("https://gist.github.com/dev1/abc"), "link a GitHub account"),
    ] {
        let message = creator.perform(&order).unwrap_err().to_string();
        assert!(message.contains(what) && message.contains("deploy the contract anew"), "{message}");
    }
    assert!(creator.read(async |contract| contract.has_other_rules().await));
    assert_eq!(creator.read(async |contract| contract.link(1).await), Default::default());
}

#[test]
fn a_docket_that_was_saved_in_its_first_format_opens_whole() {
    let on = Deployed::new();
    on.worker.act(on.creator.open(terms()), submit());
    on.creator.open(terms());
    let view =
        |call| on.creator.read(async |contract| contract.client().read(contract.address(), &call).await);
    let (page, overview) =
        (view(abi::query::page(None, 10).call), view(Method::GetOverview.call(Vec::new())));
    let saved = Map::new()
        .with("rows", page.get("rows").unwrap().clone())
        .with("sequence", overview.get("sequence").unwrap().clone())
        .with("overview", overview)
        .with("unread", 0u64)
        .with("stale", Vec::<u64>::new().to_value())
        .with("synced_at", 5u64);
    let text = base64::engine::general_purpose::STANDARD.encode(calldata::encode(&Value::from(saved)));
    let docket = Docket::load(&format!("docket.1.{text}")).unwrap();
    assert_eq!((docket.rows(), docket.has_other_rules()), (on.docket().rows(), true));
    assert_eq!(
        docket.rows().iter().map(|row| (row.entries, row.is_open(5))).collect::<Vec<_>>(),
        [(0, true), (1, false)]
    );
    let again = Docket::load(&docket.save()).unwrap();
    assert_eq!(
        (again.rows(), again.overview(), again.save()),
        (docket.rows(), docket.overview(), docket.save())
    );
    assert_eq!((docket.revision(), again.revision()), (1, 0), "only the first format is worth saving again");
}

#[test]
fn entries_outlast_the_timeline_and_a_refund_is_not_guessed_once_a_funder_has_left() {
    let on = Deployed::new();
    let Deployed { creator, funder, worker, stranger, .. } = &on;
    let part = |title: &str| MilestoneTerms::new(title.into(), "Say done".into(), 50);
    let id = creator.open(Terms { milestones: ["One", "Two"].map(part).into(), ..terms() });
    funder.perform(&fund(id)).unwrap();
    for (number, percent) in [(1, 60), (2, 0)] {
        worker.perform(&Order::Act(Step::new(id, Some(number), submit()))).unwrap();
        creator.perform(&Order::Act(Step { milestone: Some(number), ..ruled(id, percent) })).unwrap();
        on.pass(DAY);
        creator.perform(&Order::Act(Step::new(id, Some(number), Action::Finalize))).unwrap();
    }
    assert_eq!(on.total(creator, Purpose::Refund), GEN / 5);
    funder.act(id, Action::Leave);
    assert_eq!((on.total(creator, Purpose::Refund), on.total(worker, Purpose::Pay)), (0, 3 * GEN / 5));

    let tip = abi::call(&Command::act(id, None, Action::Tip)).encode(calldata::MethodKey::Legacy);
    let (from, to, data) = (stranger.address(), on.chain.contract.get(), alloy_primitives::Bytes::from(tip));
    for _ in 0..120 {
        on.chain.call("sandbox_sendAs", json!([{ "from": from, "to": to, "data": data, "value": "0x1" }]));
    }
    let case = creator.case(id);
    let entries: Vec<_> =
        case.entries.iter().map(|it| (case.entry_status(it), it.sender, it.verdicts.len())).collect();
    assert_eq!((case.tips, case.timeline.len()), (120, 120));
    assert_eq!(
        entries,
        [EntryStatus::PartiallyPaid, EntryStatus::Rejected].map(|it| (it, worker.address(), 1))
    );
}

#[test]
fn a_deadline_starts_no_cancellation_and_does_not_end_the_time_for_a_verdict() {
    let on = Deployed::new();
    let id = on.creator.open(Terms { deadline: Some(on.chain.now() + DAY), ..terms() });
    on.worker.act(id, submit());
    on.pass(40 * DAY);
    on.offers_agree(id);
    on.chain.call("sandbox_ruleByHand", json!([{ "revision": "More" }]));
    on.creator.act(id, Action::Evaluate);
    let (case, now) = (on.creator.case(id), on.chain.now());
    assert_eq!((case.cancellation(now), case.refund_due(now)), (None, None));
    on.is(id, Status::NeedsRevision);
    on.worker.act(id, submit());
    on.creator.perform(&Order::Act(ruled(id, 100))).unwrap();
    on.creator.act(id, Action::Finalize);
    on.is(id, Status::Paid);
}
