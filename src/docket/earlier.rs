//! The way from a successor's docket to the cases of earlier deployments.

use client::Earlier;
use leptos::prelude::*;
use workflow::format::{counted, short_address};
use workflow::succession;

use crate::session::Session;
use crate::ui::elsewhere::link_on;
use crate::ui::parts::{paragraph, row};

pub(super) fn links(session: Session) -> Option<AnyView> {
    let lineage = session.lineage.read();
    let link = |earlier: &Earlier| {
        let cases = counted(earlier.overview.registry.case_count as usize, "case");
        link_on(earlier.address, "/", "", format!("{cases} on {}", short_address(earlier.address)))
    };
    let mut items: Vec<_> = lineage.earlier.iter().map(link).collect();
    if !items.is_empty() {
        items.insert(0, paragraph("dim", "Earlier contracts:"));
    }
    items.extend(lineage.gap.iter().map(|gap| paragraph("warn", succession::gap(gap))));
    (!items.is_empty()).then(|| row(items))
}
