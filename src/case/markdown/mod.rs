//! Markdown from strangers, drawn as elements and text nodes. No string is ever handed to the page as HTML.

mod parse;

use escrow::limits::DESCRIPTION_CHARS;
use leptos::prelude::*;
use wasm_split_helpers::wasm_split;

use self::parse::{Block, BlockKind, Span, SpanKind};
use crate::browser::part::Loaded;
use crate::ui::fetched::fetched;
use crate::ui::stranger::{outside_link, prose, unmasked};

#[derive(Clone, Copy)]
pub(crate) struct Reader(fn(&str) -> AnyView);

#[wasm_split(markdown, fallible)]
pub(crate) fn load_reader() -> Loaded<Reader> {
    Ok(Reader(|text| formatted(parse::blocks(text))))
}

/// Until its reader is here, the text shows as it was written.
pub(crate) fn markdown(text: &str) -> AnyView {
    let text = unmasked(&text.chars().take(DESCRIPTION_CHARS).collect::<String>());
    let source = text.clone();
    fetched(load_reader, move |Reader(draw)| draw(&text), move |_| prose("", &source))
}

fn formatted(blocks: Vec<Block>) -> AnyView {
    let blocks: Vec<AnyView> = blocks.into_iter().map(block).collect();
    view! { <div class="markdown">{blocks}</div> }.into_any()
}

fn block(Block { kind, spans }: Block) -> AnyView {
    let spans: Vec<AnyView> = spans.into_iter().map(span).collect();
    match kind {
        BlockKind::Heading => view! { <h3 class="prose">{spans}</h3> }.into_any(),
        BlockKind::Paragraph => view! { <p class="prose">{spans}</p> }.into_any(),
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
