//! Running cases that already fund the work of a new one, on this deployment or another in its line.

use alloy_primitives::Address;
use client::{Contract, Gap};
use escrow::{CaseId, Summary};
use leptos::prelude::*;
use workflow::succession::{self, is_twin};

use crate::browser::{sleep, spawn};
use crate::session::Session;
use crate::ui::elsewhere::case_link;
use crate::ui::parts::{busy, live, notice};
use crate::ui::{Notice, Tone};

/// How long funding waits for other deployments to be read. One that is slow must not stop a case.
const PATIENCE_MS: u32 = 10_000;

#[derive(Clone, Copy)]
pub(super) struct Twins {
    session: Session,
    new: StoredValue<Summary>,
    /// `None` while they are being looked for.
    elsewhere: RwSignal<Option<succession::Twins>>,
    pub(super) is_awaited: RwSignal<bool>,
}

impl Twins {
    pub(super) fn look_for(session: Session, new: Summary) -> Self {
        let has_relatives = session.predecessor().or(session.later_contract()).is_some();
        let contract = session.deployment().filter(|_| has_relatives);
        let is_awaited = RwSignal::new(contract.is_some());
        let elsewhere = RwSignal::new(contract.is_none().then(Default::default));
        let twins = Self { session, new: StoredValue::new(new.clone()), elsewhere, is_awaited };
        if let Some(contract) = contract {
            spawn(async move {
                elsewhere.try_set(Some(find_elsewhere(session, &contract, &new).await));
                is_awaited.try_set(false);
            });
            spawn(async move {
                sleep(PATIENCE_MS).await;
                is_awaited.try_set(false);
            });
        }
        twins
    }

    /// After a reload in mid-funding, the form still holds its text, so this also shows the case that it opened.
    pub(super) fn view(self) -> AnyView {
        let here = move || {
            let (docket, new) = (self.session.docket.read(), self.new.read_value());
            docket.rows().iter().find(|other| is_twin(&new, other)).map(|twin| warning(None, twin.id))
        };
        let elsewhere = move || match self.elsewhere.get() {
            None => vec![busy("Looking for this work on the other contracts")],
            Some(succession::Twins { found, gaps }) => {
                let unread = |gap: &Gap| {
                    let text = format!("{} This work may already be funded there.", succession::gap(gap));
                    notice(Tone::Warn, text)
                };
                let found = found.first().map(|(contract, twin)| warning(Some(*contract), twin.id));
                found.into_iter().chain(gaps.iter().map(unread)).collect()
            }
        };
        view! { {live(here)}{live(elsewhere)} }.into_any()
    }
}

/// From the latest contract that is known, so that those after this one are searched too.
async fn find_elsewhere(session: Session, contract: &Contract, new: &Summary) -> succession::Twins {
    let is_it = |other: &Summary| is_twin(new, other);
    let docket = async |other: &Contract| session.docket_of(other).await;
    let later = untrack(|| session.later_contract()).map(|address| contract.relative(address));
    let latest = later.as_ref().unwrap_or(contract);
    let mut twins = match latest.lineage().await {
        Ok(lineage) => succession::earlier_twins(latest, &lineage, docket, is_it).await,
        Err(error) => {
            let address = later.as_ref().map(Contract::address).or(untrack(|| session.predecessor()));
            let gap = Gap { address: address.unwrap_or_default(), cause: error.into() };
            return succession::Twins { found: Vec::new(), gaps: vec![gap] };
        }
    };
    twins.found.retain(|(address, _)| *address != contract.address());
    if let Some(later) = later {
        match session.docket_of(&later).await {
            Ok(docket) => twins.found.extend(
                docket.rows().iter().find(|row| is_it(row)).map(|row| (later.address(), row.clone())),
            ),
            Err(error) => twins.gaps.push(Gap { address: later.address(), cause: error.into() }),
        }
    }
    twins
}

fn warning(contract: Option<Address>, id: CaseId) -> AnyView {
    let text = " already funds this work. Funding here opens a second case.";
    view! { <Notice tone=Tone::Warn><p>{case_link(contract, id)}{text}</p></Notice> }.into_any()
}
