//! Changes to single milestones, laid over those that a case, a file or an issue's table has.

use escrow::{Case, EvidenceKind, Field, Wei, draw, percent_down};
use normalize::text::{parse_decimal, trim};

use super::given::{Given, Milestone, Share};
use super::problems::Problems;
use crate::format::{amount, counted};
use crate::input::{self, Deadline};

/// Milestones are counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Evidence(usize, EvidenceKind),
    Due(usize, Option<Deadline>),
}

impl Edit {
    /// Reads `2=url`.
    pub fn evidence(text: &str) -> Result<Self, String> {
        let (number, kind) = numbered(text).ok_or("Give the milestone's number and its kind, like 2=url.")?;
        Ok(Self::Evidence(number, input::evidence_kind(kind)?))
    }

    /// Reads `2=2027-01-31`, `2=14d` or `2=none`.
    pub fn due(text: &str) -> Result<Self, String> {
        let (number, when) =
            numbered(text).ok_or("Give the milestone's number and its date, like 2=2027-01-31 or 2=none.")?;
        let due = (!when.eq_ignore_ascii_case("none")).then(|| input::deadline(when));
        Ok(Self::Due(number, due.transpose()?))
    }
}

fn numbered(text: &str) -> Option<(usize, &str)> {
    let (number, value) = text.split_once('=')?;
    Some((parse_decimal(trim(number))?.try_into().ok().filter(|number| *number > 0)?, trim(value)))
}

impl Given {
    /// The milestones with the edits made. Of two edits to one term, the later holds.
    pub(super) fn edited_milestones(&self, problems: &mut Problems) -> Vec<Milestone> {
        let mut milestones = self.milestones.clone();
        if !self.added.is_empty() {
            let why =
                "Only an amendment adds a milestone. Give a new case all of its milestones in the same way.";
            problems.unreadable.push((Field::Milestones, why.into()));
        }
        for edit in &self.edits {
            let (Edit::Evidence(number, _) | Edit::Due(number, _)) = *edit;
            match (number.checked_sub(1).and_then(|index| milestones.get_mut(index)), *edit) {
                (Some(own), Edit::Evidence(_, kind)) => own.evidence = Some(kind),
                (Some(own), Edit::Due(_, due)) => own.due = due,
                (None, _) => {
                    let has = counted(self.milestones.len() as _, "milestone");
                    let why = format!("There is no milestone {number}: these terms have {has}.");
                    problems.unreadable.push((Field::Milestones, why));
                }
            }
        }
        milestones
    }

