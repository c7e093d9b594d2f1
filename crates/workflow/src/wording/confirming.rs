//! What to read before confirming an action where there is no form, as on the command line.

use escrow::{Act, Action, CaseFile, Preview, Wei};

use super::actions;
use super::outcomes::preview_of;
use super::reader::{Reader, Wording};
use crate::statement::{Receipt, Recipient, who_gets_what};
use crate::{format, terms};

/// Lines that say what the call does with money, and what it gives up. Most calls that risk nothing have none.
/// `value` is a tip's. The lines for an amendment quote its terms.
pub fn before_confirming(case: &CaseFile, act: &Act, value: Wei, reader: Reader) -> Vec<String> {
    let offer = case.offer_for(act, reader.account, reader.now).ok().filter(|offer| offer.refusal.is_none());
    let Some(offer) = offer.filter(|_| act.action != Action::Agree { payout: None }) else {
        return Vec::new();
    };

    let details = match &act.action {
        Action::SetTeam(team) => team
            .iter()
            .map(|member| format!("{} gets {}% of the pay.", member.address, member.percent))
            .collect(),
        Action::Amend(new) => {
            terms::changes(&case.terms, new, reader.moment).iter().map(ToString::to_string).collect()
        }
        Action::Extend { deadline } => vec![format!("The new deadline is {}.", (reader.moment)(*deadline))],
        action => payments(action, &preview_of(case, act, value, reader)),
    };
    let Wording { effect, warning, .. } = actions::action(case, offer, reader);
    let effect =
        Some(effect).filter(|effect| !effect.is_empty() && (warning.is_some() || !details.is_empty()));
    effect.into_iter().chain(details).chain(warning).collect()
}

fn payments(action: &Action, preview: &Preview) -> Vec<String> {
    let settles = matches!(action, Action::Finalize | Action::Agree { .. } | Action::Award { .. });
    let lead = if settles { "When it settles," } else { "With this," };
    let payment = |receipt: Receipt| {
        let to = match receipt.to {
            Recipient::Account(account) => account.to_string(),
            Recipient::Worker | Recipient::Author => "the work's author".into(),
        };
        format!("{lead} {to} gets {} ({}).", format::amount(receipt.total), receipt.purposes())
    };
    let mut lines: Vec<String> = who_gets_what(&preview.lines).into_iter().map(payment).collect();
    if settles && preview.stays_open > 0 {
        lines.push(format!("{lead} {} stays in escrow for other work.", format::amount(preview.stays_open)));
    }
    lines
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
