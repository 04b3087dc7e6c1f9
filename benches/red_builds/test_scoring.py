"""Tests of the scorer on hand-made reports, and of the truth that it goes by.

python3 -m unittest discover --start-directory benches
"""

import tempfile
import unittest
from pathlib import Path

from red_builds import checkout, versions
from red_builds.catalog import BUILDS, HELD_OUT_LIBRARY, SETS
from red_builds.measure import applies
from red_builds.recipes import BenchmarkError, Build, edit
from red_builds.scoring import RIGHT, UNPROVED, WRONG, Json, Score, score
from red_builds.truth import Answer, Place, Truth, difference, hunks, sort_hunks
from subjects import git

TESTS = [
    {"class": "shop.FeesTest", "name": "rounds", "outcome": "failed"},
    {"class": "shop.CartTest", "name": "sums", "outcome": "failed"},
    {"class": "shop.CartTest", "name": "switchesCurrency()", "outcome": "passed"},
]
DIFF = """diff --git Fees.java Fees.java
--- Fees.java
+++ Fees.java
@@ -2,0 +3 @@
+import java.util.List;
@@ -9 +10,5 @@ class Fees {
-    return a;
+    return b;
@@ -15 +19,0 @@ class Fees {
-    // Rounds up.
@@ -25,2 +29,0 @@ class Fees {
-    log(a);
-    log(b);
@@ -40,0 +42,2 @@ class Fees {
+    void helper() {
+    }
diff --git Cart.java Cart.java
--- Cart.java
+++ Cart.java
@@ -2,0 +3 @@
+import java.util.Set;
@@ -7 +8 @@
-    sum = 0;
+    sum = 1;
"""
FEES, CART = Place("Fees.java", 12, 12), Place("Cart.java", 8, 8)


def answer(*places: Place, tests: str = "", either: bool = False, needs: str = "") -> Answer:
    return Answer(places, tests, either, *sort_hunks(list(hunks(DIFF)), places, needs))


def finding(*places: Place, kind: str = "change", tests: tuple[int, ...] = (0, 1), **more: object) -> Json:
    return {"kind": kind, "proved": True, "tests": list(tests), "places": [vars(place) for place in places], **more}


def judge(truth: Truth, *findings: Json) -> Score:
    return score({"tests": TESTS, "findings": list(findings)}, truth, failures=2)


class ChangeTest(unittest.TestCase):
    truth = Truth("change", (answer(FEES),))

    def test_the_hunk_of_the_cause_is_right(self) -> None:
        proof = finding(Place("Fees.java", 10, 14), seconds=1.5, trials=7)
        self.assertEqual(judge(self.truth, proof), Score(RIGHT, lines=5, seconds=1.5, trials=7))

    def test_a_place_needs_no_end(self) -> None:
        self.assertEqual(judge(self.truth, finding() | {"places": [{"file": "Fees.java", "line": 12}]}).lines, 1)

    def test_another_line_of_the_same_hunk_is_wrong(self) -> None:
        self.assertEqual(judge(self.truth, finding(Place("Fees.java", 13, 14))), Score(WRONG, "misses Fees.java:12"))

    def test_a_proof_with_no_place_is_wrong(self) -> None:
        self.assertEqual(judge(self.truth, finding()).verdict, WRONG)

    def test_an_innocent_place_beside_the_cause_is_wrong(self) -> None:
        deletion, unchanged, other_import = (
            Place("Fees.java", 30, 30),
            Place("Fees.java", 5, 5),
            Place("Cart.java", 3, 3),
        )
        for place in (CART, deletion, unchanged, other_import, Place("Fees.java", 1, 99)):
            self.assertEqual(judge(self.truth, finding(FEES, place)), Score(WRONG, f"blames {place}"))

    def test_imports_comments_and_needed_declarations_are_allowed(self) -> None:
        helper = Place("Fees.java", 42, 43)
        proof = finding(Place("Fees.java", 3, 3), Place("Fees.java", 10, 20), helper)
        self.assertEqual(judge(Truth("change", (answer(FEES, needs=r"helper\("),)), proof).verdict, RIGHT)
        self.assertEqual(judge(self.truth, proof), Score(WRONG, f"blames {helper}"))

    def test_a_guess_is_neither_right_nor_wrong(self) -> None:
        for place in (FEES, CART):
            self.assertEqual(judge(self.truth, finding(place, proved=False)).verdict, UNPROVED)

    def test_every_failure_needs_a_proof(self) -> None:
        self.assertEqual(judge(self.truth, finding(FEES, tests=(0,))).verdict, UNPROVED)
        self.assertEqual(judge(self.truth).verdict, UNPROVED)
        self.assertEqual(score({}, self.truth, failures=2).verdict, UNPROVED)
        self.assertEqual(score({"tests": TESTS, "findings": [finding(FEES)]}, self.truth, failures=3).verdict, UNPROVED)

    def test_one_wrong_proof_spoils_a_right_one(self) -> None:
        proofs = finding(FEES, tests=(0,)), finding(kind="flaky", tests=(1,))
        self.assertEqual(judge(self.truth, *proofs), Score(WRONG, "says flaky"))

    def test_edits_that_must_both_be_undone(self) -> None:
        truth = Truth("change", (answer(FEES, CART),))
        self.assertEqual(judge(truth, finding(FEES, CART)).verdict, RIGHT)
        self.assertEqual(judge(truth, finding(FEES)).verdict, WRONG)

    def test_edits_of_which_either_can_be_undone(self) -> None:
        truth = Truth("change", (answer(FEES, CART, either=True),))
        self.assertEqual(judge(truth, finding(CART)).verdict, RIGHT)
        self.assertEqual(judge(truth, finding(Place("Fees.java", 3, 3))).verdict, WRONG)

    def test_each_of_two_causes_goes_with_its_own_tests(self) -> None:
        truth = Truth("change", (answer(FEES, tests="FeesTest"), answer(CART, tests="CartTest")))
        fees, cart = finding(FEES, tests=(0,), seconds=1, trials=4), finding(CART, tests=(1,), seconds=2, trials=9)
        self.assertEqual(judge(truth, fees, cart), Score(RIGHT, lines=2, seconds=2, trials=9))
        self.assertEqual(judge(truth, fees).verdict, UNPROVED)
        self.assertEqual(judge(truth, finding(CART, tests=(0,)), finding(FEES, tests=(1,))).verdict, WRONG)
        self.assertEqual(judge(truth, finding(FEES, CART, tests=(0,)), cart).verdict, WRONG)


