//! Records as bytes: each field in its listed order, with no names. Integers are little-endian and of fixed width,
//! and a text or a list follows its length. That takes a small part of the fuel that calldata would.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::{Address, B256};

use crate::records::*;
use crate::{Author, Part, Pin, PinnedIssue, PinnedPull, Target};

/// How a packed record's bytes are laid out. With it one routine reads any record, so the contract needs no code of
/// each record's own to show it.
#[derive(Debug)]
pub enum Shape {
    /// Of this many bytes.
    Integer(usize),
    Bool,
    Address,
    Hash,
    Text,
    /// One byte, the position of one of these names.
    Name(&'static [&'static str]),
    Optional(&'static Shape),
    List(&'static Shape),
    /// The fields' names, each followed by a space, and their shapes.
    Record(&'static str, &'static [&'static Shape]),
}

const fn shape_of<Record, Field: Pack>(_: fn(&Record) -> &Field) -> &'static Shape {
    Field::SHAPE
}

pub trait Pack: Sized {
    const SHAPE: &'static Shape;

    fn pack(&self, out: &mut Writer);
    /// A record that cannot be read stops the call: treating it as absent would erase someone's money.
    fn unpack(bytes: &mut &[u8]) -> Self;

    fn packed(&self) -> Vec<u8> {
        write(&|out| self.pack(out))
    }

    /// The same as `!=`, without the kilobytes of code that comparing a large record by its fields takes.
    fn differs_from(&self, other: &Self) -> bool {
        self.packed() != other.packed()
    }
}

/// Not generic, which keeps one copy of it in the contract.
fn write(pack: &dyn Fn(&mut Writer)) -> Vec<u8> {
    let mut capacity = 8 << 10;
    loop {
        let mut bytes = alloc::vec![0; capacity];
        let mut out = Writer { buffer: &mut bytes, length: 0 };
        pack(&mut out);
        let length = out.length;
        if length <= capacity {
            bytes.truncate(length);
            bytes.shrink_to_fit();
            return bytes;
        }
        capacity = length;
    }
}

/// A buffer, and the length that the record needs of it, which may be more. Extending a vector for each field would
/// cost three times the fuel, and nearly every record fits the first buffer.
#[derive(Debug)]
pub struct Writer<'a> {
    buffer: &'a mut [u8],
    length: usize,
}

impl Writer<'_> {
    #[inline(always)]
    fn put(&mut self, value: &[u8]) {
        let start = self.length;
        self.length = start.wrapping_add(value.len());
        if let Some(room) = self.buffer.get_mut(start..self.length) {
            room.copy_from_slice(value);
        }
    }
}

#[inline(always)]
fn take<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
    let (first, rest) = bytes.split_first_chunk().expect("a stored record is whole");
    *bytes = rest;
    *first
}

macro_rules! pack_integers {
    ($($integer:ty),*) => {$(
        impl Pack for $integer {
            const SHAPE: &'static Shape = &Shape::Integer(size_of::<Self>());

            #[inline(never)]
            fn pack(&self, out: &mut Writer) {
                out.put(&self.to_le_bytes());
            }

            fn unpack(bytes: &mut &[u8]) -> Self {
                Self::from_le_bytes(take(bytes))
            }
        }
    )*};
}

pack_integers!(u8, u32, u64, u128);

macro_rules! pack_fixed_bytes {
    ($($fixed:ty: $shape:ident),*) => {$(
        impl Pack for $fixed {
            const SHAPE: &'static Shape = &Shape::$shape;

            #[inline(never)]
            fn pack(&self, out: &mut Writer) {
                out.put(&<[u8; size_of::<$fixed>()]>::from(*self));
            }

            fn unpack(bytes: &mut &[u8]) -> Self {
                Self::new(take(bytes))
            }
        }
    )*};
}

pack_fixed_bytes!(Address: Address, B256: Hash);

impl Pack for bool {
    const SHAPE: &'static Shape = &Shape::Bool;

    fn pack(&self, out: &mut Writer) {
        u8::from(*self).pack(out);
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        u8::unpack(bytes) != 0
    }
}

impl Pack for String {
    const SHAPE: &'static Shape = &Shape::Text;

    fn pack(&self, out: &mut Writer) {
        (self.len() as u32).pack(out);
        out.put(self.as_bytes());
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        let length = u32::unpack(bytes) as usize;
        let text = bytes.split_off(..length).and_then(|text| str::from_utf8(text).ok());
        text.expect("a stored text is whole").into()
    }
}

impl<T: Pack> Pack for Option<T> {
    const SHAPE: &'static Shape = &Shape::Optional(T::SHAPE);

    fn pack(&self, out: &mut Writer) {
        self.is_some().pack(out);
        if let Some(value) = self {
            value.pack(out);
        }
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        bool::unpack(bytes).then(|| T::unpack(bytes))
    }
}

impl<T: Pack> Pack for Vec<T> {
    const SHAPE: &'static Shape = &Shape::List(T::SHAPE);

    fn pack(&self, out: &mut Writer) {
        (self.len() as u32).pack(out);
        for item in self {
            item.pack(out);
        }
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        let length = u32::unpack(bytes) as usize;
        let mut items = Vec::with_capacity(length);
        for _ in 0..length {
            items.push(T::unpack(bytes));
        }
        items
    }
}

impl Pack for Node {
    const SHAPE: &'static Shape = &Shape::Record("own first second third fourth ", &[Lead::SHAPE; 5]);

    fn pack(&self, out: &mut Writer) {
        self.iter().for_each(|lead| lead.pack(out));
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        core::array::from_fn(|_| Lead::unpack(bytes))
    }
}

macro_rules! pack_names {
    ($($named:ident),*) => {$(
        impl Pack for $named {
            const SHAPE: &'static Shape = &Shape::Name(Self::NAMES);

            fn pack(&self, out: &mut Writer) {
                (*self as u8).pack(out);
            }

            fn unpack(bytes: &mut &[u8]) -> Self {
                Self::ALL[usize::from(u8::unpack(bytes))]
            }
        }
    )*};
}

macro_rules! pack_records {
    ($($record:ident { $($field:ident),* $(,)? })*) => {$(
        impl Pack for $record {
            const SHAPE: &'static Shape = &Shape::Record(
                concat!($(stringify!($field), " "),*),
                &[$(shape_of(|record: &Self| &record.$field)),*],
            );

            fn pack(&self, out: &mut Writer) {
                $(self.$field.pack(out);)*
            }

            fn unpack(bytes: &mut &[u8]) -> Self {
                Self { $($field: Pack::unpack(bytes),)* }
            }
        }
    )*};
}

crate::with_names!(pack_names);
crate::with_records!(pack_records);
