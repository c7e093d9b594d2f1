//! What each mode and dialect allows, tried with modules of a few instructions.

use alloy_primitives::Address;
use calldata::{Call, Map, Value};
use sandbox::testkit::{Receipt, Testkit};
use sandbox::{Dialect, Outcome};

const SENDER: Address = Address::repeat_byte(0x11);
const WRITE: &str = "(call $write (i32.const 900) (i32.const 0) (i32.const 0) (i32.const 1))";
const READ: &str = "(call $read (i32.const 900) (i32.const 0) (i32.const 800) (i32.const 1))";
const FLOAT: &str = "(i32.trunc_f64_u (f64.add (f64.load (i32.const 800)) (f64.const 3.5)))";

fn request(name: &str, body: impl Into<Value>) -> Vec<u8> {
    calldata::encode(&Map::new().with(name, body).into())
}

/// A module that returns the small number which `expression` gives. It first opens a block if asked to,
/// and knows that it is inside one when it may not. `$ask` sends `asked` and gives the status.
fn module(expression: &str, asked: &[u8], in_block: bool) -> Vec<u8> {
    let text = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\{byte:02x}")).collect::<String>();
    let block = request("RunNondet", Map::new().with("data_leader", &[][..]).with("data_validator", &[][..]));
    let reply = request("Return", 0u8);
    wat::parse_str(format!(
        r#"(module
            (import "genlayer_sdk" "gl_call" (func $gl (param i32 i32 i32) (result i32)))
            (import "genlayer_sdk" "storage_read" (func $read (param i32 i32 i32 i32) (result i32)))
            (import "genlayer_sdk" "storage_write" (func $write (param i32 i32 i32 i32) (result i32)))
            (memory (export "memory") 1)
            (data (i32.const 0) "{}") (data (i32.const 100) "{}") (data (i32.const 200) "{}") (data (i32.const 900) "slot")
            (func $ask (result i32) (call $gl (i32.const 200) (i32.const {}) (i32.const 700)))
            (func (export "_start")
                (if (i32.const {})
                    (then (br_if 1 (i32.eqz (call $gl (i32.const 100) (i32.const {}) (i32.const 700))))))
                (i32.store8 (i32.const {}) (i32.or (i32.shl {expression} (i32.const 3)) (i32.const 1)))
                (drop (call $gl (i32.const 0) (i32.const {}) (i32.const 700)))))"#,
        text(&reply),
        text(&block),
        text(asked),
        asked.len(),
        u8::from(in_block),
        block.len(),
        reply.len() - 1,
        reply.len(),
    ))
    .unwrap()
}

fn deploy(dialect: Dialect, code: &[u8]) -> Receipt {
    Testkit::new(dialect).deploy(SENDER, code, Vec::new())
}

/// What the expression gives in a write, in a read and in a block.
fn in_each_mode(dialect: Dialect, expression: &str, asked: &[u8]) -> [Option<u64>; 3] {
    let mut chain = Testkit::new(dialect);
    let write = chain.deploy(SENDER, &module(expression, asked, false), Vec::new());
    let read = chain.read(write.contract, &Call::default());
    let block = deploy(dialect, &module(expression, asked, true)).published.remove(0);
    let number = |receipt: Receipt| receipt.returned()?.as_u64();
    [number(write), number(read), calldata::decode(&block[1..]).ok().and_then(|value| value.as_u64())]
}

fn vm_error(receipt: Receipt) -> String {
    let Outcome::VmError(text) = receipt.outcome else { panic!("{:?}", receipt.outcome) };
    text
}

#[test]
fn each_request_is_allowed_only_in_its_own_mode() {
    let (ok, forbidden) = (Some(0), Some(6));
    let event = request("EmitEvent", Map::new().with("topics", Vec::new()).with("blob", Map::new()));
    let web = request(
        "WebRequest",
        Map::new().with("method", "GET").with("url", "https://example.org/").with("headers", Map::new()),
    );
    let prompt = request("ExecPrompt", Map::new().with("prompt", "?").with("images", Vec::new()));
    for (dialect, view) in [(Dialect::V02, "state"), (Dialect::V03, "storage_view")] {
        let call = Map::new().with("address", SENDER).with("calldata", Map::new()).with(view, 0u8);
        let block = deploy(dialect, &module("(call $ask)", &request("CallContract", call), true)).published;
        assert_eq!(calldata::decode(&block[0][1..]).unwrap().as_u64(), forbidden);
        assert_eq!(in_each_mode(dialect, WRITE, &[]), [ok, forbidden, forbidden]);
        assert_eq!(in_each_mode(dialect, "(call $ask)", &event), [ok, forbidden, forbidden]);
        assert_eq!(in_each_mode(dialect, "(call $ask)", &web), [forbidden, forbidden, ok]);
        assert_eq!(in_each_mode(dialect, "(call $ask)", &prompt), [forbidden, forbidden, ok]);
    }
    assert_eq!(in_each_mode(Dialect::V02, READ, &[]), [ok, ok, ok]);
    assert_eq!(in_each_mode(Dialect::V03, READ, &[]), [ok, ok, forbidden]);
}

