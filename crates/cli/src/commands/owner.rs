//! `proofworks owner`

use anyhow::Result;
use client::Address;
use normalize::parse_address;

use crate::context::session::Session;
use crate::send::perform;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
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

pub(crate) async fn run(session: &Session, command: Command) -> Result<()> {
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
