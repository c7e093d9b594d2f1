//! Reading the forges and the web exactly as validators do.

use escrow::limits;
use normalize::{Replay, Reply};
use sandbox::WebPolicy;
use sandbox::native::Url;
use sandbox::samples::{self, Reader};

use crate::input::site;
use crate::render::{progress, text};

#[derive(Clone, Default, clap::Args)]
pub(crate) struct Forges {
    /// Send requests for api.github.com here instead, and those for GitHub's raw files to BASE/raw/
    #[arg(long, value_name = "BASE", env = "PROOFWORKS_GITHUB", value_parser = site::read)]
    github: Option<Url>,

    /// Send requests for gitlab.com here instead
    #[arg(long, value_name = "BASE", env = "PROOFWORKS_GITLAB", value_parser = site::read)]
    gitlab: Option<Url>,

    /// Send requests for codeberg.org here instead
    #[arg(long, value_name = "BASE", env = "PROOFWORKS_CODEBERG", value_parser = site::read)]
    codeberg: Option<Url>,
}

impl Forges {
    pub(crate) fn policy(&self, allow_private: bool) -> WebPolicy {
        let [github, gitlab, codeberg] =
            [&self.github, &self.gitlab, &self.codeberg].map(|url| url.clone().map(String::from));
        WebPolicy { github, gitlab, codeberg, allow_private }
    }

    /// Runs `work`, fetching whatever public pages it asks for.
    pub(crate) async fn replay<T>(&self, work: impl FnMut(&mut Replay) -> T) -> T {
        normalize::replay(|url| self.get(url), work).await
    }

    pub(crate) async fn get(&self, url: String) -> Option<Reply> {
        get(&self.policy(false), url).await
    }
}

/// Fetches as a validator does: with no token, so that nothing private looks as if it could be judged.
pub(crate) async fn get(policy: &WebPolicy, url: String) -> Option<Reply> {
    // The sample repository is on no server. Its merges count for any case, whatever a sandbox's clock says.
    let response =
        match samples::evidence(&url, &Reader { time: limits::LATEST_DEADLINE, ..Reader::default() }) {
            Some(response) => Ok(response),
            None => progress::waiting_for(&url, sandbox::native::get(policy, &url)).await,
        };
    let response =
        response.inspect_err(|reason| progress::note(&text::line(&format!("{url}: {reason}")))).ok()?;
    let header =
        |name| response.headers.iter().find(|(known, _)| known == name).map(|(_, value)| value.clone());
    if matches!(response.status, 403 | 429 | 500..) {
        let wait = header("retry-after").and_then(|seconds| seconds.parse::<u32>().ok());
        let wait = wait.map(|seconds| format!("; retry in {seconds} s")).unwrap_or_default();
        note!("{}: status {}{wait}", text::line(&url), response.status);
    }
    let content_type = header("content-type");
    Some(Reply { status: response.status, content_type, body: response.body })
}