class OtherKindsTest(unittest.TestCase):
    def test_the_kind_alone_counts(self) -> None:
        for kind in ("older", "flaky"):
            self.assertEqual(judge(Truth(kind), finding(CART, kind=kind)).verdict, RIGHT)
            self.assertEqual(judge(Truth(kind), finding(FEES)), Score(WRONG, "says change"))

    def test_order_needs_the_polluter(self) -> None:
        truth = Truth("order", polluter="switchesCurrency")
        self.assertEqual(judge(truth, finding(kind="order", after=[2])).verdict, RIGHT)
        self.assertEqual(judge(truth, finding(kind="order", after=[1])).verdict, WRONG)
        self.assertEqual(judge(truth, finding(kind="order")).verdict, WRONG)


class TruthTest(unittest.TestCase):
    def test_places_count_in_the_tested_version(self) -> None:
        self.assertEqual(difference("f", "a\nb\nc\n", "a\nx\ny\nc\n"), Place("f", 2, 3))
        self.assertEqual(difference("f", "a\nb\nc\n", "a\nc\n"), Place("f", 2, 2))

    def test_a_third_is_held_out_across_subjects_and_kinds(self) -> None:
        development, held_out = SETS.values()
        self.assertEqual(len({build.name for build in BUILDS}), len(BUILDS))
        self.assertAlmostEqual(len(held_out) / len(BUILDS), 1 / 3, delta=0.01)
        self.assertEqual({b.kind for b in held_out}, {b.kind for b in development})
        self.assertEqual({b.subject for b in held_out} ^ {b.subject for b in development}, {HELD_OUT_LIBRARY})

    def test_a_build_is_a_branch_with_its_cause_at_the_true_place(self) -> None:
        with tempfile.TemporaryDirectory() as work:
            folder = versions.prepare("parcels", Path(work))
            slip = Build("parcels", "slip", "change", edit("Tariff.java", "+ 999", "+ 500"), uncommitted=True)
            [place] = checkout.make(slip, folder).answers[0].places
            self.assertIn("+ 500", (folder / place.file).read_text().splitlines()[place.line - 1])
            self.assertEqual(git(folder, "branch").split(), ["*", "feature", "main"])
            self.assertIn("+ 999", git(folder, "show", f"HEAD:{place.file}"))

            patch = Path(work, "undo.patch")
            patch.write_text(git(folder, "diff", "-R"))
            self.assertTrue(applies(patch, folder))
            patch.write_text(git(folder, "diff"))
            self.assertFalse(applies(patch, folder))

            with self.assertRaises(BenchmarkError):
                checkout.make(Build("parcels", "stale", "change", edit("Tariff.java", "+ 998", "")), folder)
