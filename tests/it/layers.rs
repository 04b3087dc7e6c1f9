//! Data moves one way through `src/`, as `docs/architecture.md` says.

use regex::Regex;

use crate::support::checkout;

/// Each module may use those before it.
const LAYERS: [&str; 20] = [
    "text", "files", "progress", "secrets", "data", "formats", "build", "repo", "config", "record",
    "import", "nn", "locate", "papers", "verify", "report", "github", "init", "lab", "cli",
];
/// A module or a library, and the only modules that may use it.
const RESTRICTED: [(&str, &[&str]); 3] = [
    ("papers", &["lab", "cli"]),
    ("git2", &["repo"]),
    ("signal_hook", &["build"]),
];

/// The modules of this crate and the restricted libraries that a file names. `depth` counts the modules around its code.
fn used_by(source: &str, depth: usize) -> Vec<String> {
    // A test module lies one level deeper.
    let (code, tests) = source
        .split_once("#[cfg(test)]\nmod tests {")
        .unwrap_or((source, ""));
    let mut used = Vec::new();
    for (text, depth) in [(code, depth), (tests, depth + 1)] {
        let root =
            format!(r"\b(?:crate::|(?:super::){{{depth}}})(\{{[^;]*|\w+)|\b(git2|signal_hook)::");
        for found in Regex::new(&root).unwrap().captures_iter(text) {
            let names = found.get(1).or(found.get(2)).unwrap().as_str();
            let mut nesting = 0;
            for item in names.trim_start_matches('{').split(',') {
                if nesting == 0 {
                    used.extend(
                        item.split([':', '}', ' ', '\n'])
                            .find(|name| !name.is_empty())
                            .map(str::to_owned),
                    );
                }
                nesting += item.matches('{').count() as isize - item.matches('}').count() as isize;
            }
        }
    }
    used
}

#[test]
fn every_way_to_name_a_module_is_seen() {
    let source = "use crate::{cli, data::{A, B}, lab::C};\nuse super::super::init;\nuse super::D;\nfn f() { git2::g(crate::report::h) }";
    assert_eq!(
        used_by(source, 2),
        ["cli", "data", "lab", "init", "git2", "report"]
    );
}

#[test]
fn a_module_uses_only_those_before_it() {
    let (root, mut faults) = (checkout("src"), Vec::new());
    let position = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        let name = faultline::text::slashed(path.strip_prefix(&root).unwrap());
        let Some(module) = name
            .strip_suffix(".rs")
            .filter(|name| !["lib", "main"].contains(name))
        else {
            continue;
        };
        let parts: Vec<_> = module.trim_end_matches("/mod").split('/').collect();
        let own = position(parts[0]).unwrap_or_else(|| panic!("{name} has no place in LAYERS"));
        for used in used_by(&std::fs::read_to_string(&path).unwrap(), parts.len()) {
            let is_barred = |(what, users): &(&str, &[&str])| {
                *what == used && used != parts[0] && !users.contains(&parts[0])
            };
            if position(&used) > Some(own) || RESTRICTED.iter().any(is_barred) {
                faults.push(format!("{name} uses {used}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
