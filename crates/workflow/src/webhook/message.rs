//! One post, in the form that its service takes.

use alloy_primitives::Address;
use escrow::Time;
use serde_json::{Value, json};

use super::told::Notice;
use crate::format::short_address;

/// Room for the line that counts what did not fit.
const CLOSING: usize = 120;
const MOST_IN_JSON: usize = 100;
/// Discord's flag that keeps it from showing previews.
const SUPPRESS_EMBEDS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    Slack,
    Discord,
    Json,
}

impl Service {
    pub fn at(host: &str) -> Self {
        let is = |domain: &str| {
            host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        match () {
            () if is("hooks.slack.com") || is("hooks.slack-gov.com") => Self::Slack,
            () if is("discord.com") || is("discordapp.com") => Self::Discord,
            () => Self::Json,
        }
    }

    pub fn named(name: &str) -> Result<Self, &'static str> {
        match name.trim().to_lowercase().as_str() {
            "slack" => Ok(Self::Slack),
            "discord" => Ok(Self::Discord),
            "json" => Ok(Self::Json),
            _ => Err("Say slack, discord or json."),
        }
    }

    /// Whether this status says that the webhook is gone or wrong for good. Discord bans those who go on trying.
    /// Any other endpoint may only be in the middle of a deployment.
    pub fn has_refused(self, status: u16) -> bool {
        self != Self::Json && matches!(status, 300..=407 | 410)
    }

    /// Discord refuses a longer text, and Slack splits one.
    fn longest_text(self) -> usize {
        match self {
            Self::Slack => 4000,
            Self::Discord => 2000,
            Self::Json => usize::MAX,
        }
    }
}

pub struct Message {
    pub body: Value,
    /// What it tells of, which is all but those that have to wait for the next.
    pub notices: Vec<Notice>,
}

impl Message {
    /// The most urgent come first. A chat is given only the number of those that do not fit and have no last date,
    /// so that a backlog does not flood it. With no notice, it says that the watch has begun.
    pub fn new(service: Service, account: Address, contract: Address, mut notices: Vec<Notice>) -> Self {
        notices.sort_by_key(|notice| (notice.need.until.unwrap_or(Time::MAX), notice.case));
        let (who, place) = (short_address(account), short_address(contract));
        let mut text = match notices.is_empty() {
            true => format!("ProofWorks is watching contract {place} for {who}. Nothing needs you now."),
            false => format!("ProofWorks contract {place} needs {who}:"),
        };
        let mut shown = 0;
        for line in notices.iter().take(MOST_IN_JSON).map(line) {
            if length(&text) + length(&line) + CLOSING > service.longest_text() {
                break;
            }
            text += &line;
            shown += 1;
        }
        match notices.get(shown) {
            Some(next) if next.need.until.is_none() && service != Service::Json => {
                text += &format!(
                    "\n\nAnd {} more with no last date. Run: proofworks list --needs-me",
                    notices.len() - shown
                );
            }
            _ => notices.truncate(shown),
        }
        let body = match service {
            Service::Slack => {
                json!({ "text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false })
            }
            Service::Discord => {
                json!({ "content": text, "allowed_mentions": { "parse": [] }, "flags": SUPPRESS_EMBEDS })
            }
            Service::Json => json!({
                "version": 1,
                "account": account.to_string(),
                "contract": contract.to_string(),
                "text": text,
                "needs": Vec::from_iter(notices.iter().map(fields)),
            }),
        };
        Self { body, notices }
    }
}

/// In the larger of the units that a service could count in.
fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

fn line(Notice { case, title, need, command, is_last_call, .. }: &Notice) -> String {
    let entry = need.offer.entry.map(|number| format!(", entry {number}")).unwrap_or_default();
    let call = if *is_last_call { "Last call. " } else { "" };
    format!("\n\nCase {case}{entry}, \"{title}\"\n{call}{}\nRun: {command}", need.sentence)
}

fn fields(notice: &Notice) -> Value {
    let Notice { case, title, need, command, is_last_call, .. } = notice;
    json!({
        "id": notice.id(),
        "case": case,
        "milestone": need.offer.milestone,
        "entry": need.offer.entry,
        "action": need.offer.kind.name(),
        "until": need.until,
        "last_call": is_last_call,
        "title": title,
        "sentence": need.sentence,
        "command": command,
    })
}

#[cfg(test)]
mod tests {
    use escrow::limits::HOUR;

    use super::*;
    use crate::examples::{CREATOR, Example, WORKER};
    use crate::next_step::needs;
    use crate::webhook::Told;

    fn notices(example: &Example) -> Vec<Notice> {
        let (mut case, now) = (example.case(), example.now());
        case.case.terms.title = "😀".repeat(160);
        needs(&case, CREATOR, now)
            .into_iter()
            .map(|need| Notice::new(&case, need, "proofworks".into(), now))
            .collect()
    }

    fn on_cases(example: &Example, cases: std::ops::Range<u64>) -> Vec<Notice> {
        let notice = notices(example).remove(0);
        cases
            .map(|case| {
                let mut copy = notice.clone();
                copy.case = case;
                copy
            })
            .collect()
    }

    #[test]
    fn a_need_is_news_once_and_again_near_its_end() {
        let (approved, mut told) = (Example::race().merge(2).judge(2, 100), Told::default());
        let mut post = |hours| {
            let news = told.news(1, notices(&approved.clone().wait(hours * HOUR)));
            told.add(&news);
            news.iter().map(|notice| (notice.need.offer.kind.name(), notice.is_last_call)).collect::<Vec<_>>()
        };
        let expected =
            [vec![("APPEAL", false)], vec![], vec![("APPEAL", true)], vec![], vec![("FINALIZE", false)]];
        assert_eq!([0, 11, 12, 23, 24].map(&mut post), expected);
    }

    #[test]
    fn every_window_gets_its_line_within_the_limit_and_a_backlog_is_only_counted() {
        let merged = Example::race().merge(2);
        for (service, key, longest) in [(Service::Slack, "text", 4000), (Service::Discord, "content", 2000)] {
            let mut left =
                [on_cases(&merged, 100..1100), on_cases(&merged.clone().judge(2, 100), 0..30)].concat();
            let mut texts = Vec::new();
            while !left.is_empty() {
                let message = Message::new(service, CREATOR, WORKER, left.clone());
                left.retain(|notice| !message.notices.contains(notice));
                texts.push(message.body[key].as_str().unwrap().to_owned());
            }
            assert!(texts.len() <= 6 && texts.iter().all(|text| length(text) <= longest));
            assert_eq!(texts.concat().matches("appeal by").count(), 30);
            assert!(texts.last().unwrap().contains("more with no last date"));
        }
        let message = Message::new(Service::Json, CREATOR, WORKER, on_cases(&merged, 0..150));
        assert_eq!((message.notices.len(), message.body["needs"].as_array().unwrap().len()), (100, 100));
    }

    #[test]
    fn a_service_is_known_by_its_whole_host() {
        let hosts = ["hooks.slack.com", "ptb.discord.com", "notdiscord.com", "discord.com.example"];
        assert_eq!(hosts.map(Service::at), [Service::Slack, Service::Discord, Service::Json, Service::Json]);
    }
}
