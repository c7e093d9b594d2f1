//! The `sandbox_*` methods, which no real node has.

use alloy_primitives::{Address, Bytes};
use serde::Deserialize;
use serde_json::json;

use super::params::{Id, Params, Whole};
use super::payload::call_operation;
use super::testnet::ADDRESS_MANAGER;
use crate::answer::{Answer, Error, ok};
use crate::chain::records::{Change, Transaction};
use crate::consensus::Leader;
use crate::judge::Ruling;
use crate::kind::NodeKind;
use crate::model::Model;
use crate::node::Node;
use crate::store::Lock;
use crate::{own_contract, samples};

/// The last second of the year 9998, so that the time can always be written as a date.
const LATEST_TIME: u128 = 253_370_764_799;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JudgeParam {
    url: String,
    model: String,
    key: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RulingParam {
    payout: Option<u8>,
    revision: Option<String>,
    #[serde(default)]
    reason: String,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ResetParam {
    samples: Option<bool>,
    jurors: Option<Vec<Address>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LeaderParam {
    answer: Option<String>,
    publish: Option<Bytes>,
    rounds: Option<u8>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct BeaconParam {
    relays_down: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SendParam {
    from: Address,
    to: Option<Address>,
    data: Bytes,
    value: Option<Whole>,
}

impl Node {
    pub(super) async fn control(&self, method: &str, params: &Params<'_>) -> Answer {
        match method {
            "sandbox_info" => return self.info().await,
            "sandbox_advanceTime" => return self.advance_time(params.get(0)?).await,
            "sandbox_fund" => return self.fund(params).await,
            "sandbox_sendAs" => return self.send_as(params.get(0)?).await,
            "sandbox_traffic" => return ok(self.gate.borrow().traffic),
            "sandbox_notes" => {
                let chain = self.chain.borrow();
                let (record, outages) = (params.get::<Id>(0)?.find(&chain)?, self.outages.borrow());
                let notes = (record.decision.as_ref().map(|decision| &decision.notes))
                    .or(outages.get(&record.transaction.id).map(|outage| &outage.notes));
                return ok(notes.cloned().unwrap_or_default());
            }
            "sandbox_sampleEvidence" => {
                let reader = samples::Reader { time: self.time(&self.chain.borrow()), ..Default::default() };
                let evidence = samples::evidence(&params.get::<String>(0)?, &reader);
                return ok(evidence
                    .map(|it| json!({ "status": it.status, "body": String::from_utf8_lossy(&it.body) })));
            }
            "sandbox_setJudge" => {
                let model = params.get::<Option<JudgeParam>>(0)?;
                let model = model
                    .map(|it| Model::new(&it.url, &it.model, it.key.as_deref()))
                    .transpose()
                    .map_err(Error::invalid)?;
                let described = Model::describe(model.as_ref());
                self.store.set_model(model).await?;
                self.outages.take();
                return ok(described);
            }
            "sandbox_checkJudge" => {
                let Some(model) = self.store.model().await? else { return ok(None::<String>) };
                return ok(model.check(&*self.world).await.err());
            }
            "sandbox_stopJudging" => self.stop.pull(),
            "sandbox_reset" | "sandbox_seedSamples" | "sandbox_setJurors" => {
                self.change_own_contract(method, params).await?;
                return self.info().await;
            }
            "sandbox_ruleByHand" => {
                *self.ruling.borrow_mut() = params.get::<Option<_>>(0)?.map(ruling).transpose()?
            }
            "sandbox_setLeader" => {
                *self.leader.borrow_mut() = params.get::<Option<_>>(0)?.map_or(Ok(Leader::Honest), leader)?
            }
            "sandbox_setFaults" => self.gate.borrow_mut().faults = params.get(0)?,
            "sandbox_setHost" => {
                self.gate.borrow_mut().host = params.get::<Option<_>>(0)?.unwrap_or_default()
            }
            "sandbox_setBeacon" => {
                self.relays_down.set(params.get::<Option<BeaconParam>>(0)?.map_or(0, |it| it.relays_down))
            }
            "sandbox_pause" => self.paused.set(params.get(0)?),
            _ => return Err(Error::unknown_method(method)),
        }
        ok(true)
    }

    async fn info(&self) -> Answer {
        let model = self.store.model().await?;
        let chain = &*self.chain.borrow();
        ok(json!({
            "contract": chain.own_contract.address.to_string(),
            "chainId": chain.kind.chain_id(),
            "addressManager": (chain.kind == NodeKind::Testnet).then(|| ADDRESS_MANAGER.to_string()),
            "kind": chain.kind.name(),
            "time": self.time(chain),
            "epoch": chain.epoch,
            "jurors": chain.own_contract.jurors.iter().map(Address::to_string).collect::<Vec<_>>(),
            "current": chain.has_current_contract(),
            "judge": Model::describe(model.as_ref()),
        }))
    }

    async fn change_own_contract(&self, method: &str, params: &Params<'_>) -> Result<(), Error> {
        let done = match method {
            "sandbox_reset" => {
                let ResetParam { samples, jurors } = params.get::<Option<_>>(0)?.unwrap_or_default();
                self.stop.pull();
                self.ruling.take();
                self.outages.take();
                self.update(|chain| {
                    let jurors = jurors.unwrap_or_else(|| chain.own_contract.jurors.clone());
                    own_contract::start_over(
                        chain,
                        self.config.kind,
                        self.world.now_ms(),
                        &jurors,
                        samples.unwrap_or(self.config.samples),
                    )
                })
                .await
            }
            "sandbox_seedSamples" => {
                let _guard = self.store.lock(Lock::Execution).await?;
                self.update(|chain| samples::seed(chain, self.time(chain))).await
            }
            _ => {
                let jurors: Vec<Address> = params.get(0)?;
                self.update(|chain| own_contract::set_jurors(chain, self.world.now_ms(), &jurors)).await
            }
        };
        done?.map_err(Error::refused)
    }

    async fn advance_time(&self, Whole(seconds): Whole) -> Answer {
        self.update(|chain| {
            let (wall_ms, time) = (self.world.now_ms(), self.time(chain));
            if seconds > LATEST_TIME.saturating_sub(time.into()) {
                return Err(Error::invalid("The clock cannot be moved past the year 9998."));
            }
            let (seconds, time) = (seconds as u64, time + seconds as u64);
            chain.record(Change::Clock { offset: time.saturating_sub(wall_ms / 1000) });
            chain.finalize((wall_ms + seconds * 1000).saturating_sub(self.finality_ms()), time);
            ok(time)
        })
        .await?
    }

    pub(super) async fn fund(&self, params: &Params<'_>) -> Answer {
        let (account, Whole(wei)) = (params.get(0)?, params.get(1)?);
        ok(self.update(|chain| chain.fund(account, wei, self.time(chain))).await?)
    }

    async fn send_as(&self, SendParam { from, to, data, value }: SendParam) -> Answer {
        let id = self.update(|chain| {
            let (to, operation) =
                (to.unwrap_or(chain.own_contract.address), call_operation(data, chain.dialect));
            let transaction =
                chain.unsigned(from, to, operation, value.unwrap_or_default().0, self.time(chain));
            chain.submit(Transaction { ruling: self.ruling.take(), ..transaction })
        });
        ok(id.await?)
    }
}

fn ruling(RulingParam { payout, revision, reason }: RulingParam) -> Result<Ruling, Error> {
    match (payout, revision) {
        (Some(percent @ (0 | 20 | 40 | 60 | 80 | 100)), None) => Ok(Ruling::Payout { percent, reason }),
        (None, Some(request)) if !request.trim().is_empty() => Ok(Ruling::Revision { request }),
        _ => Err(Error::invalid(
            "Give either a payout of 0, 20, 40, 60, 80 or 100, or the revision to ask for.",
        )),
    }
}

fn leader(LeaderParam { answer, publish, rounds }: LeaderParam) -> Result<Leader, Error> {
    let rounds = rounds.unwrap_or(u8::MAX);
    match (answer, publish) {
        (Some(text), None) => Ok(Leader::Answers { text, rounds }),
        (None, Some(bytes)) => Ok(Leader::Publishes { bytes: bytes.into(), rounds }),
        _ => Err(Error::invalid("Give either the leader's answer, or the bytes for it to publish.")),
    }
}
