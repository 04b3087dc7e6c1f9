#!/usr/bin/env bash
# Packs the binary in folder $1 into folder $2, under the name that download.sh asks for on such a runner.
source "$(dirname "$0")/common.sh"

binary=faultline
[[ $RUNNER_OS != Windows ]] || binary+=.exe
mkdir -p "$2"
cp "$(dirname "$0")/../LICENSE" "$1"
tar -czf "$2/faultline-$(platform).tar.gz" -C "$1" "$binary" LICENSE
