//! One of a few named things.

use escrow::{EvidenceKind, Status};
use normalize::text::trim;

pub fn yes_or_no(text: &str) -> Result<bool, String> {
    match trim(text).to_ascii_lowercase().as_str() {
        "yes" | "true" | "on" => Ok(true),
        "no" | "false" | "off" => Ok(false),
        _ => Err("Say yes or no.".into()),
    }
}

pub fn evidence_kind(text: &str) -> Result<EvidenceKind, String> {
    match trim(text).to_ascii_lowercase().as_str() {
        "pr" | "pull" | "pull request" => Ok(EvidenceKind::Pull),
        "issue" => Ok(EvidenceKind::Issue),
        "url" => Ok(EvidenceKind::Url),
        "text" => Ok(EvidenceKind::Text),
        name => EvidenceKind::from_name(name).ok_or_else(|| "The evidence is pr, issue, url or text.".into()),
    }
}

pub fn status(text: &str) -> Result<Status, String> {
    let name: String = trim(text).chars().map(|c| if c == '-' || c == ' ' { '_' } else { c }).collect();
    Status::from_name(&name)
        .ok_or_else(|| format!("The statuses are {}.", Status::NAMES.join(", ").to_ascii_lowercase()))
}
