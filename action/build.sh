#!/usr/bin/env bash
# Builds faultline from the Action's own checkout.
source "$(dirname "$0")/common.sh"

if ! command -v cargo >/dev/null || ! command -v mvn >/dev/null; then
  warn "Building faultline needs Rust, a JDK and Maven on this runner. Install them, or use a released version of the Action."
  exit 1
fi
cd "$GITHUB_ACTION_PATH"
target=$(dirname "$BINARY")/target
echo "::group::Build faultline"
trap 'rm -rf "$target"; echo "::endgroup::"' EXIT
cargo build --release --locked --target-dir "$target"
mv "$target/release/$(basename "$BINARY")" "$BINARY"
