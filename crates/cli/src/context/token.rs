//! Reading GitHub's API many times over, for which its 60 requests an hour without a token are too few.

use std::time::Duration;

use anyhow::{Context, Result};
use normalize::{GITHUB_API, Reply, USER_AGENT};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};

use super::web::Github;

pub(crate) const TOKEN: &str = "PROOFWORKS_GITHUB_TOKEN";
const TIMEOUT: Duration = Duration::from_secs(30);

/// Reads with the token if one is given, and sends it to GitHub alone. It may then see what is private, which validators cannot.
pub(crate) struct Reader {
    github: Github,
    with_token: Option<reqwest::Client>,
}

impl Reader {
    pub(crate) fn new(github: &Github) -> Result<Self> {
        let client = |token: String| {
            let mut value = HeaderValue::from_str(&format!("Bearer {}", normalize::text::trim(&token)))?;
            value.set_sensitive(true);
            let headers = HeaderMap::from_iter([(AUTHORIZATION, value)]);
            anyhow::Ok(
                reqwest::Client::builder()
                    .user_agent(USER_AGENT)
                    .default_headers(headers)
                    .timeout(TIMEOUT)
                    .build()?,
            )
        };
        let token = std::env::var(TOKEN).ok().filter(|token| !token.trim().is_empty());
        Ok(Self { github: github.clone(), with_token: token.map(client).transpose().context(TOKEN)? })
    }

    pub(crate) fn has_token(&self) -> bool {
        self.with_token.is_some()
    }

    pub(crate) async fn get(&self, url: String) -> Option<Reply> {
        let path = url.strip_prefix(GITHUB_API).filter(|path| path.starts_with('/'));
        let Some((client, path)) = self.with_token.as_ref().zip(path) else {
            return self.github.get(url).await;
        };
        let base = self.github.policy(false).github.unwrap_or(GITHUB_API.into());
        let response = client.get(format!("{}{path}", base.trim_end_matches('/'))).send().await.ok()?;
        let status = response.status().as_u16();
        if status == 401 {
            note!("GitHub does not accept the token in {TOKEN}.");
        }
        Some(Reply { status, content_type: None, body: response.bytes().await.ok()?.into() })
    }
}
