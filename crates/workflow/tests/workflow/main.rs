//! The outbox and the syncer against the real contract, on a sandbox node with a fake clock and a faulty line.

mod chain;
mod deploying;
mod format_1;
mod github;
mod home;
mod interruptions;
mod line;
mod races;
mod real_node;
mod repeats;
mod searching;
mod succeeding;
mod syncing;
mod wallets;
