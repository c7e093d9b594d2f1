//! Which of the actions on offer to an account moves the case on.

use escrow::{ActionKind, Offer};

/// Where several are open, the first is the next step.
const STEPS: [ActionKind; 7] = [
    ActionKind::Release,
    ActionKind::Vote,
    ActionKind::Resubmit,
    ActionKind::Finalize,
    ActionKind::Evaluate,
    ActionKind::Submit,
    ActionKind::Claim,
];

fn first(offers: &[Offer], suits: impl Fn(&Offer) -> bool) -> Option<Offer> {
    STEPS.iter().find_map(|kind| offers.iter().find(|offer| offer.kind == *kind && suits(offer))).copied()
}

/// The step that the account may take now.
pub fn open_step(offers: &[Offer]) -> Option<Offer> {
    first(offers, |offer| offer.refusal.is_none())
}

/// The [`open_step`], or else the one that is someone else's or has to wait, with its refusal.
pub fn next_step(offers: &[Offer]) -> Option<Offer> {
    // A claim that has time left waits for the work, not for its release.
    open_step(offers).or_else(|| first(offers, |offer| offer.kind != ActionKind::Release))
}

#[cfg(test)]
mod tests {
    use escrow::{Action, Terms};
    use simulator::DAY;

    use super::*;
    use crate::examples::{CREATOR, Example, WORKER, submit, text_terms};

    /// The worker's step and the creator's, each with whether it is open.
    fn steps(example: &Example) -> [Option<(ActionKind, bool)>; 2] {
        let step = |account| next_step(&example.case().offers(account, example.now()));
        [WORKER, CREATOR].map(|account| step(account).map(|offer| (offer.kind, offer.refusal.is_none())))
    }

    #[test]
    fn each_side_is_led_from_the_claim_to_the_payout() {
        use ActionKind::{Claim, Evaluate, Finalize, Release, Submit};
        let staked = || Example::open(Terms { stake_percent: 10, ..text_terms() });
        assert_eq!(steps(&staked())[0], Some((Claim, true)));
        let claimed = || staked().act(WORKER, None, Action::Claim);
        assert_eq!(steps(&claimed()), [Some((Submit, true)), Some((Submit, false))]);
        assert_eq!(steps(&claimed().wait(8 * DAY)), [Some((Release, true)); 2]);
        let submitted = claimed().act(WORKER, None, submit());
        assert_eq!(steps(&submitted), [Some((Evaluate, true)); 2]);
        let judged = submitted.act(WORKER, None, Action::Evaluate);
        assert_eq!(steps(&judged), [Some((Finalize, false)), Some((Finalize, true))]);
        assert_eq!(steps(&judged.act(CREATOR, None, Action::Finalize)), [None; 2]);
    }
}
