#!/bin/sh
# setup.sh PART...: installs each part of the development set-up that is missing, and is silent about the rest.
# System packages come from apt. Where there is no apt, it says what to install.
set -eu
cd "$(dirname "$0")/.."

. scripts/common.sh

RUFF=0.17.8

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
    has curl || apt_install 'install curl' curl
    has jq || apt_install 'install jq (on macOS: brew install jq)' jq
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

for part in "$@"; do
    case $part in
        rust) rust ;;
        browser) browser ;;
        test-browsers) test_browsers ;;
        test-tools) test_tools ;;
        node) npm_install . ;;
        bench-peers) npm_install benches ;;
        python) pip_install target/python ruff "$RUFF" ;;
        shellcheck) has shellcheck || apt_install 'install ShellCheck (on macOS: brew install shellcheck)' shellcheck ;;
        *) fail "there is no part called $part" ;;
    esac
done
