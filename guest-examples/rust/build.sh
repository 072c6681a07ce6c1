#!/bin/sh
# build.sh [NAME]: builds examples/NAME.rs, which is `race` unless given, and prints the component's path.
set -eu
cd "$(dirname "$0")"
# shellcheck disable=SC2016 # The toolchain's script sets WASM_TARGET.
../../scripts/guest-toolchains.sh rust -- sh -ec '
    cargo build --quiet --locked --release --target "$WASM_TARGET" --target-dir target --example "$0" >&2
    echo "$PWD/target/$WASM_TARGET/release/examples/$0.wasm"' "${1:-race}"
