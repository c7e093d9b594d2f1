#!/usr/bin/env bash
# Rebuilds the committed .wasm files in crates/onchain/artifacts. With --check, fails if they are stale instead.
#
# The check compares a digest of the sources and the modules, not a rebuild: compilers on different machines
# need not give the same bytes.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/env.sh
source scripts/env.sh
# shellcheck source=scripts/small.sh
source scripts/small.sh

modules=(contract loader)
stamp=crates/onchain/artifacts/built-from.txt
max_contract_bytes=320000

digest() {
  local packages crates
  packages=$(cargo tree --locked --quiet --target wasm32-unknown-unknown --edges normal,no-proc-macro \
    --prefix none "${modules[@]/#/--package=proofworks-}" | awk 'NF { print $1, $2 }' | LC_ALL=C sort -u)
  crates=$(awk 'sub(/^proofworks-/, "", $1) { print "crates/*/" $1 "/src" }' <<<"$packages")
  {
    echo "$packages"
    # shellcheck disable=SC2086 # One folder for each line.
    find $crates crates/onchain/artifacts/*.wasm scripts/{contract,small}.sh -type f | LC_ALL=C sort | git hash-object --stdin-paths
  } | git hash-object --stdin
}

if [[ ${1:-} == --check ]]; then
  if [[ $(digest) != "$(cat $stamp)" ]]; then
    echo "crates/onchain/artifacts is older than its sources. Run scripts/contract.sh and commit the result." >&2
    exit 1
  fi
  if (($(wc -c <crates/onchain/artifacts/contract.wasm) > max_contract_bytes)); then
    echo "contract.wasm is over its limit of $max_contract_bytes bytes." >&2
    exit 1
  fi
  exit
fi

rustc_options=(
  "${small_options[@]}"
  # As in C++, a loop or a recursion with no effect is taken to end, so the last of the code that drops values goes.
  # A trap is an effect.
  {-Cllvm-args=,-Clink-arg=--mllvm=}"-force-attribute=mustprogress"
  # The data follows the stack, and an address under 1 MiB takes a byte less.
  "-Clink-arg=-zstack-size=$((896 << 10))"
)
wasm_opt_options=(
  # Executor v0.2 loads only these features. This also fails if a saturating float cast has crept in.
  --mvp-features --enable-bulk-memory --enable-sign-ext --enable-mutable-globals --enable-multivalue
  --low-memory-unused --zero-filled-memory
  --always-inline-max-function-size 4 --one-caller-inline-max-function-size 0
  --flatten --rereloop -Oz -Oz
  # Last, since -Oz would undo them: long constants go into locals, and the most called functions get short indices.
  --const-hoisting --reorder-functions
)

for module in "${modules[@]}"; do
  RUSTFLAGS=${rustc_options[*]} \
    cargo rustc --package "proofworks-$module" --crate-type cdylib --profile contract --target wasm32-unknown-unknown
  wasm-opt "${wasm_opt_options[@]}" "${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/contract/$module.wasm" \
    -o "crates/onchain/artifacts/$module.wasm"
done
digest >$stamp
wc -c crates/onchain/artifacts/*.wasm
