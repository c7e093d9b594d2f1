//! What the open hearings ask of the account. A docket row only hints at that, so their cases are read.

use std::collections::BTreeMap;

use client::{Address, Contract, Docket};
use escrow::{CaseFile, CaseId, Summary, Time};
use workflow::hearing::{Summons, may_await_answer, may_hold_ballot, may_need_draw, summonses};

/// A case with a hearing that may concern the account.
pub(crate) struct Heard {
    pub(crate) case: CaseFile,
    pub(crate) summonses: Vec<Summons>,
    pub(crate) now: Time,
}

pub(crate) async fn read<'a>(
    contract: &Contract,
    docket: &Docket,
    rows: impl IntoIterator<Item = &'a Summary>,
    me: Address,
) -> client::Result<BTreeMap<CaseId, Heard>> {
    let (now, is_on_roster) =
        (docket.now(), docket.overview().is_some_and(|it| it.registry.roster.contains(&me)));
    let may_concern = |row: &&Summary| {
        may_hold_ballot(row, me, now)
            || may_await_answer(row, me, now)
            || (is_on_roster && may_need_draw(row, now))
    };
    let ids: Vec<CaseId> = rows.into_iter().filter(may_concern).map(|row| row.id).collect();
    let mut heard = BTreeMap::new();
    for ids in ids.chunks(8) {
        let (cases, overview) = contract.cases(ids).await?;
        for case in cases {
            let now = overview.now;
            heard.insert(case.id, Heard { summonses: summonses(&case, me, now), case, now });
        }
    }
    Ok(heard)
}
