//! Deploying a contract, which on a testnet takes many transactions. The chain knows how far an upload has come;
//! what it does not know is stored apart from the transactions, so that clearing those loses nothing.

use std::cell::Cell;

use alloy_primitives::Address;
use calldata::{Call, MethodKey};
use client::{Contract, Deployment, Record, Target, Write};
use serde::{Deserialize, Serialize};

use super::error::{Error, Result};
use super::host::{Consent, Proposal, Sender, Slot};
use super::order::digest;
use super::perform::Attempt;
use super::records::Outbox;

const FORMAT: u32 = 2;

/// A deployment that was begun, and whose address the user has not been given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unfinished {
    version: u32,
    /// Empty if format 1 began it, which kept none.
    pub jurors: Vec<Address>,
    /// `None` if a version began it that kept none.
    pub treasury: Option<Address>,
    pub predecessor: Option<Address>,
    /// Known once the first transaction has succeeded.
    pub address: Option<Address>,
}

/// Pass it to [`Outbox::acknowledge_deployment`] once the user has the address.
#[derive(Debug)]
#[must_use = "until it is acknowledged, the next deployment resumes this one"]
pub struct Deployed {
    pub address: Address,
    owner: Address,
}

impl Unfinished {
    pub fn new(jurors: Vec<Address>, address: Option<Address>) -> Self {
        Self { version: FORMAT, jurors, treasury: None, predecessor: None, address }
    }
}

impl Outbox {
    pub fn unfinished_deployment(&self, owner: Address) -> Result<Option<Unfinished>> {
        let Some(text) = self.store.read(Slot::Deployment(owner)).map_err(Error::storage)? else {
            return Ok(None);
        };
        if let Some(first) = Record::from_format_1(&text) {
            // Format 1 kept the first transaction's record, of which the list of transactions may have a newer copy.
            let newer = self
                .records()?
                .entries
                .into_iter()
                .map(|entry| entry.record)
                .find(|record| record.key == first.key);
            let first = newer.unwrap_or(first);
            return Ok(Some(Unfinished::new(Vec::new(), first.result().ok().and(first.contract))));
        }
        let stored = serde_json::from_str::<Unfinished>(&text).ok().filter(|stored| stored.version == FORMAT);
        let unreadable = "The saved deployment is damaged or comes from a newer version. Start another one.";
        stored.map(Some).ok_or_else(|| Error::storage(unreadable.into()))
    }

    /// Prices the first transaction of a new deployment.
    pub async fn propose_deployment(
        &self,
        sender: &dyn Sender,
        deployment: &Deployment<'_>,
    ) -> Result<Option<Proposal>> {
        let Some(write) = self.client.deploy_step(deployment, None).await? else { return Ok(None) };
        Ok(Some(Proposal::new(self.quote(sender.address(), write).await?, Consent::Needed)))
    }

    /// Runs a deployment to its end. `begun` is the address of an [unfinished](Self::unfinished_deployment) one to go on with.
    pub async fn deploy(
        &self,
        sender: &dyn Sender,
        deployment: &Deployment<'_>,
        begun: Option<Address>,
    ) -> Result<Deployed> {
        let owner = sender.address();
        let _only_deployment = self.claim(owner.into_word()).await?;
        let mut address = match begun {
            Some(address) if self.can_become(deployment, address).await? => Some(address),
            _ => None,
        };
        let note = |address| {
            let Deployment { jurors, treasury, predecessor, .. } = *deployment;
            let unfinished = Unfinished {
                treasury: Some(treasury),
                predecessor,
                ..Unfinished::new(jurors.to_vec(), address)
            };
            let text = serde_json::to_string(&unfinished).unwrap_or_default();
            self.store.write(Slot::Deployment(owner), &text).map_err(Error::storage)
        };
        // The user is asked once for the whole upload, and again only if a step costs more.
        let agreed_fee = Cell::new(None);
        while let Some(write) = self.client.deploy_step(deployment, address).await? {
            let attempt = Attempt { sender, call: digest_of(owner, &write), order: None };
            let proposal = async {
                let quote = self.quote(owner, write).await?;
                let is_agreed = agreed_fee.get().is_some_and(|fee| quote.fee() <= fee);
                Ok(Proposal::new(quote, if is_agreed { Consent::Given } else { Consent::Needed }))
            };
            let approve = async |proposal: &Proposal| {
                let account = sender.approve(proposal).await?;
                agreed_fee.set(agreed_fee.get().max(Some(proposal.quote.fee())));
                note(address).map(|()| account)
            };
            // Whoever holds the step is only following it after an interruption.
            let claim = self.await_claim(attempt.call).await?;
            let sent = self.once(&attempt, claim, proposal, approve).await?;
            let nowhere =
                client::Error::Unsupported("The node did not say where the contract is. See the wire.");
            address = Some(sent.entry.record.contract.ok_or(nowhere)?);
            note(address)?;
            self.acknowledge(sent);
        }
        Ok(Deployed { address: address.unwrap_or_default(), owner })
    }

    pub fn acknowledge_deployment(&self, deployed: Deployed) {
        self.store.remove(Slot::Deployment(deployed.owner));
    }

    /// False for one that a reset node has lost, or that was completed with other settings.
    async fn can_become(&self, deployment: &Deployment<'_>, address: Address) -> Result<bool> {
        let is_as_asked = async {
            if self.client.deploy_step(deployment, Some(address)).await?.is_some() {
                return Ok(true);
            }
            let registry = Contract::new(self.client.clone(), address).overview().await?.registry;
            Ok(registry.roster == deployment.jurors
                && (registry.treasury, registry.predecessor) == (deployment.treasury, deployment.predecessor))
        };
        match is_as_asked.await {
            Err(client::Error::NotFound(_)) => Ok(false),
            is_as_asked => Ok(is_as_asked?),
        }
    }
}

fn digest_of(owner: Address, write: &Write) -> alloy_primitives::B256 {
    match &write.target {
        Target::Call { contract, call } => digest(owner, *contract, 0, &call.encode(MethodKey::Legacy)),
        Target::Deploy { code, args } => digest(
            owner,
            Address::ZERO,
            0,
            &[&code[..], &Call::constructor(args.clone()).encode(MethodKey::Legacy)].concat(),
        ),
    }
}