    /// Appends the `added` milestones to the case's own. Their money comes from the unsettled ones in proportion,
    /// as added funds go to them, so every share becomes an amount.
    pub(super) fn make_room(&mut self, case: &Case) -> Result<(), String> {
        let mut added = std::mem::take(&mut self.added);
        if case.terms.is_plain() {
            return Err("This case has no milestones to add to. Give all that it is to have.".into());
        }
        let mut taken: Wei = 0;
        for own in &mut added {
            let wei = match own.share {
                Some(Share::Percent(percent)) => percent_down(case.reward(), percent),
                Some(Share::Amount(wei)) => wei,
                None => return Err(format!("The milestone \"{}\" needs a share or an amount.", own.title)),
            };
            (own.share, taken) = (Some(Share::Amount(wei)), taken.saturating_add(wei));
        }
        if taken >= case.held() {
            let held = amount(case.held());
            return Err(format!(
                "The unsettled milestones hold {held}, and must keep some of it. Add funds first."
            ));
        }
        let held: Vec<Wei> = case.milestones.iter().map(escrow::Milestone::held).collect();
        for ((own, stored), part) in self.milestones.iter_mut().zip(&case.milestones).zip(draw(taken, &held))
        {
            own.share = Some(Share::Amount(stored.amount - part));
        }
        self.milestones.append(&mut added);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use escrow::{Action, Terms};
    use simulator::{DAY, GEN, START};

    use super::*;
    use crate::examples::{CREATOR, Example, WORKER, grant, submit};
    use crate::format::utc;
    use crate::terms::{changes, from_toml};

    fn amended(example: &Example, given: &str) -> Result<Terms, String> {
        from_toml(given)?.amend(&example.case(), example.now()).map_err(|problems| problems.to_string())
    }

    fn changed(example: &Example, given: &str) -> Vec<String> {
        let new = amended(example, given).unwrap();
        changes(&example.case().terms, &new, utc).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn a_milestone_is_given_its_terms_in_its_table_or_by_its_number() {
        let read = |above: &str, within: &str| {
            let text = format!(
                "title = 'Grant'\nreward = 1\nassignee = '{WORKER}'\n{above}\n\
                 [[milestone]]\ntitle = 'A'\ncriteria = 'Done'\nshare = 100\n{within}"
            );
            let own = from_toml(&text).unwrap().read(CREATOR, START).unwrap().case.terms.milestones.remove(0);
            (own.evidence, own.due)
        };
        let expected = (Some(EvidenceKind::Url), Some(START + 14 * DAY));
        assert_eq!(read("", "evidence = 'url'\ndue = '14d'"), expected);
        assert_eq!(read("milestone_evidence = '1=URL'\ndue = [' 1 = 2 weeks ']", "due = '1d'"), expected);
        assert_eq!(read("due = '1=none'", "evidence = ''\nDue-Date = '1d'"), (None, None));
    }

    #[test]
    fn an_amendment_changes_only_the_terms_that_it_names_even_when_a_milestone_is_late() {
        let late = Example::open(grant()).wait(3 * DAY);
        assert_eq!(changed(&late, "title = 'New'"), ["Title: Say done → New"]);
        assert_eq!(
            changed(&late, "due = '1=none'\nmilestone_evidence = '2=pr'"),
            [
                &format!("Milestone 1 due date: {} → none", utc(START + 2 * DAY)),
                "Milestone 2 evidence: A web page → A pull request"
            ]
        );
        let restated = "milestones = [{ title = 'First', criteria = 'It is done', share = 50 }, \
                        { title = 'Second', criteria = 'It is long', share = 50 }]";
        assert_eq!(changed(&late, restated), ["Milestone 2 criteria: It is done → It is long"]);
    }

    #[test]
    fn an_added_milestone_takes_what_was_added_to_the_reward_and_nothing_from_a_settled_one() {
        let example = Example::open(grant())
            .act(WORKER, Some(1), submit())
            .act(WORKER, Some(1), Action::Evaluate)
            .act(CREATOR, Some(1), Action::Finalize)
            .pay(CREATOR, 2 * GEN, Action::Fund);
        let given = "due = '3=9d'\n[[add_milestone]]\ntitle = 'Third'\ncriteria = 'More'\namount = 2";
        let amend = Action::Amend(Box::new(amended(&example, given).unwrap()));
        let case = example.act(CREATOR, None, amend.clone()).act(WORKER, None, amend).case();
        assert_eq!(Vec::from_iter(case.milestones.iter().map(|it| it.amount)), [5 * GEN, 5 * GEN, 2 * GEN]);
        assert_eq!(case.terms.milestones[2].due, Some(START + 9 * DAY));
    }

    #[test]
    fn a_mistake_is_named_with_its_milestone() {
        let example = Example::open(grant());
        for (given, expected) in [
            ("due = '3=1d'", "no milestone 3: these terms have 2 milestones"),
            ("due = '2027-03-01'", "like 2=2027-01-31"),
            ("due = '0=1d'", "like 2=2027-01-31"),
            ("milestone_evidence = '1=pdf'", "pr, issue, url or text"),
            ("due = '2=2001-01-01'", "Milestone 2: Set a due date in the future"),
            ("deadline = '1d'", "Milestone 1: A milestone cannot be due after"),
            ("[[add_milestone]]\ntitle = 'A'\ncriteria = 'B'\nshare = 100", "Add funds first"),
        ] {
            let message = amended(&example, given).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
    }
}
