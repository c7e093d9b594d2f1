//! Markdown from strangers, drawn as elements and text nodes. No string is ever handed to the page as HTML.

mod parse;

use escrow::limits::DESCRIPTION_CHARS;
use leptos::prelude::*;

use self::parse::{Block, Span};
use crate::ui::stranger::{outside_link, unmasked};

pub(crate) fn markdown(text: &str) -> AnyView {
    let text = unmasked(&text.chars().take(DESCRIPTION_CHARS).collect::<String>());
    let blocks: Vec<AnyView> = parse::blocks(&text).into_iter().map(block).collect();
    view! { <div class="markdown">{blocks}</div> }.into_any()
}

/// One line or paragraph, without block marks.
fn inline(text: &str) -> Vec<AnyView> {
    parse::spans(text).into_iter().map(span).collect()
}

fn block(block: Block<'_>) -> AnyView {
    match block {
        Block::Heading(text) => view! { <h3 class="prose">{inline(text)}</h3> }.into_any(),
        Block::Paragraph(text) => view! { <p class="prose">{inline(&text)}</p> }.into_any(),
        Block::Quote(text) => view! { <blockquote class="prose">{inline(&text)}</blockquote> }.into_any(),
        Block::Code(text) => view! { <pre>{text}</pre> }.into_any(),
        Block::Rule => view! { <hr /> }.into_any(),
        Block::Item { depth, mark, text } => view! {
            <p class="item" style=format!("margin-left:{}ch", depth.min(4) * 2)>
                <span class="dim">{mark.to_owned()}</span>
                <span class="prose">{inline(&text)}</span>
            </p>
        }
        .into_any(),
    }
}

fn span(own: Span<'_>) -> AnyView {
    match own {
        Span::Text(text) => text.to_owned().into_any(),
        Span::Code(text) => view! { <code>{text.to_owned()}</code> }.into_any(),
        Span::Strong(inner) => {
            view! { <strong>{inner.into_iter().map(span).collect::<Vec<_>>()}</strong> }.into_any()
        }
        Span::Link { url, words } => outside_link(&url, if words.trim().is_empty() { &url } else { words }),
        Span::Image { url, words } => outside_link(&url, &format!("[image: {words}]")),
    }
}
