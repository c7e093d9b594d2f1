//! Who must act on an issue's bounties, and how. Nobody is mentioned but the authors of work that the project took, those
//! in a hearing, and the maintainer who gave the last command.

use escrow::limits::DAY;
use escrow::{EntryFile, EntryStatus};

use super::cases::Bounty;
use super::comment::{Board, entry_name};
use crate::format::{amount, utc};
use crate::hearing::{Wanted, summonses};
use crate::input;
use crate::next_step::proposals;

/// Strangers can open hearings at their own cost, and each would add a line.
const MOST: usize = 20;

#[derive(Debug)]
pub(super) struct Notice {
    /// The same for as long as it says the same thing.
    pub(super) key: String,
    pub(super) text: String,
}

/// `@ann @bob: `, or nothing.
pub(super) fn mention(logins: &[&str]) -> String {
    let names: Vec<String> =
        logins.iter().filter_map(|it| input::login(it).ok()).map(|it| format!("@{it}")).collect();
    if names.is_empty() { String::new() } else { format!("{}: ", names.join(" ")) }
}

impl Board<'_> {
    pub(super) fn notices(&self) -> Vec<Notice> {
        let mut notices = Vec::new();
        for (age, bounty) in self.bounties.iter().rev().enumerate() {
            let mut add = |key: String, text| {
                notices.push(Notice { key: format!("{} {key}", bounty.key().name()), text })
            };
            for entry in bounty.case.entries.iter().filter(|it| age == 0 || it.paid > 0) {
                if let Some((kind, text)) = self.about_entry(bounty, entry) {
                    add(format!("{} {kind}", entry.number), text);
                }
            }
            if let Some((kind, text)) = self.about_case(bounty).filter(|_| age == 0) {
                add(kind.into(), text);
            }
        }
        notices.truncate(MOST);
        notices
    }

    fn maintainer(&self) -> &str {
        self.journal.maintainer.as_deref().unwrap_or_default()
    }

    fn about_case(&self, Bounty { case, .. }: &Bounty) -> Option<(&'static str, String)> {
        let to = mention(&[self.maintainer()]);
        let is_unpaid = case.milestones.iter().all(|it| it.paid == 0);
        let is_idle = !case.owes_pay() && !case.entries.iter().any(|it| it.is_live() && it.merge.is_some());
        if case.has_ended() {
            let text =
                format!("{to}The bounty ended with nobody paid, and was refunded. `/bounty` funds it anew.");
            return (is_unpaid && case.canceled.is_none_or(|it| Some(it.at) == case.terms.deadline))
                .then_some(("ended", text));
        }
        let text = format!(
            "{to}This issue is closed, and {} is still in escrow. `/award #12` pays a pull request, and `/cancel` refunds it.",
            amount(case.held())
        );
        (!self.is_issue_open && is_idle && case.cancellation(self.now).is_none()).then_some(("closed", text))
    }

    fn about_entry(&self, Bounty { contract, case }: &Bounty, entry: &EntryFile) -> Option<(String, String)> {
        let login = entry.author.as_ref().and_then(|it| input::login(&it.login).ok()).unwrap_or_default();
        let (to_author, to_both) = (mention(&[&login]), mention(&[&login, self.maintainer()]));
        let (name, page) = (entry_name(case, entry), self.site.case(*contract, case.id));
        let collect =
            if login.is_empty() { page.clone() } else { self.site.collect(*contract, case.id, &login) };
        let milestone = &case.milestones[entry.index()];
        let next = match entry.payee() {
            None => format!(" [Say where it should go]({collect}): you need no GEN for that."),
            Some(_) => String::new(),
        };
        let offered =
            proposals(case, entry.index(), Some(entry)).into_iter().rfind(|it| it.by == self.account);
        let status = case.entry_status(entry);
        let text = match (status, offered) {
            (EntryStatus::Paid | EntryStatus::PartiallyPaid, _) => {
                format!(
                    "{to_author}{} for {name} is yours. [Withdraw it]({collect}), if you have not.",
                    amount(entry.paid)
                )
            }
            (EntryStatus::Held, _) => {
                let until = utc(entry.hold.as_ref()?.until);
                format!("{to_author}{} for {name} is held for you until {until}.{next}", amount(entry.paid))
            }
            (_, Some(offer)) if case.funders.len() > 1 => {
                let text = format!(
                    "{to_both}The project offers {}% for {name}. The bounty has other funders, who must [agree]({page}) too.",
                    offer.payout
                );
                return Some((format!("shared offer {}", offer.payout), text));
            }
            (_, Some(offer)) => {
                let text = format!(
                    "{to_author}The project offers {}% for {name}. [Accept it on the case's page]({page}).",
                    offer.payout
                );
                return Some((format!("offer {}", offer.payout), text));
            }
            (EntryStatus::Awarded, _) => {
                let award = milestone.award?;
                format!(
                    "{to_author}{name} is awarded {}%, which is paid from {}.{next}",
                    award.percent,
                    utc(award.due())
                )
            }
            (EntryStatus::Approved | EntryStatus::Partial, _)
                if milestone.front_runner() == Some(entry.number) =>
            {
                format!(
                    "{to_both}{name} earns {}% of the bounty, which is paid from {} unless it is [disputed]({page}).{next}",
                    entry.percent(),
                    utc(case.payment_due(milestone)?)
                )
            }
            (EntryStatus::Rejected, _)
                if entry.is_live() && entry.merge.is_some() && !entry.has_been_heard() =>
            {
                format!(
                    "{to_both}{name} was not found to meet the criteria. Its author can [appeal]({page}) until {}, and \
                 `/award {name}` pays it all the same.",
                    utc(case.window_ends_at(entry)?)
                )
            }
            (EntryStatus::Merged, _) if self.now >= entry.merge?.recorded_at + DAY => format!(
                "{to_both}The validators have given {name} no verdict yet, and are asked again each day. `/award {name}` pays it \
                 without one, or its author can [take it to the jurors]({page}) after 3 days."
            ),
            (EntryStatus::Appealed, _) => {
                let all = summonses(case, self.account, self.now);
                let asked =
                    all.iter().find(|it| it.wanted == Wanted::Answer && it.offer.entry == Some(entry.number));
                let until =
                    asked.and_then(|it| it.until).map(|at| format!(", by {}", utc(at))).unwrap_or_default();
                let answer = asked.map(|_| format!(" `/answer TEXT` gives the project's side{until}."));
                format!(
                    "{to_both}{name} is [before the jurors]({page}), who hear both sides.{}",
                    answer.unwrap_or_default()
                )
            }
            _ => return None,
        };
        Some((format!("{} {} {}", status.name(), entry.verdict_count, entry.hearings().count()), text))
    }
}

