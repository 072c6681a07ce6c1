#!/bin/sh
# start.sh PORT: serves the article form and the two libraries.
set -eu
here=$(dirname "$0")
rm -rf data && mkdir data && cd data
cp "$here/index.html" .
ln -s ../node_modules/tinymce tinymce
ln -s ../node_modules/@shoelace-style/shoelace/cdn shoelace
exec python3 "$here/../serve_folder.py" "$1"
