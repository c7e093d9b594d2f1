//! `GET /api/badge?contract=ADDRESS&case=7` or `&repo=OWNER/NAME`: what is in escrow, as an SVG badge.
//!
//! The node and the contract come from the deployment's environment. A request cannot choose either: its
//! `contract` must be that one or one that it replaces, so that an old badge goes on showing its own case.

use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{collections::HashMap, env};

use client::{Address, Client, Contract, Docket, GapCause, Http, Network};
use escrow::{Status, Summary, Time, Wei};
use normalize::parse_address;
use reqwest::{StatusCode, Url, header};
use tokio::{runtime::Handle, task::spawn_blocking, time::timeout};
use vercel_runtime::{Error, Request, Response, run, service_fn};
use workflow::search::Search;
use workflow::{format, input};

const TIME_LIMIT: Duration = Duration::from_secs(8);
/// However many badges are asked for, the node is read no more often than this.
const REFRESH: Duration = Duration::from_secs(30);

const GREEN: &str = "#116329";
const AMBER: &str = "#7d4e00";
const GREY: &str = "#57606a";

#[tokio::main]
async fn main() -> Result<(), Error> {
    let deployment = Arc::new(Mutex::new(Deployment::from_environment()));
    run(service_fn(move |request: Request| {
        let deployment = deployment.clone();
        let query = request.uri().query().unwrap_or_default().to_owned();
        // The client stays on one thread, as it must in a browser.
        let badge = spawn_blocking(move || match deployment.lock().as_deref_mut() {
            Ok(Some(deployment)) => deployment.badge(&query),
            _ => Badge::blank("not configured"),
        });
        async move { badge.await?.into_response() }
    }))
    .await
}

struct Deployment {
    network: Network,
    address: Address,
    /// The contract's own, and those of the contracts that it replaces.
    dockets: HashMap<Address, Docket>,
    /// Those that the last read brought wholly up to date. An amount that cannot be confirmed is never shown.
    current: Vec<Address>,
    /// Whether that read found every earlier contract.
    knows_line: bool,
    last_read: Option<Instant>,
}

impl Deployment {
    fn from_environment() -> Option<Self> {
        let setting = |name| env::var(name).unwrap_or_default();
        let network = match setting("PROOFWORKS_RPC").trim() {
            "" => Network::preset(&setting("PROOFWORKS_NETWORK"))
                .filter(|preset| *preset != Network::sandbox())?,
            rpc => match setting("PROOFWORKS_ADDRESS_MANAGER").trim() {
                "" => Network::custom(rpc),
                manager => Network::custom_testnet(rpc, Some(parse_address(manager).ok()?)),
            },
        };
        let address = parse_address(&setting("PROOFWORKS_CONTRACT")).ok()?;
        Some(Self {
            network,
            address,
            dockets: HashMap::new(),
            current: Vec::new(),
            knows_line: false,
            last_read: None,
        })
    }

    fn badge(&mut self, query: &str) -> Badge {
        let address = Url::parse(&format!("http://function/?{query}"));
        let query: HashMap<_, _> = address.iter().flat_map(Url::query_pairs).collect();
        let Some(contract) = query.get("contract").and_then(|text| parse_address(text).ok()) else {
            return Badge::blank("unknown contract");
        };
        let case = query.get("case").and_then(|number| input::case_number(number).ok());
        let repository = query.get("repo").filter(|name| !name.trim().is_empty());
        if case.is_none() && repository.is_none() {
            return Badge::blank("name a case or repo");
        }
        self.refresh();
        let current = |address| self.dockets.get(address).filter(|_| self.current.contains(address));
        match (current(&contract), case, repository) {
            (Some(docket), Some(id), _) => Badge::of_case(docket.get(id), docket.now()),
            (Some(_), _, Some(name)) => Badge::of_repository(self.current.iter().filter_map(current), name),
            _ if self.knows_line && !self.dockets.contains_key(&contract) => Badge::blank("unknown contract"),
            _ => Badge::blank("unavailable"),
        }
    }

