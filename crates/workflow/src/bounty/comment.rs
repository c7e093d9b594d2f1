//! The comment that shows an issue's bounty. Times in it are dates, since it is read long after it is written.

use alloy_primitives::Address;
use escrow::{CaseFile, EntryFile, Refusal, Time};

use super::cases::Bounty;
use super::journal::Journal;
use super::markdown::quoted;
use super::pulls::{is_worked_here, only_milestone, pull_number};
use super::settings::Site;
use super::upkeep::entering;
use crate::format::{amount, utc};
use crate::next_step::{entry_note, race};

/// These keep it far below GitHub's 65,536 characters.
const CRITERIA: usize = 30;
const ENTRIES: usize = 15;
const NAMES: usize = 20;
const LINE_CHARS: usize = 300;
const REASON_CHARS: usize = 600;

const COMMANDS: &str = "<details><summary>Commands</summary>

| Who | Comment | To |
|---|---|---|
| Anyone | `/attempt` | be listed here. It reserves nothing |
| An entry's author | `/link GIST_URL` | say where your pay goes, at no cost |
| Maintainers | `/bounty 50` | add 50 GEN, or fund the issue anew |
| | `/award #12` | pay a pull request with no verdict |
| | `/tip 5` | tip whoever was paid |
| | `/extend 14d` | move the deadline |
| | `/answer TEXT` | speak in a hearing |
| | `/cancel` | end the bounty, as closing the issue as not planned does |

</details>";

/// All that the comment and the notices are made from.
pub(super) struct Board<'a> {
    /// Oldest first.
    pub(super) bounties: &'a [Bounty],
    pub(super) journal: &'a Journal,
    pub(super) site: &'a Site,
    pub(super) account: Address,
    pub(super) is_issue_open: bool,
    /// Logins, oldest first.
    pub(super) attempts: Vec<&'a str>,
    /// The pull requests that close the issue and are not entered.
    pub(super) unentered: Vec<u64>,
    pub(super) now: Time,
}

/// `#12`, which GitHub links, for a pull request in the case's repository.
pub(super) fn entry_name(case: &CaseFile, entry: &EntryFile) -> String {
    pull_number(entry)
        .filter(|_| is_worked_here(case))
        .map_or(format!("entry {}", entry.number), |number| format!("#{number}"))
}

impl Board<'_> {
    pub(super) fn text(&self) -> String {
        let Some(bounty @ Bounty { contract, case }) = self.bounties.last() else {
            let is_funding = self.journal.paying.is_some();
            return if is_funding {
                "A bounty is being funded for this issue."
            } else {
                "This issue has no bounty."
            }
            .into();
        };
        let link = self.site.case(*contract, case.id);
        let notices: Vec<String> = self.notices().into_iter().map(|notice| notice.text).collect();
        let parts = [
            format!("### {} · [case {}]({link})", self.headline(case), case.id),
            self.site
                .badge(*contract, case.id)
                .map(|it| format!("[![Bounty status]({it})]({link})"))
                .unwrap_or_default(),
            self.how_to_earn(case),
            list("Next", notices),
            list("Criteria", criteria(case)),
            list("Entries", [self.entries(case), self.not_entered(bounty)].concat()),
            self.attempts(case),
            COMMANDS.into(),
        ];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    fn headline(&self, case: &CaseFile) -> String {
        let paid = case.milestones.iter().map(|it| it.paid).sum();
        match (case.has_ended(), paid) {
            (true, 0) => "Bounty ended and refunded".into(),
            (true, _) => format!("Bounty of {} paid", amount(paid)),
            _ if case.cancellation(self.now).is_some() => {
                format!("Bounty of {}, closing", amount(case.held()))
            }
            _ => format!("Bounty of {} in escrow", amount(case.held())),
        }
    }

    fn how_to_earn(&self, case: &CaseFile) -> String {
        if case.has_ended() || case.owes_pay() {
            return String::new();
        }
        if case.cancellation(self.now).is_some() {
            let due =
                case.refund_due(self.now).map(|due| format!(", and the rest is refunded from {}", utc(due)));
            return format!(
                "It takes no new entry. Work that is entered can still be paid{}.",
                due.unwrap_or_default()
            );
        }
        let way = match only_milestone(case) {
            _ if case.terms.is_hire() => "It is assigned, so only that worker can earn it.",
            Some(_) => {
                "Anyone may race for it: open a pull request that closes this issue. If it is merged and meets the criteria, \
                 its author is paid. You need no wallet until then. If you have one, put the line \
                 `ProofWorks worker: YOUR_ADDRESS` in the description."
            }
            None => "To earn it, enter your work on the case's page.",
        };
        let stake = if case.terms.stake_percent > 0 { " Entering unmerged work takes a stake." } else { "" };
        let deadline =
            case.terms.deadline.map(|at| format!(" The deadline is {}.", utc(at))).unwrap_or_default();
        format!("{way}{stake}{deadline}")
    }

    fn entries(&self, case: &CaseFile) -> Vec<String> {
        let mut runners: Vec<_> =
            (0..case.milestones.len()).flat_map(|index| race(case, index, None, self.now)).collect();
        let more = runners.len().saturating_sub(ENTRIES);
        runners.truncate(ENTRIES);
        let line = |(author, entry): (Option<String>, &EntryFile)| {
            let author = author.map(|login| format!(" by {}", quoted(&login, 50))).unwrap_or_default();
            let verdict = entry
                .verdict()
                .map(|it| format!("\n  One validator's reason: {}", quoted(&it.reason, REASON_CHARS)));
            format!(
                "{}{author}: {}{}",
                entry_name(case, entry),
                entry_note(case, entry, self.now),
                verdict.unwrap_or_default()
            )
        };
        let shown = runners.into_iter().filter_map(|it| Some((it.author, case.entry(it.number)?))).map(line);
        shown.chain((more > 0).then(|| format!("{more} more are on the case's page."))).collect()
    }

    fn not_entered(&self, bounty: &Bounty) -> Vec<String> {
        let line = |pull: &u64| {
            let tried = [true, false]
                .iter()
                .find_map(|it| self.journal.tries.get(&entering(bounty.key(), *pull, *it)));
            let why = tried.and_then(|it| Refusal::from_code(&it.code)).map(Refusal::sentence);
            format!("#{pull} is not entered. {}", why.unwrap_or("It will be once it is merged."))
        };
        self.unentered.iter().take(ENTRIES).map(line).collect()
    }

    fn attempts(&self, case: &CaseFile) -> String {
        let mut logins: Vec<&str> = Vec::new();
        for login in self.attempts.iter().rev().filter(|_| !case.has_ended()) {
            if logins.len() < NAMES && !logins.contains(login) {
                logins.push(login);
            }
        }
        let names: Vec<String> = logins.iter().rev().map(|login| quoted(login, 50)).collect();
        if names.is_empty() { String::new() } else { format!("**Working on it:** {}", names.join(", ")) }
    }
}

