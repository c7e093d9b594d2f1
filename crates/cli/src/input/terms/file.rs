//! The TOML terms file. Its keys are the flags' names. Numbers are read from their own digits,
//! so an amount never passes through floating point.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use normalize::{parse_address, parse_gen};
use toml::de::{DeTable, DeValue};
use workflow::input;

use super::{Given, Part, Share, lines, parse_issue};

/// More than twenty milestones at their longest.
const MAX_BYTES: u64 = 1 << 20;

/// Reads a terms file, or standard input for `-`.
pub(crate) fn read(path: &Path) -> Result<Given> {
    let contents = || {
        let input: Box<dyn Read> =
            if path == "-" { Box::new(std::io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        input.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        parse(&bytes)
    };
    contents().with_context(|| path.display().to_string())
}

fn parse(bytes: &[u8]) -> Result<Given> {
    ensure!(bytes.len() as u64 <= MAX_BYTES, "A terms file may be at most 1 MB.");
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!is_malformed && !text.contains('\0'), "The file is not UTF-8 text. Save it as UTF-8.");
    ensure!(!text.trim().is_empty(), "The file is empty.");
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let table = DeTable::parse(&text).map_err(|error| {
        let (number, line) = line_at(&text, error.span().map_or(0, |span| span.start));
        let hint = hint_for(line);
        anyhow!(
            "line {number} (`{}`) is not TOML: {}.{hint}",
            normalize::text::cut(line.trim(), 60),
            error.message()
        )
    })?;

    let mut given = Given::default();
    each_entry(&text, table.get_ref(), |key, value| match (key, value) {
        ("milestone" | "milestones", DeValue::Array(tables)) => tables.iter().try_for_each(|table| {
            let DeValue::Table(table) = table.get_ref() else {
                bail!("Start each milestone with [[milestone]].")
            };
            let mut part = Part::default();
            each_entry(&text, table, |key, value| set_part(&mut part, key, value))?;
            given.parts.push(part);
            Ok(())
        }),
        ("milestone" | "milestones", _) => {
            bail!("Start each milestone with [[milestone]], in double brackets.")
        }
        // A template's field that was left blank.
        (_, DeValue::String(text)) if text.trim().is_empty() && key != "description" => Ok(()),
        _ => set(&mut given, key, value),
    })?;
    ensure!(given.issue.is_none() || given.source.is_none(), "Give an issue or a source, not both.");
    Ok(given)
}

/// The usual reasons for which pasted text is not TOML.
fn hint_for(line: &str) -> &'static str {
    match line {
        _ if line.starts_with("```") => " Remove the Markdown fence around it.",
        _ if line.contains(['“', '”', '‘', '’']) => " Use straight quotes.",
        _ if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) => {
            " Retype its no-break spaces as plain ones."
        }
        _ => " Text, and a number with a comma or a unit, goes in quotes.",
    }
}

/// Visits each entry under its key in lower case and with underscores, and names the line of a failure.
fn each_entry(
    text: &str,
    table: &DeTable<'_>,
    mut visit: impl FnMut(&str, &DeValue<'_>) -> Result<()>,
) -> Result<()> {
    let mut seen = Vec::new();
    for (key, value) in table.iter() {
        let name = key.get_ref().trim().to_lowercase().replace(['-', ' '], "_");
        let visited = if seen.contains(&name) {
            Err(anyhow!("It is given twice."))
        } else {
            visit(&name, value.get_ref())
        };
        visited.with_context(|| format!("line {}, {}", line_at(text, key.span().start).0, key.get_ref()))?;
        seen.push(name);
    }
    Ok(())
}

fn line_at(text: &str, offset: usize) -> (usize, &str) {
    let index = text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
    (index + 1, text.lines().nth(index).unwrap_or_default())
}

fn set(given: &mut Given, key: &str, value: &DeValue<'_>) -> Result<()> {
    let text = || scalar(value);
    let switch = || input::yes_or_no(&text()?).map_err(anyhow::Error::msg).map(Some);
    match key {
        "title" => given.title = Some(text()?),
        "description" => given.description = Some(text()?),
        "criteria" => given.criteria = list(value)?,
        "reward" => given.reward = Some(parse_gen(&text()?)?),
        "issue" => given.issue = Some(parse_issue(&text()?)?),
        "source" => given.source = Some(text()?),
        "evidence" => given.evidence = Some(input::evidence_kind(&text()?).map_err(anyhow::Error::msg)?),
        "deadline" => given.deadline = Some(input::deadline(&text()?).map_err(anyhow::Error::msg)?),
        "assignee" => given.assignee = Some(parse_address(&text()?)?),
        "revisions" => {
            given.revisions = Some(text()?.trim().parse().ok().context("Give a small whole number.")?)
        }
        "stake" => given.stake = Some(input::percent(&text()?).map_err(anyhow::Error::msg)?),
        "claim_length" => given.claim_length = Some(input::length(&text()?).map_err(anyhow::Error::msg)?),
        "dispute_window" => given.dispute_window = Some(input::length(&text()?).map_err(anyhow::Error::msg)?),
        "jurors" => {
            given.jurors =
                list(value)?.join(",").split_terminator(',').map(parse_address).collect::<Result<_, _>>()?
        }
        "graded" => given.graded = switch()?,
        "must_be_merged" => given.must_be_merged = switch()?,
        "checks_must_pass" => given.checks_must_pass = switch()?,
        "prove_authorship" => given.prove_authorship = switch()?,
        "reopen_on_rejection" => given.reopen_on_rejection = switch()?,
        "track_record_bonus" => given.track_record_bonus = switch()?,
        _ => bail!("There is no such term. The keys are the flags of `proofworks open --help`."),
    }
    Ok(())
}

fn set_part(part: &mut Part, key: &str, value: &DeValue<'_>) -> Result<()> {
    match key {
        "title" => part.title = scalar(value)?,
        "criteria" => part.criteria = lines(&list(value)?),
        "share" | "amount" if part.share.is_some() => bail!("Give a share or an amount, not both."),
        "share" => {
            part.share = Some(Share::Percent(input::percent(&scalar(value)?).map_err(anyhow::Error::msg)?))
        }
        "amount" => part.share = Some(Share::Amount(parse_gen(&scalar(value)?)?)),
        _ => bail!(
            "A milestone has a title, criteria, and a share or an amount. The case's own terms go above the first [[milestone]]."
        ),
    }
    Ok(())
}

fn scalar(value: &DeValue<'_>) -> Result<String> {
    Ok(match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) if number.radix() == 10 => number.as_str().into(),
        DeValue::Float(number) => number.as_str().into(),
        DeValue::Boolean(switch) => switch.to_string(),
        DeValue::Datetime(time) => time.to_string(),
        _ => bail!("Give one value, in quotes."),
    })
}

