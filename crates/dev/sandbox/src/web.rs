//! Where a contract's web requests may go.

use normalize::{Forge, GITHUB_RAW, RAW_FOLDER};

use crate::world::{Peer, Request, Response, World};

const MAX_REDIRECTS: usize = 10;

/// The operator's choices about contracts' web requests.
#[derive(Clone, Debug, Default)]
pub struct WebPolicy {
    /// A base URL that stands in for `https://api.github.com`, and under `/raw/` for GitHub's raw files.
    pub github: Option<String>,
    /// The same for `https://gitlab.com`.
    pub gitlab: Option<String>,
    /// The same for `https://codeberg.org`.
    pub codeberg: Option<String>,
    /// Whether contracts may reach this machine, private networks, and ports other than 80 and 443.
    pub allow_private: bool,
}

impl WebPolicy {
    /// Where a forge's requests go instead, if anywhere.
    pub fn stand_in(&self, forge: Forge) -> Option<&str> {
        let address = match forge {
            Forge::GitHub => &self.github,
            Forge::GitLab => &self.gitlab,
            Forge::Codeberg => &self.codeberg,
        };
        address.as_deref().map(|address| forge.stand_in(address))
    }

    /// The URL to request in place of `url`, and who is behind it.
    fn route(&self, url: &str) -> Result<(String, Peer), String> {
        let url = normalize::parse_web_url(url).map_err(|error| error.to_string())?;
        if let Some((forge, path)) = Forge::serving(&url) {
            return Ok((format!("{}{path}", self.stand_in(forge).unwrap_or(forge.server())), Peer::Trusted));
        }
        if let Some((base, path)) = self.stand_in(Forge::GitHub).zip(url.strip_prefix(GITHUB_RAW))
            && path.starts_with('/')
        {
            return Ok((format!("{base}{RAW_FOLDER}{path}"), Peer::Trusted));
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
            // A stand-in redirects to its own address, which it may share with another.
            let asked = Forge::serving(&request.url).map(|(forge, _)| forge);
            let on_forge = asked.into_iter().chain(Forge::ALL).find_map(|forge| {
                let path =
                    location.strip_prefix(self.stand_in(forge)?).filter(|path| path.starts_with('/'))?;
                Some(format!("{}{path}", forge.server()))
            });
            request.url = on_forge.unwrap_or_else(|| location.clone());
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
        let policy = WebPolicy { github: Some("http://127.0.0.1:9/".into()), ..WebPolicy::default() };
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
    fn each_forge_goes_to_its_own_stand_in_with_or_without_the_path_of_its_api() {
        let (gitlab, codeberg) =
            (Some("http://127.0.0.1:8/api/v4/".into()), Some("http://127.0.0.1:9".into()));
        let policy = WebPolicy { gitlab, codeberg, ..WebPolicy::default() };
        for (url, routed) in [
            ("https://gitlab.com/api/v4/projects/a%2Fb", "http://127.0.0.1:8/api/v4/projects/a%2Fb"),
            ("https://codeberg.org/a/b/compare/1...2.diff", "http://127.0.0.1:9/a/b/compare/1...2.diff"),
            ("https://api.github.com/repos/a/b", "https://api.github.com/repos/a/b"),
            ("https://gitlab.com.example.org/a", "https://gitlab.com.example.org/a"),
        ] {
            assert_eq!(policy.route(url).unwrap().0, routed);
        }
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
