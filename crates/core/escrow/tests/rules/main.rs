//! The rules, one module for each operation. Every call in here also passes the simulator's audit.

mod agreeing;
mod canceling;
mod challenging;
mod claiming;
mod evaluating;
mod finalizing;
mod funding;
mod opening;
mod owning;
mod reputation;
mod scenario;
mod showing;
mod stuck;
mod submitting;
mod teams;
mod voting;
mod withdrawing;
