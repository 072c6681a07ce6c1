# Needs: rustup target add wasm32-wasip2
SCRIPT := {{name}}.wasm
WASM_TARGET ?= wasm32-wasip2
CARGO_TARGET_DIR ?= target

# Cargo knows when there is nothing to do.
.PHONY: $(SCRIPT)
$(SCRIPT):
	cargo build --release --target $(WASM_TARGET) --target-dir "$(CARGO_TARGET_DIR)"
	cp "$(CARGO_TARGET_DIR)/$(WASM_TARGET)/release/script.wasm" $@
