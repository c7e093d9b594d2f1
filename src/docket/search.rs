//! Which cases a view of the docket shows, and in what order.

use std::cmp::Reverse;

use alloy_primitives::Address;
use escrow::{Status, Summary, Time, Wei};

/// The choices under "Status" that cover several statuses.
pub(super) const ACTIVE: &str = "active";
pub(super) const CLOSED: &str = "closed";

/// A view of the docket. The texts are the URL's parameters, and one that makes no sense filters nothing.
#[derive(Default)]
pub(super) struct Search {
    pub(super) words: String,
    pub(super) status: String,
    pub(super) repository: String,
    pub(super) least: Wei,
    /// `mine` or `needs`.
    pub(super) show: String,
    pub(super) sort: String,
    pub(super) account: Option<Address>,
    pub(super) now: Time,
}

/// What a case offers: what is still in escrow while it runs, and what it was worth once it has ended.
pub(super) fn worth(case: &Summary) -> Wei {
    if case.status.is_final() { case.reward } else { case.held }
}

/// The text that a search looks through, in lower case.
pub(super) fn haystack(case: &Summary) -> String {
    format!("#{} {} {}", case.id, case.title, case.repository).to_lowercase()
}

enum Term {
    Id(u64),
    Party(Address),
    Text(String),
}

impl Term {
    fn of(word: &str) -> Self {
        if let Some(id) = word.strip_prefix('#').and_then(|digits| digits.parse().ok()) {
            Self::Id(id)
        } else {
            normalize::parse_address(word).map_or_else(|_| Self::Text(word.to_lowercase()), Self::Party)
        }
    }
}

