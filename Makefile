# Each target first installs what it needs and cannot find; see scripts/setup.sh.
.PHONY: demo test lint format bench

TSCONFIGS := $(shell find . \( -name node_modules -o -name target \) -prune -o -name tsconfig.json -print)
SHELL_SCRIPTS := .ci/run $(wildcard scripts/*.sh benches/apps/*.sh benches/apps/*/*.sh guest-examples/*/*.sh)
# Without these, crates under Wasmtime would have other features than in the full build, and all would be checked again.
SAME_DEPENDENCIES := anyhow/default,async-nats/jetstream,axum/json,tower-http/fs
RUFF := target/python/bin/ruff

# A script shops in the bundled example shop, and is refused one step.
demo:
	@scripts/setup.sh rust browser
	cargo run --locked -- run examples/shop/order.ts --serve examples/shop/site --deny localhost

test: lint
	@scripts/setup.sh test-browsers test-tools
	@scripts/guest-toolchains.sh rust python c
	cargo test --locked --no-fail-fast
	cargo run --locked --example embed | grep '"user":"buyer","value":"Paid"'

lint:
	@scripts/setup.sh rust node shellcheck python
	cargo fmt --all --check
	npx biome check --error-on-warnings
	for config in $(TSCONFIGS); do npx tsc --project "$$config" || exit; done
	shellcheck $(SHELL_SCRIPTS)
	$(RUFF) format --check
	$(RUFF) check
	scripts/lint-guests.sh
	cargo clippy --locked --all-targets -- --deny warnings
	for features in '' cli serve; do \
		cargo clippy --locked --lib --no-default-features --features "$$features,$(SAME_DEPENDENCIES)" -- --deny warnings || exit; \
	done

format:
	@scripts/setup.sh rust node python
	cargo fmt --all
	npx biome check --write
	$(RUFF) format
	scripts/lint-guests.sh --fix

# For example: make bench ARGS='--peers tabwarden,playwright --rounds 3 apps'. docs/performance.md has the other values of BENCH.
BENCH := run.mjs
bench:
	@scripts/setup.sh rust node browser bench-peers
	cargo build --locked --release --bins --example operations
	@benches/$(BENCH) $(ARGS)
