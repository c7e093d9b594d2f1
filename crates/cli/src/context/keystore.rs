//! Keys at rest: standard Ethereum keystore files, or the environment. Never an argument.

use std::io::IsTerminal;
use std::path::PathBuf;

use aes::Aes128;
use alloy_primitives::{hex, keccak256};
use anyhow::{Context, Result, bail, ensure};
use client::{Address, Key};
use ctr::Ctr128BE;
use ctr::cipher::{KeyIvInit, StreamCipher};
use serde_json::{Value, json};

use crate::context::home;
use crate::render::exit::Exit;

const KEY: &str = "PROOFWORKS_KEY";
const PASSWORD: &str = "PROOFWORKS_PASSWORD";
pub(crate) const DEFAULT_NAME: &str = "default";

// Geth's standard strength: each guess at the password takes 256 MB.
const SCRYPT_LOG_N: u8 = 18;
const SCRYPT_R: u32 = 8;
const SCRYPT_P: u32 = 1;

/// An account that can be named without its password.
pub(crate) enum Source {
    Environment(Key),
    Stored(Stored),
}

pub(crate) struct Stored {
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    /// Keystores made by other tools may not state it.
    pub(crate) address: Option<Address>,
}

impl Source {
    /// The key that the user pointed at: by name, else in the environment.
    pub(crate) fn chosen(name: Option<&str>) -> Result<Option<Self>> {
        if let Some(name) = name {
            let stored = Stored::open(path_of(name)?)?;
            let missing =
                || Exit::Account.because(format!("There is no key named {name}. See `proofworks key list`."));
            return Ok(Some(Self::Stored(stored.ok_or_else(missing)?)));
        }
        let Some(text) = variable(KEY) else { return Ok(None) };
        Ok(Some(Self::Environment(Key::parse(&text).context(KEY)?)))
    }

    /// The chosen key, else the only stored one, else the one named `default`.
    pub(crate) fn find(name: Option<&str>) -> Result<Option<Self>> {
        if let Some(source) = Self::chosen(name)? {
            return Ok(Some(source));
        }
        let mut stored = list()?;
        if stored.len() > 1 {
            stored.retain(|key| key.name == DEFAULT_NAME);
        }
        Ok(stored.pop().map(Self::Stored))
    }

    pub(crate) fn address(&self) -> Result<Address> {
        match self {
            Self::Stored(Stored { address: Some(address), .. }) => Ok(*address),
            _ => Ok(self.unlock()?.address()),
        }
    }

    pub(crate) fn unlock(&self) -> Result<Key> {
        let Stored { name, path, .. } = match self {
            Self::Environment(key) => return Ok(key.clone()),
            Self::Stored(stored) => stored,
        };
        match eth_keystore::decrypt_key(path, password(&format!("Password for {name}: "))?) {
            Ok(secret) => Ok(Key::from_bytes(&secret)?),
            Err(eth_keystore::KeystoreError::MacMismatch) => {
                Err(Exit::Account.because(format!("Wrong password for {name}.")))
            }
            Err(error) => {
                Err(Exit::Account.because(format!("{} is not a keystore: {error}", path.display())))
            }
        }
    }
}

impl Stored {
    fn open(path: PathBuf) -> Result<Option<Self>> {
        let Some(text) = home::read(&path)? else { return Ok(None) };
        let file: Value = serde_json::from_str(&text).unwrap_or_default();
        let address = file["address"].as_str().and_then(|address| address.parse().ok());
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Some(Self { name, path, address }))
    }
}

pub(crate) fn list() -> Result<Vec<Stored>> {
    let paths = home::list(&home::root()?.join("keys"), "json")?;
    paths.into_iter().filter_map(|path| Stored::open(path).transpose()).collect()
}

/// Encrypts `key` under a new name. A stored key is never replaced.
/// The key is asked for only once the name is known to be free.
pub(crate) fn store(name: &str, key: impl FnOnce() -> Result<Key>) -> Result<(PathBuf, Address)> {
    let path = path_of(name)?;
    ensure!(!path.exists(), "A key named {name} exists already. Choose another name.");
    let key = key()?;
    let secret = password("New password: ")?;
    ensure!(!secret.is_empty(), "The password cannot be empty.");
    ensure!(secret == password("Repeat it: ")?, "The two passwords differ. Nothing was stored.");

    home::create(&path, &encrypt(&key, &secret)?.to_string())?;
    Ok((path, key.address()))
}

/// Web3 Secret Storage, version 3. `eth_keystore` reads any strength, but writes only a light one.
fn encrypt(key: &Key, password: &str) -> Result<Value> {
    let (salt, iv, id): ([u8; 32], [u8; 16], [u8; 16]) = rand::random();
    let mut derived = [0; 32];
    let strength = scrypt::Params::new(SCRYPT_LOG_N, SCRYPT_R, SCRYPT_P).map_err(anyhow::Error::msg)?;
    scrypt::scrypt(password.as_bytes(), &salt, &strength, &mut derived).map_err(anyhow::Error::msg)?;
    let (cipher_key, mac_key) = derived.split_at(16);
    let mut ciphertext = key.to_bytes().0;
    Ctr128BE::<Aes128>::new(cipher_key.into(), &iv.into()).apply_keystream(&mut ciphertext);
    Ok(json!({
        "version": 3,
        "id": uuid::Builder::from_random_bytes(id).into_uuid().to_string(),
        "address": hex::encode(key.address()),
        "crypto": {
            "cipher": "aes-128-ctr",
            "cipherparams": { "iv": hex::encode(iv) },
            "ciphertext": hex::encode(ciphertext),
            "kdf": "scrypt",
            "kdfparams": { "dklen": derived.len(), "n": 1 << SCRYPT_LOG_N, "r": SCRYPT_R, "p": SCRYPT_P, "salt": hex::encode(salt) },
            "mac": hex::encode(keccak256([mac_key, &ciphertext].concat())),
        },
    }))
}

fn path_of(name: &str) -> Result<PathBuf> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    // The text is not repeated, in case it is a private key in the wrong place.
    if !is_plain || !(1..=32).contains(&name.len()) {
        bail!(
            "A key's name is 1 to 32 letters, digits, - or _. A private key goes in {KEY} or `proofworks key import`."
        );
    }
    Ok(home::root()?.join("keys").join(format!("{name}.json")))
}

fn password(prompt: &str) -> Result<String> {
    if let Some(password) = variable(PASSWORD) {
        return Ok(password);
    }
    if !std::io::stderr().is_terminal() {
        return Err(Exit::Account
            .because(format!("There is no terminal to ask for the password on. Set {PASSWORD}.")));
    }
    Ok(rpassword::prompt_password(prompt)?)
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
