//! The answer to `#get-schema`.

use alloc::string::String;
use alloc::vec;

use abi::{Access, Method};
use calldata::{Map, Value};

use crate::json;

fn signature(method: Method) -> Map {
    let pairs =
        method.parameters().map(|parameter| Value::Array(vec![parameter.name.into(), parameter.kind.into()]));
    Map::new().with("params", Value::Array(pairs.collect())).with("kwparams", Map::new())
}

pub(crate) fn schema() -> String {
    let mut methods = Map::new();
    for &method in Method::ALL {
        let is_view = method.access() == Access::View;
        let mut entry = signature(method).with("readonly", is_view).with("ret", method.returns());
        if !is_view {
            entry.insert("payable", (method.access() == Access::Payable).into());
        }
        methods.insert(method.name(), entry.into());
    }
    json::text(&Map::new().with("ctor", signature(Method::Constructor)).with("methods", methods).into())
}
