//! Dates as a spreadsheet writes them, which is in its own country's order however they were typed.

use normalize::text::parse_decimal;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    DayFirst,
    MonthFirst,
}

/// The order that a column's dates show, if they show one and agree.
pub(super) fn order<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Order> {
    let mut shown = cells.filter_map(|cell| match parts(cell)? {
        [13..=31, ..=12, 1000..=9999] => Some(Order::DayFirst),
        [..=12, 13..=31, 1000..=9999] => Some(Order::MonthFirst),
        _ => None,
    });
    let first = shown.next()?;
    shown.all(|order| order == first).then_some(first)
}

/// The date as `2027-01-31`. Any other text stays as it is.
pub(super) fn standard(cell: &str, order: Option<Order>) -> Result<String, String> {
    // No country writes the month first with points.
    let order = if cell.contains('.') { Some(Order::DayFirst) } else { order };
    let (year, month, day) = match (parts(cell), order) {
        (Some([year @ 1000..=9999, month, day]), _)
        | (Some([day, month, year @ 1000..=9999]), Some(Order::DayFirst))
        | (Some([month, day, year @ 1000..=9999]), Some(Order::MonthFirst)) => (year, month, day),
        (Some([day, month, year @ 1000..=9999]), None) if day == month => (year, month, day),
        (Some([_, _, 1000..=9999]), None) => {
            return Err("It is not clear whether the day or the month comes first. Format the column like 2027-01-31.".into());
        }
        _ => return Ok(cell.into()),
    };
    Ok(format!("{year}-{month:02}-{day:02}"))
}

fn parts(cell: &str) -> Option<[u64; 3]> {
    let midnights = [" 00:00:00", "T00:00:00", " 00:00", " 0:00"];
    let date = midnights.iter().find_map(|time| cell.strip_suffix(time)).unwrap_or(cell);
    date.split(['/', '.', '-']).map(parse_decimal).collect::<Option<Vec<_>>>()?.try_into().ok()
}
