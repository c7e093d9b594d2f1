//! Reading GitHub and the web exactly as validators do.

use normalize::Replay;
use sandbox::WebPolicy;
use sandbox::native::Url;

use crate::{evidence, node};

#[derive(clap::Args)]
pub(crate) struct Github {
    /// Send requests for api.github.com here instead
    #[arg(long, value_name = "BASE", env = "PROOFWORKS_GITHUB", value_parser = node::site)]
    github: Option<Url>,
}

impl Github {
    /// Runs `work`, fetching whatever it asks for.
    pub(crate) async fn replay<T>(&self, work: impl FnMut(&mut Replay) -> T) -> T {
        let policy = WebPolicy { github: self.github.clone().map(String::from), allow_private: false };
        normalize::replay(|url| evidence::get(&policy, url), work).await
    }
}
