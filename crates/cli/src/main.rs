//! The `proofworks` command.

#[macro_use]
mod output;

mod completions;
mod exit;
mod text;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Escrow for GitHub bounties and graded milestones, paid when GenLayer's validators agree.
#[derive(Parser)]
#[command(name = "proofworks", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Print a completion script for a shell
    Completions(completions::Args),
}

async fn run(cli: Cli) -> anyhow::Result<()> {
    match cli.command {
        Command::Completions(args) => completions::run(&args),
    }
}

#[tokio::main]
async fn main() -> ExitCode {
    let cli = Cli::parse();
    output::set_json(cli.json);
    match run(cli).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => exit::report(&error),
    }
}
