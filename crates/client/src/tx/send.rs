//! Signing a transaction and offering it to the node.

use alloy_primitives::{B256, keccak256};

use super::envelope::Envelope;
use super::gas::{NonceAndGas, Pricing};
use super::record::Objection;
use super::sent::fingerprint;
use crate::rpc::json::Json;
use crate::rpc::jsonrpc::Request;
use crate::rpc::pace::Load;
use crate::{
    Account, Client, Error, FailureKind, Generation, Node, NodeFamily, Quote, Record, Result, Stage, Target,
};

/// Stores a record under its key, replacing any earlier copy. `Err` says why it could not.
pub type Save<'a> = &'a dyn Fn(&Record) -> Result<(), String>;

impl Client {
    /// Signs the quoted write, saves its record, and only then sends it.
    ///
    /// `unsent` is an earlier attempt at the same call that never ran. The new one carries on its record, and if
    /// it may still arrive takes its nonce too, so that only one of the two can run.
    ///
    /// `Err` means that nothing was sent. From `Ok` on, only the record says how things stand:
    /// pass it to [`Client::follow`], now or after a reload.
    pub async fn submit(
        &self,
        account: &Account,
        quote: &Quote,
        unsent: Option<&Record>,
        save: Save<'_>,
    ) -> Result<Record> {
        if account.address() != quote.from {
            return Err(Error::Signer("The account changed after the quote. Nothing was sent.".into()));
        }
        if let Account::Wallet { address, wallet } = account {
            self.ready_wallet(&**wallet, *address).await?;
        }
        let node = self.node().await?;
        let mut envelope = self.envelope(&node, account, quote).await?;
        let key = unsent.map_or_else(random_key, |unsent| Ok(unsent.key))?;
        let mut rival = unsent.filter(|unsent| unsent.may_still_arrive).cloned();
        // Most wallets choose the nonce themselves, so the rival's would not keep the two apart.
        if let Some(rival) = rival
            .as_mut()
            .filter(|rival| envelope.nonce > rival.nonce && matches!(account, Account::Wallet { .. }))
        {
            self.look_again(rival).await?;
            if rival.stage != Stage::Dropped {
                save(rival).ok();
                return Ok(rival.clone());
            }
        }
        let rival = rival.as_ref();
        // A higher nonce than the next is of a chain that has been reset, and would never be taken.
        envelope.nonce = rival.map_or(envelope.nonce, |rival| rival.nonce.min(envelope.nonce));
        let mut record = self.new_record(key, quote, &envelope);
        if let Some(rival) = rival {
            record.replaced = rival.hashes().collect();
            record.fingerprints.clone_from(&rival.fingerprints);
        }
        match account {
            Account::Key(key) => {
                record.raw = match rival {
                    // Only their having one hash keeps two transactions apart where no nonce is checked.
                    Some(rival)
                        if node.is_legacy_studio()
                            && !rival.raw.is_empty()
                            && rival.value == record.value =>
                    {
                        rival.raw.clone()
                    }
                    // Salted, or two programs that make one call with one key would each take the same transaction for theirs.
                    _ => envelope.sign(key, record.key.as_slice())?.into(),
                };
                record.hash = Some(keccak256(&record.raw));
                record.reach(Stage::Signed, self.now());
                save(&record).map_err(Error::Storage)?;
                // Following offers the same bytes again if they did not arrive.
                self.broadcast(&mut record).await.ok();
            }
            Account::Wallet { address, wallet } => {
                record.fingerprints.push(fingerprint(&node, &quote.write.calldata(&node), &envelope.data));
                record.reach(Stage::Signing, self.now());
                save(&record).map_err(Error::Storage)?;
                let sent = wallet.request("eth_sendTransaction", envelope.for_wallet(*address)).await;
                match sent.map(|hash| Json(&hash).parse()).map_err(Error::from) {
                    Ok(Some(hash)) => {
                        // The node's time to show it starts now, however long the prompt was open.
                        (record.hash, record.created_at) = (Some(hash), self.now());
                        record.reach(Stage::Sent, self.now());
                    }
                    Ok(None) => record.object("The wallet gave no transaction hash.".into(), self.now()),
                    Err(Error::Declined) => {
                        record.object(Error::Declined.to_string(), self.now());
                        record.drop_out(FailureKind::NotSent, Error::Declined.to_string(), self.now());
                        record.may_still_arrive = rival.is_some();
                        save(&record).ok();
                        return Err(Error::Declined);
                    }
                    Err(error) => record.object(error.to_string(), self.now()),
                }
            }
        }
        // The first copy is enough to resume from, so a failure here must not read as "not sent".
        save(&record).ok();
        Ok(record)
    }

