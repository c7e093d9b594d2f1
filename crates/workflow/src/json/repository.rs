//! A repository's bounties, totals and contributors.

use escrow::{CaseId, Time};
use serde::Serialize;

use super::case::{Summary, summary};
use super::{Address, Name, Quoted, Wei, each};
use crate::repository::{OnForge, Report, Request};

#[derive(Serialize)]
pub struct Repository {
    repository: String,
    github: Name,
    on_offer: Wei,
    in_escrow: Wei,
    paid_for_merged: Wei,
    paid_otherwise: Wei,
    open_bounties: Vec<Bounty>,
    contributors: Vec<Contributor>,
    funders: Vec<Funder>,
    misnamed_cases: Vec<CaseId>,
    unread_cases: usize,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Bounty {
    #[serde(flatten)]
    row: Summary,
    cautions: Vec<String>,
}

#[derive(Serialize)]
struct Contributor {
    login: String,
    merged_pulls: usize,
    earned: Wei,
    funders: usize,
}

#[derive(Serialize)]
struct Funder {
    address: Address,
    cases: usize,
    in_escrow: Wei,
    paid_for_merged: Wei,
}

pub fn repository(request: &Request, report: &Report, now: Time) -> Repository {
    Repository {
        repository: request.name.clone(),
        github: match request.github {
            OnForge::Found(_) => "FOUND",
            OnForge::Missing => "MISSING",
            OnForge::Unanswered => "UNANSWERED",
        },
        on_offer: Quoted(report.on_offer),
        in_escrow: Quoted(report.in_escrow),
        paid_for_merged: Quoted(report.paid_for_merged),
        paid_otherwise: Quoted(report.paid_otherwise),
        open_bounties: each(&report.open, |it| Bounty {
            row: summary(&it.row, now),
            cautions: it.cautions.clone(),
        }),
        contributors: each(&report.contributors, |it| Contributor {
            login: it.login.clone(),
            merged_pulls: it.pulls,
            earned: Quoted(it.earned),
            funders: it.funders,
        }),
        funders: each(&report.funders, |it| Funder {
            address: Quoted(it.address),
            cases: it.cases,
            in_escrow: Quoted(it.in_escrow),
            paid_for_merged: Quoted(it.paid_for_merged),
        }),
        misnamed_cases: report.misnamed.clone(),
        unread_cases: report.unread,
        warnings: report.warnings.clone(),
    }
}
