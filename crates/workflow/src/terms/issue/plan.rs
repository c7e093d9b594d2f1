//! The milestones that an issue names, in headings, tables and lists, put together by their numbers.

use std::collections::BTreeMap;

use escrow::limits::{MILESTONES, TITLE_CHARS};
use escrow::{EvidenceKind, Time};
use normalize::text::shorten;

use super::price::{Price, percentages};

#[derive(Default)]
pub(super) struct Plan {
    pub(super) parts: Vec<Part>,
    places: BTreeMap<String, usize>,
    /// What the issue says that they add up to.
    pub(super) total: Option<Price>,
    /// Whether a milestone has two prices.
    pub(super) is_unclear: bool,
}

#[derive(Default)]
pub(super) struct Part {
    pub(super) title: String,
    price: Option<Price>,
    /// Each that a row gives it.
    pub(super) dues: Vec<Time>,
    pub(super) kinds: Vec<EvidenceKind>,
}

impl Part {
    pub(super) fn due(&self) -> Option<Time> {
        only(&self.dues)
    }

    pub(super) fn evidence(&self) -> Option<EvidenceKind> {
        only(&self.kinds)
    }
}

fn only<T: Copy + PartialEq>(all: &[T]) -> Option<T> {
    all.first().copied().filter(|first| all.iter().all(|other| other == first))
}

impl Plan {
    /// Returns the milestone's place. It keeps the first title that it is given.
    pub(super) fn add(&mut self, number: &str, title: &str, price: Option<Price>) -> usize {
        let place = *self.places.entry(number.into()).or_insert(self.parts.len());
        if place == self.parts.len() {
            self.parts.push(Part::default());
        }
        if self.parts[place].title.is_empty() {
            self.parts[place].title = shorten(title, TITLE_CHARS);
        }
        price.into_iter().for_each(|price| self.price(place, price));
        place
    }

    pub(super) fn place(&self, number: &str) -> Option<usize> {
        self.places.get(number).copied()
    }

    pub(super) fn price(&mut self, place: usize, price: Price) {
        let first = self.parts[place].price.get_or_insert_with(|| price.clone());
        // A sum and a percentage can both be true.
        self.is_unclear |= *first != price && first.is_percentage() == price.is_percentage();
    }

    /// Each milestone's percentage of the reward, if the issue leaves no doubt of it.
    pub(super) fn shares(&self) -> Option<Vec<u8>> {
        let prices: Option<Vec<&Price>> = self.parts.iter().map(|part| part.price.as_ref()).collect();
        let is_clear = !self.is_unclear && (2..=MILESTONES).contains(&self.parts.len());
        percentages(&prices.filter(|_| is_clear)?, self.total.as_ref())
    }
}
