//! Which cases a list shows, and in what order.

mod choices;
mod descriptions;
mod folding;
mod words;

use std::cmp::Reverse;

use alloy_primitives::Address;
use escrow::{Status, Summary, Time, Wei};

pub use self::choices::{Sort, StatusChoice, worth};
pub use self::descriptions::{Descriptions, Found};
pub use self::folding::folded;
pub use self::words::searched_text;
use self::words::{Repository, Word};

/// Whatever is left empty filters nothing. The zero address stands for a stranger.
#[derive(Default)]
pub struct Search {
    /// Words of the title or repository, `#7`, a party's address, its start or its short form, or the link to a
    /// repository or a source.
    pub words: String,
    /// Any of these.
    pub statuses: Vec<StatusChoice>,
    /// A whole `owner/name` or a link for one repository, or else a part of a name.
    pub repository: String,
    /// The least [`worth`].
    pub least: Wei,
    pub involving: Option<Address>,
    pub waiting_for: Option<Address>,
    pub open_to: Option<Address>,
    pub sort: Sort,
    pub now: Time,
}

/// A bounty that takes entries, whoever else is at work on it, or a hire that is offered to the account.
fn is_open_to(case: &Summary, account: Address, now: Time) -> bool {
    let is_offered = case.status_at(now) == Status::Assigned && case.worker == Some(account);
    is_offered || (case.is_open(now) && case.creator != account)
}

impl Search {
    /// The matching cases, in order. `cases` are newest first.
    pub fn select<'a>(&self, cases: &'a [Summary]) -> Vec<&'a Summary> {
        let texts: Vec<String> = cases.iter().map(searched_text).collect();
        self.positions(cases, &texts).into_iter().map(|at| &cases[at]).collect()
    }

    /// The positions of what [`Self::select`] gives, for a caller that keeps each case's [`searched_text`] between
    /// keystrokes.
    pub fn positions(&self, cases: &[Summary], texts: &[String]) -> Vec<usize> {
        self.positions_with(&Word::all_in(&self.words), cases, texts)
    }

    fn positions_with(&self, words: &[Word], cases: &[Summary], texts: &[String]) -> Vec<usize> {
        let repository = Repository::of(&self.repository);
        let matches = |(case, text): &(&Summary, &String)| {
            (self.statuses.is_empty() || self.statuses.iter().any(|choice| choice.covers(case, self.now)))
                && self.involving.is_none_or(|account| case.involves(account))
                && self.waiting_for.is_none_or(|account| case.needs(account, self.now))
                && self.open_to.is_none_or(|account| is_open_to(case, account, self.now))
                && worth(case) >= self.least
                && repository.has(case)
                && words.iter().all(|word| word.is_in(case, text))
        };
        let found = cases.iter().zip(texts).enumerate().filter(|(_, pair)| matches(pair));
        // Ties stay newest first.
        let mut ranked: Vec<_> = found.map(|(at, (case, _))| (Reverse(self.sort.rank(case)), at)).collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, at)| at).collect()
    }
}

#[cfg(test)]
mod tests {
    use escrow::{Action, EvidenceKind, Grading, SourceKind, Terms};
    use simulator::{DAY, START};

