//! What is wrong with terms, field by field.

use std::fmt;

use escrow::{Field, Refusal, Terms};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problems {
    /// Text that could not be read, or values that contradict each other.
    pub(super) unreadable: Vec<(Field, String)>,
    /// What the rules say of the rest.
    pub(super) refused: Vec<(Field, Refusal)>,
}

impl Problems {
    /// The value that was read. A failure is noted against the field, so that the others can still be checked.
    pub fn note<T>(&mut self, field: Field, reading: Result<T, String>) -> Option<T> {
        reading.map_err(|why| self.unreadable.push((field, why))).ok()
    }

    /// The terms, if neither their reading nor the rules' check found anything wrong.
    pub(super) fn or_checked(mut self, checked: Result<Terms, Vec<(Field, Refusal)>>) -> Result<Terms, Self> {
        match checked {
            Ok(terms) if self.unreadable.is_empty() => return Ok(terms),
            checked => self.refused = checked.err().unwrap_or_default(),
        }
        // Shares that could not be read have no sum to find fault with.
        if self.unreadable.iter().any(|(field, _)| matches!(field, Field::MilestoneShare(_))) {
            self.refused.retain(|(field, _)| *field != Field::Milestones);
        }
        Err(self)
    }

    /// The one problem to show beside a field.
    pub fn of(&self, field: Field) -> Option<String> {
        let unreadable = self.unreadable.iter().find(|(own, _)| *own == field).map(|(_, why)| why.clone());
        let refused = self.refused.iter().find(|(own, _)| *own == field);
        unreadable.or(refused.map(|(_, refusal)| refusal.sentence().into()))
    }

    /// What the contract would answer, if the terms could be read well enough to ask it.
    pub fn refusal(&self) -> Option<Refusal> {
        self.refused.first().filter(|_| self.unreadable.is_empty()).map(|(_, refusal)| *refusal)
    }
}

/// Without fields to tie them to, refusals of the stand-ins for unreadable values would only mislead.
impl fmt::Display for Problems {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sentences: Vec<String> = self.unreadable.iter().map(|(_, why)| why.clone()).collect();
        if sentences.is_empty() {
            sentences.extend(self.refused.iter().map(|(field, refusal)| match (field, refusal) {
                (Field::MilestoneDue(index), Refusal::InvalidDueDate | Refusal::DueAfterDeadline) => {
                    format!("Milestone {}: {refusal}", index + 1)
                }
                _ => refusal.to_string(),
            }));
        }
        sentences.dedup();
        formatter.write_str(&sentences.join(" "))
    }
}

impl std::error::Error for Problems {}
