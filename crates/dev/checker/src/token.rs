//! Cuts a criterion into sentences of words and quoted text.

use normalize::text::is_one_of_ignore_case;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Word(String),
    Quoted(String),
}

impl Token {
    /// Whether this is one of the space-separated words.
    pub(crate) fn is(&self, words: &str) -> bool {
        matches!(self, Self::Word(word) if is_one_of_ignore_case(&word.replace('’', "'"), words))
    }

    pub(crate) fn text(&self) -> &str {
        let (Self::Word(text) | Self::Quoted(text)) = self;
        text
    }

    /// Whether it names a file or a folder, rather than something in one such as `self.assets`.
    pub(crate) fn is_path(&self) -> bool {
        const EXTENSIONS: &str = "c cc cfg conf cpp cs css csv go h hpp html ini ipynb java js json jsx kt lock md mjs \
                                  php png jpg py rb rs rst scss sh sol sql svg swift toml ts tsx txt vue xml yaml yml";
        const NAMES: &str = "readme changelog license licence makefile dockerfile .gitignore";
        let text = self.text();
        let is_plain = text.chars().all(|c| c.is_alphanumeric() || "/._-*@+".contains(c));
        let has_extension =
            text.rsplit_once('.').is_some_and(|(_, extension)| is_one_of_ignore_case(extension, EXTENSIONS));
        is_plain
            && text.chars().any(char::is_alphabetic)
            && (text.contains('/') || has_extension || is_one_of_ignore_case(text, NAMES))
    }

    /// Whether it is an identifier or a code, which nobody means as a word of English.
    pub(crate) fn is_code(&self) -> bool {
        let text = self.text();
        text.contains(|c: char| c.is_ascii_digit() || "_.(#@=".contains(c))
            || text.contains("::")
            || text.chars().zip(text.chars().skip(1)).any(|(a, b)| a.is_lowercase() && b.is_uppercase())
    }
}

/// `None` if a quotation is empty or never closed.
pub(crate) fn sentences(text: &str) -> Option<Vec<Vec<Token>>> {
    let mut sentences = vec![Vec::new()];
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let sentence = sentences.last_mut()?;
        if let Some(closing) = closing_quote(first) {
            let quoted;
            (quoted, rest) = split_at_closing(&rest[first.len_utf8()..], closing)?;
            sentence.push(Token::Quoted(Some(quoted).filter(|quoted| !quoted.trim().is_empty())?.into()));
        } else {
            let word;
            (word, rest) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
            let bare = word.trim_end_matches(['.', ',', ';', ':', '!']);
            let marks = &word[bare.len()..];
            let bare = bare.strip_prefix("**").and_then(|bold| bold.strip_suffix("**")).unwrap_or(bare);
            sentence.extend((!bare.is_empty()).then(|| Token::Word(bare.into())));
            if marks.contains(['.', ';', '!']) {
                sentences.push(Vec::new());
            } else if marks.contains(',') {
                sentence.push(Token::Word(",".into()));
            }
        }
        rest = rest.trim_start();
    }
    sentences.retain(|sentence| !sentence.is_empty());
    Some(sentences)
}

fn closing_quote(opening: char) -> Option<char> {
    let pairs = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’'), ('«', '»'), ('„', '“')];
    pairs.iter().find(|(known, _)| *known == opening).map(|(_, closing)| *closing)
}

/// A mark that a letter follows is an apostrophe.
fn split_at_closing(text: &str, closing: char) -> Option<(&str, &str)> {
    text.match_indices(closing)
        .map(|(at, mark)| (&text[..at], &text[at + mark.len()..]))
        .find(|(_, rest)| !rest.starts_with(char::is_alphanumeric))
}
