//! The reference inputs, tried on the binary by the script that comes with them.

use std::process::Command;

#[shared_data::required]
#[test]
fn the_reference_inputs_on_checks_answers_entries_and_terms_hold_and_so_do_the_guards() {
    let folder = shared_data::path!("inputs");
    let output = Command::new("python3")
        .args([folder.join("check.py"), folder])
        .args(["g-", "h-", "i-", "j-", "k-", "l-", "m-", "n-", "p-", "q-", "guard-"])
        .env("PW", env!("CARGO_BIN_EXE_proofworks"))
        .output()
        .expect("this test needs python3");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}
