//! Lists of cases. Each looks at a bounded number of rows, however many cases there are.

use alloc::vec::Vec;

use abi::{Arguments, Codec};
use calldata::{Value, encode_array_of, encode_map_of};
use escrow::{CaseId, Refusal, Status, Summary, ensure};

use crate::storage::Storage;

const DEFAULT_LIMIT: u64 = 100;
/// In calldata, the byte before an address.
const ADDRESS_TAG: u8 = 3 << 3;

fn limit(arguments: &Arguments) -> u64 {
    match arguments.number("limit") {
        0 => DEFAULT_LIMIT,
        limit => limit.min(abi::PAGE_LIMIT.into()),
    }
}

/// An `abi::Page`.
pub(super) fn page(arguments: &Arguments) -> Result<Vec<u8>, Refusal> {
    let (status_name, account) = (arguments.text("status")?, arguments.address_if_given("account")?);
    let status = Status::from_name(&status_name);
    ensure(status.is_some() || status_name.is_empty(), Refusal::InvalidArguments)?;
    let matches = |row: Summary| {
        status.is_none_or(|status| row.status == status)
            && account.is_none_or(|account| row.involves(account))
    };
    let is_plain = status.is_none() && account.is_none();
    Ok(rows_below(arguments, limit(arguments), &|row| {
        is_plain || Summary::from_bytes(row).is_some_and(matches)
    }))
}

/// An `abi::Compressed`. Looking for an address among a row's bytes takes a small part of the fuel that decoding would.
pub(super) fn compressed_page(arguments: &Arguments) -> Result<Value, Refusal> {
    let accounts = arguments.addresses("accounts")?;
    let is_wanted = |mut row: &[u8]| {
        while let ([byte, rest @ ..], false) = (row, accounts.is_empty()) {
            if *byte == ADDRESS_TAG && accounts.iter().any(|account| rest.starts_with(account.as_slice())) {
                return true;
            }
            row = rest;
        }
        accounts.is_empty()
    };
    Ok(Value::Bytes(abi::compress(&rows_below(arguments, abi::COMPRESSED_PAGE.into(), &is_wanted))))
}

fn rows_below(arguments: &Arguments, limit: u64, is_wanted: &dyn Fn(&[u8]) -> bool) -> Vec<u8> {
    let end = escrow::read::registry(&Storage).case_count + 1;
    let before = Some(arguments.number("before")).filter(|before| (1..end).contains(before)).unwrap_or(end);
    let oldest = before.saturating_sub(limit).max(1);
    let mut rows = Vec::new();
    for id in (oldest..before).rev() {
        let row = Storage::encoded_row(id);
        if is_wanted(&row) {
            rows.push(row);
        }
    }
    let next = (oldest > 1).then_some(oldest).to_bytes();
    encode_map_of(&[
        ("next", &next),
        ("rows", &encode_array_of(&rows)),
        ("sequence", &Storage::sequence().to_bytes()),
    ])
}

/// An `abi::Changes`.
pub(super) fn changes(arguments: &Arguments) -> Vec<u8> {
    let latest = Storage::sequence();
    let since = arguments.number("since").min(latest);
    let reached = (since + limit(arguments)).min(latest);
    let mut ids: Vec<CaseId> = Vec::new();
    for id in (since..reached).map(Storage::changed_after) {
        if let Err(position) = ids.binary_search(&id) {
            ids.insert(position, id);
        }
    }
    let rows = encode_array_of(&ids.into_iter().rev().map(Storage::encoded_row).collect::<Vec<_>>());
    encode_map_of(&[("latest", &latest.to_bytes()), ("rows", &rows), ("sequence", &reached.to_bytes())])
}
