# shellcheck shell=bash
# Sets small_options: those of rustc that make the contract and the app smaller.

llvm_options=(
  # One memory.copy or memory.fill is shorter than the loads and stores that would replace it.
  "-max-store-memcpy=1" "-max-store-memmove=1" "-max-store-memset=1"
  # These two passes save work on a register machine, and only add instructions here.
  "-disable-lsr" "-enable-pre=false"
)
# shellcheck disable=SC2034 # For the scripts that source this one.
small_options=(
  # The linker optimizes the whole module a second time, which clears away what the first time made dead.
  -Clinker-plugin-lto
  # It must not inline again.
  -Clink-arg=--mllvm=-inline-threshold=-100000
  "${llvm_options[@]/#/-Cllvm-args=}" "${llvm_options[@]/#/-Clink-arg=--mllvm=}"
)