    use super::*;
    use crate::examples::{CREATOR, Example, RIVAL, WORKER, submit, text_terms};
    use crate::format::short_address;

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
            entries: 0,
            open_until: (status == Status::Open).then_some(Time::MAX),
            deadline: None,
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
        search.select(&cases).into_iter().map(|case| case.id).collect()
    }

    #[test]
    fn a_search_takes_words_numbers_addresses_and_links() {
        let typed = |words: &str| found(Search { words: words.into(), ..Search::default() });
        assert_eq!(typed("  "), [12, 3, 2, 1]);
        assert_eq!(typed("docs PARSER"), [1]);
        for word in ["éclair", "eclair", "E\u{301}CLAIR"] {
            assert_eq!(typed(word), [12], "{word}");
        }
        assert_eq!(typed("döcs"), [3, 1]);
        assert_eq!(typed("#1"), [1]);
        assert_eq!(typed(&ME.to_string()), [3, 1]);
        for party in ["0x1111", "0X111", "111111", &short_address(ME), "0x1111...1111", "0x11…"] {
            assert_eq!(typed(party), [3, 1], "{party}");
        }
        for nobody in ["0x1111…2222", "0x1112", "1111", &format!("{ME}11")] {
            assert_eq!(typed(nobody), [0; 0], "{nobody}");
        }
        for link in [
            "https://github.com/octo/parser",
            "https://www.github.com/Octo/Parser/?tab=readme",
            "github.com/octo/parser/tree/main/src",
            "git@github.com:octo/parser.git",
            "fix https://github.com/octo",
        ] {
            assert_eq!(typed(link), [12], "{link}");
        }
        assert_eq!(typed("https://github.com/octo/pars"), [0; 0]);
        assert_eq!(typed("issues"), [0; 0]);
        assert_eq!(typed("github.com/Octo/Parser/issues/7#top"), [12]);
        assert_eq!(typed("github.com/octo/parser/issues/77"), [0; 0]);
    }

    #[test]
    fn filters_combine() {
        let statuses = |names: &str| names.split(',').map(|name| StatusChoice::read(name).unwrap()).collect();
        let mine = || Search { involving: Some(ME), ..Search::default() };
        assert_eq!(found(mine()), [3, 1]);
        assert_eq!(found(Search { statuses: statuses("closed"), ..mine() }), [1]);
        assert_eq!(found(Search { waiting_for: Some(ME), ..mine() }), [3]);
        assert_eq!(found(Search { involving: Some(Address::ZERO), ..mine() }), [0; 0]);
        assert_eq!(
            found(Search { statuses: statuses("Open, paid,needs-revision"), ..Search::default() }),
            [12, 2, 1]
        );
        assert_eq!(found(Search { statuses: statuses("active"), ..Search::default() }), [12, 3, 2]);
    }

    #[test]
    fn a_whole_repository_is_exact_and_anything_else_is_a_part() {
        let within = |repository: &str| found(Search { repository: repository.into(), ..Search::default() });
        for text in [
            " Octo/Parser ",
            "https://github.com/Octo/parser/",
            "github.com/octo/parser/pull/9#top",
            "git@github.com:octo/parser.git",
            "https://github.com/octo",
            "octo/",
            "/pars",
            "arse",
        ] {
            assert_eq!(within(text), [12], "{text}");
        }
        for text in ["octo/pars", "cto/parser", "https://github.com/octo/pars"] {
            assert_eq!(within(text), [0; 0], "{text}");
        }
    }

    #[test]
    fn open_means_that_a_newcomer_can_still_enter() {
        let due_soon = Terms { deadline: Some(START + DAY), ..text_terms() };
        let entered = Example::open(text_terms()).act(WORKER, None, submit());
        for (example, is_open, status) in [
            (Example::open(text_terms()), true, "open"),
            (Example::open(text_terms()).act(WORKER, None, Action::Claim), true, "claimed"),
            (entered.clone(), true, "submitted"),
            (entered.clone().judge(1, 100), true, "approved"),
            (entered.clone().judge(1, 100).wait(7 * DAY), false, "approved"),
            (entered.act(CREATOR, None, Action::Cancel), false, "submitted"),
            (Example::open(text_terms().assigned_to(Some(WORKER))), false, "assigned"),
            (Example::open(due_soon.clone()).wait(DAY), true, "open"),
            (Example::open(due_soon).wait(DAY + 1), false, "closing"),
        ] {
            let (rows, now) = ([example.world.case(1).summary()], example.now());
            let finds = |search: Search| !Search { now, ..search }.select(&rows).is_empty();
            let has = |name| {
                finds(Search { statuses: vec![StatusChoice::read(name).unwrap()], ..Search::default() })
            };
            let is_open_to = |account| finds(Search { open_to: Some(account), ..Search::default() });
            let may_enter =
                example.case().refusal_of(&escrow::Act::new(1, None, submit()), RIVAL, now).is_none();
            assert_eq!([has("open"), is_open_to(RIVAL), may_enter], [is_open; 3], "{status}");
            assert!(has(status) && !is_open_to(CREATOR), "{status}");
            assert_eq!(is_open_to(WORKER), is_open || status == "assigned");
        }
    }

    #[test]
    fn money_already_paid_out_is_not_offered_again() {
        assert_eq!(found(Search { least: 6, ..Search::default() }), [3, 1]);
        assert_eq!(found(Search { sort: Sort::Reward, ..Search::default() }), [3, 1, 12, 2]);
    }

    #[test]
    fn cases_without_the_sorted_value_come_last() {
        let sorted = |sort: &str| found(Search { sort: Sort::from_name(sort).unwrap(), ..Search::default() });
        assert_eq!(sorted("due"), [3, 12, 2, 1]);
        assert_eq!(sorted("score"), [1, 2, 12, 3]);
        assert_eq!(sorted("oldest"), [1, 2, 3, 12]);
    }
}
