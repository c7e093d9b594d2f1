//! What must be true after every call.

mod books;
mod call;
mod credits;
mod entitlements;
mod phase;
mod promises;
mod transitions;

use escrow::{Command, Context, Outcome, Wei};

pub(crate) use self::books::holdings;
pub(crate) use self::call::Call;
use self::call::Change;
pub(crate) use self::credits::{Credits, part};
pub(crate) use self::phase::{Phase, phase};
use crate::{GEN, Memory};

/// `store` and `balance` are as the call left them.
pub(crate) fn check(store: &Memory, balance: Wei, call: &Call<'_>) {
    let Context { caller, value, .. } = call.context;
    promises::offers_foretold(call);
    let Ok(outcome) = call.result else {
        assert!(value == 0 || value > 1_000_000_000_000 * GEN, "a call with value never fails");
        return assert_eq!(store.writes, [], "a failed call writes nothing");
    };
    books::balance_is_what_is_owed(store, balance);
    books::claims_and_pulls_are_counted(store);
    books::only_the_owner_changes_settings(&call.registry, &store.registry, caller);

    let written: Vec<_> = store.writes.iter().flatten().copied().collect();
    let mut expected = call.credits.clone();
    match (call.command, outcome) {
        (Command::Act { case, milestone, action }, _) if !written.is_empty() => {
            assert_eq!(written, [*case], "an action writes its own case only");
            let index = (!action.kind().is_for_case()).then(|| milestone.unwrap_or(1) as usize - 1);
            let (before, after) = (call.case.as_ref().unwrap(), &store.cases[case]);
            let change = Change { before, after, context: call.context, action, index };
            let gains = Credits::in_store(store).gains_since(&call.credits);
            let left = (holdings(before).total() + value).checked_sub(gains.total());
            assert_eq!(left, Some(holdings(after).total()), "a case pays only what it holds");
            transitions::check(&change);
            assert_eq!(gains, entitlements::of(&change), "each account gets what it is entitled to");
            return promises::preview_foretold(&change, &gains);
        }
        (Command::Open { reward, .. }, Outcome::Opened(id)) => {
            assert_eq!(
                (id, &written[..]),
                (call.registry.case_count + 1, &[id][..]),
                "a new case has a new id"
            );
            assert_eq!(holdings(&store.cases[&id]).total(), *reward, "a new case holds its reward");
            books::jurors_are_impartial(&store.cases[&id]);
            expected.add(caller, value - reward);
            return assert_eq!(Credits::in_store(store), expected, "overpayment is credited");
        }
        (Command::Withdraw, Outcome::Withdrawn(amount)) => {
            assert_eq!(expected.remove(caller), Some(amount), "a withdrawal is the caller's whole credit");
        }
        (_, Outcome::Refused(_)) => expected.add(caller, value),
        (_, outcome) => assert_eq!((outcome, value), (Outcome::Done, 0)),
    }
    assert_eq!(written, [0; 0], "no case is touched");
    assert_eq!(
        Credits::in_store(store),
        expected,
        "a refusal credits the value back, and moves nothing else"
    );
}
