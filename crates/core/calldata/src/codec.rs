use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use alloy_primitives::Address;

use crate::{Int, Map, Value};

/// How many arrays and maps may enclose a value.
pub const MAX_DEPTH: usize = 64;
/// The longest encoding of one integer.
pub const MAX_INT_BYTES: usize = 1024;

const SPECIAL: u8 = 0;
const POSITIVE: u8 = 1;
const NEGATIVE: u8 = 2;
const BYTES: u8 = 3;
const TEXT: u8 = 4;
const ARRAY: u8 = 5;
const MAP: u8 = 6;
const TAG_BITS: u32 = 3;

/// Why bytes are not calldata.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    Truncated,
    TrailingBytes,
    UnknownTag,
    PaddedNumber,
    InvalidText,
    UnorderedKeys,
    TooDeep,
    IntegerTooLong,
    NotACall,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Truncated => "the calldata ends in the middle of a value",
            Self::TrailingBytes => "the calldata goes on after its value",
            Self::UnknownTag => "the calldata holds a value of an unknown type",
            Self::PaddedNumber => "the calldata holds a number padded with zeros",
            Self::InvalidText => "the calldata holds text that is not UTF-8",
            Self::UnorderedKeys => "the calldata holds a map whose keys repeat or are out of order",
            Self::TooDeep => "the calldata is nested more than 64 levels deep",
            Self::IntegerTooLong => "the calldata holds an integer longer than 1024 bytes",
            Self::NotACall => "the calldata is not a method name with its arguments",
        })
    }
}

impl core::error::Error for DecodeError {}

pub fn encode(value: &Value) -> Vec<u8> {
    let mut out = Vec::new();
    write_value(&mut out, value);
    out
}

/// An array of values that are already encoded, which spares decoding stored rows just to return them.
pub fn encode_array_of(encoded_items: &[Vec<u8>]) -> Vec<u8> {
    let mut out = Vec::new();
    write_head(&mut out, ARRAY, encoded_items.len());
    encoded_items.iter().for_each(|item| out.extend_from_slice(item));
    out
}

/// A map of values that are already encoded. The keys must ascend.
pub fn encode_map_of(encoded_entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut out = Vec::new();
    write_head(&mut out, MAP, encoded_entries.len());
    for (key, value) in encoded_entries {
        write_key(&mut out, key);
        out.extend_from_slice(value);
    }
    out
}

fn write_value(out: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Null => write_head(out, SPECIAL, 0),
        Value::Bool(flag) => write_head(out, SPECIAL, 1 + usize::from(*flag)),
        Value::Address(address) => {
            write_head(out, SPECIAL, 3);
            out.extend_from_slice(address.as_slice());
        }
        Value::Int(int) => write_int(out, int),
        Value::Bytes(bytes) => {
            write_head(out, BYTES, bytes.len());
            out.extend_from_slice(bytes);
        }
        Value::Str(text) => {
            write_head(out, TEXT, text.len());
            out.extend_from_slice(text.as_bytes());
        }
        Value::Array(items) => {
            write_head(out, ARRAY, items.len());
            items.iter().for_each(|item| write_value(out, item));
        }
        Value::Map(map) => {
            write_head(out, MAP, map.len());
            for (key, value) in &map.entries {
                write_key(out, key);
                write_value(out, value);
            }
        }
    }
}

fn write_key(out: &mut Vec<u8>, key: &str) {
    write_leb128(out, key.len() as u64);
    out.extend_from_slice(key.as_bytes());
}

fn write_head(out: &mut Vec<u8>, tag: u8, count: usize) {
    write_leb128(out, (count as u64) << TAG_BITS | u64::from(tag));
}

