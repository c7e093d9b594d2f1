//! Finding out what became of a transaction that has no GenLayer id yet.

use alloy_primitives::B256;
use alloy_sol_types::SolEvent;

use crate::rpc::funds::nonce_of;
use crate::rpc::json::Json;
use crate::rpc::jsonrpc::{Request, count};
use crate::rpc::solidity;
use crate::tx::envelope::LIFETIME;
use crate::tx::send::is_rejection;
use crate::tx::studio;
use crate::{Client, Error, FailureKind, Node, NodeFamily, Record, Result, Stage};

/// How long a node may take to show a transaction that it has, in seconds.
const GRACE: u64 = 120;

impl Client {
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
        requests.extend((node.kind == NodeFamily::Studio).then(|| studio::transaction(hash)));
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
}
