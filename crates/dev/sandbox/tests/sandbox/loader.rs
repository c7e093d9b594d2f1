//! Deploying through the loader contract.

use alloy_primitives::{Address, keccak256};
use calldata::{Call, Value};
use sandbox::Dialect;
use sandbox::testkit::{Receipt, Testkit};

use crate::harness::{CREATOR as DEPLOYER, GEN, WORKER as STRANGER, open_case};

const PIECE: usize = 16 * 1024;

struct Upload {
    chain: Testkit,
    address: Address,
}

fn constructor(code: &[u8]) -> Vec<Value> {
    vec![(code.len() as u64).into(), keccak256(code).as_slice().into()]
}

fn code_of(receipt: &Receipt) -> Option<&str> {
    receipt.user_error()?.split(':').next()
}

impl Upload {
    fn of(code: &[u8]) -> Self {
        let mut chain = Testkit::new(Dialect::V03);
        let receipt = chain.deploy(DEPLOYER, artifacts::LOADER, constructor(code));
        assert_eq!(receipt.returned(), Some(&Value::Null));
        Self { chain, address: receipt.contract }
    }

    fn call(&mut self, from: Address, call: &Call) -> Receipt {
        self.chain.call(from, self.address, call, 0)
    }

    fn put(&mut self, from: Address, offset: usize, piece: &[u8]) -> Receipt {
        self.call(from, &Call::new("put", vec![(offset as u64).into(), piece.into()]))
    }

    fn activate(&mut self, from: Address) -> Receipt {
        self.call(from, &Call::new("activate", Vec::new()))
    }

    fn received(&self) -> usize {
        let progress = self.chain.read(self.address, &Call::new("progress", Vec::new()));
        progress.returned().unwrap().get("received").unwrap().as_u64().unwrap() as usize
    }

    fn finish(&mut self, code: &[u8]) {
        while let Some(piece) = code[self.received()..].chunks(PIECE).next() {
            assert!(self.put(DEPLOYER, self.received(), piece).returned().is_some());
        }
        assert_eq!(self.activate(DEPLOYER).returned(), Some(&Value::Null));
    }
}

#[test]
fn an_interrupted_upload_resumes_and_only_the_deployer_initializes_the_result() {
    assert!(artifacts::LOADER.len() < 18 * 1024, "the loader must fit in one testnet transaction");
    let code = artifacts::CONTRACT;
    let mut upload = Upload::of(code);
    for offset in [0, PIECE, 0] {
        upload.put(DEPLOYER, offset, &code[offset..][..PIECE]);
    }
    assert_eq!(upload.received(), 2 * PIECE);
    upload.finish(code);

    let initialize = abi::initialize(&escrow::Setup::new(&[1, 2, 3].map(Address::repeat_byte), DEPLOYER));
    assert_eq!(upload.call(STRANGER, &initialize).returned(), None);
    assert_eq!(upload.call(DEPLOYER, &initialize).returned(), Some(&Value::Null));
    assert_eq!(upload.call(DEPLOYER, &initialize).returned(), None);
    assert_eq!(
        upload.chain.call(STRANGER, upload.address, &abi::call(&open_case()), GEN).returned(),
        Some(&1u8.into())
    );
    assert_eq!(upload.put(DEPLOYER, 0, b"x").returned(), None);
}

#[test]
fn nothing_but_the_deployers_whole_and_right_code_is_activated() {
    let code = b"\0asm\x01\0\0\0";
    let mut upload = Upload::of(code);
    assert_eq!(code_of(&upload.put(STRANGER, 0, code)), Some("NOT_DEPLOYER"));
    assert_eq!(code_of(&upload.put(DEPLOYER, 1, &code[1..])), Some("GAP"));
    assert_eq!(code_of(&upload.put(DEPLOYER, 0, &[0; 9])), Some("TOO_LONG"));
    assert_eq!(code_of(&upload.activate(DEPLOYER)), Some("INCOMPLETE"));
    upload.put(DEPLOYER, 0, b"\0asm\x02\0\0\0");
    assert_eq!(code_of(&upload.activate(DEPLOYER)), Some("WRONG_HASH"));
    upload.put(DEPLOYER, 0, code);
    assert_eq!(code_of(&upload.activate(STRANGER)), Some("NOT_DEPLOYER"));
    assert_eq!(
        code_of(&upload.chain.call(DEPLOYER, upload.address, &Call::new("activate", Vec::new()), 1)),
        Some("NOT_PAYABLE")
    );
    upload.finish(code);
}

#[test]
fn the_installed_code_cannot_rewrite_itself_or_the_root() {
    // It traps unless writing to the slot named at its start is forbidden.
    let tries_to_write = |slot: &str| {
        wat::parse_str(format!(
            r#"(module
                (import "genlayer_sdk" "storage_write" (func $write (param i32 i32 i32 i32) (result i32)))
                (memory (export "memory") 1) (data (i32.const 0) "{slot}")
                (func (export "_start")
                    (br_if 0 (i32.eq (call $write (i32.const 0) (i32.const 5) (i32.const 0) (i32.const 1)) (i32.const 6)))
                    unreachable))"#
        ))
        .unwrap()
    };
    for (slot, is_locked) in [("", true), ("proofworks/code", true), ("pw", false)] {
        let code = tries_to_write(slot);
        let mut upload = Upload::of(&code);
        upload.finish(&code);
        assert_eq!(upload.call(DEPLOYER, &Call::default()).returned().is_some(), is_locked, "{slot}");
    }
}

#[test]
fn the_older_executor_is_refused_before_anything_is_uploaded() {
    let receipt = Testkit::new(Dialect::V02).deploy(DEPLOYER, artifacts::LOADER, constructor(b"code"));
    assert_eq!(code_of(&receipt), Some("OLD_EXECUTOR"));
}
