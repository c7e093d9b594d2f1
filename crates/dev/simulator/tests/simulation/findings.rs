//! Rare turns that only a long run of the crowd meets, each played directly.

use escrow::{Action, Command, EvidenceKind, Outcome, Proof, Refusal, SourceKind, Terms};
use simulator::{Answer, Pull, Step, merge_bounty};

use crate::scene::*;

fn staked() -> Scene {
    let mut scene = Scene::with(Terms { stake_percent: 10, ..merge_bounty() });
    scene.pay(AUTHOR, 100, None, Action::Claim);
    scene
}

#[test]
fn junk_that_was_merged_first_and_hidden_does_not_outrun_approved_work() {
    for payout in [100, 60] {
        let mut scene = Scene::new();
        scene.enter(RIVAL).enter(AUTHOR).merge(1).merge(2).judge(2, payout);
        scene.simulation.forge.repository().is_hidden = true;
        scene.act(FUNDER, Some(1), Action::Record).wait(3);
        scene.pay(RIVAL, 100, Some(1), Action::Escalate { grounds: "It is hidden.".into() }).wait(30);

        assert_eq!(scene.send(RIVAL, 0, Some(1), Action::Finalize), Err(Refusal::NotFrontRunner));
        scene.finalize(2);
        assert_eq!(scene.credit(AUTHOR), REWARD * u128::from(payout) / 100);
    }
}

#[test]
fn a_stake_returns_when_its_entry_comes_to_pay_a_linked_address() {
    let mut scene = staked();
    scene.enter(AUTHOR);
    let now = scene.simulation.world.now;
    let gist = scene.simulation.forge.add_gist(account_of(AUTHOR), STRANGER, now);
    scene.take(&scene.simulation.step(STRANGER, Command::Link(gist))).unwrap();
    scene.simulation.forge.is_down = true;

    scene.act(AUTHOR, Some(1), Action::Record).act(AUTHOR, None, Action::Drop);
    assert_eq!(scene.credit(AUTHOR), 100);
}

#[test]
fn entering_anothers_pull_request_in_an_outage_neither_locks_nor_saves_a_stake() {
    let mut scene = staked();
    let url = scene.simulation.forge.add_pull(Pull::by(account_of(RIVAL)).naming(RIVAL));
    scene.simulation.forge.is_down = true;
    scene.act(AUTHOR, None, submit(&url)).simulation.forge.is_down = false;

    scene.act(STRANGER, Some(1), Action::Record).wait(8).act(STRANGER, None, Action::Release);
    assert_eq!((scene.credit(AUTHOR), scene.credit(FUNDER)), (0, 50));
}

#[test]
fn an_entry_that_turns_out_to_be_anothers_does_not_keep_its_sender_from_funding() {
    let mut scene = Scene::new();
    let url = scene.simulation.forge.add_pull(Pull::by(account_of(AUTHOR)).naming(AUTHOR));
    scene.simulation.forge.is_down = true;
    scene.act(STRANGER, None, submit(&url)).simulation.forge.is_down = false;
    scene.act(STRANGER, Some(1), Action::Record);

    assert_eq!(scene.send(STRANGER, 100, None, Action::Fund), Ok(Outcome::Done));
}

#[test]
fn a_link_that_a_revision_replaced_no_longer_names_the_entry() {
    let (title, criteria) = ("A page".into(), "It is there".into());
    let (source, evidence) = (SourceKind::Manual, EvidenceKind::Url);
    let mut scene = Scene::with(Terms { title, criteria, source, evidence, ..Terms::default() });
    let (first, second) = ("https://example.com/first", "https://example.com/second");
    scene.act(AUTHOR, None, submit(first)).answer(1, Answer::Revision);
    scene.act(AUTHOR, Some(1), Action::Resubmit(Proof { url: second.into(), text: String::new() }));

    let award = |url: &str| Action::Award { url: url.into(), percent: 100 };
    assert_eq!(scene.send(FUNDER, 0, None, award(first)), Err(Refusal::EntryNotFound));
    assert_eq!(scene.act(FUNDER, None, award(second)).credit(AUTHOR), REWARD);
}

#[test]
fn an_offer_is_refused_in_the_contracts_words_when_a_call_names_the_only_milestone() {
    let terms = Terms { must_be_merged: false, ..merge_bounty() };
    let mut scene = Scene::with(terms);
    scene.enter(AUTHOR);
    let step = scene.simulation.step(AUTHOR, Command::act(1, Some(1), submit(&simulator::pull_url(2))));

    let foreseen = scene.simulation.case(1).refusal_of(step.act().unwrap(), AUTHOR, step.now);
    assert_eq!(foreseen, Some(Refusal::MilestoneNotAcceptingProof));
    assert_eq!(scene.take(&step).err(), foreseen);
}

#[test]
fn a_lapsed_claim_does_not_keep_open_what_an_agreement_leaves() {
    let mut scene = Scene::new();
    scene.act(RIVAL, None, Action::Claim).wait(6).act(AUTHOR, None, Action::Claim).enter(AUTHOR).wait(2);

    for party in [FUNDER, AUTHOR] {
        scene.act(party, Some(1), Action::Agree { payout: Some(60) });
    }
    assert_eq!((scene.credit(AUTHOR), scene.credit(FUNDER)), (600, 400));
}

#[test]
fn pay_to_a_line_that_its_author_has_since_linked_counts_after_they_link_another_address() {
    let mut scene = Scene::new();
    let url = scene.simulation.forge.add_pull(Pull::by(account_of(AUTHOR)).naming(AUTHOR));
    let call = |scene: &mut Scene, case, action| {
        let mut step = scene.simulation.step_on(FUNDER, case, None, action);
        step.validators.answer = Answer::Pays(100);
        assert_eq!(scene.take(&step), Ok(Outcome::Done));
    };
    for reward in [300, REWARD] {
        let open = scene.simulation.step(FUNDER, Command::open(merge_bounty(), reward));
        scene.take(&Step { value: reward, ..open }).unwrap();
    }
    scene.simulation.forge.pull(1).merged_at = Some(scene.simulation.world.now);
    for case in 1..=3 {
        call(&mut scene, case, submit(&url));
        call(&mut scene, case, Action::Evaluate);
    }
    call(&mut scene, 2, Action::Finalize);
    for (address, case) in [(AUTHOR, 3), (STRANGER, 1)] {
        let now = scene.wait(1).simulation.world.now;
        let gist = scene.simulation.forge.add_gist(account_of(AUTHOR), address, now);
        scene.take(&scene.simulation.step(STRANGER, Command::Link(gist))).unwrap();
        call(&mut scene, case, Action::Finalize);
    }
    assert_eq!([AUTHOR, STRANGER, FUNDER].map(|it| scene.credit(it)), [REWARD, 0, 300]);
}
