//! The node on a thread of its own, with the real network, a data directory and an HTTP server.

mod handle;
mod journal;
mod network;
mod server;
mod store;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

pub use reqwest::Url;
use tokio::sync::{mpsc, oneshot};
use tokio::task::{LocalSet, spawn_local};

pub use self::handle::Handle;
use self::handle::Job;
use self::journal::Journal;
use self::network::Network;
pub use self::server::serve;
use self::store::LocalStore;
use crate::model::Model;
use crate::node::{Config, Node, OpenError};
use crate::vm::prompt::Prompt;
use crate::web::WebPolicy;
use crate::world::{Request, Response};

#[derive(Clone, Default)]
pub struct Options {
    pub config: Config,
    /// Where the chain is kept. Without it, the chain lasts as long as the node.
    pub data: Option<PathBuf>,
    /// The judge. Without it, the offline checker judges.
    pub model: Option<Model>,
    /// Sites, besides those on this machine, whose pages may use the node.
    pub origins: Vec<Url>,
}

/// Starts a node, with the ProofWorks contract deployed.
pub async fn start(options: Options) -> Result<Handle, OpenError> {
    let failed = |error: std::io::Error| OpenError::Failed(format!("The node could not start: {error}."));
    let (jobs, mut inbox) = mpsc::unbounded_channel::<Job>();
    let (report, opened) = oneshot::channel();
    let (origins, stopped) = (options.origins.clone().into(), Arc::new(tokio::sync::Mutex::new(())));
    let running = stopped.clone().lock_owned().await;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    let run = move || {
        LocalSet::new().block_on(&runtime, async move {
            let node = match open(options).await {
                Ok(node) => Rc::new(node),
                Err(error) => return drop(report.send(Err(error))),
            };
            let _ = report.send(Ok(node.contract()));
            spawn_local(work(node.clone()));
            while let Some((request, reply)) = inbox.recv().await {
                let node = node.clone();
                spawn_local(async move {
                    let _ = reply.send(node.respond(&request).await);
                    work(node).await;
                });
            }
        });
        drop(running);
    };
    std::thread::Builder::new().name("sandbox".into()).spawn(run).map_err(failed)?;
    let contract =
        opened.await.map_err(|_| OpenError::Failed("The node stopped while starting.".into()))??;
    Ok(Handle { jobs, contract, origins, stopped })
}

async fn open(Options { config, data, model, .. }: Options) -> Result<Node, OpenError> {
    let open_journal = |directory: PathBuf| {
        let unusable = |error| OpenError::Failed(format!("{} cannot be used: {error}.", directory.display()));
        Journal::open(&directory).map_err(unusable)
    };
    let store = LocalStore::new(data.map(open_journal).transpose()?, model);
    Node::open(config, Box::new(Network::new().map_err(OpenError::Failed)?), Box::new(store)).await
}

async fn work(node: Rc<Node>) {
    if let Err(reason) = node.work().await {
        eprintln!("{reason}");
    }
}

/// Asks a model one question, exactly as a validator does.
pub async fn ask(model: &Model, prompt: &Prompt) -> Result<String, String> {
    model.ask(&Network::new()?, prompt).await
}

/// Reads a URL, exactly as a validator does.
pub async fn get(policy: &WebPolicy, url: &str) -> Result<Response, String> {
    let request = Request { method: "GET".into(), url: url.into(), headers: Vec::new(), body: None };
    policy.fetch(&Network::new()?, request).await
}
