//! A contract that replaces another: of format 1, in a chain, broken, or named by a stranger.

use std::cell::RefCell;
use std::rc::Rc;

use alloy_primitives::{Address, U256, keccak256};
use alloy_signer::SignerSync;
use alloy_signer_local::PrivateKeySigner;
use calldata::Call;
use client::{Account, Contract, Deployment, Gap, GapCause, Lineage, Until, Write};
use escrow::limits::DAY;
use escrow::{Action, CaseId, Command, Grading, Refusal, Setup, Terms, Wei, limits};
use sandbox::NodeKind;
use serde_json::json;
use workflow::outbox::{Order, Step, Withdrawal};
use workflow::succession;

use crate::chain::Chain;
use crate::format_1::RELEASED;
use crate::github::{GitHub, enter, issue_terms, link};
use crate::home::{GEN, User, act, open, refusal, ruled, submit, terms};
use crate::line::{Fault, Target};

const JURORS: [Address; 3] = [Address::repeat_byte(7), Address::repeat_byte(8), Address::repeat_byte(9)];
const NOBODY: Address = Address::repeat_byte(0x99);

fn deployment(code: &[u8], predecessor: Option<Address>) -> Deployment<'_> {
    Deployment { code, loader: artifacts::LOADER, jurors: &JURORS, treasury: JURORS[0], predecessor }
}

/// Deploys it, and makes it the contract that users talk to.
pub(crate) fn deploy(owner: &User, code: &[u8], predecessor: Option<Address>) -> Address {
    let run = owner.start();
    let deployed =
        run.line.run(run.outbox.deploy(&run, &deployment(code, predecessor), None)).unwrap().unwrap();
    let address = deployed.address;
    run.outbox.acknowledge_deployment(deployed);
    owner.chain.contract.set(address);
    address
}

pub(crate) fn succeed(owner: &User) -> Address {
    deploy(owner, artifacts::CONTRACT, Some(owner.chain.contract.get()))
}

/// Sends it with none of our checks, and gives the contract.
fn send(user: &User, write: Write) -> Address {
    user.read(async |contract| {
        let (client, account) = (contract.client(), Account::Key(user.key.clone()));
        let quote = client.quote(user.address(), write).await?;
        let mut record = client.submit(&account, &quote, None, &|_| Ok(())).await?;
        client.follow(&mut record, Until::Done, &|_| ()).await?;
        record.result()?;
        Ok(record.contract.unwrap())
    })
}

/// Puts a contract on the chain through the loader, and leaves it to be set up.
fn upload(user: &User, code: &[u8]) -> Address {
    let args = vec![(code.len() as u64).into(), keccak256(code).as_slice().into()];
    let address = send(user, Write::deploy(artifacts::LOADER, args));
    send(user, Write::call(address, Call::new("put", vec![0u64.into(), code.into()])));
    send(user, Write::call(address, Call::new("activate", Vec::new())))
}

/// A contract whose deployer has replaced its code with some that cannot run, as a Studio lets them.
fn broken(owner: &User) -> Address {
    let (address, code) = (deploy(owner, artifacts::CONTRACT, None), "# not wasm");
    // Only a finalized deployment can be replaced.
    owner.chain.pass_ms(DAY * 1000);
    owner.chain.call("eth_chainId", json!([]));
    let nonce =
        U256::from(owner.chain.call("gen_getContractNonce", json!([address.to_string()])).as_u64().unwrap());
    let message =
        keccak256([address.as_slice(), &nonce.to_be_bytes::<32>(), keccak256(code).as_slice()].concat());
    let signer: PrivateKeySigner = owner.key.export().parse().unwrap();
    let signature = signer.sign_message_sync(message.as_slice()).unwrap().to_string();
    owner.chain.call("sim_upgradeContractCode", json!([address.to_string(), code, signature]));
    address
}

fn naming(predecessor: Address) -> Setup {
    Setup { predecessor: Some(predecessor), ..Setup::new(&JURORS, JURORS[0]) }
}

fn lineage(user: &User) -> Lineage {
    user.read(Contract::lineage)
}

