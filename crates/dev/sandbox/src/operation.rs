//! What a transaction does.

use alloy_primitives::Bytes;
use calldata::{Call, Value};
use serde::{Deserialize, Serialize};

use crate::vm::dialect::Dialect;

/// Part of the journal's format, so a new variant goes at the end.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) enum Operation {
    #[default]
    Transfer,
    Deploy {
        code: Bytes,
        calldata: Bytes,
    },
    Call {
        calldata: Bytes,
    },
    /// A Studio's replacement of a contract's code, which the contract has no say in.
    Upgrade {
        code: Bytes,
    },
}

impl Operation {
    pub(crate) fn deploy(code: &[u8], args: Vec<Value>) -> Self {
        let calldata = Call::constructor(args).encode(Dialect::V03.method_key()).into();
        Self::Deploy { code: Bytes::copy_from_slice(code), calldata }
    }

    pub(crate) fn call(call: &Call, dialect: Dialect) -> Self {
        Self::Call { calldata: call.encode(dialect.method_key()).into() }
    }

    pub(crate) fn calldata(&self) -> &[u8] {
        match self {
            Self::Transfer | Self::Upgrade { .. } => &[],
            Self::Deploy { calldata, .. } | Self::Call { calldata } => calldata,
        }
    }
}
