//! The docket, for a front end that does not stay open.

use client::{Contract, Docket, Scope};

/// Brings a saved docket up to date. `save` is given what has arrived even after a failure, so that the next try has
/// less to do. It is not called if nothing has changed.
pub async fn catch_up(
    contract: &Contract,
    scope: &Scope,
    saved: Option<&str>,
    save: impl FnOnce(String),
) -> client::Result<Docket> {
    let mut docket = saved.and_then(|text| Docket::load(text).ok()).unwrap_or_default();
    let synced = contract.sync_within(&mut docket, scope).await;
    if docket.revision() > 0 {
        save(docket.save());
    }
    synced.map(|()| docket)
}
