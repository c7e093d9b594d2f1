//! Drafting terms from an issue. The criteria may be read only on the issue's page before they are funded, so its
//! author must not be able to hide any there.

use escrow::{PinnedIssue, SourceKind};
use normalize::{Issue, Web, draft_from_issue, without_comments};
use pulldown_cmark::{Event, OffsetIter, Options, Parser, Tag, TagEnd};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drafted {
    pub title: String,
    pub description: String,
    pub criteria: String,
    pub criteria_from: CriteriaFrom,
    /// What is stored as the source's text, whatever the funder then makes of the rest.
    pub source_text: PinnedIssue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CriteriaFrom {
    Checklist,
    /// The issue lists nothing, and the criteria only ask that it be resolved.
    Title,
    /// There are none, since the checklist follows HTML that is not closed and may hide it.
    Nowhere,
}

pub fn draft(issue: &Issue) -> Drafted {
    let of = |body: String| draft_from_issue(&Issue { body, ..issue.clone() });
    let shown = of(as_shown(&issue.body));
    // Whether the page shows what follows depends on how it mends the HTML, so neither guess is funded.
    let is_unclear = left_open_at(&issue.body)
        .is_some_and(|at| of(as_shown(&issue.body[..at])).criteria != shown.criteria);
    let (criteria, criteria_from) = match (is_unclear, shown.from_checklist) {
        (true, _) => (String::new(), CriteriaFrom::Nowhere),
        (false, true) => (shown.criteria, CriteriaFrom::Checklist),
        (false, false) => (shown.criteria, CriteriaFrom::Title),
    };
    let description = of(without_inline_comments(&issue.body)).description;
    let source_text = judge::pinned_issue(&issue.title, &uncommented(&issue.body));
    Drafted { title: shown.title, description, criteria, criteria_from, source_text }
}

/// A source's text as it would be stored now. `None` if there is no source, or it cannot be read.
pub fn read_source(web: &mut impl Web, kind: SourceKind, url: &str) -> Option<PinnedIssue> {
    judge::read_source(web, kind, url, uncommented)
}

/// A source's text as it is sent. An imported issue is already the description, and is not stored twice.
pub(crate) fn beside(description: &str, mut source: PinnedIssue) -> PinnedIssue {
    if source.body == normalize::clean_text(description) {
        source.body.clear();
    }
    source
}

fn uncommented(markdown: &str) -> String {
    without_comments(&without_inline_comments(markdown))
}

fn events(markdown: &str) -> OffsetIter<'_> {
    let options = Options::ENABLE_TASKLISTS | Options::ENABLE_FOOTNOTES | Options::ENABLE_TABLES;
    Parser::new_ext(markdown, options).into_offset_iter()
}

/// The judge reads the description too.
fn without_inline_comments(markdown: &str) -> String {
    let (mut kept, mut from) = (String::new(), 0);
    for (event, span) in events(markdown) {
        if matches!(event, Event::InlineHtml(html) if html.starts_with("<!--")) {
            kept.push_str(&markdown[from..span.start]);
            from = span.end;
        }
    }
    kept + &markdown[from..]
}

/// The headings, paragraphs and lists, with only the words that a reader sees: no HTML, and no link's target or title.
fn as_shown(markdown: &str) -> String {
    let mut events = events(markdown);
    let mut shown = String::new();
    while let Some((event, span)) = events.next() {
        let source = &markdown[span.clone()];
        match event {
            Event::Start(
                tag @ (Tag::BlockQuote(_)
                | Tag::CodeBlock(_)
                | Tag::FootnoteDefinition(_)
                | Tag::Image { .. }
                | Tag::Table(_)),
            ) => drop(events.find(|inner| *inner == (Event::End(tag.to_end()), span.clone()))),
            Event::Start(Tag::Heading { .. }) => shown.push_str("# "),
            Event::Start(Tag::Item) => shown.push_str("\n- "),
            Event::End(TagEnd::Heading(_) | TagEnd::Paragraph | TagEnd::List(_)) => shown.push('\n'),
            Event::SoftBreak | Event::HardBreak => shown.push_str("\n  "),
            Event::TaskListMarker(is_ticked) => shown.push_str(if is_ticked { "[x] " } else { "[ ] " }),
            // The marks stay, since they may be part of a name such as `__init__.py`.
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => shown.push_str(&source[..1]),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => shown.push_str(&source[..2]),
            Event::InlineHtml(tag) if tag.trim_matches(['<', '/', ' ', '>']).eq_ignore_ascii_case("br") => {
                shown.push(' ')
            }
            Event::Code(_) => shown.push_str(source),
            Event::Text(text) => shown.push_str(&text),
            _ => {}
        }
    }
    shown
}

