//! Goes through an issue once, and sorts what it says into criteria, milestones and what is left out.

use std::collections::BTreeSet;

use super::left_out::{LeftOut, Why, note};
use super::outline::{Outline, is_asked};
use super::plan::Plan;
use super::price::Price;
use super::tree::{Block, Item, LABEL_CHARS, LEAD_IN, Table};
use super::words::{self, Topic, unstopped};

/// How sure it is that something is a criterion. The surest are the last to go when there is no room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Criterion,
    Task,
    /// A milestone's name in a table, which counts if the milestone has nothing else.
    Name,
    /// What a bug report expected, or a row of a payment schedule. It counts if the issue lists nothing else.
    Fallback,
}

pub(super) struct Criterion {
    pub(super) text: String,
    pub(super) rank: Rank,
    /// Its place in the plan.
    pub(super) milestone: Option<usize>,
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) criteria: Vec<Criterion>,
    pub(super) plan: Plan,
    pub(super) left_out: Vec<LeftOut>,
    /// Whether any criteria come from a list or a table.
    pub(super) is_listed: bool,
}

#[derive(Default)]
struct Finder {
    found: Found,
    outline: Outline,
    /// The headings that have a list or a table of criteria under them.
    listed: BTreeSet<usize>,
    /// Criteria that are prose and oblige nobody, each with its heading's id and text. They count if that has no list.
    prose: Vec<(usize, usize, String)>,
    /// What follows a rule is a footer, until the next heading.
    is_after_break: bool,
}

pub(super) fn find(blocks: &[Block]) -> Found {
    let mut finder = Finder::default();
    for (at, block) in blocks.iter().enumerate() {
        let rest = &blocks[at + 1..];
        match block {
            Block::Heading(level, text) => finder.heading(*level, text, at == 0 && is_title(*level, rest)),
            Block::Prose(text) => finder.paragraph(text, rest.first()),
            Block::List(items) => finder.list(items),
            Block::Table(table) => finder.table(table),
            Block::Unread(name) if finder.rank().is_some() => finder.leave(Why::Unread, name),
            Block::Unread(_) => {}
            Block::Break => {
                finder.outline.end_minor();
                finder.is_after_break = true;
            }
        }
        if matches!(block, Block::List(_) | Block::Table(_)) {
            finder.outline.end_list();
        }
    }
    finder.finish()
}

/// Whether an issue's first heading has all the others under it.
fn is_title(level: u8, rest: &[Block]) -> bool {
    let levels = rest
        .iter()
        .filter_map(|block| if let Block::Heading(level, _) = block { Some(*level) } else { None });
    levels.min().is_some_and(|highest| level == 1 || highest > level)
}

impl Finder {
    fn heading(&mut self, level: u8, text: &str, is_title: bool) {
        self.outline.enter(level, text, is_title);
        self.is_after_break = false;
        if let Some(heading) =
            self.outline.milestone().filter(|own| Some(own.id) == self.outline.ids().last())
        {
            let number = heading.milestone.as_deref().unwrap_or_default();
            self.found.plan.add(number, &heading.text, Price::within(text));
        } else {
            self.takes_field(text);
        }
    }

    fn paragraph(&mut self, text: &str, next: Option<&Block>) {
        if words::is_blank(text) {
            return;
        }
        if self.takes_field(text) {
            return self.outline.fill();
        }
        // The last sentence alone leads into the list if the paragraph is long, or if it is a heading in itself.
        let stands_alone = |at: &usize| text.len() > LABEL_CHARS || words::is_plain(&text[*at..]);
        let start = text.rfind(". ").map(|at| at + 2).filter(stands_alone).unwrap_or(0);
        let (prose, sentence) = text.split_at(start);
        let leads_in = match next {
            Some(Block::List(_) | Block::Table(_)) if self.rank().is_some() => words::points_ahead(sentence),
            Some(Block::List(_) | Block::Table(_)) => {
                words::governs(sentence) || words::topic(sentence) != Topic::Unknown
            }
            _ => false,
        };
        self.prose(if leads_in { prose.trim_end() } else { text });
        if leads_in {
            self.heading(LEAD_IN, sentence, false);
        } else {
            self.outline.end_paragraph(matches!(next, Some(Block::List(_) | Block::Table(_))));
        }
    }

