//! A folder at a commit, read as one text: the files that say most, then the names of the rest.

use alloc::string::String;
use alloc::vec::Vec;

use normalize::text::{contains, contains_ignore_case, decimal, excerpt, hex, level, push_all, weight};
use normalize::{FetchError, Fetcher, PAGE_BUDGET, rank};

/// The most files that are fetched for one entry. Each of its links has an equal part of these.
pub const FOLDER_FILES: usize = 30;

const NAMES_BUDGET: usize = 3_000;

pub(crate) fn read_folder(
    fetcher: &mut Fetcher<'_>,
    repository: &str,
    commit: &[u8; 20],
    path: &str,
    most_files: usize,
) -> Result<String, FetchError> {
    let names = fetcher.folder(repository, commit, path)?;
    let places: Vec<u8> = names.iter().map(|name| place(name, path)).collect();
    let (mut read, mut unread, mut tried) = (Vec::new(), String::new(), 0);
    for wanted in 0..=LAST_PLACE {
        for (name, _) in names.iter().zip(&places).filter(|(_, place)| **place == wanted) {
            tried += 1;
            let text = (tried <= most_files).then(|| fetcher.raw_file(repository, &hex(commit), name));
            match text {
                Some(Ok(text)) if !text.starts_with("%PDF") && !contains(&text, "\0") => {
                    read.push((name, excerpt(&text, PAGE_BUDGET)));
                }
                Some(Err(error)) if error.is_temporary() => return Err(error),
                _ => push_all(&mut unread, &["\n", name]),
            }
        }
    }
    match &read[..] {
        [] => return Err(FetchError::NotText),
        [(name, text)] if *name == path => return Ok(text.clone()),
        _ => {}
    }
    // It comes first, so that a cut never hides that there is more.
    let (shown, all) = (decimal(read.len() as u64), decimal(names.len() as u64));
    let mut text = String::new();
    push_all(&mut text, &["Files shown: ", &shown, " of ", &all]);
    let weights: Vec<usize> = read.iter().map(|(_, text)| weight(text)).collect();
    let share = level(&weights, PAGE_BUDGET - 2 * NAMES_BUDGET);
    for (name, file) in &read {
        push_all(&mut text, &["\n\n==> ", name, " <==\n", &excerpt(file, share)]);
    }
    if !unread.is_empty() {
        push_all(&mut text, &["\n\nNot shown:\n", &excerpt(&unread, NAMES_BUDGET)]);
    }
    Ok(text)
}

const LAST_PLACE: u8 = 7;

/// The folder's own README, then what a person wrote, with the folder's own files before deeper ones.
fn place(name: &str, folder: &str) -> u8 {
    let inner = name.get(folder.len() + 1..).unwrap_or("");
    let is_deeper = contains(inner, "/");
    if !is_deeper && contains_ignore_case(name, "readme") {
        0
    } else {
        rank(name, "") * 2 + u8::from(is_deeper)
    }
}
