//! Records as bytes: each field in its listed order, with no names. Integers are little-endian and of fixed width,
//! and a text or a list follows its length. That takes a small part of the fuel that calldata would.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::{Address, B256};

use crate::records::*;
use crate::{Author, Pin, PinnedIssue, PinnedPull, Target};

pub(crate) trait Pack: Sized {
    fn pack(&self, out: &mut Writer);
    /// A record that cannot be read stops the call: treating it as absent would erase someone's money.
    fn unpack(bytes: &mut &[u8]) -> Self;

    fn packed(&self) -> Vec<u8> {
        let mut out = Writer { bytes: alloc::vec![0; 256], length: 0 };
        self.pack(&mut out);
        out.bytes.truncate(out.length);
        out.bytes
    }
}

/// A buffer that is longer than what it holds. Extending a vector for each field would cost three times the fuel.
pub(crate) struct Writer {
    bytes: Vec<u8>,
    length: usize,
}

impl Writer {
    #[inline(always)]
    fn put<const N: usize>(&mut self, value: [u8; N]) {
        match self.bytes.get_mut(self.length..).and_then(<[u8]>::first_chunk_mut) {
            Some(room) => (*room, self.length) = (value, self.length.wrapping_add(N)),
            None => self.put_slice(&{ value }),
        }
    }

    #[inline(never)]
    fn put_slice(&mut self, value: &[u8]) {
        let end = self.length + value.len();
        if end > self.bytes.len() {
            let mut larger = alloc::vec![0; 2 * end];
            larger[..self.length].copy_from_slice(&self.bytes[..self.length]);
            self.bytes = larger;
        }
        self.bytes[self.length..end].copy_from_slice(value);
        self.length = end;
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
            fn pack(&self, out: &mut Writer) {
                out.put(self.to_le_bytes());
            }

            fn unpack(bytes: &mut &[u8]) -> Self {
                Self::from_le_bytes(take(bytes))
            }
        }
    )*};
}

pack_integers!(u8, u32, u64, u128);

macro_rules! pack_fixed_bytes {
    ($($fixed:ty),*) => {$(
        impl Pack for $fixed {
            fn pack(&self, out: &mut Writer) {
                out.put::<{ size_of::<$fixed>() }>((*self).into());
            }

            fn unpack(bytes: &mut &[u8]) -> Self {
                Self::new(take(bytes))
            }
        }
    )*};
}

pack_fixed_bytes!(Address, B256);

impl Pack for bool {
    fn pack(&self, out: &mut Writer) {
        u8::from(*self).pack(out);
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        u8::unpack(bytes) != 0
    }
}

impl Pack for String {
    fn pack(&self, out: &mut Writer) {
        (self.len() as u32).pack(out);
        out.put_slice(self.as_bytes());
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        let length = u32::unpack(bytes) as usize;
        let text = bytes.split_off(..length).and_then(|text| str::from_utf8(text).ok());
        text.expect("a stored text is whole").into()
    }
}

impl<T: Pack> Pack for Option<T> {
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
