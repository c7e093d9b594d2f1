//! Splits a creator's criteria into the numbered items that each get a finding.

use alloc::string::String;
use alloc::vec::Vec;

use escrow::Brief;
use escrow::limits::FINDINGS;
use normalize::text::{is_blank, list_item, pieces, push_all, strip_prefix_ignore_case, trim};

/// One criterion for each line or list item. No text is dropped but bullets and boxes: a heading stays with the
/// item below it, an indented or wrapped line with the item above it, and the last item takes any surplus.
pub fn split_criteria(text: &str) -> Vec<String> {
    let mut criteria: Vec<String> = Vec::new();
    let (mut follows_heading, mut in_code) = (false, false);
    for line in pieces(text, "\n") {
        let content = trim(line);
        if content.is_empty() {
            continue;
        }
        let item = list_item(content).filter(|_| !in_code);
        let is_fence = content.starts_with("```");
        let is_continuation =
            in_code || is_fence || item.is_none() && line.chars().next().is_some_and(is_blank);
        let content = item.map_or(content, |item| {
            item.strip_prefix("[ ] ").or(strip_prefix_ignore_case(item, "[x] ")).unwrap_or(item)
        });
        let is_full = criteria.len() == FINDINGS;
        match criteria.last_mut() {
            Some(last) if follows_heading || is_continuation || is_full => push_all(last, &["\n", content]),
            _ => criteria.push(content.into()),
        }
        in_code ^= is_fence;
        follows_heading = content.ends_with(':') || content.starts_with('#');
    }
    criteria
}

/// The criteria that are judged, in order: those that no earlier work was paid for. A partial payout can leave
/// money with every criterion met, and then all are judged again, since with none any work would pass.
pub fn open_criteria(brief: &Brief) -> Vec<String> {
    let mut criteria = split_criteria(&brief.criteria);
    let is_open = |at: usize| brief.met >> at & 1 == 0;
    if (0..criteria.len()).any(is_open) {
        let mut places = 0..;
        criteria.retain(|_| places.next().is_some_and(is_open));
    }
    criteria
}
