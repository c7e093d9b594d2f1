//! Lists of links that `j` and `k` move between.

use crate::browser::{find, focus_in_place, json_string, spawn};

/// Call it as the list is drawn. Rows are drawn again in place, so the one with the focus may be about to lead
/// elsewhere. `list` selects the list, which takes the focus if that row has left it.
pub(crate) fn keep_focus_on_its_row(list: &'static str) {
    let Some(link) = find(&format!("{list} [data-row]:focus")).and_then(|row| row.get_attribute("href"))
    else {
        return;
    };
    spawn(async move {
        let row = format!("{list} [data-row][href={}]", json_string(&link));
        focus_in_place(if find(&row).is_some() { &row } else { list });
    });
}
