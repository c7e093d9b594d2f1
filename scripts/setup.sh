#!/usr/bin/env bash
# Installs the named groups of tools, skipping whatever is there already.
#
#   scripts/setup.sh rust trunk wasm-opt node chromium linters python
#
# Tools go into one cache folder. They come from conda-forge where micromamba is installed, and
# otherwise from rustup, cargo, Go and the system's package manager.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/env.sh

# Vercel builds the functions with rustup and not with this script, so vercel.json names the version for both.
RUST=$(sed -n 's/.*"RUSTUP_TOOLCHAIN": "\([^"]*\)".*/\1/p' vercel.json)
BINARYEN=121
TRUNK=0.21.14
WASM_SPLIT=0.2.4
RUFF=0.16.9
# Only for the route through Go. It builds with Go 1.18, which is what Ubuntu 22.04 has.
ACTIONLINT=1.7.7

has() { command -v "$1" >/dev/null; }

fail() {
  echo "setup: $1" >&2
  exit 1
}

# conda_install FOLDER PACKAGE...
conda_install() {
  local prefix=$PROOFWORKS_TOOLS/$1 verb=create
  shift
  [[ -d $prefix/conda-meta ]] && verb=install
  micromamba "$verb" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

apt_install() {
  local sudo=sudo
  [[ $(id -u) == 0 ]] && sudo=
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@"
}

# install_program CONDA_PACKAGE BREW_FORMULA APT_PACKAGE...
install_program() {
  if has micromamba; then
    conda_install programs "$1"
  elif has brew; then
    brew install "$2"
  elif has apt-get && (($# > 2)); then
    apt_install "${@:3}"
  else
    fail "install $2, or install micromamba and run this again."
  fi
}

# cargo_install PROGRAM CRATE VERSION [OPTION...]
cargo_install() {
  [[ $("$1" --version 2>/dev/null) == "$1 $3"* ]] && return
  [[ $(cargo install --list --root "$PROOFWORKS_TOOLS/cargo") == *"$2 v$3:"* ]] && return
  # These tools run for seconds, so light optimisation saves more time than it costs.
  CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=false \
    cargo install --locked --root "$PROOFWORKS_TOOLS/cargo" "$2" --version "$3" --bin "$1" "${@:4}"
}

setup_rust() {
  local toolchain=$PROOFWORKS_TOOLS/toolchain
  [[ $("$toolchain/bin/rustc" --version 2>/dev/null) == "rustc $RUST "* && -d $toolchain/lib/rustlib/src ]] && return
  rm -rf "$toolchain"
  if has micromamba; then
    conda_install toolchain "rust=$RUST" "rust-src=$RUST" "rust-std-wasm32-unknown-unknown=$RUST" \
      "trunk=$TRUNK" "binaryen=$BINARYEN"
    return
  fi
  has cc || fail "Rust needs a C compiler: install build-essential, or run xcode-select --install."
  has rustup || curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs |
    sh -s -- -y --no-modify-path --default-toolchain none
  rustup toolchain install "$RUST" --no-self-update --profile minimal \
    --component clippy,rust-src,rustfmt --target wasm32-unknown-unknown ||
    fail "rustup could not download Rust $RUST. Install micromamba to get it from conda-forge."
  ln -s "$(rustup run "$RUST" rustc --print sysroot)" "$toolchain"
}

setup_trunk() {
  local bindgen
  bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  cargo_install trunk trunk "$TRUNK"
  cargo_install wasm-bindgen wasm-bindgen-cli "$bindgen"
  cargo_install wasm-split-cli wasm_split_cli_support "$WASM_SPLIT" --features build-binary
}

setup_wasm_opt() {
  [[ $(wasm-opt --version 2>/dev/null) == "wasm-opt version $BINARYEN"* ]] && return
  has npm || install_program nodejs=22 node nodejs npm
  npm install --global --prefix "$PROOFWORKS_TOOLS/binaryen" "binaryen@$BINARYEN.0.0"
}

recent_node() { node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; }

setup_node() {
  recent_node || install_program nodejs=22 node nodejs npm
  hash -r
  recent_node || fail "the tests need Node.js 20 or later."
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts
}

setup_chromium() {
  scripts/find-chromium.sh &>/dev/null && return
  if has apt-get; then
    apt_install chromium
  elif has brew; then
    brew install --cask google-chrome
  fi
  scripts/find-chromium.sh >/dev/null
}

setup_linters() {
  has shellcheck || install_program shellcheck shellcheck shellcheck
  if has actionlint; then
    return
  elif has micromamba || has brew; then
    install_program actionlint actionlint
  else
    # Debian and Ubuntu have no package of it.
    has go || install_program go go golang-go ca-certificates
    GOBIN=$PROOFWORKS_TOOLS/programs/bin go install "github.com/rhysd/actionlint/cmd/actionlint@v$ACTIONLINT"
  fi
}

recent_python() {
  local python
  for python in python3.12 python3; do
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 12))' 2>/dev/null &&
      command -v "$python" && return
  done
  return 1
}

setup_python() {
  local venv=$PROOFWORKS_TOOLS/venv
  if [[ ! -x $venv/bin/pip ]]; then
    recent_python >/dev/null || install_program python=3.12 python@3.12 python3-venv
    hash -r
    recent_python >/dev/null || fail "the Python SDK's tests need Python 3.12 or later."
    "$(recent_python)" -m venv "$venv"
  fi
  "$venv/bin/pip" install --quiet --disable-pip-version-check "ruff==$RUFF" \
    --requirement tests/sdk/requirements.txt
}

mkdir -p "$PROOFWORKS_TOOLS"
for group in "$@"; do
  declare -F "setup_${group//-/_}" >/dev/null || fail "there is no group called $group."
  "setup_${group//-/_}"
done
