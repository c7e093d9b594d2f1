//! Getting a transaction onto the chain exactly once.

use alloy_primitives::{Address, B256, hex, keccak256};
use alloy_sol_types::SolEvent;
use calldata::Call;

use crate::envelope::{self, Envelope, Flag, LIFETIME, ROTATIONS, Submission};
use crate::json::Json;
use crate::node::{amount, count, nonce_of};
use crate::rpc::Request;
use crate::{
    Account, Client, Error, FailureKind, Generation, Kind, Node, Quote, Record, Result, Stage, Target,
    execution, solidity, studio,
};

const PRIORITY_FEE: u128 = 2_000_000_000;
/// How long a node may take to show a transaction that it has, in seconds.
const GRACE: u64 = 120;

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
        let node = self.node().await?;
        let envelope = self.envelope(&node, quote, matches!(account, Account::Key(_))).await?;
        let mut record = self.new_record(quote, &envelope);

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

    async fn envelope(&self, node: &Node, quote: &Quote, is_local: bool) -> Result<Envelope> {
        let flag = if node.generation == Generation::V06 { Flag::Empty } else { Flag::Zero };
        let (recipient, payload) = match &quote.write.target {
            Target::Call { contract, call } => {
                (*contract, envelope::payload(None, &execution::calldata(node, call), flag))
            }
            Target::Deploy { code, args } => (
                Address::ZERO,
                envelope::payload(
                    Some(code),
                    &execution::calldata(node, &Call::constructor(args.clone())),
                    flag,
                ),
            ),
        };
        let submission = Submission {
            sender: quote.from,
            recipient,
            rotations: ROTATIONS,
            valid_until: self.now() + LIFETIME,
            value: quote.write.value,
            fees: &quote.fees,
            payload: &payload,
        };
        let (from, to, value, data) =
            (quote.from, node.consensus.main, quote.total(), submission.encode(node));

        let is_dynamic = is_local && (node.kind, node.generation) == (Kind::Testnet, Generation::V06);
        let call = format!(
            r#"{{"from":"{from}","to":"{to}","data":"0x{}","value":"{value:#x}"}}"#,
            hex::encode(&data)
        );
        let price = if is_dynamic {
            Request::new("eth_getBlockByNumber", r#""latest",false"#.into())
        } else {
            Request::bare("eth_gasPrice")
        };
        let [nonce, gas, price] =
            self.requests([nonce_of(from, "pending"), Request::new("eth_estimateGas", call), price]).await?;

        let gas = count(gas)?;
        let gas_price = if is_dynamic {
            amount(price.map(|block| Json(&block).get("baseFeePerGas").0.to_owned()))?
                .saturating_add(PRIORITY_FEE)
        } else {
            amount(price)?
        };
        Ok(Envelope {
            chain_id: node.chain_id,
            nonce: count(nonce)?,
            // A testnet's exact estimate is reported to revert.
            gas: if node.kind == Kind::Testnet { gas.saturating_add(gas / 4) } else { gas },
            gas_price,
            priority_fee: is_dynamic.then_some(PRIORITY_FEE),
            to,
            value,
            data,
        })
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

    async fn broadcast(&self, record: &Record) -> Result<()> {
        let raw = format!(r#""0x{}""#, hex::encode(&record.raw));
        match self.request_once(&Request::new("eth_sendRawTransaction", raw)).await {
            Err(Error::Rpc { message, .. }) if is_duplicate(&message) => Ok(()),
            answer => answer.map(drop),
        }
    }

    /// One step for a record with no id yet: finds its receipt, or sends its bytes again, or gives it up.
    /// A Studio's id is the hash, so its account of the transaction comes in the same request and is returned.
    pub(crate) async fn locate(&self, node: &Node, record: &mut Record) -> Result<Option<String>> {
        let now = self.now();
        let age = now.saturating_sub(record.created_at);
        let Some(hash) = record.hash else {
            // Another tab may still be waiting for the wallet.
            if age > GRACE {
                self.lose(record, "The page closed before the wallet answered.");
            }
            return Ok(None);
        };

        // In this order, so that a nonce seen as spent by this transaction comes with its receipt.
        let receipt = Request::new("eth_getTransactionReceipt", format!(r#""{hash}""#));
        let mut requests = vec![nonce_of(record.from, "latest"), receipt];
        requests.extend((node.kind == Kind::Studio).then(|| studio::transaction(hash)));
        let mut answers = self.batch(&requests).await?;
        let (mined, receipt) = (answers.remove(0), answers.remove(0));
        match receipt {
            Ok(receipt) if !Json(&receipt).is_null() => {
                self.read_receipt(record, Json(&receipt));
                return Ok(answers.pop().and_then(Result::ok).filter(|_| record.id == Some(hash)));
            }
            Ok(_) | Err(Error::NotFound(_)) => {}
            Err(error) => return Err(error),
        }

        let is_overtaken = count(mined)? > record.nonce;
        let is_over = age > LIFETIME + GRACE || (is_overtaken && age > GRACE);
        if is_over && record.raw.is_empty() {
            // A wallet's "speed up" sends the same call under another hash.
            self.lose(record, "The wallet's transaction did not appear under its hash.");
        } else if is_over {
            record.drop_out(
                FailureKind::NotSent,
                "The transaction did not reach the chain in time. Nothing was spent.",
                now,
            );
        } else if !record.raw.is_empty() && age < LIFETIME && (record.stage == Stage::Signed || age > GRACE) {
            match self.broadcast(record).await {
                Ok(()) => record.reach(Stage::Sent, now),
                // An earlier copy may be what the node objects to, unless the nonce is still free.
                Err(error) if is_rejection(&error) => {
                    if count(self.request(nonce_of(record.from, "pending")).await)? <= record.nonce {
                        self.reject(record, &error);
                    }
                }
                Err(error @ Error::RateLimited { .. }) => return Err(error),
                Err(_) => {}
            }
        }
        Ok(None)
    }

    fn read_receipt(&self, record: &mut Record, receipt: Json<'_>) {
        let fields = receipt.fields();
        if fields.get("status").uint() == Some(0) {
            let reason = fields.get("revertReason").text().or_else(|| fields.get("error").text());
            let message = format!(
                "The chain turned the transaction down: {}",
                reason.as_deref().unwrap_or("it reverted")
            );
            record.drop_out(FailureKind::NotSent, message, self.now());
            return;
        }
        let events = [solidity::NewTransaction::SIGNATURE_HASH, solidity::CreatedTransaction::SIGNATURE_HASH];
        let logs = fields.get("logs").items();
        let id_from = |event| {
            logs.iter().find_map(|log| match log.get("topics").items().as_slice() {
                [topic, id, ..] if topic.parse::<B256>() == Some(event) => id.parse::<B256>(),
                _ => None,
            })
        };
        record.id = events.into_iter().find_map(id_from);
        if record.id.is_some() {
            record.raw.clear();
            record.reach(Stage::Pending, self.now());
        } else {
            self.lose(record, "The receipt names no GenLayer transaction.");
        }
    }

    fn reject(&self, record: &mut Record, error: &Error) {
        record.drop_out(FailureKind::NotSent, error.to_string(), self.now());
    }

    fn lose(&self, record: &mut Record, cause: &str) {
        let message = format!("{cause} It was not sent again: check the account's activity before retrying.");
        record.drop_out(FailureKind::Unknown, message, self.now());
    }
}

/// Whether the node certainly did not take the transaction. An internal error can come after it did.
fn is_rejection(error: &Error) -> bool {
    matches!(error, Error::NotFound(_)) || matches!(error, Error::Rpc { code, .. } if *code != -32603)
}

fn is_duplicate(message: &str) -> bool {
    let message = message.to_ascii_lowercase();
    message.contains("already known") || message.starts_with("known transaction")
}
