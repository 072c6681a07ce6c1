#!/bin/sh
# Builds the example as a new Python project is built, and prints the component's path.
set -eu
cd "$(dirname "$0")"
../../scripts/guest-toolchains.sh python -- \
    make --silent --file ../../templates/python/build.mk SCRIPT=catalogue.wasm SDK=../../sdk/python WIT=../../wit >&2
echo "$PWD/catalogue.wasm"