fn criteria(case: &CaseFile) -> Vec<String> {
    let texts = [&case.terms.criteria].into_iter().chain(case.terms.milestones.iter().map(|it| &it.criteria));
    let all: Vec<String> = texts.flat_map(|text| judge::split_criteria(text)).collect();
    let more = (all.len() > CRITERIA).then(|| "The rest are on the case's page.".into());
    all.iter().take(CRITERIA).map(|criterion| quoted(criterion, LINE_CHARS)).chain(more).collect()
}

fn list(title: &str, items: Vec<String>) -> String {
    if items.is_empty() { String::new() } else { format!("**{title}**\n\n- {}", items.join("\n- ")) }
}

#[cfg(test)]
pub(super) mod tests {
    use escrow::{SourceKind, Terms};
    use simulator::{REPOSITORY, person};

    use super::*;
    use crate::bounty::command::Command;
    use crate::bounty::markdown::prose;
    use crate::bounty::markdown::tests::hostile_texts;
    use crate::examples::{CREATOR, Example, WORKER, merge_terms};

    pub(in crate::bounty) fn issue_terms() -> Terms {
        let source_url = format!("https://github.com/{REPOSITORY}/issues/7");
        Terms { source: SourceKind::Issue, source_url, ..merge_terms() }
    }

    pub(in crate::bounty) fn on_board<T>(example: &Example, read: impl Fn(Board) -> T) -> T {
        let mut journal = Journal::default();
        journal.maintainer = Some("boss".into());
        read(Board {
            bounties: &[Bounty { contract: person(9), case: example.case() }],
            journal: &journal,
            site: &Site { url: "https://site.example/".into(), network: None, has_badge: false },
            account: CREATOR,
            is_issue_open: true,
            attempts: vec!["ann", "bob", "ann"],
            unentered: Vec::new(),
            now: example.now(),
        })
    }

    #[test]
    fn the_comment_has_the_sum_the_criteria_the_race_and_the_verdict() {
        let example =
            Example::open(issue_terms()).enter(1, Some(WORKER)).enter(2, None).merge(2).judge(2, 100);
        let text = on_board(&example, |board| board.text());
        for part in [
            "### Bounty of 10 GEN in escrow · [case 1](https://site.example/case/1?contract=0x",
            "- ` It says done `",
            "- #2 by ` user2 `: Next to be paid: 100%",
            "One validator's reason: `",
            "- #1 by ` user1 `: No merge is recorded yet.",
            "**Working on it:** ` bob `, ` ann `",
        ] {
            assert!(text.contains(part), "{part} is not in {text}");
        }
    }

    #[test]
    fn it_promises_nothing_of_merges_where_the_terms_ask_for_none() {
        let text =
            on_board(&Example::open(Terms { must_be_merged: false, ..issue_terms() }), |board| board.text());
        assert!(text.contains("enter your work") && !text.contains("merged"));
    }

    #[test]
    fn nobodys_text_mentions_links_or_commands_through_it() {
        for text in hostile_texts().take(300) {
            let example = Example::open(Terms { criteria: format!("a {text}"), ..issue_terms() });
            let comment = on_board(&example, |board| board.text());
            let shown = prose(&comment);
            assert!(
                !["@", "evil", "#1"].iter().any(|it| shown.contains(it)) && shown.contains("Working on it"),
                "{comment}"
            );
            assert_eq!(Command::find(&comment), None);
        }
    }
}