fn list(value: &DeValue<'_>) -> Result<Vec<String>> {
    match value {
        DeValue::Array(items) => items.iter().map(|item| scalar(item.get_ref())).collect(),
        one => Ok(vec![scalar(one)?]),
    }
}

#[cfg(test)]
mod tests {
    use escrow::{Terms, Wei};

    use super::*;

    const PLAIN: &str = "title = \"Café menu\"\nreward = \"1.1\"\ncriteria = \"\"\"\nIt loads\nIt prints\n\"\"\"\n\
        deadline = \"2027-01-31\"\nmust_be_merged = true\n\n[[milestone]]\ntitle = \"All\"\nshare = 100\n";

    fn terms(bytes: &[u8]) -> (Terms, Wei) {
        parse(bytes).unwrap().resolve(0).unwrap()
    }

    #[test]
    fn every_way_of_saving_the_same_terms_gives_the_same_case() {
        let expected = terms(PLAIN.as_bytes());
        assert_eq!(
            (expected.0.criteria.as_str(), expected.1),
            ("It loads\nIt prints", 1_100_000_000_000_000_000)
        );
        let edits = [
            ("\n", "\r\n"),
            ("\n", "\r"),
            ("title = \"C", "\u{feff}# A note\ntitle = \"C"),
            ("must_be", "assignee = \"\"\nmust_be"),
            (" = ", "\t=\t"),
            ("\"1.1\"", "1.1"),
            ("\"1.1\"", "'1,1 GEN'"),
            ("\"2027-01-31\"", "2027-01-31"),
            ("\"\"\"\nIt loads\nIt prints\n\"\"\"", "[\"It loads\", 'It prints',]"),
            ("must_be_merged = true", "Must-Be-Merged = \"Yes\""),
            ("share = 100\n", "share = \"100 %\""),
            ("share = 100", "share = 100 # all of it"),
            (
                "[[milestone]]\ntitle = \"All\"\nshare = 100",
                "milestones = [{ title = \"All\", share = 100 }]",
            ),
        ];
        for (from, to) in edits {
            assert!(PLAIN.contains(from));
            assert_eq!(terms(PLAIN.replace(from, to).as_bytes()), expected, "{to}");
        }
        let utf16: Vec<u8> = format!("\u{feff}{PLAIN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(terms(&utf16), expected);
    }

    #[test]
    fn jurors_are_a_list_or_written_as_for_the_flag() {
        let jurors = [1, 2, 3].map(client::Address::repeat_byte);
        let [a, b, c] = jurors;
        for value in [format!("['{a}', '{b}', '{c}']"), format!("'{a}, {b}, {c}'")] {
            assert_eq!(parse(format!("jurors = {value}").as_bytes()).unwrap().jurors, jurors);
        }
    }

    #[test]
    fn a_bare_decimal_keeps_all_its_digits() {
        assert_eq!(terms(b"reward = 1_000.000000000000000001").1, 1_000_000_000_000_000_000_001);
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        let deep = format!("criteria = {}", "[".repeat(10_000));
        let mistakes: [(&[u8], &str); 10] = [
            (b"title = 'a'\nrewrd = 1", "line 2, rewrd: There is no such term"),
            ("title = “a”".as_bytes(), "straight quotes"),
            (b"\nreward = 1,5", "line 2 (`reward = 1,5`)"),
            (b" \r\n", "empty"),
            ("title =\u{a0}'a'".as_bytes(), "no-break"),
            (b"reward = '1,500'", "line 1, reward"),
            (b"reward = 1\nReward = 2", "twice"),
            (b"[[milestone]]\ntitle = 'a'\nreward = 1", "above the first"),
            (b"title = 'Caf\xe9'", "UTF-8"),
            (deep.as_bytes(), "not TOML"),
        ];
        for (bytes, expected) in mistakes {
            let message = format!("{:#}", parse(bytes).unwrap_err());
            assert!(message.contains(expected), "{message}");
        }
    }
}
