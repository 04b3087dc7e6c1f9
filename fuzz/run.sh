#!/usr/bin/env bash
# Fuzzes each parser, or those named, for SECONDS_EACH seconds. Needs a C++ compiler for libFuzzer.
# An input that fails is kept as target/failed-<parser>-*.
set -euo pipefail
cd "$(dirname "$0")"

RUSTC_WRAPPER=$PWD/rustc.sh cargo build --release --quiet --target-dir target \
  --example faultline-fuzz --features libfuzzer-sys/link_libfuzzer \
  --config profile.release.package.faultline.debug-assertions=true \
  --config profile.release.package.faultline.overflow-checks=true
(($#)) || set -- seeds/* recording
for name in "${@##*/}"; do
  seed=seeds/$name
  [[ $name != recording ]] || seed=../tests/formats/version-1.recording
  mkdir -p "target/corpus/$name"
  cp "$seed" "target/corpus/$name/"
  folder=$(mktemp -d)
  status=0
  FUZZ_TARGET=$name FUZZ_FOLDER=$folder RAYON_NUM_THREADS=1 target/release/examples/faultline-fuzz "target/corpus/$name" \
    -max_total_time="${SECONDS_EACH:-120}" -timeout=20 -artifact_prefix="target/failed-$name-" 2>"target/$name.log" || status=$?
  rm -rf "$folder"
  echo "$name: $(tail -n 1 "target/$name.log")"
  ((status == 0)) || failed=1
done
exit "${failed:-0}"
