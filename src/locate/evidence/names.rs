//! The words that a failing test and its message share with a line's file and method.

use heck::ToSnakeCase;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Kind::{Methods, Names, Trace as Stack};
use super::scene::Means;
use super::{Scene, Table, log, share};
use crate::data::trace::Trace;
use crate::text;

const FILLERS: [&str; 12] = [
    "test", "tests", "it", "should", "get", "set", "is", "to", "of", "the", "init", "lambda",
];
/// Words are compared by this many letters, so that `parse`, `parser` and `parsing` meet.
const STEM: usize = 4;
const MAX_MESSAGE: usize = 300;

type Words = Vec<String>;

fn words(name: &str) -> Words {
    let snake = name.to_snake_case();
    let words = snake.split(|letter: char| !letter.is_alphabetic());
    let words = words.filter(|word| word.len() > 1 && !FILLERS.contains(word));
    let mut stems: Words = words.map(|w| w.chars().take(STEM).collect()).collect();
    stems.sort_unstable();
    stems.dedup();
    stems
}

/// The names of all files or of all methods, whose rarer words say more.
struct Vocabulary(Vec<Vec<(String, f64)>>);

impl Vocabulary {
    fn new(names: impl Iterator<Item = Words>) -> Self {
        let names: Vec<Words> = names.collect();
        let mut uses: FxHashMap<&str, f64> = FxHashMap::default();
        for word in names.iter().flatten() {
            *uses.entry(word).or_default() += 1.0;
        }
        let weighed = |word: &String| (word.clone(), log(names.len() as f64 / uses[word.as_str()]));
        Self(
            names
                .iter()
                .map(|name| name.iter().map(weighed).collect())
                .collect(),
        )
    }

    /// Per name: the share of it that is among `words`, and its match against the best one.
    fn matches(&self, words: &Words) -> Vec<[f64; 2]> {
        let words: FxHashSet<&String> = words.iter().collect();
        let weights = |name: &Vec<(String, f64)>| {
            let found = name.iter().filter(|word| words.contains(&word.0));
            [
                found.map(|word| word.1).sum(),
                name.iter().map(|word| word.1).sum(),
            ]
        };
        let weights: Vec<[f64; 2]> = self.0.iter().map(weights).collect();
        let best = weights.iter().map(|pair| pair[0]).fold(0.0, f64::max);
        let of_name = |&[found, all]: &[f64; 2]| [share(found, all), share(found, best)];
        weights.iter().map(of_name).collect()
    }
}

pub fn add(scene: &Scene, table: &mut Table) {
    let (program, lines) = (scene.case.program(), &scene.case.matrix.lines);
    let (files, methods) = (&scene.files, &scene.methods);
    let path = |c: usize| program.file_of(lines[c]).path.as_str();
    let stem = |c: usize| {
        text::file_name(path(c))
            .split('.')
            .next()
            .unwrap_or_default()
    };
    let method_name = |c: usize| {
        let method = program.method_of(lines[c]);
        let class = method.class.as_deref().unwrap_or_default();
        let nested = class.split_once('$').map_or("", |parts| parts.1);
        match method.name.as_deref().unwrap_or_default() {
            "<init>" => format!("constructor {nested}"),
            name => format!("{name} {nested}"),
        }
    };
    let file_words = Vocabulary::new(files.members.iter().map(|file| words(stem(file[0]))));
    let method_words = Vocabulary::new(methods.members.iter().map(|m| words(&method_name(m[0]))));
    let mut means = Means::new(scene.columns());
    for test in &scene.witnesses {
        let (package, class) = test.class.rsplit_once('.').unwrap_or(("", &test.class));
        let (folder, outer) = (package.replace('.', "/"), class.split('$').next());
        let subject = words(outer.unwrap_or_default());
        let trace = Trace::parse(test.trace.as_deref().unwrap_or_default());
        let message = trace.root().map_or("", |root| root.message);
        let message = words(&text::one_line(message, MAX_MESSAGE));
        let name = words(test.method_name());
        let [file_class, file_name, file_message] =
            [&words(class), &name, &message].map(|words| file_words.matches(words));
        let [method_class, method_name, method_message] =
            [&words(class), &name, &message].map(|words| method_words.matches(words));
        let is_subject = files.each(|file| words(stem(file[0])) == subject);
        let in_package = files.each(|file| {
            let own = path(file[0]).rsplit_once('/').map_or("", |parts| parts.0);
            text::path_ends_with(own, &folder)
        });
        for column in 0..scene.columns() {
            let (file, method) = (files.of[column], methods.of[column]);
            let values = [
                f64::from(is_subject(column)),
                f64::from(in_package(column)),
                file_class[file][0],
                file_class[file][1],
                file_name[file][1],
                method_class[method][1],
                method_name[method][0],
                method_name[method][1],
                file_message[file][1],
                method_message[method][1],
            ];
            means.note(column, values);
        }
    }
    let features = [
        ("file_under_test", Names.into()),
        ("test_package", Names.into()),
        ("file_in_test_class", Names.into()),
        ("file_best_for_class", Names.into()),
        ("file_best_for_test", Names.into()),
        ("method_best_for_class", Names | Methods),
        ("method_in_test", Names | Methods),
        ("method_best_for_test", Names | Methods),
        ("file_best_for_message", Stack.into()),
        ("method_best_for_message", Stack | Methods),
    ];
    means.add_to(table, features);
}
