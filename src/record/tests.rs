//! The reader on a stored recording, whole and damaged, and on made-up ones.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::archive::{self, Part};
use super::jvm::tag;
use super::{Detail, assemble, spectrum_of};
use crate::data::{Outcome, Spectrum};
use crate::formats::wire::{self, Reader};

/// Of `tests/projects/frameworks`, as release 0.1 wrote it.
const STORED: &[u8] = include_bytes!("../../tests/formats/version-1.recording");

fn read(bytes: &[u8]) -> anyhow::Result<Spectrum> {
    spectrum_of(bytes, "the file")
}

fn read_jvm(bytes: &[u8]) -> Spectrum {
    let (root, build) = (String::new(), 0);
    assemble(&[Part { root, build, bytes }], Detail::Everything).0
}

fn head_length() -> usize {
    let parts = archive::parse(STORED, "").unwrap().parts;
    STORED.len() - parts.iter().map(|part| part.bytes.len()).sum::<usize>()
}

fn record(file: &mut Vec<u8>, numbers: &[u64]) {
    let mut content = Vec::new();
    (numbers.iter()).for_each(|number| wire::put_number(&mut content, *number));
    wire::put_record(file, &content);
}

/// A JVM's file with a header only. An empty text is the number 0.
fn jvm() -> Vec<u8> {
    let mut file = Vec::new();
    record(&mut file, &[tag::HEADER, 1, 0, 0]);
    file
}

#[test]
fn a_recording_of_the_first_release_opens_whole() {
    let spectrum = read(STORED).unwrap();
    assert_eq!(spectrum.notices, [""; 0]);
    let test = |name: &str| {
        spectrum
            .tests
            .iter()
            .find(|test| test.name == name)
            .unwrap()
    };
    assert_eq!(test("passesTheSecondTime").outcome, Outcome::Flaky);
    assert_eq!(
        test("failsInItsSecondStep").order.last_step,
        [0, 0, 0, 0, 1, 1]
    );
    let counts = test("loops").coverage.hits().map(|hit| hit.1);
    assert_eq!(counts.collect::<Vec<_>>(), [1, 1000, 1000, 1]);
}

#[test]
fn a_newer_version_asks_for_an_upgrade() {
    let mut newer = STORED.to_vec();
    newer[archive::MAGIC.len()] += 1;
    assert!(read(&newer).unwrap_err().to_string().contains("upgrade"));
}

#[test]
fn suites_keep_their_namesakes_apart_and_a_retry_finds_its_test() {
    let [one, other, member] = [b'A', b'B', b'M'].map(u64::from);
    let mut file = jvm();
    for (holder, failed) in [(one, 0), (other, 1), (member, 0)] {
        record(&mut file, &[tag::BEGIN, 1, 0, 1, 1, holder, 0, 1, holder]);
        record(&mut file, &[tag::BEGIN, 2, 1, 0, 1, member, 0, 0]);
        record(&mut file, &[tag::END, 2, failed, 0, 0]);
        record(&mut file, &[tag::END, 1, 0, 0, 0]);
    }
    let tests = read_jvm(&file).tests;
    let outcomes: Vec<_> = tests.iter().map(|test| test.outcome).collect();
    assert_eq!(outcomes, [Outcome::Passed, Outcome::Flaky]);
}

#[test]
fn nesting_past_the_limit_ends_the_reading() {
    let mut file = jvm();
    for id in 1..100_000 {
        record(&mut file, &[tag::BEGIN, id, id - 1, 1, 0, 0, 0]);
    }
    assert!(read_jvm(&file).notices[0].contains("ends early"));
}

#[test]
fn a_small_file_cannot_claim_a_huge_spectrum() {
    const MANY: u64 = 20_000;
    let mut file = jvm();
    let mut class = vec![tag::CLASS, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, MANY];
    (0..MANY).for_each(|line| class.extend([0, line, 0, 0, 0]));
    class.extend([0, 1, MANY].into_iter().chain(0..MANY).chain([0]));
    record(&mut file, &class);
    for id in 1..=MANY {
        record(&mut file, &[tag::BEGIN, id, 0, 0, 0, 0, 0]);
        record(&mut file, &[tag::HITS, id, 0, 0, 1]);
        record(&mut file, &[tag::END, id, 0, 0, 0]);
    }
    record(&mut file, &[tag::BEGIN, 1, 0, 0, 0, 0, 1, b'F'.into()]);
    record(&mut file, &[tag::HITS, 1, 0, 0, 1]);
    record(&mut file, &[tag::END, 1, 1, 0, 0]);
    let Spectrum { tests, notices, .. } = read_jvm(&file);
    assert!(notices[0].contains("the limit"), "{notices:?}");
    let lines: Vec<_> = tests.iter().map(|it| it.coverage.lines().len()).collect();
    assert!(lines.iter().sum::<usize>() <= 200 * file.len());
    // The failing test comes last, and still has its lines.
    assert_eq!(lines[MANY as usize - 1..], [0, MANY as usize]);
}

proptest! {
    #![proptest_config(Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn numbers_come_back(numbers in prop::collection::vec(any::<u64>(), 1..20), shift in 0..64) {
        let numbers: Vec<_> = numbers.iter().map(|number| number >> shift).collect();
        let mut file = Vec::new();
        record(&mut file, &numbers);
        let mut content = Reader(&file).record().unwrap();
        for number in numbers {
            prop_assert_eq!(content.number().unwrap(), number);
        }
        prop_assert!(content.is_empty());
    }

    #[test]
    fn a_cut_is_named_and_a_later_cut_keeps_no_fewer_tests(at in head_length()..STORED.len() - 50) {
        let (earlier, later) = (read(&STORED[..at]).unwrap(), read(&STORED[..at + 49]).unwrap());
        prop_assert!(earlier.notices.iter().any(|notice| notice.contains("is cut off")));
        // The records of two tests never fit into 49 bytes.
        prop_assert!((0..=1).contains(&(later.tests.len() as isize - earlier.tests.len() as isize)));
    }

    #[test]
    fn a_damaged_byte_is_never_taken_for_data(at in 0..STORED.len(), flip in 1..=255_u8) {
        let mut damaged = STORED.to_vec();
        damaged[at] ^= flip;
        match read(&damaged) {
            Ok(spectrum) => prop_assert!(!spectrum.notices.is_empty() || spectrum == read(STORED).unwrap()),
            Err(_) => prop_assert!(at < head_length()),
        }
    }

    /// The checksums are right, so the damage reaches every part of the reader.
    #[test]
    fn wrong_content_never_panics(
        jvm in any::<prop::sample::Index>(),
        edits in prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index, u8)>(), 1..4),
    ) {
        let parts = archive::parse(STORED, "").unwrap().parts;
        let mut file = Reader(jvm.get(&parts).bytes);
        let mut records: Vec<_> = std::iter::from_fn(|| Some(file.record().ok()?.0.to_vec())).collect();
        for (record, byte, value) in edits {
            let record: &mut Vec<u8> = record.get_mut(&mut records);
            *byte.get_mut(record) = value;
        }
        let mut edited = Vec::new();
        records.iter().for_each(|record| wire::put_record(&mut edited, record));
        let Spectrum { program, tests, .. } = read_jvm(&edited);
        let mut lines = tests.iter().flat_map(|test| test.coverage.lines());
        prop_assert!(lines.all(|line| (*line as usize) < program.lines.len()));
    }
}
