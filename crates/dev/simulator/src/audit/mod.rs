//! What must be true after every call.

mod books;
mod entitlements;
mod promises;
mod transitions;

use std::collections::BTreeMap;

use alloy_primitives::{Address, U256};
use escrow::{Action, Case, Command, Context, Outcome, Refusal, Registry, Wei};

pub(crate) use self::books::holdings;
pub(crate) use self::transitions::{Phase, phase};
use crate::{GEN, World};

/// Amounts by account. An account with nothing is not listed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Credits(BTreeMap<Address, Wei>);

impl Credits {
    pub(crate) fn add(&mut self, account: Address, amount: Wei) {
        if amount > 0 {
            *self.0.entry(account).or_default() += amount;
        }
    }

    /// Shares all of `amount` by weight. The first takes what rounding leaves.
    fn share(&mut self, amount: Wei, weights: &[(Address, u128)]) {
        let whole = weights.iter().map(|(_, weight)| weight).sum();
        let mut left = amount;
        for (account, weight) in &weights[1..] {
            left -= part(amount, *weight, whole);
            self.add(*account, part(amount, *weight, whole));
        }
        self.add(weights[0].0, left);
    }

    fn total(&self) -> Wei {
        self.0.values().sum()
    }

    fn gains_since(&self, earlier: &Self) -> Self {
        let mut gains = Self::default();
        for account in earlier.0.keys() {
            assert!(self.0.get(account) >= earlier.0.get(account), "only a withdrawal lowers a credit");
        }
        for (account, credit) in &self.0 {
            gains.add(*account, credit - earlier.0.get(account).unwrap_or(&0));
        }
        gains
    }
}

/// `amount * share / whole`, rounded down.
pub(crate) fn part(amount: Wei, share: u128, whole: u128) -> Wei {
    (U256::from(amount) * U256::from(share) / U256::from(whole)).to()
}

/// A call that has run, with the state from before it.
pub(crate) struct Call<'a> {
    pub(crate) context: Context,
    pub(crate) command: &'a Command,
    pub(crate) result: Result<Outcome, Refusal>,
    pub(crate) case: Option<Case>,
    pub(crate) registry: Registry,
    pub(crate) credits: Credits,
}

/// An action that changed a case.
struct Change<'a> {
    before: &'a Case,
    after: &'a Case,
    context: Context,
    action: &'a Action,
    /// The milestone acted on, unless the action was on the whole case.
    index: Option<usize>,
}

pub(crate) fn check(world: &World, call: &Call<'_>) {
    let Context { caller, value, .. } = call.context;
    promises::offers_foretold(call);
    let Ok(outcome) = call.result else {
        assert!(value == 0 || value > 1_000_000_000_000 * GEN, "a call with value never fails");
        return assert_eq!(world.store.writes, [], "a failed call writes nothing");
    };
    books::balance_is_what_is_owed(world);
    books::claims_and_pulls_are_counted(&world.store);
    books::only_the_owner_changes_settings(&call.registry, &world.store.registry, caller);

    let written: Vec<_> = world.store.writes.iter().flatten().copied().collect();
    let mut expected = call.credits.clone();
    match (call.command, outcome) {
        (Command::Act { case, milestone, action }, _) if !written.is_empty() => {
            assert_eq!(written, [*case], "an action writes its own case only");
            let index = (!action.kind().is_for_case()).then(|| milestone.unwrap_or(1) as usize - 1);
            let (before, after) = (call.case.as_ref().unwrap(), world.case(*case));
            let change = Change { before, after, context: call.context, action, index };
            let gains = world.credits().gains_since(&call.credits);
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
            assert_eq!(holdings(world.case(id)).total(), *reward, "a new case holds its reward");
            books::jurors_are_impartial(world.case(id));
            expected.add(caller, value - reward);
            return assert_eq!(world.credits(), expected, "overpayment is credited");
        }
        (Command::Withdraw, Outcome::Withdrawn(amount)) => {
            assert_eq!(expected.0.remove(&caller), Some(amount), "a withdrawal is the caller's whole credit");
        }
        (_, Outcome::Refused(_)) => expected.add(caller, value),
        (_, outcome) => assert_eq!((outcome, value), (Outcome::Done, 0)),
    }
    assert_eq!(written, [0; 0], "no case is touched");
    assert_eq!(world.credits(), expected, "a refusal credits the value back, and moves nothing else");
}
