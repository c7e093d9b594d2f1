//! `proofworks node`: the sandbox over HTTP.

use std::io::IsTerminal;
use std::net::Ipv4Addr;
use std::path::PathBuf;

use alloy_primitives::Address;
use anyhow::Context;
use sandbox::native::{self, Options, Url};
use sandbox::{Config, Model, NodeKind};
use serde_json::json;
use tokio::net::TcpListener;

use crate::context::web::Forges;
use crate::input::site;

pub(crate) const MODEL_KEY: &str = "PROOFWORKS_MODEL_KEY";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, default_value_t = 4000)]
    port: u16,

    /// Keep the chain in this directory
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,

    /// The jurors' addresses [default: three accounts without keys]
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', value_parser = normalize::parse_address)]
    jurors: Vec<Address>,

    #[command(flatten)]
    forges: Forges,

    /// An OpenAI-compatible server to judge with; its key goes in PROOFWORKS_MODEL_KEY [default: the offline checker]
    #[arg(long, value_name = "URL", requires = "model")]
    model_url: Option<String>,

    /// The model's name on that server
    #[arg(long, value_name = "NAME", requires = "model_url")]
    model: Option<String>,

    /// Start a new chain with the sample cases
    #[arg(long)]
    samples: bool,

    /// Act as this kind of node: sandbox, legacy-studio, studio or testnet
    #[arg(long, default_value_t)]
    kind: NodeKind,

    /// Leave out that kind's rate limits
    #[arg(long)]
    no_rate_limits: bool,

    /// The wait between ACCEPTED and FINALIZED [default: 100, or 1000 for the other kinds]
    #[arg(long, value_name = "MS")]
    finality_ms: Option<u64>,

    /// Let pages from this site use the node, besides those on this machine
    #[arg(long, value_name = "URL", value_parser = site::read)]
    allow_origin: Vec<Url>,

    /// Let contracts read pages on this machine and on private networks
    #[arg(long)]
    allow_private_web: bool,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<()> {
    let key = std::env::var(MODEL_KEY).ok();
    let model =
        args.model_url.zip(args.model.as_ref()).map(|(url, name)| Model::new(&url, name, key.as_deref()));
    let model = model.transpose().map_err(anyhow::Error::msg)?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port))
        .await
        .with_context(|| format!("port {} cannot be used; choose another with --port", args.port))?;
    let config = Config {
        kind: args.kind,
        jurors: args.jurors,
        samples: args.samples,
        discard: false,
        web: args.forges.policy(args.allow_private_web),
        finality_ms: args.finality_ms,
        no_rate_limits: args.no_rate_limits,
    };
    let node = native::start(Options { config, data: args.data, model, origins: args.allow_origin }).await?;

    let (rpc, contract) = (format!("http://{}/api", listener.local_addr()?), node.contract().to_string());
    out!(
        "{}",
        json!({ "rpc": rpc, "contract": contract, "chain_id": args.kind.chain_id(), "kind": args.kind.name() })
    );
    if std::io::stderr().is_terminal() {
        note!(
            "The judge is {}. Press Ctrl-C to stop.",
            args.model.as_deref().unwrap_or("the offline checker")
        );
    }
    Ok(native::serve(listener, node).await?)
}
