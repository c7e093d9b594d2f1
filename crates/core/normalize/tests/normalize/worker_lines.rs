use alloy_primitives::Address;
use normalize::{authorship_line, named_worker, parse_address};

const ADDRESS: &str = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed";

/// Reads a description in which `LINE` is the worker's line, `ADDRESS` their address, and `OTHER` a stranger's line.
fn read(description: &str) -> Option<Address> {
    let description = description
        .replace("LINE", "ProofWorks worker: ADDRESS")
        .replace("ADDRESS", ADDRESS)
        .replace("OTHER", &authorship_line(Address::repeat_byte(1)));
    named_worker(&description)
}

#[test]
fn the_line_counts_however_it_is_dressed() {
    let worker = parse_address(ADDRESS).unwrap();
    assert_eq!(authorship_line(worker), format!("ProofWorks worker: {ADDRESS}"));
    for description in [
        "LINE",
        "Fixes #1\r\nLINE\r\n\r\nThanks",
        "   proofworks  Worker :\u{a0}ADDRESS \u{200b}",
        "ProofWorks worker:ADDRESS.",
        "**ProofWorks worker:** ADDRESS",
        "__ProofWorks worker__: `ADDRESS`",
        "* **LINE**",
        "1. LINE",
        "LINE <!-- your address -->",
        "ProofWorks worker: 0x…\nLINE",
        "Escapes `<pre>` and <prefix>, and ```this``` too\n```this```\nLINE",
        &authorship_line(worker).to_uppercase(),
        &authorship_line(worker).to_lowercase(),
    ] {
        assert_eq!(read(description), Some(worker), "{description}");
    }
}

#[test]
fn a_line_in_a_quote_code_or_comment_neither_counts_nor_spoils_the_real_one() {
    for hidden in [
        "> OTHER",
        "- > OTHER",
        "`OTHER`",
        "    OTHER",
        " \tOTHER",
        "```text\nOTHER\n```",
        "```\r\nOTHER\r\n```\r",
        "~~~\n```\nOTHER\n~~~",
        "````\n```\nOTHER\n```\n````",
        "```\n``` not the end\nOTHER\n```",
        "```\n<!--\nOTHER\n```",
        "- ```\n  OTHER\n  ```",
        "<!-- OTHER -->",
        "See <!-- <!--\n```\nOTHER\n-->",
        "<PRE lang=\"text\">\nOTHER\n</pre>",
        "<code>OTHER</code>",
        "<blockquote><blockquote>a</blockquote>\nOTHER\n</blockquote>",
    ] {
        assert_eq!(read(hidden), None, "{hidden}");
        assert_eq!(read(&format!("{hidden}\n\nLINE")), parse_address(ADDRESS).ok(), "{hidden}");
    }
}

#[test]
fn a_mention_a_typo_or_a_second_line_names_nobody() {
    for description in [
        "ADDRESS",
        "Pay `ADDRESS`.",
        "error: transfer to ADDRESS failed",
        "The log says LINE",
        "LINE is not me",
        "LINE00",
        "LINE\nOTHER",
        "LINE\nLINE",
        "```\nLINE",
        &format!("ProofWorks worker: {}", ADDRESS.replace("5a", "6a")),
        &authorship_line(Address::ZERO),
    ] {
        assert_eq!(read(description), None, "{description}");
    }
}
