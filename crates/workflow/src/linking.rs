//! Linking a GitHub account to an address: whose it is, what its gist must say, and what is held for it.

use alloy_primitives::Address;
use escrow::Author;
use escrow::read::LinkFile;
use normalize::{FetchError, Fetcher, Web};

use crate::{format, input};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    NotLogin(String),
    #[error("GitHub has no account named {0}. Check the spelling.")]
    NotFound(String),
    #[error("{0}")]
    Unanswered(FetchError),
}

impl Error {
    /// Whether asking again later may succeed.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::Unanswered(_))
    }
}

/// The account with this login, as it was typed or pasted. The escrow knows accounts by their id.
pub fn find_account(web: &mut impl Web, login: &str) -> Result<Author, Error> {
    let login = input::login(login).map_err(Error::NotLogin)?;
    match Fetcher::new(web).account(&login) {
        Ok(account) => Ok(Author { id: account.id, login: account.login }),
        Err(error) if error.is_temporary() => Err(Error::Unanswered(error)),
        Err(_) => Err(Error::NotFound(login)),
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instructions {
    /// What the gist must say.
    pub text: String,
    pub steps: [String; 3],
}

pub fn instructions(login: &str, address: Address, chain_id: u64, contract: Address) -> Instructions {
    Instructions {
        text: normalize::link_text(login, address, chain_id, contract),
        steps: [
            format!("Sign in to GitHub as {login}, and open https://gist.github.com."),
            "Paste the text, and choose Create public gist. A secret gist does not count.".into(),
            "Send the gist's link to ProofWorks. Anyone can do that for you.".into(),
        ],
    }
}

/// Which address an account is linked to, and what waits for it.
pub fn standing(author: &Author, file: &LinkFile) -> String {
    let (login, held) = (&author.login, format::brief_amount(file.link.held));
    if let Some(address) = file.earlier.as_ref().and_then(|link| link.address) {
        let then = match file.link.held {
            0 => "That link is carried over with its next entry.".into(),
            _ => format!("{held} is held for it here, which that address collects by withdrawing."),
        };
        return format!("{login} is linked to {address} in an earlier contract. {then}");
    }
    match (file.link.address, file.link.held) {
        (None, 0) => format!("{login} is not linked to an address. No pay is held for it."),
        (None, _) => format!("{login} is not linked to an address. {held} is held for it until it is."),
        (Some(address), 0) => format!("{login} is linked to {address}."),
        (Some(address), _) => {
            format!(
                "{login} is linked to {address}. {held} is still held: send the same gist again to collect it."
            )
        }
    }
}

#[cfg(test)]
mod tests {

    use normalize::Reply;

    use super::*;
    use crate::examples::{Example, PASSERBY, WORKER, on_entry};

    struct Users(u16);

    impl Web for Users {
        fn get(&mut self, url: &str) -> Option<Reply> {
            assert_eq!(url, "https://api.github.com/users/octocat");
            let body = br#"{"login":"OctoCat","id":583231,"type":"User"}"#.into();
            Some(Reply { status: self.0, body, ..Reply::default() })
        }
    }

    #[test]
    fn an_account_is_found_by_its_login_or_the_failure_is_named() {
        let find = |status, login| find_account(&mut Users(status), login);
        assert_eq!(find(200, " @octocat"), Ok(Author { id: 583_231, login: "OctoCat".into() }));
        assert_eq!(find(404, "octocat"), Err(Error::NotFound("octocat".into())));
        assert!(find(403, "octocat").unwrap_err().is_temporary());
        assert!(matches!(find(200, "../repos"), Err(Error::NotLogin(_))));
    }

    #[test]
    fn the_standing_says_what_is_held_until_the_account_is_linked() {
        let said = |example: &Example| {
            standing(&simulator::author(3), &escrow::read::link(&example.world.store, None, 3))
        };
        let due = Example::race().merge(3).judge(3, 100).wait(simulator::DAY);
        let mut held = due.send(PASSERBY, on_entry(3, escrow::Action::Finalize));
        assert_eq!(said(&held), "user3 is not linked to an address. 10 GEN is held for it until it is.");
        let gist = held.validators.forge.add_gist(3, WORKER, simulator::START);
        let linked = held.call(PASSERBY, 0, escrow::Command::Link(gist));
        assert_eq!(said(&linked), format!("user3 is linked to {WORKER}."));
    }
}
