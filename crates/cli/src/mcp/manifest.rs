//! A manifest for an agent: small enough for a model to read, and with only the actions that it has a tool for.

use alloy_primitives::{hex, keccak256};
use client::Address;
use escrow::{ActionKind, CaseFile, EntryNumber, Refusal, Terms};
use normalize::text::{is_within, shorten};
use serde_json::{Value, json};

use super::{catalog, untrusted};

/// Of JSON, as it is sent. A manifest with one milestone and one entry, each at its limits in ASCII, fits whole.
const MOST_BYTES: usize = 100_000;

/// What is given up to fit, in this order.
const CUTS: [Cut; 6] = [
    Cut { entries: 20, items: 20, work: usize::MAX, terms: usize::MAX },
    Cut { entries: 20, items: 20, work: 500, terms: usize::MAX },
    Cut { entries: 5, items: 20, work: 200, terms: usize::MAX },
    Cut { entries: 5, items: 10, work: 200, terms: 1000 },
    Cut { entries: 1, items: 3, work: 100, terms: 200 },
    Cut { entries: 1, items: 1, work: 40, terms: 40 },
];

#[derive(Clone, Copy)]
struct Cut {
    entries: usize,
    /// Of any other list that strangers can lengthen. The newest stay.
    items: usize,
    /// The characters of a text in an entry, and of one in the terms.
    work: usize,
    terms: usize,
}

/// The part of a case that is asked for.
#[derive(Clone, Copy, Default)]
pub(super) struct Part {
    pub(super) milestone: Option<u32>,
    pub(super) entry: Option<EntryNumber>,
    pub(super) offset: usize,
}

/// Names proposed terms, so that an agent agrees to those that it read.
pub(super) fn amendment_id(terms: &Terms) -> String {
    hex::encode_prefixed(keccak256(format!("{terms:?}")))
}

pub(super) fn for_agent(
    mut whole: Value,
    case: &CaseFile,
    me: Option<Address>,
    part: Part,
) -> Result<Value, Refusal> {
    let named = part.entry.map(|number| case.entry(number).ok_or(Refusal::EntryNotFound)).transpose()?;
    let milestone = named.map(|entry| entry.milestone).or(part.milestone);
    milestone.map(|number| case.index_of(Some(number))).transpose()?;
    let is_shown = |number: &Value| milestone.is_none_or(|only| number.is_null() || *number == only);
    retain(&mut whole["milestones"], |it| is_shown(&it["number"]));
    retain(&mut whole["entries"], |it| {
        is_shown(&it["milestone"]) && part.entry.is_none_or(|only| it["number"] == only)
    });

    let is_funder = me.is_some_and(|me| case.is_funder(me));
    let with_tool = |offer: &mut Value| {
        let kind = offer["kind"].as_str().and_then(ActionKind::from_name);
        match kind.and_then(|kind| catalog::for_action(kind, is_funder)) {
            Some(tool) => offer["tool"] = tool.into(),
            None => *offer = Value::Null,
        }
    };
    with_tool(&mut whole["next_step"]);
    whole["actions"].as_array_mut().into_iter().flatten().for_each(with_tool);
    retain(&mut whole["actions"], |it| !it.is_null() && is_shown(&it["milestone"]));
    if let Some(terms) = &case.amendment {
        whole["amendment"]["id"] = amendment_id(terms).into();
    }

    let mut entries = whole["entries"].take().as_array_mut().map(std::mem::take).unwrap_or_default();
    let me = me.map(|me| me.to_string());
    let step = whole["next_step"]["entry"].clone();
    entries.reverse();
    entries.sort_by_key(|it| {
        let is_own = me.as_deref().is_some_and(|me| it["payee"] == me);
        (
            it["number"] != step,
            it["front_runner"] != true,
            !is_own,
            it["merged_at"].is_null(),
            it["live"] != true,
        )
    });
    let mut cuts = CUTS.iter().map(|cut| cut.apply(whole.clone(), &entries, part.offset));
    let fits = |manifest: &Value| untrusted::mark(manifest.clone()).to_string().len() <= MOST_BYTES;
    let roomiest = cuts.by_ref().take(CUTS.len() - 1).find(fits);
    Ok(roomiest.or_else(|| cuts.next()).unwrap_or_default())
}

fn retain(list: &mut Value, keep: impl Fn(&Value) -> bool) {
    list.as_array_mut().into_iter().for_each(|list| list.retain(&keep));
}

impl Cut {
    /// `entries` have the most telling first.
    fn apply(self, mut manifest: Value, entries: &[Value], offset: usize) -> Value {
        let mut shown: Vec<Value> = entries.iter().skip(offset).take(self.entries).cloned().collect();
        let next = Some(offset.saturating_add(shown.len())).filter(|next| *next < entries.len());
        shown.sort_by_key(|entry| entry["number"].as_u64());
        let is_listed =
            |it: &Value| it["entry"].is_null() || shown.iter().any(|entry| entry["number"] == it["entry"]);
        retain(&mut manifest["actions"], is_listed);
        manifest["entries"] = shown.into();
        let has_cut = self.shorten(&mut manifest, "", self.terms);
        manifest["entry_count"] = entries.len().into();
        manifest["next_offset"] = json!(next);
        manifest["cut"] = has_cut.into();
        manifest
    }

    /// Says whether it left anything out.
    fn shorten(self, value: &mut Value, key: &str, longest: usize) -> bool {
        let is_work = matches!(key, "entries" | "submission" | "verdict" | "previous_verdict" | "hearing");
        let longest = if is_work { self.work } else { longest };
        match value {
            Value::String(text) if untrusted::is_strangers(key, text) && !is_within(text, longest) => {
                *text = shorten(text, longest);
                true
            }
            Value::Array(items) => {
                let can_grow = matches!(
                    key,
                    "timeline"
                        | "ledger"
                        | "claims"
                        | "statements"
                        | "challenges"
                        | "earlier_hearings"
                        | "findings"
                );
                let surplus = if can_grow { items.len().saturating_sub(self.items) } else { 0 };
                items.drain(..surplus);
                items.iter_mut().fold(surplus > 0, |has_cut, item| self.shorten(item, key, longest) | has_cut)
            }
            Value::Object(fields) => fields
                .iter_mut()
                .fold(false, |has_cut, (key, field)| self.shorten(field, key, longest) | has_cut),
            _ => false,
        }
    }
}
