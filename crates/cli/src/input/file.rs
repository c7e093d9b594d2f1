//! A text file, as editors, spreadsheets and shells save it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};

/// `-` is standard input.
pub(crate) fn read_text(path: &Path, most_megabytes: u64) -> Result<String> {
    let input: Box<dyn Read> =
        if path == "-" { Box::new(std::io::stdin()) } else { Box::new(File::open(path)?) };
    let (mut bytes, limit) = (Vec::new(), most_megabytes << 20);
    let size = input.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(size as u64 <= limit, "The file is too large: it may be at most {most_megabytes} MB.");
    decode(&bytes)
}

fn decode(bytes: &[u8]) -> Result<String> {
    ensure!(
        !bytes.starts_with(b"PK\x03\x04"),
        "This is a workbook or an archive. Save it as plain text, or a sheet as \"CSV UTF-8\"."
    );
    // A byte-order mark overrides this. Without one, UTF-16 shows in the half of the first character that is zero.
    let encoding = match bytes {
        [0, _, ..] => encoding_rs::UTF_16BE,
        [_, 0, ..] => encoding_rs::UTF_16LE,
        _ => encoding_rs::UTF_8,
    };
    let (text, _, is_malformed) = encoding.decode(bytes);
    ensure!(!is_malformed && !text.contains('\0'), "The file is not UTF-8 or UTF-16 text. Save it as UTF-8.");
    Ok(text.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_the_same_in_utf_8_and_utf_16_with_or_without_a_mark() {
        for text in ["title = 'Café'", "\u{feff}title = 'Café'"] {
            let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
            for bytes in [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                assert_eq!(decode(&bytes).unwrap(), "title = 'Café'");
            }
        }
        assert!(decode(b"title = 'Caf\xe9'").unwrap_err().to_string().contains("UTF-8"));
    }
}
