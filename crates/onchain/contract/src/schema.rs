//! The answer to `#get-schema`.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use abi::{Access, Method};
use calldata::{Map, Value};

use crate::json;

/// A tool fills in every positional parameter, so those that are best left out are listed by name.
fn signature(method: Method) -> Map {
    let (mut positional, mut named) = (Vec::new(), Map::new());
    for parameter in method.parameters() {
        if matches!(
            parameter.name,
            "entry" | "revision" | "roster_revision" | "page" | "alone" | "predecessor"
        ) {
            named.insert(parameter.name, parameter.kind.into());
        } else {
            positional.push(Value::Array(vec![parameter.name.into(), parameter.kind.into()]));
        }
    }
    Map::new().with("params", positional).with("kwparams", named)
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