    fn prose(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        self.outline.fill();
        let Some(rank) = self.rank() else { return };
        if self.is_after_break || self.outline.topic() == Topic::Roadmap {
            return self.leave(Why::Prose, text);
        }
        let heading = self.outline.ids().last().unwrap_or_default();
        // A report's sentence often runs on around its code, and no part of it is a criterion alone.
        let follows =
            |(at, id, _): &(usize, usize, String)| *id == heading && at + 1 == self.found.criteria.len();
        if rank == Rank::Fallback
            && self.prose.last().is_some_and(follows)
            && let Some(last) = self.found.criteria.last_mut()
        {
            let gap = if last.text.ends_with(['.', '…']) { " " } else { " … " };
            return last.text.extend([gap, text, if text.ends_with(':') { " …" } else { "" }]);
        }
        if rank != Rank::Criterion || !words::obliges(text) {
            self.prose.push((self.found.criteria.len(), heading, self.outline.name().into()));
        }
        self.keep(text, rank, self.milestone());
    }

    fn list(&mut self, items: &[Item]) {
        let topic = self.outline.topic();
        let has_boxes = items.iter().any(|item| item.is_ticked.is_some());
        // Among criteria, "Payment" or "Browsers" may be a part of the product.
        let is_part = self.outline.is_within_work()
            && match topic {
                Topic::Form => !has_boxes && words::is_product_part(self.outline.name()),
                Topic::Pay => items
                    .iter()
                    .all(|item| !words::is_payment(&item.text) && Price::within(&item.text).is_none()),
                _ => false,
            };
        let rank = if is_part { Some(Rank::Criterion) } else { self.rank() };
        let barred = match topic {
            _ if rank.is_some() => None,
            Topic::Optional => Some(Why::Optional),
            Topic::Pay => Some(Why::Pay),
            Topic::Form => Some(if has_boxes { Why::Answer } else { Why::Elsewhere }),
            _ => looks_like_options(items).then_some(Why::Answer),
        };
        let mut kept = Vec::new();
        for (at, family) in items.chunk_by(|_, next| next.depth > 0).enumerate() {
            if let Some(milestone) = self.listed_milestone(family, at).filter(|_| topic == Topic::Roadmap) {
                let text = self.family(family, true);
                self.keep(&text, if family.len() > 1 { Rank::Task } else { Rank::Name }, Some(milestone));
                continue;
            }
            match barred {
                Some(why) => family.iter().filter(|item| item.is_ticked != Some(true)).for_each(|item| {
                    self.leave(why, &item.text);
                }),
                None => kept.push(self.family(family, rank.is_some())),
            }
        }
        kept.retain(|text| !text.is_empty());
        // An open box is work wherever it is.
        let rank = rank.filter(|rank| *rank != Rank::Fallback || !has_boxes).unwrap_or(Rank::Task);
        self.keep_list(kept, rank);
    }

    /// Adds to the plan an item of a roadmap or a budget that is a milestone, by its name or by having a price.
    fn listed_milestone(&mut self, family: &[Item], at: usize) -> Option<usize> {
        let (topic, own) = (self.outline.topic(), &family[0].text);
        let mut nested = family[1..].iter().filter_map(|item| Price::within(words::field(&item.text)?.1));
        let price = Price::within(own).or_else(|| nested.next().filter(|_| nested.next().is_none()));
        let number = match (topic, words::milestone_number(own)) {
            (Topic::Roadmap | Topic::Pay, Some(number)) => number,
            (Topic::Roadmap, None) if price.is_some() && words::field(own).is_none() => (at + 1).to_string(),
            _ => return None,
        };
        Some(self.found.plan.add(&number, own, price))
    }

