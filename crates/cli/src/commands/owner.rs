//! `proofworks owner`

use anyhow::{Result, bail};
use client::Address;
use normalize::parse_address;
use serde_json::json;
use workflow::outbox::Order;
use workflow::succession;

use crate::context::session::Session;
use crate::render::exit::Exit;
use crate::render::view;
use crate::send::operator::Operator;
use crate::send::perform;

#[derive(clap::Args)]
#[command(arg_required_else_help = true)]
pub(crate) struct Args {
    /// Open no new case on this contract, for good, and point its users to this successor
    #[arg(long, value_name = "SUCCESSOR", value_parser = parse_address)]
    retire: Option<Address>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Set the jurors from whom new cases' hearings are drawn
    Roster {
        #[arg(required = true, value_name = "ADDRESS", value_delimiter = ',', value_parser = parse_address)]
        jurors: Vec<Address>,
    },
    /// Set who gets half of each forfeited stake
    Treasury {
        #[arg(value_parser = parse_address)]
        address: Address,
    },
    /// Hand the contract over to another owner
    Transfer {
        #[arg(value_parser = parse_address)]
        address: Address,
    },
}

pub(crate) async fn run(session: impl Future<Output = Result<Session>>, args: Args) -> Result<()> {
    match (args.retire, args.command) {
        (Some(successor), None) => retire(&session.await?, successor).await,
        (None, Some(command)) => change(&session.await?, command).await,
        _ => Err(Exit::Usage.because("Give one of roster, treasury, transfer and --retire.")),
    }
}

async fn retire(session: &Session, address: Address) -> Result<()> {
    let (operator, contract) = (Operator::of(session)?, session.contract().await?);
    let registry = contract.overview().await?.registry;
    // Deploying makes the successor the default contract.
    if let Some(predecessor) = registry.predecessor.filter(|_| address == contract.address()) {
        bail!(
            "This command is using the successor itself. To retire its predecessor, add --contract {predecessor}"
        );
    }
    let successor = contract.check_successor(address).await?;
    escrow::ensure(registry.owner == operator.address, escrow::Refusal::OnlyOwner)?;
    succession::retiring(registry.owner, successor).iter().for_each(|line| note!("{line}"));
    let performed = operator.perform(&contract, &Order::plain(escrow::Command::Retire(address))).await?;
    let summary = format!("{} is retired. Its successor is {address}.", contract.address());
    operator.print(performed, json!({ "successor": view::address(address) }), &summary)
}

async fn change(session: &Session, command: Command) -> Result<()> {
    let command = match command {
        Command::Roster { jurors } => {
            jurors.iter().filter(|_| !session.options.yes).for_each(|juror| note!("Juror {juror}"));
            escrow::Command::SetRoster(jurors)
        }
        Command::Treasury { address } => escrow::Command::SetTreasury(address),
        Command::Transfer { address } => escrow::Command::TransferOwnership(address),
    };
    perform::alone(session, &command).await
}
