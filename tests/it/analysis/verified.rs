//! Reports of the shop's run with what re-running might have shown, made without a build.

use faultline::data::EngineNames;
use faultline::data::experiment::*;
use faultline::formats::spectrum_file;
use faultline::locate::fused::Model;
use faultline::locate::{Engine, Subject, locate};
use faultline::repo::{Checkout, Sources};
use faultline::report::folder::Folder;
use faultline::report::{self, Report};

use super::shop::{SPECTRUM, Shop};

pub const OUT: &str = "out";
pub const DATABASE_IS_DOWN: &str = "java.net.ConnectException: Connection refused\n\tat shop.Cart.total(Cart.java:13)\n\tat shop.CartTest.discount(CartTest.java:7)";

pub fn proved(tests: &[usize], explanation: Explanation) -> Conclusion {
    Conclusion {
        tests: tests.to_vec(),
        is_proved: !matches!(explanation, Explanation::Unknown { .. }),
        explanation,
        experiments: vec![Experiment {
            condition: Condition::Unchanged,
            is_fresh: false,
            passed: 0,
            failed: 4,
            other: 0,
        }],
        seconds: 1.5,
        trials: 9,
    }
}

/// An edit of one line, whose patch reads `undo`.
pub fn culprit(file: &str, line: u32) -> Culprit {
    Culprit {
        edits: vec![Edit {
            place: Place {
                file: file.to_owned(),
                line,
                end: line,
            },
            removed: vec!["the old line".to_owned()],
            added: vec!["the new line".to_owned()],
            whole_file: None,
        }],
        patch: Some("dW5kbw==".to_owned()),
        ..Culprit::default()
    }
}

pub fn change(tests: &[usize], culprit: Culprit) -> Conclusion {
    proved(tests, Explanation::Change(Box::new(culprit)))
}

pub fn older(tests: &[usize], is_new_test: bool) -> Conclusion {
    proved(
        tests,
        Explanation::Older {
            is_new_test,
            runs: 4,
        },
    )
}

/// Writes the reports into [`OUT`]. Each conclusion comes from a shard of its own.
pub fn report(shop: &Shop, conclusions: Vec<Conclusion>) -> Report {
    let mut spectrum = spectrum_file::read(&shop.path().join(SPECTRUM)).unwrap();
    let shard = |conclusion| Verification {
        seconds: 2.0,
        trials: 10,
        conclusions: vec![conclusion],
    };
    spectrum.verifications = conclusions.into_iter().map(shard).collect();
    let sources = Sources::new(shop.path(), shop.path());
    let change =
        Checkout::discover(shop.path()).map(|it| it.change(None, "HEAD", &sources).unwrap());
    let subject = Subject {
        ignored: vec![false; spectrum.tests.len()],
        spectrum,
        build_failed: true,
        sources,
        commit: None,
        change: change.unwrap_or(Err("there is none".to_owned())),
    };
    let engine = Engine {
        names: EngineNames::default(),
        ranker: Box::new(Model::shipped().unwrap()),
        detector: Box::new(Model::shipped().unwrap()),
    };
    let verdict = locate(&subject.case(), &engine, report::EXPLAINED_LINES).unwrap();
    let mut report = report::build(&subject, Some(&verdict), engine.names, 5);
    let folder = Folder::new(shop.path().join(OUT), false).unwrap();
    folder.write_patches(&mut report).unwrap();
    folder.write(&report).unwrap();
    report
}
