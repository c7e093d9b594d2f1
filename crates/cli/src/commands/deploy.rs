//! `proofworks deploy`

use std::fs;

use anyhow::{Context, Result};
use client::{Address, Deployment, Record, Until};
use normalize::parse_address;
use serde_json::json;

use crate::context::home;
use crate::context::session::Session;
use crate::render::{output, view};
use crate::send::perform::Performed;
use crate::send::sender::{Ask, Sender, Sent};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// At least three accounts to hear appeals. They cannot take part in the cases that they are seated on
    #[arg(long, required = true, value_name = "A,B,C", value_delimiter = ',', value_parser = parse_address)]
    jurors: Vec<Address>,
    /// Who gets half of each forfeited stake [default: the deployer]
    #[arg(long, value_name = "ADDRESS", value_parser = parse_address)]
    treasury: Option<Address>,
    /// Give up an interrupted deployment and start another
    #[arg(long)]
    restart: bool,
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let (sender, client) = (Sender::of(session)?, &session.client);
    let treasury = args.treasury.unwrap_or(sender.address);
    let deployment =
        Deployment { code: artifacts::CONTRACT, loader: artifacts::LOADER, jurors: &args.jurors, treasury };
    let transactions = deployment.transactions(&client.node().await?);

    // The first transaction's record leads to the address, and the chain knows the rest.
    let path = session.directory.join(format!("deployment-{:x}", sender.address));
    let keep_first = |record: &Record| {
        if record.deploys {
            home::write(&path, &record.save()).map_err(|error| format!("{error:#}"))
        } else {
            Ok(())
        }
    };
    let mut address = None;
    if let Some(text) = home::read(&path)?.filter(|_| !args.restart && !session.options.dry_run) {
        let mut first = Record::load(&text).context("Add --restart to start another deployment")?;
        sender.resume().await?;
        sender.follow(&mut first, Until::Done).await?;
        address = first.result().ok().and(first.contract);
        address.iter().for_each(|address| note!("Resuming the deployment at {address}."));
    }

    let mut ask = Ask::Always;
    if transactions > 1 {
        note!("This node takes the code in pieces: {transactions} transactions, each with its own fee.");
    }
    while let Some(write) = client.deploy_step(&deployment, address).await? {
        match sender.send_noting(write, ask, &keep_first).await? {
            Sent::Done(record) => {
                address = Some(record.contract.context("The node did not say where the contract is.")?)
            }
            sent => {
                return Performed { sent, withdrawal: None }.print(
                    session,
                    json!({ "transactions": transactions }),
                    "",
                );
            }
        }
        ask = Ask::Never;
    }

    let address = address.context("Nothing was deployed.")?;
    session.prefer_contract(address).await?;
    fs::remove_file(&path).ok();
    if output::is_json() {
        return output::json(&json!({ "contract": view::address(address), "transactions": transactions }));
    }
    out!("{address}");
    note!("Deployed. Commands on this node now use it unless --contract names another.");
    Ok(())
}
