//! The committed contract.wasm, run on the sandbox in both executor dialects.

mod barring;
mod binding;
mod calls;
mod cascade;
mod consensus;
mod costs;
mod deployment;
mod docket;
mod draws;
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
mod reentering;
mod rehiring;
mod setting_aside;
mod shutting_out;
mod storage;
mod succession;