fn graded() -> Terms {
    Terms { grading: Grading::Graded, track_record_bonus: true, ..terms() }
}

/// Has the worker's entry judged at 100%.
fn judged(payer: &User, worker: &User, terms: Terms) -> CaseId {
    let id = payer.open(Terms { assignee: Some(worker.address()), ..terms });
    worker.act(id, Action::Claim);
    worker.act(id, submit());
    worker.perform(&Order::Act(ruled(id, 100))).unwrap();
    id
}

fn earn(payer: &User, worker: &User) {
    payer.act(judged(payer, worker, terms()), Action::Finalize);
}

fn withdraw_all(user: &User) -> Vec<(Address, Result<Wei, Refusal>)> {
    let run = user.start();
    let outcomes = run.line.run(run.outbox.withdraw_all(&run, &run.contract)).unwrap().outcomes;
    let sum = |(address, outcome): (_, workflow::outbox::Result<workflow::outbox::Sent>)| match outcome {
        Ok(mut sent) => {
            run.line.run(run.outbox.await_payout(&mut sent)).unwrap().unwrap();
            let sum = sent.entry.record.result().unwrap().as_u128().unwrap();
            run.outbox.acknowledge(sent);
            (address, Ok(sum))
        }
        Err(error) => (address, Err(error.reason().unwrap().refusal().unwrap())),
    };
    outcomes.into_iter().map(sum).collect()
}

#[test]
fn a_record_from_three_deployments_earns_the_bonus_and_all_their_credit_is_withdrawn() {
    for kind in [NodeKind::Sandbox, NodeKind::LegacyStudio] {
        let chain = Chain::new(kind);
        let [owner, worker, a, b, c] = [1, 2, 3, 4, 5].map(|n| User::new(&chain, n));
        let first = deploy(&owner, RELEASED, None);
        [&a, &b].into_iter().for_each(|payer| earn(payer, &worker));
        let second = succeed(&owner);
        earn(&c, &worker);
        let third = succeed(&owner);

        let line = lineage(&worker);
        let earlier: Vec<_> =
            line.earlier.iter().map(|it| (it.address, it.is_format_1(), it.is_confirmed)).collect();
        assert_eq!((earlier, line.gap), (vec![(second, false, false), (first, true, false)], None));
        let account = worker.read(async |contract| contract.account(worker.address()).await);
        assert_eq!((account.tasks_completed, account.total_earned, account.credit), (3, 3 * GEN, 0));

        let sent_before = chain.sent_by(worker.address());
        let id = judged(&a, &worker, graded());
        assert_eq!(worker.case(id).entries[0].verdict().unwrap().bonus, limits::BONUS_POINTS, "{kind}");
        // The scores are carried once, though both entering and judging ask for them.
        assert_eq!(chain.sent_by(worker.address()) - sent_before, 4);
        a.act(id, Action::Finalize);
        let scores = worker.read(async |contract| contract.scores(worker.address()).await);
        let cases: Vec<_> = scores.iter().map(|score| (score.contract, score.case)).collect();
        assert_eq!(cases, [(Some(first), 1), (Some(first), 2), (Some(second), 1), (None, 1)]);

        assert_eq!(withdraw_all(&worker), [(third, Ok(GEN)), (second, Ok(GEN)), (first, Ok(2 * GEN))]);
        assert_eq!(withdraw_all(&worker), [(third, Err(Refusal::NothingToWithdraw))]);
    }
}

#[test]
fn a_contract_with_no_kin_is_asked_nothing_about_them() {
    let user = User::new(&Chain::new(NodeKind::Sandbox), 1);
    let run = user.start();
    run.line.run(run.contract.overview()).unwrap().unwrap();
    run.line.requests.take();
    let reads = async {
        assert_eq!(run.contract.lineage().await, Ok(Lineage::default()));
        assert_eq!(succession::held_for(&run.contract, user.address()).await, Ok(Vec::new()));
    };
    run.line.run(reads).unwrap();
    assert_eq!(run.line.requests.take(), [""; 0]);
}

