#!/bin/sh
# lint-guests.sh [--fix]: checks, or with --fix formats, the SDKs, templates and examples in Rust and C, and checks the
# types of those in Python. `make lint` runs Ruff, Biome and tsc on them with everything else.
set -eu
cd "$(dirname "$0")/.."

with_tools() {
    scripts/guest-toolchains.sh python linters -- "$@"
}

# format RUSTFMT-FLAG CLANG-FORMAT-FLAG
format() {
    rustfmt --edition 2024 "$1" sdk/rust/src/lib.rs templates/rust/src/lib.rs guest-examples/rust/examples/*.rs \
        benches/operations/guest.rs
    with_tools clang-format-19 --Werror "$2" templates/c/*.c templates/c/sdk/* guest-examples/c/*.c \
        --style='{ColumnLimit: 120, AllowShortIfStatementsOnASingleLine: WithoutElse, AllowShortLoopsOnASingleLine: true}'
}

if [ "${1:-}" = --fix ]; then
    format --emit=files -i
    exit
fi
format --check --dry-run

(cd guest-examples/rust && cargo clippy --quiet --locked --release --workspace --examples --lib -- --deny warnings)

with_tools make --silent --directory guest-examples/python --file ../../templates/python/build.mk WIT=../../wit bindings
for project in guest-examples/python templates/python; do
    MYPYPATH=guest-examples/python/bindings with_tools mypy --strict --python-version 3.14 --follow-imports silent \
        --no-error-summary --cache-dir target/mypy sdk/python/*.py "$project"/*.py
done
