#!/bin/sh
# start.sh PORT: a fresh database, then Django's server.
set -eu
rm -rf data && cp -R "$(dirname "$0")/site" data && cd data
export DJANGO_SETTINGS_MODULE=settings
../venv/bin/python seed.py
exec ../venv/bin/python -m django runserver --noreload "127.0.0.1:$1"