#[test]
fn a_broken_or_missing_predecessor_is_named_and_stops_nothing() {
    for kind in [NodeKind::LegacyStudio, NodeKind::Studio] {
        let chain = Chain::new(kind);
        let [owner, worker] = [1, 2].map(|n| User::new(&chain, n));
        for (address, cause) in [(broken(&owner), GapCause::Unreadable), (NOBODY, GapCause::Missing)] {
            let run = owner.start();
            let refused =
                run.line.run(run.outbox.deploy(&run, &deployment(artifacts::CONTRACT, Some(address)), None));
            assert!(refused.unwrap().unwrap_err().to_string().contains("predecessor's address"), "{kind}");

            let own =
                send(&owner, Write::deploy(artifacts::CONTRACT, abi::constructor(&naming(address)).args));
            chain.contract.set(own);
            assert_eq!(lineage(&worker).gap, Some(Gap { address, cause: cause.clone() }), "{kind}");
            owner.act(judged(&owner, &worker, graded()), Action::Finalize);
            let run = worker.start();
            let reads = async {
                let account = run.contract.account(worker.address()).await.unwrap();
                let scores = run.contract.scores(worker.address()).await.unwrap();
                let link = run.contract.link(101).await.unwrap();
                (account.credit, scores.len(), link.earlier, run.contract.was_read_alone())
            };
            assert_eq!(run.line.run(reads).unwrap(), (GEN, 1, None, true), "{kind} {cause:?}");
            assert_eq!(withdraw_all(&worker), [(own, Ok(GEN))]);
        }
    }
}

#[test]
fn a_loop_and_a_long_line_are_followed_only_so_far() {
    let owner = User::new(&Chain::new(NodeKind::Sandbox), 1);
    let own = upload(&owner, artifacts::CONTRACT);
    owner.chain.contract.set(send(&owner, Write::call(own, abi::initialize(&naming(own)))));
    assert_eq!(lineage(&owner).gap, Some(Gap { address: own, cause: GapCause::Loop }));
    owner.open(terms());
    assert_eq!(owner.read(async |contract| contract.account(owner.address()).await).tasks_created, 1);

    succeed(&owner);
    let line = lineage(&owner);
    assert_eq!((line.earlier.len(), line.gap), (1, Some(Gap { address: own, cause: GapCause::Loop })));
    (0..8).for_each(|_| _ = succeed(&owner));
    let line = lineage(&owner);
    assert_eq!((line.earlier.len(), line.gap), (8, Some(Gap { address: own, cause: GapCause::TooFar })));
}

#[test]
fn only_a_contract_that_names_this_one_can_succeed_it_and_then_no_case_opens() {
    let chain = Chain::new(NodeKind::Sandbox);
    let [owner, stranger] = [1, 2].map(|n| User::new(&chain, n));
    let retire = |successor| owner.perform(&Order::plain(Command::Retire(successor)));
    let (unrelated, old) = (chain.contract.get(), deploy(&owner, RELEASED, None));
    let middle = succeed(&owner);
    chain.contract.set(old);
    assert!(retire(middle).unwrap_err().to_string().contains("format-1 contract, which cannot be retired"));

    let impostor = deploy(&stranger, artifacts::CONTRACT, Some(middle));
    assert!(succession::unconfirmed(&lineage(&owner).earlier[0]).unwrap().contains("has not named"));
    let new = deploy(&stranger, artifacts::CONTRACT, Some(middle));
    chain.contract.set(middle);
    let id = owner.open(terms());
    for (successor, why) in
        [(middle, "itself"), (unrelated, "not name"), (old, "not name"), (NOBODY, "No ProofWorks")]
    {
        assert!(retire(successor).unwrap_err().to_string().contains(why), "{why}");
    }
    let successor = owner.read(async |contract| contract.check_successor(new).await);
    assert!(succession::retiring(owner.address(), successor)[1].contains(&stranger.address().to_string()));

    // A page that was open before, and so has not heard of it.
    let page = stranger.start();
    page.line.run(page.contract.overview()).unwrap().unwrap();
    retire(new).unwrap();
    let sent = chain.sent_by(stranger.address());
    let as_seen = Order::Open {
        terms: Box::new(terms()),
        reward: GEN,
        lengths: Default::default(),
        roster_revision: Some(0),
    };
    for outcome in [page.perform(&as_seen).unwrap(), stranger.perform(&open(terms()))] {
        assert!(outcome.as_ref().unwrap_err().to_string().contains(&new.to_string()));
        assert_eq!(refusal(outcome), Refusal::Retired);
    }
    assert_eq!(chain.sent_by(stranger.address()), sent);
    owner.act(id, Action::Cancel);

    let confirms = [new, impostor].map(|address| {
        chain.contract.set(address);
        lineage(&owner).earlier[0].is_confirmed
    });
    assert_eq!(confirms, [true, false]);
}

