//! The TOML terms file. Its keys are the flags' names. Numbers are read from their own digits,
//! so an amount never passes through floating point.

use normalize::text::trim;
use toml::de::{DeTable, DeValue};

use super::edits::Edit;
use super::given::{Given, Milestone, Share, Source, criteria_text};
use crate::input;

type Result<T> = std::result::Result<T, String>;

/// Reads a terms file. An error names its line.
pub fn from_toml(text: &str) -> Result<Given> {
    if trim(text).is_empty() {
        return Err("The file is empty.".into());
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let table = DeTable::parse(&text).map_err(|error| {
        let (number, line) = line_at(&text, error.span().map_or(0, |span| span.start));
        let hint = hint_for(line);
        format!(
            "line {number} (`{}`) is not TOML: {}.{hint}",
            normalize::text::cut(line.trim(), 60),
            error.message()
        )
    })?;

    let mut given = Given::default();
    each_entry(&text, table.get_ref(), |key, value| match (key, value) {
        ("milestone" | "milestones" | "add_milestone", DeValue::Array(tables)) => {
            tables.iter().try_for_each(|table| {
                let DeValue::Table(table) = table.get_ref() else {
                    return Err("Start each milestone with [[milestone]].".into());
                };
                let mut milestone = Milestone::default();
                each_entry(&text, table, |key, value| set_milestone(&mut milestone, key, value))?;
                if key == "add_milestone" { &mut given.added } else { &mut given.milestones }.push(milestone);
                Ok(())
            })
        }
        ("milestone" | "milestones", _) => {
            Err("Start each milestone with [[milestone]], in double brackets.".into())
        }
        ("add_milestone", _) => Err("Start it with [[add_milestone]], in double brackets.".into()),
        // A template's field that was left blank.
        (_, DeValue::String(text)) if text.trim().is_empty() && key != "description" => Ok(()),
        _ => set(&mut given, key, value),
    })?;
    if given.issue.is_some() && given.source.is_some() {
        return Err("Give an issue or a source, not both.".into());
    }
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
            Err("It is given twice.".into())
        } else {
            visit(&name, value.get_ref())
        };
        visited
            .map_err(|why| format!("line {}, {}: {why}", line_at(text, key.span().start).0, key.get_ref()))?;
        seen.push(name);
    }
    Ok(())
}

fn line_at(text: &str, offset: usize) -> (usize, &str) {
    let index = text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
    (index + 1, text.lines().nth(index).unwrap_or_default())
}

pub(super) fn set(given: &mut Given, key: &str, value: &DeValue<'_>) -> Result<()> {
    let text = || scalar(value);
    let switch = || input::yes_or_no(&text()?).map(Some);
    match key {
        "title" => given.title = Some(text()?),
        "description" => given.description = Some(text()?),
        "criteria" => given.criteria = criteria_text(&list(value)?),
        "reward" => given.reward = Some(input::amount(&text()?)?),
        "issue" => given.issue = Some(Source::issue_link(&text()?)?),
        "source" => given.source = Some(Source::read(&text()?)?),
        "repo" => given.repo = Some(input::repository(&text()?)?),
        "any_repo" => given.any_repo = switch()?,
        "branch" => given.branch = Some(text()?),
        "evidence" => given.evidence = Some(input::evidence_kind(&text()?)?),
        "milestone_evidence" => given.edits.extend(edits(value, Edit::evidence)?),
        "due" => given.edits.extend(edits(value, Edit::due)?),
        "deadline" => given.deadline = Some(input::deadline(&text()?)?),
        "assignee" => given.assignee = Some(input::address(&text()?)?),
        "revisions" => given.revisions = Some(input::small_number(&text()?)?),
        "stake" => given.stake = Some(input::percent(&text()?)?),
        "claim_length" => given.claim_length = Some(input::length(&text()?)?),
        "dispute_window" => given.dispute_window = Some(input::length(&text()?)?),
        "jurors" => given.jurors = input::addresses(&list(value)?.join(","))?,
        "graded" => given.graded = switch()?,
        "must_be_merged" => given.must_be_merged = switch()?,
        "checks_must_pass" => given.checks_must_pass = switch()?,
        "check" | "checks" => given.checks.extend(list(value)?),
        "prove_authorship" => given.prove_authorship = switch()?,
        "reopen_on_rejection" => given.reopen_on_rejection = switch()?,
        "track_record_bonus" => given.track_record_bonus = switch()?,
        _ => return Err("There is no such term. The keys are the flags of `proofworks open --help`.".into()),
    }
    Ok(())
}

