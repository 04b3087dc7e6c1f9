//! What each kind of conclusion does to the findings, the ranking and the flags.

use faultline::data::experiment::{Difference, Effect, Explanation, LuckyTest, Obstacle, Place};
use faultline::report::{CcKind, FindingKind, Report};
use serde_json::{Value, json};

use super::shop::{self, CART, Shop, TAX, assert_holds, test};
use super::verified::{self, DATABASE_IS_DOWN, change, culprit, older, proved, report};
use crate::support::write;

/// The model's favourite, Cart.java:13, is edited. Test 15 fails too if `has_second_failure`.
fn edited_shop(has_second_failure: bool) -> Shop {
    let mut tests = shop::tests();
    tests.extend(has_second_failure.then(|| test("TaxTest.reduced", "failed", &[5, 6])));
    let shop = Shop::with(&tests).committed();
    shop.edit(CART, "+= discount", "+= (discount)");
    shop
}

fn probabilities(report: &Report) -> Vec<f64> {
    report
        .lines
        .iter()
        .map(|line| line.probability.unwrap())
        .collect()
}

#[test]
fn a_proof_takes_the_blame_from_the_models_favourite_and_names_the_lucky_tests() {
    let shop = edited_shop(false);
    let guess = report(&shop, Vec::new());
    assert!(guess.lines[0].line == 13 && probabilities(&guess)[0] > 0.8 && guess.tests[1].cc);

    let difference = Difference {
        method: "shop.Cart.add".to_owned(),
        with: "stored 3".to_owned(),
        without: "stored 2".to_owned(),
    };
    let effects = [
        Effect::Unnoticed {
            difference: Some(difference),
        },
        Effect::Unaffected,
        Effect::Unmeasured,
    ];
    let mut cause = culprit(CART, 7);
    cause.companions = culprit(CART, 1).edits;
    cause.relying = vec![14];
    cause.lucky = Some(
        effects
            .into_iter()
            .zip(2..)
            .map(|(effect, test)| LuckyTest { test, effect })
            .collect(),
    );
    let report = report(&shop, vec![change(&[0], cause)]);

    let json: Value = serde_json::from_str(&shop.read("out/report.json")).unwrap();
    let finding = &json["findings"][0];
    assert_eq!(
        json!([
            finding["kind"],
            finding["proved"],
            finding["tests"],
            finding["trials"]
        ]),
        json!(["change", true, [0], 9])
    );
    assert_eq!(shop::places(&finding["places"]), ["Cart.java:7"]);
    assert_eq!(finding["places"][0].get("probability"), None);
    assert_eq!(
        shop.read(&format!("out/{}", finding["patch"].as_str().unwrap())),
        "undo"
    );
    assert_holds(
        &finding["statements"],
        "It looks intended: undoing it breaks TaxTest.standard",
    );

    assert_eq!(
        shop::places(&json["lines"])[..2],
        ["Cart.java:7", "Cart.java:13"]
    );
    let probabilities = probabilities(&report);
    assert!(probabilities.len() == 5 && probabilities[0] > 0.99 && probabilities[1] < 0.01);
    let flagged: Vec<_> = (report.tests.iter().zip(0..))
        .filter(|it| it.0.cc)
        .map(|it| (it.1, it.0.cc_kind))
        .collect();
    assert_eq!(
        flagged,
        [
            (2, Some(CcKind::Unnoticed)),
            (3, Some(CcKind::Unaffected)),
            (4, None)
        ]
    );
    let listed = report.luck.unwrap().listed;
    assert_eq!(listed.len(), 1);
    assert_holds(
        &listed[0].note,
        "stored 3 with the change, and stored 2 without it",
    );

    verified::report(&shop, Vec::new());
    assert!(!shop.path().join("out/undo-1.patch").exists());
}

