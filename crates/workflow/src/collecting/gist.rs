//! Checking a linking gist before anyone pays to send it.

use alloy_primitives::Address;
use escrow::{Refusal, Time};
use normalize::Web;

/// What the gist has to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expected {
    pub login: String,
    pub address: Address,
    pub chain_id: u64,
    pub contract: Address,
    /// When the gist was made by which the account is linked now, or 0.
    pub later_than: Time,
}

impl Expected {
    pub fn text(&self) -> String {
        normalize::link_text(&self.login, self.address, self.chain_id, self.contract)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GistError {
    #[error("{}", .0.sentence())]
    Refused(Refusal),
    #[error("This gist belongs to {owner}. Sign in to GitHub as {login}, and make a new one.")]
    OtherOwner { owner: String, login: String },
    #[error("This gist names {0}, which is not the connected wallet. Make a new one with the text above.")]
    OtherAddress(Address),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckedGist {
    /// In its one spelling, which has nothing of what was pasted but the id.
    pub url: String,
    /// False if GitHub did not answer. It may still be sent, since validators read it for themselves.
    pub was_read: bool,
}

/// The comment on which the GitHub action relays a gist.
pub fn link_comment(url: &str) -> String {
    format!("/link {url}")
}

pub fn gist_url(login: &str, id: &str) -> String {
    format!("https://gist.github.com/{login}/{id}")
}

/// Reads the gist at a pasted link as validators would, and makes sure that it links this account to this address.
pub fn check_gist(web: &mut impl Web, link: &str, expected: &Expected) -> Result<CheckedGist, GistError> {
    let id = normalize::parse_gist(link).map_err(|_| GistError::Refused(Refusal::InvalidGistUrl))?;
    let url = gist_url(&expected.login, &id);
    let said = match judge::read_gist(web, &id, expected.chain_id, expected.contract) {
        Err(Refusal::GistFetchFailed) => return Ok(CheckedGist { url, was_read: false }),
        Err(Refusal::GistMismatch) => {
            // The right text in another account's gist reads as the wrong text.
            let owner = normalize::Fetcher::new(web).gist(&id).ok().and_then(|gist| gist.owner);
            let other = owner.and_then(|owner| other_owner(owner.login, expected));
            return Err(other.unwrap_or(GistError::Refused(Refusal::GistMismatch)));
        }
        said => said.map_err(GistError::Refused)?,
    };
    match other_owner(said.author.login, expected) {
        Some(error) => Err(error),
        None if said.address != expected.address => Err(GistError::OtherAddress(said.address)),
        None if said.created_at <= expected.later_than => Err(GistError::Refused(Refusal::GistNotNewer)),
        None => Ok(CheckedGist { url, was_read: true }),
    }
}

fn other_owner(owner: String, Expected { login, .. }: &Expected) -> Option<GistError> {
    (!owner.eq_ignore_ascii_case(login)).then(|| GistError::OtherOwner { owner, login: login.clone() })
}
