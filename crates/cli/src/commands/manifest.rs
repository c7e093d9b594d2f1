//! `proofworks manifest`

use anyhow::Result;
use workflow::json;

use crate::commands::act::Whole;
use crate::context::session::Session;
use crate::render::output;

pub(crate) async fn run(session: &Session, args: Whole) -> Result<()> {
    output::json(&json::manifest(&session.contract().await?, args.case, session.me()?).await?)
}