#[test]
fn a_culprit_that_no_test_runs_leaves_the_lines_next_to_nothing() {
    let shop = edited_shop(false);
    // The second is a field without an initialiser.
    for (file, line) in [("src/main/resources/rates.properties", 13), (CART, 4)] {
        let report = report(&shop, vec![change(&[0], culprit(file, line))]);
        assert_eq!(
            report.findings[0].places[0].location(),
            format!("{file}:{line}")
        );
        assert!(probabilities(&report).iter().sum::<f64>() < 0.01);
        assert_eq!((report.lines.len(), report.totals.cc), (5, 0));
    }
}

#[test]
fn new_code_that_the_culprit_calls_shares_its_blame() {
    let mut cause = culprit(CART, 7);
    cause.callees = vec![Place {
        file: CART.to_owned(),
        line: 11,
        end: 12,
    }];
    let report = report(&edited_shop(false), vec![change(&[0], cause)]);
    let mut first: Vec<_> = report.lines[..3].iter().map(|line| line.line).collect();
    first.sort_unstable();
    assert_eq!(first, [7, 11, 12]);
    assert!(probabilities(&report)[..3].iter().sum::<f64>() > 0.99);
}

#[test]
fn an_older_failure_is_ranked_without_the_change() {
    let without_change = report(&Shop::red(), Vec::new());
    let report = report(&edited_shop(false), vec![older(&[0], true)]);
    assert_eq!(probabilities(&report), probabilities(&without_change));
    let finding = &report.findings[0];
    assert!(finding.proved && finding.kind == FindingKind::Older);
    assert!(finding.places[0].probability.is_some());
    assert_holds(&finding.title, "CartTest.discount is new");
}

#[test]
fn a_service_that_is_down_is_never_a_proof() {
    let mut tests = shop::tests();
    tests[0]["trace"] = DATABASE_IS_DOWN.into();
    let shop = Shop::with(&tests).committed();
    shop.edit(CART, "+= discount", "+= (discount)");
    for conclusions in [vec![], vec![older(&[0], false)]] {
        let report = report(&shop, conclusions);
        let finding = &report.findings[0];
        assert_eq!(
            (finding.kind, finding.proved),
            (FindingKind::Environment, false)
        );
        assert!(finding.places.is_empty() && report.cause_elsewhere && report.totals.cc == 0);
    }
    // A change can break the address, though.
    let report = report(&shop, vec![change(&[0], culprit(CART, 13))]);
    assert!(report.findings[0].proved && report.cautions.is_empty());
}

#[test]
fn one_service_that_is_down_is_one_finding() {
    let refused = |port: u32| {
        let mut failing = test(&format!("CartTest.case{port}"), "failed", &[port]);
        failing["trace"] = format!("java.net.ConnectException: no answer from port {port}").into();
        failing
    };
    let report = Shop::with(&[refused(1), refused(6)]).report(&[]);
    assert_eq!(report["findings"][0]["tests"], json!([0, 1]));
}

#[test]
fn an_unconfirmed_culprit_is_not_proved() {
    let mut conclusion = change(&[0], culprit(CART, 7));
    conclusion.is_proved = false;
    let finding = &report(&edited_shop(false), vec![conclusion]).findings[0];
    assert_eq!((finding.kind, finding.proved), (FindingKind::Change, false));
    assert!(finding.claim().starts_with("Unconfirmed"));
}

#[test]
fn an_obstacle_is_named_and_the_guess_stands() {
    let shop = edited_shop(false);
    let guess = report(&shop, Vec::new());
    for (obstacle, advice) in [
        (
            Obstacle::Fenced {
                refused: "process git".to_owned(),
            },
            "starts git, which a re-run may not do. If that is safe to repeat, use `--verify all`",
        ),
        (
            Obstacle::BudgetSpent { seconds: 60.0 },
            "the 60 s for re-running ran out. `--verify-budget",
        ),
    ] {
        let report = report(&shop, vec![proved(&[0], Explanation::Unknown { obstacle })]);
        let finding = &report.findings[0];
        assert_eq!(
            (finding.kind, finding.proved),
            (FindingKind::Unknown, false)
        );
        assert_holds(&finding.statements[0], advice);
        assert_eq!(
            (&report.lines, &finding.places),
            (&guess.lines, &guess.findings[0].places)
        );
    }
}