impl Search {
    /// The positions of the matching cases. `cases` are newest first, and `haystacks` has one entry for each.
    pub(super) fn run(&self, cases: &[Summary], haystacks: &[String]) -> Vec<usize> {
        let source = normalize::parse_reference(&self.words)
            .ok()
            .map(|link| (link.repository(), format!("/{}", link.number)));
        let words = if source.is_some() { "" } else { &self.words };
        let terms: Vec<Term> = words.split_whitespace().map(Term::of).collect();
        let repository = self.repository.trim().to_lowercase();
        let repository = repository.rsplit("github.com/").next().unwrap_or_default().trim_end_matches('/');
        let status = Status::from_name(&self.status);
        let has_ended = [ACTIVE, CLOSED].contains(&self.status.as_str()).then(|| self.status == CLOSED);
        let is_shown: fn(&Summary, Option<Address>, Time) -> bool = match self.show.as_str() {
            "mine" => |case, account, _| account.is_some_and(|account| case.involves(account)),
            "needs" => |case, account, now| account.is_some_and(|account| case.needs(account, now)),
            _ => |_, _, _| true,
        };

        let matches = |(case, haystack): &(&Summary, &String)| {
            let has = |term: &Term| match term {
                Term::Id(id) => case.id == *id,
                Term::Party(address) => case.involves(*address),
                Term::Text(text) => haystack.contains(text.as_str()),
            };
            status.is_none_or(|status| status == case.status)
                && has_ended.is_none_or(|has_ended| has_ended == case.status.is_final())
                && is_shown(case, self.account, self.now)
                && worth(case) >= self.least
                && (repository.is_empty() || case.repository.contains(repository))
                && source
                    .as_ref()
                    .is_none_or(|(name, end)| case.repository == *name && case.source_url.ends_with(end))
                && terms.iter().all(has)
        };
        let found = cases.iter().zip(haystacks).enumerate().filter(|(_, pair)| matches(pair));
        let rank = self.ranking();
        let mut ranked: Vec<_> = found.map(|(at, (case, _))| (Reverse(rank(case)), at)).collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, at)| at).collect()
    }

    /// Higher comes first; ties stay newest first.
    fn ranking(&self) -> fn(&Summary) -> u128 {
        match self.sort.as_str() {
            "oldest" => |case| u128::from(!case.id),
            "updated" => |case| case.updated_at.into(),
            "reward" => worth,
            "due" => |case| case.due.map_or(0, |due| u128::from(!due) + 1),
            "score" => |case| case.score.map_or(0, |score| u128::from(score) + 1),
            _ => |_| 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use escrow::{EvidenceKind, Grading, SourceKind};

    use super::*;

    const ME: Address = Address::repeat_byte(0x11);

    fn case(id: u64, title: &str, status: Status, reward: Wei) -> Summary {
        Summary {
            id,
            title: title.into(),
            status,
            creator: Address::repeat_byte(0x22),
            worker: None,
            reward,
            held: if status.is_final() { 0 } else { reward },
            source: SourceKind::Manual,
            source_url: String::new(),
            repository: String::new(),
            evidence: EvidenceKind::Text,
            grading: Grading::Verdict,
            score: None,
            milestones: 1,
            settled: 0,
            due: None,
            created_at: 0,
            updated_at: 0,
            closed_at: None,
            others: Vec::new(),
            waiting_on: Vec::new(),
        }
    }

    fn found(search: Search) -> Vec<u64> {
        let from_issue = Summary {
            repository: "octo/parser".into(),
            source_url: "https://github.com/octo/parser/issues/7".into(),
            due: Some(500),
            ..case(12, "Fix the ÉCLAIR parser", Status::Open, 5)
        };
        let cases = [
            from_issue,
            Summary {
                worker: Some(ME),
                waiting_on: vec![ME],
                due: Some(90),
                ..case(3, "Docs", Status::Claimed, 9)
            },
            Summary { held: 1, score: Some(0), ..case(2, "Mostly paid out", Status::Open, 100) },
            Summary { creator: ME, score: Some(80), ..case(1, "Parser docs", Status::Paid, 7) },
        ];
        let haystacks: Vec<String> = cases.iter().map(haystack).collect();
        search.run(&cases, &haystacks).into_iter().map(|at| cases[at].id).collect()
    }

    #[test]
    fn a_search_takes_words_numbers_addresses_and_links() {
        let typed = |words: &str| found(Search { words: words.into(), ..Search::default() });
        assert_eq!(typed("  "), [12, 3, 2, 1]);
        assert_eq!(typed("docs PARSER"), [1]);
        assert_eq!(typed("éclair"), [12]);
        assert_eq!(typed("#1"), [1]);
        assert_eq!(typed(&ME.to_string()), [3, 1]);
        assert_eq!(typed("github.com/Octo/Parser/issues/7#top"), [12]);
        assert_eq!(typed("github.com/octo/parser/issues/77"), [0; 0]);
    }

    #[test]
    fn filters_combine() {
        let mine = || Search { account: Some(ME), show: "mine".into(), ..Search::default() };
        assert_eq!(found(mine()), [3, 1]);
        assert_eq!(found(Search { status: CLOSED.into(), ..mine() }), [1]);
        assert_eq!(found(Search { show: "needs".into(), ..mine() }), [3]);
        assert_eq!(found(Search { account: None, ..mine() }), [0; 0]);
        assert_eq!(found(Search { status: "open".into(), ..Search::default() }), [12, 2]);
        assert_eq!(
            found(Search { repository: "https://github.com/Octo/parser/".into(), ..Search::default() }),
            [12]
        );
    }

    #[test]
    fn money_already_paid_out_is_not_offered_again() {
        assert_eq!(found(Search { least: 6, ..Search::default() }), [3, 1]);
        assert_eq!(found(Search { sort: "reward".into(), ..Search::default() }), [3, 1, 12, 2]);
    }

    #[test]
    fn cases_without_the_sorted_value_come_last() {
        let sorted = |sort: &str| found(Search { sort: sort.into(), ..Search::default() });
        assert_eq!(sorted("due"), [3, 12, 2, 1]);
        assert_eq!(sorted("score"), [1, 2, 12, 3]);
        assert_eq!(sorted("oldest"), [1, 2, 3, 12]);
    }
}
