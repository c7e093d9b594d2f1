//! Calls on a case with several entries, and what the outbox reads on GitHub for them.

use std::cell::RefCell;
use std::rc::Rc;

use alloy_primitives::Address;
use client::FailureKind;
use escrow::limits::DAY;
use escrow::{Action, ActionKind, CaseId, Command, EntryStatus, Proof, Refusal, Terms};
use judge::Standing;
use sandbox::NodeKind;
use serde_json::json;
use workflow::next_step::entry_note;
use workflow::outbox::{Doubt, EntryName, Error, Order, Step};

use crate::chain::Chain;
use crate::github::{GitHub, REPOSITORY_ID, enter, issue_terms, link};
use crate::home::{GEN, User, act, open, refusal, ruled, terms};

const OTHER_JURORS: [Address; 3] =
    [Address::repeat_byte(7), Address::repeat_byte(8), Address::repeat_byte(9)];

struct Race {
    chain: Rc<Chain>,
    github: Rc<RefCell<GitHub>>,
    creator: User,
    /// Each is named in the pull request of their number, counted from 1.
    workers: [User; 2],
}

impl Race {
    fn new() -> Self {
        let chain = Chain::new(NodeKind::Sandbox);
        let (github, workers) = (GitHub::behind(&chain), [2, 3].map(|n| User::new(&chain, n)));
        for (worker, number) in workers.iter().zip(1..) {
            github.borrow_mut().pull(number).worker = Some(worker.address());
        }
        Self { creator: User::new(&chain, 1), chain, github, workers }
    }

    /// A case on which both have entered.
    fn start(&self, terms: Terms) -> CaseId {
        let id = self.creator.open(terms);
        self.workers.iter().zip(1..).for_each(|(worker, number)| drop(worker.act(id, enter(number))));
        id
    }

    fn merge(&self, number: u64) {
        self.github.borrow_mut().pull(number).merged_at = Some(self.chain.now());
    }
}

fn on(name: &str, step: Step) -> Order {
    Order::Act(Step { entry: Some(name.parse().unwrap()), ..step })
}

fn award(url: &str, percent: u8) -> Action {
    Action::Award { url: url.into(), percent }
}

#[test]
fn an_entry_is_named_by_its_number_or_by_its_link_as_people_paste_it() {
    let race = Race::new();
    let id = race.start(issue_terms(true));
    let case = race.creator.case(id);
    for name in ["2", "entry 2", "#2", "acme/widget#2", " https://github.com/Acme/Widget/pull/2/files?w=1 "] {
        assert_eq!(name.parse::<EntryName>().unwrap().find(&case, None).map(|it| it.number), Ok(2), "{name}");
    }
    for name in ["3", "#3", "nonsense"] {
        let order = on(name, Step::new(id, None, Action::Evaluate));
        assert_eq!(refusal(race.creator.perform(&order)), Refusal::EntryNotFound, "{name}");
    }
    race.merge(2);
    race.creator.perform(&on("#2", ruled(id, 100))).unwrap();
    assert_eq!(race.creator.case(id).milestones[0].front_runner(), Some(2));
}

#[test]
fn a_call_is_refused_if_the_terms_or_the_roster_are_not_those_that_were_seen() {
    let Race { creator, workers: [worker, _], chain, .. } = Race::new();
    let id = creator.open(terms());
    let seen = worker.case(id);
    creator.act(id, Action::Amend(Box::new(Terms { criteria: "Much more".into(), ..terms() })));
    let claim = Step::new(id, None, Action::Claim);
    for step in [Step { seen: Some(Box::new(seen)), ..claim.clone() }, Step { revision: Some(0), ..claim }] {
        assert_eq!(refusal(worker.perform(&Order::Act(step))), Refusal::TermsChanged);
    }

    let run = creator.start();
    let seat_others = || drop(chain.call("sandbox_setJurors", json!([OTHER_JURORS])));
    run.while_asked.set(Some(Box::new(seat_others)));
    let error = run.perform(&open(terms())).unwrap().unwrap_err();
    assert!(error.leaves_credit());
    assert_eq!(refusal(Err(error)), Refusal::RosterChanged);
}