    fn refresh(&mut self) {
        if self.last_read.is_some_and(|at| at.elapsed() < REFRESH) {
            return;
        }
        (self.current, self.knows_line) = (Vec::new(), false);
        if let Ok(http) = Http::new() {
            let client = Client::new(Rc::new(http), self.network.clone());
            client.set_patience(0);
            let contract = Contract::new(client, self.address);
            // Whatever was read by the time that it stops is noted in `current`.
            Handle::current().block_on(async { timeout(TIME_LIMIT, self.read(&contract)).await }).ok();
        }
        self.last_read = Some(Instant::now());
    }

    /// The contract's own docket comes first, so that no earlier one can hold it up.
    async fn read(&mut self, contract: &Contract) -> client::Result<()> {
        contract.sync(self.dockets.entry(self.address).or_default()).await?;
        self.current.push(self.address);
        let lineage = contract.lineage().await?;
        for earlier in &lineage.earlier {
            self.dockets.entry(earlier.address).or_default();
        }
        self.knows_line = !lineage.gap.is_some_and(|gap| matches!(gap.cause, GapCause::Unanswered(_)));
        for address in lineage.earlier.iter().map(|earlier| earlier.address) {
            if contract.relative(address).sync(self.dockets.entry(address).or_default()).await.is_ok() {
                self.current.push(address);
            }
        }
        Ok(())
    }
}

/// Its message is made of numbers and fixed words only, so it needs no escaping.
struct Badge {
    message: String,
    colour: &'static str,
}

impl Badge {
    fn blank(message: &str) -> Self {
        Self { message: message.into(), colour: GREY }
    }

    fn of_case(case: Option<&Summary>, now: Time) -> Self {
        let Some(case) = case else { return Self::blank("no such case") };
        let (status, colour) = match case.status_at(now) {
            // Others' claims and entries keep nobody out of a race.
            _ if case.is_open(now) => ("open".into(), GREEN),
            Status::Closing if case.deadline.is_some_and(|deadline| now > deadline) => {
                return Self::blank("expired");
            }
            status if status.is_final() || status == Status::Closing => {
                return Self::blank(&format::words(status.name()));
            }
            status => (format::words(status.name()), AMBER),
        };
        Self { message: format!("{}, {status}", format::amount(case.held)), colour }
    }

    fn of_repository<'a>(dockets: impl Iterator<Item = &'a Docket>, name: &str) -> Self {
        let open_in = |docket: &'a Docket| {
            let (open_to, now) = (Some(Address::ZERO), docket.now());
            Search { repository: name.into(), open_to, now, ..Search::default() }.select(docket.rows())
        };
        // Without a source, the repository in a row may be only where a stranger aimed their pull request.
        let open = dockets.flat_map(open_in).filter(|case| case.source.is_on_forge());
        match open.fold((0, 0), |(count, held): (u64, Wei), case| (count + 1, held.saturating_add(case.held)))
        {
            (0, _) => Self::blank("none open"),
            (count, held) => {
                Self { message: format!("{}, {count} open", format::amount(held)), colour: GREEN }
            }
        }
    }

    fn into_response(self) -> Result<Response<String>, Error> {
        const CHARACTER: usize = 7;
        const LABEL_WIDTH: usize = 54;
        let Self { message, colour } = self;
        let (text_x, text_width) = (LABEL_WIDTH + 6, message.len() * CHARACTER);
        let width = text_x + text_width + 6;
        let svg = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="20" role="img" font-family="monospace" font-size="12">
<title>bounty: {message}</title>
<rect width="{width}" height="20" fill="{colour}"/><rect width="{LABEL_WIDTH}" height="20" fill="#040a06"/>
<text x="6" y="14" textLength="42" fill="#5cff8f">bounty</text>
<text x="{text_x}" y="14" textLength="{text_width}" fill="#fff">{message}</text>
</svg>"##
        );
        // Always 200, since GitHub shows a broken image for anything else.
        Ok(Response::builder()
            .status(StatusCode::OK)
            .header(header::CONTENT_TYPE, "image/svg+xml")
            .header(
                header::CACHE_CONTROL,
                format!("max-age=0, must-revalidate, s-maxage={}", REFRESH.as_secs()),
            )
            .body(svg)?)
    }
}
