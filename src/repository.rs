//! One repository: its open bounties, its totals, who was paid, and by whom.

use std::rc::Rc;

use alloy_primitives::Address;
use client::Scope;
use leptos::prelude::*;
use normalize::{Forge, repository_url};
use workflow::format::counted;
use workflow::input;
use workflow::repository::{self, Bounty, Contributor, Funder, Reader, Report, Request};

use crate::browser::location::use_location;
use crate::browser::{href, spawn};
use crate::on_demand::use_subject;
use crate::session::{Session, use_session};
use crate::ui::parts::{figures, first_lines, live, notice, paragraph, who};
use crate::ui::stranger::{outside_link, unmasked};
use crate::ui::{Amount, Empty, Panel, Title, Tone, broken_link, until_connected, when_loaded};

/// A link to a repository's page. An older contract can hold any text as the name, and that stays text.
pub(crate) fn repository_link(name: &str) -> AnyView {
    match input::repository(name) {
        Ok(name) => view! { <a href=href(&format!("/repo/{name}"))>{name.clone()}</a> }.into_any(),
        Err(_) => name.to_owned().into_any(),
    }
}

#[component]
pub(crate) fn RepositoryScreen() -> impl IntoView {
    let (session, subject, location) = (use_session(), use_subject(), use_location());
    let asked = Memo::new(move |_| {
        let funder = location.parameter("funder").map(|funder| input::address(&funder)).transpose()?;
        let name = input::repository(subject.read().trim_matches('/')).or(Err("It names no repository."))?;
        Ok::<_, String>((name, funder))
    });
    live(move || match asked.get() {
        Ok((name, funder)) => untrack(|| screen(session, name, funder)),
        Err(why) => view! { <Title text="Repository" />{broken_link(&why)} }.into_any(),
    })
}

fn screen(session: Session, name: String, funder: Option<Address>) -> AnyView {
    let (request, asked) = (RwSignal::new(None), name.clone());
    // A sandbox answers for its sample repository, so the look-up waits until it is known to be one.
    let is_connected = Memo::new(move |_| session.has_met_node());
    Effect::new(move || {
        let name = asked.clone();
        if is_connected.get() {
            spawn(async move {
                let github =
                    normalize::replay(|url| session.read_forge(url), |web| repository::look_up(web, &name))
                        .await;
                request.try_set(Some(Request { name, funder, github }));
            });
        }
    });
    // The largest cases are read, and each page of the docket could change which those are.
    let has_docket = Memo::new(move |_| session.docket.read().covers(&Scope::Whole));
    let content = move || match request.get().filter(|_| has_docket.get()) {
        Some(request) => untrack(|| reading(session, request)),
        None => until_connected(session, "the repository's cases"),
    };
    let only = funder.map(|funder| {
        view! { <p>"Only the cases that "{who(funder)}" opened. "<a href=href(&format!("/repo/{name}"))>"Show every funder's"</a></p> }
    });
    let missing = move || {
        let missing = session.docket.read().missing() as usize;
        (missing > 0).then(|| {
            paragraph("caution", format!("Not read yet: {} of the docket.", counted(missing, "case")))
        })
    };
    view! {
        <header class="case-heading">
            <div><p class="dim">"REPOSITORY"</p><Title text=name.clone() /></div>
            <p class="row">
                {outside_link(&repository_url(&name), &format!("On {}", Forge::of(&name).name()))}
                <a href=href(&format!("/?repo={name}"))>"All its cases"</a>
            </p>
        </header>
        {paragraph("caution", repository::CAUTION)}
        {only}
        {live(missing)}
        {live(content)}
    }
    .into_any()
}

fn reading(session: Session, request: Request) -> AnyView {
    let (name, request, reader) =
        (request.name.clone(), StoredValue::new(request), Rc::new(Reader::default()));
    let rows = Memo::new(move |_| request.read_value().rows(session.docket.read().rows()));
    // A passing deadline closes a bounty without any call.
    let open = Memo::new(move |_| rows.read().iter().filter(|row| row.is_open(session.now())).count());
    let report = session.read(move |contract| {
        open.track();
        let (reader, request, rows, now) =
            (reader.clone(), request.get_value(), rows.get(), untrack(|| session.now()));
        async move { reader.report(&contract, &request, &rows, now).await }
    });
    when_loaded(report, "the repository's cases", move |report| draw(&name, report))
}

fn brief(wei: escrow::Wei) -> AnyView {
    view! { <Amount wei brief=true /> }.into_any()
}

fn draw(name: &str, report: Report) -> AnyView {
    let warnings: Vec<_> = report.warnings.iter().map(|text| notice(Tone::Warn, text.clone())).collect();
    if report.funders.is_empty() {
        return view! {
            {warnings}
            <Empty>
                <p class="cursor">"No case holds or has paid anything for this repository."</p>
                <a class="button primary" href=href("/new")>"Fund one of its issues"</a>
            </Empty>
        }
        .into_any();
    }
    let totals = figures(report.totals().into_iter().map(|(name, wei)| (name, brief(wei))).collect());
    let list = |lines: Vec<AnyView>, otherwise: &'static str| {
        if lines.is_empty() { paragraph("dim", otherwise) } else { first_lines(lines) }
    };
    let open = list(report.open.into_iter().map(bounty).collect(), "None is open.");
    let contributors = list(report.contributors.into_iter().map(contributor).collect(), "Nobody yet.");
    let funders = first_lines(report.funders.into_iter().map(|it| funder(name, it)).collect());
    view! {
        {warnings}
        <div data-testid="repository-totals">{totals}</div>
        <Panel title="Open bounties" class="tally">{open}</Panel>
        <div class="columns">
            <Panel title="Contributors" class="tally">{paragraph("hint", repository::CONTRIBUTORS)}{contributors}</Panel>
            <Panel title="Funders" class="tally">
                {paragraph("hint", "Who opened the cases, and what those paid for merged work. Ask the project which address is its own.")}
                {funders}
            </Panel>
        </div>
    }
    .into_any()
}

/// A name with a sum beside it, and details below.
fn line(name: AnyView, wei: escrow::Wei, details: AnyView) -> AnyView {
    view! { <span>{name}</span>{brief(wei)}<div class="hint">{details}</div> }.into_any()
}

fn bounty(Bounty { row, cautions }: Bounty) -> AnyView {
    let link = view! {
        <a href=href(&format!("/case/{}", row.id)) data-row="">{format!("#{} ", row.id)}<bdi>{unmasked(&row.title)}</bdi></a>
    };
    let entries = if row.entries == 1 { "1 entry".into() } else { format!("{} entries", row.entries) };
    let caution = (!cautions.is_empty())
        .then(|| paragraph("caution", unmasked(&format!("It {}.", cautions.join(", ")))));
    line(link.into_any(), row.held, view! { {entries}" · opened by "{who(row.creator)}{caution} }.into_any())
}

fn contributor(Contributor { login, pulls, earned, funders }: Contributor) -> AnyView {
    let details = format!("{} · {}", counted(pulls, "merged pull request"), counted(funders, "funder"));
    line(view! { <bdi class="bright">{unmasked(&login)}</bdi> }.into_any(), earned, details.into_any())
}

fn funder(name: &str, Funder { address, cases, in_escrow, paid_for_merged }: Funder) -> AnyView {
    let link = view! { <a href=href(&format!("/repo/{name}?funder={address}"))>{counted(cases, "case")}</a> };
    line(who(address), paid_for_merged, view! { {link}" · "{brief(in_escrow)}" in escrow" }.into_any())
}