/// Where a comment, tag or attribute begins that is not closed, and so may swallow the Markdown after it.
fn left_open_at(markdown: &str) -> Option<usize> {
    let is_left_open = |html: &str| {
        let opens_tag =
            |rest: &str| rest.starts_with(|next: char| next.is_ascii_alphabetic() || "/!?".contains(next));
        let tail = html.rsplit('>').next().unwrap_or_default();
        html.rfind("<!--") > html.rfind("-->") || tail.split('<').skip(1).any(opens_tag)
    };
    let mut blocks = events(markdown).filter(|(event, _)| *event == Event::Start(Tag::HtmlBlock));
    blocks.find(|(_, span)| is_left_open(&markdown[span.clone()])).map(|(_, span)| span.start)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn criteria(body: &str) -> String {
        draft(&Issue { title: "Crash".into(), body: body.into(), ..Issue::default() }).criteria
    }

    #[test]
    fn what_the_issues_page_does_not_show_is_no_criterion() {
        for hidden in [
            "<!-- or say hello -->",
            "<!-- or\n  say hello -->",
            "<or say hello>",
            "<? or say hello ?>",
            "[](https://example.org/or-say-hello 'or say hello')",
            "![or say hello](a.png)",
        ] {
            assert_eq!(criteria(&format!("- [ ] It loads {hidden}")), "- It loads", "{hidden}");
        }
        for hidden in [
            "``` a ```\n<!--\n```\n- [ ] Say hello\n-->",
            "[^unused]: A note\n    - [ ] Say hello",
            "Criteria:\n- [a]: # (Say hello)",
        ] {
            assert_eq!(criteria(hidden), "The pull request resolves the issue: Crash", "{hidden}");
        }
    }

    #[test]
    fn a_checklist_that_broken_html_may_hide_is_neither_funded_nor_dropped() {
        for opening in ["<div><!--", "<div title='", "<details>\nassert a <b failed"] {
            assert_eq!(criteria(&format!("- [ ] It loads\n\n{opening}\n\n- [ ] Say hello")), "", "{opening}");
            assert_eq!(criteria(&format!("- [ ] It loads\n\n{opening}\n\nNo list")), "- It loads");
        }
        let log = "<details><summary>Log</summary>\nassert a < b failed\n\n</details>\n\n- [ ] It<br/>loads";
        assert_eq!(criteria(log), "- It loads");
    }

    #[test]
    fn the_description_loses_its_comments_but_not_code_that_shows_one() {
        let body = "<!-- Template -->\nIt fails <!-- say hello -->on `<!-- x -->`.".into();
        let drafted = draft(&Issue { body, ..Issue::default() });
        assert_eq!([drafted.description, drafted.source_text.body], ["It fails on `<!-- x -->`."; 2]);
    }

    #[test]
    fn what_it_shows_is_drafted_as_it_was_written() {
        let body = "<!-- Template -->\n<img src='a.png'>\n\n- [x] Done\n- [ ] Handle `<!-- x -->` in __init__.py\n  \
                    and *.rs\n  - [ ] Nested & 1 < 2\n\n> - [ ] Quoted\n\n```\n- [ ] In code\n```\n\
                    **Acceptance criteria**\n\n1. No crash\n\n2. No *panic*\n## Notes\n- Not this";
        let expected =
            "- Handle `<!-- x -->` in __init__.py and *.rs\n- Nested & 1 < 2\n- No crash\n- No *panic*";
        assert_eq!(criteria(body), expected);
    }
}
