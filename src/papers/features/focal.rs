//! Pairs each test with its focal method, the one that it is meant to test, by Methods2Test's heuristics.

use anyhow::Result;
use heck::ToSnakeCase;
use rustc_hash::FxHashMap;

use super::java::{self, JavaMethod};
use crate::data::Test;
use crate::locate::Case;

/// The words of an identifier, as one bit each. Stored models depend on which bit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Words(pub u128);

impl Words {
    pub fn of(identifier: &str) -> Self {
        let snake = identifier.to_snake_case();
        let words = snake.split(|letter: char| !letter.is_alphabetic());
        let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        let bits = words
            .filter(|word| !matches!(*word, "" | "test" | "tests"))
            .map(|word| 1 << (word.bytes().fold(0x811c_9dc5, fnv) % 127));
        Self(bits.fold(0, |all, bit: u128| all | bit))
    }

    /// The cosine of the two sets.
    pub fn likeness(self, other: Self) -> f32 {
        let sizes = (self.0.count_ones() * other.0.count_ones()).max(1);
        (self.0 & other.0).count_ones() as f32 / (sizes as f32).sqrt()
    }
}

/// A test and its focal method.
pub struct Pair<'a> {
    /// The test's class and method, then the focal class and method. Unknown ones are empty.
    pub names: [&'a str; 4],
    test: &'a Test,
    /// A line of the focal method.
    line: Option<u32>,
}

pub struct Pairing<'a> {
    case: &'a Case<'a>,
    /// Per method of the program: its class, its name and the words of that name.
    methods: Vec<(&'a str, &'a str, Words)>,
    /// The methods of each parsed file, by package path and module.
    files: FxHashMap<(String, Option<&'a str>), Vec<JavaMethod>>,
}

impl<'a> Pairing<'a> {
    pub fn new(case: &'a Case<'a>) -> Self {
        let methods = case.program().methods.iter().map(|method| {
            let name = method.name.as_deref().unwrap_or_default();
            (
                simple_name(method.class.as_deref().unwrap_or_default()),
                name,
                Words::of(name),
            )
        });
        Self {
            case,
            methods: methods.collect(),
            files: FxHashMap::default(),
        }
    }

    /// Among the methods that the test ran: in the class that it is named after, the method that it is named after, or
    /// else the only one that it calls. Failing both, the one most like its name, and of those the one it ran most of.
    pub fn pair(&mut self, test: usize) -> Result<Pair<'a>> {
        let test = self.case.test(test);
        let (class, name) = (simple_name(&test.class), test.method_name());
        let (subject, aim, words) = (without_test(class), without_test(name), Words::of(name));
        let calls = self
            .test_source(test)?
            .map(|source| source.calls.clone())
            .unwrap_or_default();
        let lines = &self.case.program().lines;
        let same_method = |a: &u32, b: &u32| lines[*a as usize].method == lines[*b as usize].method;
        let ran = || {
            let runs = test.coverage.lines().chunk_by(same_method);
            runs.map(|run| (self.methods[lines[run[0] as usize].method as usize], run))
        };
        let in_subject = |class: &str| !subject.is_empty() && class.eq_ignore_ascii_case(subject);
        let mut called = ran()
            .filter(|((class, name, _), _)| {
                in_subject(class) && calls.iter().any(|call| call == name)
            })
            .map(|((_, name, _), _)| name);
        let only_call = called
            .next()
            .filter(|first| called.all(|other| other == *first));
        let focal = ran().max_by_key(|&((class, name, its_words), run)| {
            let in_subject = in_subject(class);
            let by_name = in_subject && name.eq_ignore_ascii_case(aim);
            let shared = (words.0 & its_words.0).count_ones();
            (
                in_subject,
                by_name,
                only_call == Some(name),
                shared,
                run.len(),
            )
        });
        let (focal_class, focal_name, _) = focal.map(|focal| focal.0).unwrap_or_default();
        Ok(Pair {
            names: [class, name, focal_class, focal_name],
            test,
            line: focal.map(|focal| focal.1[0]),
        })
    }

    /// The test's comment and code, then the focal method's. Names stand in for source that is not found.
    pub fn text(&mut self, pair: &Pair<'a>) -> Result<String> {
        let named = |at: usize| format!("{}.{}", pair.names[at], pair.names[at + 1]);
        let test = self
            .test_source(pair.test)?
            .map_or(named(0), |method| method.text.clone());
        let mut focal = named(2);
        if let Some(line) = pair.line {
            let (program, sources) = (self.case.program(), self.case.sources);
            let (file, number) = (program.file_of(line), program.lines[line as usize].number);
            let methods = self.parsed(file.path.clone(), file.module.as_deref(), &|| {
                sources.locate(file)
            })?;
            let innermost = methods
                .iter()
                .rfind(|method| method.lines.contains(&number));
            focal = innermost.map_or(focal, |method| method.text.clone());
        }
        let words: Vec<&str> = test
            .split_whitespace()
            .chain(focal.split_whitespace())
            .collect();
        Ok(words.join(" "))
    }

    fn test_source(&mut self, test: &'a Test) -> Result<Option<&JavaMethod>> {
        let outer = test.class.split('$').next().unwrap_or_default();
        let (path, module) = (
            format!("{}.java", outer.replace('.', "/")),
            test.module.as_deref(),
        );
        let sources = self.case.sources;
        let methods = self.parsed(path.clone(), module, &|| sources.locate_test(&path, module))?;
        Ok(methods
            .iter()
            .find(|method| method.name == test.method_name()))
    }

    fn parsed(
        &mut self,
        path: String,
        module: Option<&'a str>,
        locate: &dyn Fn() -> Option<String>,
    ) -> Result<&[JavaMethod]> {
        let key = (path, module);
        if !self.files.contains_key(&key) {
            let source = locate().and_then(|path| self.case.sources.read(&path));
            let methods = source.map(|source| java::methods(&source)).transpose()?;
            self.files.insert(key.clone(), methods.unwrap_or_default());
        }
        Ok(&self.files[&key])
    }
}

