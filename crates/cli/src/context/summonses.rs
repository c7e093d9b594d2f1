//! What the open hearings ask of the account. A docket row only hints at that, so their cases are read.

use std::collections::BTreeMap;

use client::{Address, Contract, Docket};
use escrow::{CaseId, Summary};
use workflow::hearing::{may_await_answer, may_hold_ballot, may_need_draw, summonses};

use crate::render::summonses::Heard;

pub(crate) fn is_on_roster(docket: &Docket, account: Address) -> bool {
    docket.overview().is_some_and(|it| it.registry.roster.contains(&account))
}

pub(crate) async fn read<'a>(
    contract: &Contract,
    docket: &Docket,
    rows: impl IntoIterator<Item = &'a Summary>,
    me: Address,
) -> client::Result<BTreeMap<CaseId, Heard>> {
    let (now, is_on_roster) = (docket.now(), is_on_roster(docket, me));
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
