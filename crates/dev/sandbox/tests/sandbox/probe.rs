//! A contract whose behaviour was recorded on a real GenVM v0.2 executor must do the same here.

use alloy_primitives::Address;
use calldata::{Call, MethodKey, Value};
use sandbox::testkit::{Receipt, Testkit};
use sandbox::{Dialect, Leader, Response, Role, Transfer};

const SENDER: Address = Address::repeat_byte(0x11);
const URL: &str = "https://example.org/work";
const GEN: u128 = 10u128.pow(18);

struct Probe {
    chain: Testkit,
    address: Address,
}

impl Probe {
    fn deploy(dialect: Dialect) -> Self {
        let code = std::fs::read(shared_data::path!("genlayer/probe/probe.wasm")).unwrap();
        let mut chain = Testkit::new(dialect);
        let receipt = chain.deploy(SENDER, &code, vec![5u8.into()]);
        assert_eq!(receipt.returned(), Some(&Value::Null));
        chain.on_web(|request, _| Ok(Response::new(200, format!("{} {}", request.method, request.url))));
        Self { chain, address: receipt.contract }
    }

    fn count(&self) -> Option<u64> {
        self.chain.read(self.address, &call("get")).returned()?.as_u64()
    }

    fn claim(&mut self, balance: u128, passes: impl Fn(Role) -> bool + 'static) -> Receipt {
        self.chain.set_balance(self.address, balance);
        self.chain.on_prompt(move |prompt, role| {
            assert_eq!((prompt.text.as_str(), prompt.json), (format!("GET {URL}").as_str(), true));
            Ok(format!(r#"{{"pass": {}}}"#, passes(role)))
        });
        self.chain.call(SENDER, self.address, &Call::new("claim", vec![URL.into(), 40u8.into()]), 0)
    }
}

fn call(method: &str) -> Call {
    Call::new(method, Vec::new())
}

#[shared_data::required]
#[test]
fn the_probe_gives_every_result_recorded_on_genvm() {
    let mut probe = Probe::deploy(Dialect::V02);
    let address = probe.address;
    let read =
        |probe: &Probe, method, key, value| probe.chain.read_raw(address, &call(method).encode(key), value);
    for key in [MethodKey::Legacy, MethodKey::Empty] {
        assert_eq!(read(&probe, "get", key, 0).returned(), Some(&5u8.into()));
    }
    let schema = read(&probe, "#get-schema", MethodKey::Legacy, 0);
    let schema: serde_json::Value =
        serde_json::from_str(schema.returned().unwrap().as_str().unwrap()).unwrap();
    assert_eq!(schema["methods"]["get"]["readonly"], true);

    let deposit = probe.chain.call(SENDER, address, &call("deposit"), GEN);
    assert_eq!(
        deposit.returned(),
        Some(&vec![SENDER.into(), GEN.into(), "2027-01-15T08:00:00Z".into()].into())
    );
    assert_eq!(probe.chain.call(SENDER, address, &call("get"), 1).user_error(), Some("not payable"));
    assert_eq!(read(&probe, "deposit", MethodKey::Legacy, 0).user_error(), Some("write refused"));
    assert_eq!(probe.count(), Some(6));

    // Two validators' models pass and three do not, so the leader's `true` is not committed.
    probe.chain.set_leader(Leader::Publishes { bytes: vec![0x00, 0x10], rounds: u8::MAX });
    let split = probe.claim(1000, |role| matches!(role, Role::Validator(0 | 1)));
    assert_eq!(split.rounds[0].votes, [true, true, false, false, false]);
    assert_eq!((split.accepted, split.outcome), (false, sandbox::Outcome::Return(true.into())));
    probe.chain.set_leader(Leader::Honest);

    let passed = probe.claim(1000, |_| true);
    assert_eq!((&passed.published[..], passed.returned()), (&[vec![0x00, 0x10]][..], Some(&true.into())));
    assert_eq!(passed.transfers, [Transfer { to: SENDER, value: 40 }]);
    assert_eq!(passed.events.iter().map(|event| event.topics.len()).collect::<Vec<_>>(), [1]);
    assert_eq!(probe.chain.balance(address), 960);

    let failed = probe.claim(1000, |_| false);
    assert_eq!((&failed.published[..], failed.returned()), (&[vec![0x00, 0x08]][..], Some(&false.into())));
    assert_eq!(failed.transfers, []);

    assert_eq!(probe.claim(39, |_| true).user_error(), Some("transfer refused"));

    probe.chain.on_web(|_, _| Err("down".into()));
    let offline = probe.claim(1000, |_| true);
    assert_eq!(
        (&offline.published[..], offline.user_error()),
        (&[b"\x01web failed".to_vec()][..], Some("no verdict"))
    );

    assert_eq!(probe.count(), Some(7));
}

#[shared_data::required]
#[test]
fn a_lying_leader_is_replaced_and_after_four_nothing_changes() {
    let mut probe = Probe::deploy(Dialect::V02);
    probe.chain.set_leader(Leader::Answers { text: r#"{"pass": true}"#.into(), rounds: 2 });
    let rotated = probe.claim(1000, |_| false);
    assert_eq!(
        rotated.rounds.iter().map(|round| (round.leader, round.accepted())).collect::<Vec<_>>(),
        [(0, false), (1, false), (2, true)]
    );
    assert_eq!(rotated.returned(), Some(&false.into()));

    for bytes in [&[0x00, 0x10][..], &[], &[9, 9], &[0x00, 0xff], b"\x02crashed"] {
        probe.chain.set_leader(Leader::Publishes { bytes: bytes.into(), rounds: u8::MAX });
        let undetermined = probe.claim(1000, |_| false);
        assert_eq!((undetermined.accepted, undetermined.rounds.len()), (false, 4), "{bytes:?}");
        assert_eq!((probe.count(), probe.chain.balance(probe.address)), (Some(5), 1000));
    }
}

#[shared_data::required]
#[test]
fn the_newer_executor_publishes_a_block_error_as_calldata() {
    let mut probe = Probe::deploy(Dialect::V03);
    probe.chain.on_web(|_, _| Err("down".into()));
    let published = probe.claim(1000, |_| true).published.remove(0);
    assert_eq!((published[0], calldata::decode(&published[1..])), (1, Ok("web failed".into())));
}
