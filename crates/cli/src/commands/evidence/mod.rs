//! `proofworks evidence`: what the judge would see, and which facts would fail. It needs no chain;
//! `proofworks check` does the same against a case.

mod report;

use alloy_primitives::Address;
use client::Reason;
use escrow::{Brief, EvidenceKind, SourceKind};
use judge::{Fact, FactKind, Standing};
use normalize::{LinkError, Reference, ReferenceKind};

use crate::context::web::{Forges, get};
use crate::render::exit::Exit;
use crate::render::{facts, output};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A pull request, an issue, a range of commits, a file, a folder or a web page; or up to 10, in quotes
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
    forges: Forges,

    /// Read pages on this machine and on private networks, which validators on a network cannot
    #[arg(long)]
    allow_private_web: bool,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<()> {
    let mut brief = brief_from_flags(&args)?;
    let policy = args.forges.policy(args.allow_private_web);
    let source = |web: &mut _| workflow::terms::read_source(web, brief.source, &brief.source_url);
    brief.source_text = normalize::replay(|url| get(&policy, url), source).await;
    let mut preview = normalize::replay(|url| get(&policy, url), |web| judge::preview(web, &brief)).await;
    preview.facts.retain(|fact| args.issue.is_some() || fact.kind != FactKind::SameRepository);
    if let fact @ Fact { refusal: Some(refusal), standing, .. } = preview.facts[0] {
        let link = fact.link_in(&brief).map(|link| format!("{link}: ")).unwrap_or_default();
        let message = link + refusal.sentence();
        return Err(match standing {
            Standing::Wait => Exit::Unreachable.because(message),
            _ => client::Error::Refused(Reason { message, ..refusal.into() }).into(),
        });
    }
    if output::is_json() {
        return output::json(&report::to_json(&brief, &preview));
    }
    report::print(&preview);
    facts::print(&brief, &preview);
    facts::conclude(preview.standing())
}

fn brief_from_flags(args: &Args) -> anyhow::Result<Brief> {
    let (evidence, proof_url) = match normalize::parse_reference(&args.link) {
        Ok(link) if link.kind == ReferenceKind::Pull => (EvidenceKind::Pull, link.html_url()),
        Ok(link) => (EvidenceKind::Issue, link.html_url()),
        Err(LinkError::NotForge | LinkError::NotIssueOrPull) => {
            (EvidenceKind::Url, normalize::parse_web_url(&args.link)?)
        }
        Err(LinkError::Several) => {
            let links = workflow::input::delivery(&args.link).map_err(anyhow::Error::msg)?;
            let is_code = normalize::parse_pull(escrow::first_link(&links)).is_ok();
            (if is_code { EvidenceKind::Pull } else { EvidenceKind::Url }, links)
        }
        Err(error) => return Err(error.into()),
    };
    let checks_must_pass = args.checks_must_pass || !args.checks.is_empty();
    let needs_pull = args.issue.is_some() || args.worker.is_some() || args.must_be_merged || checks_must_pass;
    let pulls = escrow::links(&proof_url).filter(|_| needs_pull).map(normalize::parse_pull);
    let pull = pulls.collect::<Result<Vec<_>, _>>()?.into_iter().next();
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
        takes_several: true,
        proof_url,
        ..judge::blank_brief()
    })
}
