//! Reads that are under way together share one request, since a Studio counts a batch as one.

use std::cell::RefCell;
use std::rc::Rc;

use futures_util::lock::Mutex;

use crate::rpc::jsonrpc::{Answer, Request};
use crate::{Client, Error, Result};

/// The requests of several callers. The first to take the lock sends them all, and if it is dropped the next does.
#[derive(Default)]
pub(crate) struct Gathering {
    requests: RefCell<Vec<Request>>,
    answers: Mutex<Option<Result<Vec<Answer>>>>,
}

impl Gathering {
    /// Gives the place of the request's answer. The contract is run only once for the same call.
    fn add(&self, request: &Request) -> usize {
        let mut requests = self.requests.borrow_mut();
        let same = requests.iter().position(|other| other.runs_contract() && other == request);
        same.unwrap_or_else(|| {
            requests.push(request.clone());
            requests.len() - 1
        })
    }
}

impl Client {
    /// Holds the next read for one turn of the event loop, so that all that begin by then go in one request,
    /// in the order in which they began.
    pub fn gather(&self) {
        self.0.gathering.borrow_mut().get_or_insert_default();
    }

    pub(crate) async fn request(&self, request: Request) -> Answer {
        let [answer] = self.requests([request]).await?;
        answer
    }

    pub(crate) async fn requests<const N: usize>(&self, requests: [Request; N]) -> Result<[Answer; N]> {
        let answers = self.batch(&requests).await?;
        answers.try_into().map_err(|_| Error::decode("a full batch", ""))
    }

    /// As [`Client::batch_alone`], but with whatever else is gathered or is waiting for room.
    pub(crate) async fn batch(&self, requests: &[Request]) -> Result<Vec<Answer>> {
        if self.seconds_until_room(self.load_of(requests.iter())) > 0 {
            self.gather();
        }
        let gathering = self.0.gathering.borrow().clone().filter(|_| !requests.is_empty());
        let Some(gathering) = gathering else { return self.batch_alone(requests).await };
        let places: Vec<usize> = requests.iter().map(|request| gathering.add(request)).collect();
        let mut shared = gathering.answers.lock().await;
        let answers = match &*shared {
            Some(answers) => answers,
            None => shared.insert(self.send_gathered(&gathering).await),
        };
        let answers = answers.as_ref().map_err(Error::clone)?;
        Ok(places.into_iter().map(|place| answers[place].clone()).collect())
    }

    async fn send_gathered(&self, gathering: &Rc<Gathering>) -> Result<Vec<Answer>> {
        self.sleep(0).await;
        let load = self.load_of(gathering.requests.borrow().iter());
        let room = self.make_room(load).await;
        self.0.gathering.borrow_mut().take_if(|open| Rc::ptr_eq(open, gathering));
        room?;
        let requests = gathering.requests.borrow().clone();
        self.batch_alone(&requests).await
    }
}
