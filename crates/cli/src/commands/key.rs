//! `proofworks key`

use std::io::{IsTerminal, Read};

use anyhow::Result;
use client::Key;
use serde_json::json;

use crate::context::keystore::{self, DEFAULT_NAME};
use crate::render::table::Table;
use crate::render::{output, text};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Make a key and store it encrypted
    New {
        #[arg(default_value = DEFAULT_NAME)]
        name: String,
    },
    /// Store a private key, typed unseen or piped in
    Import {
        #[arg(default_value = DEFAULT_NAME)]
        name: String,
    },
    /// List the stored keys' names and addresses
    List,
}

pub(crate) fn run(command: &Command) -> Result<()> {
    match command {
        Command::New { name } => store(name, || Ok(Key::random())),
        Command::Import { name } => store(name, || Ok(Key::parse(&secret()?)?)),
        Command::List => list(),
    }
}

fn secret() -> Result<String> {
    if std::io::stdin().is_terminal() {
        return Ok(rpassword::prompt_password("Private key: ")?);
    }
    Ok(std::io::read_to_string(std::io::stdin().take(1024))?)
}

fn store(name: &str, key: impl FnOnce() -> Result<Key>) -> Result<()> {
    let (path, address) = keystore::store(name, key)?;
    if output::is_json() {
        return output::json(&json!({ "name": name, "address": address.to_string(), "path": path }));
    }
    out!("{address}");
    note!(
        "Stored as {}. Back up that file and its password: nothing else can restore the key.",
        path.display()
    );
    Ok(())
}

fn list() -> Result<()> {
    let keys = keystore::list()?;
    let address = |key: &keystore::Stored| key.address.map(|address| address.to_string());
    if output::is_json() {
        let keys: Vec<_> = keys
            .iter()
            .map(|key| json!({ "name": key.name, "address": address(key), "path": key.path }))
            .collect();
        return output::json(&keys);
    }
    let mut table = Table::new(&["NAME", "ADDRESS"]);
    keys.iter().for_each(|key| table.row(vec![text::line(&key.name), address(key).unwrap_or_default()]));
    table.print_or("No keys yet. Make one with `proofworks key new`.");
    Ok(())
}
