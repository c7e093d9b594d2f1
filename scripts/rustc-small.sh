#!/usr/bin/env bash
# Stands in front of rustc in `make site`, and tunes the app for size as scripts/contract.sh does the contract, which
# says why. RUSTFLAGS would reach the sandbox's worker too, whose interpreter is built for speed.
set -euo pipefail

[[ ${CARGO_CRATE_NAME:-} == proofworks_app ]] || exec "$@"

llvm_options=("-max-store-memcpy=1" "-max-store-memmove=1" "-max-store-memset=1" "-disable-lsr" "-enable-pre=false")
exec "$@" -Clinker-plugin-lto -Clink-arg=--mllvm=-inline-threshold=-100000 \
  "${llvm_options[@]/#/-Cllvm-args=}" "${llvm_options[@]/#/-Clink-arg=--mllvm=}"
