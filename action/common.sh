# shellcheck shell=bash
# What the Action's scripts share. They must run on macOS's bash 3.2 and on Git for Windows.

set -euo pipefail

# In a container the checkout has another owner. actions/checkout trusts it for its own step only.
export FAULTLINE_SAFE_DIRECTORY=${GITHUB_WORKSPACE:-}

# output NAME VALUE
output() {
  printf '%s=%s\n' "$1" "${2//[$'\r\n']/ }" >>"$GITHUB_OUTPUT"
}

warn() {
  echo "::warning title=faultline::$1"
}

refuse() {
  echo "::error title=faultline::$1"
  exit 2
}

# The SHA-256 of standard input.
sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c 1-64
}

# Eight hexadecimal digits that stand for the arguments.
short_hash() {
  printf '%s\n' "$@" | sha256 | cut -c 1-8
}

# Such as linux-x64.
platform() {
  echo "$RUNNER_OS-$RUNNER_ARCH" | tr '[:upper:]' '[:lower:]'
}
