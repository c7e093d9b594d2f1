//! The only way into the outbox, which a reader never downloads.

use std::rc::Rc;

use client::{Client, Wallet};
use escrow::{CaseId, EntryNumber};
use wasm_split_helpers::wasm_split;
use workflow::outbox::{Order, Result};
use workflow::sync::Funds;

use super::{Actor, Session};
use crate::browser::part::{Loaded, Task};

/// Work for the outbox whose result nobody waits for.
pub(super) enum Errand {
    LoadHistory,
    /// Another tab has changed the transaction of this name.
    Reload(String),
    Resume {
        looks: usize,
        chain_has_changed: bool,
    },
    Collect(Actor, Funds),
    Draw(Actor, CaseId, EntryNumber),
}

pub(crate) struct Signer {
    pub(super) perform: fn(Session, Actor, Order) -> Task<Result<calldata::Value>>,
    pub(super) withdraw: fn(Session) -> Task<Result<(), String>>,
    pub(super) switch_wallet: fn(Client, Rc<dyn Wallet>) -> Task<client::Result<()>>,
    run: fn(Session, Errand) -> Task<()>,
}

#[wasm_split(signer, fallible)]
pub(crate) fn load_signer() -> Loaded<Signer> {
    Ok(Signer {
        perform: |session, actor, order| Box::pin(session.perform_as(actor, order)),
        withdraw: |session| Box::pin(session.withdraw_everywhere()),
        switch_wallet: |client, wallet| Box::pin(async move { client.switch_wallet(&*wallet).await }),
        run: |session, errand| Box::pin(session.run_errand(errand)),
    })
}

/// If the outbox cannot be downloaded, a later round asks again.
pub(super) async fn run(session: Session, errand: Errand) {
    match (load_signer().await, errand) {
        (Ok(signer), errand) => (signer.run)(session, errand).await,
        (Err(_), Errand::Collect(_, funds)) => session.syncer().retry_withdrawal(funds.address),
        (Err(_), _) => {}
    }
}
