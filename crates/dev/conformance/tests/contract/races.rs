//! Merge bounties, with the validators reading GitHub for themselves.

use escrow::{Act, EntryStatus, Purpose};
use simulator::{Answer, Forge, Pull, REPOSITORY_ID, Repository};

use crate::harness::*;
use crate::outside::{merge_bounty, model, pull};

const AUTHOR: u64 = 21;

fn on_entry(harness: &mut Harness, from: Address, entry: u32, action: Action) -> Result<Value, String> {
    result(&harness.send(from, &Command::Act(Act { entry: Some(entry), ..Act::new(1, None, action) }), 0))
}

fn statuses(harness: &Harness) -> Vec<EntryStatus> {
    let case = harness.case(1);
    case.entries.iter().map(|entry| case.entry_status(entry)).collect()
}

#[test]
fn the_merged_author_is_paid_after_review_whoever_sends_the_calls() {
    for mut harness in Harness::each() {
        let (mut forge, copier) = (Forge::default(), person(9));
        harness.open(merge_bounty());
        harness.answer(Answer::Pays(100));
        forge.put_pull(1, Pull::by(AUTHOR).naming(WORKER));
        forge.put_pull(2, Pull::by(22).naming(copier));
        harness.serve(&forge);
        harness.act(copier, 1, pull(2)).unwrap();
        harness.act(WORKER, 1, pull(1)).unwrap();
        assert_eq!(on_entry(&mut harness, copier, 1, Action::Evaluate), refused(Refusal::NotMerged));

        // The maintainer merges the third push, and puts their own address in the description.
        let now = harness.kit.time();
        forge.put_pull(1, Pull { head: 3, ..Pull::by(AUTHOR).naming(CREATOR).merged(now) });
        forge.put_pull(2, Pull { is_copy: true, ..Pull::by(22).naming(copier).merged(now) });
        harness.serve(&forge);
        assert_eq!(on_entry(&mut harness, copier, 1, Action::Evaluate), refused(Refusal::MergedAsCopy));
        on_entry(&mut harness, STRANGER, 2, Action::Evaluate).unwrap();
        assert_eq!(harness.case(1).entries[1].pinned_pull().unwrap().head, format!("{:040x}", 3));
        assert_eq!(harness.act(CREATOR, 1, Action::Finalize), refused(Refusal::RivalWaiting));
        harness.kit.advance(DAY);
        harness.act(STRANGER, 1, Action::Finalize).unwrap();
        assert_eq!(statuses(&harness), [EntryStatus::Closed, EntryStatus::Paid]);
        assert_eq!([WORKER, copier, CREATOR, STRANGER].map(|it| harness.withdraw(it)), [GEN, 0, 0, 0]);
    }
}

#[test]
fn pay_is_held_for_an_account_until_a_gist_for_this_contract_links_it() {
    for mut harness in Harness::each() {
        let (mut forge, now) = (Forge::default(), harness.kit.time());
        harness.open(merge_bounty());
        harness.answer(Answer::Pays(100));
        forge.put_pull(1, Pull::by(AUTHOR).merged(now));
        let gist = Command::Link(forge.add_gist(AUTHOR, WORKER, now));
        harness.serve(&forge);
        for (caller, action) in
            [(STRANGER, pull(1)), (STRANGER, Action::Evaluate), (CREATOR, Action::Finalize)]
        {
            harness.act(caller, 1, action).unwrap();
        }
        assert_eq!(
            (statuses(&harness), harness.ask(query::link(AUTHOR)).link.held),
            (vec![EntryStatus::Held], GEN)
        );

        let for_another = forge.clone();
        harness.kit.on_web(move |request, _| Ok(crate::outside::web(request, &for_another, STRANGER)));
        assert_eq!(result(&harness.send(STRANGER, &gist, 0)), refused(Refusal::GistMismatch));
        harness.serve(&forge);
        result(&harness.send(STRANGER, &gist, 0)).unwrap();
        assert_eq!((harness.withdraw(WORKER), harness.balance()), (GEN, 0));
        let rows = harness.ask(query::ledger(WORKER, 0)).rows;
        assert_eq!(
            rows.iter().map(|row| row.line.kind).collect::<Vec<_>>(),
            [Purpose::Pay, Purpose::Withdrawal]
        );
        assert_eq!((&rows[0].work_url, &rows[0].payees[..]), (&forge.url(1), &[WORKER][..]));
    }
}

