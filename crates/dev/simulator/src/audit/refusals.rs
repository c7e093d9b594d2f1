//! A refused call changes nothing, but for the value that it brought and what validators learned on the way.

use escrow::{Action, Outcome, Purpose, RecordKind, Refusal};

use super::call::Call;

pub(super) fn check(call: &Call) {
    let written = &call.world.store.written;
    match call.result {
        Err(refusal) => {
            assert!(written.is_empty(), "refused call: {refusal:?} wrote to storage");
            let keeps_no_value = call.step.value == 0 || refusal == Refusal::DepositTooLarge;
            assert!(keeps_no_value, "refused call: {refusal:?} failed with value, which a network may keep");
        }
        Ok(Outcome::Refused(refusal)) if call.step.value > 0 => {
            use RecordKind::{Account, AccountBatch, Batch, Registry};
            let mut kinds: Vec<u8> = written.iter().map(|key| key[2]).collect();
            kinds.sort_unstable();
            let credit = [Registry, Account, Batch, AccountBatch].map(|kind| kind as u8);
            assert_eq!(kinds, credit, "refused call: {refusal:?} did more than credit its value");
        }
        Ok(Outcome::Refused(refusal)) => {
            let action = call.step.act().map(|act| &act.action);
            let may_leave_trace = matches!(action, Some(Action::Evaluate | Action::Record));
            let pays =
                call.changes.iter().flat_map(|change| change.lines()).any(|it| it.kind == Purpose::Pay);
            assert!(may_leave_trace && !pays, "refused call: {refusal:?} changed a case");
        }
        Ok(_) => {}
    }
}
