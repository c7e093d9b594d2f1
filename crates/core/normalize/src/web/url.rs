//! Links to web pages and documents.

use alloc::string::String;
use alloc::vec::Vec;

use super::link_error::LinkError;
use super::paste::bare_link;
use crate::text::{
    contains, eq_ignore_case, head, head_ignore_case, hex, is_blank, is_one_of_ignore_case, join,
    parse_decimal, pieces, push_all, split, strip_prefix_ignore_case,
};

const MAX_URL: usize = 1000;

/// Reads a link to a web page, and returns it with a scheme, a lower-case host, only ASCII and no fragment.
pub fn parse_web_url(text: &str) -> Result<String, LinkError> {
    let link = bare_link(text)?;
    let mut url = clean_url(link)?;
    // The result is read again by the contract, which must not take its last character for punctuation.
    if bare_link(&url) != Ok(&url)
        && let Some(last) = url.pop()
    {
        push_escaped(&mut url, last as u8);
    }
    // A word after a bare link may be the rest of its path, and half a path leads to another page.
    let mut rest = head_ignore_case(text, link).1.chars();
    if rest.next().is_some_and(is_blank) && rest.find(|c| !is_blank(*c)).is_some_and(|c| c != '"') {
        return Err(LinkError::HasSpace);
    }
    Ok(url)
}

fn clean_url(link: &str) -> Result<String, LinkError> {
    let (scheme, rest) = split_scheme(head(link, "#").0)?;
    let (authority, path) = split_authority(rest);
    if contains(authority, "@") {
        return Err(LinkError::Credentials);
    }
    let (host, port) = split(authority, ":").unwrap_or((authority, "443"));
    let is_label = |label: &str| {
        !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    let is_host =
        pieces(host, ".").all(is_label) && (contains(host, ".") || eq_ignore_case(host, "localhost"));
    if !is_host || parse_decimal(port).is_none_or(|port| port > 65535) {
        return Err(LinkError::NotALink);
    }
    let mut url = join(&[scheme.unwrap_or("https://"), &authority.to_ascii_lowercase()]);
    if !path.starts_with('/') {
        url.push('/');
    }
    for byte in path.strip_suffix('?').unwrap_or(path).bytes() {
        if byte.is_ascii_graphic() && !b"\"<>[]\\`".contains(&byte) {
            url.push(char::from(byte));
        } else {
            push_escaped(&mut url, byte);
        }
    }
    if url.len() > MAX_URL { Err(LinkError::TooLong) } else { Ok(url) }
}

fn push_escaped(url: &mut String, byte: u8) {
    push_all(url, &["%", &hex(&[byte]).to_ascii_uppercase()]);
}

/// `text` as one segment of a URL, or with `keeps_slashes` as several.
pub(crate) fn percent_encode(text: &str, keeps_slashes: bool) -> String {
    let mut url = String::new();
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_') || keeps_slashes && byte == b'/'
        {
            url.push(byte.into());
        } else {
            push_escaped(&mut url, byte);
        }
    }
    url
}

/// A `%` without two digits after it stands for itself.
pub(crate) fn percent_decode(text: &str) -> String {
    let (mut bytes, mut at) = (Vec::new(), 0);
    let digit = |at: usize| char::from(*text.as_bytes().get(at)?).to_digit(16);
    while let Some(&byte) = text.as_bytes().get(at) {
        let (byte, length) = match (byte, digit(at + 1), digit(at + 2)) {
            (b'%', Some(high), Some(low)) => ((high << 4 | low) as u8, 3),
            _ => (byte, 1),
        };
        bytes.push(byte);
        at += length;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Whether a URL from [`parse_web_url`] names no public site: its host is a bare IP address or a local name.
/// Validators on a network cannot read such a page, though a sandbox can.
pub fn is_local_url(url: &str) -> bool {
    let top = pieces(host(url), ".").last().unwrap_or("");
    top.bytes().next().is_none_or(|first| first.is_ascii_digit())
        || is_one_of_ignore_case(top, "localhost local internal lan home arpa")
}

fn host(url: &str) -> &str {
    head(split_authority(head(url, "://").1).0, ":").0
}

/// The scheme in lower case, if the link has one, and what follows it.
pub(crate) fn split_scheme(link: &str) -> Result<(Option<&'static str>, &str), LinkError> {
    for scheme in ["https://", "http://"] {
        if let Some(rest) = strip_prefix_ignore_case(link, scheme) {
            return Ok((Some(scheme), rest));
        }
    }
    let link = link.strip_prefix("//").unwrap_or(link);
    match split(split_authority(link).0, ":") {
        Some((name, port)) if !contains(name, ".") && parse_decimal(port).is_none() => Err(LinkError::Scheme),
        _ => Ok((None, link)),
    }
}

fn split_authority(link: &str) -> (&str, &str) {
    let end = link.bytes().position(|byte| matches!(byte, b'/' | b'?'));
    end.and_then(|end| link.split_at_checked(end)).unwrap_or((link, ""))
}
