//! An account's ledger: its totals, their history and the export, over the days and the repository that are asked for.

use alloy_primitives::Address;
use client::Contract;
use escrow::read::LedgerRow;
use leptos::prelude::*;
use normalize::text::trim;
use workflow::format::signed_gen;
use workflow::input;
use workflow::statement::{Filter, PARTIAL_LEDGER, Statement, Total};

use super::chart;
use crate::browser::download;
use crate::session::{Load, Reading, Session};
use crate::ui::parts::{amount, busy, facts, live, notice, paragraph};
use crate::ui::{Button, Field, Panel, Tone, when_loaded};

/// How much has been read of a ledger that takes several requests.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress(RwSignal<Option<u64>>);

impl Progress {
    pub(super) async fn read(self, contract: Contract, account: Address) -> client::Result<Vec<LedgerRow>> {
        let rows = contract.ledger_with_progress(account, &|percent| _ = self.0.try_set(Some(percent))).await;
        self.0.try_set(None);
        rows
    }

    fn view(self) -> AnyView {
        live(move || {
            busy(self.0.get().map_or("Reading the ledger".into(), |it| format!("Reading the ledger: {it}%")))
        })
    }
}

/// The filter as it was typed.
#[derive(Clone, Copy, Default)]
struct Typed {
    from: RwSignal<String>,
    to: RwSignal<String>,
    repository: RwSignal<String>,
}

fn optional<T>(text: RwSignal<String>, read: fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
    Some(text.get()).filter(|text| !trim(text).is_empty()).map(|text| read(&text)).transpose()
}

impl Typed {
    fn from(self) -> Result<Option<u64>, String> {
        optional(self.from, input::day_start)
    }

    fn to(self) -> Result<Option<u64>, String> {
        match (self.from(), optional(self.to, input::day_end)) {
            (Ok(Some(from)), Ok(Some(to))) if to < from => Err("This is before the first day.".into()),
            (_, to) => to,
        }
    }

    fn repository(self) -> Result<Option<String>, String> {
        optional(self.repository, input::repository)
    }

    /// `None` while a field has a problem, which that field shows.
    fn filter(self) -> Option<Filter> {
        Some(Filter { from: self.from().ok()?, to: self.to().ok()?, repo: self.repository().ok()? })
    }

    fn fields(self) -> AnyView {
        view! {
            <div class="ledger-filters">
                <Field label="From (UTC)" value=self.from kind="date" problem=Signal::derive(move || self.from().err()) />
                <Field label="To (UTC)" value=self.to kind="date" problem=Signal::derive(move || self.to().err()) />
                <Field
                    label="Repository" value=self.repository placeholder="owner/name"
                    problem=Signal::derive(move || self.repository().err())
                />
            </div>
        }
        .into_any()
    }
}

pub(super) fn panel(
    session: Session,
    account: Address,
    ledger: Reading<Vec<LedgerRow>>,
    progress: Progress,
) -> AnyView {
    let typed = Typed::default();
    let has_rows = Memo::new(move |_| matches!(&*ledger.read(), Load::Ready(rows) if !rows.is_empty()));
    let is_loading = Memo::new(move |_| matches!(&*ledger.read(), Load::Loading));
    let is_partial = Memo::new(move |_| session.has_other_rules());
    let show = move |rows: Vec<LedgerRow>| {
        if rows.is_empty() {
            return paragraph("dim", "None of this account's money has moved here yet.");
        }
        live(move || typed.filter().map(|filter| sums(&Statement::new(account, rows.clone(), &filter))))
    };
    view! {
        <Panel title="Ledger">
            {live(move || is_partial.get().then(|| notice(Tone::Warn, PARTIAL_LEDGER.into())))}
            {live(move || has_rows.get().then(|| typed.fields()))}
            {live(move || if is_loading.get() { progress.view() } else { when_loaded(ledger, "the ledger", show) })}
            {live(move || has_rows.get().then(|| export_button(session, account, typed)))}
        </Panel>
    }
    .into_any()
}

fn sums(statement: &Statement) -> AnyView {
    if statement.is_empty() {
        return paragraph("dim", "No movement matches.");
    }
    let line = |label: &'static str, wei: i128| {
        view! { <tr><th scope="row">{label}</th><td>{signed_gen(wei)}<span class="dim">" GEN"</span></td></tr> }
    };
    let total = |Total { label, amount, is_outgoing, .. }| {
        line(label, if is_outgoing { -(amount as i128) } else { amount as i128 })
    };
    let (in_net, others): (Vec<_>, Vec<_>) =
        statement.totals().into_iter().partition(|total| total.is_in_net);
    let others: Vec<_> = others.into_iter().map(|total| (total.label, amount(total.amount))).collect();
    let others = (!others.is_empty())
        .then(|| view! { <div><p class="caption">"Already counted in the net"</p>{facts(others)}</div> });
    let changes = statement.rows.iter().map(|row| (row.line.at, row.line.change_for(statement.account)));
    view! {
        <div class="columns">
            <div class="stack tight">
                <table class="sums" aria-label="Totals">
                    <tbody>{in_net.into_iter().map(total).collect_view()}</tbody>
                    <tfoot>{line("Net", statement.net())}</tfoot>
                </table>
                {paragraph("hint", "Money that is still in escrow counts as put in. Network fees are left out.")}
                {others}
            </div>
            {chart::net(changes)}
        </div>
    }
    .into_any()
}

fn export_button(session: Session, account: Address, typed: Typed) -> AnyView {
    let (is_exporting, progress) = (RwSignal::new(false), Progress::default());
    let press = move || {
        let (Some(filter), Some(contract)) = untrack(|| (typed.filter(), session.deployment())) else {
            return;
        };
        is_exporting.set(true);
        session.attempt(async move {
            // What is on screen may be a minute old.
            let rows = progress.read(contract, account).await;
            is_exporting.try_set(false);
            let rows = rows.map_err(|why| format!("Nothing was exported. {why}"))?;
            download(&format!("proofworks-{account}.csv"), &Statement::new(account, rows, &filter).csv());
            Ok(())
        });
    };
    let disabled = Signal::derive(move || is_exporting.get() || typed.filter().is_none());
    view! {
        <div class="row">
            <Button on_press=press disabled>"Export as CSV"</Button>
            {live(move || is_exporting.get().then(|| progress.view()))}
        </div>
    }
    .into_any()
}
