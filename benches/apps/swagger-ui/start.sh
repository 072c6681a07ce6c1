#!/bin/sh
# start.sh PORT: Swagger UI and a small in-memory API.
set -eu
exec node "$(dirname "$0")/server.mjs" "$PWD" "$1"
