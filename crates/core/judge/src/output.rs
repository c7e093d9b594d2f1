//! Keeps what a leader publishes within 32,768 bytes, at which the testnets cap it.
//!
//! One transaction publishes a page, or else a pin of up to 13,100 bytes and a verdict. A verdict's own limits count
//! characters, which take up to four bytes each.

use alloc::string::String;
use alloc::vec::Vec;

use escrow::Verdict;
use normalize::text::{cut, join, level};

/// For all of a verdict's text. Its criteria alone can take 16,000, and its keys and numbers take about 1,300 more.
const TEXT_BYTES: usize = 17_800;

/// Shortens the longest prose first. The criteria stay whole, since validators check them.
pub(crate) fn within_limit(mut verdict: Verdict) -> Verdict {
    let mut left = TEXT_BYTES;
    let mut texts: Vec<&mut String> = alloc::vec![&mut verdict.reason, &mut verdict.required_revision];
    for finding in &mut verdict.findings {
        left = left.saturating_sub(finding.criterion.len());
        texts.push(&mut finding.file);
        texts.push(&mut finding.note);
    }
    verdict.missing_requirements.iter_mut().for_each(|missing| texts.push(missing));
    verdict.readings.iter_mut().for_each(|reading| texts.push(&mut reading.reason));
    let limit = level(&texts.iter().map(|text| text.len()).collect::<Vec<_>>(), left);
    for text in texts.into_iter().filter(|text| text.len() > limit) {
        *text = join(&[cut(text, limit.saturating_sub("…".len())), "…"]);
    }
    verdict
}
