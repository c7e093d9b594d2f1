//! Its views' results, with the keys that today's records have besides.

use abi::{Codec, Method};
use calldata::{Call, Map, Value};
use escrow::{Account, Registry, Status, Time};

use crate::docket::older;
use crate::packed;

/// A case is left as it is, for [`case`](super::case).
pub(crate) fn upgrade(call: &Call, value: Value) -> Value {
    match Method::named(&call.method) {
        Some(Method::GetOverview) => overview(value),
        Some(Method::GetSummaries | Method::GetChanges) => with_rows(value),
        Some(Method::GetAccount) => over(Account::default().to_value(), &value),
        Some(Method::GetLeaderboard) => each(&value, |leader| {
            over(Map::new().with("payers", 0u32).with("repositories", 0u32).into(), leader)
        }),
        _ => value,
    }
}

/// A docket that was saved with such rows, in the form that one is saved in now.
pub(crate) fn saved_docket(text: &str) -> Option<Value> {
    let saved = with_rows(packed::unpack("docket.1.", text)?);
    Some(change(
        saved,
        "overview",
        |kept| if *kept == Value::Null { Value::Null } else { overview(kept.clone()) },
    ))
}

fn overview(value: Value) -> Value {
    change(value, "registry", |registry| over(Registry::default().to_value(), registry))
}

fn with_rows(value: Value) -> Value {
    change(value, "rows", |rows| each(rows, |it| row(it).unwrap_or_default()))
}

fn row(row: &Value) -> Option<Value> {
    let (status, due): (Status, Option<Time>) = (get(row, "status")?, get(row, "due")?);
    // An open case waits for somebody only if it has an assignee, and for no date but its deadline.
    let deadline = due.filter(|_| status == Status::Open);
    let is_hire = status == Status::Open && !items(row, "waiting_on").is_empty();
    let status = if is_hire { Status::Assigned } else { status };
    let has_entry =
        !status.is_final() && !matches!(status, Status::Open | Status::Assigned | Status::Claimed);
    let added = Map::new()
        .with("status", status.to_value())
        .with("entries", u32::from(has_entry))
        .with("open_until", older::open_until(status, deadline).to_value())
        .with("deadline", deadline.to_value());
    Some(over(row.clone(), &added.into()))
}

pub(super) fn get<T: Codec>(record: &Value, key: &str) -> Option<T> {
    T::from_value(record.get(key).unwrap_or(&Value::Null))
}

/// `None` if it is null.
pub(super) fn part<'a>(record: &'a Value, key: &str) -> Option<&'a Value> {
    record.get(key).filter(|value| **value != Value::Null)
}

pub(super) fn items<'a>(record: &'a Value, key: &str) -> &'a [Value] {
    record.get(key).and_then(Value::as_array).unwrap_or_default()
}

/// A record whose newer fields have their defaults.
pub(super) fn with_defaults<T: Codec + Default>(record: &Value) -> Option<T> {
    T::from_value(&over(T::default().to_value(), record))
}

/// The keys of both maps, with `above`'s values where both have one. Null unless both are maps.
fn over(below: Value, above: &Value) -> Value {
    let (Value::Map(mut below), Some(above)) = (below, above.as_map()) else { return Value::Null };
    above.iter().for_each(|(key, value)| below.insert(key, value.clone()));
    below.into()
}

fn change(mut record: Value, key: &str, to: impl FnOnce(&Value) -> Value) -> Value {
    if let Value::Map(map) = &mut record {
        let changed = to(map.get(key).unwrap_or(&Value::Null));
        map.insert(key, changed);
    }
    record
}

fn each(list: &Value, to: impl Fn(&Value) -> Value) -> Value {
    list.as_array().map_or(Value::Null, |items| Value::Array(items.iter().map(to).collect()))
}
