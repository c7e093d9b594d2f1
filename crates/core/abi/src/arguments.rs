//! A call's arguments, matched to its method's parameters and read by name.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;
use calldata::{Call, Map, Value};
use escrow::{CaseId, Refusal, ensure};

use crate::{Codec, Method};

pub struct Arguments {
    pub method: Method,
    values: Map,
}

/// An integer that is out of range reads as the largest, so that the rule which bounds it names the fault.
pub(crate) fn saturated(value: &Value) -> u64 {
    value.as_u64().unwrap_or(u64::MAX)
}

pub(crate) fn percent(value: &Value) -> Result<u8, Refusal> {
    ensure(matches!(value, Value::Int(_)), Refusal::InvalidArguments)?;
    Ok(saturated(value).min(u8::MAX.into()) as u8)
}

impl Arguments {
    /// Checks the count, names and types of the arguments, so that reading them cannot fail for that.
    pub fn bind(method: Method, call: Call) -> Result<Self, Refusal> {
        let Call { args, mut kwargs, .. } = call;
        let (mut positional, mut values) = (args.into_iter(), Map::new());
        for parameter in method.parameters() {
            let value = positional.next().or_else(|| kwargs.remove(parameter.name));
            let fits = match (parameter.kind, &value) {
                (_, None) => parameter.optional,
                ("any", _) => true,
                (_, Some(Value::Null)) => parameter.optional || parameter.name == "assigned_worker",
                ("int", Some(value)) => matches!(value, Value::Int(_)),
                ("bool", Some(value)) => matches!(value, Value::Bool(_)),
                ("array", Some(value)) => matches!(value, Value::Array(_)),
                ("dict", Some(value)) => matches!(value, Value::Map(_)),
                // Addresses are declared as text, and have other forms too.
                (_, Some(value)) => matches!(value, Value::Str(_) | Value::Address(_) | Value::Int(_)),
            };
            ensure(fits, Refusal::InvalidArguments)?;
            values.insert(parameter.name, value.unwrap_or_default());
        }
        ensure(positional.next().is_none() && kwargs.is_empty(), Refusal::InvalidArguments)?;
        Ok(Self { method, values })
    }

    /// `None` if it was left out or is null.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.get(name).filter(|value| !matches!(value, Value::Null))
    }

    /// 0 if it was left out.
    pub fn number(&self, name: &str) -> u64 {
        self.get(name).map_or(0, saturated)
    }

    pub fn count(&self, name: &str) -> u32 {
        self.number(name).min(u32::MAX.into()) as u32
    }

    pub(crate) fn count_if_given(&self, name: &str) -> Option<u32> {
        self.get(name).map(|_| self.count(name))
    }

    pub(crate) fn small(&self, name: &str) -> u8 {
        self.number(name).min(u8::MAX.into()) as u8
    }

    /// Empty if it was left out.
    pub fn text(&self, name: &str) -> Result<String, Refusal> {
        self.get(name)
            .map_or(Ok(String::new()), |value| String::from_value(value).ok_or(Refusal::InvalidArguments))
    }

    pub fn address(&self, name: &str) -> Result<Address, Refusal> {
        self.get(name).and_then(Address::from_value).ok_or(Refusal::InvalidAddress)
    }

    /// `None` if it was left out, is blank or is the zero address.
    pub fn address_if_given(&self, name: &str) -> Result<Option<Address>, Refusal> {
        if self.text(name).is_ok_and(|text| normalize::text::trim(&text).is_empty()) {
            return Ok(None);
        }
        self.address(name).map(|address| Some(address).filter(|address| !address.is_zero()))
    }

    pub fn addresses(&self, name: &str) -> Result<Vec<Address>, Refusal> {
        self.get(name).and_then(Vec::from_value).ok_or(Refusal::InvalidAddress)
    }

    pub fn case_id(&self) -> CaseId {
        self.number(if self.method.is_cascade() { "project_id" } else { "task_id" })
    }

    /// The milestone's number, counted from 1. Cascade's methods count from 0; where it is optional, 0 is none.
    pub fn milestone(&self) -> Option<u32> {
        let parameter = self.method.parameters().find(|parameter| parameter.name == "milestone_index")?;
        let index = self.count(parameter.name);
        (index > 0 || !parameter.optional).then_some(index.saturating_add(self.method.is_cascade().into()))
    }
}