    async fn envelope(&self, node: &Node, account: &Account, quote: &Quote) -> Result<Envelope> {
        // So that no wait comes between reading the nonce and sending.
        self.make_room(Load { requests: 2, runs: 0 }).await?;
        let (value, data) =
            (quote.total(), quote.write.consensus_call(node, quote.from, &quote.fees, self.now()));
        let pricing = match (account, node.kind, node.generation) {
            (Account::Key(_), NodeFamily::Testnet, Generation::V06) => Pricing::Dynamic,
            _ => Pricing::Flat,
        };
        let NonceAndGas { nonce, gas, gas_price, priority_fee } = match (account, quote.gas) {
            (Account::Key(_), Some(known)) => known,
            // A wallet's transaction may have to be found by its nonce, which must therefore be the newest.
            _ => {
                let requests = NonceAndGas::requests(quote.from, node.consensus.main, value, &data, pricing);
                NonceAndGas::read(node, self.requests(requests).await?, pricing)?
            }
        };
        let (chain_id, to) = (node.chain_id, node.consensus.main);
        Ok(Envelope { chain_id, nonce, gas, gas_price, priority_fee, to, value, data })
    }

    fn new_record(&self, key: B256, quote: &Quote, envelope: &Envelope) -> Record {
        Record {
            label: quote.write.label.clone(),
            from: quote.from,
            contract: match quote.write.target {
                Target::Call { contract, .. } => Some(contract),
                Target::Deploy { .. } => None,
            },
            deploys: matches!(quote.write.target, Target::Deploy { .. }),
            value: quote.write.value,
            fee: quote.fee(),
            gas: envelope.gas_price.saturating_mul(envelope.gas.into()),
            pays_out: quote.write.pays_out,
            consults: quote.write.consults,
            nonce: envelope.nonce,
            ..Record::blank(key, envelope.chain_id, self.now())
        }
    }

    /// Offers the signed bytes once. Whatever the answer, only looking the transaction up tells its fate.
    pub(super) async fn broadcast(&self, record: &mut Record) -> Result<()> {
        let answer = match self.request_once(&Request::with_json("eth_sendRawTransaction", &record.raw)).await
        {
            Err(Error::Rpc { message, .. }) if is_duplicate(&message) => Ok(()),
            answer => answer.map(drop),
        };
        match answer {
            Ok(()) => {
                record.objection = None;
                record.reach(Stage::Sent, self.now());
            }
            Err(error @ Error::RateLimited { .. }) => return Err(error),
            Err(Error::Transport(_) | Error::Decode { .. }) => {}
            Err(error) => record.object(error.to_string(), self.now()),
        }
        Ok(())
    }
}

impl Record {
    fn object(&mut self, message: String, now: u64) {
        let message = format!("{}.", message.trim_end_matches('.'));
        self.objection.get_or_insert(Objection { message, since: now });
    }
}

fn random_key() -> Result<B256> {
    let mut key = B256::ZERO;
    getrandom::getrandom(&mut key.0).map_err(|error| Error::Signer(format!("No random numbers: {error}")))?;
    Ok(key)
}

fn is_duplicate(message: &str) -> bool {
    let message = message.to_ascii_lowercase();
    message.contains("already known") || message.starts_with("known transaction")
}
