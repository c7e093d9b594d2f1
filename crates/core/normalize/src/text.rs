//! Small string tools. They stand in for `format!` and the pattern searchers, which are large in wasm.

use alloc::string::String;

/// Ends a text of which only the start is kept.
const CUT_NOTE: &str = "\n[cut here: the rest is not shown]";

/// Text as it is stored: no byte-order mark, `\n` line ends, and no space at either end.
pub fn clean_text(text: &str) -> String {
    let mut clean = String::new();
    let mut after_return = false;
    for c in trim(text).chars() {
        match c {
            '\r' => clean.push('\n'),
            '\n' if after_return => {}
            _ => clean.push(c),
        }
        after_return = c == '\r';
    }
    clean
}

/// Whether `c` shows as nothing: white space, or a mark that editors and chat apps add unseen.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}')
}

/// Whether `c` changes the direction or the order in which the text around it is shown.
pub fn is_direction_mark(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` without blanks at either end.
pub fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// The longest start of `text` that fits in `limit` bytes and ends between characters.
pub fn cut(text: &str, limit: usize) -> &str {
    text.get(..text.floor_char_boundary(limit)).unwrap_or("")
}

/// Whether `text` has at most this many characters.
pub fn is_within(text: &str, characters: usize) -> bool {
    text.chars().nth(characters).is_none()
}

/// `text`, or as much of it as makes `characters` with a closing ellipsis.
pub fn shorten(text: &str, characters: usize) -> String {
    let mut starts = text.char_indices().skip(characters.saturating_sub(1));
    match (starts.next(), starts.next()) {
        (Some((end, _)), Some(_)) => join(&[cut(text, end), "…"]),
        _ => text.into(),
    }
}

/// What `text` takes from a budget: its bytes, and two more for each line, which a prompt spends on quoting it.
pub fn weight(text: &str) -> usize {
    text.bytes().map(byte_weight).sum()
}

/// The longest start of `text` whose [`weight`] is within `budget`.
pub fn fit(text: &str, budget: usize) -> &str {
    let mut spent = 0;
    let over = text.bytes().position(|byte| {
        spent += byte_weight(byte);
        spent > budget
    });
    cut(text, over.unwrap_or(text.len()))
}

fn byte_weight(byte: u8) -> usize {
    if byte == b'\n' { 3 } else { 1 }
}

/// The highest cap on each size that keeps their sum within `budget`.
pub fn level(sizes: &[usize], budget: usize) -> usize {
    let (mut fits, mut too_high) = (0, budget + 1);
    while too_high - fits > 1 {
        let cap = fits.midpoint(too_high);
        if sizes.iter().map(|size| cap.min(*size)).sum::<usize>() <= budget {
            fits = cap;
        } else {
            too_high = cap;
        }
    }
    fits
}

/// `text` cleaned and, if it is over `budget`, cut with a note that says so.
pub fn excerpt(text: &str, budget: usize) -> String {
    let text = clean_text(text);
    if weight(&text) <= budget {
        text
    } else {
        join(&[fit(&text, budget.saturating_sub(CUT_NOTE.len() + 2)), CUT_NOTE])
    }
}

/// Whether `text` is an [`excerpt`] that was cut.
pub fn is_cut(text: &str) -> bool {
    text.ends_with(CUT_NOTE)
}

/// Appends every part to `out`.
pub fn push_all(out: &mut String, parts: &[&str]) {
    for part in parts {
        out.push_str(part);
    }
}

/// The parts as one string.
pub fn join(parts: &[&str]) -> String {
    let mut out = String::new();
    push_all(&mut out, parts);
    out
}

/// A number in decimal.
pub fn decimal(number: u64) -> String {
    let mut out = if number >= 10 { decimal(number / 10) } else { String::new() };
    out.push(char::from(b'0' + (number % 10) as u8));
    out
}

/// The value of one or more ASCII digits, and of nothing else.
pub fn parse_decimal(digits: &str) -> Option<u64> {
    if digits.is_empty() {
        return None;
    }
    digits.bytes().try_fold(0_u64, |number, byte| {
        number.checked_mul(10)?.checked_add(byte.is_ascii_digit().then(|| u64::from(byte - b'0'))?)
    })
}

/// Bytes as lower-case hexadecimal, without a prefix.
pub fn hex(bytes: &[u8]) -> String {
    let mut out = String::new();
    for byte in bytes {
        for nibble in [byte >> 4, byte & 15] {
            out.push(char::from(b"0123456789abcdef"[usize::from(nibble)]));
        }
    }
    out
}

/// Exactly 40 hexadecimal digits as bytes: an address or a commit.
pub fn parse_hex_20(digits: &str) -> Option<[u8; 20]> {
    let mut bytes = [0; 20];
    let mut digits = digits.chars();
    for byte in &mut bytes {
        *byte = (digits.next()?.to_digit(16)? << 4 | digits.next()?.to_digit(16)?) as u8;
    }
    digits.next().is_none().then_some(bytes)
}

/// Whether two texts are equal but for ASCII letter case, which is the only case that this module ignores.
#[inline(never)]
pub fn eq_ignore_case(left: &str, right: &str) -> bool {
    left.len() == right.len() && left.bytes().zip(right.bytes()).all(|(a, b)| a.eq_ignore_ascii_case(&b))
}

pub fn strip_prefix_ignore_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    eq_ignore_case(start, prefix).then_some(rest)
}

pub fn strip_suffix_ignore_case<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    eq_ignore_case(end, suffix).then_some(rest)
}

/// The text on either side of the first `separator` (a short one).
pub fn split<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    split_by(text, separator, 0, |rest, separator| rest.strip_prefix(separator))
}

pub fn split_ignore_case<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    // Letters of either case are equal in all but this bit.
    split_by(text, separator, 0x20, strip_prefix_ignore_case)
}

fn split_by<'a>(
    text: &'a str,
    separator: &str,
    ignored_bits: u8,
    strip_prefix: fn(&'a str, &str) -> Option<&'a str>,
) -> Option<(&'a str, &'a str)> {
    let (mut wanted, mut mask) = (0_u64, 0_u64);
    for byte in separator.bytes() {
        (wanted, mask) = (wanted << 8 | u64::from(byte), mask << 8 | u64::from(!ignored_bits));
    }
    // A page can have megabytes to search, so the last eight bytes are compared at once, and the rest only on a match.
    let (mut window, mut end) = (0, 0);
    (!separator.is_empty()).then_some(())?;
    loop {
        (window, end) = slide(text.as_bytes(), window, end, wanted, mask)?;
        if let Some((start, rest)) = end.checked_sub(separator.len()).and_then(|at| text.split_at_checked(at))
            && let Some(rest) = strip_prefix(rest, separator)
        {
            return Some((start, rest));
        }
    }
}

/// Shifts bytes into `window` from `end` on, until it matches. It is apart so that its loop stays small.
#[inline(never)]
fn slide(bytes: &[u8], mut window: u64, mut end: usize, wanted: u64, mask: u64) -> Option<(u64, usize)> {
    while end < bytes.len() {
        window = window << 8 | bytes[end] as u64;
        end += 1;
        if (window ^ wanted) & mask == 0 {
            return Some((window, end));
        }
    }
    None
}

/// Like [`split`], with all of `text` on the left when there is no separator.
pub fn head<'a>(text: &'a str, separator: &str) -> (&'a str, &'a str) {
    split(text, separator).unwrap_or((text, ""))
}

pub fn head_ignore_case<'a>(text: &'a str, separator: &str) -> (&'a str, &'a str) {
    split_ignore_case(text, separator).unwrap_or((text, ""))
}

/// Whether `text` contains `part` (a short one).
pub fn contains(text: &str, part: &str) -> bool {
    split(text, part).is_some()
}

pub fn contains_ignore_case(text: &str, part: &str) -> bool {
    split_ignore_case(text, part).is_some()
}

/// Whether `word` is one of the space-separated `words`.
pub fn is_one_of_ignore_case(word: &str, words: &str) -> bool {
    position_ignore_case(word, words).is_some()
}

/// Where `word` comes among the space-separated `words`.
pub fn position_ignore_case(word: &str, words: &str) -> Option<usize> {
    pieces(words, " ").position(|known| eq_ignore_case(known, word))
}

/// The pieces of `text` between separators. Nothing follows a final separator.
pub fn pieces<'a>(text: &'a str, separator: &'static str) -> Pieces<'a> {
    Pieces { rest: text, separator }
}

/// See [`pieces`].
pub struct Pieces<'a> {
    rest: &'a str,
    separator: &'static str,
}

impl<'a> Iterator for Pieces<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        let piece;
        (piece, self.rest) = head(self.rest, self.separator);
        Some(piece)
    }
}

/// What follows the bullet or number of a Markdown list item.
pub fn list_item(line: &str) -> Option<&str> {
    let line = trim(line);
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let (marker, item) = split(line.get(digits..)?, " ")?;
    is_one_of_ignore_case(marker, if digits == 0 { "- * + •" } else { ". )" }).then(|| trim(item))
}
