//! Searching what cases say. The docket's rows do not hold it, so each case has to be read.

use std::cell::RefCell;
use std::collections::BTreeMap;

use client::Contract;
use escrow::{CaseId, Summary, Terms, Time};

use super::words::Word;
use super::{Search, folded, searched_text};

/// With the overview, that is as many runs as Studio allows at once.
const CASES_IN_A_REQUEST: usize = 19;
const CASES_IN_A_SEARCH: usize = 10 * CASES_IN_A_REQUEST;
/// No further request starts after this many seconds.
const PATIENCE: u64 = 10;

/// What was read of each case, and when the case had last changed. `None` for one that cannot be read.
#[derive(Default)]
pub struct Descriptions(RefCell<BTreeMap<CaseId, (Time, Option<String>)>>);

pub struct Found<'a> {
    pub cases: Vec<&'a Summary>,
    /// How many others pass the filters, and may match by a description that has not been read.
    pub unread: usize,
}

impl Descriptions {
    /// As [`Search::select`], with words also found in descriptions and criteria. It reads a bounded number of cases,
    /// in the search's order, and the next search goes on from there. The caller has waited since `began`, on the wall
    /// clock: after a long wait for the docket, none is read.
    pub async fn search<'a>(
        &self,
        search: &Search,
        contract: &Contract,
        cases: &'a [Summary],
        began: Time,
    ) -> Found<'a> {
        let words = Word::all_in(&search.words);
        let mut texts: Vec<String> = cases.iter().map(searched_text).collect();
        let mut in_doubt = search.positions_with(&[], cases, &texts);
        in_doubt.retain(|&at| {
            let mut missing = words.iter().filter(|word| !word.is_in(&cases[at], &texts[at])).peekable();
            missing.peek().is_some() && missing.all(|word| matches!(word, Word::Text(..)))
        });
        self.read(contract, in_doubt.iter().map(|&at| &cases[at]).collect(), began).await;

        let (known, mut unread) = (self.0.borrow(), 0);
        for at in in_doubt {
            match known.get(&cases[at].id) {
                Some((changed, Some(text))) if *changed == cases[at].updated_at => texts[at] += text,
                _ => unread += 1,
            }
        }
        let found = search.positions_with(&words, cases, &texts);
        Found { cases: found.into_iter().map(|at| &cases[at]).collect(), unread }
    }

    async fn read(&self, contract: &Contract, mut wanted: Vec<&Summary>, began: Time) {
        wanted.retain(|row| self.0.borrow().get(&row.id).is_none_or(|known| known.0 != row.updated_at));
        wanted.truncate(CASES_IN_A_SEARCH);
        let client = contract.client();
        for rows in wanted.chunks(CASES_IN_A_REQUEST).take_while(|_| client.now() <= began + PATIENCE) {
            let ids: Vec<CaseId> = rows.iter().map(|row| row.id).collect();
            let files = match contract.cases(&ids).await {
                Ok((files, _)) => files,
                Err(error) if error.is_transient() => return,
                // They must not keep every later search from the cases behind them.
                Err(_) => Vec::new(),
            };
            for (at, row) in rows.iter().enumerate() {
                let text = files.get(at).map(|file| said_by(&file.terms));
                self.0.borrow_mut().insert(row.id, (row.updated_at, text));
            }
            if !client.has_room_to_spare() {
                return;
            }
        }
    }
}

fn said_by(terms: &Terms) -> String {
    let milestones = terms.milestones.iter().flat_map(|own| [&own.title, &own.criteria]);
    let texts = [&terms.description, &terms.criteria].into_iter().chain(milestones);
    texts.flat_map(|text| [" ".into(), folded(text)]).collect()
}
