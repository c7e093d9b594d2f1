//! Which of a repository's pull requests were merged or closed, in one request however many are awaited.

use std::collections::BTreeSet;

use escrow::Time;
use normalize::json::Json;
use normalize::{Forge, Web, parse_datetime, repository_api_url};

/// A pull request on which a job waits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Awaited {
    pub repository: String,
    pub number: u64,
    /// When it was entered.
    pub since: Time,
}

/// The closed pull requests that changed last.
pub struct Closed {
    numbers: BTreeSet<u64>,
    /// All that were closed after this are among them.
    after: Time,
}

impl Closed {
    /// Of the list, under a repository's place in the API. GitLab cannot list merged and closed ones together.
    pub(crate) fn path(forge: Forge) -> &'static str {
        match forge {
            Forge::GitHub => "/pulls?state=closed&sort=updated&direction=desc",
            Forge::GitLab => "/merge_requests?state=all&order_by=updated_at&sort=desc",
            Forge::Codeberg => "/pulls?state=closed&sort=recentupdate",
        }
    }

    /// `None` if the forge gives no list.
    pub fn read(web: &mut impl Web, repository: &str) -> Option<Self> {
        // The longest page that the forge gives.
        let forge = Forge::of(repository);
        let (size, page, number) = match forge {
            Forge::GitHub => ("per_page", 100, "number"),
            Forge::GitLab => ("per_page", 100, "iid"),
            Forge::Codeberg => ("limit", 50, "number"),
        };
        let url = format!("{}{}&{size}={page}", repository_api_url(repository), Self::path(forge));
        let reply = web.get(&url).filter(|it| it.status == 200)?;
        let list = Json::parse(str::from_utf8(&reply.body).ok()?).filter(|list| list.is_array())?;
        let closed = list.items().filter(|pull| !matches!(&*pull.text_at("state"), "opened" | "locked"));
        let numbers: BTreeSet<u64> = closed.map(|pull| pull.get(number).number()).collect::<Option<_>>()?;
        let after = match list.items().nth(page - 1) {
            Some(last) => parse_datetime(&last.text_at("updated_at")).unwrap_or(Time::MAX),
            None => 0,
        };
        Some(Self { numbers, after })
    }

    /// `None` if the list does not go back far enough to tell.
    pub fn has(&self, pull: &Awaited) -> Option<bool> {
        let is_listed = self.numbers.contains(&pull.number);
        (is_listed || self.after < pull.since).then_some(is_listed)
    }
}

#[cfg(test)]
mod tests {
    use normalize::Reply;

    use super::*;

    /// GitHub, with this many closed pull requests, numbered from 1.
    struct Lists(u64);

    impl Web for Lists {
        fn get(&mut self, _: &str) -> Option<Reply> {
            let pull = |number| serde_json::json!({ "number": number, "updated_at": "1970-01-01T00:01:00Z" });
            let body = serde_json::to_vec(&Vec::from_iter((1..=self.0).map(pull))).ok()?;
            Some(Reply { status: 200, body, ..Reply::default() })
        }
    }

    #[test]
    fn a_full_page_vouches_only_for_what_was_entered_after_its_oldest_change() {
        let has = |listed, number, since| {
            Closed::read(&mut Lists(listed), "a/b").unwrap().has(&Awaited {
                repository: "a/b".into(),
                number,
                since,
            })
        };
        assert_eq!([has(99, 7, 1), has(99, 500, 1)], [Some(true), Some(false)]);
        assert_eq!([has(100, 7, 1), has(100, 500, 60), has(100, 500, 61)], [Some(true), None, Some(false)]);
    }
}
