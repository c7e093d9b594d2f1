//! What a case needs of one account, for telling someone who is not looking at it.

use std::collections::BTreeSet;

use alloy_primitives::Address;
use escrow::{ActionKind, CaseFile, EntryFile, Finalizing, Offer, Status, Summary, Time};

use super::jobs::{jobs, may_be_due};
use super::race::proposals;
use crate::format::{brief_amount, utc};
use crate::hearing::{Wanted, may_need_draw, summonses};
use crate::wording;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    /// The same for as long as it is the same need, within its case.
    pub key: String,
    /// What the account can do about it now.
    pub offer: Offer,
    /// When the chance is lost. `None` if it is not.
    pub until: Option<Time>,
    /// It holds nothing that a stranger wrote.
    pub sentence: String,
}

/// Whether a case is worth reading for its [`needs`]. A row names only the latest workers.
pub fn may_concern(row: &Summary, account: Address, is_on_roster: bool, now: Time) -> bool {
    let is_named = row.involves(account) || row.waiting_on.contains(&account);
    let is_untouched = row.status == Status::Open && row.worker.is_none() && !may_be_due(row, now);
    !row.status.is_final() && !is_untouched && (is_named || (is_on_roster && may_need_draw(row, now)))
}

/// Strangers' entries and claims are free, so none is a need of its own until it stands to be paid or is heard.
pub fn needs(case: &CaseFile, account: Address, now: Time) -> Vec<Need> {
    let offers = case.offers(account, now);
    let open = offers.iter().filter(|offer| offer.refusal.is_none());
    let mut needs = Vec::from_iter(heard(case, account, now));
    needs.extend(open.clone().filter_map(|offer| own(case, *offer, account, now)));
    // A party may finalize or cancel early, which is a choice and no need.
    let jobs: BTreeSet<_> =
        jobs(case, now).iter().map(|job| (job.act.action.kind().name(), job.act.entry)).collect();
    let for_anyone = open.filter(|offer| jobs.contains(&(offer.kind.name(), offer.entry)));
    for need in for_anyone.filter_map(|offer| due(case, *offer, account, now)) {
        if needs.iter().all(|other| other.key != need.key) {
            needs.push(need);
        }
    }
    needs
}

fn heard(case: &CaseFile, account: Address, now: Time) -> impl Iterator<Item = Need> {
    summonses(case, account, now).into_iter().filter_map(move |summons| {
        let entry = case.entry(summons.offer.entry?)?;
        let hearing = entry.open_hearing()?;
        let again = if summons.wanted == Wanted::VoteAgain { " again" } else { "" };
        let key = format!("{} {} {}{again}", summons.offer.kind.name(), entry.number, hearing.opened_at);
        let until = summons.until.filter(|until| *until >= now);
        Some(Need { key, offer: summons.offer, until, sentence: wording::summons(summons, utc) })
    })
}

/// What only this account can do.
fn own(case: &CaseFile, offer: Offer, account: Address, now: Time) -> Option<Need> {
    let entry = offer.entry.and_then(|number| case.entry(number));
    let index = case.index_of(offer.milestone).unwrap_or(0);
    let (number, due) = (index + 1, case.terms.milestones[index].due);
    let is_next = |due: Time| now <= due && case.holder.is_none_or(|holder| due < holder.until);
    let (since, until, sentence) = match (offer.kind, entry) {
        (ActionKind::Appeal, Some(entry)) if entry.open_hearing().is_none() => {
            let (percent, end) = (entry.percent(), case.window_ends_at(entry)?);
            let by = utc(end);
            let sentence = match entry.payee() == Some(account) {
                true => format!("Your work is to get {percent}% of the reward. You can appeal until {by}."),
                false if percent == 0 => {
                    format!("Merged work was rejected. You can appeal for its author until {by}.")
                }
                false => {
                    format!("An entry is to get {percent}% of the reward. If that is wrong, appeal by {by}.")
                }
            };
            (end, Some(end), sentence)
        }
        (ActionKind::Resubmit, Some(entry)) => {
            let end = case.revision_due(entry)?;
            (end, Some(end), format!("The verdict asks for a revision. Send it by {}.", utc(end)))
        }
        (ActionKind::ExtendMilestone, _) if case.is_late(index, now) && case.cancellation(now).is_none() => {
            (due?, None, format!("Milestone {number} is late, and takes no work until you extend it."))
        }
        (ActionKind::Submit, _) if due.is_some_and(is_next) => {
            (due?, due, format!("Milestone {number} is due. Deliver it by {}.", utc(due?)))
        }
        (ActionKind::Submit, _) => {
            let claim = case.running_claim(account, now).filter(|it| it.entries == 0)?;
            let end = case.claim_end(claim.expires_at);
            let loss = if claim.stake > 0 {
                format!(", or lose your stake of {}", brief_amount(claim.stake))
            } else {
                String::new()
            };
            let matters = claim.stake > 0 || case.terms.is_hire();
            matters
                .then(|| (end, Some(end), format!("Your claim is running. Deliver by {}{loss}.", utc(end))))?
        }
        (ActionKind::Agree, _) => {
            let made = proposals(case, case.index_of(offer.milestone).ok()?, entry);
            // Anyone who enters can make a funder an offer.
            let is_weighty =
                |by| case.is_funder(by) || case.terms.is_hire() || entry.is_some_and(is_vouched_for);
            let theirs = made.iter().rfind(|it| it.by != account && is_weighty(it.by))?;
            let has_agreed = made.iter().any(|it| it.by == account && it.payout == theirs.payout);
            let sentence = format!("Another party offers to settle, with {}% for the worker.", theirs.payout);
            (!has_agreed).then_some((theirs.payout.into(), None, sentence))?
        }
        (ActionKind::Amend, _) if case.amendment.is_some() && !case.amended_by.contains(&account) => {
            (case.revision.into(), None, "New terms are proposed. Read them before you agree.".into())
        }
        _ => return None,
    };
    let (milestone, entry) = (offer.milestone.unwrap_or(0), offer.entry.unwrap_or(0));
    Some(Need { key: format!("{} {milestone} {entry} {since}", offer.kind.name()), offer, until, sentence })
}

