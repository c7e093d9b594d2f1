//! Keeping within a hosted Studio's limits. It answers one request too many by asking for a pause of the
//! whole minute or hour, so waiting beforehand is much the shorter.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use escrow::limits::DAY;

use crate::rpc::jsonrpc::Request;
use crate::{Client, Error, Generation, Result, Wait};

/// Studio's default limits. The one on runs is for each contract.
const LIMITS: [Limit; 4] = [
    Limit { seconds: 10, most: 20, reserve: 10, part: |load| load.runs },
    Limit { seconds: 60, most: 30, reserve: 10, part: |load| load.requests },
    Limit { seconds: 3600, most: 500, reserve: 50, part: |load| load.requests },
    Limit { seconds: DAY, most: 5000, reserve: 50, part: |load| load.requests },
];

/// The most that a sliding window may hold.
struct Limit {
    seconds: u64,
    most: usize,
    /// What background work leaves for the user.
    reserve: usize,
    part: fn(Load) -> usize,
}

/// What the limits count.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Load {
    /// HTTP requests, whatever each holds.
    pub(crate) requests: usize,
    /// Runs of the contract without a transaction.
    pub(crate) runs: usize,
}

/// What this client has asked of its node. Other tabs and programs at the same address are not in it.
#[derive(Default)]
pub(crate) struct Usage {
    /// The generation of a Studio that has limits. For any other node nothing is counted.
    limited: Cell<Option<Generation>>,
    in_flight: RefCell<Vec<Load>>,
    /// Each with the time of its reply, by when the node had certainly counted it. Oldest first.
    answered: RefCell<VecDeque<(u64, Load)>>,
}

/// A request that has no reply yet. Unless it is counted, dropping it frees its room.
pub(crate) struct InFlight<'a>(&'a Usage, Load);

impl Usage {
    /// Starts to count, beginning with the request that found out.
    pub(crate) fn limit(&self, generation: Generation, now: u64) {
        self.limited.set(Some(generation));
        self.begin(Load { requests: 1, runs: 0 }).count(now);
    }

    pub(crate) fn is_limited(&self) -> bool {
        self.limited.get().is_some()
    }

    pub(crate) fn begin(&self, load: Load) -> InFlight<'_> {
        self.in_flight.borrow_mut().push(load);
        InFlight(self, load)
    }

    /// The seconds until `limit` has room for `wanted` more.
    fn wait(&self, limit: &Limit, wanted: usize, now: u64) -> u64 {
        if wanted == 0 || !self.is_limited() {
            return 0;
        }
        let (in_flight, mut answered) = (self.in_flight.borrow(), self.answered.borrow_mut());
        // The clock may have been set back.
        answered.iter_mut().rev().take_while(|(at, _)| *at > now).for_each(|(at, _)| *at = now);
        let mut newest_first =
            in_flight.iter().map(|load| (now, *load)).chain(answered.iter().rev().copied());
        let mut total = wanted.min(limit.most);
        let in_the_way = newest_first.find(|(_, load)| {
            total += (limit.part)(*load);
            total > limit.most
        });
        // The clock gives whole seconds, so the reply may have come up to one later.
        in_the_way.map_or(0, |(at, _)| (at + limit.seconds + 1).saturating_sub(now))
    }
}

impl InFlight<'_> {
    pub(crate) fn count(self, now: u64) {
        let mut answered = self.0.answered.borrow_mut();
        while answered.pop_front_if(|(at, _)| *at + DAY < now).is_some() {}
        if self.1 != Load::default() {
            answered.push_back((now, self.1));
        }
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        let mut in_flight = self.0.in_flight.borrow_mut();
        if let Some(place) = in_flight.iter().position(|load| *load == self.1) {
            in_flight.remove(place);
        }
    }
}

impl Client {
    /// Whether the node's limits have room for work that nobody is waiting for. Always so where there are none.
    pub fn has_room_to_spare(&self) -> bool {
        LIMITS.iter().all(|limit| self.0.usage.wait(limit, limit.reserve, self.now()) == 0)
    }

    /// Whether the node rations requests and runs, as a hosted Studio does.
    pub fn is_rationed(&self) -> bool {
        self.0.usage.is_limited()
    }

    /// What it takes to send these as one batch.
    pub(crate) fn load_of<'a>(&self, requests: impl Iterator<Item = &'a Request>) -> Load {
        let Some(generation) = self.0.usage.limited.get() else { return Load::default() };
        let mut load = Load::default();
        for request in requests {
            let is_free = request.method.starts_with("sandbox_")
                || (generation == Generation::V06 && is_lookup(request.method));
            load.requests |= usize::from(!is_free);
            load.runs += usize::from(request.runs_contract());
        }
        load
    }

    pub(crate) fn seconds_until_room(&self, load: Load) -> u64 {
        let waits = LIMITS.iter().map(|limit| self.0.usage.wait(limit, (limit.part)(load), self.now()));
        waits.max().unwrap_or(0)
    }

    /// Waits until the node would take this much, unless that is longer than the client's patience.
    pub(crate) async fn make_room(&self, load: Load) -> Result<()> {
        loop {
            match self.seconds_until_room(load) {
                0 => return Ok(()),
                retry_after if retry_after > self.0.patience.get() => {
                    return Err(Error::RateLimited { retry_after });
                }
                seconds => self.pause(Wait::Room, seconds * 1000).await,
            }
        }
    }
}

/// A v0.6 Studio has a separate allowance for batches of these alone, ten times as large, which one client
/// does not come near.
fn is_lookup(method: &str) -> bool {
    let lookups =
        ["eth_get", "eth_gasPrice", "eth_estimateGas", "gen_getTransactionStatus", "sim_getFeeConfig"];
    lookups.iter().any(|start| method.starts_with(start))
}
