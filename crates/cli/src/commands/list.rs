//! `proofworks list` and `proofworks search`

use std::cmp::Reverse;

use anyhow::{Context, Result};
use client::{Address, Docket};
use escrow::{Status, Summary, Time, Wei};
use workflow::{format, json};

use crate::context::session::Session;
use crate::render::table::Table;
use crate::render::{output, paint, text, view};

#[derive(Default, clap::Args)]
pub(crate) struct Args {
    /// Words that the title, repository, number or a party's address must all contain
    pub(crate) words: Vec<String>,
    /// Only these statuses, such as open,claimed
    #[arg(long, short, value_delimiter = ',', value_parser = parse_status)]
    pub(crate) status: Vec<Status>,
    /// Only this repository
    #[arg(long, value_name = "OWNER/NAME")]
    pub(crate) repo: Option<String>,
    /// Only cases worth at least this much
    #[arg(long, value_name = "GEN", value_parser = normalize::parse_gen)]
    pub(crate) min_reward: Option<Wei>,
    /// Only cases that you have a part in
    #[arg(long)]
    pub(crate) mine: bool,
    /// Only cases that wait for you, hearings included
    #[arg(long)]
    pub(crate) needs_me: bool,
    /// The order of the list
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub(crate) sort: Sort,
    /// How many to show; 0 for all [default: 30, or all with --json]
    #[arg(long, short = 'n', value_name = "N")]
    pub(crate) limit: Option<usize>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(crate) enum Sort {
    #[default]
    Newest,
    Updated,
    Reward,
    Due,
    Score,
}

impl Args {
    /// All that match, in order.
    pub(crate) fn select<'a>(&self, docket: &'a Docket, me: Address, now: Time) -> Vec<&'a Summary> {
        let query = self.words.join(" ").to_lowercase();
        let repository = self.repo.as_deref().map(|text| {
            let text = text.trim().to_lowercase();
            // The name, a link to anything in the repository, or the address to clone it from.
            let path = text.split_once("github.com").map_or(&*text, |(_, path)| path);
            let names: Vec<&str> =
                path.split(['/', ':', '#', '?']).filter(|name| !name.is_empty()).take(2).collect();
            names.join("/").trim_end_matches(".git").to_owned()
        });
        let is_wanted = |row: &&Summary| {
            (self.status.is_empty() || self.status.contains(&row.status))
                && repository.as_ref().is_none_or(|repository| row.repository == *repository)
                && self.min_reward.is_none_or(|least| paint::worth(row) >= least)
                && (!self.mine || row.involves(me))
                && (!self.needs_me || row.needs(me, now))
                && has_words(row, &query)
        };
        let mut rows: Vec<&Summary> = docket.rows().iter().filter(is_wanted).collect();
        match self.sort {
            Sort::Newest => {}
            Sort::Updated => rows.sort_by_key(|row| Reverse(row.updated_at)),
            Sort::Reward => rows.sort_by_key(|row| Reverse(paint::worth(row))),
            Sort::Due => rows.sort_by_key(|row| row.due.unwrap_or(Time::MAX)),
            Sort::Score => rows.sort_by_key(|row| Reverse(row.score)),
        }
        rows
    }
}

fn has_words(row: &Summary, query: &str) -> bool {
    query.split_whitespace().all(|word| match word {
        _ if word.trim_start_matches('#').parse() == Ok(row.id) => true,
        _ if word.starts_with("0x")
            && [Some(row.creator), row.worker]
                .iter()
                .flatten()
                .any(|party| format!("{party:#x}").starts_with(word)) =>
        {
            true
        }
        _ => [&row.title, &row.repository, &row.source_url]
            .iter()
            .any(|text| text.to_lowercase().contains(word)),
    })
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let me = if args.mine || args.needs_me { session.source()?.address()? } else { Address::ZERO };
    let docket = session.docket(&session.contract().await?).await?;
    let now = docket.now();
    let mut rows = args.select(&docket, me, now);
    let matches = rows.len();
    match args.limit {
        None if !output::is_json() => rows.truncate(30),
        Some(limit @ 1..) => rows.truncate(limit),
        _ => {}
    }
    if output::is_json() {
        return output::json(&view::list(&rows, |row| json::summary(row)));
    }

    let mut table = Table::new(&["CASE", "STATUS", "REWARD", "SCORE", "DUE", "TITLE"]);
    for row in &rows {
        let parts =
            if row.milestones > 1 { format!(" {}/{}", row.settled, row.milestones) } else { String::new() };
        table.row(vec![
            format!("#{}", row.id),
            paint::status(row.status) + &parts,
            format::amount(paint::worth(row)),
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
    if rows.len() < matches {
        note!("Showing {} of {matches}. Add --limit 0 for all.", rows.len());
    }
    Ok(())
}

pub(crate) fn parse_status(text: &str) -> Result<Status> {
    let names = || format!("The statuses are {}.", Status::NAMES.join(", ").to_lowercase());
    Status::from_name(&text.trim().replace(['-', ' '], "_")).with_context(names)
}