fn write_leb128(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn write_int(out: &mut Vec<u8>, int: &Int) {
    let mut pending = u64::from(if int.negative { NEGATIVE } else { POSITIVE });
    let mut pending_bits = TAG_BITS;
    for byte in &int.magnitude {
        // The top byte is never zero, so whatever is written before it is followed by more.
        while pending_bits >= 7 {
            out.push(pending as u8 | 0x80);
            pending >>= 7;
            pending_bits -= 7;
        }
        pending |= u64::from(*byte) << pending_bits;
        pending_bits += 8;
    }
    write_leb128(out, pending);
}

pub fn decode(bytes: &[u8]) -> Result<Value, DecodeError> {
    let mut reader = Reader { rest: bytes };
    let value = reader.value(0)?;
    if reader.rest.is_empty() { Ok(value) } else { Err(DecodeError::TrailingBytes) }
}

struct Reader<'a> {
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], DecodeError> {
        let (taken, rest) = self.rest.split_at_checked(count).ok_or(DecodeError::Truncated)?;
        self.rest = rest;
        Ok(taken)
    }

    /// The bytes of one LEB128 number.
    fn groups(&mut self) -> Result<&'a [u8], DecodeError> {
        let mut last = 0;
        while *self.rest.get(last).ok_or(DecodeError::Truncated)? >= 0x80 {
            last += 1;
            if last == MAX_INT_BYTES {
                return Err(DecodeError::IntegerTooLong);
            }
        }
        if last > 0 && self.rest[last] == 0 {
            return Err(DecodeError::PaddedNumber);
        }
        self.take(last + 1)
    }

    fn text(&mut self, length: usize) -> Result<String, DecodeError> {
        str::from_utf8(self.take(length)?).map(String::from).map_err(|_| DecodeError::InvalidText)
    }

    fn value(&mut self, depth: usize) -> Result<Value, DecodeError> {
        if depth > MAX_DEPTH {
            return Err(DecodeError::TooDeep);
        }
        let groups = self.groups()?;
        let tag = groups[0] & 7;
        if tag == POSITIVE || tag == NEGATIVE {
            return Ok(Value::Int(read_int(tag == NEGATIVE, groups)));
        }
        let count = read_count(groups, TAG_BITS)?;
        Ok(match (tag, count) {
            (SPECIAL, 0) => Value::Null,
            (SPECIAL, 1 | 2) => Value::Bool(count == 2),
            (SPECIAL, 3) => Value::Address(Address::from_slice(self.take(20)?)),
            (BYTES, _) => Value::Bytes(self.take(count)?.to_vec()),
            (TEXT, _) => Value::Str(self.text(count)?),
            (ARRAY, _) => {
                let mut items = Vec::with_capacity(count.min(RESERVED_ITEMS));
                for _ in 0..count {
                    items.push(self.value(depth + 1)?);
                }
                Value::Array(items)
            }
            (MAP, _) => Value::Map(self.map(count, depth)?),
            _ => return Err(DecodeError::UnknownTag),
        })
    }

    fn map(&mut self, count: usize, depth: usize) -> Result<Map, DecodeError> {
        let mut entries: Vec<(String, Value)> = Vec::with_capacity(count.min(RESERVED_ITEMS));
        for _ in 0..count {
            let length = read_count(self.groups()?, 0)?;
            let key = self.text(length)?;
            if entries.last().is_some_and(|(previous, _)| *previous >= key) {
                return Err(DecodeError::UnorderedKeys);
            }
            entries.push((key, self.value(depth + 1)?));
        }
        Ok(Map { entries })
    }
}

/// A count is only a claim until its items have been read, so little memory is reserved for it.
const RESERVED_ITEMS: usize = 32;

fn read_count(groups: &[u8], tag_bits: u32) -> Result<usize, DecodeError> {
    // No input is long enough to hold what a longer number would count.
    if groups.len() > 9 {
        return Err(DecodeError::Truncated);
    }
    let number = groups.iter().rev().fold(0u64, |number, group| number << 7 | u64::from(group & 0x7f));
    usize::try_from(number >> tag_bits).map_err(|_| DecodeError::Truncated)
}

fn read_int(negative: bool, groups: &[u8]) -> Int {
    let mut magnitude = Vec::with_capacity(groups.len());
    let mut pending = u32::from(groups[0] & 0x7f) >> TAG_BITS;
    let mut pending_bits = 7 - TAG_BITS;
    for group in &groups[1..] {
        pending |= u32::from(group & 0x7f) << pending_bits;
        pending_bits += 7;
        if pending_bits >= 8 {
            magnitude.push(pending as u8);
            pending >>= 8;
            pending_bits -= 8;
        }
    }
    magnitude.push(pending as u8);
    Int::new(negative, magnitude)
}
