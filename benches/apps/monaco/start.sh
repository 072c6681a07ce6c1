#!/bin/sh
# start.sh PORT: serves a page with the editor.
set -eu
here=$(dirname "$0")
rm -rf data && mkdir data && cd data
cp "$here/index.html" .
ln -s ../node_modules/monaco-editor/min/vs vs
exec python3 "$here/../serve_folder.py" "$1"
