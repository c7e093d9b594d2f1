//! The RLP list in which a read or a write carries its calldata.

use alloy_primitives::Bytes;
use alloy_rlp::Decodable;
use calldata::Call;

use crate::operation::Operation;
use crate::vm::dialect::Dialect;

/// Reads `[calldata, leaderOnly]` or `[code, calldata, leaderOnly]`. The flag is ignored: validators always vote.
pub(super) fn read_payload(
    mut payload: &[u8],
    is_deployment: bool,
    dialect: Dialect,
) -> Result<Operation, String> {
    match (Vec::<Bytes>::decode(&mut payload).as_deref(), is_deployment) {
        (Ok([code, calldata, _]), true) => {
            Ok(Operation::Deploy { code: code.clone(), calldata: calldata.clone() })
        }
        (Ok([calldata, _]), false) => Ok(call_operation(calldata.clone(), dialect)),
        (_, true) => Err("The payload is not the RLP list [code, calldata, leaderOnly].".into()),
        (_, false) => Err("The payload is not the RLP list [calldata, leaderOnly].".into()),
    }
}

/// A node in front of a v0.3 executor moves the method's name to the key that it uses.
pub(super) fn call_operation(calldata: Bytes, dialect: Dialect) -> Operation {
    match Call::decode(&calldata) {
        Ok(call) if dialect == Dialect::V03 => Operation::call(&call, dialect),
        _ => Operation::Call { calldata },
    }
}
