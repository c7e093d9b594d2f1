//! Markdown from strangers, drawn as elements and text nodes. No string is ever handed to the page as HTML.

mod parse;

use escrow::limits::DESCRIPTION_CHARS;
use leptos::prelude::*;
use wasm_split_helpers::wasm_split;

use self::parse::{Block, BlockKind, Span, SpanKind};
use crate::browser::part::Loaded;
use crate::ui::fetched::fetched;
use crate::ui::stranger::{outside_link, prose, unmasked};

/// How much of a column's name its cells repeat.
const NAME_CHARS: usize = 40;

#[derive(Clone, Copy)]
pub(crate) struct Reader(fn(&str) -> AnyView);

#[wasm_split(markdown, fallible)]
pub(crate) fn load_reader() -> Loaded<Reader> {
    Ok(Reader(formatted))
}

/// Until its reader is here, the text shows as it was written.
pub(crate) fn markdown(text: &str) -> AnyView {
    let text = unmasked(&text.chars().take(DESCRIPTION_CHARS).collect::<String>());
    let source = text.clone();
    fetched(load_reader, move |Reader(draw)| draw(&text), move |_| prose("", &source))
}

fn formatted(text: &str) -> AnyView {
    let (mut blocks, mut drawn) = (parse::blocks(text).into_iter().peekable(), Vec::new());
    let goes_on = |it: &Block| matches!(it.kind, BlockKind::Cell { row, column } if row + column > 0);
    while let Some(first) = blocks.next() {
        drawn.push(match first.kind {
            BlockKind::Cell { row: 0, column: 0 } => {
                table([first].into_iter().chain(std::iter::from_fn(|| blocks.next_if(goes_on))).collect())
            }
            _ => block(first),
        });
    }
    view! { <div class="markdown">{drawn}</div> }.into_any()
}

/// Each cell carries its column's name, for a phone, where a row's cells stand one under the other.
fn table(cells: Vec<Block>) -> AnyView {
    let (mut names, mut rows) = (Vec::<String>::new(), Vec::<Vec<AnyView>>::new());
    for Block { kind, spans } in cells {
        let BlockKind::Cell { row, column } = kind else { continue };
        let name = || {
            unmasked(&spans.iter().flat_map(|span| span.words.chars()).take(NAME_CHARS).collect::<String>())
        };
        names.extend((row == 0).then(name));
        let spans: Vec<AnyView> = spans.into_iter().map(span).collect();
        rows.resize_with(row + 1, Vec::new);
        rows[row].push(match row {
            0 => view! { <th class="prose">{spans}</th> }.into_any(),
            _ => view! { <td class="prose" data-name=names.get(column).cloned()>{spans}</td> }.into_any(),
        });
    }
    let rows: Vec<AnyView> = rows.into_iter().map(|cells| view! { <tr>{cells}</tr> }.into_any()).collect();
    view! { <table>{rows}</table> }.into_any()
}

fn block(Block { kind, spans }: Block) -> AnyView {
    let spans: Vec<AnyView> = spans.into_iter().map(span).collect();
    match kind {
        BlockKind::Heading => view! { <h3 class="prose">{spans}</h3> }.into_any(),
        BlockKind::Paragraph | BlockKind::Cell { .. } => view! { <p class="prose">{spans}</p> }.into_any(),
        BlockKind::Quote => view! { <blockquote class="prose">{spans}</blockquote> }.into_any(),
        BlockKind::Verbatim(text) => view! { <pre>{text}</pre> }.into_any(),
        BlockKind::Rule => view! { <hr /> }.into_any(),
        BlockKind::Item { depth, mark } => view! {
            <p class="item" style=format!("margin-left:{}ch", depth.min(4) * 2)>
                <span class="dim">{mark}</span>
                <span class="prose">{spans}</span>
            </p>
        }
        .into_any(),
    }
}

fn span(Span { kind, words, is_strong }: Span) -> AnyView {
    // An entity such as `&#x202e;` has only now become its character.
    let words = unmasked(&words);
    let drawn = match kind {
        SpanKind::Text => words.into_any(),
        SpanKind::Code => view! { <code>{words}</code> }.into_any(),
        SpanKind::Link(url) => outside_link(&url, if words.trim().is_empty() { &url } else { &words }),
        SpanKind::Image(url) => outside_link(&url, &format!("[image: {words}]")),
    };
    if is_strong { view! { <strong>{drawn}</strong> }.into_any() } else { drawn }
}
