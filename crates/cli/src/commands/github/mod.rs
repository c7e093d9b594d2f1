//! `proofworks github`: one run of the GitHub action.

mod host;

use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use client::{Account, Network};
use escrow::Wei;
use sandbox::native::Url;
use serde_json::json;
use workflow::bounty::{Error, Event, Report, Run, Settings, Site};
use workflow::input;

use self::host::Job;
use crate::context::session::Session;
use crate::context::token::WithToken;
use crate::input::{site, terms};
use crate::render::exit::Exit;
use crate::render::{output, progress, text, view};
use crate::send::operator::Operator;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What the label, or /bounty alone, pays in
    #[arg(long, value_name = "GEN", value_parser = input::amount, allow_hyphen_values = true)]
    reward: Wei,
    /// The most to pay into one bounty, tips included [default: the reward]
    #[arg(long, value_name = "GEN", value_parser = input::amount)]
    cap: Option<Wei>,
    /// The most to pay into all bounties in any 30 days
    #[arg(long, value_name = "GEN", value_parser = input::amount)]
    monthly_cap: Option<Wei>,
    /// The label that funds an issue
    #[arg(long, value_name = "NAME", default_value = "bounty")]
    label: String,
    /// A TOML file of terms for each new case
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,
    /// Where the app is hosted, for the links in comments
    #[arg(long, value_name = "URL", value_parser = site::read)]
    site: Url,
    /// Whether the comment shows the site's live badge
    #[arg(long, value_name = "YES|NO", default_value = "no", value_parser = input::yes_or_no, action = clap::ArgAction::Set)]
    badge: bool,
    /// The repository whose issues it looks after
    #[arg(long, value_name = "OWNER/NAME", env = "GITHUB_REPOSITORY", value_parser = input::repository)]
    repo: String,
    /// The event that started the run [default: none, so it looks at the whole repository]
    #[arg(long, value_name = "FILE", env = "GITHUB_EVENT_PATH")]
    event: Option<PathBuf>,
    /// GitHub's API. The token for it is read from GITHUB_TOKEN
    #[arg(long, value_name = "URL", env = "GITHUB_API_URL", default_value = "https://api.github.com", value_parser = site::read)]
    api: Url,
    /// Add the step's outputs to this file
    #[arg(long, value_name = "FILE", env = "GITHUB_OUTPUT")]
    outputs: Option<PathBuf>,
}

impl Args {
    fn settings(&self, network: &Network) -> Result<Settings> {
        let cap = self.cap.unwrap_or(self.reward);
        ensure!(self.reward <= cap, "The reward is more than the cap. Raise the cap, or lower the reward.");
        let terms = self
            .terms
            .as_ref()
            .map(|path| terms::read_file(path).with_context(|| path.display().to_string()));
        Ok(Settings {
            reward: self.reward,
            cap,
            monthly_cap: self.monthly_cap,
            label: self.label.trim().into(),
            terms: terms.transpose()?.unwrap_or_default(),
            site: Site {
                url: format!("{}{}", self.site.origin().ascii_serialization(), self.site.path()),
                network: Network::preset(network.id).map(|preset| preset.id.into()),
                has_badge: self.badge,
            },
        })
    }
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    if !session.options.yes || session.options.dry_run {
        return Err(Exit::NotConfirmed
            .because("This pays and comments unattended, and has no dry run. Add --yes to start it."));
    }
    let settings = args.settings(session.client.network())?;
    let token =
        std::env::var("GITHUB_TOKEN").context("Set GITHUB_TOKEN to a token that may comment on issues")?;
    let job = Job(WithToken::new(args.api.as_str(), &token).context("GITHUB_TOKEN")?);
    let event = match &args.event {
        Some(path) => {
            Event::read(&std::fs::read_to_string(path).with_context(|| path.display().to_string())?)?
        }
        None => Event::default(),
    };
    progress::run_unattended();
    let (contract, records) = (session.contract().await?, tempfile::tempdir()?);
    let operator = Operator::of(&Session { directory: records.path().into(), ..session.clone() })?;
    let Account::Key(key) = operator.unlock()? else {
        return Err(Exit::Account.because("This needs a key."));
    };

    let finished = async {
        Run::start(&job, &args.repo, &event, &settings, (&contract, &operator.outbox, key))
            .await?
            .finish()
            .await
    };
    let mut report = match finished.await {
        Ok(report) => report,
        Err(error) => return Err(explain(&operator, error).await),
    };
    print(&report, args.outputs.as_deref())?;
    let Some((issue, last)) = report.failures.pop() else { return Ok(()) };
    report
        .failures
        .iter()
        .for_each(|(issue, error)| note!("Issue {issue}: {}", text::line(&error.to_string())));
    Err(explain(&operator, last).await.context(format!("Issue {issue}")))
}

/// Gives the error its exit code.
async fn explain(operator: &Operator, error: Error) -> anyhow::Error {
    match error {
        Error::Chain(error) => operator.explained(Err(error)).await.unwrap_or_else(|error| error),
        Error::GithubUnreachable(_) | Error::GithubLimited => Exit::Unreachable.because(error.to_string()),
        error => anyhow!(error),
    }
}

fn print(report: &Report, outputs: Option<&Path>) -> Result<()> {
    let (contract, case) = report.case.unzip();
    if let Some(path) = outputs {
        let (case, contract) = report.case.map(|it| (it.1.to_string(), it.0.to_string())).unwrap_or_default();
        let mut file = OpenOptions::new().create(true).append(true).open(path)?;
        writeln!(file, "case={case}\ncontract={contract}\ncreated={}", report.is_created)?;
    }
    if output::is_json() && report.failures.is_empty() {
        output::json(
            &json!({ "case": case, "contract": contract.map(view::address), "created": report.is_created }),
        )?;
    }
    Ok(())
}
