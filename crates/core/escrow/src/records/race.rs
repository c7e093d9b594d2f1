//! What a milestone knows of its entries without reading them.

use core::cmp::Reverse;

use alloy_primitives::Address;

use crate::{Entry, EntryNumber, Stage, Time};

/// Counts of a milestone's live entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Race {
    pub live: u32,
    /// The sum of their numbers, which names the entry when there is only one.
    pub live_numbers: u64,
    pub merged: u32,
    /// Waiting for a verdict, and not in a hearing.
    pub unjudged: u32,
    pub unjudged_merges: u32,
    pub revising: u32,
    /// With a payout above 0.
    pub paying: u32,
    pub paying_merges: u32,
    pub hearings: u32,
}

impl Race {
    /// Counts an entry in with a `sign` of 1, and out with -1.
    pub(crate) fn count(&mut self, entry: &Entry, sign: i32) {
        let stage = entry.stage();
        if stage == Stage::Ended {
            return;
        }
        let (is_merged, is_paying) = (entry.merge.is_some(), entry.percent() > 0);
        self.live_numbers = self.live_numbers.strict_add_signed(i64::from(sign) * i64::from(entry.number));
        for (count, applies) in [
            (&mut self.live, true),
            (&mut self.merged, is_merged),
            (&mut self.unjudged, stage == Stage::Submitted),
            (&mut self.unjudged_merges, stage == Stage::Submitted && is_merged),
            (&mut self.revising, stage == Stage::Revising),
            (&mut self.paying, is_paying),
            (&mut self.paying_merges, is_paying && is_merged),
            (&mut self.hearings, stage == Stage::Heard),
        ] {
            *count = count.strict_add_signed(sign * i32::from(applies));
        }
    }

    /// The entries that were to be paid wait for a new verdict.
    pub(crate) fn start_round(&mut self) {
        self.unjudged += core::mem::take(&mut self.paying);
        self.unjudged_merges += core::mem::take(&mut self.paying_merges);
    }

    pub fn only_entry(&self) -> Option<EntryNumber> {
        (self.live == 1).then_some(self.live_numbers as EntryNumber)
    }
}

/// A live entry with a payout above 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rank {
    pub entry: EntryNumber,
    pub percent: u8,
    /// Whether nobody weighed it, and it is to be paid only because it was merged and then hidden.
    pub is_unread: bool,
    pub merged_at: Option<Time>,
    /// When its work was last handed in, since an early entry could be revised into a copy of a later one.
    pub entered_at: Time,
    pub window_from: Time,
    /// Set while the payee has yet to accept the payout.
    pub payee: Option<Address>,
    pub waits_for_funders: bool,
}

impl Rank {
    /// The lowest is the front-runner. Unread work comes last, or a maintainer could outrun an approved author by
    /// merging junk and hiding it.
    fn order(&self) -> (bool, Reverse<u8>, Time, Time, EntryNumber) {
        (
            self.is_unread,
            Reverse(self.percent),
            self.merged_at.unwrap_or(Time::MAX),
            self.entered_at,
            self.entry,
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntryDate {
    pub at: Time,
    pub entry: EntryNumber,
}

/// Those of some entries that come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lead {
    pub front_runner: Option<Rank>,
    /// The earliest that one with a payout above 0 was weighed.
    pub first_weighed_at: Option<Time>,
    /// The open hearing that ends first.
    pub first_hearing: Option<EntryDate>,
    /// The draw that can be made first.
    pub first_draw: Option<EntryDate>,
    /// One bit for each of the case's jurors whom an open hearing waits for.
    pub yet_to_vote: u64,
    /// One payee who has yet to speak in an open hearing, and whether any funder has.
    pub unheard_payee: Option<Address>,
    pub has_unheard_funder: bool,
}

impl Lead {
    pub(crate) fn join(mut self, other: &Self) -> Self {
        if other.front_runner.is_some_and(|it| self.front_runner.is_none_or(|own| it.order() < own.order())) {
            self.front_runner = other.front_runner;
        }
        self.first_weighed_at = earlier(self.first_weighed_at, other.first_weighed_at);
        self.first_hearing = earlier(self.first_hearing, other.first_hearing);
        self.first_draw = earlier(self.first_draw, other.first_draw);
        self.unheard_payee = self.unheard_payee.max(other.unheard_payee);
        self.has_unheard_funder |= other.has_unheard_funder;
        self.yet_to_vote |= other.yet_to_vote;
        self
    }
}

fn earlier<T: Copy + Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
    if other.is_some_and(|other| one.is_none_or(|one| other < one)) { other } else { one }
}

/// Entries form a tree by number, with entry 1 at the root. So when the front-runner falls the next is known after a
/// walk to the root, however many there are. A node holds the lead of its own entry, and of all those under each child.
pub(crate) type Node = [Lead; 1 + CHILDREN as usize];

const CHILDREN: u32 = 4;

/// The entry above this one, which is 0 for the root, and this one's place in that entry's node.
pub(crate) fn parent(entry: EntryNumber) -> (EntryNumber, usize) {
    let position = entry + CHILDREN - 2;
    (position / CHILDREN, 1 + (position % CHILDREN) as usize)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NodeId {
    pub(crate) milestone: u32,
    pub(crate) round: u32,
    pub(crate) entry: EntryNumber,
}
