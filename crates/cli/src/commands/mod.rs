//! One module for each command: it reads its flags, calls `workflow` and prints.

pub(crate) mod account;
pub(crate) mod act;
pub(crate) mod amend;
pub(crate) mod check;
pub(crate) mod completions;
pub(crate) mod control;
pub(crate) mod demo;
pub(crate) mod deploy;
pub(crate) mod evidence;
pub(crate) mod export;
pub(crate) mod hearing;
pub(crate) mod keeper;
pub(crate) mod key;
pub(crate) mod link;
pub(crate) mod list;
pub(crate) mod manifest;
pub(crate) mod measure;
pub(crate) mod node;
pub(crate) mod normalize;
pub(crate) mod open;
pub(crate) mod owner;
pub(crate) mod preview;
pub(crate) mod show;
pub(crate) mod status;
pub(crate) mod watch;
pub(crate) mod wire;
