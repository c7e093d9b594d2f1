//! One run: what its visits share, and how it sends a call.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use alloy_primitives::Address;
use client::{Account, Contract, FailureKind, Key, Pending};
use escrow::{CaseId, Refusal, Time};

use super::api::{Api, Host};
use super::cases::Dockets;
use super::error::{Error, Result};
use super::event::Event;
use super::markdown::quoted;
use super::pulls::Pulls;
use super::settings::Settings;
use super::visit::Visit;
use crate::format::amount;
use crate::outbox::{self, Order, Outbox, Proposal, Sender};

pub struct Run<'a> {
    pub(super) settings: &'a Settings,
    pub(super) event: &'a Event,
    pub(super) api: Api<'a>,
    /// Where new cases open.
    pub(super) contract: &'a Contract,
    pub(super) key: &'a Key,
    outbox: &'a Outbox,
    dockets: RefCell<Option<Rc<Dockets>>>,
    pulls: OnceCell<Pulls>,
}

#[derive(Debug, Default)]
pub struct Report {
    /// The latest case of the event's issue, with its contract.
    pub case: Option<(Address, CaseId)>,
    /// Whether this run opened that case.
    pub is_created: bool,
    /// By issue.
    pub failures: Vec<(u64, Error)>,
}

/// A call that did not take effect, and never will.
pub(super) struct Refused {
    /// Fit for a comment.
    pub(super) sentence: String,
    /// The contract's, if it gave one.
    pub(super) code: String,
    pub(super) has_cost: bool,
    /// Set if the account cannot pay, which whoever keeps it must hear of.
    pub(super) shortfall: Option<Error>,
}

impl Refused {
    pub(super) fn because(sentence: impl Into<String>) -> Self {
        Self { sentence: sentence.into(), code: String::new(), has_cost: false, shortfall: None }
    }
}

impl<'a> Run<'a> {
    /// `repository` is `owner/name`. The outbox must hold no earlier run's records: the journals tell what is a repeat.
    pub async fn start(
        host: &'a dyn Host,
        repository: &str,
        event: &'a Event,
        settings: &'a Settings,
        (contract, outbox, key): (&'a Contract, &'a Outbox, &'a Key),
    ) -> Result<Self> {
        let api = Api::open(host, repository).await?;
        if api.repository.private {
            return Err(Error::Private);
        }
        // It sets the chain's time.
        contract.overview().await?;
        Ok(Self {
            settings,
            event,
            api,
            contract,
            key,
            outbox,
            dockets: RefCell::default(),
            pulls: OnceCell::new(),
        })
    }

    /// One issue's failure does not keep it from the next.
    pub async fn finish(&self) -> Result<Report> {
        let named = self.event.issues(&self.api.name());
        let issues = match &named {
            Some(issues) => issues.clone(),
            None => self.issues_with_work().await?,
        };
        let mut report = Report::default();
        for issue in issues {
            if let Err(error) = Visit::make(self, issue, named.is_some().then_some(&mut report)).await {
                let stops = error.stops_the_run();
                report.failures.push((issue, error));
                if stops {
                    return Ok(report);
                }
            }
        }
        self.collect_refunds().await?;
        Ok(report)
    }

    /// Nobody waits for them to be finalized.
    async fn collect_refunds(&self) -> Result<()> {
        let Some(dockets) = self.dockets.take() else { return Ok(()) };
        let own: BTreeSet<Address> = dockets.rows().map(|row| row.1.contract).collect();
        for contract in dockets.contracts().filter(|it| own.contains(&it.address())) {
            let credit = contract.credits(&[self.address()]).await?[0];
            if credit > 0
                && matches!(self.outbox.collect(self, contract, credit).await?, outbox::Withdrawal::Sent(_))
            {
                self.api.host.log(&format!("Withdrew {} to the account.", amount(credit)));
            }
        }
        Ok(())
    }

    pub(super) fn now(&self) -> Time {
        self.contract.client().chain_time()
    }

    pub(super) async fn dockets(&self) -> Result<Rc<Dockets>> {
        if let Some(dockets) = self.dockets.borrow().clone() {
            return Ok(dockets);
        }
        let dockets = Rc::new(Dockets::read(self.contract, self.address(), &self.api).await?);
        Ok(self.dockets.borrow_mut().insert(dockets).clone())
    }

    pub(super) async fn catch_up(&self) -> Result<()> {
        let mut dockets = Dockets::clone(&*self.dockets().await?);
        dockets.catch_up().await?;
        self.dockets.replace(Some(Rc::new(dockets)));
        Ok(())
    }

    pub(super) async fn pulls(&self) -> Result<&Pulls> {
        if let Some(pulls) = self.pulls.get() {
            return Ok(pulls);
        }
        let pulls = Pulls::read(&self.api, self.now()).await?;
        Ok(self.pulls.get_or_init(|| pulls))
    }

    pub(super) fn pulls_if_read(&self) -> Option<&Pulls> {
        self.pulls.get()
    }

    pub(super) async fn contract_at(&self, address: Address) -> Result<Contract> {
        Ok(self
            .dockets()
            .await?
            .contracts()
            .find(|it| it.address() == address)
            .unwrap_or(self.contract)
            .clone())
    }

    /// Waits until all that the account has sent to the contract is decided. No read shows what is still queued.
    pub(super) async fn await_earlier(&self, contract: Address) -> Result<()> {
        let sent = self.outbox.perform(self, &self.contract_at(contract).await?, &Order::Barrier).await?;
        self.outbox.acknowledge(sent);
        Ok(())
    }

    /// It is an `Err` if the call may yet take effect, or could not be tried.
    pub(super) async fn send(&self, contract: Address, order: &Order) -> Result<Result<(), Refused>> {
        use client::Error::{Crashed, Funds, Refused as Denied, Unsupported};
        use outbox::Error::{CaseChanged, Client, Failed, NotAllowed};

        let error = match self.outbox.perform(self, &self.contract_at(contract).await?, order).await {
            Ok(sent) => {
                self.api.host.log(&format!("{}: done.", sent.entry.record.label));
                self.outbox.acknowledge(sent);
                return Ok(Ok(()));
            }
            Err(error) => error,
        };
        let has_run =
            |kind| matches!(kind, FailureKind::Refused | FailureKind::Crashed | FailureKind::NoConsensus);
        let has_cost = matches!(&error, Failed { failure, .. } if has_run(failure.kind));
        let code = error.reason().map(|reason| reason.code).unwrap_or_default();
        let sentence = match (&error, Refusal::from_code(&code)) {
            (_, Some(refusal)) if has_cost || !matches!(error, Failed { .. }) => refusal.sentence().into(),
            (Client(Funds { .. } | Unsupported(_)) | CaseChanged | NotAllowed { .. }, _) => error.to_string(),
            // A node wrote these.
            (Client(Denied(_) | Crashed(_)), _) => quoted(&error.to_string(), 300),
            _ if has_cost => quoted(&error.to_string(), 300),
            _ => return Err(error.into()),
        };
        self.api.host.log(&error.to_string());
        let shortfall = Some(Error::from(error)).filter(Error::is_shortfall);
        Ok(Err(Refused { sentence, code, has_cost, shortfall }))
    }
}

impl Sender for Run<'_> {
    fn address(&self) -> Address {
        self.key.address()
    }

    fn approve<'a>(&'a self, _: &'a Proposal) -> Pending<'a, outbox::Result<Account>> {
        Box::pin(async { Ok(Account::Key(self.key.clone())) })
    }

    fn fetch(&self, url: String) -> Pending<'_, Option<normalize::Reply>> {
        self.api.host.fetch(url)
    }
}
