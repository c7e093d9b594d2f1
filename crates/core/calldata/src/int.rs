use alloc::vec::Vec;
use core::fmt::{self, Write};
use core::str::FromStr;

/// An integer of any size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Int {
    /// When set, the value is `-magnitude - 1`, as on the wire.
    pub(crate) negative: bool,
    /// Little-endian, without trailing zeros.
    pub(crate) magnitude: Vec<u8>,
}

impl Int {
    pub(crate) fn new(negative: bool, mut magnitude: Vec<u8>) -> Self {
        while magnitude.last() == Some(&0) {
            magnitude.pop();
        }
        Self { negative, magnitude }
    }

    /// The unsigned integer with these little-endian bytes.
    pub fn from_le_bytes(bytes: &[u8]) -> Self {
        Self::new(false, bytes.to_vec())
    }

    /// `N` little-endian bytes, or `None` if the integer is negative or does not fit.
    pub fn to_le_bytes<const N: usize>(&self) -> Option<[u8; N]> {
        let mut bytes = [0; N];
        bytes.get_mut(..self.magnitude.len())?.copy_from_slice(&self.magnitude);
        (!self.negative).then_some(bytes)
    }

    pub fn to_u128(&self) -> Option<u128> {
        self.to_le_bytes().map(u128::from_le_bytes)
    }
}

impl From<u128> for Int {
    fn from(number: u128) -> Self {
        Self::from_le_bytes(&number.to_le_bytes())
    }
}

impl From<i64> for Int {
    fn from(number: i64) -> Self {
        let magnitude = if number < 0 { !number } else { number };
        Self::new(number < 0, magnitude.to_le_bytes().to_vec())
    }
}

fn multiply_add(magnitude: &mut Vec<u8>, factor: u16, mut carry: u16) {
    for byte in magnitude.iter_mut() {
        carry += u16::from(*byte) * factor;
        *byte = carry as u8;
        carry >>= 8;
    }
    if carry > 0 {
        magnitude.push(carry as u8);
    }
}

/// The text is not decimal digits after an optional minus sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotAnInteger;

impl FromStr for Int {
    type Err = NotAnInteger;

    fn from_str(text: &str) -> Result<Self, NotAnInteger> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(NotAnInteger);
        }
        let mut magnitude = Vec::new();
        for digit in digits.bytes() {
            multiply_add(&mut magnitude, 10, u16::from(digit - b'0'));
        }
        let negative = digits.len() < text.len() && !magnitude.is_empty();
        if negative {
            for byte in &mut magnitude {
                let (less, borrowed) = byte.overflowing_sub(1);
                *byte = less;
                if !borrowed {
                    break;
                }
            }
        }
        Ok(Self::new(negative, magnitude))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rest = self.magnitude.clone();
        if self.negative {
            out.write_char('-')?;
            multiply_add(&mut rest, 1, 1);
        }
        let mut digits = Vec::new();
        loop {
            let mut remainder = 0u16;
            for byte in rest.iter_mut().rev() {
                remainder = remainder << 8 | u16::from(*byte);
                *byte = (remainder / 10) as u8;
                remainder %= 10;
            }
            digits.push(char::from(b'0' + remainder as u8));
            if rest.iter().all(|byte| *byte == 0) {
                return digits.into_iter().rev().try_for_each(|digit| out.write_char(digit));
            }
        }
    }
}
