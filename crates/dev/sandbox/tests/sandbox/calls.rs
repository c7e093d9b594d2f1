//! One contract calling another, tried with modules of a few instructions.

use alloy_primitives::Address;
use calldata::{Call, Map, Value};
use sandbox::testkit::{Receipt, Testkit};
use sandbox::{Dialect, Outcome};

const SENDER: Address = Address::repeat_byte(0x11);
const NOBODY: Address = Address::repeat_byte(0x99);

/// Returns the message that it was started with.
const ECHO: &str = "(call $return_file (i32.const 0))";
/// Sends its request, and returns the reply's bytes or else the status.
const RELAY: &str = "(call $relay)";
/// Returns how many times it has been able to write.
const COUNTER: &str = "(call $return_number (call $runs))";
const TRAP: &str = "unreachable";
/// Burns fuel fast, since each byte of a request costs one unit.
const ENDLESS: &str = "(loop (drop (call $gl (i32.const 5000) (i32.const 60000) (i32.const 0))) (br 0))";

fn request(name: &str, body: impl Into<Value>) -> Vec<u8> {
    calldata::encode(&Map::new().with(name, body).into())
}

/// A module that counts its run in storage if it may, and then, but for its deployment, runs `body`.
fn module(body: &str, asked: &[u8]) -> Vec<u8> {
    let text: String = asked.iter().map(|byte| format!("\\{byte:02x}")).collect();
    wat::parse_str(format!(
        r#"(module
            (import "genlayer_sdk" "gl_call" (func $gl (param i32 i32 i32) (result i32)))
            (import "genlayer_sdk" "storage_read" (func $read (param i32 i32 i32 i32) (result i32)))
            (import "genlayer_sdk" "storage_write" (func $write (param i32 i32 i32 i32) (result i32)))
            (import "wasi_snapshot_preview1" "fd_read" (func $fd_read (param i32 i32 i32 i32) (result i32)))
            (memory (export "memory") 1)
            (data (i32.const 0) "slot") (data (i32.const 40) "\d0\07\00\00\d0\07") (data (i32.const 100) "{text}")
            (func $runs (result i32)
                (drop (call $read (i32.const 0) (i32.const 0) (i32.const 60) (i32.const 4)))
                (i32.load (i32.const 60)))
            ;; Returns `size` bytes from 2000 on, after a header of one or two bytes.
            (func $return (param $header i32) (param $size i32) (local $at i32)
                (local.set $at (select (i32.const 1991) (i32.const 1990) (i32.lt_u (local.get $header) (i32.const 128))))
                (i64.store (local.get $at) (i64.const 0x6e7275746552060e))
                (i32.store8 offset=8 (local.get $at) (local.get $header))
                (if (i32.ge_u (local.get $header) (i32.const 128)) (then
                    (i32.store8 (i32.const 1998) (i32.or (local.get $header) (i32.const 128)))
                    (i32.store8 (i32.const 1999) (i32.shr_u (local.get $header) (i32.const 7)))))
                (drop (call $gl (local.get $at) (i32.sub (i32.add (i32.const 2000) (local.get $size)) (local.get $at)) (i32.const 56))))
            (func $return_number (param i32)
                (call $return (i32.or (i32.shl (local.get 0) (i32.const 3)) (i32.const 1)) (i32.const 0)))
            (func $return_file (param i32)
                (drop (call $fd_read (local.get 0) (i32.const 40) (i32.const 1) (i32.const 52)))
                (call $return (i32.or (i32.shl (i32.load (i32.const 52)) (i32.const 3)) (i32.const 3)) (i32.load (i32.const 52))))
            (func $relay (local $status i32)
                (if (local.tee $status (call $gl (i32.const 100) (i32.const {}) (i32.const 56)))
                    (then (call $return_number (local.get $status))))
                (call $return_file (i32.load (i32.const 56))))
            (func (export "_start") (local $before i32)
                (i32.store (i32.const 64) (i32.add (local.tee $before (call $runs)) (i32.const 1)))
                (drop (call $write (i32.const 0) (i32.const 0) (i32.const 64) (i32.const 4)))
                (br_if 0 (i32.eqz (local.get $before)))
                {body}))"#,
        asked.len(),
    ))
    .unwrap()
}

