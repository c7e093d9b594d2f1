//! Lets async callers run the synchronous code that the contract runs.

use alloc::string::String;
use alloc::vec::Vec;

use super::fetch::{Reply, Web};

/// A [`Web`] that answers from the replies fetched so far, and notes the first URL that it lacks.
#[derive(Debug, Default)]
pub struct Replay {
    replies: Vec<(String, Option<Reply>)>,
    missing: Option<String>,
}

impl Web for Replay {
    fn get(&mut self, url: &str) -> Option<Reply> {
        let known = self.replies.iter().find(|(known, _)| known == url);
        if known.is_none() {
            self.missing.get_or_insert_with(|| url.into());
        }
        known?.1.clone()
    }
}

/// Runs `work` again and again, fetching one more URL each time, until it asks for nothing new. The requests
/// are those that a validator would make, in the same order.
///
/// ```ignore
/// let preview = normalize::replay(|url| http_get(url), |web| judge::preview(web, &brief)).await;
/// ```
pub async fn replay<T, Fetch: Future<Output = Option<Reply>>>(
    mut fetch: impl FnMut(String) -> Fetch,
    mut work: impl FnMut(&mut Replay) -> T,
) -> T {
    let mut web = Replay::default();
    loop {
        let url = {
            let result = work(&mut web);
            let Some(url) = web.missing.take() else { return result };
            url
        };
        let reply = fetch(url.clone()).await;
        web.replies.push((url, reply));
    }
}
