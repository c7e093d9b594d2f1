//! What to read before confirming an action where there is no form, as on the command line.

use escrow::{Action, ActionKind, Case, Payment, Preview};

use super::actions::{self, Reader, Wording};
use super::names::purpose;
use super::stake::forfeit_warning;
use crate::format;

/// Lines that say what the action does with money, and what it gives up. Most actions that risk nothing have none.
pub fn before_confirming(
    case: &Case,
    milestone: Option<u32>,
    action: &Action,
    reader: Reader,
) -> Vec<String> {
    let is_for_case = action.kind().is_for_case();
    let Some(index) = case.index_of(milestone).ok().or(is_for_case.then_some(0)) else { return Vec::new() };
    // A party's flag is an appeal.
    let kind = match action.kind() {
        ActionKind::Flag if case.is_party(reader.account) => ActionKind::Appeal,
        kind => kind,
    };
    let offer = case.offers(reader.account, reader.now).into_iter().find(|offer| {
        offer.kind == kind
            && offer.refusal.is_none()
            && (is_for_case || case.index_of(offer.milestone) == Ok(index))
    });
    let Some(offer) = offer.filter(|_| *action != Action::Agree { payout: None }) else { return Vec::new() };

    let mut lines = Vec::from_iter(forfeit_warning(case, reader.now));
    let Wording { effect, warning, .. } = actions::action(case, index, offer, reader);
    lines.extend(Some(effect).filter(|effect| warning.is_some() && !effect.is_empty()));
    lines.extend(match (action, case.milestones[index].award) {
        (Action::SetTeam(team), _) => team
            .iter()
            .map(|member| format!("{} gets {}% of the pay.", member.address, member.percent))
            .collect(),
        (Action::Finalize, Some(award)) => settling(&case.preview(index, award.payout, reader.now)),
        (Action::Agree { payout: Some(payout) }, _) => {
            settling(&case.preview_agreement(index, *payout, reader.now))
        }
        _ => Vec::new(),
    });
    lines.extend(warning);
    lines
}

fn settling(preview: &Preview) -> Vec<String> {
    let payment = |payment: &Payment| {
        let (amount, purpose) = (format::amount(payment.amount), purpose(payment.purpose));
        format!("When it settles, {} gets {amount} ({purpose}).", payment.to)
    };
    let reopens = "When it settles, it reopens to other workers and the reward stays in escrow.";
    preview.payments.iter().map(payment).chain(preview.reopens.then(|| reopens.into())).collect()
}

#[cfg(test)]
mod tests {
    use alloy_primitives::Address;
    use escrow::Terms;
    use simulator::{DAY, GEN};

    use super::*;
    use crate::examples::{CREATOR, Example, WORKER, submit, text_terms, two_milestones};

    fn lines(example: &Example, account: Address, milestone: Option<u32>, action: Action) -> String {
        before_confirming(&example.case(), milestone, &action, Reader::in_utc(account, example.now()))
            .join("\n")
    }

    fn submitted(terms: Terms, stake_percent: u8) -> Example {
        let claimed = Example::open(Terms { stake_percent, ..terms }).act(WORKER, None, Action::Claim);
        claimed.act(WORKER, Some(1), submit())
    }

    #[test]
    fn withdrawing_warns_of_a_lost_stake_only_where_the_rules_forfeit_one() {
        let excused = submitted(text_terms(), 10).wait(7 * DAY).act(CREATOR, None, Action::Reset);
        let examples = [
            (submitted(text_terms(), 10).wait(8 * DAY), true),
            (submitted(text_terms(), 10).wait(DAY), false),
            (submitted(text_terms(), 0).wait(8 * DAY), false),
            (submitted(two_milestones(), 10).act(WORKER, Some(2), submit()).wait(8 * DAY), false),
            (excused.act(WORKER, None, submit()).wait(8 * DAY), false),
        ];
        for (example, is_lost) in examples {
            let said = lines(&example, WORKER, Some(1), Action::WithdrawSubmission);
            assert!(said.contains("Takes the work back"), "{said}");
            assert_eq!(said.contains("stake"), is_lost, "{said}");

            let mut after = example.act(WORKER, Some(1), Action::WithdrawSubmission);
            if after.case().claim_has_lapsed(after.now()) {
                assert_eq!(lines(&after, CREATOR, None, Action::Release).contains("stake of 1 GEN"), is_lost);
                after = after.act(CREATOR, None, Action::Release);
            }
            assert_eq!(after.0.account(CREATOR).credit == GEN / 2, is_lost, "{said}");
        }
    }

    #[test]
    fn finalizing_lists_the_payments_and_the_appeal_that_it_gives_up() {
        let judged = submitted(text_terms(), 0).act(WORKER, None, Action::Evaluate);
        let expected =
            format!("When it settles, {WORKER} gets 10 GEN (pay).\nThis gives up your right to appeal.");
        assert_eq!(lines(&judged, CREATOR, None, Action::Finalize), expected);
    }

    #[test]
    fn canceling_a_claimed_case_says_that_it_only_asks() {
        let claimed = Example::open(two_milestones()).act(WORKER, None, Action::Claim);
        assert!(lines(&claimed, CREATOR, None, Action::Cancel).contains("only if the worker agrees"));
    }
}
