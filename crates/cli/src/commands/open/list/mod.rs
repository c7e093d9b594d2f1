//! `proofworks open --from`
//!
//! It keeps no record of its progress. A row is done if the chain has the account's case for it, so any run of the
//! same list, on any machine, funds only what is left.

mod plan;
mod report;

use std::path::Path;

use anyhow::{Context, Error, Result, ensure};
use client::Contract;
use workflow::format::counted;
use workflow::terms::{self, Given, List};

use self::plan::{Item, State};
use super::once::Once;
use crate::context::session::Session;
use crate::context::web::Forges;
use crate::input::file::read_text;
use crate::render::output;
use crate::send::operator::{self, Operator};

const MOST_MEGABYTES: u64 = 2;

pub(super) async fn run(session: &Session, path: &Path, defaults: &Given, forges: &Forges) -> Result<()> {
    ensure!(
        defaults.issue.is_none() && defaults.source.is_none() && defaults.title.is_none(),
        "With --from, each row gives its own issue, source or title. Take them out of the terms file."
    );
    let List { rows, problems, notes } = read(path, defaults).with_context(|| path.display().to_string())?;
    report::notes(&notes);
    report::refuse(&problems)?;

    // One question covers the whole list.
    let mut agreed = session.clone();
    agreed.options.yes = true;
    let (operator, contract) = (Operator::of(&agreed)?.reading(forges), session.contract().await?);
    if !session.options.dry_run {
        operator.explained(operator.outbox.finish_interrupted(operator.address).await).await?;
    }
    let mut once = Once::begin(&operator, &contract).await?;
    let mut items = plan::check(rows, &once, &operator, &contract, forges).await?;
    let price = plan::price(&items, &operator, &contract).await?;
    report::plan(&items, price.as_ref(), session, &contract);

    if let Some(price) = price {
        price.afford()?;
        if !session.options.dry_run {
            if !session.options.yes {
                operator.explained(operator::ask()).await?;
            }
            output::outlast_closed_pipe();
            fund(&mut items, &mut once, &operator, &contract).await?;
        }
    }
    report::outcome(&items, session)
}

fn read(path: &Path, defaults: &Given) -> Result<List> {
    terms::from_list(&read_text(path, MOST_MEGABYTES)?, defaults).map_err(Error::msg)
}

async fn fund(
    items: &mut [Item],
    once: &mut Once<'_>,
    operator: &Operator,
    contract: &Contract,
) -> Result<()> {
    once.await_queue().await?;
    let mut left = items.iter().filter(|item| item.draft().is_some()).count();
    for item in items.iter_mut().filter(|item| item.draft().is_some()) {
        let line = item.line;
        // The exit code may say that nothing was sent, which is true of this row only.
        fund_one(item, once, operator, contract).await.with_context(|| {
            format!(
                "Stopped at line {line} with {} to go, which the same command funds",
                counted(left, "row")
            )
        })?;
        left -= 1;
    }
    Ok(())
}

async fn fund_one(
    item: &mut Item,
    once: &mut Once<'_>,
    operator: &Operator,
    contract: &Contract,
) -> Result<()> {
    let State::Ready { draft, order } = &item.state else { return Ok(()) };
    let found = |case| State::Found { contract: contract.address(), case: Box::new(case) };
    if let Some(case) = once.first_case(&item.work) {
        item.state = found(case.clone());
        report::funded(item);
        return Ok(());
    }
    let performed = operator.perform(contract, order).await?;
    let id = performed.record().and_then(|record| record.result().ok()?.as_u64());
    let first = match id {
        Some(id) => once.give_way(&item.work, id).await?,
        None => None,
    };
    item.state = first.map_or_else(|| State::Opened { id, draft: draft.clone() }, found);
    report::funded(item);
    operator.acknowledge(performed);
    Ok(())
}
