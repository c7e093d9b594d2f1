//! `proofworks normalize`: the one API URL behind a pasted link.

use normalize::ReferenceKind;
use serde_json::json;

use crate::render::output;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A link to an issue or pull request on GitHub, GitLab.com or Codeberg, in any form
    #[arg(value_name = "TEXT", required = true)]
    words: Vec<String>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let link = normalize::parse_reference(&args.words.join(" "))?;
    if output::is_json() {
        return output::json(&json!({
            "api_url": link.api_url(),
            "html_url": link.html_url(),
            "repository": link.repository(),
            "kind": if link.kind == ReferenceKind::Pull { "pull" } else { "issue" },
            "number": link.number,
        }));
    }
    out!("{}", link.api_url());
    Ok(())
}
