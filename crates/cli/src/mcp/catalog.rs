//! The tools as they are listed, and which one takes each action.

use escrow::ActionKind;
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use rmcp::schemars::JsonSchema;

use super::arguments::{
    Agreement, Amendment, Answer, Challenge, Flag, Gist, Login, Nothing, OnCase, OnEntry, Reading, Team,
    Wanted, Work, WorkOrEntry,
};

fn tool<Arguments: JsonSchema + 'static>(
    name: &'static str,
    reads_only: bool,
    description: &'static str,
) -> Tool {
    Tool::new(name, description, JsonObject::new())
        .with_input_schema::<Arguments>()
        .annotate(ToolAnnotations::new().read_only(reads_only))
}

pub(super) fn tools(has_key: bool) -> Vec<Tool> {
    let mut tools = vec![
        tool::<Wanted>(
            "find_work",
            true,
            "List the cases that this account could enter, with their rewards and how many entries each has. While descriptions_unread is above 0, the same query again searches more descriptions.",
        ),
        tool::<Reading>(
            "get_manifest",
            true,
            "Read a case: criteria, evidence wanted, stake, each entry with its status, verdict and hearings, where it stands, the actions open to this account and its next step. If it gives an authorship_line, put that line in the pull request's description. A large case is cut to fit, and says so in cut and next_offset: ask for one milestone or entry, or for the next entries.",
        ),
        tool::<WorkOrEntry>(
            "check_evidence",
            true,
            "See, for free, what the judge would read and which facts would fail and whether the contract would refuse the work. With no url or text it reads an entry.",
        ),
    ];
    if has_key {
        tools.extend([
            tool::<Nothing>("get_account", true, "This account's address, balance, credit, record, teammates and remaining spend limit."),
            tool::<OnCase>("claim", false, "Say that this account is working on a case. It puts up any required stake, which is lost if the claim lapses with no entry or a rejection stands on an open bounty."),
            tool::<OnCase>("drop", false, "Give up this account's claim."),
            tool::<OnCase>("release", false, "End the case's claims that have run out or are no longer needed, which frees a stake that is due back."),
            tool::<Work>("submit", false, "Enter work, or a revision of it. Where it must be merged the entry follows the pull request, so later pushes need no call. Elsewhere it is pinned at its present commit."),
            tool::<OnEntry>("record", false, "Have the validators note an entry's merge, new commits or closing, without judging it."),
            tool::<OnEntry>("evaluate", false, "Have the validators judge an entry."),
            tool::<OnEntry>("finalize", false, "Settle an entry's verdict and withdraw the pay. While the dispute window is open, this accepts the verdict and gives up this account's appeal. In a hearing whose votes wait only for this account, it passes, and they rule."),
            tool::<OnEntry>("unsubmit", false, "End this account's entry. That accepts any rejection of it, and gives up any pay that it was to get."),
            tool::<Challenge>("appeal", false, "Take the verdict on this account's entry to the jurors. It takes the bond that the manifest's action gives as its value, which is lost unless the payout rises."),
            tool::<Flag>("flag", false, "Take the verdict on someone else's entry to the jurors, with a bond that is lost unless the payout moves that way."),
            tool::<Challenge>("escalate", false, "Take this account's entry to the jurors when no verdict comes, or when the project took the work without merging it. It takes a bond, except in a hire."),
            tool::<Agreement>("agree", false, "Name the percentage of the reward that this account would settle for, or take that back. It settles at once, and for good, when the funders name the same."),
            tool::<Amendment>("amend", false, "In a hire, agree to the manifest's amendment, decline it, or propose other terms. New terms hold once the worker and every funder agree."),
            tool::<Team>("set_team", false, "Share this account's pay, after claiming and before submitting. The members can only be this account and the teammates that get_account lists."),
            tool::<OnCase>("cancel", false, "Agree to the funder's cancellation, which ends this account's claim, or complete a cancellation that is due."),
            tool::<OnEntry>("refund", false, "In a hire, give up an entry that has had no verdict for 14 days. The funders get the reward back, and this account its stake."),
            tool::<Answer>("answer", false, "Give the jurors this account's side in an entry's hearing, or pass. It takes no bond, and can be done once. Read the hearing's statements in the manifest first."),
            tool::<OnEntry>("draw", false, "Seat a hearing's jurors, or replace silent ones, from the time that the hearing's next_draw gives. The drand beacon picks them, whoever sends this."),
            tool::<Login>("get_link_text", true, "What a GitHub account's public gist must say to have its pay sent to this account, and what is held for it."),
            tool::<Gist>("link", false, "Link a GitHub account by its gist, and collect the pay that is held for it."),
            tool::<Nothing>("withdraw", false, "Move this account's credit, in this contract and any earlier one, into its balance."),
        ]);
    }
    tools
}

/// `None` for what only funders and jurors do. In a funder's hands some of a worker's actions give escrow away, which
/// the spend limit would not count.
pub(super) fn for_action(kind: ActionKind, is_funder: bool) -> Option<&'static str> {
    use ActionKind::*;
    Some(match kind {
        Fund | Leave | Extend | ExtendMilestone | Tip | Vote | Award | Reset => return None,
        Agree | Amend | SetTeam | Cancel | RefundStuck if is_funder => return None,
        Claim => "claim",
        Drop => "drop",
        Release => "release",
        Cancel => "cancel",
        Amend => "amend",
        SetTeam => "set_team",
        Submit | Resubmit => "submit",
        WithdrawSubmission => "unsubmit",
        Record => "record",
        Evaluate => "evaluate",
        Finalize => "finalize",
        Appeal => "appeal",
        Flag => "flag",
        Escalate => "escalate",
        Answer => "answer",
        Draw => "draw",
        Agree => "agree",
        RefundStuck => "refund",
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tool_that_an_action_names_is_listed() {
        let listed = tools(true);
        for name in ActionKind::ALL.iter().filter_map(|kind| for_action(*kind, false)) {
            assert!(listed.iter().any(|tool| tool.name == name), "{name}");
        }
    }
}
