//! `proofworks manifest`

use anyhow::Result;
use escrow::CaseId;
use workflow::json;

use crate::context::session::Session;
use crate::render::output;

pub(crate) async fn run(session: &Session, id: CaseId) -> Result<()> {
    output::json(&json::manifest(&session.contract().await?, id, session.me()?).await?)
}
