# shellcheck shell=sh
# What the scripts that install things share.

# What no system package offers goes here.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/tabwarden/toolchains

has() {
    command -v "$1" > /dev/null
}

fail() {
    echo "error: $1" >&2
    exit 1
}

# Tests build guests side by side, so installations take turns.
alone() {
    mkdir -p "$tools"
    if has flock; then flock "$tools/.lock" "$@" >&2; else "$@" >&2; fi
}

# apt_install ADVICE PACKAGE...: ADVICE is for a system on which that cannot be done.
apt_install() {
    advice=$1
    shift
    has apt-get || fail "$advice"
    echo "installing $*" >&2
    as_root=$(if [ "$(id -u)" = 0 ]; then echo env; else echo sudo; fi)
    alone "$as_root" apt-get update -qq || true # One stale source must not stop what the others can provide.
    alone "$as_root" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" || fail "$advice"
}

# pip_install FOLDER PROGRAM VERSION: FOLDER is a virtual environment, which is made if it is missing.
pip_install() {
    "$1/bin/$2" --version 2> /dev/null | grep -qF "$3" && return
    python3 -c 'import ensurepip' 2> /dev/null || apt_install 'install Python 3' python3-venv
    [ -x "$1/bin/pip" ] || alone python3 -m venv "$1"
    alone "$1/bin/pip" install --quiet --disable-pip-version-check "$2==$3"
}
