//! A JSON reader that borrows its input. It exists because the contract has no room for `serde_json`, whose
//! floating-point code also traps on GenVM. Numbers stay text until a caller asks for a whole one.

use alloc::string::String;

use crate::text::parse_decimal;

/// The deepest nesting that is read. GitHub's replies reach 6.
pub const MAX_DEPTH: usize = 32;

/// The most bytes that are read.
pub const MAX_BYTES: usize = 16 << 20;

/// One value of a well-formed document, or the absence of one: looking up what is not there gives a value for
/// which every accessor says `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    /// Checks that `text` is exactly one JSON value, within [`MAX_BYTES`] and [`MAX_DEPTH`].
    pub fn parse(text: &'a str) -> Option<Self> {
        if text.len() > MAX_BYTES {
            return None;
        }
        let mut cursor = Cursor { text, at: 0, checks_strings: true };
        let value = cursor.value(MAX_DEPTH)?;
        cursor.skip_space();
        cursor.peek().is_none().then_some(value)
    }

    /// The value that `text` starts with, whatever follows it.
    pub fn first(text: &'a str) -> Option<Self> {
        Cursor { text, at: 0, checks_strings: true }.value(MAX_DEPTH)
    }

    /// Takes `text` unchecked, at any length. Its fields and items end at the first that is malformed, though what is
    /// inside a string is not checked.
    pub fn lazy(text: &'a str) -> Self {
        Self(text.trim_ascii())
    }

    /// The value as it was written; empty when it is absent.
    pub fn raw(self) -> &'a str {
        self.0
    }

    /// Whether there is a value other than `null`.
    pub fn is_present(self) -> bool {
        !self.0.is_empty() && self.0 != "null"
    }

    pub fn is_true(self) -> bool {
        self.0 == "true"
    }

    pub fn is_array(self) -> bool {
        self.0.as_bytes().first() == Some(&b'[')
    }

    /// The first member of an object that is called `key`.
    pub fn get(self, key: &str) -> Self {
        self.members(b'{').find(|(name, _)| name.is_key(key)).map_or(Self(""), |(_, value)| value)
    }

    /// How many members of an object are called `key`.
    pub fn count(self, key: &str) -> usize {
        self.members(b'{').filter(|(name, _)| name.is_key(key)).count()
    }

    /// The members of an object, each with its name as it was written.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.members(b'{').filter_map(|(name, value)| Some((name.between_quotes()?, value)))
    }

    /// The items of an array.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.members(b'[').map(|(_, item)| item)
    }

    /// A number that is written as digits alone.
    pub fn number(self) -> Option<u64> {
        parse_decimal(self.0)
    }

    /// A string, unescaped. Half of a surrogate pair becomes U+FFFD.
    pub fn text(self) -> Option<String> {
        self.start_of_text(usize::MAX)
    }

    /// The same, up to the first character that takes it past `limit` bytes.
    pub(crate) fn start_of_text(self, limit: usize) -> Option<String> {
        let mut chars = self.between_quotes()?.chars();
        let mut text = String::new();
        while let Some(c) = chars.next().filter(|_| text.len() <= limit) {
            text.push(match if c == '\\' { chars.next() } else { None } {
                None => c,
                Some('b') => '\u{8}',
                Some('f') => '\u{c}',
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                Some('u') => unicode_escape(&mut chars).unwrap_or(char::REPLACEMENT_CHARACTER),
                Some(literal) => literal,
            });
        }
        Some(text)
    }

    /// The string under `key`; empty when there is none.
    pub fn text_at(self, key: &str) -> String {
        self.get(key).text().unwrap_or_default()
    }

    fn between_quotes(self) -> Option<&'a str> {
        self.0.get(1..self.0.len().checked_sub(1)?).filter(|_| self.0.as_bytes().first() == Some(&b'"'))
    }

    fn is_key(self, key: &str) -> bool {
        self.between_quotes() == Some(key)
    }

    fn members(self, opening: u8) -> Members<'a> {
        let mut cursor = Cursor { text: self.0, at: 0, checks_strings: false };
        if !cursor.eat(opening) {
            cursor.at = self.0.len();
        }
        Members { cursor, has_names: opening == b'{' }
    }
}

fn unicode_escape(chars: &mut core::str::Chars<'_>) -> Option<char> {
    let unit = |chars: &mut core::str::Chars<'_>| {
        (0..4).try_fold(0, |unit, _| Some(unit << 4 | chars.next()?.to_digit(16)?))
    };
    let high = unit(chars)?;
    if !(0xd800..0xdc00).contains(&high) {
        return char::from_u32(high);
    }
    let mut ahead = chars.clone();
    if (ahead.next(), ahead.next()) != (Some('\\'), Some('u')) {
        return None;
    }
    let low = unit(&mut ahead).filter(|low| (0xdc00..0xe000).contains(low))?;
    *chars = ahead;
    char::from_u32(0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff))
}

