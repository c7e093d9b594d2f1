use std::collections::BTreeSet;

use alloy_primitives::Address;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use simulator::{GEN, START};
use workflow::terms::{CriteriaFrom, Drafted, Given};

use crate::{RESOLVES, drafted};

/// Pieces of issues. `@` becomes a word of its own, and only what is hidden has the word "hush".
const BLOCKS: &[&str] = &[
    "## Acceptance criteria\n",
    "### @\n",
    "**Deliverables**\n",
    "**@**\n",
    "**Phase 1**\n",
    "Must not:\n",
    "One of @:\n",
    "## Expected\n",
    "## Payment\n",
    "## Milestone 1: @\nCost: $300\n- @\n",
    "## Milestone 2: @ ($100)\n- @\n",
    "- @\n",
    "- [ ] @ é 验\n",
    "- [x] @\n",
    "- @:\n  - [ ] @\n    1. @\n",
    "@ must @.\n",
    "• @\n",
    "| Milestone | Cost |\n|-|-|\n| @ | $5 |\n| @ | $7 | hush |\n",
    "| Criteria | @ |\n|-|-|\n| @ <!-- hush --> | [@](hush 'hush') |\n",
    "- [ ] @ ![hush](hush) ~~hush~~ <hush hush> <s>hush</s>\n",
    "<!--\n## Criteria\n- [ ] hush\n-->\n",
    "<details><summary>@</summary>\n",
    "<p title='<h2>hush</h2>'>\n",
    "</details>\n",
    "[hush]: hush (hush)\n",
    "[^hush]: hush\n    - [ ] hush\n\n@\n",
    "---\n",
];
const MARKS: &[&str] = &[
    "\n",
    "\n",
    "\r",
    "\t",
    " ",
    "  ",
    "- ",
    "[ ] ",
    "# ",
    "*",
    "**",
    "_",
    "`",
    "```",
    "~~",
    "|",
    "-|-",
    ">",
    "<",
    "<!--",
    "[",
    "](",
    ")",
    ":",
    "：",
    ". ",
    "$",
    "1",
    ",",
    "é",
    "İ",
    "\0",
    "&#0;",
    "\\",
    "Milestone ",
    "M",
    "Criteria",
    "<h2>",
];

fn issue(random: &mut StdRng) -> String {
    let blocks: Vec<&str> = (0..random.gen_range(1..14)).map(|_| *BLOCKS.choose(random).unwrap()).collect();
    blocks.join("\n").split('@').enumerate().map(|(at, part)| format!("{}{part}", word(at))).collect()
}

fn word(at: usize) -> String {
    if at == 0 { String::new() } else { format!("w{at}") }
}

fn words(text: &str) -> BTreeSet<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

fn opens_a_case(drafted: Drafted) -> bool {
    let given = Given { reward: Some(GEN), ..Given::default() };
    drafted.criteria_from == CriteriaFrom::Nowhere
        || given.or_draft(drafted).read(Address::repeat_byte(1), START).is_ok()
}

#[test]
fn every_word_of_a_draft_is_one_that_the_issue_shows() {
    let (mut listed, mut split) = (0, 0);
    for seed in 0..1500 {
        let body = issue(&mut StdRng::seed_from_u64(seed));
        let drafted = drafted(&body);
        let mut text = drafted.criteria.replace(RESOLVES, "");
        for milestone in drafted.split.iter().flat_map(|split| &split.milestones) {
            text = format!("{text} {} {}", milestone.title, milestone.criteria);
        }
        assert!(words(&text).is_subset(&words(&body)), "seed {seed}: {text}\n{body}");
        assert!(!format!("{text} {:?}", drafted.left_out).contains("hush"), "seed {seed}: {text}\n{body}");
        listed += usize::from(drafted.criteria_from == CriteriaFrom::Checklist);
        split += usize::from(drafted.split.is_some());
        assert!(opens_a_case(drafted), "seed {seed}: {body}");
    }
    assert!(listed > 750 && split > 50, "{listed} and {split}");
}

#[test]
fn a_garbled_issue_still_gives_terms_that_open_a_case() {
    for seed in 0..3000 {
        let random = &mut StdRng::seed_from_u64(seed);
        let mut body = issue(random);
        for _ in 0..random.gen_range(1..40) {
            let at = body.floor_char_boundary(random.gen_range(0..=body.len()));
            body.insert_str(at, MARKS.choose(random).unwrap());
        }
        assert!(opens_a_case(drafted(&body)), "seed {seed}: {body:?}");
    }
}

/// The bytes allocated stand in for time, which a test cannot measure reliably.
#[test]
fn the_cost_grows_in_step_with_the_issue() {
    let repeated = |start: &str, filler: &str, middle: &str, piece: &str| {
        let cost = |count: usize| {
            let body = [start, &filler.repeat(count), middle, &piece.repeat(count)].concat();
            allocation_counter::measure(|| drop(drafted(&body))).bytes_total
        };
        let (small, large) = (cost(200), cost(800));
        assert!(large < small * 6, "{small} then {large} bytes for {start:?} {filler:?} {piece:?}");
    };
    repeated("## Criteria\n### ", "long ", "\n", "- a\n\nb.\n\n");
    repeated("## Criteria\n- ", "long ", "\n", "  - [ ] a\n");
    repeated("## Criteria\n| ", "long ", "|\n|-|\n", "| a |\n");
    repeated("## Milestone 1 ", "long ", "\n", "- a\n");
    repeated("## Criteria\n", "- ", "[ ] a\n", "");
    repeated("## Criteria\n", "> ", "a\n", "");
    repeated("## Criteria\n", "", "", "**Phase 1**\n**Criteria**\n");
    repeated("## Criteria\n", "", "", "a wrapped line\n");
    for seed in 0..12 {
        let random = &mut StdRng::seed_from_u64(seed);
        let piece: Vec<&str> = BLOCKS.choose_multiple(random, 3).copied().collect();
        repeated("## Criteria\n", "", "", &(piece.join("\n") + "\n"));
    }
}
