//! The committed contract.wasm, run on the sandbox in both executor dialects.

mod awards;
mod binding;
mod calls;
mod cascade;
mod consensus;
mod costs;
mod deployment;
mod docket;
mod draws;
mod extras;
mod first_case;
mod forfeiting;
mod grants;
mod harness;
mod joining;
mod lockstep;
mod originals;
mod outlasting;
mod outside;
mod pulls;
mod races;
mod rehiring;
mod rivals;
mod storage;
mod succession;
