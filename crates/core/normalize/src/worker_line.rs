//! The line of a pull request's description that says whom to pay.

use alloc::string::String;

use alloy_primitives::Address;

use crate::address::parse_address;
use crate::text::{contains, is_blank, join, list_item, pieces, strip_prefix_ignore_case, trim};

/// What opens and closes the HTML that holds code, other people's words or nothing to be seen. Bots quote release
/// notes in a `blockquote`.
const ENCLOSURES: [[&str; 2]; 4] =
    [["<!--", "-->"], ["<pre", "</pre>"], ["<code", "</code>"], ["<blockquote", "</blockquote>"]];

/// The line that a worker pastes into the description of a pull request to show that it is theirs.
pub fn authorship_line(worker: Address) -> String {
    join(&["ProofWorks worker: ", worker.to_checksum_buffer(None).as_str()])
}

/// The address in a description's worker line, if it has exactly one outside quotes, code and comments.
pub fn named_worker(description: &str) -> Option<Address> {
    let (mut fence, mut html, mut found) = (None, Html::default(), None);
    for line in pieces(description, "\n") {
        if let Some(opening) = fence {
            fence = fence.filter(|_| !closes_fence(line, opening));
            continue;
        }
        let shown = html.outside(line);
        let text = list_item(&shown).unwrap_or(trim(&shown));
        if is_indented(&shown) {
            continue;
        }
        fence = opening_fence(text);
        if let Some(digits) = address_digits(text)
            && found.replace(digits).is_some()
        {
            return None;
        }
    }
    parse_address(&found?).ok().filter(|address| !address.is_zero())
}

/// What stands for the address, if this is a worker line. A template's `0x…` does not make one.
fn address_digits(text: &str) -> Option<String> {
    let bare: String = text.chars().filter(|c| !is_blank(*c) && !matches!(c, '*' | '_')).collect();
    let value = strip_prefix_ignore_case(&bare, "proofworksworker:")?;
    let digits = strip_prefix_ignore_case(value.trim_matches(['`', '.']), "0x")?;
    (digits.len() == 40).then(|| digits.into())
}

fn is_indented(line: &str) -> bool {
    let spaces = line.bytes().take_while(|byte| *byte == b' ').count();
    spaces >= 4 || line.as_bytes().get(spaces) == Some(&b'\t')
}

/// The mark that a line starts with, how often it is repeated, and the rest of the line.
fn run(text: &str) -> Option<(u8, usize, &str)> {
    let mark = text.bytes().next()?;
    let length = text.bytes().take_while(|byte| *byte == mark).count();
    Some((mark, length, text.get(length..)?))
}

fn opening_fence(text: &str) -> Option<(u8, usize)> {
    let (mark, length, rest) = run(text)?;
    (length >= 3 && (mark == b'~' || mark == b'`' && !contains(rest, "`"))).then_some((mark, length))
}

fn closes_fence(line: &str, (mark, length): (u8, usize)) -> bool {
    run(trim(line)).is_some_and(|found| found.0 == mark && found.1 >= length && found.2.is_empty())
}

/// Which of the [`ENCLOSURES`] the text is in, and how deeply.
#[derive(Default)]
struct Html {
    enclosure: [&'static str; 2],
    depth: usize,
}

impl Html {
    /// The part of the next line that is in no enclosure.
    fn outside(&mut self, line: &str) -> String {
        let (mut shown, mut in_span) = (String::new(), false);
        let mut chars = line.chars();
        loop {
            let rest = chars.as_str();
            let Some(c) = chars.next() else { return shown };
            if self.depth == 0 {
                in_span ^= c == '`';
                match ENCLOSURES.iter().find(|[opening, _]| c == '<' && !in_span && opens(rest, opening)) {
                    Some(enclosure) => *self = Self { enclosure: *enclosure, depth: 1 },
                    None => shown.push(c),
                }
            } else if let Some(after) = strip_prefix_ignore_case(rest, self.enclosure[1]) {
                self.depth -= 1;
                chars = after.chars();
            } else if self.enclosure != ENCLOSURES[0] && opens(rest, self.enclosure[0]) {
                self.depth += 1;
            }
        }
    }
}

fn opens(text: &str, opening: &str) -> bool {
    strip_prefix_ignore_case(text, opening)
        .is_some_and(|rest| opening.ends_with('-') || !rest.starts_with(|c: char| c.is_ascii_alphanumeric()))
}
