//! Reading GitHub's API many times over, for which its 60 requests an hour without a token are too few.

use std::time::Duration;

use anyhow::{Context, Result};
use normalize::{GITHUB_API, Reply, USER_AGENT};
use reqwest::header::{ACCEPT, AUTHORIZATION, HeaderMap, HeaderValue};
use reqwest::{Method, RequestBuilder};

use super::web::Forges;

pub(crate) const TOKEN: &str = "PROOFWORKS_GITHUB_TOKEN";
const TIMEOUT: Duration = Duration::from_secs(30);

/// GitHub's API, or a stand-in for it, with a token that is sent nowhere else.
pub(crate) struct WithToken {
    http: reqwest::Client,
    base: String,
}

impl WithToken {
    pub(crate) fn new(base: &str, token: &str) -> Result<Self> {
        let mut value = HeaderValue::from_str(&format!("Bearer {}", normalize::text::trim(token)))?;
        value.set_sensitive(true);
        let accept = HeaderValue::from_static("application/vnd.github+json");
        let headers = HeaderMap::from_iter([(AUTHORIZATION, value), (ACCEPT, accept)]);
        let http = reqwest::Client::builder().user_agent(USER_AGENT).default_headers(headers);
        Ok(Self { http: http.timeout(TIMEOUT).build()?, base: base.trim_end_matches('/').into() })
    }

    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.base))
    }

    pub(crate) async fn get(&self, path: &str) -> Option<Reply> {
        let response = self.request(Method::GET, path).send().await.ok()?;
        let status = response.status().as_u16();
        Some(Reply { status, content_type: None, body: response.bytes().await.ok()?.into() })
    }
}

/// `None` for a URL that is not in GitHub's API.
pub(crate) fn api_path(url: &str) -> Option<&str> {
    url.strip_prefix(GITHUB_API).filter(|path| path.starts_with('/'))
}

/// Reads with the user's token if there is one. It may then see what is private, which validators cannot.
pub(crate) struct Reader {
    forges: Forges,
    with_token: Option<WithToken>,
}

impl Reader {
    pub(crate) fn new(forges: &Forges) -> Result<Self> {
        let base = forges.policy(false).github.unwrap_or(GITHUB_API.into());
        let token = std::env::var(TOKEN).ok().filter(|token| !token.trim().is_empty());
        let with_token = token.map(|token| WithToken::new(&base, &token)).transpose().context(TOKEN)?;
        Ok(Self { forges: forges.clone(), with_token })
    }

    pub(crate) fn has_token(&self) -> bool {
        self.with_token.is_some()
    }

    pub(crate) async fn get(&self, url: String) -> Option<Reply> {
        let Some((api, path)) = self.with_token.as_ref().zip(api_path(&url)) else {
            return self.forges.get(url).await;
        };
        let reply = api.get(path).await?;
        if reply.status == 401 {
            note!("GitHub does not accept the token in {TOKEN}.");
        }
        Some(reply)
    }
}
