#!/usr/bin/env bash
# Installs the last commit's `proofworks` outside the checkout in both ways that users can, and runs
# its demo with no toolchain on PATH.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

run_demo() {
  (cd "$scratch" && env -i HOME="$scratch" PATH=/nonexistent "$1" demo) >"$scratch/demo.txt"
  grep -q PAID "$scratch/demo.txt"
  echo "ok: the demo pays out, $2"
}

# A debug build in the shared target folder reuses the dependencies that the tests compiled. Cargo takes a Git
# checkout never to change, so it would also reuse this project's crates as an earlier commit built them.
rm -rf target/debug/.fingerprint/proofworks-*
cargo install --quiet --locked --debug --target-dir target --root "$scratch/git" \
  --git "file://$PWD" --rev "$(git rev-parse HEAD)" proofworks
run_demo "$scratch/git/bin/proofworks" "installed by cargo install --git"

mkdir "$scratch/unpacked"
tar -xzf "$(scripts/package.sh "$scratch/git/bin/proofworks" "$scratch")" \
  -C "$scratch/unpacked" --strip-components 1
run_demo "$scratch/unpacked/proofworks" "unpacked from the package"
