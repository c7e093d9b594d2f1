//! The crowd against the rules, what it has found, and proof that its audit can fail.

mod audits;
mod crowd;
mod faults;
mod findings;
mod hearing_audits;
mod scene;