#[cfg(test)]
mod tests {
    use escrow::Action;

    use super::*;
    use crate::bounty::comment::tests::{issue_terms, on_board};
    use crate::examples::{CREATOR, Example, PASSERBY, WORKER, on_entry};

    fn said(example: &Example) -> String {
        on_board(example, |board| {
            board.notices().into_iter().map(|it| it.text).collect::<Vec<_>>().join("\n")
        })
    }

    #[test]
    fn a_newcomer_is_led_from_the_verdict_to_their_pay() {
        let entered = Example::open(issue_terms()).enter(1, None);
        assert_eq!(said(&entered), "");
        let approved = entered.merge(1).judge(1, 100);
        assert!(
            said(&approved).starts_with("@user1 @boss: #1 earns 100% of the bounty, which is paid from 20")
        );
        let held = approved.wait(DAY).send(PASSERBY, on_entry(1, Action::Finalize));
        assert!(said(&held).starts_with("@user1: 10 GEN for #1 is held for you until"));
        assert!(said(&held).contains("(https://site.example/collect/user1?case=1&contract=0x"));
    }

    #[test]
    fn both_sides_hear_of_a_missing_verdict_a_rejection_and_a_hearing() {
        let merged = Example::open(issue_terms()).enter(1, Some(WORKER)).merge(1);
        assert_eq!(said(&merged), "");
        assert!(
            said(&merged.clone().wait(DAY))
                .starts_with("@user1 @boss: The validators have given #1 no verdict")
        );
        let rejected = merged.judge(1, 0);
        assert!(said(&rejected).contains("`/award #1` pays it all the same"));
        let heard = rejected.send(WORKER, on_entry(1, Action::Appeal { grounds: "It works.".into() }));
        assert!(said(&heard).contains("`/answer TEXT` gives the project's side, by 20"));
        let answered = heard.send(CREATOR, on_entry(1, Action::Answer { text: "It does not.".into() }));
        assert!(said(&answered).ends_with("who hear both sides."));
    }

    #[test]
    fn a_maintainer_hears_of_money_left_on_a_closed_issue() {
        let on_closed =
            |example: &Example| on_board(example, |board| Board { is_issue_open: false, ..board }.notices());
        let example = Example::open(issue_terms()).enter(1, None);
        assert!(
            on_closed(&example)[0]
                .text
                .starts_with("@boss: This issue is closed, and 10 GEN is still in escrow.")
        );
        assert!(on_closed(&example.merge(1)).is_empty());
    }

    #[test]
    fn only_a_login_is_mentioned() {
        assert_eq!(mention(&["ann", "", "renovate[bot]", "octo/team", "a @b"]), "@ann: ");
    }
}
