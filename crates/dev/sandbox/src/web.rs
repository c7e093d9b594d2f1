//! Where a contract's web requests may go.

use normalize::{GITHUB_API, GITHUB_RAW, RAW_FOLDER};

use crate::world::{Peer, Request, Response, World};

const MAX_REDIRECTS: usize = 10;

/// The operator's choices about contracts' web requests.
#[derive(Clone, Debug, Default)]
pub struct WebPolicy {
    /// A base URL that stands in for `https://api.github.com`, and under `/raw/` for GitHub's raw files.
    pub github: Option<String>,
    /// Whether contracts may reach this machine, private networks, and ports other than 80 and 443.
    pub allow_private: bool,
}

impl WebPolicy {
    /// The URL to request in place of `url`, and who is behind it.
    fn route(&self, url: &str) -> Result<(String, Peer), String> {
        let url = normalize::parse_web_url(url).map_err(|error| error.to_string())?;
        if let Some(path) = url.strip_prefix(GITHUB_API).filter(|path| path.starts_with('/')) {
            let base = self.github.as_deref().unwrap_or(GITHUB_API).trim_end_matches('/');
            return Ok((format!("{base}{path}"), Peer::Trusted));
        }
        if let Some((base, path)) = self.github.as_ref().zip(url.strip_prefix(GITHUB_RAW))
            && path.starts_with('/')
        {
            return Ok((format!("{}{RAW_FOLDER}{path}", base.trim_end_matches('/')), Peer::Trusted));
        }
        if self.allow_private {
            return Ok((url, Peer::Trusted));
        }
        if !is_public_url(&url) {
            return Err(PRIVATE.into());
        }
        Ok((url, Peer::Public))
    }

    /// Makes a contract's request, and checks each redirect as it did the first URL.
    pub(crate) async fn fetch(&self, world: &dyn World, mut request: Request) -> Result<Response, String> {
        for _ in 0..=MAX_REDIRECTS {
            let (url, peer) = self.route(&request.url)?;
            let response = world.http(&Request { url, ..request.clone() }, peer).await?;
            let location = response.headers.iter().find(|(name, _)| name == "location");
            let Some((_, location)) = location.filter(|_| matches!(response.status, 301..=303 | 307 | 308))
            else {
                return Ok(response);
            };
            // A stand-in for GitHub redirects to its own address.
            let on_github =
                self.github.as_ref().and_then(|base| location.strip_prefix(base.trim_end_matches('/')));
            request.url = match on_github.filter(|path| path.starts_with('/')) {
                Some(path) => format!("{GITHUB_API}{path}"),
                None => location.clone(),
            };
            if response.status <= 303 {
                (request.method, request.body) = ("GET".into(), None);
            }
        }
        Err("It redirects too many times.".into())
    }
}

/// Why a request to a private address is refused.
pub const PRIVATE: &str = "Validators read only public sites, by name and on ports 80 and 443. \
    To allow others, run `proofworks node --allow-private-web`.";

/// Whether a URL names a public site on a standard port.
pub fn is_public_url(url: &str) -> bool {
    normalize::parse_web_url(url).is_ok_and(|url| {
        let port = url.split('/').nth(2).and_then(|authority| authority.split_once(':'));
        !normalize::is_local_url(&url) && port.is_none_or(|(_, port)| matches!(port, "80" | "443"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_github_itself_goes_to_the_stand_in() {
        let policy = WebPolicy { github: Some("http://127.0.0.1:9/".into()), allow_private: false };
        let route = |url| policy.route(url).map(|(url, _)| url);
        assert_eq!(route("https://API.github.com/repos/o/r"), Ok("http://127.0.0.1:9/repos/o/r".into()));
        assert_eq!(
            route("https://api.github.com.example.org/"),
            Ok("https://api.github.com.example.org/".into())
        );
        assert_eq!(
            route("https://raw.githubusercontent.com/o/r/c/a%20b"),
            Ok("http://127.0.0.1:9/raw/o/r/c/a%20b".into())
        );
        assert!(route("https://api.github.com@example.org/").is_err());
    }

    #[test]
    fn local_names_bare_addresses_and_odd_ports_are_not_public() {
        let local =
            ["localhost", "app.localhost", "printer.local", "127.0.0.1", "0x7f.1", "2130706433", "[::1]"];
        for host in local.into_iter().chain(["example.org:8080", "example.org@localhost"]) {
            assert!(!is_public_url(&format!("http://{host}/")), "{host}");
        }
        assert!(is_public_url("https://example.org:443/a:b"));
    }
}
