//! The actions open to an account, as the commands that take them.

use client::Address;
use console::style;
use escrow::{ActionKind, CaseFile, EvidenceKind, Offer, Time};
use workflow::format::{self, amount};
use workflow::wording::{self, Reader};

/// The command line, with capitals for what the user fills in.
pub(crate) fn command(case: &CaseFile, offer: &Offer) -> String {
    let evidence = case.terms.evidence_of(case.index_of(offer.milestone).unwrap_or(0));
    let work = if evidence == EvidenceKind::Text { " TEXT" } else { " LINK" };
    let own_name = offer.kind.name().to_lowercase();
    let (name, arguments) = match offer.kind {
        ActionKind::SetTeam => ("team", " ADDRESS=PERCENT..."),
        ActionKind::Submit | ActionKind::Resubmit => ("submit", work),
        ActionKind::WithdrawSubmission => ("unsubmit", ""),
        ActionKind::RefundStuck => ("refund", ""),
        ActionKind::Fund | ActionKind::Tip => (&own_name[..], " GEN"),
        ActionKind::Appeal | ActionKind::Flag | ActionKind::Escalate | ActionKind::Answer => {
            (&own_name[..], " --grounds TEXT")
        }
        ActionKind::Vote => ("vote", " PERCENT --reason TEXT"),
        ActionKind::Agree => ("agree", " PERCENT"),
        ActionKind::Award if offer.entry.is_none() => ("award", " LINK"),
        ActionKind::Extend | ActionKind::ExtendMilestone => ("extend", " WHEN"),
        ActionKind::Amend if case.amendment.is_some() => ("amend", " --agree"),
        ActionKind::Amend => ("amend", " FLAGS"),
        _ => (&own_name[..], ""),
    };
    let subject = match (offer.entry.filter(|_| !case.terms.is_hire()), offer.milestone) {
        (Some(entry), _) => format!(" --entry {entry}"),
        (None, Some(milestone)) => format!(" -m {milestone}"),
        (None, None) => String::new(),
    };
    format!("proofworks {name} {}{subject}{arguments}", case.id)
}

/// Those that are open now, or will be by waiting.
pub(crate) fn open<'a>(
    case: &CaseFile,
    offers: impl IntoIterator<Item = &'a Offer>,
    account: Address,
    now: Time,
) -> Vec<String> {
    let line = |offer: &Offer| {
        let mut remarks = vec![wording::action(case, *offer, Reader::in_utc(account, now)).label.to_owned()];
        remarks.extend((offer.kind == ActionKind::Answer).then(|| "or --pass".into()));
        remarks.extend(offer.opens_at.map(|at| format::relative(at, now)));
        remarks.extend((offer.value > 1).then(|| format!("needs {}", amount(offer.value))));
        format!("{:<46} {}", command(case, offer), style(remarks.join(", ")).dim())
    };
    offers.into_iter().filter(|offer| offer.refusal.is_none() || offer.opens_at.is_some()).map(line).collect()
}
