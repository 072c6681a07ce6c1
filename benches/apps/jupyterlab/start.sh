#!/bin/sh
# start.sh PORT: JupyterLab on an empty folder, with settings of its own and no calls to the outside.
set -eu
rm -rf data && mkdir -p data/home data/work && cd data
export HOME="$PWD/home"
exec ../venv/bin/jupyter-lab --allow-root --no-browser --ip 127.0.0.1 --port "$1" --ServerApp.port_retries=0 \
    --ServerApp.root_dir=work --IdentityProvider.token=throwaway-token \
    --LabApp.news_url=None --LabApp.extension_manager=readonly \
    --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate
