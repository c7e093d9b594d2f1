//! What a call stores, and what it does with storage that it cannot read.

use alloy_primitives::B256;
use escrow::{MilestoneTerms, RecordKind, limits};
use simulator::Answer;

use crate::harness::*;

#[test]
fn a_record_that_cannot_be_read_stops_the_call_and_is_not_overwritten() {
    let mut harness = Harness::new(Dialect::V03);
    harness.write(WORKER, &call!("claim_task", 9u8), GEN).unwrap_err();
    let account = B256::new(RecordKind::Account.key(&[WORKER.as_slice()]));
    harness.kit.set_storage(harness.contract, account, &[2, 0, 0, 0, 0xff, 0xff]);
    let damaged = harness.kit.storage(harness.contract);
    assert_eq!(harness.kit.call(WORKER, harness.contract, &call!("claim_task", 9u8), 1).returned(), None);
    assert_eq!(harness.kit.storage(harness.contract), damaged);
}

#[test]
fn code_that_was_put_over_storage_of_format_1_leaves_it_alone() {
    let fixture = calldata::decode(include_bytes!("../../fixtures/storage-format-1.calldata")).unwrap();
    let mut harness = Harness::new(Dialect::V03);
    for (slot, bytes) in fixture.get("slots").unwrap().as_map().unwrap().iter() {
        harness.kit.set_storage(harness.contract, slot.parse().unwrap(), bytes.as_bytes().unwrap());
    }
    assert_eq!(harness.view(&query::overview().call), refused(Refusal::OtherFormat));
    assert_eq!(
        result(&harness.send(CREATOR, &Command::open(bounty(), GEN), GEN)),
        refused(Refusal::OtherFormat)
    );
}

#[test]
fn a_tip_on_a_case_with_the_longest_texts_does_not_store_them_again() {
    let longest = |characters| "𝔘".repeat(characters);
    let milestone = MilestoneTerms::new(longest(limits::TITLE_CHARS), longest(limits::CRITERIA_CHARS), 5);
    let mut harness = Harness::new(Dialect::V03);
    let (description, milestones) = (longest(limits::DESCRIPTION_CHARS), vec![milestone; limits::MILESTONES]);
    let id = harness.open(Terms { description, milestones, ..bounty() });
    harness.answer(Answer::Pays(100));
    let work = Action::Submit(Proof { url: String::new(), text: longest(limits::PROOF_TEXT_CHARS) });
    for (caller, action) in [(WORKER, work), (WORKER, Action::Evaluate), (CREATOR, Action::Finalize)] {
        result(&harness.send(caller, &Command::act(id, Some(1), action), 0)).unwrap();
    }

    let before = harness.kit.storage(harness.contract);
    let tip = harness.send(STRANGER, &Command::act(id, None, Action::Tip), GEN);
    let after = harness.kit.storage(harness.contract);
    let changed = after.iter().filter(|(slot, bytes)| before.get(*slot) != Some(bytes));
    assert_eq!(result(&tip), Ok(Value::Null));
    assert!(changed.map(|(_, bytes)| bytes.len()).sum::<usize>() < 10_000);
    // Fuel counts each byte that passes to or from storage, and the texts take 620,000.
    assert!(tip.fuel < 400_000, "{}", tip.fuel);
}