#[test]
fn an_upload_keeps_its_predecessor_through_interruptions_and_older_records_still_open() {
    let owner = User::new(&Chain::new(NodeKind::Testnet), 1);
    let old = owner.chain.contract.get();
    let first = owner.start();
    first.writes_left.set(12);
    let deployment = deployment(artifacts::CONTRACT, Some(old));
    assert!(first.line.run(first.outbox.deploy(&first, &deployment, None)).is_none());

    let run = owner.start();
    let unfinished = run.outbox.unfinished_deployment(owner.address()).unwrap().unwrap();
    assert_eq!((unfinished.predecessor, unfinished.treasury), (Some(old), Some(JURORS[0])));
    let address =
        run.line.run(run.outbox.deploy(&run, &deployment, unfinished.address)).unwrap().unwrap().address;
    assert_eq!(Some(address), unfinished.address);
    owner.chain.contract.set(address);
    assert_eq!(lineage(&owner).earlier[0].address, old);

    let before = json!({ "version": 2, "jurors": JURORS, "address": address }).to_string();
    owner.texts.borrow_mut().insert(format!("deployment/{}", owner.address()), before);
    let unfinished = run.outbox.unfinished_deployment(owner.address()).unwrap().unwrap();
    assert_eq!((unfinished.address, unfinished.predecessor), (Some(address), None));
}

/// The author of pull request 1 is linked to `author` in a first contract, and a successor has a bounty.
struct Linked {
    github: Rc<RefCell<GitHub>>,
    creator: User,
    author: User,
    stranger: User,
    id: CaseId,
}

impl Linked {
    /// `before` is done on the successor before the link is made.
    fn after(before: impl FnOnce(&Self)) -> Self {
        let chain = Chain::new(NodeKind::Sandbox);
        let (github, [creator, author, stranger]) =
            (GitHub::behind(&chain), [1, 2, 3].map(|n| User::new(&chain, n)));
        let (old, new) = (chain.contract.get(), succeed(&creator));
        github.borrow_mut().pull(1);
        let linked = Self { id: creator.open(issue_terms(true)), github, creator, author, stranger };
        before(&linked);
        let chain_id = linked.author.read(async |contract| contract.client().node().await).chain_id;
        linked.github.borrow_mut().gist =
            normalize::link_text("dev1", linked.author.address(), chain_id, old);
        chain.contract.set(old);
        linked.author.perform(&Order::link("https://gist.github.com/dev1/abc")).unwrap();
        chain.contract.set(new);
        linked
    }

    fn award(&self) {
        self.creator.act(self.id, Action::Award { url: link(1), percent: 100 });
    }

    fn judge(&self) {
        self.github.borrow_mut().pull(1).merged_at = Some(self.creator.chain.now());
        self.stranger.act(self.id, enter(1));
        self.stranger.perform(&Order::Act(ruled(self.id, 100))).unwrap();
    }

    fn credit(&self) -> Wei {
        self.author.read(async |contract| contract.credits(&[self.author.address()]).await)[0]
    }
}

#[test]
fn a_link_is_carried_before_an_entry_or_an_award_that_a_false_line_would_take() {
    for pay in [Linked::award, |it: &Linked| drop(it.stranger.act(it.id, enter(1)))] {
        let linked = Linked::after(|it| it.github.borrow_mut().pull(1).worker = Some(it.stranger.address()));
        pay(&linked);
        let entry = &linked.author.case(linked.id).entries[0];
        assert_eq!(entry.payee(), Some(linked.author.address()));
        assert!(entry.payees.iter().all(|member| member.address == linked.author.address()));
    }
}

