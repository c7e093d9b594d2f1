//! Whatever happens to any one request of a paying write, repeating the command pays once and tells the truth.

use client::FailureKind;
use escrow::limits::DAY;
use escrow::{Action, Terms};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use sandbox::NodeKind;
use workflow::outbox::{Error, Order, Result};
use workflow::terms::Lengths;

use crate::chain::Chain;
use crate::home::{GEN, Report, Run, User, WalletMood, act, submit, terms};
use crate::line::{Fault, Target};

const SEED: u64 = 2027;

fn faults(random: &mut StdRng) -> [Fault; 12] {
    use Fault::*;
    let (request, reply, delay) =
        (random.gen_range(0..1000), random.gen_range(0..1000), random.gen_range(0..12));
    [
        KillBefore,
        KillAfter,
        DropRequest,
        DropReply,
        Duplicate,
        CutRequest(request),
        CutReply(reply),
        EmptyReply,
        TimeOut,
        Delay(delay),
        Refuse,
        Outage,
    ]
}

/// `open --deadline 14d`, whose call has another date at each run.
fn command(run: &Run<'_>) -> Option<Result<Report>> {
    let terms = Terms { deadline: Some(run.line.chain.now() + 14 * DAY), ..terms() };
    let lengths = Lengths { deadline: Some(14 * DAY), ..Lengths::default() };
    run.perform(&Order::Open { terms: Box::new(terms), reward: GEN, lengths, roster_revision: None })
}

/// Runs the command with something in its way, then repeats it until it is reported as done.
fn trial(user: &User, what: &str, random: &mut StdRng, sabotage: impl FnOnce(&Run<'_>)) {
    let before = user.escrowed();
    let paid = || (user.escrowed() - before) / GEN;
    let first = user.start();
    sabotage(&first);
    let told = command(&first);
    match &told {
        Some(Ok(_)) => assert_eq!(paid(), 1, "{what}: told that it was paid"),
        None | Some(Err(Error::Unsettled(_))) => {}
        Some(Err(Error::Failed { failure, .. })) if failure.kind == FailureKind::Unknown => {}
        Some(Err(error)) => assert_eq!(paid(), 0, "{what}: told that nothing was sent: {error}"),
    }
    let report = told.and_then(Result::ok).unwrap_or_else(|| {
        user.chain.pass_ms(random.gen_range(1000..200_000));
        let second = user.start();
        // What a gateway still holds arrives before, during or after the repeat.
        let held = first.line.held.take().into_iter().map(|(_, body)| (random.gen_range(0..10), body));
        second.line.held.replace(held.collect());
        let report = command(&second).unwrap().unwrap_or_else(|error| panic!("{what}: {error}"));
        second.line.deliver_held();
        report
    });
    first.line.deliver_held();
    assert_eq!(paid(), 1, "{what}");
    assert_eq!(u128::from(report.id()), before / GEN + 1, "{what}");
}

fn every_fault_at_every_request(kind: NodeKind, wallet: Option<WalletMood>) {
    let (chain, random) = (Chain::new(kind), &mut StdRng::seed_from_u64(SEED));
    let user = User::new(&chain, 1);
    user.wallet.set(wallet);
    // A page asks before it sends a second request to a wallet that never answered the first.
    user.overrules.set(wallet.is_some());
    let clean = user.start();
    command(&clean).unwrap().unwrap();
    let (requests, writes) = (clean.line.requests.take(), usize::MAX - clean.writes_left.get());
    assert!(requests.len() >= 4 && writes >= 4, "{requests:?}");
    for (number, request) in requests.iter().enumerate() {
        for fault in faults(random) {
            let what = format!("{fault:?} at request {number}, {request:.90}");
            trial(&user, &what, random, |run| run.line.fail(fault, Target::Number(number)));
            user.texts.borrow_mut().clear();
        }
    }
    for left in 0..writes {
        trial(&user, &format!("killed at write {left}"), random, |run| run.writes_left.set(left));
    }
}

#[test]
fn a_key_pays_once_on_the_sandbox() {
    every_fault_at_every_request(NodeKind::Sandbox, None);
}

#[test]
fn a_key_pays_once_on_a_legacy_studio() {
    every_fault_at_every_request(NodeKind::LegacyStudio, None);
}

#[test]
fn a_key_pays_once_on_a_studio() {
    every_fault_at_every_request(NodeKind::Studio, None);
}

#[test]
fn a_key_pays_once_on_a_testnet() {
    every_fault_at_every_request(NodeKind::Testnet, None);
}

#[test]
fn a_wallet_pays_once_on_the_sandbox() {
    every_fault_at_every_request(NodeKind::Sandbox, Some(WalletMood::Willing));
}

#[test]
fn a_wallet_pays_once_on_a_testnet() {
    every_fault_at_every_request(NodeKind::Testnet, Some(WalletMood::Willing));
}

#[test]
fn an_escalation_pays_its_bond_once_wherever_it_is_cut_off() {
    let chain = Chain::new(NodeKind::Testnet);
    let (creator, worker) = (User::new(&chain, 1), User::new(&chain, 2));
    let stuck = || {
        let id = creator.open(terms());
        worker.act(id, submit());
        chain.pass_ms(3 * DAY * 1000);
        act(id, Action::Escalate { grounds: "No verdict".into() })
    };
    let (order, clean) = (stuck(), worker.start());
    assert_eq!(clean.perform(&order).unwrap().unwrap().record.value, GEN / 10);
    let faults = [Fault::KillBefore, Fault::KillAfter, Fault::Outage];
    let trials =
        (0..clean.line.requests.borrow().len()).flat_map(|number| faults.map(|fault| (number, fault)));
    for ((number, fault), bonds) in trials.zip(2..) {
        let (order, first) = (stuck(), worker.start());
        first.line.fail(fault, Target::Number(number));
        if !matches!(first.perform(&order), Some(Ok(_))) {
            worker.perform(&order).unwrap();
        }
        let registry = worker.read(async |contract| contract.overview().await).registry;
        assert_eq!(
            (registry.deposits, registry.credits),
            (bonds * GEN / 10, 0),
            "{fault:?} at request {number}"
        );
    }
}
