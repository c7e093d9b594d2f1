//! Where the deployments before and after this one are, and how to reach them.

use client::{Earlier, Gap, Lineage};
use serde_json::{Value, json};
use workflow::succession;

use crate::render::text;
use crate::render::view::{self, wei};

/// For each earlier deployment with cases: that `what` is there, and the flag that reaches it.
pub(crate) fn note_earlier(lineage: &Lineage, what: &str) {
    for earlier in lineage.earlier.iter().filter(|it| it.overview.registry.case_count > 0) {
        note!(
            "For {what} in an earlier contract ({}), add --contract {}",
            succession::describe(earlier),
            earlier.address
        );
    }
}

/// A predecessor that has not confirmed its successor, a line that breaks off, and retirement.
pub(crate) fn warnings(lineage: &Lineage) -> Vec<String> {
    let unconfirmed = lineage.earlier.iter().filter_map(succession::unconfirmed);
    let gap = lineage.gap.iter().map(|gap| text::line(&succession::gap(gap)));
    unconfirmed.chain(gap).chain(lineage.successor.map(succession::retired)).collect()
}

/// For a command that only reads. That format 1 confirms nothing is always so, and is left for when money is sent.
pub(crate) fn warn(lineage: &Lineage) {
    let mut lineage = lineage.clone();
    lineage.earlier.retain(|earlier| !earlier.is_format_1());
    warnings(&lineage).iter().for_each(|warning| note!("{warning}"));
}

pub(crate) fn note_gaps<'a>(gaps: impl IntoIterator<Item = &'a Gap>) {
    gaps.into_iter().for_each(|gap| note!("{}", text::line(&succession::gap(gap))));
}

pub(crate) fn json(lineage: &Lineage) -> Value {
    let earlier = |it: &Earlier| {
        json!({
            "contract": view::address(it.address),
            "version": it.overview.version,
            "cases": it.overview.registry.case_count,
            "in_escrow": wei(it.overview.registry.active_escrow),
            "confirmed": it.is_confirmed,
        })
    };
    let gap = |gap: &Gap| json!({ "contract": view::address(gap.address), "message": succession::gap(gap) });
    json!({
        "predecessors": view::list(&lineage.earlier, earlier),
        "unread_predecessor": lineage.gap.as_ref().map(gap),
        "successor": lineage.successor.map(view::address),
    })
}
