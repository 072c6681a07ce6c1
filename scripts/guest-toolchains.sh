#!/bin/sh
# guest-toolchains.sh PART... [-- COMMAND...]: installs what is missing of each part, then runs COMMAND with those tools.
# The parts are rust, python, c and linters. What no system package offers goes to the user's cache folder.
set -eu

COMPONENTIZE_PY=0.25.1
FALLBACK_RUST=1.96.0
MYPY=2.5.0
WIT_BINDGEN=0.61.1

tools=${XDG_CACHE_HOME:-$HOME/.cache}/tabwarden/toolchains
PATH=$tools/bin:$tools/python/bin:$PATH

has() {
    command -v "$1" > /dev/null
}

fail() {
    echo "error: $1" >&2
    exit 1
}

# Tests build guests side by side, so installations take turns.
alone() {
    mkdir -p "$tools"
    if has flock; then flock "$tools/.lock" "$@" >&2; else "$@" >&2; fi
}

# apt_install ADVICE PACKAGE...: ADVICE is for a system on which that cannot be done.
apt_install() {
    advice=$1
    shift
    has apt-get || fail "$advice"
    as_root=$(if [ "$(id -u)" = 0 ]; then echo env; else echo sudo; fi)
    alone "$as_root" apt-get update -qq || true # One stale source must not stop what the others can provide.
    alone "$as_root" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" || fail "$advice"
}

# pip_install PROGRAM VERSION
pip_install() {
    "$tools/python/bin/$1" --version 2> /dev/null | grep -qF "$2" && return
    python3 -c 'import ensurepip' 2> /dev/null || apt_install 'install Python 3' python3-venv
    [ -x "$tools/python/bin/pip" ] || alone python3 -m venv "$tools/python"
    alone "$tools/python/bin/pip" install --quiet --disable-pip-version-check "$1==$2"
}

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
    pip_install mypy "$MYPY"
    has clang-format-19 || apt_install 'install clang-format 19, as clang-format-19' clang-format-19
}

has make || apt_install 'install make (on macOS: xcode-select --install)' make
while [ $# -gt 0 ]; do
    part=$1
    shift
    case $part in
        rust) rust ;;
        python) pip_install componentize-py "$COMPONENTIZE_PY" ;;
        c) c ;;
        linters) linters ;;
        --) exec "$@" ;;
        *) fail "there is no part called $part" ;;
    esac
done
