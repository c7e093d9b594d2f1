//! What the frame shows only to someone with an account. Its code is downloaded with the burners' curve.

use alloy_primitives::Address;
use leptos::prelude::*;
use wasm_split_helpers::wasm_split;

use super::{actors, needs};
use crate::browser::part::Loaded;
use crate::session::Session;
use crate::ui::fetched::fetched;
use crate::ui::parts::live;

#[derive(Clone, Copy)]
pub(crate) struct Holding {
    purse: fn(Session, Address) -> AnyView,
    needs: fn() -> AnyView,
    notify: fn(Session),
}

#[wasm_split(accounts, fallible)]
pub(crate) fn load_holding() -> Loaded<Holding> {
    Ok(Holding {
        purse: actors::purse,
        needs: || needs::Needs().into_any(),
        notify: needs::notify_of_new_needs,
    })
}

pub(super) fn purse(session: Session, address: Address) -> AnyView {
    fetched(load_holding, move |holding| (holding.purse)(session, address), IntoAny::into_any)
}

/// Draws nothing.
pub(super) fn notifications(session: Session) -> AnyView {
    let notify = move |holding: Holding| {
        (holding.notify)(session);
        ().into_any()
    };
    live(move || {
        session.preferences.notifications.get().then(|| fetched(load_holding, notify, |_| ().into_any()))
    })
}

pub(super) fn needs(session: Session) -> AnyView {
    let has_account = Memo::new(move |_| !session.own_accounts().is_empty());
    live(move || {
        has_account.get().then(|| fetched(load_holding, |holding| (holding.needs)(), |_| ().into_any()))
    })
}