#[test]
fn the_repository_is_looked_up_before_funding_and_an_outage_does_not_stop_that() {
    let Race { creator, github, .. } = Race::new();
    let target = |terms| {
        let terms = creator.case(creator.open(terms)).case.terms;
        (terms.repository_id, terms.branch)
    };
    assert_eq!(target(issue_terms(true)), (Some(REPOSITORY_ID), "trunk".into()));
    assert_eq!(
        target(Terms { branch: "v2".into(), ..issue_terms(false) }),
        (Some(REPOSITORY_ID), "v2".into())
    );
    assert_eq!(target(issue_terms(false)), (None, String::new()));

    let misspelt = Terms { repository: "acme/wigdet".into(), ..issue_terms(true) };
    assert_eq!(refusal(creator.perform(&open(misspelt))), Refusal::RepositoryNotFound);
    github.borrow_mut().is_down = true;
    assert_eq!(target(issue_terms(true)), (None, String::new()));

    let (run, began) = (creator.start(), creator.chain.now());
    run.github_hangs.set(true);
    let proposal = run.line.run(run.outbox.propose(&run, &run.contract, &open(issue_terms(true))));
    assert_eq!(proposal.unwrap().unwrap().opens.unwrap().repository_id, None);
    assert!(creator.chain.now() - began <= 5);
}

#[test]
fn an_opening_is_the_same_call_whatever_github_and_the_roster_say_by_its_repeat() {
    let Race { creator, github, chain, .. } = Race::new();
    creator.start().perform_in_silence(&open(issue_terms(true)));
    github.borrow_mut().is_down = true;
    chain.call("sandbox_setJurors", json!([OTHER_JURORS]));
    assert!(creator.perform(&open(issue_terms(true))).unwrap().is_earlier);
    assert_eq!(creator.escrowed(), GEN);
}