#[test]
fn each_dialect_knows_only_its_own_name_for_a_transfer() {
    let transfer =
        |value: u8| Map::new().with("address", SENDER).with("calldata", &[][..]).with("value", value);
    for (dialect, own, other) in
        [(Dialect::V02, "EthSend", "EmitExternalMessage"), (Dialect::V03, "EmitExternalMessage", "EthSend")]
    {
        let status = |name, body| in_each_mode(dialect, "(call $ask)", &request(name, body));
        assert_eq!(status(own, transfer(0)), [Some(0), Some(6), Some(6)]);
        assert_eq!(status(own, transfer(1))[0], Some(7));
        assert_eq!(status(own, transfer(0).with("stray", true))[0], Some(2));
        assert_eq!(status(other, transfer(0))[0], Some(2));
    }
}

#[test]
fn float_arithmetic_works_only_in_a_block() {
    for dialect in Dialect::ALL {
        assert!(vm_error(deploy(dialect, &module(FLOAT, &[], false))).starts_with("wasm_trap"));
        assert_eq!(in_each_mode(dialect, FLOAT, &[])[2], Some(3));
        let moved = "(i32.reinterpret_f32 (f32.load (i32.const 800)))";
        assert_eq!(in_each_mode(dialect, moved, &[]), [Some(0); 3]);
    }
}

#[test]
fn the_older_executor_refuses_saturating_casts_and_padded_indirect_calls() {
    let cast = module("(i32.trunc_sat_f64_u (f64.const 3.5))", &[], true);
    // The table's index takes five bytes, as in what rustc emits.
    let body = b"\x00\x0f\x41\x00\x11\x00\x80\x80\x80\x80\x00\x0b";
    let head = b"\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x04\x04\x01\x70\0\x01\x07\x0a\x01\x06_start\0\0\x0a\x0e\x01\x0c";
    for code in [cast, [&head[..], body].concat()] {
        assert!(vm_error(deploy(Dialect::V02, &code)).starts_with("invalid_contract"));
        assert!(matches!(deploy(Dialect::V03, &code).outcome, Outcome::Return(_)));
    }
}

#[test]
fn code_that_cannot_run_fails_its_deployment() {
    let unknown_import =
        wat::parse_str(r#"(module (import "env" "f" (func)) (func (export "_start")))"#).unwrap();
    for code in
        [&b"# a Python contract"[..], b"\0asm broken", &unknown_import, &wat::parse_str("(module)").unwrap()]
    {
        assert!(vm_error(deploy(Dialect::V03, code)).starts_with("invalid_contract"));
    }
}

#[test]
fn a_runaway_contract_is_stopped() {
    let endless =
        "(loop (result i32) (drop (call $gl (i32.const 1000) (i32.const 60000) (i32.const 0))) (br 0))";
    assert!(vm_error(deploy(Dialect::V03, &module(endless, &[], false))).contains("fuel"));
    let recursive = wat::parse_str(r#"(module (func $f (export "_start") (call $f)))"#).unwrap();
    assert!(vm_error(deploy(Dialect::V03, &recursive)).starts_with("wasm_trap"));
    let outside = "(call $read (i32.const 0) (i32.const 0) (i32.const 65535) (i32.const 2))";
    assert!(vm_error(deploy(Dialect::V03, &module(outside, &[], false))).starts_with("wasm_trap"));
}

#[test]
fn fuel_is_the_same_each_time_and_grows_with_the_work() {
    let fuel = |expression| deploy(Dialect::V03, &module(expression, &[], false)).fuel;
    assert_eq!(fuel(WRITE), fuel(WRITE));
    assert!(fuel(WRITE) > fuel("(i32.const 0)") + 100);
}
