//! A page of rows as one LZ4 block. Rows repeat their keys and much of their text, and a node sends every byte as two.
//!
//! The contract has no room for a library's compressor, so it has this plain one. Any LZ4 library reads the result.

use alloc::vec;
use alloc::vec::Vec;

use calldata::Value;

use crate::{Codec, Page};

/// Above what a page of the longest rows takes. A node could claim any size.
const MOST_BYTES: usize = 32 << 20;
/// The format wants a block to end in this many bytes that begin no match.
const TAIL: usize = 12;
const SHORTEST_MATCH: usize = 4;
const HASH_BITS: u32 = 14;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Compressed(pub Page);

impl Codec for Compressed {
    fn to_value(&self) -> Value {
        Value::Bytes(compress(&self.0.to_bytes()))
    }

    fn from_value(value: &Value) -> Option<Self> {
        Page::from_bytes(&decompress(value.as_bytes()?)?).map(Self)
    }
}

fn decompress(bytes: &[u8]) -> Option<Vec<u8>> {
    let (size, block) = bytes.split_first_chunk()?;
    let mut out = vec![0; Some(u32::from_le_bytes(*size) as usize).filter(|size| *size <= MOST_BYTES)?];
    (lz4_flex::block::decompress_into(block, &mut out).ok()? == out.len()).then_some(out)
}

/// The input's length (u32, little-endian), and then the block.
pub fn compress(input: &[u8]) -> Vec<u8> {
    let mut out = (input.len() as u32).to_le_bytes().to_vec();
    let mut last_seen = [0; 1 << HASH_BITS];
    let (mut written, mut at, end) = (0, 0, input.len().saturating_sub(TAIL));
    while at < end {
        let hash = (word(input, at) << 32).wrapping_mul(0x9e37_79b1_85eb_ca87) >> (64 - HASH_BITS);
        let distance = at.wrapping_sub(core::mem::replace(&mut last_seen[hash as usize], at));
        let mut reach = at;
        while (1..=0xffff).contains(&distance) && reach < end {
            let same = (word(input, reach) ^ word(input, reach.wrapping_sub(distance))).trailing_zeros() / 8;
            reach = reach.wrapping_add(same as usize);
            if same < 8 {
                break;
            }
        }
        let Some(extra) = reach.min(end).wrapping_sub(at).checked_sub(SHORTEST_MATCH) else {
            at += 1;
            continue;
        };
        write_literals(&mut out, &input[written..at], extra);
        out.extend_from_slice(&(distance as u16).to_le_bytes());
        write_excess(&mut out, extra);
        at = reach.min(end);
        written = at;
    }
    write_literals(&mut out, &input[written..], 0);
    out
}

#[inline(always)]
fn word(input: &[u8], at: usize) -> u64 {
    input[at..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
}

/// `extra` is by how much the match that follows exceeds the shortest.
fn write_literals(out: &mut Vec<u8>, literals: &[u8], extra: usize) {
    out.push((literals.len().min(15) << 4 | extra.min(15)) as u8);
    write_excess(out, literals.len());
    out.extend_from_slice(literals);
}

/// What four bits could not hold of a length.
fn write_excess(out: &mut Vec<u8>, length: usize) {
    let mut left = length.checked_sub(15);
    while let Some(excess) = left {
        out.push(excess.min(255) as u8);
        left = excess.checked_sub(255);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_reads_whatever_is_compressed() {
        let mut dice = fastrand::Rng::with_seed(1);
        for size in (0..600).chain([70_000, 200_000]) {
            let (mut input, letters) = (Vec::new(), [1, 3, 255][size % 3]);
            while input.len() < size {
                let (from, length) = (dice.usize(..=input.len()), dice.usize(..600));
                match dice.bool() {
                    true => input.extend_from_within(from..input.len().min(from + length)),
                    false => input.extend((0..length).map(|_| dice.u8(..letters))),
                }
            }
            input.truncate(size);
            assert!(decompress(&compress(&input)) == Some(input), "{size} bytes");
        }
    }

    #[test]
    fn a_block_that_is_cut_or_misstates_its_size_is_refused() {
        let whole = compress(&[7; 1000]);
        assert!(whole.len() < 30);
        assert!((0..whole.len()).all(|kept| decompress(&whole[..kept]).is_none()));
        for size in [999, 1001, u32::MAX] {
            assert_eq!(decompress(&[&size.to_le_bytes(), &whole[4..]].concat()), None);
        }
    }
}
