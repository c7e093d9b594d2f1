//! One way to show each kind of value.

use alloy_primitives::Address;
use escrow::{Status, Time, Wei};
use leptos::prelude::*;
use workflow::format::{self, brief_gen, short_address};

use super::format::moment;
use crate::browser::href;
use crate::session::use_session;

/// A colour with a meaning. Words always say the same, so that colour is never the only sign.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tone {
    Good,
    Info,
    Warn,
    Bad,
    Bright,
    Dim,
}

impl Tone {
    pub(crate) fn of_failure(failure: &client::Failure) -> Self {
        use client::FailureKind::{NoConsensus, Unknown};
        if matches!(failure.kind, NoConsensus | Unknown) { Self::Warn } else { Self::Bad }
    }

    pub(crate) fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Info => "info",
            Self::Warn => "warn",
            Self::Bad => "bad",
            Self::Bright => "bright",
            Self::Dim => "dim",
        }
    }
}

/// A word or two in brackets: `[APPROVE]`. Underscores show as spaces.
#[component]
pub(crate) fn Tag(tone: Tone, #[prop(into)] text: String) -> impl IntoView {
    view! { <span class=format!("tag {}", tone.class())>{text.replace('_', " ")}</span> }
}

#[component]
pub(crate) fn StatusTag(status: Status) -> impl IntoView {
    let tone = match status {
        Status::Open => Tone::Bright,
        Status::Assigned | Status::Claimed | Status::Submitted => Tone::Info,
        Status::Approved | Status::Paid | Status::PartiallyPaid => Tone::Good,
        Status::Partial | Status::NeedsRevision | Status::Appealed => Tone::Warn,
        Status::Rejected => Tone::Bad,
        Status::Closing | Status::Refunded | Status::Canceled => Tone::Dim,
    };
    view! { <Tag tone text=status.name() /> }
}

/// A row of block characters, lit up to `percent`. It is decoration: put the number beside it.
#[component]
pub(crate) fn Bar(
    percent: u8,
    #[prop(default = 20)] cells: usize,
    #[prop(default = Tone::Good)] tone: Tone,
) -> impl IntoView {
    let lit = (usize::from(percent.min(100)) * cells + 50) / 100;
    view! {
        <span class=format!("bar {}", tone.class()) aria-hidden="true">
            <span>{"█".repeat(lit)}</span>
            <span class="rest" data-cells="█".repeat(cells - lit)></span>
        </span>
    }
}

/// An amount of GEN, without its last decimals. The exact amount is its tooltip.
#[component]
pub(crate) fn Amount(
    wei: Wei,
    /// Cuts it to four decimals, for lists.
    #[prop(optional)]
    brief: bool,
) -> impl IntoView {
    let digits = if brief { brief_gen(wei) } else { format::brief_amount(wei).replace(" GEN", "") };
    view! { <span class="amount" title=format::amount(wei)>{digits} <span>" GEN"</span></span> }
}

/// A shortened address that links to its account, with the role if it is one of this browser's.
#[component]
pub(crate) fn AddressLink(address: Address) -> impl IntoView {
    let session = use_session();
    let role = move || session.actor_for(address).map(|actor| format!(" ({})", actor.name()));
    view! {
        <span class="address">
            <a href=href(&format!("/account/{address}")) title=address.to_string()>{short_address(address)}</a>
            <span class="dim">{role}</span>
        </span>
    }
}

/// What is left until a time on the chain's clock: `3d 4h`, or `lapsed`.
#[component]
pub(crate) fn TimeLeft(until: Time) -> impl IntoView {
    const SOON: u64 = 6 * 3600;
    let session = use_session();
    let left = move || until.checked_sub(session.now());
    view! {
        <time title=moment(until) class=move || if left().is_none_or(|left| left < SOON) { "warn" } else { "" }>
            {move || match left() {
                None => "lapsed".into(),
                // The clock on screen moves too seldom to count seconds.
                Some(0..60) => "<1m".into(),
                Some(left) => format::length(left),
            }}
        </time>
    }
}

/// A date and time in the user's zone.
#[component]
pub(crate) fn Moment(at: Time) -> impl IntoView {
    view! { <time>{moment(at)}</time> }
}
