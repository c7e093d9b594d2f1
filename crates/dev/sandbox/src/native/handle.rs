//! Talking to the node's thread from any other.

use std::sync::Arc;

use alloy_primitives::Address;
use reqwest::Url;
use tokio::sync::{mpsc, oneshot};

use crate::rpc::Reply;

pub(super) type Job = (String, oneshot::Sender<Reply>);

/// A running node, which stops when its last handle is dropped.
#[derive(Clone)]
pub struct Handle {
    pub(super) jobs: mpsc::UnboundedSender<Job>,
    pub(super) contract: Address,
    pub(super) origins: Arc<[Url]>,
    pub(super) stopped: Arc<tokio::sync::Mutex<()>>,
}

impl Handle {
    /// The address of the node's own ProofWorks deployment.
    pub fn contract(&self) -> Address {
        self.contract
    }

    /// Answers a JSON-RPC request or batch.
    pub async fn handle(&self, request: &str) -> String {
        self.respond(request.into()).await.into_body()
    }

    /// [`handle`](Self::handle), with what HTTP adds to it.
    pub async fn respond(&self, request: String) -> Reply {
        let (sender, reply) = oneshot::channel();
        // If the node has gone, so has the sender.
        let _ = self.jobs.send((request, sender));
        reply.await.unwrap_or(Reply::Dropped)
    }

    /// Drops this handle, and waits until the node has let go of its data directory.
    pub async fn stop(self) {
        drop(self.jobs);
        drop(self.stopped.lock().await);
    }
}
