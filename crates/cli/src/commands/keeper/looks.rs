//! One pass's looks at the pull requests that jobs wait for.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use normalize::{Forge, Replay, Reply};
use workflow::next_step::{Awaited, Closed, Job};

use crate::context::token;

/// Entries are free, and must not make a pass so long that what falls due meanwhile has to wait.
const LOOKS_A_PASS: usize = 2000;
/// With so many in a row, a forge is down or limiting. One alone may be a blocked repository.
const FAILURES: usize = 3;

pub(super) struct Looks<'a> {
    reader: &'a token::Reader,
    closed: BTreeMap<String, Closed>,
    made: Cell<usize>,
    /// For each forge, so that one that is down holds up no other.
    failures: [Cell<usize>; Forge::ALL.len()],
}

impl<'a> Looks<'a> {
    /// Reads the list of each repository in which several are awaited.
    pub(super) async fn begin(reader: &'a token::Reader, awaited: impl Iterator<Item = Awaited>) -> Self {
        let mut looks =
            Self { reader, closed: BTreeMap::new(), made: Cell::new(0), failures: Default::default() };
        let mut counts = BTreeMap::<String, usize>::new();
        awaited.for_each(|pull| *counts.entry(pull.repository).or_default() += 1);
        let mut busiest = Vec::from_iter(counts.into_iter().filter(|(_, count)| *count > 1));
        busiest.sort_by_key(|(_, count)| Reverse(*count));
        for (repository, _) in busiest {
            if let Some(Some(closed)) = looks.look(&repository, |web| Closed::read(web, &repository)).await {
                looks.closed.insert(repository, closed);
            }
        }
        // Lists that keep failing must not stand in the way of every other look.
        looks.failures = Default::default();
        looks
    }

    /// Whether its repository's list has the job's pull request as merged or closed, if it can tell.
    pub(super) fn is_listed(&self, job: &Job) -> Option<bool> {
        let pull = job.awaited()?;
        self.closed.get(&pull.repository)?.has(&pull)
    }

    /// `None` if this pass can look no more.
    pub(super) async fn is_ready(&self, job: &Job) -> Option<bool> {
        match (self.is_listed(job), job.awaited()) {
            (Some(false), _) => Some(false),
            (_, None) => self.count().then_some(true),
            (_, Some(pull)) => self.look(&pull.repository, |web| job.is_ready(web)).await,
        }
    }

    fn count(&self) -> bool {
        self.made.replace(self.made.get() + 1) < LOOKS_A_PASS
    }

    async fn look<T>(&self, repository: &str, work: impl FnMut(&mut Replay) -> T) -> Option<T> {
        let failures = &self.failures[Forge::of(repository) as usize];
        if failures.get() >= FAILURES || !self.count() {
            return None;
        }
        Some(normalize::replay(|url| self.get(url, failures), work).await)
    }

    async fn get(&self, url: String, failures: &Cell<usize>) -> Option<Reply> {
        let reply = self.reader.get(url).await;
        let is_answer = reply.as_ref().is_some_and(|reply| !matches!(reply.status, 401 | 403 | 429 | 500..));
        failures.update(|failures| if is_answer { 0 } else { failures + 1 });
        reply
    }
}
