//! What happens in each sample case.

use alloy_primitives::{Address, address};
use escrow::limits::DAY;
use escrow::{Action, CaseId, Command, EvidenceKind, Grading, MilestoneTerms, Proof, SourceKind, Terms, Wei};

use super::story::Story;
use crate::sample_repository::lantern::{self as repo, Issue, NEWCOMER, Pull, REGULAR, RIVAL};
use crate::sample_repository::{BRANCH, REPOSITORY, REPOSITORY_ID, gist_link};

// Nobody has the keys to these.
pub(super) const MAINTAINER: Address = address!("0x5a3b1e00c4d27f6819e0b7a45c3d92f1608e71a1");
const SPONSOR: Address = address!("0x5a3b1e009b46e1d05f7c2a8834be60d7c19f42b2");
const WRITER: Address = address!("0x5a3b1e0073d0b5e92a1f48c6e6b3057d9a4c8fe5");

const TENTH: Wei = 10u128.pow(17);
const GEN: Wei = 10 * TENTH;

type Done = Result<(), String>;

pub(super) fn play(story: &mut Story<'_>) -> Done {
    [paid, with_milestones, graded].into_iter().try_for_each(|case| case(story))?;
    let rejected = rejected(story)?;
    [claimed, submitted, open, race].into_iter().try_for_each(|case| case(story))?;
    appeal(story, rejected)
}

/// A merge bounty.
fn for_issue(issue: &Issue, criteria: &str) -> Terms {
    Terms {
        title: issue.title.into(),
        description: issue.body.into(),
        criteria: criteria.into(),
        source: SourceKind::Issue,
        source_url: issue.link(),
        source_text: Some(escrow::PinnedIssue { title: issue.title.into(), body: String::new() }),
        repository: REPOSITORY.into(),
        repository_id: Some(REPOSITORY_ID),
        branch: BRANCH.into(),
        must_be_merged: true,
        ..Terms::default()
    }
}

fn milestone(title: &str, criteria: &str, share: u128) -> MilestoneTerms {
    MilestoneTerms::new(title.into(), criteria.into(), share)
}

fn submit(pull: &Pull) -> Action {
    Action::Submit(Proof { url: pull.link(), text: String::new() })
}

fn deliver(
    story: &mut Story<'_>,
    worker: Address,
    case: CaseId,
    milestone: Option<u32>,
    work: Action,
) -> Done {
    story.act(worker, case, milestone, work)?;
    story.act(worker, case, milestone, Action::Evaluate)
}

fn paid(story: &mut Story<'_>) -> Done {
    let criteria =
        "- The diff touches src/color.rs\n- The diff adds \"NO_COLOR\"\n- The diff touches tests/color.rs";
    let case = story.open(130, MAINTAINER, 25 * TENTH, for_issue(&repo::NO_COLOR, criteria))?;
    deliver(story, REGULAR, case, None, submit(&repo::NO_COLOR_FIX))?;
    story.act(MAINTAINER, case, None, Action::Finalize)?;
    story.pay(SPONSOR, case, Action::Tip, 2 * TENTH)?;
    story.send(REGULAR, &Command::Withdraw, 0).map(drop)
}

fn with_milestones(story: &mut Story<'_>) -> Done {
    let milestones = vec![
        milestone("JSON lines", "- The diff touches src/export/json.rs", 30),
        milestone(
            "CSV",
            "- The diff touches src/export/csv.rs\n- The diff adds \"fn quote\"\n- The diff touches tests/csv.rs",
            40,
        ),
        milestone("Manual page", "- The diff touches docs/export.md", 30),
    ];
    let description = format!(
        "{}\n\nThe pay for the first milestone is held until its author links their account. To try that, link {}, \
         a sample gist that names whoever sends it.",
        repo::EXPORT.body,
        gist_link()
    );
    let terms = Terms { description, milestones, claim_length: 30 * DAY, ..for_issue(&repo::EXPORT, "") };
    let case = story.open(101, MAINTAINER, 12 * GEN, terms)?;
    story.act(REGULAR, case, None, Action::Claim)?;
    deliver(story, MAINTAINER, case, Some(1), submit(&repo::EXPORT_JSON))?;
    story.act(MAINTAINER, case, Some(1), Action::Finalize)?;
    deliver(story, REGULAR, case, Some(2), submit(&repo::EXPORT_CSV))?;
    story.act(MAINTAINER, case, Some(2), Action::Finalize)?;
    story.act(REGULAR, case, Some(2), Action::Finalize)
}

