//! Web pages and documents, read as text.

use alloc::string::String;

use crate::text::{
    contains_ignore_case, cut, excerpt, head, head_ignore_case, is_blank, is_cut, is_one_of_ignore_case,
    join, parse_decimal, pieces, position_ignore_case, split, strip_prefix_ignore_case,
};
use crate::web::{FetchError, Fetcher, Reply};

/// The bytes of a prompt that a submitted page may take.
pub const PAGE_BUDGET: usize = 32_000;

/// How much is searched of a plain text, or of a page that is not UTF-8.
const MAX_START: usize = 2 << 20;

/// How many characters, and how many tags, comments and entities, are read in search of a page's text. What is inside a
/// tag, a comment or an unread element does not count. Together they keep any page within a validator's fuel.
const MAX_CHARACTERS: usize = 1_000_000;
const MAX_MARKUP: usize = 60_000;

const UNREAD_ELEMENTS: &str = "script style template svg noscript";
const BLOCK_ELEMENTS: &str = "p br div li tr h1 h2 h3 h4 h5 h6 pre title section article header footer \
                              blockquote table ul ol dt dd hr";

impl Fetcher<'_> {
    /// The text of the page at a URL from [`parse_web_url`](crate::parse_web_url), within `budget`.
    pub fn page(&mut self, url: &str, budget: usize) -> Result<String, FetchError> {
        read_page(&self.file_or_page(url)?, budget)
    }
}

/// The text of a successful reply, without markup or scripts. If it is over `budget`, it ends with a note.
pub fn read_page(reply: &Reply, budget: usize) -> Result<String, FetchError> {
    let kind = reply.content_type.as_deref().unwrap_or("");
    let bytes = &reply.body[..];
    let is_text = kind.is_empty()
        || pieces("text json xml yaml octet-stream", " ").any(|word| contains_ignore_case(kind, word));
    if !is_text || bytes.starts_with(b"%PDF") || bytes.iter().take(1024).any(|byte| *byte == 0) {
        return Err(FetchError::NotText);
    }
    let start = |length| String::from_utf8_lossy(bytes.get(..length).unwrap_or(bytes));
    let is_html =
        contains_ignore_case(kind, "html") || kind.is_empty() && contains_ignore_case(&start(1024), "<html");
    let (text, is_whole) = match is_html.then(|| str::from_utf8(bytes)) {
        Some(Ok(html)) => text_of_html(html),
        Some(Err(_)) => {
            let (text, is_whole) = text_of_html(&start(MAX_START));
            (text, is_whole && bytes.len() <= MAX_START)
        }
        None => (start(MAX_START).into_owned(), bytes.len() <= MAX_START),
    };
    // A search that stopped early must have filled the budget, or text that fits would be lost.
    Some(excerpt(&text, budget)).filter(|text| is_whole || is_cut(text)).ok_or(FetchError::TooLarge)
}

/// The text, and whether the search for it reached the page's end.
fn text_of_html(mut html: &str) -> (String, bool) {
    let mut text = String::new();
    let (mut in_pre, mut characters, mut marks) = (false, 0, 0);
    while let Some(first) = html.chars().next().filter(|_| characters < MAX_CHARACTERS && marks < MAX_MARKUP)
    {
        characters += 1;
        marks += usize::from(matches!(first, '<' | '&'));
        let rest = html.get(first.len_utf8()..).unwrap_or("");
        let c;
        (c, html) = match first {
            '<' => markup(rest, &mut in_pre),
            '&' => entity(rest).map(|(c, rest)| (Some(c), rest)),
            _ if !in_pre && is_blank(first) => Some((Some(' '), rest)),
            _ => None,
        }
        .unwrap_or((Some(first), rest));
        let Some(c) = c else { continue };
        if !in_pre && c == '\n' && text.bytes().last() == Some(b' ') {
            text.pop();
        }
        let repeats_space =
            matches!(c, ' ' | '\n') && matches!(text.bytes().last(), None | Some(b' ' | b'\n'));
        if in_pre || !repeats_space {
            text.push(c);
        }
    }
    (text, html.is_empty())
}

/// Skips the tag or comment that `rest` continues. Gives the space that it stands for, and what follows it.
fn markup<'a>(rest: &'a str, in_pre: &mut bool) -> Option<(Option<char>, &'a str)> {
    if let Some(comment) = rest.strip_prefix("!--") {
        return Some((None, head(comment, "-->").1));
    }
    rest.bytes().next().filter(|first| first.is_ascii_alphabetic() || b"/!?".contains(first))?;
    let (mut quote, mut previous) = (None, 0);
    let end = rest.bytes().position(|byte| {
        if quote == Some(byte) {
            quote = None;
        } else if quote.is_none() && previous == b'=' && matches!(byte, b'"' | b'\'') {
            quote = Some(byte);
        }
        previous = byte;
        quote.is_none() && byte == b'>'
    });
    let (tag, rest) = end.and_then(|end| rest.split_at_checked(end + 1)).unwrap_or((rest, ""));
    let closed = tag.strip_prefix('/');
    let name = closed.unwrap_or(tag);
    let name = cut(name, name.bytes().take_while(u8::is_ascii_alphanumeric).count());
    if is_one_of_ignore_case(name, "pre") {
        *in_pre = closed.is_none();
    }
    if closed.is_none() && is_one_of_ignore_case(name, UNREAD_ELEMENTS) && !tag.ends_with("/>") {
        return Some((None, head(head_ignore_case(rest, &join(&["</", name])).1, ">").1));
    }
    let space = if is_one_of_ignore_case(name, BLOCK_ELEMENTS) {
        Some('\n')
    } else {
        is_one_of_ignore_case(name, "td th").then_some(' ')
    };
    Some((space, rest))
}

/// The character for the entity that `rest` continues, and what follows it.
fn entity(rest: &str) -> Option<(char, &str)> {
    let name = split(cut(rest, 10), ";")?.0;
    let c = if let Some(digits) = strip_prefix_ignore_case(name, "#x") {
        // At most seven digits fit in the ten bytes.
        char::from_u32(digits.chars().try_fold(0, |code, digit| Some(code << 4 | digit.to_digit(16)?))?)?
    } else if let Some(digits) = name.strip_prefix('#') {
        char::from_u32(parse_decimal(digits)?.try_into().ok()?)?
    } else {
        let known = position_ignore_case(
            name,
            "amp lt gt quot apos nbsp lsquo rsquo ldquo rdquo ndash mdash hellip",
        )?;
        "&<>\"' ‘’“”–—…".chars().nth(known)?
    };
    Some((c, rest.get(name.len() + 1..)?))
}
