//! What the command says about the node that it is pointed at.

use crate::world::*;

#[test]
fn status_says_where_the_code_can_be_replaced() {
    for (kind, can) in [("sandbox", false), ("legacy-studio", true), ("studio", true), ("testnet", false)] {
        let world = World::with(&format!("--kind {kind} --no-rate-limits"));
        assert_eq!(world.json(OTHER, "status")["can_replace_code"], can, "{kind}");
        assert_eq!(world.text(OTHER, "status").contains("can replace its code"), can, "{kind}");
    }
}

#[test]
fn a_testnet_is_found_through_the_address_manager_that_is_given() {
    let world = World::with("--kind testnet --no-rate-limits");
    let info: serde_json::Value = serde_json::from_str(&world.rpc("sandbox_info", "")).unwrap();
    let manager = info["addressManager"].as_str().unwrap();
    assert_eq!(world.json(OTHER, &format!("status --address-manager {manager}"))["chain_id"], 4221);
    for (flags, complaint) in [
        (format!("--address-manager {}", OTHER.address()), "names no consensus contracts"),
        ("--address-manager clarke".into(), "--address-manager"),
        (format!("--address-manager {manager} --network localnet"), "goes with --rpc"),
    ] {
        let output = world.run(OTHER, &format!("status {flags}"));
        assert!(String::from_utf8_lossy(&output.stderr).contains(complaint), "{output:?}");
    }
}
