//! `proofworks deploy`

use anyhow::{Context, Result};
use client::{Address, Deployment};
use normalize::parse_address;
use serde_json::json;

use crate::context::session::Session;
use crate::render::{output, progress, view};
use crate::send::operator::Operator;
use crate::send::perform::Performed;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// 3 to 50 accounts, from whom each hearing draws three. They cannot fund cases or work on them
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
    let operator = Operator::of(session)?;
    let (outbox, treasury) = (&operator.outbox, args.treasury.unwrap_or(operator.address));
    let deployment = Deployment {
        code: artifacts::CONTRACT,
        loader: artifacts::LOADER,
        jurors: &args.jurors,
        treasury,
        predecessor: None,
    };
    let transactions = deployment.transactions(&session.client.node().await?);
    if transactions > 1 {
        note!("This node takes the code in pieces: {transactions} transactions, each with its own fee.");
    }
    if session.options.dry_run {
        let proposal = operator.explained(outbox.propose_deployment(&operator, &deployment).await).await?;
        let quote = proposal.context("There is nothing to deploy.")?.quote;
        return operator.print(
            Performed::Quoted(Box::new(quote)),
            json!({ "transactions": transactions }),
            "",
        );
    }

    operator.explained(outbox.finish_interrupted(operator.address).await).await?;
    let unfinished = if args.restart {
        None
    } else {
        outbox.unfinished_deployment(operator.address).context("Add --restart to start another deployment")?
    };
    let begun = unfinished.and_then(|unfinished| unfinished.address);
    begun.iter().for_each(|address| progress::note(&format!("Resuming the deployment at {address}.")));
    let deployed = operator.explained(outbox.deploy(&operator, &deployment, begun).await).await?;
    session.prefer_contract(deployed.address).await?;
    output::outlast_closed_pipe();
    if output::is_json() {
        output::json(&json!({ "contract": view::address(deployed.address), "transactions": transactions }))?;
    } else {
        out!("{}", deployed.address);
        note!("Deployed. Commands on this node now use it unless --contract names another.");
    }
    outbox.acknowledge_deployment(deployed);
    Ok(())
}
