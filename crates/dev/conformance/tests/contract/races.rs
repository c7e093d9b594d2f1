//! Merge bounties, with the validators reading GitHub for themselves.

use escrow::{Act, EntryStatus, MilestoneTerms, Purpose};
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

#[test]
fn a_zero_assignee_leaves_a_bounty_for_a_repository_waiting_for_a_merge() {
    for mut harness in Harness::each() {
        let terms = Map::new().with("title", "Fix it").with("criteria", "It works");
        let terms = terms.with("repository", "acme/widget").with("assignee", Address::ZERO);
        harness.write(CREATOR, &call!("open_case", terms), GEN).unwrap();
        assert!(harness.case(1).terms.is_merge_bounty());
    }
}

#[test]
fn what_a_false_worker_line_agreed_to_does_not_use_up_the_authors_work() {
    for mut harness in Harness::each() {
        let (mut forge, friend) = (Forge::default(), person(9));
        harness.open(merge_bounty());
        result(&harness.send(CREATOR, &Command::open(merge_bounty(), 100), 100)).unwrap();
        forge.put_pull(1, Pull::by(AUTHOR).naming(WORKER));
        forge.put_pull(2, Pull::by(22));
        harness.serve(&forge);
        harness.act(WORKER, 1, pull(1)).unwrap();

        // In the small case the maintainer's friend passes for the payee, and a rival makes the agreement wait.
        forge.pull(1).worker = Some(friend);
        harness.serve(&forge);
        harness.act(friend, 2, pull(1)).unwrap();
        harness.act(friend, 2, pull(2)).unwrap();
        let agree = Act { entry: Some(1), ..Act::new(2, None, Action::Agree { payout: Some(1) }) };
        for party in [friend, CREATOR] {
            result(&harness.send(party, &Command::Act(agree.clone()), 0)).unwrap();
        }
        harness.kit.advance(7 * DAY);
        forge.pull(1).merged_at = Some(harness.kit.time());
        let gist = Command::Link(forge.add_gist(AUTHOR, WORKER, harness.kit.time()));
        harness.serve(&forge);
        result(&harness.send(WORKER, &gist, 0)).unwrap();
        assert_eq!(harness.act(CREATOR, 2, Action::Finalize), refused(Refusal::NotEvaluated));

        harness.answer(Answer::Pays(100));
        harness.act(WORKER, 1, Action::Evaluate).unwrap();
        harness.act(CREATOR, 1, Action::Finalize).unwrap();
        assert_eq!(harness.withdraw(WORKER), GEN);
    }
}

#[test]
fn nobody_can_hide_work_by_entering_it_under_a_former_name_and_then_taking_that_name() {
    for mut harness in Harness::each() {
        let mut forge = Forge::default();
        harness.open(Terms { repository_id: Some(REPOSITORY_ID), branch: "main".into(), ..merge_bounty() });
        forge.repository().former_names.push("old/widget".into());
        forge.put_pull(1, Pull::by(AUTHOR).naming(WORKER).merged(harness.kit.time()));
        harness.serve(&forge);
        let link = Proof { url: "https://github.com/old/widget/pull/1".into(), text: String::new() };
        for sender in [STRANGER, WORKER] {
            harness.act(sender, 1, Action::Submit(link.clone())).unwrap();
            assert_eq!(harness.case(1).entries[0].url, forge.url(1));
        }
        forge.repository().former_names.clear();
        forge.repositories.insert(8, Repository::named("old/widget"));
        harness.serve(&forge);
        harness.answer(Answer::Pays(100));
        assert_eq!(harness.act(CREATOR, 1, Action::Evaluate), Ok(()));
    }
}

#[test]
fn junk_pays_the_jurors_once_from_a_bounty_that_only_a_rival_keeps_open() {
    for mut harness in Harness::each() {
        let text = |text: String| Action::Submit(Proof { url: String::new(), text });
        harness.open(Terms { reopen_on_rejection: false, ..bounty() });
        harness.answer(Answer::Pays(20));
        harness.act(WORKER, 1, done()).unwrap();
        for entry in 2..4 {
            harness.act(STRANGER, 1, text(format!("junk {entry}"))).unwrap();
            on_entry(&mut harness, STRANGER, entry, Action::Evaluate).unwrap();
            let appeal = Command::act(1, None, Action::Appeal { grounds: "It is junk.".into() });
            result(&harness.send(CREATOR, &appeal, GEN / 10)).unwrap();
            for juror in &JURORS[..2] {
                harness.act(*juror, 1, Action::Vote { payout: 0, reason: "It is.".into() }).unwrap();
            }
            on_entry(&mut harness, STRANGER, entry, Action::Finalize).unwrap();
        }
        assert_eq!(harness.case(1).held(), GEN / 100 * 98);
    }
}

#[test]
fn funding_and_leaving_moves_nothing_into_a_milestone_that_is_partly_paid() {
    for mut harness in Harness::each() {
        let mut forge = Forge::default();
        let half = |title: &str| MilestoneTerms::new(title.into(), "- One".into(), 50);
        harness.open(Terms { milestones: vec![half("First"), half("Second")], ..merge_bounty() });
        harness.answer(Answer::Pays(80));
        forge.put_pull(1, Pull::by(AUTHOR).naming(WORKER).merged(harness.kit.time()));
        harness.serve(&forge);
        for action in [pull(1), Action::Evaluate, Action::Finalize] {
            result(&harness.send(WORKER, &Command::act(1, Some(1), action), 0)).unwrap();
            harness.kit.advance(DAY);
        }

        result(&harness.send(STRANGER, &Command::act(1, None, Action::Fund), 60 * GEN)).unwrap();
        harness.act(STRANGER, 1, Action::Leave).unwrap();
        let held: Vec<Wei> = harness.case(1).milestones.iter().map(|milestone| milestone.held()).collect();
        assert_eq!((held, harness.credit(STRANGER)), (vec![GEN / 10, GEN / 2], 60 * GEN));
    }
}

#[test]
fn a_small_payment_for_a_pull_request_comes_off_a_larger_one_as_its_preview_says() {
    for mut harness in Harness::each() {
        let (mut forge, small) = (Forge::default(), GEN / 10);
        harness.open(merge_bounty());
        result(&harness.send(CREATOR, &Command::open(merge_bounty(), small), small)).unwrap();
        harness.answer(Answer::Pays(100));
        forge.put_pull(1, Pull::by(AUTHOR).naming(WORKER).merged(harness.kit.time()));
        harness.serve(&forge);
        for id in [1, 2] {
            harness.act(WORKER, id, pull(1)).unwrap();
            harness.act(WORKER, id, Action::Evaluate).unwrap();
        }
        harness.kit.advance(DAY);
        harness.act(CREATOR, 2, Action::Finalize).unwrap();

        let preview = harness.case(1).preview(0, Some(1), 100, harness.kit.time());
        let gain = |account| preview.lines.iter().map(|line| line.change_for(account) as Wei).sum::<Wei>();
        assert_eq!([WORKER, CREATOR].map(gain), [GEN - small, small]);
        harness.act(CREATOR, 1, Action::Finalize).unwrap();
        assert_eq!([WORKER, CREATOR].map(|account| harness.credit(account)), [GEN, small]);
    }
}
