//! Sending requests, under the one retry policy.

use escrow::limits::DAY;

use crate::rpc::jsonrpc::{self, Answer, Request};
use crate::{Client, Error, Result, Wait};

/// The pause after each failure in a row that names no pause of its own, in milliseconds.
const BACK_OFF: [u64; 4] = [250, 1000, 2000, 4000];

impl Client {
    /// One answer for each request, in order, in a batch that nothing else joins. Requests that met a rate limit
    /// or a transport failure are repeated; if any still has no answer the whole batch fails, so that a caller
    /// cannot take part of a list for all of it.
    pub(crate) async fn batch_alone(&self, requests: &[Request]) -> Result<Vec<Answer>> {
        let mut answers: Vec<Option<Answer>> = requests.iter().map(|_| None).collect();
        let (mut failures, mut waited) = (0, 0);
        loop {
            let mut open = (0..requests.len()).filter(|&index| answers[index].is_none()).peekable();
            let Some(&first) = open.peek() else {
                return Ok(answers.into_iter().flatten().collect());
            };
            let url = self.url_for(&requests[first]);
            let round: Vec<usize> = open
                .filter(|&index| self.url_for(&requests[index]) == url)
                .take(self.0.batch_size.get())
                .collect();
            let asked: Vec<&Request> = round.iter().map(|&index| &requests[index]).collect();

            let mut setback = None;
            match self.exchange(url, &asked).await {
                Ok(replies) => {
                    for (index, answer) in round.into_iter().zip(replies) {
                        match answer {
                            // Callers rely on the order in which a node answers, so the rest is asked again too.
                            Err(error) if error.is_transient() => {
                                setback = Some(error);
                                break;
                            }
                            answer => {
                                answers[index] = Some(answer);
                                (failures, waited) = (0, 0);
                            }
                        }
                    }
                }
                Err(error) if error.is_transient() => setback = Some(error),
                // Testnet nodes cap batches at a size that they do not publish.
                Err(Error::Rpc { .. }) if asked.len() > 1 => self.0.batch_size.set(asked.len() / 2),
                Err(error) => return Err(error),
            }

            let Some(error) = setback else { continue };
            let millis = match error {
                Error::RateLimited { retry_after } => {
                    waited = retry_after.saturating_add(waited);
                    (waited <= self.0.patience.get()).then(|| retry_after.saturating_mul(1000))
                }
                _ => {
                    failures += 1;
                    BACK_OFF.get(failures - 1).copied()
                }
            };
            self.pause(Wait::Retry(&error), millis.ok_or_else(|| error.clone())?).await;
        }
    }

    /// Sends one request a single time, for a caller that must know what may have arrived.
    pub(crate) async fn request_once(&self, request: &Request) -> Answer {
        self.exchange(self.url_for(request), &[request]).await?.remove(0)
    }

    fn url_for(&self, request: &Request) -> &str {
        let network = self.network();
        if request.method.starts_with("eth_") { network.chain_rpc() } else { &network.rpc }
    }

    async fn exchange(&self, url: &str, requests: &[&Request]) -> Result<Vec<Answer>> {
        // Asking again inside the window would only lengthen it.
        let left = self.0.blocked_until.get().saturating_sub(self.now());
        if left > 1 {
            return Err(Error::RateLimited { retry_after: left });
        }
        let load = self.load_of(requests.iter().copied());
        self.make_room(load).await?;
        let in_flight = self.0.usage.begin(load);
        let reply = self.0.transport.post(url, jsonrpc::body(requests)).await.map_err(Error::Transport)?;
        let answers = jsonrpc::answers(&reply, requests).await;
        match answers {
            Err(Error::RateLimited { retry_after }) => {
                self.0.blocked_until.set(self.now().saturating_add(retry_after.min(DAY)));
            }
            // An outage must not use up the allowance.
            Err(Error::Transport(_)) => {}
            _ => in_flight.count(self.now()),
        }
        answers
    }
}
