mod amounts;
mod beacon;
mod datetimes;
mod diffs;
mod forge_links;
mod forges;
mod gists;
mod json;
mod links;
mod pages;
mod recordings;
mod web;
mod worker_lines;

use normalize::{Reply, Web};
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A web that answers from a function, and remembers what it was asked.
struct Server<F> {
    answer: F,
    asked: Vec<String>,
}

fn server<F: FnMut(&str) -> Option<Reply>>(answer: F) -> Server<F> {
    Server { answer, asked: Vec::new() }
}

impl<F: FnMut(&str) -> Option<Reply>> Web for Server<F> {
    fn get(&mut self, url: &str) -> Option<Reply> {
        self.asked.push(url.into());
        (self.answer)(url)
    }
}

fn ok(body: impl ToString) -> Reply {
    Reply { status: 200, body: body.to_string().into(), ..Reply::default() }
}
