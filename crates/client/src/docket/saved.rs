//! The rows of a saved docket. Each is the calldata of its values, without their names, and is decoded by itself:
//! every command reads them all, and a map for each took most of its time.

use abi::Codec;
use calldata::Value;
use escrow::Summary;

macro_rules! in_order {
    ($($field:ident),*) => {
        fn write(row: &Summary) -> Value {
            Value::Bytes(calldata::encode(&Value::Array(vec![$(row.$field.to_value()),*])))
        }

        fn read(bytes: &[u8]) -> Option<Summary> {
            let values = calldata::decode(bytes).ok()?;
            let [$($field),*] = values.as_array()? else { return None };
            Some(Summary { $($field: Codec::from_value($field)?),* })
        }
    };
}

// Another order is another format.
in_order! {
    id, title, status, creator, worker, reward, held, source, source_url, repository, evidence, grading, score,
    milestones, settled, entries, open_until, deadline, due, created_at, updated_at, closed_at, others, waiting_on
}

pub(super) fn write_rows(rows: &[Summary]) -> Value {
    Value::Array(rows.iter().map(write).collect())
}

/// The first format kept maps.
pub(super) fn read_rows(rows: &Value) -> Option<Vec<Summary>> {
    rows.as_array()?.iter().map(|row| row.as_bytes().map_or_else(|| Summary::from_value(row), read)).collect()
}
