//! What users are told about the line of deployments.

use alloy_primitives::Address;
use client::{Earlier, Gap, GapCause, Successor};

use crate::format::{amount, counted};

pub const CARRIES_OVER: &str = "Reputation, scores, the track-record bonus and GitHub links carry over. \
    Cases and credit stay in the earlier contract, where they can still be finished and withdrawn.";

/// For when [`client::Contract::was_read_alone`].
pub const READ_ALONE: &str =
    "An earlier contract did not answer, so records from before this one may be missing.";

/// Such as `format 1, 3 cases, holding 10 GEN`.
pub fn describe(earlier: &Earlier) -> String {
    let registry = &earlier.overview.registry;
    format!(
        "format {}, {}, holding {}",
        if earlier.is_format_1() { 1 } else { 2 },
        counted(registry.case_count as usize, "case"),
        amount(registry.owed())
    )
}

/// A warning, unless this predecessor confirms the contract that names it.
pub fn unconfirmed(earlier: &Earlier) -> Option<String> {
    let why = match earlier.overview.registry.successor {
        _ if earlier.is_confirmed => return None,
        Some(named) => format!("names another successor, {named}"),
        None if earlier.is_format_1() => "is of format 1, and cannot name a successor".into(),
        None => "has not named a successor".into(),
    };
    Some(format!(
        "The earlier contract {} {why}. Anyone can name a predecessor, so its record is no reason to trust this contract.",
        earlier.address
    ))
}

pub fn gap(Gap { address, cause }: &Gap) -> String {
    match cause {
        GapCause::Unanswered(error) => format!(
            "The earlier contract {address} could not be read just now. {}.",
            error.to_string().trim_end_matches('.')
        ),
        GapCause::Missing => {
            format!("The earlier contract {address} is not on this network. Cases here go on without it.")
        }
        GapCause::Unreadable => {
            format!("The earlier contract {address} cannot be read. Cases here go on without it.")
        }
        GapCause::Loop => format!("The line of earlier contracts leads back to {address}, and ends there."),
        GapCause::TooFar => {
            format!("The line goes on from {address}. Open that contract to see its cases and credit.")
        }
    }
}

pub fn retired(successor: Address) -> String {
    format!(
        "This contract is retired, and opens no new case. Its owner names {successor} as the successor: check that you trust it before you fund a case there."
    )
}

/// What `owner` should know before retiring their contract.
pub fn retiring(owner: Address, successor: Successor) -> Vec<String> {
    let effect = format!(
        "No new case will ever open here, and users will be pointed to {}. Running cases finish here, and credit can still be withdrawn.",
        successor.address
    );
    let caution = "Anyone can deploy a contract that names this one";
    let whose = match successor.owner {
        other if other != owner => {
            format!(
                "The successor's owner is {other}, not this account. {caution}: go on only if you trust it."
            )
        }
        _ => format!("{caution}, so check that this is the address that you deployed."),
    };
    vec![effect, whose]
}