    /// An item and those nested in it make one criterion, so that none is parted from its condition.
    /// Unless the list `is_asked` for, only open boxes count, with what is above and below them.
    fn family(&mut self, items: &[Item], is_asked: bool) -> String {
        let mut kept: Vec<usize> = Vec::new();
        // The items above this one. The first `written` are in `kept`.
        let (mut above, mut written): (Vec<usize>, usize) = (Vec::new(), 0);
        // The depths of the item that this one is left out with, and of the open box that it is kept with.
        let (mut dropped, mut boxed): (Option<(usize, Why)>, Option<usize>) = (None, None);
        let mut passed = Vec::new();
        for (at, item) in items.iter().enumerate() {
            dropped = dropped.filter(|(depth, _)| item.depth > *depth);
            boxed = boxed.filter(|depth| item.depth > *depth);
            above.truncate(item.depth);
            written = written.min(above.len());
            above.push(at);
            let is_open = item.is_ticked == Some(false);
            let is_parent = items.get(at + 1).is_some_and(|next| next.depth > item.depth);
            // An open box under a ticked one is still open.
            let inherited = dropped.map(|(_, why)| why).filter(|why| !(is_open && *why == Why::Done));
            if let Some(why) = inherited.or_else(|| self.reason_against(item, is_asked, is_parent)) {
                dropped = dropped.or(Some((item.depth, why)));
                self.leave(why, &item.text);
            } else if is_open || boxed.is_some() || is_asked {
                boxed = boxed.or(is_open.then_some(item.depth));
                // A plain parent waits for a child that counts, if it is no more than their label.
                if !(is_parent && item.text.ends_with([':', '：'])) {
                    kept.extend(&above[written..]);
                    written = above.len();
                }
            } else {
                passed.push(at);
            }
        }
        for at in passed.into_iter().filter(|at| kept.binary_search(at).is_err()) {
            self.leave(Why::Elsewhere, &items[at].text);
        }
        one_line(&kept.iter().map(|at| &items[*at]).collect::<Vec<_>>())
    }

    fn reason_against(&mut self, item: &Item, is_asked: bool, is_parent: bool) -> Option<Why> {
        let is_among_criteria = is_asked && !self.outline.name().to_lowercase().ends_with("checklist");
        if item.is_ticked.is_some() && words::is_pledge(&item.text, is_among_criteria) {
            Some(Why::Pledge)
        } else if item.is_ticked == Some(true) {
            Some(Why::Done)
        } else if is_parent && words::topic(&item.text) == Topic::Optional {
            Some(Why::Optional)
        } else if !is_parent
            && (self.is_plans_field(&item.text)
                || words::is_payment(&item.text)
                || item.depth == 0 && self.is_estimate(&item.text))
        {
            Some(Why::Pay)
        } else {
            None
        }
    }

    fn table(&mut self, table: &Table) {
        let (topic, lists_criteria) = (self.outline.topic(), table.lists_criteria());
        let is_free = topic == Topic::Unknown || topic == Topic::Background && self.outline.is_within_work();
        let is_priced_work = table.is_priced() && (is_asked(topic) || is_free && lists_criteria);
        let is_plan = self.outline.milestone().is_none()
            && topic != Topic::Optional
            && (table.lists_milestones() && (table.is_priced() || is_asked(topic))
                || is_priced_work && (topic == Topic::Roadmap || lists_criteria));
        let rank = self.rank().or((is_free && lists_criteria).then_some(Rank::Criterion));
        let mut kept = Vec::new();
        let mut names = BTreeSet::new();
        let reads_as_plan = is_plan || lists_criteria || matches!(topic, Topic::Milestone | Topic::Tasks);
        for (at, (row, schedule)) in table.read(reads_as_plan).into_iter().zip(table.schedules()).enumerate()
        {
            if row.is_total && reads_as_plan {
                self.found.plan.total = row.price.filter(|_| is_plan).or(self.found.plan.total.take());
            } else if row.is_done {
                self.leave(Why::Done, &row.text);
            } else if is_plan {
                let name = row.number.clone().unwrap_or_else(|| row.title.into());
                let number = row.number.unwrap_or_else(|| (at + 1).to_string());
                // Two rows of one milestone may each have a part of its price, or both have all of it.
                self.found.plan.is_unclear |= !names.insert(name) && row.price.is_some();
                let milestone = self.found.plan.add(&number, row.title, row.price);
                let part = &mut self.found.plan.parts[milestone];
                part.dues.extend(schedule.due);
                part.kinds.extend(schedule.evidence);
                schedule.unread.iter().for_each(|cell| self.leave(Why::Unclear, cell));
                let rank = match topic {
                    Topic::Pay if !lists_criteria => Rank::Fallback,
                    _ if row.text == row.title => Rank::Name,
                    _ => Rank::Criterion,
                };
                self.found.criteria.push(Criterion { text: row.text, rank, milestone: Some(milestone) });
            } else if rank.is_none() {
                self.leave(if topic == Topic::Pay { Why::Pay } else { Why::Elsewhere }, &row.text);
            } else if !row.text.is_empty() && !self.takes_field(&row.text) {
                kept.push(row.text);
            }
        }
        self.keep_list(kept, rank.unwrap_or(Rank::Task));
    }

