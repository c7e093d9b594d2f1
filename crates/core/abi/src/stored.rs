//! Between calldata and the packed form in which a record is stored, going by its shape.

use alloc::vec::Vec;

use alloy_primitives::{Address, B256};
use calldata::{Map, Value};
use escrow::{Pack, Shape};

use crate::Codec;
use crate::codec::field;

/// Takes one value of this shape off the front of the bytes.
pub(crate) fn to_value(shape: &Shape, bytes: &mut &[u8]) -> Value {
    match shape {
        Shape::Integer(1) => u8::unpack(bytes).into(),
        Shape::Integer(4) => u32::unpack(bytes).into(),
        Shape::Integer(8) => u64::unpack(bytes).into(),
        Shape::Integer(_) => u128::unpack(bytes).into(),
        Shape::Bool => bool::unpack(bytes).into(),
        Shape::Address => Address::unpack(bytes).into(),
        Shape::Hash => B256::unpack(bytes).to_value(),
        Shape::Text => Value::Str(Pack::unpack(bytes)),
        Shape::Name(names) => names[usize::from(u8::unpack(bytes))].into(),
        Shape::Optional(shape) if bool::unpack(bytes) => to_value(shape, bytes),
        Shape::Optional(_) => Value::Null,
        Shape::List(shape) => Value::Array((0..u32::unpack(bytes)).map(|_| to_value(shape, bytes)).collect()),
        Shape::Record(names, shapes) => {
            let mut map = Map::new();
            for (name, shape) in names.split_ascii_whitespace().zip(*shapes) {
                map.insert(name, to_value(shape, bytes));
            }
            map.into()
        }
    }
}

/// `None` unless the value has this shape, so the bytes can always be unpacked.
pub(crate) fn packed(shape: &Shape, value: &Value) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    write(shape, value, &mut bytes).map(|()| bytes)
}

fn write(shape: &Shape, value: &Value, out: &mut Vec<u8>) -> Option<()> {
    let length = |length: usize| u32::try_from(length).ok().map(u32::to_le_bytes);
    match shape {
        Shape::Integer(width) => {
            let bytes = value.as_u128()?.to_le_bytes();
            let (low, high) = bytes.split_at(*width);
            high.iter().all(|byte| *byte == 0).then(|| out.extend_from_slice(low))?;
        }
        Shape::Bool => out.push(value.as_bool()?.into()),
        Shape::Address => out.extend_from_slice(Address::from_value(value)?.as_slice()),
        Shape::Hash => out.extend_from_slice(B256::from_value(value)?.as_slice()),
        Shape::Text => {
            let text = value.as_str()?;
            out.extend_from_slice(&length(text.len())?);
            out.extend_from_slice(text.as_bytes());
        }
        Shape::Name(names) => out.push(escrow::name_position(names, value.as_str()?)? as u8),
        Shape::Optional(_) if matches!(value, Value::Null) => out.push(0),
        Shape::Optional(shape) => {
            out.push(1);
            write(shape, value, out)?;
        }
        Shape::List(shape) => {
            let items = value.as_array()?;
            out.extend_from_slice(&length(items.len())?);
            for item in items {
                write(shape, item, out)?;
            }
        }
        Shape::Record(names, shapes) => {
            for (name, shape) in names.split_ascii_whitespace().zip(*shapes) {
                write(shape, field(value, name), out)?;
            }
        }
    }
    Some(())
}
