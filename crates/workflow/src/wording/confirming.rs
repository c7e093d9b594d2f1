//! What to read before confirming an action where there is no form, as on the command line.

use escrow::{Act, Action, CaseFile, Preview, Wei};

use super::outcomes::preview_of;
use super::reader::{Reader, Wording};
use super::{actions, hearing};
use crate::hearing::latest_hearing;
use crate::statement::{Receipt, Recipient, who_gets_what};
use crate::{format, terms};

/// Lines that say what the call does with money, and what it gives up. Most calls that risk nothing have none.
/// `value` is a tip's. The lines for an amendment quote its terms.
pub fn before_confirming(case: &CaseFile, act: &Act, value: Wei, reader: Reader) -> Vec<String> {
    let offer = case.offer_for(act, reader.account, reader.now).ok().filter(|offer| offer.refusal.is_none());
    let Some(offer) = offer.filter(|_| act.action != Action::Agree { payout: None }) else {
        return Vec::new();
    };

    let entry = offer.entry.and_then(|number| case.entry(number));
    let heard = entry.and_then(|entry| latest_hearing(case, entry, reader.now));
    let Wording { mut effect, warning, .. } = actions::action(case, offer, reader);
    if let Some(heard) = heard.as_ref().filter(|_| act.action == Action::Answer { text: String::new() }) {
        effect = hearing::pass_effect(heard, reader.account);
    }
    let details = match &act.action {
        Action::Vote { payout, .. } => {
            Vec::from_iter(heard.map(|it| hearing::vote_effect(&it, reader.account, *payout, reader.moment)))
        }
        Action::SetTeam(team) => team
            .iter()
            .map(|member| format!("{} gets {}% of the pay.", member.address, member.percent))
            .collect(),
        Action::Amend(new) => {
            terms::changes(&case.terms, new, reader.moment).iter().map(ToString::to_string).collect()
        }
        Action::Extend { deadline } => vec![format!("The new deadline is {}.", (reader.moment)(*deadline))],
        Action::ExtendMilestone { due } => vec![format!("The new due date is {}.", (reader.moment)(*due))],
        action => payments(action, &preview_of(case, act, value, reader)),
    };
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
            Recipient::Jurors => "those who vote".into(),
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
    use simulator::{DAY, GEN, TREASURY, pull_url};

    use super::*;
    use crate::examples::{
        CREATOR, Example, PASSERBY, RIVAL, WORKER, merge_terms, on_entry, submit, text_terms,
    };

    fn said(example: &Example, account: Address, act: Act) -> String {
        before_confirming(&example.case(), &act, 0, Reader::in_utc(account, example.now())).join("\n")
    }

    fn lines(example: &Example, account: Address, action: Action) -> String {
        said(example, account, Act::new(1, None, action))
    }

    fn label(example: &Example, account: Address, act: Act) -> &'static str {
        let (case, now) = (example.case(), example.now());
        actions::action(&case, case.offer_for(&act, account, now).unwrap(), Reader::in_utc(account, now))
            .label
    }

    fn claimed(stake_percent: u8) -> Example {
        Example::open(Terms { stake_percent, ..text_terms() }).act(WORKER, None, Action::Claim)
    }

    #[test]
    fn a_lost_stake_is_warned_of_exactly_where_the_rules_forfeit_one() {
        let submitted = |stake| claimed(stake).act(WORKER, None, submit());
        for (example, account, action, is_lost) in [
            (submitted(10).wait(8 * DAY), WORKER, Action::WithdrawSubmission, true),
            (submitted(10).wait(DAY), WORKER, Action::WithdrawSubmission, false),
            (submitted(0).wait(8 * DAY), WORKER, Action::WithdrawSubmission, false),
            (submitted(10).judge(1, 0), WORKER, Action::WithdrawSubmission, true),
            (submitted(10).judge(1, 0), WORKER, Action::Finalize, true),
            (claimed(10), WORKER, Action::Drop, true),
            (claimed(10).act(CREATOR, None, Action::Cancel), WORKER, Action::Drop, false),
            (claimed(10).wait(8 * DAY), PASSERBY, Action::Release, true),
            (claimed(0).wait(8 * DAY), PASSERBY, Action::Release, false),
        ] {
            let said = lines(&example, account, action.clone());
            assert_eq!(said.contains("stake of 1 GEN"), is_lost, "{said}");
            assert_eq!(
                example.act(account, None, action).world.account(TREASURY).credit > 0,
                is_lost,
                "{said}"
            );
        }
    }

    #[test]
    fn finalizing_lists_the_payments_and_the_appeal_that_it_gives_up() {
        let judged = |payout| claimed(10).act(WORKER, None, submit()).judge(1, payout);
        assert_eq!(
            lines(&judged(100), CREATOR, Action::Finalize),
            format!(
                "When it settles, {WORKER} gets 11 GEN (10 GEN pay, 1 GEN stake returned).\n\
                 This gives up your right to appeal."
            )
        );
        let accepting = lines(&judged(60), CREATOR, Action::Finalize);
        assert!(
            accepting.contains("once the others have accepted") && accepting.contains("6 GEN"),
            "{accepting}"
        );
    }

    #[test]
    fn each_meaning_of_finalizing_has_its_own_label() {
        let finalize = |entry| on_entry(entry, Action::Finalize);
        let due = Example::race().merge(3).judge(3, 100).wait(DAY);
        assert_eq!(label(&due, PASSERBY, finalize(3)), "Finalize payout");
        assert!(said(&due, PASSERBY, finalize(3)).contains("author gets 10 GEN (held until they link"));
        let unclaimed = due.send(PASSERBY, finalize(3)).wait(180 * DAY);
        assert_eq!(label(&unclaimed, PASSERBY, finalize(3)), "Return held pay");
        assert!(said(&unclaimed, PASSERBY, finalize(3)).contains(&format!("{CREATOR} gets 10 GEN (refund)")));

        let mut closed = Example::race().merge(2).judge(2, 0);
        closed.validators.forge.pull(1).is_closed = true;
        let closed = closed.send(PASSERBY, on_entry(1, Action::Record));
        assert_eq!(label(&closed, PASSERBY, finalize(1)), "End entry");
        assert_eq!(label(&closed, WORKER, finalize(2)), "Finalize rejection");
    }

    #[test]
    fn canceling_says_which_of_its_four_meanings_it_has() {
        let cancel = || Act::new(1, None, Action::Cancel);
        let idle = Example::open(text_terms());
        assert_eq!(label(&idle, CREATOR, cancel()), "Cancel + refund");
        assert!(said(&idle, CREATOR, cancel()).contains(&format!("{CREATOR} gets 10 GEN (refund)")));

        let asking = said(&claimed(10), CREATOR, cancel());
        let canceled = claimed(10).act(CREATOR, None, Action::Cancel);
        let date = format::utc(canceled.case().canceled.unwrap().date);
        assert!(asking.contains(&date) && !asking.contains(" gets "), "{asking}");
        assert_eq!(label(&canceled, WORKER, cancel()), "Agree to cancel");
        assert!(said(&canceled, WORKER, cancel()).contains(&format!("{WORKER} gets 1 GEN (stake returned)")));
        assert_eq!(label(&canceled.wait(15 * DAY), PASSERBY, cancel()), "Complete cancellation");
    }

    #[test]
    fn only_a_payee_who_can_start_again_is_told_what_that_gives_up() {
        let heard = || Example::race().pay(WORKER, GEN, Action::Escalate { grounds: "It was taken.".into() });
        let merged = heard().wait(DAY).merge(2);
        assert!(lines(&merged, WORKER, submit()).contains("gives up any ruling"));
        assert_eq!([lines(&merged, RIVAL, submit()), lines(&heard(), WORKER, submit())], ["", ""]);
    }

    #[test]
    fn leaving_is_a_notice_while_work_is_under_way() {
        let shared = Example::open(merge_terms()).pay(RIVAL, GEN, Action::Fund);
        assert!(lines(&shared, RIVAL, Action::Leave).contains(&format!("{RIVAL} gets 1 GEN (refund)")));
        let entered = shared.enter(1, Some(WORKER));
        assert!(lines(&entered, RIVAL, Action::Leave).contains("only gives notice"));
        let due = entered.act(RIVAL, None, Action::Leave).wait(20 * DAY);
        assert!(lines(&due, RIVAL, Action::Leave).contains("gets 1 GEN (refund)"));
    }

    #[test]
    fn an_award_says_when_it_is_paid_and_to_whom() {
        let award = |number| Action::Award { url: pull_url(number), percent: 100 };
        let alone = Example::open(merge_terms()).enter(2, Some(WORKER));
        for (example, is_at_once) in [(alone, true), (Example::race(), false)] {
            let said = lines(&example, CREATOR, award(2));
            assert!(said.contains(&format!("{WORKER} gets 10 GEN (pay)")), "{said}");
            assert_eq!([said.contains("at once"), !said.contains("after 7d")], [is_at_once; 2], "{said}");
            assert_eq!(example.act(CREATOR, None, award(2)).case().has_ended(), is_at_once);
        }
        let staked =
            Example::open(Terms { stake_percent: 10, ..merge_terms() }).act(WORKER, None, Action::Claim);
        assert!(lines(&staked, CREATOR, award(9)).contains("the work's author gets 10 GEN (pay)"));
    }
}
