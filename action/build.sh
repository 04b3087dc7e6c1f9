#!/usr/bin/env bash
# Builds faultline from the Action's own checkout.
source "$(dirname "$0")/common.sh"

if ! command -v cargo >/dev/null || ! command -v mvn >/dev/null; then
  warn "Building faultline needs Rust, a JDK and Maven on this runner. Install them, or use a released version of the Action."
  exit 1
fi
# In a copy, since the Action may lie in the user's checkout, whose .mvn, .cargo and rust-toolchain.toml would apply.
copy=$(dirname "$BINARY")/source
mkdir -p "$copy"
echo "::group::Build faultline"
trap 'cd / && rm -rf "$copy"; echo "::endgroup::"' EXIT
(cd "$GITHUB_ACTION_PATH" && tar -cf - --exclude ./.git --exclude ./target --exclude ./node_modules .) | (cd "$copy" && tar -xf -)
cd "$copy"
# These are meant for the user's build.
unset MAVEN_ARGS MAVEN_BASEDIR
cargo build --release --locked --target-dir target
mv "target/release/$(basename "$BINARY")" "$BINARY"