pub(crate) fn call_to(dialect: Dialect, address: Address, view: u8) -> Map {
    let key = if dialect == Dialect::V02 { "state" } else { "storage_view" };
    Map::new().with("address", address).with("calldata", Map::new().with("", "get")).with(key, view)
}

pub(crate) fn caller(call: Map) -> Vec<u8> {
    module(RELAY, &request("CallContract", call))
}

struct Chain(Testkit, Dialect);

impl Chain {
    fn each() -> impl Iterator<Item = Self> {
        Dialect::ALL.into_iter().map(|dialect| Self(Testkit::new(dialect), dialect))
    }

    fn deploy(&mut self, code: &[u8]) -> Address {
        let receipt = self.0.deploy(SENDER, code, Vec::new());
        assert_eq!(receipt.outcome, Outcome::Return(Value::Null));
        receipt.contract
    }

    fn send(&mut self, call: Map) -> Receipt {
        let caller = self.deploy(&caller(call));
        self.0.call(SENDER, caller, &Call::default(), 5)
    }

    /// Deploys a callee, and has another contract call it in a transaction.
    fn call(&mut self, body: &str, asked: &[u8]) -> Receipt {
        let callee = self.deploy(&module(body, asked));
        self.send(call_to(self.1, callee, 0))
    }
}

/// What a callee returned, from the reply that its caller relayed.
pub(crate) fn relayed(reply: &Value) -> Value {
    calldata::decode(reply.as_bytes().unwrap().strip_prefix(&[0]).unwrap()).unwrap()
}

fn vm_error(receipt: Receipt) -> String {
    let Outcome::VmError(text) = receipt.outcome else { panic!("{:?}", receipt.outcome) };
    text
}

#[test]
fn a_callee_is_given_the_sender_and_its_callers_but_no_value() {
    for mut chain in Chain::each() {
        let echo = chain.deploy(&module(ECHO, &[]));
        let middle = chain.deploy(&caller(call_to(chain.1, echo, 0)));
        let receipt = chain.send(call_to(chain.1, middle, 0));
        let message = relayed(&relayed(receipt.returned().unwrap()));
        let message = calldata::decode(message.as_bytes().unwrap()).unwrap();
        let expected: [(&str, Value); 8] = [
            ("contract_address", echo.into()),
            ("sender_address", SENDER.into()),
            ("origin_address", SENDER.into()),
            ("stack", vec![receipt.contract.into(), middle.into()].into()),
            ("value", 0u8.into()),
            ("is_init", false.into()),
            ("datetime", "2027-01-15T08:00:00Z".into()),
            ("entry_data", Value::Bytes(request("", "get"))),
        ];
        for (key, value) in expected {
            assert_eq!(message.get(key), Some(&value), "{key}");
        }
        assert!(chain.0.read(middle, &Call::default()).returned().unwrap().as_bytes().is_some());
    }
}

#[test]
fn a_callee_changes_nothing_and_only_the_older_executor_lets_it_open_a_block() {
    let event = request("EmitEvent", Map::new().with("topics", Vec::new()).with("blob", Map::new()));
    let block = request("RunNondet", Map::new().with("data_leader", &[][..]).with("data_validator", &[][..]));
    for mut chain in Chain::each() {
        let is_old = chain.1 == Dialect::V02;
        let payment = Map::new().with("address", SENDER).with("calldata", &[][..]).with("value", 0u8);
        let transfer = request(if is_old { "EthSend" } else { "EmitExternalMessage" }, payment);
        assert_eq!(relayed(chain.call(COUNTER, &[]).returned().unwrap()), 1u8.into());
        for asked in [&event, &transfer] {
            assert_eq!(relayed(chain.call(RELAY, asked).returned().unwrap()), 6u8.into());
        }
        let opening = chain.call(RELAY, &block);
        let Outcome::Return(reply) = &opening.outcome else { panic!("{:?}", opening.outcome) };
        assert_eq!((opening.published.len(), relayed(reply) == 6u8.into()), (is_old.into(), !is_old));
    }
}

