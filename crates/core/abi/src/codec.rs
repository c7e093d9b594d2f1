//! Conversion to and from calldata.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::{Address, B256};
use calldata::{Map, Value};

/// A type with a calldata form. A struct is a map by field name, whose unknown keys are ignored and whose
/// missing keys read as null, so that optional fields can be added later.
pub trait Codec: Sized {
    fn to_value(&self) -> Value;
    fn from_value(value: &Value) -> Option<Self>;

    fn to_bytes(&self) -> Vec<u8> {
        calldata::encode(&self.to_value())
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Self::from_value(&calldata::decode(bytes).ok()?)
    }
}

macro_rules! wire_integers {
    ($($integer:ty),*) => {$(
        impl Codec for $integer {
            fn to_value(&self) -> Value {
                (*self).into()
            }

            fn from_value(value: &Value) -> Option<Self> {
                value.as_u128()?.try_into().ok()
            }
        }
    )*};
}

wire_integers!(u8, u32, u64, u128);

impl Codec for bool {
    fn to_value(&self) -> Value {
        (*self).into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        value.as_bool()
    }
}

impl Codec for String {
    fn to_value(&self) -> Value {
        self.as_str().into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        value.as_str().map(Self::from)
    }
}

impl Codec for B256 {
    fn to_value(&self) -> Value {
        self.as_slice().into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        value.as_bytes()?.try_into().ok()
    }
}

/// Written as calldata's address type. Scripts also send text, and Cascade's sent integers.
impl Codec for Address {
    fn to_value(&self) -> Value {
        (*self).into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Address(address) => Some(*address),
            Value::Str(text) => normalize::parse_address(text).ok(),
            Value::Int(int) => {
                let mut bytes = int.to_le_bytes()?;
                bytes.reverse();
                Some(Self::new(bytes))
            }
            _ => None,
        }
    }
}

impl<T: Codec> Codec for Option<T> {
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_value)
    }

    fn from_value(value: &Value) -> Option<Self> {
        if matches!(value, Value::Null) { Some(None) } else { T::from_value(value).map(Some) }
    }
}

impl<T: Codec> Codec for Vec<T> {
    fn to_value(&self) -> Value {
        list(self.len(), &|at| self[at].to_value())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let mut items = Vec::new();
        for item in value.as_array()? {
            items.push(T::from_value(item)?);
        }
        Some(items)
    }
}

// These three are not generic, which keeps one copy of each in the contract.

fn list(length: usize, item: &dyn Fn(usize) -> Value) -> Value {
    Value::Array((0..length).map(item).collect())
}

/// `names` has each name followed by a space.
pub(crate) fn record(names: &str, values: &mut [Value]) -> Value {
    let mut map = Map::new();
    for (name, value) in names.split_ascii_whitespace().zip(values) {
        map.insert(name, core::mem::take(value));
    }
    map.into()
}

pub(crate) fn field<'a>(record: &'a Value, name: &str) -> &'a Value {
    record.get(name).unwrap_or(&Value::Null)
}

macro_rules! record_codecs {
    ($($record:ident { $($field:ident),* $(,)? })*) => {$(
        impl $crate::Codec for $record {
            fn to_value(&self) -> calldata::Value {
                let names = concat!($(stringify!($field), " "),*);
                $crate::codec::record(names, &mut [$($crate::Codec::to_value(&self.$field)),*])
            }

            fn from_value(value: &calldata::Value) -> Option<Self> {
                Some(Self {
                    $($field: $crate::Codec::from_value($crate::codec::field(value, stringify!($field)))?,)*
                })
            }
        }
    )*};
}

pub(crate) use record_codecs;
