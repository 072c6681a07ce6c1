#!/bin/sh
# install.sh APP: installs the pinned packages that the folder APP lists into the current folder, once.
set -eu
if [ -f "$1/requirements.txt" ]; then
    list=$1/requirements.txt
    cmp -s "$list" installed && exit
    python3 -m venv venv
    venv/bin/pip install --quiet --disable-pip-version-check --requirement "$list"
else
    list=$1/npm-packages.txt
    cmp -s "$list" installed && exit
    echo '{ "private": true }' > package.json
    # Only prebuilt files are served, so no install script needs to run (some report telemetry).
    xargs npm install --loglevel=error --ignore-scripts --no-audit --no-fund --save-exact < "$list"
fi
cp "$list" installed
