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

    /// Whether it is a deployment that names a method, which v0.3 refuses.
    pub(crate) fn names_constructor(&self) -> bool {
        let Self::Deploy { calldata, .. } = self else { return false };
        calldata::decode(calldata).is_ok_and(|call| call.get("").is_some())
    }

    pub(crate) fn calldata(&self) -> &[u8] {
        match self {
            Self::Transfer | Self::Upgrade { .. } => &[],
            Self::Deploy { calldata, .. } | Self::Call { calldata } => calldata,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_deployment_with_a_method_names_its_constructor() {
        let named = Operation::call(&Call::new("__init__", Vec::new()), Dialect::V03);
        let deployment = Operation::Deploy { code: Bytes::new(), calldata: named.calldata().to_vec().into() };
        assert!(deployment.names_constructor());
        assert!(!named.names_constructor() && !Operation::deploy(&[], Vec::new()).names_constructor());
    }
}
