//! The commands that a comment can hold.

use escrow::Wei;
use normalize::text::{parse_decimal, trim};

use super::markdown::own_lines;
use crate::input::{self, Deadline};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Command {
    /// `None` for the workflow's reward.
    Bounty(Option<Wei>),
    Award(Awardee, u8),
    Tip(Wei),
    Extend(Deadline),
    Cancel,
    Answer(String),
    /// A gist's canonical link.
    Link(String),
    Attempt,
    /// Why it cannot be read.
    Unclear(Name, String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Awardee {
    /// `#12`, or a link.
    Pull(String),
    Author(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Name {
    Bounty,
    Award,
    Tip,
    Extend,
    Cancel,
    Answer,
    Link,
    Attempt,
}

impl Command {
    /// The command on a line of its own, if the comment has one.
    pub(super) fn find(comment: &str) -> Option<Self> {
        let mut commands = own_lines(comment).into_iter().filter_map(named);
        let (name, rest) = commands.next()?;
        if commands.next().is_some() {
            return Some(Self::Unclear(name, "Give one command in each comment.".into()));
        }
        // An answer runs on to the comment's end.
        let rest = if name == Name::Answer {
            &comment[rest.as_ptr().addr() - comment.as_ptr().addr()..]
        } else {
            rest
        };
        Some(read(name, trim(rest)).unwrap_or_else(|why| Self::Unclear(name, why)))
    }

    pub(super) fn name(&self) -> Name {
        match self {
            Self::Bounty(_) => Name::Bounty,
            Self::Award(..) => Name::Award,
            Self::Tip(_) => Name::Tip,
            Self::Extend(_) => Name::Extend,
            Self::Cancel => Name::Cancel,
            Self::Answer(_) => Name::Answer,
            Self::Link(_) => Name::Link,
            Self::Attempt => Name::Attempt,
            Self::Unclear(name, _) => *name,
        }
    }

    pub(super) fn needs_push_rights(&self) -> bool {
        !matches!(self.name(), Name::Link | Name::Attempt)
    }
}

fn named(line: &str) -> Option<(Name, &str)> {
    let line = trim(line).strip_prefix('/')?;
    let (word, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
    let name = match word.to_ascii_lowercase().trim_end_matches([':', '.', '!']) {
        "bounty" => Name::Bounty,
        "award" => Name::Award,
        "tip" => Name::Tip,
        "extend" => Name::Extend,
        "cancel" => Name::Cancel,
        "answer" => Name::Answer,
        "link" => Name::Link,
        "attempt" => Name::Attempt,
        _ => return None,
    };
    Some((name, rest))
}

fn read(name: Name, rest: &str) -> Result<Command, String> {
    let amount = |example| input::amount(rest).map_err(|why| format!("{why} For example: `{example}`."));
    Ok(match name {
        Name::Bounty if rest.is_empty() => Command::Bounty(None),
        Name::Bounty => Command::Bounty(Some(amount("/bounty 50")?)),
        Name::Tip => Command::Tip(amount("/tip 5")?),
        Name::Award => award(rest).ok_or(
            "Name the pull request or its author, and then any percentage: `/award #12`, `/award @octocat 60%`.",
        )?,
        Name::Extend => Command::Extend(input::deadline(rest)?),
        // More words could be a condition, and a cancellation cannot be undone.
        Name::Cancel if rest.is_empty() => Command::Cancel,
        Name::Cancel => return Err("Put `/cancel` alone on its line, and any reason below it.".into()),
        Name::Answer if rest.is_empty() => return Err("Write what the jurors should know after `/answer`.".into()),
        Name::Answer => Command::Answer(rest.into()),
        Name::Link => match normalize::parse_gist(rest) {
            Ok(id) => Command::Link(format!("https://gist.github.com/{id}")),
            Err(_) => return Err("Put the link to your gist after `/link`, on the same line.".into()),
        },
        Name::Attempt => Command::Attempt,
    })
}

fn award(rest: &str) -> Option<Command> {
    let (who, percent) = rest.split_once(char::is_whitespace).unwrap_or((rest, "100"));
    // A bare number could be meant as a percentage.
    let is_pull =
        who.strip_prefix('#').and_then(parse_decimal).is_some() || normalize::parse_pull(who).is_ok();
    let awardee = match is_pull {
        true => Awardee::Pull(who.into()),
        false => Awardee::Author(input::login(who.strip_prefix('@')?).ok()?),
    };
    Some(Command::Award(awardee, input::percent(percent).ok()?))
}

#[cfg(test)]
mod tests {
    use simulator::{DAY, GEN};

    use super::*;
    use crate::bounty::markdown::tests::hostile_texts;

    #[test]
    fn a_command_reads_the_same_however_it_is_typed() {
        for text in [
            "/bounty 1.5",
            "  /Bounty\u{a0}1,5 GEN \r\n",
            "Worth doing.\r\n/bounty: 1.5\r\nThanks!",
            "Hi\n\n/BOUNTY\t1.5gen",
        ] {
            assert_eq!(Command::find(text), Some(Command::Bounty(Some(GEN * 3 / 2))), "{text}");
        }
        let id = "a".repeat(32);
        for (text, command) in [
            ("/bounty", Command::Bounty(None)),
            ("/award #12", Command::Award(Awardee::Pull("#12".into()), 100)),
            ("/award @Octo-cat  60 %", Command::Award(Awardee::Author("Octo-cat".into()), 60)),
            ("/tip 2", Command::Tip(2 * GEN)),
            ("/extend 2 weeks", Command::Extend(Deadline::In(14 * DAY))),
            ("/cancel.\nWe dropped the feature.", Command::Cancel),
            ("No.\n/answer It breaks\n\nthe build.", Command::Answer("It breaks\n\nthe build.".into())),
            (
                &format!("/link <https://gist.github.com/me/{id}>"),
                Command::Link(format!("https://gist.github.com/{id}")),
            ),
            ("/attempt #7", Command::Attempt),
        ] {
            assert_eq!(Command::find(text), Some(command), "{text}");
        }
    }

    #[test]
    fn a_command_that_is_quoted_or_hidden_is_not_given() {
        for text in [
            "> /bounty 50",
            "> Someone wrote\n/bounty 50",
            "`/bounty 50`",
            "```\n/bounty 50\n```",
            "    /bounty 50",
            "<!--\n/bounty 50\n-->",
            "Hm <!--\n/bounty 50\n-->",
            "`a\n/bounty 50\n`",
            "- /bounty 50",
            "Try /bounty 50",
            "/bountyhunter 50",
        ] {
            assert_eq!(Command::find(text), None, "{text}");
        }
    }

    #[test]
    fn what_could_mean_two_things_spends_nothing() {
        for text in [
            "/bounty $50",
            "/bounty 1,000",
            "/bounty 5 or 6",
            "/tip",
            "/award 50",
            "/award #1 #2",
            "/cancel if late",
            "/tip 1\n/tip 1",
        ] {
            assert!(matches!(Command::find(text), Some(Command::Unclear(..))), "{text}");
        }
    }

    #[test]
    fn an_explanation_never_repeats_the_comment() {
        for (text, name) in
            hostile_texts().zip(["bounty", "award", "tip", "extend", "cancel", "link"].iter().cycle())
        {
            if let Some(Command::Unclear(_, why)) = Command::find(&format!("/{name} {text}")) {
                assert!(!why.contains("victim") && !why.contains("evil"), "{why}");
            }
        }
    }
}
