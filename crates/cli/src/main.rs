//! The `proofworks` command.

#[macro_use]
mod render;

mod commands;
mod context;
mod input;
mod mcp;
mod send;

use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::commands::{
    account, act, amend, check, completions, control, demo, deploy, evidence, export, github, hearing,
    keeper, key, link, list, manifest, measure, node, normalize, open, owner, preview, repo, show, status,
    watch, wire,
};
use crate::context::session::{self, Session};
use crate::input::arguments;
use crate::input::subject::{OnCase, OnEntry};
use crate::render::{exit, help, output};

/// Escrow for GitHub bounties and graded milestones, paid when GenLayer's validators agree.
#[derive(Parser)]
#[command(name = "proofworks", version, max_term_width = 110, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,

    #[command(flatten)]
    options: session::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Run a race for a bounty, a graded project and a dispute to payout, on a sandbox in this process
    Demo,
    /// Make, import and list encrypted keys
    #[command(subcommand)]
    Key(key::Command),
    /// List or search cases
    #[command(visible_alias = "search")]
    List(list::Args),
    /// Show a case: terms, entries, verdicts, payments, and what you can do
    Show(OnEntry),
    /// Show a repository's open bounties, totals and contributors
    Repo(repo::Args),
    /// Print each change to a case, or to any, and post what needs you to a webhook
    Watch(watch::Args),
    /// Show who would get what at each payout
    Preview(OnEntry),
    /// Print a case and how to deliver it, as JSON
    Manifest(OnCase),
    /// List the transactions sent from here, and finish any that were interrupted
    Wire(wire::Args),
    /// Fund a case, from flags, an issue or a file of terms; or many, from a list
    Open(Box<open::Args>),
    /// Change a case's terms
    Amend(Box<amend::Args>),
    /// Try work against a case's rules for free, or see an entry as it was judged
    Check(check::Args),
    #[command(flatten)]
    Act(act::Command),
    #[command(flatten)]
    Hearing(hearing::Command),
    #[command(flatten)]
    Account(account::Command),
    /// Link a GitHub account to an address, which collects any pay that is held for it
    Link(link::Args),
    /// Print an account's ledger as CSV
    Export(export::Args),
    /// Show the node, the contract, what is in escrow, and the contracts before and after it
    Status,
    /// Change the settings for future cases, or retire the contract, as its owner
    Owner(owner::Args),
    /// Serve an agent over MCP on stdio
    Mcp(mcp::Args),
    /// Keep cases moving: record, judge, draw jurors, finalize and refund whatever is due
    Keeper(keeper::Args),
    /// Run a repository's bounties from its issues, as a step of a GitHub workflow
    Github(Box<github::Args>),
    /// Deploy the contract, or resume an interrupted deployment
    Deploy(deploy::Args),
    /// Move a sandbox node's clock, or stand in for its validators or jurors
    #[command(subcommand)]
    Sandbox(control::Command),
    /// Show what the judge would see, and which facts would fail, without sending anything
    Evidence(evidence::Args),
    /// Print the API URL behind a pasted link
    Normalize(normalize::Args),
    /// Measure a model on patches with known outcomes
    Judge(measure::Args),
    /// Run the sandbox, a local chain with the contract deployed
    Node(Box<node::Args>),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

async fn run(Cli { command, mut options, .. }: Cli, matches: &ArgMatches) -> anyhow::Result<()> {
    options.prefer_flags(matches)?;
    let session = Session::open(options.clone());
    match command {
        Command::Demo => demo::run().await,
        Command::Key(command) => key::run(&command),
        Command::List(args) => list::run(&session.await?, args).await,
        Command::Show(args) => show::run(&session.await?, args).await,
        Command::Repo(args) => repo::run(&session.await?, args).await,
        Command::Watch(args) => watch::run(&session.await?, args).await,
        Command::Preview(args) => preview::run(&session.await?, args).await,
        Command::Manifest(args) => manifest::run(&session.await?, args.case).await,
        Command::Wire(args) => wire::run(&session.await?, args).await,
        Command::Open(args) => open::run(&session.await?, *args).await,
        Command::Amend(args) => amend::run(&session.await?, *args).await,
        Command::Link(args) => link::run(&session.await?, args).await,
        Command::Export(args) => export::run(&session.await?, args).await,
        Command::Check(args) => check::run(&session.await?, args).await,
        Command::Act(command) => act::run(&session.await?, command).await,
        Command::Hearing(command) => hearing::run(&session.await?, command).await,
        Command::Account(command) => account::run(&session.await?, command).await,
        Command::Status => status::run(&session.await?).await,
        Command::Owner(args) => owner::run(session, args).await,
        Command::Mcp(args) => mcp::run(options, args).await,
        Command::Keeper(args) => keeper::run(&session.await?, args).await,
        Command::Github(args) => github::run(&session.await?, *args).await,
        Command::Deploy(args) => deploy::run(&session.await?, args).await,
        Command::Sandbox(command) => control::run(&session.await?, command).await,
        Command::Evidence(args) => evidence::run(args).await,
        Command::Normalize(args) => normalize::run(&args),
        Command::Judge(args) => measure::run(args).await,
        Command::Node(args) => node::run(*args).await,
        Command::Completions(args) => completions::run(&args, Cli::command()),
    }
}

#[tokio::main]
async fn main() -> ExitCode {
    let matches = arguments::parse(help::grouped(Cli::command()));
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    output::set_json(cli.json);
    match run(cli, &matches).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => exit::report(&error),
    }
}
