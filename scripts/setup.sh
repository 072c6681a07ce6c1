#!/bin/sh
# setup.sh PART...: installs each part of the development set-up that is missing, and is silent about the rest.
# System packages come from apt. Where there is no apt, it says what to install.
set -eu
cd "$(dirname "$0")/.."

PYTHON_TOOLS='ruff==0.17.8'

has() {
    command -v "$1" > /dev/null
}

fail() {
    echo "error: $1" >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# apt_install ADVICE PACKAGE...: ADVICE is for a system on which that cannot be done.
apt_install() {
    advice=$1
    shift
    has apt-get || fail "$advice"
    echo "installing $*" >&2
    as_root apt-get update -qq >&2 || true # One stale source must not stop what the others can provide.
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >&2 || fail "$advice"
}

has_headless_shell() {
    has chromium-headless-shell || has chrome-headless-shell || [ -x /usr/lib/chromium/chromium-headless-shell ]
}

has_full_browser() {
    has chromium || has chromium-browser || has google-chrome ||
        [ -d /Applications/Chromium.app ] || [ -d '/Applications/Google Chrome.app' ]
}

rust() {
    has cargo || fail 'Rust is not installed: get it from https://rustup.rs'
    has cc || apt_install 'install a C compiler (on macOS: xcode-select --install)' build-essential
}

browser() {
    [ -n "${TABWARDEN_BROWSER:-}" ] || has_headless_shell || has_full_browser ||
        apt_install 'install Chromium or Chrome (on macOS: brew install --cask google-chrome)' \
            chromium-headless-shell fonts-liberation
}

# The tests run on both builds of Chromium, and some pages are in Chinese.
test_browsers() {
    [ -n "${TEST_HEADLESS_SHELL:-}" ] || has_headless_shell ||
        apt_install 'run "npx @puppeteer/browsers install chrome-headless-shell", and set TEST_HEADLESS_SHELL to it' \
            chromium-headless-shell
    [ -n "${TEST_CHROMIUM:-}" ] || has_full_browser ||
        apt_install 'install Chromium or Chrome, or set TEST_CHROMIUM to one' chromium
    if has apt-get && ! dpkg -s fonts-liberation fonts-noto-cjk > /dev/null 2>&1; then
        apt_install 'install the Liberation and Noto CJK fonts' fonts-liberation fonts-noto-cjk
    fi
}

test_tools() {
    has nats-server || [ -x /usr/sbin/nats-server ] ||
        apt_install 'install nats-server (on macOS: brew install nats-server)' nats-server
    has openssl || apt_install 'install OpenSSL 3 (on macOS: brew install openssl)' openssl
    has pgrep || apt_install 'install pgrep' procps
}

# npm_install FOLDER: installs its locked packages, unless that was done since the lock last changed.
npm_install() {
    has npm || apt_install 'install Node.js 20 or later (on macOS: brew install node)' nodejs npm
    [ "$(node -p 'parseInt(process.versions.node)')" -ge 20 ] || fail 'the tools need Node.js 20 or later'
    cmp -s "$1/package-lock.json" "$1/node_modules/.installed" && return
    (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund >&2)
    cp "$1/package-lock.json" "$1/node_modules/.installed"
}

python_tools() {
    [ "$(cat target/python/.installed 2> /dev/null)" = "$PYTHON_TOOLS" ] && return
    python3 -c 'import ensurepip' 2> /dev/null || apt_install 'install Python 3' python3-venv
    python3 -m venv target/python
    # shellcheck disable=SC2086 # It is a list.
    target/python/bin/pip install --quiet --disable-pip-version-check $PYTHON_TOOLS >&2
    echo "$PYTHON_TOOLS" > target/python/.installed
}

for part in "$@"; do
    case $part in
        rust) rust ;;
        browser) browser ;;
        test-browsers) test_browsers ;;
        test-tools) test_tools ;;
        node) npm_install . ;;
        bench-peers) npm_install benches ;;
        python) python_tools ;;
        shellcheck) has shellcheck || apt_install 'install ShellCheck (on macOS: brew install shellcheck)' shellcheck ;;
        *) fail "there is no part called $part" ;;
    esac
done
