//! What must hold for any bytes that a parser is given. The fuzzer and the seeded property tests share it.

use std::fs;
use std::path::Path;

use faultline::data::trace::Trace;
use faultline::data::{Change, Spectrum};
use faultline::formats::spectrum_file;
use faultline::{import, text};

const RESULTS: &[u8] = include_bytes!("seeds/junit");
const COVERAGE: &[u8] = include_bytes!("seeds/lcov");

/// Reads `bytes` in the format of the seed named `target`, with `folder` for its files. True if they were accepted.
pub fn parse(target: &str, bytes: &[u8], folder: &Path) -> bool {
    let files = match target {
        "diff" => return Change::parse(&text::decode(bytes)).is_ok(),
        "trace" => {
            return Trace::parse(&text::decode(bytes))
                .frames()
                .filter_map(|frame| frame.package_path())
                .count()
                > 0;
        }
        "spectrum" => return spectrum_file::read_from(bytes).map(check).is_ok(),
        "junit" => vec![("results.xml", bytes), ("total", COVERAGE)],
        "gzoltar" => {
            let mut parts = bytes.splitn(3, |&byte| byte == b'~');
            Vec::from(
                ["matrix.txt", "spectra.csv", "tests.csv"]
                    .map(|name| (name, parts.next().unwrap_or_default())),
            )
        }
        "recording" => vec![("faultline.recording", bytes)],
        _ => vec![("results.xml", RESULTS), ("total", bytes)],
    };
    for (name, content) in files {
        fs::write(folder.join(name), content).unwrap();
    }
    import::load(&[folder.to_owned()]).map(check).is_ok()
}

/// The strict reader of spectrum files must take back whatever another reader has accepted.
fn check(spectrum: Spectrum) {
    let mut file = Vec::new();
    spectrum_file::write_to(&spectrum, &mut file).unwrap();
    let again = spectrum_file::read_from(&file[..]).unwrap();
    assert_eq!(again.program.lines, spectrum.program.lines);
    assert_eq!(again.tests.len(), spectrum.tests.len());
    for (again, test) in again.tests.iter().zip(&spectrum.tests) {
        assert!(again.coverage.hits().eq(test.coverage.hits()));
    }
}
