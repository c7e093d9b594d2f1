//! `proofworks judge`: measures a model with the contract's own prompt and parser.

mod answers;
mod cases;
mod patch;
mod records;
mod score;

use std::path::PathBuf;

use anyhow::Context;
use sandbox::Model;

use crate::commands::node::MODEL_KEY;
use crate::render::output;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("mode").required(true))]
pub(crate) struct Args {
    /// JSON Lines with id, issue_title, issue_body, patch, and expected (solves or does_not_solve)
    #[arg(value_name = "CASES")]
    cases: PathBuf,

    /// Ask the model on this OpenAI-compatible server; its key goes in PROOFWORKS_MODEL_KEY
    #[arg(long, value_name = "URL", group = "mode", requires = "model")]
    model_url: Option<String>,

    /// The model's name on that server
    #[arg(long, value_name = "NAME", requires = "model_url")]
    model: Option<String>,

    /// How many validators answer each case
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..=25))]
    validators: u8,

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
    let all = cases::read(&args.cases)?;
    let cases = &all[..args.limit.map_or(all.len(), |limit| limit.get().min(all.len()))];
    if args.prompts {
        return cases.iter().try_for_each(|case| {
            output::json(&serde_json::json!({ "id": case.id, "prompt": case.prompt() }))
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
