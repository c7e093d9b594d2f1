//! The gist with which a GitHub account says where it is paid.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;

use super::host::Forge;
use super::records::{Account, time};
use crate::address::parse_address;
use crate::json::Json;
use crate::text::{decimal, eq_ignore_case, join};
use crate::web::{FetchError, Fetcher, GITHUB_API};

/// In bytes. A longer file may be a pasted log, which can hold words that its owner never wrote.
const MAX_FILE: usize = 2_000;

/// Where the address comes among the words of [`link_text`].
const ADDRESS_WORD: usize = 7;

/// What a gist must say to link its owner to an address, for one deployment.
pub fn link_text(login: &str, address: Address, chain_id: u64, contract: Address) -> String {
    join(&[
        "ProofWorks: pay GitHub user ",
        login,
        " at address ",
        address.to_checksum_buffer(None).as_str(),
        " on chain ",
        &decimal(chain_id),
        " through contract ",
        contract.to_checksum_buffer(None).as_str(),
    ])
}

/// The one address for which `text` has the words of [`link_text`], whatever their case, spacing and punctuation.
pub fn linked_address(text: &str, login: &str, chain_id: u64, contract: Address) -> Option<Address> {
    let wanted = link_text(login, Address::ZERO, chain_id, contract);
    let wanted = words(&wanted);
    let mut found = None;
    for said in words(text).windows(wanted.len()) {
        if (0..wanted.len()).all(|at| at == ADDRESS_WORD || eq_ignore_case(said[at], wanted[at])) {
            let address = parse_address(said[ADDRESS_WORD]).ok()?;
            if *found.get_or_insert(address) != address {
                return None;
            }
        }
    }
    found.filter(|address| !address.is_zero())
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')
        .filter(|word| word.bytes().any(|byte| byte.is_ascii_alphanumeric()))
        .collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gist {
    /// `None` if it is anonymous, or its owner's account is deleted.
    pub owner: Option<Account>,
    pub is_public: bool,
    /// A fork belongs to one account and holds the words of another.
    pub is_fork: bool,
    pub created_at: u64,
    /// Its short files, one after another.
    pub text: String,
}

impl Gist {
    /// Reads the body of GitHub's reply for a gist.
    pub fn parse(reply: &str) -> Result<Self, FetchError> {
        let gist = Json::parse(reply).ok_or(FetchError::Garbled)?;
        let mut text = String::new();
        for (_, file) in gist.get("files").fields() {
            let content = file.text_at("content");
            if content.len() <= MAX_FILE && !file.get("truncated").is_true() {
                text.push_str(&content);
                text.push('\n');
            }
        }
        Ok(Self {
            owner: Account::read(Forge::GitHub, gist.get("owner")),
            is_public: gist.get("public").is_true(),
            is_fork: gist.get("fork_of").is_present(),
            created_at: time(gist, "created_at").ok_or(FetchError::Garbled)?,
            text,
        })
    }
}

impl Fetcher<'_> {
    pub fn gist(&mut self, id: &str) -> Result<Gist, FetchError> {
        Gist::parse(&self.record(&[GITHUB_API, "/gists/", id])?)
    }
}
