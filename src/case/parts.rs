//! Small pieces that the panels of a case are made of.

use alloy_primitives::Address;
use escrow::Wei;
use leptos::prelude::*;

use crate::ui::{AddressLink, Amount, Bar, Notice, Tone};

/// The sandbox's sample cases name a repository that is not on GitHub, where anyone could take the name.
const SAMPLE_OWNER: &str = "https://github.com/proofworks-example/";

/// A line of a `facts` list.
pub(crate) type Fact = (&'static str, AnyView);

pub(crate) fn facts(facts: Vec<Fact>) -> AnyView {
    let line = |(name, value): Fact| view! { <dt>{name}</dt><dd>{value}</dd> };
    view! { <dl class="facts">{facts.into_iter().map(line).collect_view()}</dl> }.into_any()
}

/// Large figures side by side.
pub(crate) fn figures(figures: Vec<Fact>) -> AnyView {
    let figure = |(name, value): Fact| view! { <div><dt>{name}</dt><dd>{value}</dd></div> };
    view! { <dl class="figures">{figures.into_iter().map(figure).collect_view()}</dl> }.into_any()
}

/// A view that is drawn again when what it reads changes. Leptos compiles its machinery for each closure type that
/// it is given, so boxing them all into one keeps the download small.
pub(crate) fn live<V: IntoAny>(mut draw: impl FnMut() -> V + Send + 'static) -> AnyView {
    let erased: Box<dyn FnMut() -> AnyView + Send> = Box::new(move || draw().into_any());
    erased.into_any()
}

pub(crate) fn who(address: Address) -> AnyView {
    view! { <AddressLink address /> }.into_any()
}

pub(crate) fn amount(wei: Wei) -> AnyView {
    view! { <Amount wei /> }.into_any()
}

pub(crate) fn paragraph(class: &'static str, text: impl Into<String>) -> AnyView {
    view! { <p class=class>{text.into()}</p> }.into_any()
}

pub(crate) fn notice(tone: Tone, text: String) -> AnyView {
    view! { <Notice tone>{text}</Notice> }.into_any()
}

/// Views one under the other.
pub(crate) fn lines(lines: Vec<AnyView>) -> AnyView {
    let line = |line| view! { <li>{line}</li> };
    view! { <ul class="lines plain">{lines.into_iter().map(line).collect_view()}</ul> }.into_any()
}

/// Content that stays out of the way until it is opened.
pub(crate) fn folded(summary: impl Into<String>, content: AnyView) -> AnyView {
    view! { <details class="fold"><summary>{summary.into()}</summary>{content}</details> }.into_any()
}

/// A labelled bar with its figure.
pub(crate) fn gauge(name: &'static str, percent: u8, tone: Tone, figure: String) -> AnyView {
    view! {
        <p class="gauge">
            <span class="dim">{name}</span>
            <Bar percent tone />
            <span class="bright">{figure}</span>
        </p>
    }
    .into_any()
}

pub(crate) fn payout_tone(payout: u8) -> Tone {
    match payout {
        0 => Tone::Bad,
        100 => Tone::Good,
        _ => Tone::Warn,
    }
}

/// A link to another site. A case from an older contract can hold any text as its link, and that stays text.
pub(crate) fn outside_link(url: &str, words: &str) -> AnyView {
    let words = words.to_owned();
    match normalize::parse_web_url(url) {
        Ok(url) if !url.starts_with(SAMPLE_OWNER) => {
            view! { <a href=url.clone() title=url target="_blank" rel="noreferrer nofollow">{words}</a> }
                .into_any()
        }
        _ => words.into_any(),
    }
}

pub(crate) fn bare_link(url: &str) -> AnyView {
    outside_link(url, url.strip_prefix("https://").unwrap_or(url))
}