#[test]
fn a_request_with_a_stray_field_or_the_wrong_shape_is_refused() {
    for mut chain in Chain::each() {
        let (dialect, callee) = (chain.1, chain.deploy(&module(COUNTER, &[])));
        let (is_old, good) = (dialect == Dialect::V02, || call_to(dialect, callee, 2));
        let mut is_refused = |call| chain.send(call).returned().unwrap() == &2u8.into();
        assert!(!is_refused(good()));
        assert!(is_refused(good().with("stray", true)));
        assert!(is_refused(good().with("catch_vm_error", 1u8)));
        assert!(is_refused(call_to(dialect, callee, 3)));
        assert!(is_refused(call_to(if is_old { Dialect::V03 } else { Dialect::V02 }, callee, 0)));
        assert_eq!(is_refused(good().with("catch_vm_error", false)), is_old);
        let misshapen = [
            ("method", "get".into()),
            ("", 1u8.into()),
            ("args", Value::Null),
            ("kwargs", Value::Array(Vec::new())),
        ];
        for calldata in
            misshapen.map(|(key, value)| Map::new().with(key, value).into()).into_iter().chain([Value::Null])
        {
            assert_eq!(is_refused(good().with("calldata", calldata)), !is_old);
        }
    }
}

#[test]
fn a_refusal_reaches_the_caller_and_a_crash_ends_it_unless_it_is_caught() {
    for mut chain in Chain::each() {
        let is_old = chain.1 == Dialect::V02;
        let refusal = chain.call(RELAY, &request(if is_old { "Rollback" } else { "UserError" }, "no"));
        let payload = if is_old { b"no".into() } else { calldata::encode(&"no".into()) };
        assert_eq!(refusal.returned(), Some(&Value::Bytes([vec![1], payload].concat())));

        let broken = chain.deploy(&module(TRAP, &[]));
        let through = chain.deploy(&caller(call_to(chain.1, broken, 0)));
        for (callee, reason) in [(broken, "wasm_trap"), (through, "wasm_trap"), (NOBODY, "invalid_contract")]
        {
            assert!(vm_error(chain.send(call_to(chain.1, callee, 0))).starts_with(reason));
            if !is_old {
                let caught = chain.send(call_to(chain.1, callee, 0).with("catch_vm_error", true));
                let reply = caught.returned().unwrap().as_bytes().unwrap();
                assert!(reply.starts_with(&[&[2], reason.as_bytes()].concat()));
            }
        }
    }
}

#[test]
fn a_callee_spends_its_callers_fuel() {
    let mut chain = Chain(Testkit::new(Dialect::V03), Dialect::V03);
    let reading = "(drop (call $read (i32.const 0) (i32.const 0) (i32.const 5000) (i32.const 50000)))";
    assert!(chain.call(reading, &[]).fuel > chain.call("", &[]).fuel + 50_000);
    let endless = chain.deploy(&module(ENDLESS, &[]));
    let spent = chain.send(call_to(chain.1, endless, 0).with("catch_vm_error", true)).fuel;
    assert!((3_999_000_000..=4_000_000_000).contains(&spent), "{spent}");
}

#[test]
fn a_contract_that_calls_itself_sees_none_of_its_new_writes_and_is_stopped_in_the_end() {
    for mut chain in Chain::each() {
        let own = Testkit::new(chain.1).deploy(SENDER, &module("", &[]), Vec::new()).contract;
        let asked = request("CallContract", call_to(chain.1, own, 0));
        let body = format!("(if (i32.eq (call $runs) (local.get $before)) (then {COUNTER})) {RELAY}");
        assert_eq!(chain.deploy(&module(&body, &asked)), own);
        assert_eq!(relayed(chain.0.call(SENDER, own, &Call::default(), 0).returned().unwrap()), 1u8.into());

        chain.0 = Testkit::new(chain.1);
        chain.deploy(&module(RELAY, &asked));
        assert_eq!(vm_error(chain.0.read(own, &Call::default())), "out_of vm_recursion");
    }
}
