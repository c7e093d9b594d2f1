//! An entry's hearings: what each side and each juror said, who sits, and what comes next.

use escrow::{CaseFile, EntryFile, Time};
use workflow::format::utc;
use workflow::hearing::{Party, Proceedings, Said, Speech, hearings, latest_hearing};
use workflow::wording;

use super::layout::{field, fields, quoted};

/// Oldest first.
pub(super) fn all(case: &CaseFile, entry: &EntryFile, now: Time) -> Vec<String> {
    let all = hearings(case, entry, now);
    let told = |(place, hearing)| one(hearing, place < entry.earlier_hearings.len(), now);
    all.iter().enumerate().flat_map(told).collect()
}

/// What has been said in the entry's latest hearing.
pub(crate) fn words(case: &CaseFile, entry: &EntryFile, now: Time) -> Vec<String> {
    latest_hearing(case, entry, now).iter().flat_map(|hearing| &hearing.speeches).flat_map(speech).collect()
}

fn one(hearing: &Proceedings, is_earlier: bool, now: Time) -> Vec<String> {
    let about = match (hearing.challenged_payout, is_earlier) {
        (Some(payout), true) => format!(" on an earlier payout of {payout}%"),
        (Some(payout), false) => format!(" on the payout of {payout}%"),
        (None, _) => String::new(),
    };
    let dates = match (hearing.record.closed_at, hearing.ends_at) {
        (Some(at), Some(_)) => format!("opened {}{about}, closed {}", utc(hearing.opened_at), utc(at)),
        (None, Some(at)) => format!("opened {}{about}, ends by {}", utc(hearing.opened_at), utc(at)),
        // An original deployment does not date its hearings.
        (_, None) => format!("opened{about}"),
    };
    let mut lines = vec![field("Hearing", dates)];
    if let Some(verdict) = hearing.verdict.as_ref().filter(|_| is_earlier) {
        lines.push(field(" verdict", verdict.decision.name()));
        lines.extend(quoted(&verdict.reason));
    }
    lines.extend(hearing.speeches.iter().flat_map(speech));
    lines.extend(fields(" passed", hearing.passed.iter().map(party)));
    lines.extend(fields(" unheard", hearing.yet_to_speak.iter().map(party)));
    let draws = hearing.draws.iter().map(|draw| format!("{}: {}", utc(draw.at), wording::drawn(draw)));
    lines.extend(fields(" draws", draws));
    let seats = hearing.seats.iter().map(|seat| format!("{} {}", seat.juror, wording::seating(seat.seating)));
    lines.extend(fields(" jurors", seats));
    let state = wording::hearing_state(hearing, now, utc);
    lines.push(field(if hearing.is_open() { " next" } else { " outcome" }, state));
    lines
}

fn speech(speech: &Speech) -> Vec<String> {
    let (name, result) = match speech.said {
        Said::Grounds { challenge, is_upheld } => {
            let result =
                is_upheld.map_or("", |is_upheld| if is_upheld { ": upheld" } else { ": not upheld" });
            (challenge.kind.name().to_lowercase(), result)
        }
        Said::Answer => ("answer".into(), ""),
        Said::Vote { .. } => ("vote".into(), ""),
    };
    let (who, said) =
        (party(&Party { account: Some(speech.by), side: speech.side }), wording::said(speech.said));
    [vec![field(&format!(" {name}"), format!("{who} {said}{result}"))], quoted(&speech.text)].concat()
}

fn party(party: &Party) -> String {
    match party.account {
        Some(account) => format!("{account} ({})", wording::side(party.side)),
        None => "the author, who has linked no address yet".into(),
    }
}
