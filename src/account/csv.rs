//! An account's history as CSV: one row for each milestone of each case that it took part in.

use alloy_primitives::Address;
use escrow::{Case, CaseId, Summary, Time};
use leptos::prelude::*;
use normalize::format_gen;
use workflow::outbox::Entry;

use super::statement::Statement;
use crate::browser::download;
use crate::session::Session;

const CASES_A_REQUEST: usize = 20;
/// Starts with a byte order mark, without which Excel does not read UTF-8.
const HEADER: &str = "\u{feff}case,title,milestone,milestone_title,role,status,opened_utc,settled_utc,\
                      score,payout_percent,milestone_gen,paid_to_account_gen,refunded_to_account_gen,\
                      funded_gen,stake_paid_gen,stake_received_gen,bond_paid_gen,bond_received_gen,\
                      juror_fee_gen,tips_paid_gen,tips_received_gen,net_gen,missing\r\n";

/// The cases that an export covers.
pub(super) fn case_ids(session: Session, account: Address, all: &[Summary]) -> Vec<CaseId> {
    let mut ids: Vec<_> = all.iter().filter(|case| case.involves(account)).map(|case| case.id).collect();
    // The docket does not list a case under someone who only flagged or tipped it, or whose claim ended.
    let contract = session.contract.get_untracked();
    for Entry { record, subject, .. } in session.history.read_untracked().iter() {
        let is_own = (record.from, record.contract) == (account, contract) && record.result().is_ok();
        ids.extend(subject.case.filter(|_| is_own));
    }
    ids.sort_unstable();
    ids.dedup();
    ids
}

pub(super) async fn export(session: Session, account: Address) -> Result<(), String> {
    let contract = session.fully_read().await?;
    let ids = case_ids(session, account, session.docket.read_untracked().rows());
    let mut text = HEADER.to_owned();
    for ids in ids.chunks(CASES_A_REQUEST) {
        for case in contract.cases(ids).await.map_err(|error| error.to_string())?.0 {
            let statement = Statement::of(&case, account);
            text.extend((0..case.milestones.len()).map(|index| row(&case, index, account, &statement)));
        }
    }
    download(&format!("proofworks-{account}.csv"), &text);
    Ok(())
}

fn row(case: &Case, index: usize, account: Address, statement: &Statement) -> String {
    let (milestone, line) = (&case.milestones[index], &statement.lines[index]);
    let settled = case.milestones.iter().filter_map(|milestone| milestone.settlement.as_ref());
    let mut payees = settled.flat_map(|settlement| settlement.payees.clone()).chain(case.payees());
    let role = match account {
        _ if account == case.creator => "creator",
        _ if case.is_funder(account) => "funder",
        _ if case.shown_worker() == Some(account) => "worker",
        _ if case.jurors.contains(&account) => "juror",
        _ if payees.any(|member| member.address == account) => "team",
        _ => "other",
    };
    let number = |number: Option<u8>| number.map(|number| number.to_string()).unwrap_or_default();
    let cells = [
        case.id.to_string(),
        text_cell(&case.terms.title),
        (index + 1).to_string(),
        text_cell(&case.terms.milestones[index].title),
        role.into(),
        case.milestone_status(index).name().into(),
        utc(case.created_at),
        milestone.settlement.as_ref().map(|settlement| utc(settlement.at)).unwrap_or_default(),
        number(milestone.verdict.as_ref().map(|verdict| verdict.score)),
        number(milestone.award.map(|award| award.payout)),
        format_gen(milestone.amount),
        line.amounts().map(format_gen).join(","),
        format!("{}{}", if line.net() < 0 { "-" } else { "" }, format_gen(line.net().unsigned_abs())),
        statement.missing.join(" "),
    ];
    cells.join(",") + "\r\n"
}

fn utc(time: Time) -> String {
    let date = js_sys::Date::new(&(time as f64 * 1000.0).into());
    // An original deployment keeps no dates, which reads as 0.
    if time == 0 || date.get_time().is_nan() { String::new() } else { date.to_iso_string().into() }
}

/// Quotes a stranger's text, and puts an apostrophe before anything that could start a formula. A spreadsheet set
/// to another separator starts cells inside the quotes, so that goes for what follows a separator too.
fn text_cell(text: &str) -> String {
    let (mut cell, mut starts_cell) = (String::from('"'), true);
    for letter in text.chars() {
        if starts_cell && "=+-@＝＋－＠".contains(letter) {
            cell.push('\'');
        }
        cell.extend(std::iter::repeat_n(letter, if letter == '"' { 2 } else { 1 }));
        let is_ignored = letter == '"' || letter.is_control() || normalize::text::is_blank(letter);
        starts_cell = ",;\t\r\n".contains(letter) || (starts_cell && is_ignored);
    }
    cell + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_title_becomes_a_formula() {
        assert_eq!(text_cell("=1+1"), r#""'=1+1""#);
        assert_eq!(text_cell(" @SUM(A1)"), r#"" '@SUM(A1)""#);
        assert_eq!(text_cell(r#"a;"-2"#), r#""a;""'-2""#);
        assert_eq!(text_cell("a\n+b"), "\"a\n'+b\"");
    }

    #[test]
    fn an_ordinary_title_is_only_quoted() {
        assert_eq!(text_cell(r#"Fix a-b, say "é" = 2"#), r#""Fix a-b, say ""é"" = 2""#);
    }
}
