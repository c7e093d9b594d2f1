//! Small pieces that panels are made of. Each is compiled once, however many screens use it.

use alloy_primitives::Address;
use escrow::Wei;
use leptos::prelude::*;

use super::{AddressLink, Amount, Bar, Button, Look, Notice, Tone};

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

/// What is wrong with a field or a group of them, while something is.
pub(crate) fn problem(text: Signal<Option<String>>) -> AnyView {
    live(move || text.get().map(|text| view! { <p class="problem" role="alert">{text}</p> }))
}

/// Says what is being waited for.
pub(crate) fn busy(text: impl Into<String>) -> AnyView {
    view! { <p class="dim cursor" role="status" aria-busy="true">{text.into()}</p> }.into_any()
}

pub(crate) fn row(items: Vec<AnyView>) -> AnyView {
    view! { <div class="row">{items}</div> }.into_any()
}

pub(crate) fn button(look: Look, label: impl Into<String>, on_press: impl Fn() + 'static) -> AnyView {
    fn erased(look: Look, label: String, on_press: Box<dyn Fn()>) -> AnyView {
        view! { <Button look on_press>{label}</Button> }.into_any()
    }
    erased(look, label.into(), Box::new(on_press))
}

pub(crate) fn notice(tone: Tone, text: String) -> AnyView {
    view! { <Notice tone>{text}</Notice> }.into_any()
}

/// Views one under the other.
pub(crate) fn lines(lines: Vec<AnyView>) -> AnyView {
    let line = |line| view! { <li>{line}</li> };
    view! { <ul class="lines plain">{lines.into_iter().map(line).collect_view()}</ul> }.into_any()
}

/// Like [`lines`], with all but the first few folded.
pub(crate) fn first_lines(mut list: Vec<AnyView>) -> AnyView {
    const SHOWN: usize = 8;
    let rest = list.split_off(SHOWN.min(list.len()));
    let rest = (!rest.is_empty()).then(|| folded(format!("{} more", rest.len()), lines(rest)));
    view! { {(!list.is_empty()).then(|| lines(list))}{rest} }.into_any()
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
