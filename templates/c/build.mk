# Needs: cargo install wit-bindgen-cli, and either wasi-sdk on the PATH or Debian's
# clang-19, lld-19, wasi-libc and libclang-rt-19-dev-wasm32, which use Rust's component linker.
SCRIPT := {{name}}.wasm
SDK := sdk
WIT := wit
WORLD := tested-script

RUST_TOOLS = $(shell rustc --print target-libdir)/../bin
DEBIAN_CC = clang-19 --target=wasm32-wasi -fuse-ld="$(RUST_TOOLS)/wasm-component-ld" -Wl,--wasi-adapter,reactor
WASM_CC ?= $(if $(shell command -v wasm32-wasip2-clang),wasm32-wasip2-clang,$(DEBIAN_CC))

$(SCRIPT): $(wildcard *.c *.h $(SDK)/*) bindings
	$(WASM_CC) -mexec-model=reactor -Os -s -Wall -Wextra -Ibindings -I$(SDK) -o $@ *.c $(SDK)/*.c bindings/*.c bindings/*.o

bindings: $(wildcard $(WIT)/*.wit)
	rm -rf $@
	wit-bindgen c $(WIT) --world $(WORLD) --rename-world wit --out-dir $@ \
		$(foreach name,types pending read navigate input files,--rename tabwarden:browser/$(name)@0.1.0=$(name))
