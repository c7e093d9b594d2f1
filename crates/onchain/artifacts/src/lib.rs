//! The built contracts. They are committed so that the CLI installs without a wasm toolchain;
//! `scripts/contract.sh` rebuilds them, and its `--check` fails when they are older than their sources.
#![no_std]

/// The ProofWorks contract: the one module that the sandbox runs and that is deployed.
pub const CONTRACT: &[u8] = include_bytes!("../contract.wasm");

/// Receives `CONTRACT` in pieces on networks that cap the size of a transaction.
pub const LOADER: &[u8] = include_bytes!("../loader.wasm");
