#!/bin/sh
# Instruments faultline's own crates alone, on stable Rust.
case "$CARGO_CRATE_NAME" in
faultline*)
  exec "$@" -C passes=sancov-module -C llvm-args=-sanitizer-coverage-level=4 \
    -C llvm-args=-sanitizer-coverage-inline-8bit-counters -C llvm-args=-sanitizer-coverage-pc-table \
    -C llvm-args=-sanitizer-coverage-trace-compares
  ;;
*) exec "$@" ;;
esac