fn is_vouched_for(entry: &EntryFile) -> bool {
    entry.merge.is_some() || entry.percent() > 0 || entry.open_hearing().is_some()
}

/// What anyone can do and nobody has, once for each kind.
fn due(case: &CaseFile, offer: Offer, account: Address, now: Time) -> Option<Need> {
    let entry = offer.entry.and_then(|number| case.entry(number));
    let is_own = entry.is_some_and(|entry| entry.payee() == Some(account));
    let is_theirs = is_own || case.is_funder(account);
    let sentence = match (offer.kind, offer.finalizing) {
        (ActionKind::Draw, _) if is_theirs || case.jurors.contains(&account) => "Jurors are due to be drawn.",
        (ActionKind::Evaluate, _) if is_theirs => "Work is waiting for a verdict.",
        (ActionKind::Finalize, Some(Finalizing::Pays | Finalizing::PaysAward(_))) if is_theirs => {
            "A payment is due."
        }
        (ActionKind::Cancel, _) if case.is_funder(account) => "The refund is due.",
        (ActionKind::Release, _) if case.is_ahead && case.is_party(account, now) => {
            "A hearing is due to be closed."
        }
        _ => return None,
    };
    let key = format!("{} {}", offer.kind.name(), offer.milestone.unwrap_or(0));
    Some(Need { key, offer, until: None, sentence: sentence.into() })
}

#[cfg(test)]
mod tests {
    use escrow::ActionKind::{Agree, Answer, Appeal, Evaluate, Finalize, Submit, Vote};
    use escrow::{Action, Terms};
    use simulator::{DAY, JURORS, person};

    use super::*;
    use crate::examples::{CREATOR, Example, RIVAL, WORKER, on_entry, submit_text, text_terms};

    fn kinds(example: &Example, account: Address) -> Vec<ActionKind> {
        needs(&example.case(), account, example.now()).iter().map(|need| need.offer.kind).collect()
    }

    #[test]
    fn a_funder_hears_of_a_window_while_it_is_open_and_then_of_the_payment() {
        let all = |example: &Example| [CREATOR, WORKER, RIVAL].map(|account| kinds(example, account));
        assert_eq!(all(&Example::race()), [[]; 3]);
        let merged = Example::race().merge(2);
        assert_eq!(all(&merged), [vec![Evaluate], vec![Evaluate], vec![]]);
        let approved = merged.judge(2, 100);
        assert_eq!(all(&approved), [vec![Appeal], vec![], vec![]]);
        assert_eq!(needs(&approved.case(), CREATOR, approved.now())[0].until, Some(approved.now() + DAY));
        assert_eq!(all(&approved.wait(DAY)), [vec![Finalize], vec![Finalize], vec![]]);
    }

    #[test]
    fn a_hearing_needs_the_other_side_and_the_jurors() {
        let appeal = on_entry(2, Action::Appeal { grounds: "No".into() });
        let heard = Example::race().merge(2).judge(2, 100).send(CREATOR, appeal);
        assert_eq!(
            [CREATOR, WORKER, JURORS[0]].map(|it| kinds(&heard, it)),
            [vec![], vec![Answer], vec![Vote]]
        );
    }

    #[test]
    fn a_worker_hears_of_a_stake_at_risk_and_of_an_offer() {
        let claimed =
            Example::open(Terms { stake_percent: 10, ..text_terms() }).act(WORKER, None, Action::Claim);
        assert_eq!(kinds(&claimed, WORKER), [Submit]);
        let entered = claimed.act(WORKER, None, submit_text("done"));
        let offered = entered.send(CREATOR, on_entry(1, Action::Agree { payout: Some(40) }));
        assert_eq!(kinds(&offered, WORKER), [Agree, Evaluate]);
    }

    #[test]
    fn a_worker_hears_of_a_due_date_and_the_creator_of_its_passing() {
        let claimed = Example::open(crate::examples::grant()).act(WORKER, None, Action::Claim);
        let ends = needs(&claimed.case(), WORKER, claimed.now()).into_iter().map(|need| need.until);
        assert!(ends.eq([2, 30].map(|days| Some(claimed.now() + days * DAY))));
        assert_eq!(kinds(&claimed, CREATOR), []);
        let late = claimed.wait(3 * DAY);
        assert_eq!([CREATOR, WORKER].map(|it| kinds(&late, it)), [[ActionKind::ExtendMilestone], [Submit]]);
    }

    #[test]
    fn junk_entries_and_their_offers_are_one_need() {
        let mut example = Example::open(text_terms());
        for junk in 1..=30 {
            example = example.act(person(10 + junk), None, submit_text(&format!("junk {junk}")));
            example =
                example.send(person(10 + junk), on_entry(junk.into(), Action::Agree { payout: Some(100) }));
        }
        assert_eq!(kinds(&example, CREATOR), [Evaluate]);
    }
}
