//! What only a sandbox node lets anyone do.

use alloy_primitives::hex;
use anyhow::{Context, Result};
use calldata::MethodKey;
use client::{Address, Client, Contract, Record, Target, Until};
use escrow::{Command, Time};
use serde_json::{Value, json};

/// Moves the clock on by this many seconds, and gives the new time.
pub(crate) async fn advance(client: &Client, length: u64) -> Result<Time> {
    call(client, "sandbox_advanceTime", json!(length)).await?.as_u64().context("The node gave no time.")
}

/// Sends a command for an account whose key nobody has, and waits for it to succeed.
pub(crate) async fn send_as(contract: &Contract, from: Address, command: &Command) -> Result<Record> {
    let (client, write) = (contract.client(), contract.write(command, 0).await?);
    let Target::Call { call: method, .. } = &write.target else { anyhow::bail!("That is no call.") };
    let data = hex::encode_prefixed(method.encode(MethodKey::Legacy));
    let transaction = json!({ "from": from.to_string(), "to": contract.address().to_string(), "data": data });
    let sent = call(client, "sandbox_sendAs", transaction).await?;
    let mut record = client.track(sent.as_str().unwrap_or_default().parse()?).await?;
    client.follow(&mut record, Until::Done, &|_| ()).await?;
    record.result()?;
    record.label = write.label;
    Ok(record)
}

async fn call(client: &Client, method: &'static str, parameter: Value) -> Result<Value> {
    Ok(serde_json::from_str(&client.call_method(method, &parameter.to_string()).await?)?)
}
