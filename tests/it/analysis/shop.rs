//! A small project with a red run, for tests to vary.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{self, write};

pub const SPECTRUM: &str = "run.spectrum.jsonl";
pub const CART: &str = "src/main/java/shop/Cart.java";
pub const TAX: &str = "src/main/java/shop/Tax.java";
pub const CART_TEST: &str = "src/test/java/shop/CartTest.java";

const CART_SOURCE: &str = "package shop;

class Cart {
    private int sum;

    void add(int price) {
        sum += price;
    }

    int total(int discount) {
        int total = sum;
        if (discount > 0) {
            total += discount;
        }
        return total;
    }
}
";
const TAX_SOURCE: &str = "package shop;

class Tax {
    static int on(int price, boolean reduced) {
        if (reduced) {
            return price * 70 / 100;
        }
        return price / 5;
    }
}
";
const TEST_SOURCE: &str = "package shop;

class CartTest {
    @Test
    void discount() {
        cart.add(10);
        assertEquals(8, cart.total(2));
    }
}
";
pub const ASSERTION: &str = "org.opentest4j.AssertionFailedError: expected: <8> but was: <12>\n\tat shop.CartTest.discount(CartTest.java:7)";

/// Indexes 0 to 4 are Cart.java:7, 11, 12, 13 and 15; 5 to 7 are Tax.java:5, 6 and 8.
pub fn header() -> Value {
    json!({
        "format": "faultline-spectrum", "version": 1,
        "files": ["shop/Cart.java", "shop/Tax.java"],
        "methods": [
            {"file": 0, "class": "shop.Cart", "name": "add", "descriptor": "(I)V"},
            {"file": 0, "class": "shop.Cart", "name": "total", "descriptor": "(I)I"},
            {"file": 1, "class": "shop.Tax", "name": "on", "descriptor": "(IZ)I"}],
        "lines": {
            "method": [0, 1, 1, 1, 1, 2, 2, 2], "number": [7, 11, 12, 13, 15, 5, 6, 8],
            "ops": [192, 256, 1, 320, 2, 1, 1090, 1090], "size": [6, 3, 2, 4, 2, 2, 6, 4]}
    })
}

/// `name` is `Class.method`.
pub fn test(name: &str, outcome: &str, lines: &[u32]) -> Value {
    let (class, name) = name.split_once('.').unwrap();
    json!({"class": format!("shop.{class}"), "name": name, "outcome": outcome, "lines": lines, "counts": vec![1; lines.len()]})
}

/// Cart.java:13 is broken: `discount` fails, and `positive` runs it and passes.
pub fn tests() -> Vec<Value> {
    let mut failing = test("CartTest.discount", "failed", &[0, 1, 2, 3, 4]);
    failing["trace"] = ASSERTION.into();
    failing["counts"] = json!([1000, 1, 1, 1, 1]);
    for (field, values) in [
        ("first", [0, 1, 2, 3, 4]),
        ("last", [0, 1, 2, 3, 4]),
        ("first_step", [0, 1, 1, 1, 1]),
        ("last_step", [0, 1, 1, 1, 1]),
    ] {
        failing[field] = json!(values);
    }
    let mut tests = vec![
        failing,
        test("CartTest.positive", "passed", &[0, 1, 2, 3, 4]),
    ];
    for at in 0..12 {
        tests.push(test(
            &format!("CartTest.sums[{at}]"),
            "passed",
            &[0, 1, 2, 4],
        ));
    }
    tests.push(test("TaxTest.standard", "passed", &[5, 7]));
    tests
}

pub fn text(header: &Value, tests: &[Value]) -> String {
    let rows = std::iter::once(header).chain(tests);
    rows.map(|row| format!("{row}\n")).collect()
}

pub struct Shop(tempfile::TempDir);

impl Shop {
    /// The sources, and a run of these tests.
    pub fn with(tests: &[Value]) -> Self {
        let shop = Self(tempfile::tempdir().unwrap());
        for (path, content) in [
            (CART, CART_SOURCE),
            (TAX, TAX_SOURCE),
            (CART_TEST, TEST_SOURCE),
            ("pom.xml", "<project>1.0</project>\n"),
        ] {
            write(shop.path(), path, content);
        }
        write(shop.path(), SPECTRUM, text(&header(), tests));
        shop
    }

    pub fn red() -> Self {
        Self::with(&tests())
    }

    pub fn committed(self) -> Self {
        self.git(&["init", "--quiet"]);
        support::commit_all(self.path());
        self
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        support::git(self.path(), arguments)
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path().join(path)).unwrap()
    }

    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let before = self.read(path);
        assert!(before.contains(from), "{path} lacks {from}");
        write(self.path(), path, before.replacen(from, to, 1));
    }

    #[track_caller]
    pub fn report(&self, options: &[&str]) -> Value {
        support::analyze(self.path(), &[&[SPECTRUM], options].concat())
    }

    #[track_caller]
    pub fn summary(&self, options: &[&str]) -> String {
        let summary = support::stdout_with(
            0,
            support::faultline(self.path())
                .args(["analyze", SPECTRUM])
                .args(options),
        );
        // Without the name of its temporary folder, one shop's summary can be compared with another's.
        summary.replace(&*self.path().file_name().unwrap().to_string_lossy(), "shop")
    }

    #[track_caller]
    pub fn refusal(&self, arguments: &[&str]) -> String {
        support::refusal(support::faultline(self.path()).args(arguments))
    }
}

/// `Cart.java:13` for each of these lines of a report.
pub fn places(lines: &Value) -> Vec<String> {
    let place = |line: &Value| {
        let name = line["file"].as_str().unwrap().rsplit('/').next().unwrap();
        format!("{name}:{}", line["line"])
    };
    lines.as_array().unwrap().iter().map(place).collect()
}

#[track_caller]
pub fn assert_holds(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
