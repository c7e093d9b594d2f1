# shellcheck shell=bash
# Source this to use the tools that scripts/setup.sh installs.

export PROOFWORKS_TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/proofworks
for folder in programs binaryen cargo toolchain; do
  PATH=$PROOFWORKS_TOOLS/$folder/bin:$PATH
done
export PATH=$PATH:$HOME/.cargo/bin
