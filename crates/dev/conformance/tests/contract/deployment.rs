use alloy_primitives::keccak256;
use artifacts::{CONTRACT, LOADER};
use sandbox::testkit::Testkit;

use crate::harness::*;

#[test]
fn the_constructor_takes_addresses_as_text_and_makes_the_deployer_the_owner() {
    for dialect in Dialect::ALL {
        let mut kit = Testkit::new(dialect);
        let jurors: Vec<Value> = JURORS.iter().map(|juror| juror.to_string().into()).collect();
        let contract =
            kit.deploy(CREATOR, CONTRACT, vec![jurors.into(), TREASURY.to_string().into()]).contract;
        let mut harness = Harness { kit, contract };

        let overview = harness.ask(query::overview());
        assert_eq!((overview.version.as_str(), overview.now), (abi::VERSION, harness.kit.time()));
        let registry = overview.registry;
        assert_eq!(
            (registry.owner, registry.treasury, registry.roster),
            (CREATOR, TREASURY, JURORS.to_vec())
        );
        for caller in [CREATOR, STRANGER] {
            let again = harness.write(caller, &abi::initialize(&escrow::Setup::new(&JURORS, caller)), 0);
            assert_eq!(again, refused(Refusal::AlreadyInitialized));
        }
        assert_eq!(
            harness.write(STRANGER, &abi::constructor(&escrow::Setup::new(&JURORS, STRANGER)), 0),
            refused(Refusal::UnknownMethod)
        );
    }
}

#[test]
fn a_deployment_with_bad_arguments_fails() {
    for dialect in Dialect::ALL {
        for (args, refusal) in [
            (Vec::new(), Refusal::InvalidArguments),
            (abi::constructor(&escrow::Setup::new(&JURORS[..2], TREASURY)).args, Refusal::InvalidRoster),
            (abi::constructor(&escrow::Setup::new(&JURORS, Address::ZERO)).args, Refusal::InvalidAddress),
        ] {
            assert_eq!(
                Testkit::new(dialect).deploy(OWNER, CONTRACT, args).user_error(),
                Some(refusal.code())
            );
        }
    }
}

#[test]
fn after_the_loader_only_its_deployer_initializes_and_early_value_is_not_lost() {
    let mut kit = Testkit::new(Dialect::V03);
    let args = vec![(CONTRACT.len() as u32).into(), keccak256(CONTRACT).as_slice().into()];
    let contract = kit.deploy(OWNER, LOADER, args).contract;
    let mut harness = Harness { kit, contract };
    for (offset, piece) in (0u32..).step_by(16_384).zip(CONTRACT.chunks(16_384)) {
        harness.write(OWNER, &call!("put", offset, piece), 0).unwrap();
    }
    harness.write(OWNER, &call!("activate"), 0).unwrap();

    let (initialize, open) =
        (abi::initialize(&escrow::Setup::new(&JURORS, TREASURY)), Command::open(bounty(), GEN));
    assert_eq!(result(&harness.send(CREATOR, &open, GEN)), refused(Refusal::NotInitialized));
    for call in [&initialize, &call!("transfer_ownership", STRANGER)] {
        assert_eq!(harness.write(STRANGER, call, 0), refused(Refusal::OnlyOwner));
    }
    assert_eq!(
        harness.write(OWNER, &abi::initialize(&escrow::Setup::new(&[], TREASURY)), 0),
        refused(Refusal::InvalidRoster)
    );
    harness.write(OWNER, &initialize, 0).unwrap();
    assert_eq!(harness.write(OWNER, &initialize, 0), refused(Refusal::AlreadyInitialized));
    assert_eq!((harness.withdraw(CREATOR), harness.open(bounty())), (GEN, 1));
}
