//! How much of a docket is wanted, and the reads that bring what it lacks of that.

use abi::{COMPRESSED_PAGE, Compressed, PAGE_LIMIT, Page, query};
use alloy_primitives::Address;
use calldata::{Call, Value};
use escrow::{CaseId, Summary};

use super::contract::decode;
use crate::Result;

pub(super) const PAGES_A_STEP: usize = 8;

/// Whatever the scope, a docket also has the newest cases and those that changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Whole,
    /// The cases whose rows name one of the accounts, and those with these ids. An older contract is read whole.
    Part { accounts: Vec<Address>, cases: Vec<CaseId> },
}

impl Scope {
    pub fn of(accounts: impl IntoIterator<Item = Address>) -> Self {
        Self::Part { accounts: accounts.into_iter().collect(), cases: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Lack {
    /// The rows up to this id that name one of the accounts, or with no account all of them.
    Pages { accounts: Vec<Address>, up_to: CaseId },
    /// At most a step's worth.
    Cases(Vec<CaseId>),
}

impl Lack {
    pub(super) fn all(up_to: CaseId) -> Option<Self> {
        (up_to > 0).then(|| Self::Pages { accounts: Vec::new(), up_to })
    }

    /// Only compressed pages can be narrowed to accounts.
    pub(super) fn calls(&self, is_compressed: bool) -> Vec<Call> {
        match self {
            Self::Cases(ids) => {
                ids.iter().map(|id| query::page(Some(id.saturating_add(1)), 1).call).collect()
            }
            Self::Pages { accounts, up_to } => {
                let call = |newest: CaseId| match is_compressed {
                    true => query::compressed_page(newest.saturating_add(1), accounts).call,
                    false => query::page(Some(newest.saturating_add(1)), PAGE_LIMIT).call,
                };
                page_tops(*up_to, is_compressed).map(call).collect()
            }
        }
    }

    /// The rows among the results of [`Self::calls`]. Pages are left with the id that they have yet to reach.
    pub(super) fn take(&mut self, results: &[Value], is_compressed: bool) -> Result<Vec<Summary>> {
        let mut rows = Vec::new();
        match self {
            Self::Cases(ids) => {
                for result in results {
                    rows.extend(decode::<Page>(result)?.rows.pop().filter(|row| ids.contains(&row.id)));
                }
            }
            Self::Pages { up_to, .. } => {
                for (result, newest) in results.iter().zip(page_tops(*up_to, is_compressed)) {
                    let page = if is_compressed { decode::<Compressed>(result)?.0 } else { decode(result)? };
                    // After a page that came back short, the next would leave a gap.
                    if newest == *up_to {
                        *up_to = unread_after(&page).min(newest);
                        rows.extend(page.rows);
                    }
                }
            }
        }
        Ok(rows)
    }
}

fn page_tops(up_to: CaseId, is_compressed: bool) -> impl Iterator<Item = CaseId> {
    let size = if is_compressed { COMPRESSED_PAGE } else { PAGE_LIMIT };
    (1..=up_to).rev().step_by(size as usize).take(PAGES_A_STEP)
}

pub(super) fn unread_after(page: &Page) -> CaseId {
    page.next.map_or(0, |before| before.saturating_sub(1))
}
