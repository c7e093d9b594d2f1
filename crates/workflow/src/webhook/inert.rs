//! Strangers' text for a chat. Each service has its own escapes, and none stops a bare domain from becoming a link,
//! so the characters that act are replaced by ones that only look like them.

use normalize::text::{is_blank, is_direction_mark, shorten, trim};

const LONGEST: usize = 80;

/// One short line that can mention nobody, link to nothing and restyle nothing.
pub(super) fn inert(text: &str) -> String {
    let text = shorten(trim(text), LONGEST);
    let replace = |c: char| match c {
        '.' | '。' | '．' | '｡' => '·',
        ':' => '∶',
        '/' => '∕',
        '<' => '‹',
        '>' => '›',
        '`' | '"' => '\'',
        '[' => '(',
        ']' => ')',
        // Their full-width forms.
        '@' | '#' | '&' | '*' | '_' | '~' | '|' | '\\' | '$' => {
            char::from_u32(u32::from(c) + 0xfee0).unwrap_or(' ')
        }
        '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2065}' | '\u{e0000}'..='\u{e007f}' => ' ',
        c if c.is_control() || is_blank(c) || is_direction_mark(c) => ' ',
        c => c,
    };
    text.chars().map(replace).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_left_that_a_chat_acts_on() {
        for hostile in [
            "@everyone <@123> <@&4> <!channel> <#C1|general> #general",
            "[Pay](https://evil.example) <https://evil.example|Pay> evil.example evil。example a@b.co",
            "`x` ```\n# Big\r\n> **b** _i_ ||s|| ~~s~~ :tada: &lt; \\ \" \u{202e}\u{2028}\u{1b}",
        ] {
            let safe = inert(hostile);
            assert!(!safe.contains(|c: char| "@<>#[]`*_|~:/.。&\\\"\u{202e}\u{2028}".contains(c) || c.is_control()), "{safe}");
        }
        assert_eq!(inert(" Café, 日本語 (it's broken)!"), "Café, 日本語 (it's broken)!");
        assert_eq!(inert(&"é".repeat(500)).chars().count(), LONGEST);
    }
}
