//! What hearings ask of the account, as lines and as JSON.

use escrow::{CaseFile, Offer, Summary, Time};
use serde_json::{Value, json};
use workflow::format::utc;
use workflow::hearing::Summons;
use workflow::next_step::draws;
use workflow::{json, wording};

use super::case::offers::command;
use super::view;

/// A case with a hearing that may concern the account.
pub(crate) struct Heard {
    pub(crate) case: CaseFile,
    pub(crate) summonses: Vec<Summons>,
    pub(crate) now: Time,
}

/// A line for each summons and each draw that is due, with the command for it.
pub(crate) fn lines(Heard { case, summonses, now }: &Heard) -> Vec<String> {
    let line = |offer: &Offer, sentence: &str| {
        let entry = offer.entry.filter(|_| case.entries.len() > 1).map(|number| format!(" entry {number}"));
        format!("#{}{}: {sentence} Run: {}", case.id, entry.unwrap_or_default(), command(case, offer))
    };
    let due =
        draws(case, *now).into_iter().filter_map(|job| case.offer_for(&job.act, case.creator, *now).ok());
    let due = due.map(|offer| line(&offer, "Jurors are due to be drawn, which anyone can do."));
    summonses.iter().map(|it| line(&it.offer, &wording::summons(*it, utc))).chain(due).collect()
}

/// A docket row, with what its hearings ask of the account.
pub(crate) fn row(row: &Summary, heard: Option<&Heard>, now: Time) -> Value {
    let summonses = heard.map(|heard| &heard.summonses[..]).unwrap_or_default();
    view::merged(
        json::summary(row, now),
        json!({ "summonses": view::list(summonses, |it| json::summons(row.id, it)) }),
    )
}
