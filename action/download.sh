#!/usr/bin/env bash
# Installs the release that this checkout of the Action is. Without one, gives the cache key of a build from source.
source "$(dirname "$0")/common.sh"

cd "$GITHUB_ACTION_PATH"
tag=v$(sed -n 's/^version = "\(.*\)".*/\1/p' Cargo.toml | head -n 1)
home=$GITHUB_SERVER_URL/$ACTION_REPOSITORY

# The tag, a shorter one such as v1, or the tag's commit. A branch may be ahead of its version's release.
is_release() {
  [[ -n $ACTION_REPOSITORY ]] || return
  [[ $tag == "$ACTION_REF" || $tag == "$ACTION_REF".* ]] && return
  [[ $ACTION_REF =~ ^[0-9a-f]{40}$ ]] || return
  [[ $(GIT_TERMINAL_PROMPT=0 git ls-remote "$home" "refs/tags/$tag" "refs/tags/$tag^{}") == *"$ACTION_REF"* ]]
}

asset() {
  curl --fail --silent --show-error --location --retry 2 --max-time 120 \
    --output "$folder/$1" "$home/releases/download/$tag/$1"
}

install_release() {
  local archive
  archive=faultline-$(platform).tar.gz
  asset SHA256SUMS && asset "$archive" || return
  if ! grep -q "^$(sha256 <"$folder/$archive") [ *]$archive\$" "$folder/SHA256SUMS"; then
    warn "$archive of release $tag does not match its checksum, and is not used."
    return 1
  fi
  (cd "$folder" && tar -xzf "$archive") || return
  # A container's C library can be too old for it.
  "$folder/$(basename "$BINARY")" --version && mv "$folder/$(basename "$BINARY")" "$BINARY"
}

[[ ! -x $BINARY ]] || exit 0
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
if is_release && install_release; then exit 0; fi

echo "No release fits this version of the Action, so faultline is built from source and cached."
sources=$(
  find Cargo.toml Cargo.lock build.rs src agent models plugin-templates -name target -prune -o -type f -print0 |
    LC_ALL=C sort -z | xargs -0 cksum | sha256
)
libc=$(getconf GNU_LIBC_VERSION 2>/dev/null | tr -d ' ' || true)
output cache-key "faultline-$(platform)-$libc-${sources:0:20}"
