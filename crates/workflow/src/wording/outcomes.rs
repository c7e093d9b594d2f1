//! The money that a call leads to, as the rules rehearse it.

use alloy_primitives::Address;
use escrow::{Act, Action, CaseFile, Finalizing, Offer, Preview, Purpose, Purse, Time, Wei};

use super::reader::Reader;

/// The call that takes up an offer, on the terms as they are in the file.
pub(crate) fn act_of(case: &CaseFile, offer: &Offer, action: Action) -> Act {
    Act {
        case: case.id,
        milestone: offer.milestone,
        entry: offer.entry,
        revision: Some(case.revision),
        action,
    }
}

/// The stake that a call forfeits: `owner`'s, or anyone's.
pub(crate) fn forfeited(
    case: &CaseFile,
    act: &Act,
    caller: Address,
    owner: Option<Address>,
    now: Time,
) -> Wei {
    let lines = case.preview_call(act, caller, 0, now).lines.into_iter();
    lines
        .filter(|line| line.kind == Purpose::StakeForfeited && (owner.is_none() || line.from.owner == owner))
        .map(|line| line.amount)
        .sum()
}

/// What a call moves at once or, for an acceptance, an offer or an award, once that settles. `value` is a tip's.
pub fn preview_of(case: &CaseFile, act: &Act, value: Wei, reader: Reader) -> Preview {
    let Reader { account, now, .. } = reader;
    let Ok(offer) = case.offer_for(act, account, now) else { return Preview::default() };
    let entry = offer.entry.and_then(|number| case.entry(number));
    let agreement = |percent| match case.index_of(offer.milestone) {
        Ok(index) => case.preview_agreement(index, offer.entry, percent, now),
        Err(_) => Preview::default(),
    };
    match (&act.action, entry) {
        (Action::Award { percent, .. }, None) => to_unknown_author(agreement(*percent)),
        (Action::Award { percent, .. } | Action::Agree { payout: Some(percent) }, _) => agreement(*percent),
        (Action::Finalize, Some(entry)) if offer.finalizing == Some(Finalizing::Accepts) => {
            case.preview(entry.index(), offer.entry, entry.percent(), now)
        }
        _ => case.preview_call(act, account, value, offer.opens_at.unwrap_or(now)),
    }
}

/// The rules suppose that the staked worker delivers, but a pull request that nobody entered may be anyone's.
fn to_unknown_author(mut preview: Preview) -> Preview {
    for line in preview.lines.iter_mut().filter(|line| line.kind == Purpose::Pay) {
        line.to = Purse::Credit.of(Address::ZERO);
    }
    preview
}
