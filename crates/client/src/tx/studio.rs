//! Reading a Studio's account of a transaction.

use alloy_primitives::B256;

use crate::rpc::ending;
use crate::rpc::json::Json;
use crate::rpc::jsonrpc::Request;
use crate::tx::follow::Report;
use crate::{Ballot, Client, Error, Record, Result, Stage, Transfer, Vote};

impl Client {
    /// `None` while nothing has changed. The full reply carries the contract's whole state, so unless it is
    /// already `fetched` it is asked for only when it can say something new.
    pub(crate) async fn studio_report(
        &self,
        id: B256,
        record: &Record,
        fetched: Option<String>,
    ) -> Result<Option<Report>> {
        // Only an appeal can change what was accepted, and it would run a plain call to the same end.
        let is_settled = record.returned.is_some() && !record.pays_out && !record.consults;
        let is_due = !is_settled && self.seconds_to_finality(record) == Some(0);
        let mut report = match fetched {
            Some(text) => read(Json(&text))?,
            None if record.stage == Stage::Finalized => Report::of(record, record.stage),
            None if is_due => read(Json(&self.request(transaction(id)).await?))?,
            None => match stage_in(&self.request(status_of(id)).await?) {
                stage if stage == record.stage => return Ok(None),
                stage if !stage.is_decided() => Report::at(stage),
                Stage::Finalized if is_settled => Report::of(record, Stage::Finalized),
                _ => read(Json(&self.request(transaction(id)).await?))?,
            },
        };
        let requests: Vec<Request> =
            report.transfers.iter().filter_map(|transfer| transfer.id).map(status_of).collect();
        let children = report.transfers.iter_mut().filter(|transfer| transfer.id.is_some());
        for (transfer, status) in children.zip(self.batch(&requests).await?) {
            transfer.stage = match stage_in(&status?) {
                Stage::Finalized => Stage::Finalized,
                Stage::Canceled | Stage::Undetermined => Stage::Canceled,
                _ => Stage::Pending,
            };
        }
        Ok(Some(report))
    }
}

impl Report {
    /// What a record of a successful run already says.
    fn of(record: &Record, stage: Stage) -> Self {
        let (run, votes, transfers) =
            (record.returned.clone().map(Ok), record.votes.clone(), record.transfers.clone());
        Self { stage, agreed: true, run, recipient: None, votes, transfers }
    }

    fn at(stage: Stage) -> Self {
        Self { stage, agreed: false, run: None, recipient: None, votes: Vec::new(), transfers: Vec::new() }
    }
}

pub(crate) fn transaction(id: B256) -> Request {
    Request::with_json("eth_getTransactionByHash", &id)
}

fn status_of(id: B256) -> Request {
    Request::with_json("gen_getTransactionStatus", &id)
}

/// The status comes as a name, or as an object that holds one.
fn stage_in(status: &str) -> Stage {
    let status = Json(status);
    Stage::from_name(&status.text().or_else(|| status.get("status").text()).unwrap_or_default())
}

fn read(transaction: Json<'_>) -> Result<Report> {
    if transaction.is_null() {
        return Err(Error::NotFound("the transaction".into()));
    }
    let fields = transaction.fields();
    let status = fields.get("status").text().ok_or_else(|| Error::decode("a transaction", transaction.0))?;
    let stage = Stage::from_name(&status);
    let recipient = fields.get("to_address").parse();
    if fields.get("type").uint() == Some(0) {
        // A plain transfer has no validators and no run.
        let stage = if stage == Stage::Accepted { Stage::Pending } else { stage };
        return Ok(Report {
            agreed: true,
            run: Some(Ok(calldata::Value::Null)),
            recipient,
            ..Report::at(stage)
        });
    }

    let consensus = fields.get("consensus_data").fields();
    let leader = consensus.get("leader_receipt");
    let leader = leader.items().first().copied().unwrap_or(leader);
    let result = fields.get("result_name").bare().replace('_', "").to_ascii_uppercase();
    let vote = |(validator, ballot): (&str, Json<'_>)| {
        let ballot = match ballot.bare().to_ascii_lowercase().as_str() {
            "agree" => Ballot::Agree,
            "timeout" => Ballot::Timeout,
            "idle" | "null" | "not_voted" => Ballot::Idle,
            _ => Ballot::Disagree,
        };
        Some(Vote { validator: validator.parse().ok()?, ballot })
    };

    let mut children = fields.get("triggered_transactions").items().into_iter();
    let transfer = |message: Json<'_>| {
        Some(Transfer {
            to: message.get("address").parse()?,
            value: message.get("value").uint()?,
            id: children.next().and_then(Json::parse),
            stage: if stage == Stage::Finalized { stage } else { Stage::Pending },
        })
    };
    Ok(Report {
        stage,
        // A node that leaves the consensus out has no run to show either, which reads as unknown.
        agreed: matches!(result.as_str(), "AGREE" | "MAJORITYAGREE")
            || fields.find("consensus_data").is_none(),
        run: ending::in_receipt(leader),
        recipient,
        votes: consensus.get("votes").fields().0.into_iter().filter_map(vote).collect(),
        transfers: leader.get("pending_transactions").items().into_iter().filter_map(transfer).collect(),
    })
}