    /// Whether a line gives a plan's price, dates or staff. Elsewhere "Duration: at most 30 s" may be a criterion.
    fn is_plans_field(&mut self, line: &str) -> bool {
        let is_in_plan = self.outline.milestone().is_some() || self.outline.topic() == Topic::Roadmap;
        let Some((name, value)) = words::field(line).filter(|_| is_in_plan) else {
            return false;
        };
        let price = Price::within(value).or_else(|| Price::of(value).filter(|_| words::is_pay(name)));
        if let Some((milestone, price)) = self.milestone().zip(price) {
            self.found.plan.price(milestone, price);
        }
        true
    }

    /// A length of time with nothing above it to say of what.
    fn is_estimate(&self, line: &str) -> bool {
        words::is_duration(line) && self.outline.context().is_empty()
    }

    /// Leaves out a line that is such a field, or a payment, or a list of tags.
    fn takes_field(&mut self, line: &str) -> bool {
        let is_field = self.is_plans_field(line)
            || words::is_payment(line)
            || words::is_tags(line)
            || self.is_estimate(line);
        if is_field && self.rank().is_some() {
            self.leave(Why::Pay, line);
        }
        is_field
    }

    /// `None` where nothing but an open box is a criterion.
    fn rank(&self) -> Option<Rank> {
        match self.outline.topic() {
            Topic::Criteria => Some(Rank::Criterion),
            Topic::Expected => Some(Rank::Fallback),
            topic => is_asked(topic).then_some(Rank::Task),
        }
    }

    fn milestone(&self) -> Option<usize> {
        self.found.plan.place(self.outline.milestone()?.milestone.as_deref()?)
    }

    fn keep_list(&mut self, mut items: Vec<String>, rank: Rank) {
        if items.is_empty() {
            return;
        }
        self.listed.extend(self.outline.ids());
        self.found.is_listed |= rank != Rank::Fallback;
        if self.outline.joins_items() {
            items = vec![items.iter().map(|item| unstopped(item)).collect::<Vec<_>>().join("; ")];
        }
        items.iter().for_each(|item| self.keep(item, rank, self.milestone()));
    }

    fn keep(&mut self, text: &str, rank: Rank, milestone: Option<usize>) {
        // The judge joins a line that ends in a colon to the next.
        let ending = if text.ends_with(':') { " …" } else { "" };
        let text =
            if text.is_empty() { String::new() } else { [&self.outline.context(), text, ending].concat() };
        self.found.criteria.push(Criterion { text, rank, milestone });
    }

    fn leave(&mut self, why: Why, text: &str) {
        note(&mut self.found.left_out, why, self.outline.name(), text);
    }

    fn finish(mut self) -> Found {
        for (at, _, heading) in self.prose.iter().filter(|(_, id, _)| self.listed.contains(id)) {
            let text = std::mem::take(&mut self.found.criteria[*at].text);
            note(&mut self.found.left_out, Why::Prose, heading, &text);
        }
        self.found.criteria.retain(|criterion| !criterion.text.is_empty());
        self.found
    }
}

/// Whether a list is of a word or two to each box, some ticked and some not, as a form's choices are.
fn looks_like_options(items: &[Item]) -> bool {
    let is_option = |item: &Item| {
        item.depth == 0
            && item.is_ticked.is_some()
            && item.text.len() <= 30
            && item.text.split(' ').count() <= 3
    };
    items.iter().all(is_option) && items.iter().any(|item| item.is_ticked == Some(true))
}

/// Writes nested items as `Parent: first; second (its own; and more)`.
fn one_line(items: &[&Item]) -> String {
    let mut line = String::new();
    for (at, item) in items.iter().enumerate() {
        if let Some(before) = at.checked_sub(1).map(|at| items[at]) {
            line.truncate(unstopped(&line).len());
            line.extend(std::iter::repeat_n(')', before.depth.saturating_sub(item.depth)));
            line.push_str(match item.depth {
                _ if line.is_empty() && item.depth == 1 => "",
                depth if depth <= before.depth => "; ",
                1 => ": ",
                _ => " (",
            });
        }
        line.push_str(&item.text);
    }
    line.extend(std::iter::repeat_n(')', items.last().map_or(0, |last| last.depth.saturating_sub(1))));
    line
}
