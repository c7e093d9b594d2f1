//! The only way into the code that prices, signs and follows transactions, which a reader never downloads.

use client::{Account, Record};
use escrow::Wei;
use wasm_split_helpers::wasm_split;

use super::history::Following;
use super::{Order, Session, Setback};
use crate::on_demand::{Loaded, Task};

pub(crate) struct Signer {
    pub(super) perform: fn(Session, Account, Order) -> Task<Result<calldata::Value, Setback>>,
    pub(super) withdraw_unasked: fn(Session, Account, Wei) -> Task<client::Result<()>>,
    pub(super) resume: fn(Session, Record, Following) -> Task<()>,
}

#[wasm_split(signer, fallible)]
pub(crate) fn load_signer() -> Loaded<Signer> {
    Ok(Signer {
        perform: |session, account, order| Box::pin(async move { session.perform_as(&account, order).await }),
        withdraw_unasked: |session, account, credit| {
            Box::pin(async move { session.withdraw_unasked(&account, credit).await })
        },
        resume: |session, record, following| Box::pin(session.resume(record, following)),
    })
}
