//! Who has earned most for judged work.

use escrow::Leader;
use leptos::prelude::*;
use workflow::format::counted;

use crate::session::Session;
use crate::ui::parts::{paragraph, who};
use crate::ui::{Amount, Panel, when_loaded};

pub(super) fn panel(session: Session) -> AnyView {
    let leaders = session.read(|contract| async move { contract.leaderboard().await });
    let show = move |leaders| table(leaders, session.has_other_rules());
    view! { <Panel title="Leaderboard">{when_loaded(leaders, "the leaderboard", show)}</Panel> }.into_any()
}

/// A contract of an earlier version counts agreed pay too, and keeps no count of where it came from.
fn table(leaders: Vec<Leader>, has_other_rules: bool) -> AnyView {
    if leaders.is_empty() {
        return paragraph("dim", "Nobody has been paid for judged work yet.");
    }
    let row = |(leader, rank): (Leader, u32)| {
        let mut record = format!("{} completed", leader.tasks_completed);
        if !has_other_rules {
            let repositories = if leader.repositories == 1 { "repository" } else { "repositories" };
            let payers = counted(leader.payers as usize, "payer");
            record += &format!(" · {payers} · {} {repositories}", leader.repositories);
        }
        view! {
            <li>
                <span class="dim">{rank.to_string()}</span>
                {who(leader.address)}
                <Amount wei=leader.total_earned brief=true />
                {paragraph("hint", record)}
            </li>
        }
    };
    let note = match has_other_rules {
        true => "Ranked by pay from other people's cases. Tips do not count.",
        false => "Ranked by pay that a verdict or a ruling gave. Awards, agreements and tips do not count.",
    };
    view! {
        <ol class="leaders plain">{leaders.into_iter().zip(1..).map(row).collect_view()}</ol>
        {paragraph("hint", note)}
    }
    .into_any()
}
