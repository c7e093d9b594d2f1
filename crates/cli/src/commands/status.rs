//! `proofworks status`

use anyhow::Result;
use serde_json::json;
use workflow::format::{self, amount};

use crate::context::session::Session;
use crate::render::view::{self, wei};
use crate::render::{output, text};

pub(crate) async fn run(session: &Session) -> Result<()> {
    let (contract, node, network) =
        (session.contract().await?, session.client.node().await?, session.client.network());
    let overview = contract.overview().await?;
    let registry = &overview.registry;
    if output::is_json() {
        return output::json(&json!({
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
        }));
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
    if let Some(warning) = node.warning() {
        out!("\n{warning}");
    }
    Ok(())
}
