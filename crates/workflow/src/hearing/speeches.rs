//! Who said what in a hearing.

use alloy_primitives::Address;
use escrow::{
    CaseFile, Challenge, ChallengeKind, Direction, EntryFile, EventKind, Hearing, StatementKind, Time,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Worker,
    Funder,
    /// Someone who flagged the verdict.
    Outsider,
    Juror,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Party {
    /// `None` for an author with no address, who cannot speak until they link one.
    pub account: Option<Address>,
    pub side: Side,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Said {
    /// `is_upheld` is known once the jurors have ruled.
    Grounds {
        challenge: Challenge,
        is_upheld: Option<bool>,
    },
    Answer,
    /// It is superseded once the juror has voted again.
    Vote {
        payout: u8,
        is_superseded: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Speech {
    pub by: Address,
    pub side: Side,
    pub at: Time,
    pub said: Said,
    /// In the speaker's words, so never to be trusted. Empty on an original deployment, which keeps none.
    pub text: String,
}

/// `Address::ZERO` stands for an author with no address.
pub(super) fn party(case: &CaseFile, account: Address) -> Party {
    let has_left = case.timeline.iter().any(|it| it.kind == EventKind::FunderLeft && it.by == Some(account));
    let side = if case.is_funder(account) || has_left { Side::Funder } else { Side::Worker };
    Party { account: Some(account).filter(|account| !account.is_zero()), side }
}

/// Oldest first.
pub(super) fn speeches(case: &CaseFile, entry: &EntryFile, hearing: &Hearing) -> Vec<Speech> {
    let grounds = |challenge: Challenge| {
        let side = match (challenge.kind, challenge.direction) {
            (ChallengeKind::Flag, _) => Side::Outsider,
            (ChallengeKind::Escalation, _) => Side::Worker,
            (ChallengeKind::Appeal, Direction::Down) => Side::Funder,
            (ChallengeKind::Appeal, Direction::Up) => party(case, challenge.by).side,
        };
        // An original deployment forgets the payout that was appealed.
        let is_comparable =
            hearing.challenged_payout.is_some() || challenge.kind == ChallengeKind::Escalation;
        let ruling = hearing.ruling.filter(|_| is_comparable);
        (side, Said::Grounds { challenge, is_upheld: ruling.map(|it| hearing.upholds(&challenge, it)) })
    };
    let vote = |payout, is_superseded| (Side::Juror, Said::Vote { payout, is_superseded });
    let statements = entry.statements_in(hearing);
    if statements.is_empty() {
        let challenges = hearing.challenges.iter().map(|it| (it.by, grounds(*it)));
        let votes = hearing.votes.iter().map(|it| (it.juror, vote(it.payout, false)));
        let wordless =
            |(by, (side, said))| Speech { by, side, at: hearing.opened_at, said, text: String::new() };
        return challenges.chain(votes).map(wordless).collect();
    }
    let mut challenges = hearing.challenges.clone();
    let speech = |(place, statement): (usize, &escrow::Statement)| {
        let by = statement.by;
        let (side, said) = match statement.kind {
            StatementKind::Grounds => {
                grounds(challenges.remove(challenges.iter().position(|it| it.by == by)?))
            }
            StatementKind::Answer => (party(case, by).side, Said::Answer),
            StatementKind::Reason => vote(
                statement.vote?,
                statements[place + 1..].iter().any(|it| it.by == by && it.vote.is_some()),
            ),
        };
        Some(Speech { by, side, at: statement.at, said, text: statement.text.clone() })
    };
    statements.iter().enumerate().filter_map(speech).collect()
}
