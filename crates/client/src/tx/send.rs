//! Getting a transaction onto the chain exactly once.

use alloy_primitives::{hex, keccak256};

use crate::rpc::json::Json;
use crate::rpc::jsonrpc::Request;
use crate::rpc::pace::Load;
use crate::tx::envelope::Envelope;
use crate::tx::postage::{Postage, Pricing};
use crate::{
    Account, Client, Error, FailureKind, Generation, NodeFamily, Quote, Record, Result, Stage, Target,
};

/// Stores a record under its key, replacing any earlier copy. `Err` says why it could not.
pub type Save<'a> = &'a dyn Fn(&Record) -> Result<(), String>;

impl Client {
    /// Signs the quoted write, saves its record, and only then sends it.
    ///
    /// `Err` means that nothing was sent. From `Ok` on, only the record says how things stand:
    /// pass it to [`Client::follow`], now or after a reload.
    pub async fn submit(&self, account: &Account, quote: &Quote, save: Save<'_>) -> Result<Record> {
        if account.address() != quote.from {
            return Err(Error::Signer("The account changed after the quote. Nothing was sent.".into()));
        }
        if let Account::Wallet { address, wallet } = account {
            self.ready_wallet(&**wallet, *address).await?;
        }
        let envelope = self.envelope(account, quote).await?;
        let mut record = self.new_record(quote, &envelope);
        self.note_nonce(&record);

        match account {
            Account::Key(key) => {
                record.raw = envelope.sign(key)?;
                record.key = keccak256(&record.raw);
                record.hash = Some(record.key);
                record.reach(Stage::Signed, self.now());
                save(&record).map_err(Error::Storage)?;
                match self.broadcast(&record).await {
                    Ok(()) => record.reach(Stage::Sent, self.now()),
                    Err(error) if is_rejection(&error) => self.reject(&mut record, &error),
                    // Following sends the same bytes again if they did not arrive.
                    Err(_) => {}
                }
            }
            Account::Wallet { address, wallet } => {
                record.reach(Stage::Signing, self.now());
                save(&record).map_err(Error::Storage)?;
                let sent = wallet.request("eth_sendTransaction", envelope.for_wallet(*address)).await;
                match sent.map(|hash| Json(&hash).parse()).map_err(Error::from) {
                    Ok(Some(hash)) => {
                        record.hash = Some(hash);
                        record.reach(Stage::Sent, self.now());
                    }
                    Err(Error::Declined) => {
                        self.reject(&mut record, &Error::Declined);
                        save(&record).ok();
                        return Err(Error::Declined);
                    }
                    // A wallet also fails when its own request was delivered and the reply was not.
                    Err(error) => self.lose(&mut record, &error.to_string()),
                    Ok(None) => self.lose(&mut record, "The wallet gave no transaction hash."),
                }
            }
        }
        // The first copy is enough to resume from, so a failure here must not read as "not sent".
        save(&record).ok();
        Ok(record)
    }

    async fn envelope(&self, account: &Account, quote: &Quote) -> Result<Envelope> {
        let node = self.node().await?;
        // So that no wait comes between reading the nonce and sending.
        self.make_room(Load { requests: 2, runs: 0 }).await?;
        let (value, data) =
            (quote.total(), quote.write.consensus_call(&node, quote.from, &quote.fees, self.now()));
        let pricing = match (account, node.kind, node.generation) {
            (Account::Key(_), NodeFamily::Testnet, Generation::V06) => Pricing::Dynamic,
            _ => Pricing::Flat,
        };
        let Postage { nonce, gas, gas_price, priority_fee, .. } = match quote.postage {
            Some(postage) if self.is_current(&postage, quote.from) => postage,
            _ => {
                let answers =
                    self.requests(Postage::requests(&node, quote.from, value, &data, pricing)).await?;
                Postage::read(&node, answers, pricing, self.now())?
            }
        };
        let (chain_id, to) = (node.chain_id, node.consensus.main);
        Ok(Envelope { chain_id, nonce, gas, gas_price, priority_fee, to, value, data })
    }

    fn new_record(&self, quote: &Quote, envelope: &Envelope) -> Record {
        let created_at = self.now();
        let key = keccak256(format!("{created_at}{}", envelope.for_wallet(quote.from)));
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
            nonce: envelope.nonce,
            ..Record::blank(key, envelope.chain_id, created_at)
        }
    }

    pub(crate) async fn broadcast(&self, record: &Record) -> Result<()> {
        let raw = format!(r#""0x{}""#, hex::encode(&record.raw));
        match self.request_once(&Request::new("eth_sendRawTransaction", raw)).await {
            Err(Error::Rpc { message, .. }) if is_duplicate(&message) => Ok(()),
            answer => answer.map(drop),
        }
    }

    pub(crate) fn reject(&self, record: &mut Record, error: &Error) {
        record.drop_out(FailureKind::NotSent, error.to_string(), self.now());
    }

    pub(crate) fn lose(&self, record: &mut Record, cause: &str) {
        let message = format!("{cause} It was not sent again: check the account's activity before retrying.");
        record.drop_out(FailureKind::Unknown, message, self.now());
    }
}

/// Whether the node certainly did not take the transaction. An internal error can come after it did.
pub(crate) fn is_rejection(error: &Error) -> bool {
    matches!(error, Error::NotFound(_)) || matches!(error, Error::Rpc { code, .. } if *code != -32603)
}

fn is_duplicate(message: &str) -> bool {
    let message = message.to_ascii_lowercase();
    message.contains("already known") || message.starts_with("known transaction")
}
