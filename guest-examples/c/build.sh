#!/bin/sh
# Builds the example as a new C project is built, and prints the component's path.
set -eu
cd "$(dirname "$0")"
../../scripts/guest-toolchains.sh c -- make --silent --file ../../templates/c/build.mk \
    SCRIPT=catalogue.wasm SDK=../../templates/c/sdk WIT=../../wit WORLD=script >&2
echo "$PWD/catalogue.wasm"
