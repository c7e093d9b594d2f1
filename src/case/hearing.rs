//! An entry's hearings: what each side said, who sat and how they voted, and the dates.

use escrow::{CaseFile, Decision, Draw, EntryFile, Time};
use leptos::prelude::*;
use workflow::hearing::{Party, Proceedings, Said, Seat, Seating, Side, Speech, State, hearings};
use workflow::wording;

use super::verdict::{banner, section};
use crate::ui::format::{day, moment};
use crate::ui::parts::{Fact, facts, folded, gauge, lines, paragraph, payout_tone, who};
use crate::ui::stranger::prose;
use crate::ui::{Panel, Tag, Tone};

pub(super) fn panel(case: &CaseFile, entry: &EntryFile, now: Time) -> AnyView {
    let mut all = hearings(case, entry, now);
    let latest = all.pop_if(|_| entry.hearing.is_some());
    let title = match &latest {
        None if all.is_empty() => return ().into_any(),
        None => "Earlier hearings",
        Some(Proceedings { state: State::Ruled { .. }, .. }) => "Jurors' ruling",
        Some(_) => "Hearing",
    };
    let earlier = |hearing: &Proceedings| {
        let outcome = hearing.record.ruling.map_or("no ruling".into(), |payout| format!("ruled {payout}%"));
        let verdict = hearing.verdict.as_ref().map(|it| {
            paragraph("dim", format!("It was about a verdict of {}%, scored {}/100.", it.payout, it.score))
        });
        folded(
            format!("An earlier hearing, of {}: {outcome}", day(hearing.opened_at)),
            view! { <div class="stack inset">{verdict}{record(hearing, now)}</div> }.into_any(),
        )
    };
    let (latest, earlier) =
        (latest.map(|hearing| record(&hearing, now)), all.iter().rev().map(earlier).collect_view());
    view! { <Panel title>{latest}{earlier}</Panel> }.into_any()
}

fn record(hearing: &Proceedings, now: Time) -> AnyView {
    let mut sides: Vec<_> = hearing.speeches.iter().filter(|it| it.side != Side::Juror).map(speech).collect();
    sides.extend(hearing.passed.iter().map(|party| silence(party, "passed")));
    sides.extend(hearing.yet_to_speak.iter().map(|party| silence(party, "yet to answer")));
    view! {
        {outcome(hearing, now)}
        {section("Both sides", sides)}
        {section("Jurors", hearing.seats.iter().map(|it| seat(hearing, it)).collect())}
        {facts(dates(hearing))}
    }
    .into_any()
}

/// While a hearing is open, *Next step* says where it stands.
fn outcome(hearing: &Proceedings, now: Time) -> Option<AnyView> {
    let State::Ruled { ruling, .. } = hearing.state else {
        return (!hearing.is_open()).then(|| paragraph("dim", wording::hearing_state(hearing, now, moment)));
    };
    let before = hearing.challenged_payout.map(|it| gauge("Before", it, Tone::Dim, format!("{it}%")));
    let ruled = gauge("Ruled", ruling, payout_tone(ruling), format!("{ruling}%"));
    let gauges = before.into_iter().chain([ruled]).collect();
    Some(banner(Decision::for_payout(ruling).name(), payout_tone(ruling), gauges))
}

fn quote(speech: &Speech, class: &str) -> Option<AnyView> {
    (!speech.text.is_empty())
        .then(|| view! { <blockquote>{prose(class, &speech.text)}</blockquote> }.into_any())
}

/// A side's grounds or answer, as an item of a list.
pub(super) fn speech(speech: &Speech) -> AnyView {
    let (kind, result) = match speech.said {
        Said::Grounds { challenge, is_upheld } => {
            let result = is_upheld.filter(|_| challenge.bond > 0).map(|is_upheld| match is_upheld {
                true => view! { <Tag tone=Tone::Good text="succeeded" /> },
                false => view! { <Tag tone=Tone::Bad text="failed" /> },
            });
            (view! { <Tag tone=Tone::Warn text=challenge.kind.name() /> }, result)
        }
        _ => (view! { <Tag tone=Tone::Info text="answer" /> }, None),
    };
    view! {
        <li>
            <p>
                {kind}" The "{wording::side(speech.side)}" "{who(speech.by)}" "{wording::said(speech.said)}" "{result}
            </p>
            {quote(speech, "bright")}
        </li>
    }
    .into_any()
}

fn silence(party: &Party, text: &'static str) -> AnyView {
    let name = party.account.map_or_else(|| "(who has no address yet)".into_any(), who);
    view! { <li><p><Tag tone=Tone::Dim text />" The "{wording::side(party.side)}" "{name}</p></li> }
        .into_any()
}

fn seat(hearing: &Proceedings, &Seat { juror, seating }: &Seat) -> AnyView {
    let (tone, text, note) = match seating {
        Seating::Voted(payout) => (payout_tone(payout), wording::seating(seating), None),
        Seating::YetToVote | Seating::NoVote => (Tone::Dim, wording::seating(seating), None),
        Seating::AskedAgain(it) => (Tone::Warn, "asked again".into(), Some(format!("after voting {it}%"))),
        Seating::Replaced => (Tone::Dim, "replaced".into(), Some(wording::seating(seating))),
    };
    let reason = |speech: &Speech| match speech.said {
        Said::Vote { payout, is_superseded: true } => {
            Some(folded(format!("An earlier vote: {payout}%"), quote(speech, "dim").into_any()))
        }
        Said::Vote { .. } => quote(speech, ""),
        _ => None,
    };
    let reasons: Vec<_> =
        hearing.speeches.iter().rev().filter(|it| it.by == juror).filter_map(reason).collect();
    let note = note.map(|note| view! { " "<span class="dim">{note}</span> });
    view! { <li><p>{who(juror)}" "<Tag tone text />{note}</p>{reasons}</li> }.into_any()
}

fn dates(hearing: &Proceedings) -> Vec<Fact> {
    // An original deployment keeps none.
    let Some(ends_at) = hearing.ends_at else { return Vec::new() };
    let date = |name, at| -> Fact { (name, moment(at).into_any()) };
    let draw = |draw: &Draw| {
        let jurors = (hearing.draws.len() > 1).then(|| lines(draw.jurors.iter().copied().map(who).collect()));
        ("Draw", view! { {format!("{}: {}", moment(draw.at), wording::drawn(draw))}{jurors} }.into_any())
    };
    let mut list = vec![date("Opened", hearing.opened_at)];
    list.extend(hearing.draws.iter().map(draw));
    list.extend(hearing.next_draw.as_ref().map(|next| match hearing.draws.is_empty() {
        true => date("Jurors are drawn", next.opens_at),
        false => date("Votes are due by", next.due_at),
    }));
    list.extend(hearing.answers_until.map(|at| date("Votes count from", at)));
    list.push(hearing.record.closed_at.map_or(date("Ends by", ends_at), |at| date("Closed", at)));
    list
}
