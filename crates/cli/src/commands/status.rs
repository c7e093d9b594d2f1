//! `proofworks status`

use anyhow::Result;
use serde_json::json;
use workflow::format::{self, amount};
use workflow::succession;

use crate::context::session::Session;
use crate::render::view::{self, wei};
use crate::render::{lineage, output, text};

pub(crate) async fn run(session: &Session) -> Result<()> {
    let (contract, node, network) =
        (session.contract().await?, session.client.node().await?, session.client.network());
    let overview = contract.overview().await?;
    let registry = &overview.registry;
    let line = contract.lineage().await?;
    if output::is_json() {
        return output::json(&view::merged(
            lineage::json(&line),
            json!({
                "network": network.id,
                "node": node.describe(),
                "chain_id": node.chain_id,
                "can_replace_code": node.can_replace_code,
                "now": overview.now,
                "contract": view::address(contract.address()),
                "version": overview.version,
                "cases": registry.case_count,
                "in_escrow": wei(registry.active_escrow),
                "deposits": wei(registry.deposits),
                "held_for_authors": wei(registry.held),
                "credits": wei(registry.credits),
                "balance": wei(overview.balance),
                "owner": view::address(registry.owner),
                "treasury": view::address(registry.treasury),
                "roster": view::addresses(&registry.roster),
            }),
        ));
    }
    out!("Network   {}, chain {} ({})", network.name, node.chain_id, node.describe());
    out!("Time      {}", format::utc(overview.now));
    out!("Contract  {} ({})", contract.address(), text::line(&overview.version));
    out!("Cases     {}, holding {}", registry.case_count, amount(registry.active_escrow));
    if !contract.is_original().await? {
        out!(
            "Also owed {} in stakes and bonds, {} held for authors, {} in credit",
            amount(registry.deposits),
            amount(registry.held),
            amount(registry.credits)
        );
        out!("Owner     {}\nTreasury  {}", registry.owner, registry.treasury);
        registry.roster.iter().for_each(|juror| out!("Juror     {juror}"));
    }
    line.successor.iter().for_each(|successor| out!("Successor {successor}"));
    for (place, earlier) in line.earlier.iter().enumerate() {
        let label = if place == 0 { "Replaces" } else { "Before it" };
        out!("{label:<9} {} ({})", earlier.address, succession::describe(earlier));
    }
    lineage::warnings(&line).iter().for_each(|warning| out!("\n{warning}"));
    if let Some(warning) = node.warning() {
        out!("\n{warning}");
    }
    Ok(())
}
