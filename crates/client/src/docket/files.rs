//! Reading whole cases, however many pages they take.

use abi::{Overview, query};
use calldata::Value;
use escrow::{Case, CaseFile, CaseId, Summary, Terms, Time};

use super::contract::{Edition, ORIGINAL, decode};
use super::readers::readers;
use super::{fit, older, original};
use crate::{Contract, Error, Result};

/// How often a case is asked for, when it proves to have more pages or changes between two of them.
const TRIES: usize = 6;
/// Half a million entries. A node could claim any number.
const MOST_PAGES: u32 = 10_000;

impl Contract {
    /// The cases as they stand at the overview's time. That takes one request, or two the first time that a case
    /// has several pages.
    pub async fn cases(&self, ids: &[CaseId]) -> Result<(Vec<CaseFile>, Overview)> {
        let (files, overview) = self.stored_cases(ids).await?;
        Ok((files.into_iter().map(|file| file.at(overview.now)).collect(), overview))
    }

    pub async fn case(&self, id: CaseId) -> Result<CaseFile> {
        Ok(self.cases(&[id]).await?.0.remove(0))
    }

    /// A case before time is applied to it, and the chain's time. Not for an original.
    pub async fn stored_case(&self, id: CaseId) -> Result<(CaseFile, Time)> {
        let (mut files, overview) = self.stored_cases(&[id]).await?;
        if Edition::of(&overview) == Edition::Original {
            Err(ORIGINAL)
        } else {
            Ok((files.remove(0), overview.now))
        }
    }

    /// The docket's row for a case that was read from this contract.
    pub fn summary(&self, file: &CaseFile) -> Summary {
        match file.other_rules {
            None => file.summary(),
            Some(rules) if *rules == original::RULES => original::summary(file),
            Some(_) => older::summary(file),
        }
    }

    async fn stored_cases(&self, ids: &[CaseId]) -> Result<(Vec<CaseFile>, Overview)> {
        let mut files: Vec<Option<CaseFile>> = vec![None; ids.len()];
        // A case's first page can take megabytes, so it is kept while the others are asked for.
        let mut kept: Vec<Vec<Value>> = vec![Vec::new(); ids.len()];
        let pages_of = |id| self.page_counts.borrow().get(&id).copied().unwrap_or(1);
        for _ in 0..TRIES {
            let unread = (0..ids.len()).filter(|&at| files[at].is_none());
            let unread: Vec<_> = unread.map(|at| (at, kept[at].len() as u32..pages_of(ids[at]))).collect();
            let calls = unread
                .iter()
                .flat_map(|(at, pages)| pages.clone().map(|page| query::case(ids[*at], page).call));
            let (overview, values) = self.with_overview(calls.collect()).await?;
            let Some(values) = values else {
                return Ok(((readers().await?.original_cases)(self, ids).await?, overview));
            };
            let mut values = values.into_iter();
            for (at, pages) in unread {
                let (file, id, own) = (&mut files[at], ids[at], &mut kept[at]);
                for _ in pages {
                    own.push(values.next().filter(fit::is_in_range).ok_or_else(not_whole)?);
                }
                *file = match Edition::of(&overview) {
                    Edition::Format1 => {
                        Some((readers().await?.format_1_case)(&own[0]).ok_or_else(not_whole)?)
                    }
                    _ => self.join(id, own)?,
                };
                if file.as_mut().is_some_and(|file| file.id != id || !fit::fits_together(file)) {
                    return Err(not_whole());
                }
                if own.len() >= pages_of(id) as usize {
                    own.clear();
                }
            }
            if files.iter().all(Option::is_some) {
                return Ok((files.into_iter().flatten().collect(), overview));
            }
        }
        Err(Error::Transport("the case kept changing while it was read".into()))
    }

    /// `None` if these are not all of its pages, or not of one state.
    fn join(&self, id: CaseId, pages: &[Value]) -> Result<Option<CaseFile>> {
        let mut file: CaseFile = decode(&pages[0])?;
        match file.pages() {
            0 | 1 => self.page_counts.borrow_mut().remove(&id),
            count @ ..=MOST_PAGES => self.page_counts.borrow_mut().insert(id, count),
            _ => return Err(not_whole()),
        };
        let Some(rest) = pages.get(1..file.pages().max(1) as usize) else { return Ok(None) };
        // Only the first page has the terms whole.
        let state = |case: &Case| Case { terms: Terms::default(), ..case.clone() };
        for page in rest {
            let page: CaseFile = decode(page)?;
            if state(&page) != state(&file) {
                return Ok(None);
            }
            file.append(page);
        }
        Ok(Some(file))
    }
}

fn not_whole() -> Error {
    Error::decode("a whole case", "its parts do not fit together")
}
