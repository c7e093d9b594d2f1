//! A second statement of what must always hold, checked after every call.
//!
//! It has its own numbers and arithmetic, and goes by what the forge, the validators and the callers did, so that a
//! fault in `escrow` does not excuse itself. A complaint is a panic that starts with the name of its audit.

mod authors;
pub(crate) mod books;
mod call;
mod chances;
mod counts;
mod forecast;
mod grounds;
mod hearings;
mod refusals;
mod reuse;
pub(crate) mod seen;
pub(crate) mod sitting;
mod witness;

use alloy_primitives::Address;

pub(crate) use call::{Call, Change, Overheard, is_racing, refusal_in};
pub(crate) use forecast::Forecast;

#[derive(Clone)]
pub(crate) struct Audit {
    pub(crate) books: books::Books,
    pub(crate) witness: witness::Witness,
}

impl Audit {
    pub(crate) fn new(roster: &[Address]) -> Self {
        Self { books: books::Books::default(), witness: witness::Witness::new(roster) }
    }

    pub(crate) fn check(&mut self, call: &Call) {
        refusals::check(call);
        self.books.check(call);
        hearings::check(call, &mut self.witness);
        self.witness.note_call(call);
        for change in call.changes {
            grounds::check(call, change, &self.witness);
            authors::check(call, change, &self.witness);
            reuse::check(change, &self.witness);
            chances::check(call, change, &self.witness);
            self.witness.note_payments(call, change);
            counts::check(&change.after, &self.witness);
        }
    }
}
