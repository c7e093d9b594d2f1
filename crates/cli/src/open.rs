//! `proofworks open`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use calldata::Call;
use client::{Contract, Error, Reason, Write};
use escrow::{Case, Command, Summary};
use normalize::{Fetcher, Issue};
use serde_json::{Value, json};

use crate::exit::Exit;
use crate::sender::{Ask, Sender};
use crate::session::Session;
use crate::terms::{self, Given};
use crate::web::Github;
use crate::{output, paint, show, view};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A TOML file of terms, or - for standard input. Flags override it
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,
    /// If this account already has a case for the issue, print that one and fund nothing
    #[arg(long)]
    once: bool,
    /// The issue as GitHub's API gives it, to use instead of fetching it
    #[arg(long, value_name = "FILE")]
    issue_json: Option<PathBuf>,
    #[command(flatten)]
    github: Github,
    #[command(flatten)]
    given: Given,
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let Args { terms, once, issue_json, github, mut given } = args;
    if let Some(path) = terms {
        given = given.or(terms::read(&path)?);
    }
    let (sender, contract) = (Sender::of(session)?, session.contract().await?);
    let issue = given.issue.clone();
    ensure!(issue.is_some() || !(once || issue_json.is_some()), "--once and --issue-json need an --issue.");
    let only_for = issue.as_deref().filter(|_| once);
    if let Some(case) = existing(&sender, &contract, only_for).await? {
        return print_existing(&contract, &case);
    }

    if let Some(link) = issue.as_deref().filter(|_| given.wants_draft()) {
        given = given.or_draft(normalize::draft_from_issue(&read_issue(link, issue_json, &github).await?));
    }
    let now = contract.overview().await?.now;
    let (terms, reward) = given.resolve(now)?;
    let draft = match terms.clone().checked(sender.address, now, reward) {
        Ok(terms) => Case::draft(terms, sender.address, now, reward)?,
        Err(problems) => {
            let mut sentences: Vec<&str> = problems.iter().map(|(_, refusal)| refusal.sentence()).collect();
            sentences.dedup();
            return Err(
                Error::Refused(Reason { message: sentences.join(" "), ..problems[0].1.into() }).into()
            );
        }
    };
    if !session.options.yes || (session.options.dry_run && !output::is_json()) {
        let parts = (0..draft.milestones.len())
            .filter(|_| !draft.terms.is_plain())
            .flat_map(|index| show::milestone(&draft, index));
        note!("{}\n", show::terms(&draft, now).into_iter().chain(parts).collect::<Vec<_>>().join("\n"));
    }

    if only_for.is_some() && !session.options.dry_run {
        drain_queue(&sender, &contract).await?;
        if let Some(case) = existing(&sender, &contract, only_for).await? {
            return print_existing(&contract, &case);
        }
    }
    let performed =
        sender.perform(&contract, &Command::Open { terms: draft.terms.clone(), reward }, reward).await?;
    let id = performed.record().and_then(|record| record.result().ok()?.as_u64());
    // An interrupted run's case may be what was opened, so the chain is asked. It stands even if that fails.
    let opened = match id {
        Some(id) => contract.case(id).await.unwrap_or(Case { id, ..draft }),
        None => draft,
    };
    let summary = opened.summary();
    let more = view::merged(describe(&contract, &summary, id.is_some()), json!({ "id": id }));
    performed.print(session, view::merged(more, view::draft(&opened)), &paint::headline(&summary, now))
}

async fn read_issue(link: &str, file: Option<PathBuf>, github: &Github) -> Result<Issue> {
    let issue = if let Some(path) = file {
        let text =
            std::fs::read_to_string(&path).with_context(|| format!("{} cannot be read", path.display()))?;
        Issue::parse(normalize::text::trim(&text)).with_context(|| path.display().to_string())?
    } else {
        let reference = normalize::parse_issue(link)?;
        match github.replay(|web| Fetcher::new(web).issue(&reference)).await {
            Err(error) if error.is_temporary() => {
                return Err(Exit::Unreachable.because(format!("{link}: {error}")));
            }
            issue => issue.context(link.to_owned())?,
        }
    };
    if !issue.is_open {
        note!("That issue is closed.");
    }
    Ok(issue)
}

/// This account's first case for the issue, whatever became of it.
async fn existing(sender: &Sender, contract: &Contract, issue: Option<&str>) -> Result<Option<Summary>> {
    let Some(issue) = issue else { return Ok(None) };
    let docket = sender.session.docket(contract).await?;
    Ok(docket.rows().iter().rfind(|row| row.creator == sender.address && row.source_url == issue).cloned())
}

/// A run on another machine may have died with its transaction still queued, where no read can see it.
/// A contract takes transactions in order, so once one that does nothing is decided, so is that one.
async fn drain_queue(sender: &Sender, contract: &Contract) -> Result<()> {
    if contract.client().nonce(sender.address).await? == 0 {
        return Ok(());
    }
    let nothing = Write::call(contract.address(), Call::new("get_version", Vec::new()));
    sender.send(nothing.labelled("Wait for earlier transactions"), Ask::IfItCosts).await.map(drop)
}

fn describe(contract: &Contract, summary: &Summary, created: bool) -> Value {
    view::merged(
        view::summary(summary),
        json!({ "created": created, "contract": view::address(contract.address()) }),
    )
}

fn print_existing(contract: &Contract, case: &Summary) -> Result<()> {
    if output::is_json() {
        return output::json(&describe(contract, case, false));
    }
    note!("This account has a case for that issue already, so nothing was funded.");
    out!("{}", paint::headline(case, contract.client().now()));
    Ok(())
}