#[test]
fn a_recorded_merge_outlasts_a_failed_judging_and_a_hidden_repository() {
    for mut harness in Harness::each() {
        let mut forge = Forge::default();
        harness.open(merge_bounty());
        forge.put_pull(1, Pull::by(AUTHOR).naming(WORKER));
        harness.serve(&forge);
        harness.act(WORKER, 1, pull(1)).unwrap();
        forge.pull(1).merged_at = Some(harness.kit.time());
        harness.serve(&forge);
        harness.kit.on_prompt(|prompt, _| model(prompt, Answer::Outage));
        harness.act(STRANGER, 1, Action::Record).unwrap();
        assert!(!harness.attempt(STRANGER, 1, Action::Evaluate).accepted);

        forge.repository().is_hidden = true;
        harness.serve(&forge);
        harness.act(CREATOR, 1, Action::Cancel).unwrap();
        assert_eq!(harness.act(WORKER, 1, Action::Evaluate), refused(Refusal::PullHidden));
        harness.kit.advance(3 * DAY);
        let escalate = Command::act(1, None, Action::Escalate { grounds: "It was merged.".into() });
        result(&harness.send(WORKER, &escalate, GEN / 10)).unwrap();
        harness.kit.advance(40 * DAY);
        harness.act(CREATOR, 1, Action::Cancel).unwrap();
        assert_eq!((harness.withdraw(WORKER), harness.withdraw(CREATOR)), (GEN + GEN / 10, 0));
    }
}

#[test]
fn whoever_takes_the_repositorys_name_after_funding_cannot_merge_for_it() {
    for mut harness in Harness::each() {
        let mut forge = Forge::default();
        harness.open(Terms { repository_id: Some(REPOSITORY_ID), branch: "main".into(), ..merge_bounty() });
        forge.repository().name = "acme/renamed".into();
        forge.repositories.insert(8, Repository::named("acme/widget"));
        forge.put_pull(1, Pull { repository_id: 8, ..Pull::by(22).merged(harness.kit.time()) });
        let honest = Proof { url: forge.put_pull(2, Pull::by(AUTHOR)), text: String::new() };
        harness.serve(&forge);
        assert_eq!(harness.act(STRANGER, 1, pull(1)), refused(Refusal::RepositoryMismatch));
        assert_eq!(harness.act(WORKER, 1, Action::Submit(honest)), Ok(()));
    }
}

#[test]
fn a_partial_payout_needs_agreement_on_its_criteria_and_leaves_the_others_open() {
    for mut harness in Harness::each() {
        let (mut forge, now) = (Forge::default(), harness.kit.time());
        harness.open(Terms { criteria: "It reads CSV\nIt reads JSON".into(), ..merge_bounty() });
        forge.put_pull(1, Pull::by(AUTHOR).naming(WORKER).merged(now));
        forge.put_pull(2, Pull::by(22).naming(STRANGER).merged(now));
        harness.serve(&forge);
        harness.act(WORKER, 1, pull(1)).unwrap();
        let meeting = |met| Answer::Meets { payout: 40, met };
        harness
            .kit
            .on_prompt(move |prompt, role| model(prompt, meeting(if role == Role::Leader { 2 } else { 1 })));
        assert!(!harness.attempt(WORKER, 1, Action::Evaluate).accepted);
        harness.answer(meeting(1));
        harness.act(WORKER, 1, Action::Evaluate).unwrap();
        harness.kit.advance(DAY);
        harness.act(WORKER, 1, Action::Finalize).unwrap();

        harness.kit.on_prompt(|prompt, _| {
            assert!(prompt.text.contains("It reads JSON") && !prompt.text.contains("It reads CSV"));
            model(prompt, Answer::Pays(100))
        });
        for (caller, action) in
            [(STRANGER, pull(2)), (STRANGER, Action::Evaluate), (CREATOR, Action::Finalize)]
        {
            harness.act(caller, 1, action).unwrap();
        }
        assert_eq!([WORKER, STRANGER].map(|it| harness.withdraw(it)), [GEN / 10 * 4, GEN / 10 * 6]);
    }
}

#[test]
fn no_call_that_carries_money_asks_the_validators() {
    for mut harness in Harness::each() {
        harness.kit.on_web(|request, _| panic!("{} was fetched", request.url));
        let receipt = harness.send(CREATOR, &Command::open(merge_bounty(), GEN), GEN);
        assert_eq!((result(&receipt), receipt.published.len()), (Ok(1u8.into()), 0));
    }
}
