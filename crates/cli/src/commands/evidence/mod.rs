//! `proofworks evidence`: what the judge would see, and which facts would fail. It needs no chain;
//! `proofworks check` does the same against a case.

mod report;

use alloy_primitives::Address;
use escrow::{Brief, EvidenceKind, SourceKind};
use judge::{Fact, FactKind, Standing};
use normalize::{LinkError, Reference, ReferenceKind};

use crate::context::web::{Github, get};
use crate::render::exit::Exit;
use crate::render::{facts, output};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A pull request, an issue or a web page
    #[arg(value_name = "URL")]
    link: String,

    /// The issue that the pull request is for, whose repository it must be in
    #[arg(long, value_name = "URL", value_parser = normalize::parse_issue)]
    issue: Option<Reference>,

    /// Check that the pull request's description names this worker
    #[arg(long, value_name = "ADDRESS", value_parser = normalize::parse_address)]
    worker: Option<Address>,

    /// Check that the pull request is merged
    #[arg(long)]
    must_be_merged: bool,

    /// Check that the pull request's checks pass
    #[arg(long)]
    checks_must_pass: bool,

    /// Check that this check passes, and ignore those that are not named; repeat it for each
    #[arg(long = "check", value_name = "NAME")]
    checks: Vec<String>,

    #[command(flatten)]
    github: Github,

    /// Read pages on this machine and on private networks, which validators on a network cannot
    #[arg(long)]
    allow_private_web: bool,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<()> {
    let mut brief = brief_from_flags(&args)?;
    let policy = args.github.policy(args.allow_private_web);
    let source = |web: &mut _| workflow::terms::read_source(web, brief.source, &brief.source_url);
    brief.source_text = normalize::replay(|url| get(&policy, url), source).await;
    let mut preview = normalize::replay(|url| get(&policy, url), |web| judge::preview(web, &brief)).await;
    preview.facts.retain(|fact| args.issue.is_some() || fact.kind != FactKind::SameRepository);
    match preview.facts[0] {
        Fact { refusal: Some(refusal), standing: Standing::Wait, .. } => {
            return Err(Exit::Unreachable.because(refusal.sentence()));
        }
        Fact { refusal: Some(refusal), .. } => return Err(refusal.into()),
        _ => {}
    }
    if output::is_json() {
        return output::json(&report::to_json(&brief, &preview));
    }
    report::print(&preview);
    facts::print(&preview, args.worker);
    facts::conclude(preview.standing())
}

fn brief_from_flags(args: &Args) -> anyhow::Result<Brief> {
    let (evidence, proof_url) = match normalize::parse_reference(&args.link) {
        Ok(link) if link.kind == ReferenceKind::Pull => (EvidenceKind::Pull, link.html_url()),
        Ok(link) => (EvidenceKind::Issue, link.html_url()),
        Err(LinkError::NotForge | LinkError::NotIssueOrPull) => {
            (EvidenceKind::Url, normalize::parse_web_url(&args.link)?)
        }
        Err(error) => return Err(error.into()),
    };
    let checks_must_pass = args.checks_must_pass || !args.checks.is_empty();
    let needs_pull = args.issue.is_some() || args.worker.is_some() || args.must_be_merged || checks_must_pass;
    let pull = needs_pull.then(|| normalize::parse_pull(&proof_url)).transpose()?;
    // A case that asks for a merge names its repository, and its judge is shown less.
    let home = args.issue.as_ref().or(pull.as_ref().filter(|_| args.must_be_merged));
    Ok(Brief {
        source: if args.issue.is_some() { SourceKind::Issue } else { SourceKind::Manual },
        source_url: args.issue.as_ref().map(Reference::html_url).unwrap_or_default(),
        repository: home.map(Reference::repository).unwrap_or_default(),
        evidence,
        must_be_merged: args.must_be_merged,
        checks_must_pass,
        checks: args.checks.iter().map(|name| normalize::clean_text(name)).collect(),
        prove_authorship: args.worker.is_some(),
        worker: args.worker.unwrap_or_default(),
        proof_url,
        ..judge::blank_brief()
    })
}
