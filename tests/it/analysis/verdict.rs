//! Locating through the library, which can be done again with other assumptions.

use faultline::data::{Clue, EngineNames, Matrix, Origin, Verdict};
use faultline::formats::spectrum_file;
use faultline::locate::fused::Model;
use faultline::locate::{Case, Engine, locate};
use faultline::repo::{Checkout, Sources};

use super::shop::{self, CART, SPECTRUM, Shop};

#[test]
fn a_case_can_be_located_again_for_some_failures_or_without_its_change() {
    let mut tests = shop::tests();
    tests.push(shop::test("TaxTest.reduced", "failed", &[5, 6]));
    let shop = Shop::with(&tests).committed();
    shop.edit(CART, "+= discount", "+= (discount)");
    let spectrum = spectrum_file::read(&shop.path().join(SPECTRUM)).unwrap();
    let sources = Sources::new(shop.path(), shop.path());
    let checkout = Checkout::discover(shop.path()).unwrap();
    let change = checkout.change(None, "HEAD", &sources).unwrap().unwrap();
    assert_eq!(change.origin, Origin::Uncommitted);
    assert_eq!(change.base, Some(shop.git(&["rev-parse", "HEAD"])));

    let engine = Engine {
        names: EngineNames::default(),
        ranker: Box::new(Model::shipped().unwrap()),
        detector: Box::new(Model::shipped().unwrap()),
    };
    let verdict = |case: &Case| locate(case, &engine, 1).unwrap();
    let best = |verdict: Verdict| verdict.ranking.suspects[0].clone();
    let case = Case::new(Matrix::new(&spectrum), Some(&change), &sources);
    let whole = verdict(&case);
    assert_eq!(whole.groups.len(), 2);

    assert_eq!(
        best(verdict(&case.with_failures(&[tests.len() - 1]))).line,
        6
    );
    let with = best(verdict(&case.with_failures(&[0])));
    let without = best(verdict(&case.with_failures(&[0]).without_change()));
    assert_eq!((with.line, without.line), (3, 3));
    assert!(with.score > without.score);
    assert!(with.clues.unwrap().contains(&Clue::Changed) && !without.is_changed);
    assert_eq!(verdict(&case), whole);
}
