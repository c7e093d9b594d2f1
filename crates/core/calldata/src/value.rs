use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::Int;

/// Anything that can cross the boundary of a contract. There are no floats.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Address(Address),
    Int(Int),
    Bytes(Vec<u8>),
    Str(String),
    Array(Vec<Value>),
    Map(Map),
}

impl Value {
    /// The entry under `key`, if this is a map that has one.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.as_map()?.get(key)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = self { Some(*flag) } else { None }
    }

    pub fn as_address(&self) -> Option<Address> {
        if let Self::Address(address) = self { Some(*address) } else { None }
    }

    /// `None` also for an integer that is negative or too large.
    pub fn as_u128(&self) -> Option<u128> {
        if let Self::Int(int) = self { int.to_u128() } else { None }
    }

    /// `None` also for an integer that is negative or too large.
    pub fn as_u64(&self) -> Option<u64> {
        self.as_u128()?.try_into().ok()
    }

    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Value]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }
}

macro_rules! value_from {
    ($($source:ty => |$input:ident| $value:expr;)*) => {$(
        impl From<$source> for Value {
            fn from($input: $source) -> Self {
                $value
            }
        }
    )*};
}

value_from! {
    bool => |flag| Self::Bool(flag);
    Address => |address| Self::Address(address);
    Int => |int| Self::Int(int);
    u128 => |number| Self::Int(number.into());
    u64 => |number| u128::from(number).into();
    u32 => |number| u128::from(number).into();
    u8 => |number| u128::from(number).into();
    i64 => |number| Self::Int(number.into());
    &[u8] => |bytes| Self::Bytes(bytes.into());
    &str => |text| Self::Str(text.into());
    String => |text| Self::Str(text);
    Vec<Value> => |items| Self::Array(items);
    Map => |map| Self::Map(map);
}

/// A map with text keys.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Map {
    /// Keys strictly ascend by byte. A vector, because a tree would add kilobytes to the contract.
    pub(crate) entries: Vec<(String, Value)>,
}

impl Map {
    pub fn new() -> Self {
        Self::default()
    }

    fn position(&self, key: &str) -> Result<usize, usize> {
        self.entries.binary_search_by(|(other, _)| other.as_str().cmp(key))
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.position(key).ok().map(|at| &self.entries[at].1)
    }

    /// Adds an entry, or replaces the one with this key.
    pub fn insert(&mut self, key: &str, value: Value) {
        match self.position(key) {
            Ok(at) => self.entries[at].1 = value,
            Err(at) => self.entries.insert(at, (key.into(), value)),
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.position(key).ok().map(|at| self.entries.remove(at).1)
    }

    /// The map with one more entry, for building in a chain.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.insert(key, value.into());
        self
    }

    /// The entries, in key order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.entries.iter().map(|(key, value)| (key.as_str(), value))
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

impl<Key: AsRef<str>> FromIterator<(Key, Value)> for Map {
    fn from_iter<Entries: IntoIterator<Item = (Key, Value)>>(entries: Entries) -> Self {
        entries.into_iter().fold(Self::new(), |map, (key, value)| map.with(key.as_ref(), value))
    }
}
