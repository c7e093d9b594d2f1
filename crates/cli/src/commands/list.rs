//! `proofworks list` and `proofworks search`

use std::collections::BTreeMap;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use client::Scope;
use escrow::{Summary, Wei};
use serde_json::value::to_raw_value;
use workflow::next_step::draws;
use workflow::search::{Search, Sort, StatusChoice, worth};
use workflow::{format, input};

use crate::context::session::Session;
use crate::context::summonses;
use crate::render::case::layout::section;
use crate::render::summonses::Heard;
use crate::render::table::Table;
use crate::render::{self, lineage, output, paint, text};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Words of the title or repository, #7, a party's address or its start, or the link to a source
    words: Vec<String>,
    /// Only these statuses, such as approved,paid; or active or closed. "open" is any case that takes new entries
    #[arg(long, short, value_delimiter = ',', value_parser = StatusChoice::read)]
    status: Vec<StatusChoice>,
    /// Only this repository, by its name or a link; or those with this in their name
    #[arg(long, value_name = "OWNER/NAME")]
    repo: Option<String>,
    /// Only cases worth at least this much
    #[arg(long, value_name = "GEN", value_parser = input::amount)]
    min_reward: Option<Wei>,
    /// Only cases that you have a part in
    #[arg(long)]
    mine: bool,
    /// Only cases that wait for you, hearings included
    #[arg(long)]
    needs_me: bool,
    /// The order of the list
    #[arg(long, default_value = "newest", value_parser = sort_parser(), ignore_case = true)]
    sort: Sort,
    /// How many to show; 0 for all [default: 30, or all with --json]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
}

fn sort_parser() -> impl TypedValueParser<Value = Sort> {
    PossibleValuesParser::new(Sort::NAMED.map(|(name, _)| name))
        .map(|name| Sort::from_name(&name).unwrap_or_default())
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let me = if args.mine || args.needs_me {
        Some(session.source()?.address()?)
    } else {
        session.me().ok().flatten()
    };
    let contract = session.contract().await?;
    let scope = if args.mine || args.needs_me { Scope::of(me) } else { Scope::Whole };
    let (mut docket, line) = (session.docket_within(&contract, &scope).await?, contract.lineage().await?);
    let waiting_for = me.filter(|_| args.needs_me);
    // No row names the jurors whom a draw could seat.
    let may_be_drawn = waiting_for.is_some_and(|me| summonses::is_on_roster(&docket, me));
    if may_be_drawn {
        docket = session.docket(&contract).await?;
    }
    let note_line = || {
        lineage::note_earlier(&line, "the cases");
        lineage::warn(&line);
    };
    let now = docket.now();
    let search = Search {
        words: args.words.join(" "),
        statuses: args.status,
        repository: args.repo.unwrap_or_default(),
        least: args.min_reward.unwrap_or(0),
        involving: me.filter(|_| args.mine),
        waiting_for: waiting_for.filter(|_| !may_be_drawn),
        open_to: None,
        sort: args.sort,
        now,
    };
    let mut rows = search.select(docket.rows());
    let mut heard = BTreeMap::new();
    if let Some(me) = me {
        match summonses::read(&contract, &docket, rows.iter().copied(), me).await {
            Ok(read) => heard = read,
            Err(error) => note!("The open hearings could not be read. {}", text::line(&error.to_string())),
        }
    }
    if let Some(me) = waiting_for {
        rows.retain(|row| match heard.get(&row.id) {
            // A row still names a juror whose time to vote has run out.
            Some(Heard { case, summonses, now }) if case.jurors.contains(&me) => {
                !summonses.is_empty() || !draws(case, *now).is_empty()
            }
            _ => row.needs(me, now),
        });
    }
    let matches = rows.len();
    match args.limit {
        None if !output::is_json() => rows.truncate(30),
        Some(limit @ 1..) => rows.truncate(limit),
        _ => {}
    }
    if output::is_json() {
        note_line();
        // As text, 50,000 rows take far less memory.
        let text = |row: &&Summary| to_raw_value(&render::summonses::row(row, heard.get(&row.id), now));
        return output::json(&rows.iter().map(text).collect::<Result<Vec<_>, _>>()?);
    }

    let mut table = Table::new(&["CASE", "STATUS", "REWARD", "ENTRIES", "SCORE", "DUE", "TITLE"]);
    for row in &rows {
        let parts =
            if row.milestones > 1 { format!(" {}/{}", row.settled, row.milestones) } else { String::new() };
        table.row(vec![
            format!("#{}", row.id),
            paint::status(row.status_at(now)) + &parts,
            format::amount(worth(row)),
            if row.entries > 0 { row.entries.to_string() } else { String::new() },
            row.score.map(|score| paint::bar(score, 5)).unwrap_or_default(),
            row.due.map(|due| format::relative(due, now)).unwrap_or_default(),
            text::line(&row.title),
        ]);
    }
    table.print_or(if docket.rows().is_empty() {
        "No cases yet. Open one with `proofworks open`."
    } else {
        "No case matches."
    });
    let asked = heard.values().flat_map(render::summonses::lines).map(|line| format!("  {line}"));
    section("Hearings that wait for you", asked.collect()).iter().for_each(|line| out!("{line}"));
    if rows.len() < matches {
        note!("Showing {} of {matches}. Add --limit 0 for all.", rows.len());
    }
    note_line();
    Ok(())
}