fn set_milestone(milestone: &mut Milestone, key: &str, value: &DeValue<'_>) -> Result<()> {
    match key {
        "title" => milestone.title = scalar(value)?,
        "criteria" => milestone.criteria = criteria_text(&list(value)?).unwrap_or_default(),
        "share" | "amount" if milestone.share.is_some() => return Err("Give a share or an amount, not both.".into()),
        "share" => {
            milestone.share = Some(Share::Percent(input::percent(&scalar(value)?)?))
        }
        "amount" => milestone.share = Some(Share::Amount(input::amount(&scalar(value)?)?)),
        "evidence" | "due" | "due_date" if trim(&scalar(value)?).is_empty() => {}
        "evidence" => milestone.evidence = Some(input::evidence_kind(&scalar(value)?)?),
        "due" | "due_date" => milestone.due = Some(input::deadline(&scalar(value)?)?),
        _ => return Err("A milestone has a title, criteria, a share or an amount, and perhaps evidence and due. The case's own terms go above the first [[milestone]].".into()),
    }
    Ok(())
}

fn edits(value: &DeValue<'_>, read: fn(&str) -> Result<Edit>) -> Result<Vec<Edit>> {
    list(value)?.iter().map(|text| read(text)).collect()
}

fn scalar(value: &DeValue<'_>) -> Result<String> {
    Ok(match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) if number.radix() == 10 => number.as_str().into(),
        DeValue::Float(number) => number.as_str().into(),
        DeValue::Boolean(switch) => switch.to_string(),
        DeValue::Datetime(time) => time.to_string(),
        _ => return Err("Give one value, in quotes.".into()),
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
        deadline = \"2027-01-31\"\nmust_be_merged = true\n\n[[milestone]]\ntitle = \"All\"\ncriteria = \"Done\"\nshare = 100\n";

    fn terms(text: &str) -> (Terms, Wei) {
        let case = from_toml(text).unwrap().read(crate::examples::CREATOR, 0).unwrap();
        (case.terms.clone(), case.reward())
    }

    #[test]
    fn every_way_of_saving_the_same_terms_gives_the_same_case() {
        let expected = terms(PLAIN);
        assert_eq!(
            (expected.0.criteria.as_str(), expected.1),
            ("It loads\nIt prints", 1_100_000_000_000_000_000)
        );
        let edits = [
            ("\n", "\r\n"),
            ("\n", "\r"),
            ("title = \"C", "# A note\ntitle = \"C"),
            ("must_be", "assignee = \"\"\nmust_be"),
            (" = ", "\t=\t"),
            ("\"1.1\"", "1.1"),
            ("\"1.1\"", "'1,1 GEN'"),
            ("\"2027-01-31\"", "2027-01-31"),
            ("\"\"\"\nIt loads\nIt prints\n\"\"\"", "[\"It loads\", 'It prints',]"),
            ("must_be_merged = true", "Must-Be-Merged = \"Yes\""),
            ("share = 100\n", "share = \"100 %\""),
            ("share = 100", "share = 100 # all of it"),
            ("share = 100", "share = '100.00%'"),
            (
                "[[milestone]]\ntitle = \"All\"\ncriteria = \"Done\"\nshare = 100",
                "milestones = [{ title = \"All\", criteria = \"Done\", share = 100 }]",
            ),
        ];
        for (from, to) in edits {
            assert!(PLAIN.contains(from));
            assert_eq!(terms(&PLAIN.replace(from, to)), expected, "{to}");
        }
    }

    #[test]
    fn jurors_are_a_list_or_written_as_for_the_flag() {
        let jurors = [1, 2, 3].map(alloy_primitives::Address::repeat_byte);
        let [a, b, c] = jurors;
        for value in [format!("['{a}', '{b}', '{c}']"), format!("'{a}, {b}, {c}'")] {
            assert_eq!(from_toml(&format!("jurors = {value}")).unwrap().jurors, jurors);
        }
    }

    #[test]
    fn a_bare_decimal_keeps_all_its_digits() {
        assert_eq!(
            from_toml("reward = 1_000.000000000000000001").unwrap().reward,
            Some(1_000_000_000_000_000_000_001)
        );
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        let deep = format!("criteria = {}", "[".repeat(10_000));
        let mistakes: [(&str, &str); 9] = [
            ("title = 'a'\nrewrd = 1", "line 2, rewrd: There is no such term"),
            ("title = “a”", "straight quotes"),
            ("\nreward = 1,5", "line 2 (`reward = 1,5`)"),
            (" \r\n", "empty"),
            ("title =\u{a0}'a'", "no-break"),
            ("reward = '1,500'", "line 1, reward"),
            ("reward = 1\nReward = 2", "twice"),
            ("[[milestone]]\ntitle = 'a'\nreward = 1", "above the first"),
            (&deep, "not TOML"),
        ];
        for (text, expected) in mistakes {
            let message = from_toml(text).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn a_file_names_the_repository_and_its_branch() {
        let (terms, _) = terms(&format!("repo = 'git@github.com:Octo/App.git'\nbranch = 2.10\n{PLAIN}"));
        assert_eq!((&*terms.repository, &*terms.branch), ("octo/app", "2.10"));
    }
}
