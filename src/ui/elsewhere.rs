//! Links to other deployments on the same network. A session keeps its contract, so they load the page afresh.

use alloy_primitives::Address;
use escrow::CaseId;
use leptos::prelude::*;
use workflow::format::short_address;

use crate::browser::href;
use crate::session::use_session;

/// A link to a path of this site, such as `/case/3`, on that contract.
pub(crate) fn link_on(contract: Address, path: &str, class: &'static str, words: String) -> AnyView {
    let session = use_session();
    view! {
        <a
            href=session.place.with_contract(contract).link_to(&href(path)) rel="external" class=class
            on:click=move |_| session.place.mark_way_back()
        >
            {words}
        </a>
    }
    .into_any()
}

/// `contract` is `None` for a case of the contract in use.
pub(crate) fn case_name(contract: Option<Address>, id: CaseId) -> String {
    let place = contract.map(|contract| format!(" on {}", short_address(contract)));
    format!("Case #{id}{}", place.unwrap_or_default())
}

pub(crate) fn case_link(contract: Option<Address>, id: CaseId) -> AnyView {
    let (path, words) = (format!("/case/{id}"), case_name(contract, id));
    match contract {
        Some(contract) => link_on(contract, &path, "", words),
        None => view! { <a href=href(&path)>{words}</a> }.into_any(),
    }
}
