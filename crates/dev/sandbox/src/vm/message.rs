//! What a run reads from descriptor 0.

use alloy_primitives::Address;
use calldata::Value;

use super::dialect::Dialect;
use super::effects::map;
use crate::date::rfc3339;

const CALL: u64 = 0;
const BLOCK: u64 = 2;

#[derive(Clone)]
pub(crate) struct Message {
    pub(crate) dialect: Dialect,
    pub(crate) chain_id: u64,
    pub(crate) contract: Address,
    pub(crate) sender: Address,
    pub(crate) value: u128,
    pub(crate) time: u64,
    pub(crate) is_init: bool,
    /// The contracts whose calls led here, outermost first.
    pub(crate) stack: Vec<Address>,
}

impl Message {
    /// The message of a contract that this one calls. It keeps the sender, and carries no value.
    pub(super) fn passed_to(&self, contract: Address) -> Self {
        let stack = [&self.stack[..], &[self.contract]].concat();
        Self { contract, value: 0, is_init: false, stack, ..*self }
    }

    pub(crate) fn for_call(&self, calldata: &[u8]) -> Vec<u8> {
        self.encode(CALL, calldata, Value::Null)
    }

    pub(crate) fn for_leader(&self, data: &[u8]) -> Vec<u8> {
        self.encode(BLOCK, data, Value::Null)
    }

    pub(crate) fn for_validator(&self, data: &[u8], published: &[u8]) -> Vec<u8> {
        let key = self.dialect.pick("leaders_result", "leader_result");
        self.encode(BLOCK, data, map([(key, published.into())]))
    }

    fn encode(&self, entry_kind: u64, entry_data: &[u8], stage: Value) -> Vec<u8> {
        let signer = self.dialect.pick(None, Some(("signer_address", self.sender.into())));
        let fields = [
            ("contract_address", self.contract.into()),
            ("sender_address", self.sender.into()),
            ("origin_address", self.sender.into()),
            ("stack", Value::Array(self.stack.iter().map(|&caller| caller.into()).collect())),
            ("chain_id", self.chain_id.into()),
            ("value", self.value.into()),
            ("is_init", Value::Bool(self.is_init)),
            ("datetime", rfc3339(self.time).into()),
            ("entry_kind", entry_kind.into()),
            ("entry_data", entry_data.into()),
            ("entry_stage_data", stage),
        ];
        calldata::encode(&map(fields.into_iter().chain(signer)))
    }
}
