//! `proofworks deploy`

use anyhow::{Context, Result};
use client::{Address, Contract, Deployment};
use escrow::Setup;
use normalize::parse_address;
use serde_json::json;
use workflow::outbox::Unfinished;
use workflow::succession::{self, Replacing};

use crate::context::session::Session;
use crate::render::{output, progress, view};
use crate::send::operator::Operator;
use crate::send::perform::Performed;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// 3 to 50 accounts, from whom each hearing draws three. They cannot fund cases or work on them [default: the predecessor's]
    #[arg(
        long,
        required_unless_present = "predecessor",
        value_name = "A,B,C",
        value_delimiter = ',',
        value_parser = parse_address
    )]
    jurors: Vec<Address>,
    /// Who gets half of each forfeited stake [default: that of a predecessor which you own, else the deployer]
    #[arg(long, value_name = "ADDRESS", value_parser = parse_address)]
    treasury: Option<Address>,
    /// The contract that this one replaces. Reputation, scores and links carry over from it
    #[arg(long, value_name = "ADDRESS", value_parser = parse_address)]
    predecessor: Option<Address>,
    /// Give up an interrupted deployment and start another
    #[arg(long)]
    restart: bool,
}

/// Fills in what the flags leave out, and says what a successor starts with.
async fn setup(operator: &Operator, args: Args, unfinished: Option<&Unfinished>) -> Result<Setup> {
    // It can be named only once, so leaving the flag out must not lose it.
    let kept = unfinished.and_then(|it| it.predecessor).filter(|_| args.predecessor.is_none());
    kept.iter().for_each(|_| {
        note!("The interrupted deployment's predecessor is kept. Add --restart to start anew.")
    });
    let Some(predecessor) = args.predecessor.or(kept) else {
        return Ok(Setup::new(&args.jurors, args.treasury.unwrap_or(operator.address)));
    };
    let Replacing { jurors, treasury, warnings } =
        succession::replacing(&operator.session.client, operator.address, predecessor).await?;
    let begun = unfinished.filter(|it| it.predecessor == Some(predecessor));
    let roster = match begun {
        _ if !args.jurors.is_empty() => args.jurors,
        Some(begun) => begun.jurors.clone(),
        None => jurors,
    };
    let treasury = args.treasury.or(begun.and_then(|it| it.treasury)).unwrap_or(treasury);
    note!("Replaces  {predecessor}\nTreasury  {treasury}");
    roster.iter().for_each(|juror| note!("Juror     {juror}"));
    warnings.iter().for_each(|warning| note!("{warning}"));
    Ok(Setup { roster, treasury, predecessor: Some(predecessor) })
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let operator = Operator::of(session)?;
    let outbox = &operator.outbox;
    let unfinished = if args.restart || session.options.dry_run {
        None
    } else {
        outbox.unfinished_deployment(operator.address).context("Add --restart to start another deployment")?
    };
    let (restart, Setup { roster, treasury, predecessor }) =
        (args.restart, setup(&operator, args, unfinished.as_ref()).await?);
    let (code, loader) = (artifacts::CONTRACT, artifacts::LOADER);
    let deployment = Deployment { code, loader, jurors: &roster, treasury, predecessor };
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
    // Read again, since finishing its first transaction may have given it an address.
    let unfinished = if restart { None } else { outbox.unfinished_deployment(operator.address)? };
    let begun = unfinished.and_then(|unfinished| unfinished.address);
    begun.iter().for_each(|address| progress::note(&format!("Resuming the deployment at {address}.")));
    let deployed = operator.explained(outbox.deploy(&operator, &deployment, begun).await).await?;
    session.prefer_contract(deployed.address).await?;
    output::outlast_closed_pipe();
    if output::is_json() {
        output::json(
            &json!({ "contract": view::address(deployed.address), "transactions": transactions, "predecessor": predecessor.map(view::address) }),
        )?;
    } else {
        out!("{}", deployed.address);
        note!("Deployed. Commands on this node now use it unless --contract names another.");
    }
    let address = deployed.address;
    outbox.acknowledge_deployment(deployed);
    if predecessor.is_some() && !output::is_json() {
        advise(&Contract::new(session.client.clone(), address), operator.address).await;
    }
    Ok(())
}

/// What is left to do about the predecessor.
async fn advise(contract: &Contract, deployer: Address) {
    note!("{}", succession::CARRIES_OVER);
    let lineage = contract.lineage().await.unwrap_or_default();
    match lineage.earlier.first() {
        Some(earlier) if earlier.is_format_1() => {
            note!("A format-1 contract cannot be retired, so point your site and your users at the new one.");
        }
        Some(earlier) if earlier.overview.registry.owner == deployer => note!(
            "To stop new cases there: proofworks owner --retire {} --contract {}",
            contract.address(),
            earlier.address
        ),
        _ => {}
    }
}