/// Skips eight bytes at a time up to a quote, a backslash or a control character. A node's reply is mostly long strings.
fn after_plain_words(mut bytes: &[u8]) -> &[u8] {
    const EACH: u64 = u64::MAX / 255;
    while let Some((word, rest)) = bytes.split_first_chunk() {
        let word = u64::from_le_bytes(*word);
        // Subtracting from a byte that is too small sets its top bit.
        let controls = word.wrapping_sub(EACH * b' ' as u64);
        let quotes = (word ^ (EACH * b'"' as u64)).wrapping_sub(EACH);
        let backslashes = (word ^ (EACH * b'\\' as u64)).wrapping_sub(EACH);
        if (controls | quotes | backslashes) & !word & (EACH << 7) != 0 {
            break;
        }
        bytes = rest;
    }
    bytes
}

/// The position after the quote that ends the string in which `at` is.
#[inline(never)]
fn after_string(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = bytes.len() - after_plain_words(bytes.get(at..)?).len();
        // One escape is mostly followed by others, so it goes byte by byte for a while. Nothing here can wrap.
        let stop = bytes.len().min(at + 64);
        (at < stop).then_some(())?;
        while at < stop {
            let byte = bytes[at];
            if byte == b'"' {
                return Some(at + 1);
            }
            at = at.wrapping_add(1).wrapping_add((byte == b'\\') as usize);
        }
    }
}

struct Members<'a> {
    cursor: Cursor<'a>,
    has_names: bool,
}

impl<'a> Iterator for Members<'a> {
    type Item = (Json<'a>, Json<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let member = self.cursor.member(self.has_names, MAX_DEPTH)?;
        self.cursor.eat_token(b',');
        Some(member)
    }
}

struct Cursor<'a> {
    text: &'a str,
    at: usize,
    /// Finding a string's end takes a small part of the fuel that checking its escapes does.
    checks_strings: bool,
}

impl<'a> Cursor<'a> {
    fn value(&mut self, depth: usize) -> Option<Json<'a>> {
        self.skip_space();
        let start = self.at;
        match self.peek()? {
            b'"' if self.checks_strings => self.string()?,
            b'"' => self.at = after_string(self.text.as_bytes(), start + 1)?,
            b'{' => self.container(b'}', depth.checked_sub(1)?)?,
            b'[' => self.container(b']', depth.checked_sub(1)?)?,
            b'a'..=b'z' => {
                self.eat_while(u8::is_ascii_lowercase);
                matches!(self.text.get(start..self.at)?, "true" | "false" | "null").then_some(())?;
            }
            _ => self.number()?,
        }
        self.text.get(start..self.at).map(Json)
    }

    fn container(&mut self, closing: u8, depth: usize) -> Option<()> {
        self.at += 1;
        if self.eat_token(closing) {
            return Some(());
        }
        loop {
            self.member(closing == b'}', depth)?;
            if !self.eat_token(b',') {
                return self.eat(closing).then_some(());
            }
        }
    }

    fn member(&mut self, has_name: bool, depth: usize) -> Option<(Json<'a>, Json<'a>)> {
        let mut name = Json("");
        if has_name {
            name = self.value(0)?;
            name.between_quotes()?;
            self.eat_token(b':').then_some(())?;
        }
        Some((name, self.value(depth)?))
    }

    fn string(&mut self) -> Option<()> {
        let mut bytes = self.text.as_bytes().get(self.at + 1..)?.iter();
        loop {
            bytes = after_plain_words(bytes.as_slice()).iter();
            match *bytes.next()? {
                b'"' => break,
                b'\\' => match *bytes.next()? {
                    b'u' => (0..4).all(|_| bytes.next().is_some_and(u8::is_ascii_hexdigit)).then_some(())?,
                    b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => {}
                    _ => return None,
                },
                ..b' ' => return None,
                _ => {}
            }
        }
        self.at = self.text.len() - bytes.len();
        Some(())
    }

    fn number(&mut self) -> Option<()> {
        self.eat(b'-');
        let mut is_number = self.eat(b'0') || self.eat_while(u8::is_ascii_digit);
        if self.eat(b'.') {
            is_number &= self.eat_while(u8::is_ascii_digit);
        }
        if self.eat(b'e') || self.eat(b'E') {
            let _signed = self.eat(b'+') || self.eat(b'-');
            is_number &= self.eat_while(u8::is_ascii_digit);
        }
        is_number.then_some(())
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn eat_token(&mut self, byte: u8) -> bool {
        self.skip_space();
        self.eat(byte)
    }

    fn eat_while(&mut self, wanted: fn(&u8) -> bool) -> bool {
        let start = self.at;
        while self.peek().as_ref().is_some_and(wanted) {
            self.at += 1;
        }
        self.at > start
    }

    fn skip_space(&mut self) {
        self.eat_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
    }
}
