# Every target installs the tools that it lacks: see scripts/setup.sh.

SHELL := /bin/bash
export PATH := $(shell bash -c 'source scripts/env.sh && echo "$$PATH"')
VENV := $(shell bash -c 'source scripts/env.sh && echo "$$PROOFWORKS_TOOLS"')/venv/bin

WASM_CRATES := app sandbox-worker contract loader
PLAYWRIGHT := npx playwright test --config
# Builds the standard library for size and without panic messages, which the site never shows. Cargo calls these
# options unstable; scripts/setup.sh pins a version in which they work.
SMALL_STD := RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_abort \
	CARGO_UNSTABLE_BUILD_STD_FEATURES=optimize_for_size \
	CARGO_UNSTABLE_PANIC_IMMEDIATE_ABORT=true CARGO_PROFILE_WEB_PANIC=immediate-abort

.NOTPARALLEL:
.PHONY: help dev build site package test lint lint-rust lint-web lint-scripts debug-build \
	test-artifacts test-rust test-sdk test-browser test-install bench media

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-15s %s\n", $$1, $$2 }' Makefile

dev: need-rust need-trunk ## Serve the app and open it, rebuilding on change
	scripts/dev.sh --open

build: site ## Build dist/, dist/contract.wasm and target/release/proofworks
	cargo build --locked --release --package proofworks

site: need-rust need-trunk need-wasm-opt ## Build dist/ alone
	@# Trunk builds offline, and fetches the workspace's dependencies but not the standard library's.
	$(SMALL_STD) cargo fetch --locked --target wasm32-unknown-unknown
	$(SMALL_STD) RUSTC_WORKSPACE_WRAPPER="$(CURDIR)/scripts/rustc-small.sh" trunk build --offline --locked --release

package: need-rust ## Pack the command-line tool into target/package/
	cargo build --locked --release --package proofworks
	scripts/package.sh target/release/proofworks target/package

test: lint test-artifacts test-rust test-sdk test-browser test-install ## Run every check below

lint: lint-scripts lint-web lint-rust ## Run the formatters, linters and type checker

lint-rust: need-rust
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	@# One at a time, since features shared between them would give the no_std modules std.
	for crate in $(WASM_CRATES); do \
		cargo clippy --locked --target wasm32-unknown-unknown --package proofworks-$$crate \
			-- -D warnings || exit; \
	done

lint-web: need-node
	npx biome check --error-on-warnings
	npx tsc

lint-scripts: need-linters need-python
	shellcheck --external-sources .ci/run action/*.sh scripts/*.sh
	actionlint
	@# Pointed at this checkout, the example is checked against the action's inputs too.
	@# GitHub has `queue` since May 2026, and actionlint does not know it yet.
	sed 's|OWNER/.*|./action|' action/bounty.example.yml | \
		actionlint -ignore 'unexpected key "queue"' -stdin-filename action/bounty.example.yml -
	"$(VENV)/ruff" check --no-cache
	"$(VENV)/ruff" format --no-cache --check tests

test-artifacts: need-rust ## Check that the committed .wasm files match their source
	scripts/contract.sh --check

# Selects what `cargo test --workspace` does, so that dependencies are compiled once.
debug-build: need-rust
	cargo build --locked --workspace --all-targets

test-rust: debug-build ## Run the Rust tests
	cargo test --locked --workspace

test-sdk: export PROOFWORKS_BIN = $(CURDIR)/target/debug/proofworks
test-sdk: debug-build need-node need-python ## Run GenLayer's own SDKs against the sandbox
	node --import tsx --test tests/sdk/*.test.ts
	"$(VENV)/python" -m unittest discover --start-directory tests/sdk

test-browser: debug-build site need-node need-chromium ## Test the release site, api/ and the action
	$(PLAYWRIGHT) e2e

test-install: need-rust ## Install the last commit outside the checkout and run its demo
	scripts/test-install.sh

bench: site need-node need-chromium ## Measure each performance target beside its baseline
	cargo build --locked --release --package proofworks --package proofworks-bench
	PROOFWORKS_BIN=target/release/proofworks $(PLAYWRIGHT) bench

media: site need-node need-chromium ## Retake the pictures in docs/media/
	$(PLAYWRIGHT) scripts/media

need-%:
	@scripts/setup.sh $*