#[test]
fn an_opening_that_an_earlier_version_left_unreported_stops_the_same_payment() {
    let Race { creator, .. } = Race::new();
    creator.start().perform_in_silence(&open(Terms { title: "As it was then spelt out".into(), ..terms() }));
    creator.texts.borrow_mut().values_mut().for_each(|text| *text = text.replace(r#""OPEN""#, "null"));
    assert!(matches!(creator.perform(&open(terms())), Err(Error::Doubt(Doubt::Unknown { .. }))));
}

#[test]
fn an_amendment_that_moves_the_work_is_looked_up_too() {
    let Race { creator, .. } = Race::new();
    let id = creator.open(Terms { evidence: escrow::EvidenceKind::Pull, ..terms() });
    let amend = |repository: &str| {
        let terms = Terms { repository: repository.into(), ..creator.case(id).case.terms };
        creator.perform(&act(id, Action::Amend(Box::new(terms))))
    };
    amend("acme/widget").unwrap();
    assert_eq!(creator.case(id).target.as_ref().map(|target| target.repository_id), Some(REPOSITORY_ID));
    assert_eq!(refusal(amend("acme/gone")), Refusal::RepositoryNotFound);
}

#[test]
fn a_merge_is_recorded_by_one_transaction_or_else_by_a_second_when_validators_disagree() {
    let race = Race::new();
    let (creator, id) = (&race.creator, race.start(issue_terms(true)));
    let sent = || race.chain.sent_by(creator.address()) - 1;
    assert_eq!((refusal(creator.perform(&on("1", ruled(id, 100)))), sent()), (Refusal::NotMerged, 0));

    race.merge(1);
    let run = creator.start();
    // The leader's word for the judging; a record asks no model.
    race.chain.call(
        "sandbox_setLeader",
        json!([{ "answer": r#"{"decision":"APPROVE","score":100,"payout_percent":100,"reason":"Mine"}"# }]),
    );
    let Err(Error::Failed { failure, .. }) =
        run.perform(&on("1", Step::new(id, None, Action::Evaluate))).unwrap()
    else {
        panic!()
    };
    race.chain.call("sandbox_setLeader", json!([null]));
    assert!(
        failure.kind == FailureKind::NoConsensus && failure.message.contains("was recorded"),
        "{failure:?}"
    );
    let case = creator.case(id);
    assert_eq!((case.entry_status(&case.entries[0]), sent()), (EntryStatus::Merged, 2));

    race.merge(2);
    creator.perform(&on("2", ruled(id, 100))).unwrap();
    assert_eq!((creator.case(id).entries[1].merge.is_some(), sent()), (true, 3));
}

#[test]
fn a_merge_a_closing_and_a_hiding_reach_the_chain_though_no_verdict_can_come() {
    let race = Race::new();
    let (creator, id) = (&race.creator, race.start(Terms { checks_must_pass: true, ..issue_terms(true) }));
    race.merge(1);
    race.github.borrow_mut().pull(1).has_pending_checks = true;
    race.github.borrow_mut().pull(2).is_closed = true;
    for (name, expected) in [("1", Refusal::ChecksPending), ("2", Refusal::PullClosed)] {
        let before = race.chain.sent_by(creator.address());
        // Only the first try has anything to record, so the second is not sent.
        for _ in 0..2 {
            assert_eq!(refusal(creator.perform(&on(name, ruled(id, 100)))), expected);
        }
        assert_eq!(race.chain.sent_by(creator.address()), before + 1);
    }
    race.github.borrow_mut().is_hidden = true;
    creator.perform(&on("1", Step::new(id, None, Action::Record))).unwrap();
    let entries = creator.case(id).entries;
    assert!(
        entries[0].merge.is_some() && entries[0].unreadable_at.is_some() && entries[1].closed_at.is_some()
    );
}

#[test]
fn an_entry_that_is_merged_in_its_hearing_says_that_its_payee_can_start_again() {
    let race = Race::new();
    let (id, worker) = (race.start(issue_terms(true)), &race.workers[0]);
    let says_so = || {
        let case = worker.case(id);
        entry_note(&case, &case.entries[0], race.chain.now()).contains("submit it again")
    };
    worker.act(id, Action::Escalate { grounds: "It was taken.".into() });
    assert!(!says_so());
    race.chain.pass_ms(DAY * 1000);
    race.merge(1);
    worker.act(id, Action::Record);
    assert!(says_so());
    worker.act(id, enter(1));
    assert!(!says_so());
    let case = worker.case(id);
    assert_eq!(case.entry_status(&case.entries[2]), EntryStatus::Merged);
}

#[test]
fn an_award_by_link_is_not_sent_once_the_link_is_an_entry_or_has_a_rival() {
    let race = Race::new();
    for entered in [1, 2] {
        let id = race.creator.open(issue_terms(true));
        let run = race.creator.start();
        let worker = &race.workers[entered as usize - 1];
        run.while_asked.set(Some(Box::new(move || drop(worker.act(id, enter(entered))))));
        assert_eq!(run.perform(&act(id, award("#1", 100))).unwrap().unwrap_err(), Error::CaseChanged);
    }
    let id = race.creator.open(issue_terms(true));
    race.creator.act(id, award("#1", 100));
    assert_eq!(race.creator.case(id).entries[0].paid, GEN);
}

#[test]
fn accepting_a_payout_does_not_go_through_as_paying_another() {
    let race = Race::new();
    let (creator, worker) = (&race.creator, &race.workers[0]);
    let id = creator.open(issue_terms(false));
    worker.act(id, enter(1));
    creator.perform(&Order::Act(ruled(id, 60))).unwrap();
    let seen = creator.case(id);
    let offers = seen.offers(creator.address(), race.chain.now());
    let offer = offers.iter().find(|offer| offer.kind == ActionKind::Finalize).unwrap();
    let finalize = Order::Act(Step::offered(&seen, offer, Action::Finalize));
    worker.act(id, Action::Finalize);
    assert_eq!(creator.perform(&finalize).unwrap_err(), Error::CaseChanged);
    assert_eq!(creator.case(id).entries[0].paid, 0);
}

#[test]
fn asking_to_cancel_does_not_go_through_as_ending_the_case() {
    let race = Race::new();
    let id = race.creator.open(terms());
    race.workers[0].act(id, Action::Claim);
    let run = race.creator.start();
    run.while_asked.set(Some(Box::new(|| drop(race.workers[0].act(id, Action::Drop)))));
    assert_eq!(run.perform(&act(id, Action::Cancel)).unwrap().unwrap_err(), Error::CaseChanged);
}

#[test]
fn an_interrupted_step_is_reported_and_does_not_move_on_to_the_next_entry() {
    let race = Race::new();
    let id = race.start(issue_terms(false));
    for name in ["1", "2"] {
        race.creator.perform(&on(name, ruled(id, 0))).unwrap();
    }
    race.chain.call("sandbox_advanceTime", json!([8 * DAY]));
    race.creator.start().perform_in_silence(&act(id, Action::Finalize));
    assert!(race.creator.act(id, Action::Finalize).is_earlier);
    assert_eq!(race.creator.case(id).milestones[0].race.live, 1);

    let id = race.creator.open(issue_terms(true));
    race.workers[0].start().perform_in_silence(&act(id, enter(1)));
    assert!(race.workers[0].act(id, enter(1)).is_earlier);
}

#[test]
fn linking_pays_what_was_held_and_the_ledger_shows_it() {
    let Race { creator, workers: [worker, _], github, chain } = Race::new();
    github.borrow_mut().pull(1).worker = None;
    creator.act(creator.open(issue_terms(true)), award(&link(1), 100));
    let held = || creator.read(async |contract| contract.link(101).await);
    assert_eq!((held().link.held, held().holds.len()), (GEN, 1));

    let order = Order::link("https://gist.github.com/dev1/abc");
    assert_eq!(refusal(worker.perform(&order)), Refusal::GistMismatch);
    let chain_id = worker.read(async |contract| contract.client().node().await).chain_id;
    github.borrow_mut().gist =
        normalize::link_text("dev1", worker.address(), chain_id, chain.node.contract());
    worker.perform(&order).unwrap();
    assert_eq!((held().link.held, held().link.address), (0, Some(worker.address())));

    worker.perform(&Order::plain(Command::Withdraw)).unwrap();
    let rows = worker.read(async |contract| contract.ledger(worker.address()).await);
    assert_eq!(rows.iter().map(|row| row.line.change_for(worker.address())).sum::<i128>(), GEN as i128);
    assert_eq!(rows[0].work_url, link(1));
}

#[test]
fn a_check_reports_what_only_the_chain_knows() {
    let race = Race::new();
    let (creator, worker) = (&race.creator, &race.workers[0]);
    let said = |id| {
        let check = worker.check(id, enter(1));
        (check.standing(), check.refusal.map(|reason| reason.refusal().unwrap()))
    };
    let failing = |refusal| (Standing::Fail, Some(refusal));
    let [revised, second, closed] = [(); 3].map(|()| creator.open(issue_terms(false)));
    assert_eq!(said(revised), (Standing::Pass, None));

    creator.act(closed, Action::Cancel);
    assert_eq!(said(closed), failing(Refusal::NotAcceptingProof));
    worker.act(revised, enter(1));
    race.chain.call("sandbox_ruleByHand", json!([{ "revision": "More" }]));
    worker.act(revised, Action::Evaluate);
    assert_eq!(said(revised), failing(Refusal::AlreadyJudged));
    race.github.borrow_mut().pull(1).pushes = 1;
    assert_eq!(said(revised), (Standing::Pass, None));

    worker.act(revised, enter(1));
    creator.act(revised, award("", 100));
    assert_eq!(said(second), failing(Refusal::PullAlreadyUsed));

    // What a fact shows is not said twice.
    let anothers = worker.check(second, Action::Submit(Proof { url: "#2".into(), text: String::new() }));
    assert_eq!((anothers.standing(), anothers.refusal), (Standing::Fail, None));
    let merge_bounty = creator.open(issue_terms(true));
    race.workers[1].act(merge_bounty, enter(2));
    assert_eq!(race.workers[1].check(merge_bounty, enter(2)).refusal, Some(Refusal::AlreadyEntered.into()));
}
