//! libFuzzer's entry point. `run.sh` builds and starts it.

#![no_main]

mod targets;

use std::path::PathBuf;
use std::sync::LazyLock;

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("FUZZ_TARGET").expect("run.sh sets it"));
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    std::env::var_os("FUZZ_FOLDER")
        .expect("run.sh sets it")
        .into()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    targets::parse(&TARGET, bytes, &FOLDER);
});