fn graded(story: &mut Story<'_>) -> Done {
    let quick_start = "- The text must mention \"cargo install\"\n- The text must mention \"lantern app.log\"\n\
        - The text must mention \"--follow\"\n- The text must mention \"--level\"\n- The text must mention \"Windows\"";
    let terms = Terms {
        title: "Write Lantern's getting-started guide".into(),
        description: "Two short pages for someone who has never used a log viewer.".into(),
        evidence: EvidenceKind::Text,
        grading: Grading::Graded,
        milestones: vec![
            milestone("Quick start", quick_start, 60),
            milestone("Troubleshooting", "- The text must mention \"permission denied\"", 40),
        ],
        ..Terms::default()
    };
    let case = story.open(74, SPONSOR, 6 * GEN, terms.assigned_to(Some(WRITER)))?;
    let text = "Install it with `cargo install lantern`. Open a file with `lantern app.log`, add --follow to \
        keep reading as it grows, and --level warn to hide the chatter. Press q to leave.";
    deliver(story, WRITER, case, Some(1), Action::Submit(Proof { url: String::new(), text: text.into() }))?;
    story.act(SPONSOR, case, Some(1), Action::Finalize)?;
    story.act(WRITER, case, Some(1), Action::Finalize)
}

fn rejected(story: &mut Story<'_>) -> Result<CaseId, String> {
    let criteria =
        "- The diff touches src/follow.rs\n- The diff adds \"fn reopen\"\n- The diff touches tests/follow.rs";
    let case = story.open(24, MAINTAINER, 4 * GEN, for_issue(&repo::ROTATION, criteria))?;
    deliver(story, NEWCOMER, case, None, submit(&repo::ROTATION_FIX))?;
    Ok(case)
}

/// A hearing ends by its date, so this one opens last, and a stored sandbox keeps it as long as it can.
fn appeal(story: &mut Story<'_>, case: CaseId) -> Done {
    story.time = story.now - 10 * 60;
    let grounds =
        "The test is there. It is in src/follow.rs, beside the code, like this project's other unit tests.";
    story.pay(NEWCOMER, case, Action::Appeal { grounds: grounds.into() }, 4 * TENTH)?;
    let text = "I merged it, and the fix works. But I asked for a test in tests/follow.rs because only a test \
        that renames a real file shows that rotation is handled, and the unit test does not do that.";
    story.act(MAINTAINER, case, None, Action::Answer { text: text.into() })
}

fn claimed(story: &mut Story<'_>) -> Done {
    let criteria = "- The diff touches src/source.rs\n- The diff adds \"GzDecoder\"";
    let terms =
        Terms { stake_percent: 10, deadline: Some(story.now + 12 * DAY), ..for_issue(&repo::GZIP, criteria) };
    let case = story.open(21, MAINTAINER, 5 * GEN, terms)?;
    story.pay(SPONSOR, case, Action::Fund, 3 * GEN)?;
    story.pay(REGULAR, case, Action::Claim, 8 * TENTH)
}

fn submitted(story: &mut Story<'_>) -> Done {
    let criteria = "- The diff touches src/index.rs\n- The diff adds \"empty_file\"";
    let terms = Terms { must_be_merged: false, ..for_issue(&repo::EMPTY_FILE, criteria) };
    let case = story.open(9, MAINTAINER, 15 * TENTH, terms)?;
    story.act(NEWCOMER, case, None, submit(&repo::EMPTY_FILE_FIX))
}

fn open(story: &mut Story<'_>) -> Done {
    let criteria = "- The diff touches src/filter.rs\n- The diff adds \"since\"";
    let hint = format!("To try this sample, submit {} as the work.", repo::SINCE_FIX.link());
    let terms = Terms {
        description: format!("{}\n\n{hint}", repo::SINCE.body),
        // A merge bounty would pay the pull request's author, and not the visitor.
        must_be_merged: false,
        prove_authorship: false,
        deadline: Some(story.now + 21 * DAY),
        ..for_issue(&repo::SINCE, criteria)
    };
    story.open(7, MAINTAINER, 3 * GEN, terms).map(drop)
}

fn race(story: &mut Story<'_>) -> Done {
    let criteria =
        "- The diff touches src/view.rs\n- The diff adds \"fn wrap\"\n- The diff touches tests/wrap.rs";
    let case = story.open(6, MAINTAINER, 7 * GEN, for_issue(&repo::WRAP, criteria))?;
    story.is_before_review = true;
    story.act(RIVAL, case, None, submit(&repo::WRAP_BY_SCROLLING))?;
    story.act(NEWCOMER, case, None, submit(&repo::WRAP_BY_BYTES))?;
    story.act(REGULAR, case, None, submit(&repo::WRAP_BY_WORDS))?;
    story.is_before_review = false;
    story.act(RIVAL, case, None, Action::Record)?;
    story.act(REGULAR, case, None, Action::Evaluate)
}
