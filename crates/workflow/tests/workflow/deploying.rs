//! A deployment that is interrupted.

use alloy_primitives::Address;
use client::{Contract, Deployment};
use sandbox::NodeKind;

use crate::chain::Chain;
use crate::home::{Run, User};

const JURORS: [Address; 3] = [Address::repeat_byte(7), Address::repeat_byte(8), Address::repeat_byte(9)];

fn deployment(jurors: &[Address]) -> Deployment<'_> {
    Deployment {
        code: artifacts::CONTRACT,
        loader: artifacts::LOADER,
        jurors,
        treasury: JURORS[0],
        predecessor: None,
    }
}

/// Starts or resumes one, as a front end does. `None` if it was killed.
fn deploy(user: &User, run: &Run<'_>, jurors: &[Address]) -> Option<Address> {
    let begun = run.outbox.unfinished_deployment(user.key.address()).unwrap().and_then(|begun| begun.address);
    run.line.run(async {
        let deployed = run.outbox.deploy(run, &deployment(jurors), begun).await.unwrap();
        let address = deployed.address;
        run.outbox.acknowledge_deployment(deployed);
        address
    })
}

fn roster(user: &User, address: Address) -> Vec<Address> {
    user.read(async |own| Contract::new(own.client().clone(), address).overview().await).registry.roster
}

#[test]
fn killed_again_and_again_it_sends_each_step_once_and_keeps_its_jurors_when_the_wire_is_cleared() {
    for kind in [NodeKind::Sandbox, NodeKind::Testnet] {
        let user = User::new(&Chain::new(kind), 1);
        let address = (2..).find_map(|writes| {
            let run = user.start();
            run.writes_left.set(writes);
            let deployed = deploy(&user, &run, &JURORS);
            let outbox = user.start().outbox;
            outbox.clear_finished().unwrap();
            let unfinished = outbox.unfinished_deployment(user.key.address()).unwrap();
            assert_eq!(unfinished.map(|own| own.jurors), deployed.is_none().then(|| JURORS.into()));
            deployed
        });
        let node = user.read(async |contract| contract.client().node().await);
        assert_eq!(
            user.chain.sent_by(user.key.address()),
            deployment(&JURORS).transactions(&node) as u64,
            "{kind}"
        );
        assert_eq!(roster(&user, address.unwrap()), JURORS);
    }
}

#[test]
fn one_that_was_completed_with_other_jurors_does_not_stand_in() {
    let user = User::new(&Chain::new(NodeKind::Sandbox), 1);
    let run = user.start();
    let first = run.line.run(run.outbox.deploy(&run, &deployment(&JURORS), None)).unwrap().unwrap().address;
    let others = [4, 5, 6].map(Address::repeat_byte);
    let second = deploy(&user, &user.start(), &others).unwrap();
    assert_ne!(second, first);
    assert_eq!(roster(&user, second), others);
}