/// `Cart` for `shop.Cart$Item`.
fn simple_name(class: &str) -> &str {
    let outer = class.split('$').next().unwrap_or_default();
    outer.rsplit('.').next().unwrap_or_default()
}

fn without_test(name: &str) -> &str {
    let suffixes = ["Tests", "TestCase", "Test", "IT"]
        .iter()
        .map(|end| name.strip_suffix(end));
    let prefixes = ["Test", "test"]
        .iter()
        .map(|start| name.strip_prefix(start));
    suffixes
        .chain(prefixes)
        .flatten()
        .next()
        .unwrap_or(name)
        .trim_matches('_')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Matrix;
    use crate::formats::spectrum_file;
    use crate::repo::Sources;

    const RUN: &str = r#"{"format":"faultline-spectrum","version":1,"files":["shop/Cart.java"],"methods":[{"file":0,"class":"shop.Cart","name":"add"},{"file":0,"class":"shop.Cart","name":"total"},{"file":0,"class":"shop.Cart","name":"roundUp"}],"lines":{"method":[0,0,1,2],"number":[2,3,5,6]}}
{"class":"shop.CartTest","name":"testTotal","outcome":"passed","lines":[0,1,2,3]}
{"class":"shop.CartTest","name":"sums(int)[1]","outcome":"passed","lines":[0,1,2,3]}
{"class":"shop.CheckoutTest","name":"shouldRoundPrices","outcome":"passed","lines":[0,1,2,3]}
"#;
    const CART: &str = "class Cart {\n void add() {\n n++; }\n /** Sum. */\n int total() { return 1; }\n int roundUp() {} }";
    const TEST: &str =
        "class CartTest {\n // Adds up.\n @Test void sums(int n) { check(cart.total()); } }";

    #[test]
    fn the_focal_method_comes_from_the_name_then_the_only_call_then_coverage() {
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in [("shop/Cart.java", CART), ("shop/CartTest.java", TEST)] {
            crate::files::replace_with(&folder.path().join(path), text).unwrap();
        }
        let spectrum = spectrum_file::read_from(RUN.as_bytes()).unwrap();
        let sources = Sources::new(folder.path(), folder.path());
        let case = Case::new(Matrix::new(&spectrum), None, &sources);
        let mut pairing = Pairing::new(&case);
        let pairs = [0, 1, 2].map(|test| pairing.pair(test).unwrap());
        assert_eq!(
            pairs.each_ref().map(|pair| pair.names[3]),
            ["total", "total", "roundUp"]
        );
        assert_eq!(
            pairing.text(&pairs[1]).unwrap(),
            "// Adds up. @Test void sums(int n) { check(cart.total()); } /** Sum. */ int total() { return 1; }"
        );
    }
}
