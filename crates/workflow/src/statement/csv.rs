//! A statement as CSV: one row for each line of the ledger.

use escrow::Purse;
use escrow::read::LedgerRow;
use normalize::format_gen;

use super::account::Statement;
use super::columns::COLUMNS;
use crate::format;

/// Starts with a byte order mark, without which Excel does not read UTF-8.
const FIRST_COLUMNS: &str =
    "\u{feff}date_utc,case,title,milestone,entry,kind,repository,issue,pull_request,payee,author,amount_gen";

impl Statement {
    pub fn csv(&self) -> String {
        let sums = COLUMNS.map(|column| column.name).join(",");
        let header = format!("{FIRST_COLUMNS},{sums},net_gen,wallet_gen\r\n");
        [header].into_iter().chain(self.rows.iter().map(|row| self.csv_row(row))).collect()
    }

    fn csv_row(&self, row: &LedgerRow) -> String {
        let (line, account) = (&row.line, self.account);
        let payees: Vec<String> = row.payees.iter().map(|payee| payee.to_string()).collect();
        let cells = [
            // An original deployment keeps no dates, which reads as 0.
            if line.at == 0 { String::new() } else { format::rfc3339(line.at) },
            number_cell(line.case),
            text_cell(&row.title),
            number_cell(line.milestone),
            number_cell(line.entry),
            line.kind.name().into(),
            text_cell(self.repository(row)),
            text_cell(&row.source_url),
            text_cell(&row.work_url),
            payees.join(" "),
            text_cell(&row.author),
            format_gen(line.amount),
            COLUMNS.map(|column| format_gen(column.amount(line, account))).join(","),
            format::signed_gen(line.change_for(account)),
            format::signed_gen(line.change_at(Purse::Wallet.of(account))),
        ];
        cells.join(",") + "\r\n"
    }
}

fn number_cell(number: Option<impl ToString>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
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
