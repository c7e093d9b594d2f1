//! `proofworks judge`: measures a model with the contract's own prompt and parser.

mod answers;
mod cases;
mod clones;
mod patch;
mod records;
mod score;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use sandbox::Model;

use self::cases::Standard;
use crate::commands::node::MODEL_KEY;
use crate::render::output;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("mode").required(true))]
pub(crate) struct Args {
    /// JSON Lines with id, issue_title, issue_body, patch, and expected (solves or does_not_solve)
    #[arg(value_name = "CASES")]
    cases: PathBuf,

    /// Judge the patches as work that the project has merged: on scope alone
    #[arg(long)]
    merged: bool,

    /// Show the code around each change, from the clone at DIR/OWNER/NAME; a case names its repo and base_commit
    #[arg(long, value_name = "DIR")]
    repos: Option<PathBuf>,

    /// Ask the model on this OpenAI-compatible server; its key goes in PROOFWORKS_MODEL_KEY
    #[arg(long, value_name = "URL", group = "mode", requires = "model")]
    model_url: Option<String>,

    /// The model's name on that server
    #[arg(long, value_name = "NAME", requires = "model_url")]
    model: Option<String>,

    /// How many validators answer each case
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..=25))]
    validators: u8,

    /// Cut each answer off here, as validators do: 1000 on GenVM v0.2, and 4000 on a Studio [default: 8000]
    #[arg(long, value_name = "N", requires = "model_url", value_parser = clap::value_parser!(u32).range(1..))]
    max_tokens: Option<u32>,

    /// Add each answer to this file as it comes, and ask only for those that it lacks
    #[arg(long, value_name = "FILE", requires = "model_url")]
    save_answers: Option<PathBuf>,

    /// Print each case's id and prompt as JSON Lines, for a model elsewhere
    #[arg(long, group = "mode")]
    prompts: bool,

    /// Score these JSON Lines of id and answer; repeat an id for each validator
    #[arg(long, value_name = "FILE", group = "mode")]
    answers: Option<PathBuf>,

    /// Use only the first N cases
    #[arg(long, value_name = "N")]
    limit: Option<std::num::NonZeroUsize>,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<()> {
    if let Some(folder) = &args.repos {
        ensure!(
            folder.is_dir(),
            "{} is not a folder; give --repos the one that holds the clones",
            folder.display()
        );
    }
    let standard = if args.merged { Standard::Merged } else { Standard::Unmerged(args.repos.as_deref()) };
    let all = cases::read(&args.cases, standard)?;
    let cases = &all[..args.limit.map_or(all.len(), |limit| limit.get().min(all.len()))];
    if let Standard::Unmerged(Some(_)) = standard {
        let count = cases.iter().filter(|case| case.has_surroundings()).count();
        note!("{count} of {} cases have surrounding code", cases.len());
    }
    if args.prompts {
        return cases.iter().try_for_each(|case| {
            output::json(&serde_json::json!({ "id": case.id, "prompt": case.prompt().text }))
        });
    }
    let known = args.answers.as_deref().or(args.save_answers.as_deref().filter(|path| path.exists()));
    let mut answers =
        known.map(|path| answers::read(path, &all, args.model.as_deref())).transpose()?.unwrap_or_default();
    if let Some((url, name)) = args.model_url.as_deref().zip(args.model.as_deref()) {
        let key = std::env::var(MODEL_KEY).ok();
        let model = Model::new(url, name, key.as_deref()).map_err(anyhow::Error::msg)?;
        let poll = answers::Poll {
            model,
            name,
            validators: args.validators.into(),
            max_tokens: args.max_tokens,
            journal: args.save_answers.as_deref(),
        };
        poll.complete(cases, &mut answers).await?;
    }
    let report = score::Report::new(cases, &answers, args.model).context("there are no answers to score")?;
    if output::is_json() {
        return output::json(&report);
    }
    report.print();
    Ok(())
}
