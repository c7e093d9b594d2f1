//! Finding out what became of a transaction that has no GenLayer id yet.
//!
//! No answer to sending is believed. A transaction is called unsent only when the node knows none of its hashes
//! and the account's nonce is either still free or was taken by something else.

use alloy_primitives::B256;
use alloy_sol_types::SolEvent;

use super::envelope::LIFETIME;
use super::studio;
use crate::rpc::funds::nonce_of;
use crate::rpc::json::Json;
use crate::rpc::jsonrpc::{Request, count};
use crate::rpc::solidity;
use crate::{Client, Error, FailureKind, Node, NodeFamily, Record, Result, Stage};

/// How long a node may take to show a transaction that it has, or a person to answer their wallet, in seconds.
const GRACE: u64 = 120;
/// For how many seconds a transaction is still looked for after an error in answer to sending it.
const BENEFIT_OF_DOUBT: u64 = 10;

enum Sighting {
    /// The record has its receipt. A Studio's id is the hash, so its account of the transaction comes along.
    Found(Option<String>),
    Absent(Nonces),
}

/// How many of the account's transactions the node has.
struct Nonces {
    included: u64,
    /// With those that wait for a block.
    queued: u64,
}

impl Client {
    /// One step for a record with no id: finds its receipt, or offers its bytes again, or concludes that it is unsent.
    /// Gives a Studio's account of the transaction, if that came too.
    pub(super) async fn locate(&self, node: &Node, record: &mut Record) -> Result<Option<String>> {
        let Nonces { included, queued } = match self.look_up(node, record).await? {
            Sighting::Found(transaction) => return Ok(transaction),
            Sighting::Absent(nonces) => nonces,
        };
        let (is_used, is_wallets) = (included > record.nonce, !record.fingerprints.is_empty());
        // A testnet's receipts can lag behind its nonces.
        if is_used && (is_wallets || node.kind == NodeFamily::Testnet) {
            let nonces = record.nonce..if is_wallets { included } else { record.nonce + 1 };
            let sent = match self.sent_under(node, record.from, nonces).await {
                Err(error @ Error::Rpc { .. }) if self.age_of(record) > GRACE => {
                    let message = format!("The node does not say what the account sent. {error}");
                    record.drop_out(FailureKind::Unknown, message, self.now());
                    (record.objection, record.may_still_arrive) = (None, false);
                    return Ok(None);
                }
                sent => sent?,
            };
            if let Some(own) = sent.iter().find(|sent| sent.is(record)) {
                record.found_as(own.hash, self.now());
                record.reach(Stage::Sent, self.now());
                return Ok(None);
            }
        }
        if is_used && is_wallets {
            record.nonce = included;
        }
        let is_overtaken = is_used && !is_wallets && !node.is_legacy_studio();
        if record.stage == Stage::Dropped {
            record.may_still_arrive &= !is_overtaken;
        } else if queued <= included.max(record.nonce)
            || is_overtaken
            || self.age_of(record) > LIFETIME + GRACE
        {
            self.offer_or_give_up(record, is_used, is_overtaken).await?;
        }
        Ok(None)
    }

    async fn offer_or_give_up(&self, record: &mut Record, is_used: bool, is_overtaken: bool) -> Result<()> {
        let (now, age) = (self.now(), self.age_of(record));
        let objection = record.objection.clone();
        let can_be_offered = !record.raw.is_empty() && age < LIFETIME;
        if record.raw.is_empty() && record.fingerprints.is_empty() && is_used {
            // Format 1 kept nothing by which to know a wallet's transaction.
            let message = "The wallet may have sent it. Check the account's activity before retrying.";
            record.drop_out(FailureKind::Unknown, message, now);
        } else if is_overtaken && (objection.is_some() || !can_be_offered) {
            let message = "Another transaction from this account took its place. Nothing was spent.";
            record.drop_out(FailureKind::Overtaken, message, now);
        } else if let Some(objection) =
            objection.filter(|objection| now >= objection.since + BENEFIT_OF_DOUBT)
        {
            record.give_up(&objection.message, now);
        } else if can_be_offered {
            if record.stage == Stage::Signed || is_overtaken || age > GRACE {
                self.broadcast(record).await?;
            }
        } else if record.objection.is_none() && age > GRACE {
            let cause = match record.hash {
                Some(_) => "The transaction did not reach the chain in time.",
                None => "The wallet never answered. If it still shows the request, reject it there.",
            };
            record.give_up(cause, now);
        }
        Ok(())
    }

    fn age_of(&self, record: &Record) -> u64 {
        self.now().saturating_sub(record.created_at)
    }

    async fn look_up(&self, node: &Node, record: &mut Record) -> Result<Sighting> {
        let hashes: Vec<B256> = record.hashes().collect();
        // The nonces come first, so that one seen as used by this transaction comes with its receipt.
        let mut requests = vec![nonce_of(record.from, "latest"), nonce_of(record.from, "pending")];
        requests.extend(hashes.iter().map(|hash| Request::with_json("eth_getTransactionReceipt", hash)));
        requests.extend(record.hash.filter(|_| node.kind == NodeFamily::Studio).map(studio::transaction));
        let mut answers = self.batch(&requests).await?;
        let transaction = answers.split_off(2 + hashes.len()).pop().and_then(Result::ok);
        for (hash, receipt) in hashes.into_iter().zip(answers.split_off(2)) {
            match receipt {
                Ok(receipt) if receipt.trim_start().starts_with('{') => {
                    let transaction = transaction.filter(|_| record.hash == Some(hash));
                    record.found_as(hash, self.now());
                    self.read_receipt(record, Json(&receipt));
                    return Ok(Sighting::Found(transaction.filter(|_| record.id == Some(hash))));
                }
                Ok(receipt) if !Json(&receipt).is_null() => return Err(Error::decode("a receipt", &receipt)),
                Ok(_) | Err(Error::NotFound(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(Sighting::Absent(Nonces {
            included: count(answers.remove(0))?,
            queued: count(answers.remove(0))?,
        }))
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
            let message =
                "The receipt names no GenLayer transaction. Check the account's activity before retrying.";
            record.drop_out(FailureKind::Unknown, message, self.now());
        }
    }
}

impl Record {
    fn found_as(&mut self, hash: B256, now: u64) {
        if self.stage == Stage::Dropped {
            self.reach(Stage::Sent, now);
        }
        (self.hash, self.failure, self.objection, self.may_still_arrive) = (Some(hash), None, None, false);
        self.replaced.clear();
    }

    fn give_up(&mut self, cause: &str, now: u64) {
        let raw = self.raw.clone();
        self.drop_out(
            FailureKind::NotSent,
            format!("{cause} The node does not have it, so nothing was spent."),
            now,
        );
        (self.raw, self.may_still_arrive) = (raw, true);
    }
}
