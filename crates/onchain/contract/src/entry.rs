//! From a call to its result.

use alloc::vec::Vec;

use abi::{Access, Arguments, Method};
use alloy_primitives::Address;
use calldata::{Call, Value};
use escrow::{Context, Outcome, Refusal, Wei, ensure};

use crate::consensus::Consensus;
use crate::predecessor::Earlier;
use crate::storage::Storage;
use crate::{schema, views};

fn address(message: &Value, key: &str) -> Address {
    message.get(key).and_then(Value::as_address).unwrap_or_default()
}

fn context(message: &Value) -> Context {
    let now = message.get("datetime").and_then(Value::as_str).and_then(normalize::parse_datetime);
    Context {
        caller: address(message, "sender_address"),
        // A guessed time could lapse a claim or close a window.
        now: now.expect("GenVM gives every call its time"),
        value: message.get("value").map_or(0, |value| value.as_u128().unwrap_or(Wei::MAX)),
    }
}

/// The encoded result, or the text of the error.
pub(crate) fn answer(message: &Value, data: &[u8]) -> Result<Vec<u8>, &'static str> {
    let call = Call::decode(data).unwrap_or_default();
    if call.method == "#get-schema" && message.get("value").is_none_or(|value| value.as_u128() == Some(0)) {
        return Ok(calldata::encode(&schema::schema().into()));
    }
    // A Studio lets the code be replaced, and reading another format's records would destroy them.
    if Storage::format().is_some_and(|format| format != escrow::FORMAT) {
        return Err(Refusal::OtherFormat.code());
    }
    let context = context(message);
    let is_constructor = message.get("is_init").and_then(Value::as_bool) == Some(true);
    let method = if is_constructor { Some(Method::Constructor) } else { Method::named(&call.method) };
    let outcome = match method {
        None if call.method == "#error" => take_back(message, context),
        None => Err(Refusal::UnknownMethod),
        Some(method) => match Arguments::bind(method, call) {
            Ok(arguments) if method.access() == Access::View && context.value == 0 => {
                let answer = views::answer(&arguments, address(message, "contract_address"), context.now);
                return answer.map_err(|refusal| abi::error_text(Some(method), refusal));
            }
            Ok(arguments) => write(&arguments, message, context),
            Err(refusal) => Err(refusal),
        },
    };
    // A deployment that failed to set up must not come into being, even to hold a credit.
    let refuse =
        |refusal| if is_constructor { Err(refusal) } else { escrow::refuse(&mut Storage, context, refusal) };
    match outcome.or_else(refuse) {
        Ok(outcome) => Ok(calldata::encode(&abi::reply(outcome, context.value))),
        Err(refusal) => Err(abi::error_text(method, refusal)),
    }
}

fn write(arguments: &Arguments, message: &Value, context: Context) -> Result<Outcome, Refusal> {
    match arguments.method {
        Method::Constructor => set_up(arguments, context),
        _ if arguments.method.access() != Access::Payable && context.value > 0 => Err(Refusal::NotPayable),
        Method::Initialize => {
            ensure(Storage::format().is_none(), Refusal::AlreadyInitialized)?;
            ensure(Storage::loader_deployer() == Some(context.caller), Refusal::OnlyOwner)?;
            set_up(arguments, context)
        }
        _ => {
            let command = abi::command(arguments, context.value)?;
            let chain_id = message.get("chain_id").and_then(Value::as_u64).unwrap_or(0);
            let mut validators = Consensus { chain_id, contract: address(message, "contract_address") };
            let outcome = escrow::execute(&mut Storage, &mut validators, &Earlier, context, command)?;
            if let Outcome::Withdrawn(amount) = outcome {
                ensure(genvm::transfer(context.caller, amount), Refusal::TransferFailed)?;
            }
            Ok(outcome)
        }
    }
}

fn set_up(arguments: &Arguments, context: Context) -> Result<Outcome, Refusal> {
    escrow::initialize(&mut Storage, context.caller, abi::setup(arguments)?)?;
    Storage::mark_format();
    escrow::credit(&mut Storage, context).map(|()| Outcome::Done)
}

/// Value from a transfer that failed. The only transfer is a withdrawal to its caller, so the value is the sender's,
/// or the originator's if the network sends it in the contract's name or in nobody's.
fn take_back(message: &Value, context: Context) -> Result<Outcome, Refusal> {
    let is_anonymous = context.caller.is_zero() || context.caller == address(message, "contract_address");
    let owner = if is_anonymous { address(message, "origin_address") } else { context.caller };
    escrow::credit(&mut Storage, Context { caller: owner, ..context }).map(|()| Outcome::Done)
}
