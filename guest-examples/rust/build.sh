#!/bin/sh
# Builds the guest, and prints the component's path.
# It uses rustup's wasm32-wasip2 target. Where that cannot be had, it takes a Wasm toolchain from conda-forge.
set -eu
cd "$(dirname "$0")"

FALLBACK_RUST=1.96.0
toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/tabwarden/rust-$FALLBACK_RUST
output=${CARGO_TARGET_DIR:-$PWD/target}
target=wasm32-wasip2

has_target() {
    [ -d "$(rustc --print sysroot)/lib/rustlib/$target" ]
}

has_fallback() {
    [ -e "$toolchain/.installed" ]
}

has_target || has_fallback || rustup target add "$target" >&2 || true
if ! has_target; then
    target=wasm32-unknown-unknown
    if ! has_fallback; then
        command -v micromamba > /dev/null || {
            echo 'error: no Wasm target: run "rustup target add wasm32-wasip2", or install micromamba' >&2
            exit 1
        }
        rm -rf "$toolchain"
        micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge \
            "rust=$FALLBACK_RUST" "rust-std-$target=$FALLBACK_RUST" >&2
        touch "$toolchain/.installed"
    fi
    # That target gives a core module, unless it is linked by the component linker of the main toolchain.
    tools=$(dirname "$(rustc --print target-libdir)")/bin
    export PATH="$tools:$PATH" RUSTC="$toolchain/bin/rustc"
    export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_LINKER="$tools/wasm-component-ld"
fi

cargo build --quiet --locked --release --target "$target" --target-dir "$output" >&2
echo "$output/$target/release/search.wasm"