#[test]
fn a_link_is_carried_before_finalizing_from_a_page_that_showed_none() {
    let linked = Linked::after(Linked::judge);
    linked.creator.chain.call("sandbox_advanceTime", json!([2 * DAY]));
    let seen = Some(Box::new(linked.stranger.case(linked.id)));
    let page = linked.stranger.start();
    page.line.run(page.contract.overview()).unwrap().unwrap();
    page.perform(&Order::Act(Step { seen, ..Step::new(linked.id, None, Action::Finalize) }))
        .unwrap()
        .unwrap();
    assert_eq!(linked.credit(), GEN);
}

#[test]
fn a_link_makes_its_address_a_party_but_is_not_sent_for_a_call_that_would_fail_anyway() {
    let linked = Linked::after(|it| drop(it.stranger.act(it.id, enter(1))));
    let Linked { author, stranger, id, .. } = &linked;
    let sent = stranger.chain.sent_by(stranger.address());
    assert!(stranger.perform(&act(*id, Action::Finalize)).is_err());
    assert_eq!(stranger.chain.sent_by(stranger.address()), sent);
    author.act(*id, Action::WithdrawSubmission);
    assert!(!author.case(*id).entries[0].is_live());
}

#[test]
fn held_pay_is_collected_by_withdrawing_by_finalizing_or_by_a_keeper() {
    let linked = Linked::after(Linked::award);
    let held = |user: &User| {
        user.read(async |it| {
            it.overview().await?;
            succession::held_for(it, user.address()).await
        })
    };
    assert_eq!((held(&linked.author)[0].1, held(&linked.stranger)), (GEN, Vec::new()));
    assert_eq!(withdraw_all(&linked.author), [(linked.author.chain.contract.get(), Ok(GEN))]);

    // This would have returned it to the funder.
    let linked = Linked::after(Linked::award);
    linked.creator.chain.call("sandbox_advanceTime", json!([181 * DAY]));
    linked.creator.act(linked.id, Action::Finalize);
    assert_eq!(linked.credit(), GEN);

    let linked = Linked::after(Linked::award);
    let run = linked.stranger.start();
    let keep = async {
        run.outbox.carry_for_held_pay(&run, &run.contract, &run.contract.case(linked.id).await.unwrap()).await
    };
    assert!(run.line.run(keep).unwrap());
    assert_eq!(linked.credit(), GEN);
}

#[test]
fn a_link_that_cannot_be_carried_keeps_nothing_from_being_sent() {
    let linked = Linked::after(|_| ());
    linked.github.borrow_mut().gist.clear();
    linked.award();
    assert_eq!(linked.author.case(linked.id).entries[0].hold.as_ref().map(|hold| hold.pay), Some(GEN));

    let linked = Linked::after(|_| ());
    let run = linked.creator.start();
    // The hex of `carry_link`.
    run.line.fail(Fault::EmptyReply, Target::Method("63617272795f6c696e6b"));
    run.perform(&act(linked.id, Action::Award { url: link(1), percent: 100 })).unwrap().unwrap();
    assert_eq!(linked.author.case(linked.id).entries[0].hold.as_ref().map(|hold| hold.pay), Some(GEN));
}

#[test]
fn unasked_an_earlier_contract_is_withdrawn_from_only_for_free() {
    for (kind, is_free) in [(NodeKind::Sandbox, true), (NodeKind::Studio, false)] {
        let user = User::new(&Chain::new(kind), 1);
        user.act(user.open(terms()), Action::Cancel);
        succeed(&user);
        let run = user.start();
        run.line.run(run.contract.overview()).unwrap().unwrap();
        let withdrawals = run.line.run(run.outbox.collect_earlier(&run, &run.contract)).unwrap();
        assert_eq!(matches!(withdrawals[..], [Ok(Withdrawal::Sent(_))]), is_free, "{withdrawals:?}");
        assert_eq!(matches!(withdrawals[..], [Ok(Withdrawal::NotWorthIt { credit: GEN, .. })]), !is_free);
    }
}