#[test]
fn a_flaky_test_takes_no_part_in_the_ranking_of_a_mixed_run() {
    let flaky = proved(
        &[0],
        Explanation::Flaky {
            passed: 3,
            runs: 10,
        },
    );
    let report = report(&edited_shop(true), vec![flaky]);
    let kinds: Vec<_> = report
        .findings
        .iter()
        .map(|it| (it.kind, &it.tests[..]))
        .collect();
    assert_eq!(
        kinds,
        [
            (FindingKind::Flaky, &[0][..]),
            (FindingKind::Unknown, &[15])
        ]
    );
    assert_eq!((&*report.lines[0].file, report.lines.len()), (TAX, 7));
    let probabilities = probabilities(&report);
    assert!((probabilities[..2].iter().sum::<f64>() - 1.0).abs() < 1e-6);
    assert!(!report.tests[1].cc);
}

#[test]
fn shards_that_found_one_culprit_give_one_finding() {
    let with_lucky = |failing, test| {
        let mut cause = culprit(CART, 13);
        cause.lucky = Some(vec![LuckyTest {
            test,
            effect: Effect::Unaffected,
        }]);
        change(&[failing], cause)
    };
    let given_up = proved(
        &[15],
        Explanation::Unknown {
            obstacle: Obstacle::Interrupted,
        },
    );
    let report = report(
        &edited_shop(true),
        vec![with_lucky(0, 1), with_lucky(15, 14), given_up],
    );
    assert_eq!(report.findings.len(), 1);
    assert_eq!(
        (&report.findings[0].tests[..], report.totals.cc),
        (&[0, 15][..], 2)
    );
    assert_eq!(
        json!(report.verification),
        json!({"seconds": 6.0, "trials": 30})
    );
}

#[test]
fn the_command_for_an_order_runs_the_polluter_first() {
    let shop = edited_shop(false);
    let finding = || {
        let order = proved(&[0], Explanation::Order { after: vec![14] });
        report(&shop, vec![order]).findings.remove(0)
    };
    assert_eq!(finding().after, [14]);
    assert_eq!(
        finding().rerun.unwrap(),
        "mvn test -Dtest='TaxTest#standard,CartTest#discount' -Dsurefire.runOrder=reversealphabetical"
    );
    std::fs::remove_file(shop.path().join("pom.xml")).unwrap();
    write(shop.path(), "build.gradle", "");
    write(shop.path(), "gradlew", "");
    assert_eq!(
        finding().rerun.unwrap(),
        "./gradlew :cleanTest :test --tests TaxTest.standard --tests CartTest.discount"
    );
}

#[test]
fn a_guess_joins_neighbours_and_leaves_out_braces_and_unlikely_lines() {
    let shop = Shop::red();
    shop.edit(CART, "return total;", "}");
    let report = shop.report(&[]);
    let places = report["findings"][0]["places"].as_array().unwrap();
    let lines = report["lines"].as_array().unwrap().iter();
    let likely = lines.filter(|line| line["probability"].as_f64() >= Some(0.01));
    let (brace, likely): (Vec<_>, Vec<_>) = likely.partition(|line| line["line"] == 15);
    assert_eq!(brace.len(), 1);
    let sum = |items: Vec<&Value>| {
        items
            .iter()
            .map(|it| it["probability"].as_f64().unwrap())
            .sum::<f64>()
    };
    assert!((sum(places.iter().collect()) - sum(likely)).abs() < 1e-9);
    assert!(
        places[0]["line"].as_u64() < Some(13) && places[0]["end"] == 13 && places[0]["focus"] == 13
    );
}
