//! Reaching a node over HTTP, and saying why that takes long when it does.

use std::rc::Rc;

use anyhow::Result;
use client::{Client, Error, Http, Network, Pending, Reply, Transport, Wait};

use crate::render::progress;

struct Explained(Http);

impl Transport for Explained {
    fn post<'a>(&'a self, url: &'a str, body: String) -> Pending<'a, Result<Reply, String>> {
        let what = match body.matches(r#""gen_call""#).count() {
            0 => "the node to answer".into(),
            1 => "the node to run the contract".into(),
            runs => format!("the node to run the contract {runs} times"),
        };
        Box::pin(async move { progress::waiting_for(&what, self.0.post(url, body)).await })
    }

    fn sleep(&self, millis: u64) -> Pending<'_, ()> {
        self.0.sleep(millis)
    }

    fn now(&self) -> u64 {
        self.0.now()
    }
}

pub(super) fn connect(network: Network) -> Result<Client> {
    let client = Client::new(Rc::new(Explained(Http::new()?)), network);
    client.on_wait(|cause, millis| match (cause, millis / 1000) {
        (Wait::Room, seconds) => {
            progress::note(&format!("Waiting {seconds} s to stay within the node's request limit."))
        }
        (Wait::Retry(Error::RateLimited { .. }), seconds) => {
            progress::note(&format!("The node is limiting requests. Waiting {seconds} s."));
        }
        (Wait::Retry(_), ..2) => {}
        (Wait::Retry(_), seconds) => {
            progress::note(&format!("The node does not answer. Trying again in {seconds} s."))
        }
    });
    Ok(client)
}
