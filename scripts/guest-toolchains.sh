#!/bin/sh
# guest-toolchains.sh PART... [-- COMMAND...]: installs what is missing of each part, then runs COMMAND with those tools.
# The parts are rust, python, c and linters. What no system package offers goes to the user's cache folder.
set -eu

COMPONENTIZE_PY=0.25.1
FALLBACK_RUST=1.96.0
MYPY=2.5.0
WIT_BINDGEN=0.61.1

# shellcheck source=scripts/common.sh
. "$(dirname "$0")/common.sh"
PATH=$tools/bin:$tools/python/bin:$PATH

rust() {
    export WASM_TARGET=wasm32-wasip2
    [ -d "$(rustc --print sysroot)/lib/rustlib/$WASM_TARGET" ] && return
    fallback=$tools/rust-$FALLBACK_RUST
    [ ! -e "$fallback/.installed" ] && alone rustup target add "$WASM_TARGET" && return

    WASM_TARGET=wasm32-unknown-unknown
    if [ ! -e "$fallback/.installed" ]; then
        has micromamba || fail 'there is no Wasm target: run "rustup target add wasm32-wasip2", or install micromamba'
        alone micromamba create --yes --quiet --prefix "$fallback" --channel conda-forge \
            "rust=$FALLBACK_RUST" "rust-std-$WASM_TARGET=$FALLBACK_RUST"
        touch "$fallback/.installed"
    fi
    # That target gives a core module, unless it is linked by the component linker of the main toolchain.
    linkers=$(dirname "$(rustc --print target-libdir)")/bin
    export PATH="$linkers:$PATH" RUSTC="$fallback/bin/rustc"
    export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_LINKER="$linkers/wasm-component-ld"
}

c() {
    has wasm32-wasip2-clang || dpkg -s clang-19 lld-19 wasi-libc libclang-rt-19-dev-wasm32 > /dev/null 2>&1 ||
        apt_install 'install wasi-sdk, and put its bin folder on the PATH' \
            clang-19 lld-19 wasi-libc libclang-rt-19-dev-wasm32
    # It runs for a moment only, so optimising it would cost more than it saves.
    wit-bindgen --version 2> /dev/null | grep -qF "$WIT_BINDGEN" ||
        alone env CARGO_PROFILE_DEV_DEBUG=false cargo install --quiet --debug --locked --root "$tools" \
            --no-default-features --features c "wit-bindgen-cli@$WIT_BINDGEN"
}

linters() {
    pip_install "$tools/python" mypy "$MYPY"
    has clang-format-19 || apt_install 'install clang-format 19, as clang-format-19' clang-format-19
}

has make || apt_install 'install make (on macOS: xcode-select --install)' make
while [ $# -gt 0 ]; do
    part=$1
    shift
    case $part in
        rust) rust ;;
        python) pip_install "$tools/python" componentize-py "$COMPONENTIZE_PY" ;;
        c) c ;;
        linters) linters ;;
        --) exec "$@" ;;
        *) fail "there is no part called $part" ;;
    esac
done
