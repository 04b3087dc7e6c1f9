//! What a run keeps when its builds disagree, or leave files that cannot be read.

use std::fs;

use super::project::{Project, assert_says, printed};
use crate::support;

/// A record of a JVM's file, whose numbers are each below 128.
fn record(content: &[u8]) -> Vec<u8> {
    let mut checksum = flate2::Crc::new();
    checksum.update(content);
    let (mut record, mut rest) = ([&[content.len() as u8], content].concat(), checksum.sum());
    while rest >= 0x80 {
        record.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    record.push(rest as u8);
    record
}

#[test]
fn a_failure_of_the_second_build_counts_and_bad_files_cost_only_themselves() {
    let project = Project::copy("examples/maven");
    project.edit(
        "src/main/java/shop/Item.java",
        "unitPrice / 10 * quantity",
        "(Boolean.getBoolean(\"b\") ? unitPrice / 10 * quantity : price / 10)",
    );
    let (header, class) = (&[1, 1, 0, 0][..], &[2, 9][..]);
    let (begin, hits, end) = (
        &[3, 1, 0, 0, 0, 0, 0][..],
        &[4, 1, 0, 7][..],
        &[5, 1, 0, 0, 0][..],
    );
    let undecodable = [header, class, begin, hits, end].map(record).concat();
    support::write(&project.root, "bad/1.jvm", undecodable);
    support::write(&project.root, "bad/2.jvm", record(&[9]));
    fs::create_dir(project.root.join("bad/3.jvm")).unwrap();

    let script = "cp -R bad \"$FAULTLINE_RUN\"; mvn -B -q test && mvn -B -q test -Db=true";
    let output = project.run(1, &["sh", "-c", script]);
    let again = printed(0, project.faultline().arg("analyze"));
    for output in [output, again] {
        assert_says(&output, "1 of 9 tests failed.");
        assert_says(&output, "src/main/java/shop/Item.java:23");
        assert_says(&output, "1 test failed in one build and passed in another");
        assert_says(&output, "a header is missing");
        assert_eq!(output.matches("Left out a test JVM's recording").count(), 2);
        assert_says(&output, "some lines of 1 test are missing");
    }
}

#[test]
fn the_runs_folder_is_private_and_needs_no_tmpdir() {
    let project = Project::copy("examples/maven");
    let mut run = project.faultline();
    run.env("TMPDIR", "");
    run.args(["run", "--", "sh", "-c", "ls -ld \"$FAULTLINE_RUN\""]);
    assert_says(&printed(0, &mut run), "drwx------");
}

#[test]
fn a_mistake_in_the_settings_does_not_cost_the_plugins_recording() {
    let project = Project::copy("examples/maven");
    support::write(&project.root, "faultline.toml", "no such setting");
    let run = support::stdout_with(0, project.faultline().args(["plugin", "start"]));
    let finish = ["plugin", "finish", run.trim(), "failed"];
    assert_says(
        &printed(2, project.faultline().args(finish)),
        "faultline.toml",
    );
    assert!(
        project
            .root
            .join("target/faultline/faultline.recording")
            .exists()
    );
}
