//! Builds a version with the user's Maven or Gradle, in a copy of its own so that its incremental state stays true.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::Built;
use crate::build::compile::{self, Goal};
use crate::build::description::Description;
use crate::data::experiment::Obstacle;
use crate::verify::change::CompileError;
use crate::verify::clock::{Step, TICK, quoted};
use crate::verify::jvm::Site;
use crate::verify::scratch::{Overlay, Scratch};

/// A file, a line and the message, as javac, kotlinc and groovyc print them under either tool.
static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(?:\[ERROR\]|e:|/|[A-Z]:).*?([\w$/\\.-]+\.(?:java|kt|groovy|scala)):\W{0,2}(\d+)[\d:,\]) ]*(.*(?:\n(?:\[ERROR\])?\s+[^\s/].*){0,3})")
        .expect("a literal")
});

#[derive(Default)]
pub struct Tool {
    copy: Option<Scratch>,
}

impl Tool {
    /// `overlay` has the version's sources. What the tool makes of them is added, as it differs from `tested`.
    pub fn build(
        &mut self,
        mut overlay: Overlay,
        description: &Description,
        tested: &Scratch,
        site: &Site,
    ) -> Step<Built> {
        let copy = match &mut self.copy {
            Some(copy) => copy,
            None => {
                let copy = Scratch::copy(site, "build")?;
                crate::repo::lend_history(&site.checkout, copy.root())?;
                self.copy.insert(copy)
            }
        };
        if let Some(outside) = description.outputs().find(|output| !copy.holds(output)) {
            let message = quoted(&format!(
                "the build writes to {}, outside the checkout",
                outside.display()
            ));
            return Err(Obstacle::CannotBuild { message });
        }
        copy.show(&overlay)?;
        if !description.is_gradle {
            // Maven leaves what it made of a file that is gone.
            description
                .outputs()
                .for_each(|output| drop(fs::remove_dir_all(copy.path(output))));
        }
        let described = match run(description, Goal::Compile, copy, site)? {
            Ok(described) => described,
            Err(printed) => {
                return Ok(Built {
                    errors: errors(&copy.in_checkout(&printed)),
                    ..Built::default()
                });
            }
        };
        let packed = |entry: &&PathBuf| {
            description
                .modules
                .iter()
                .any(|module| module.jars.contains_key(*entry))
        };
        // The jar of an included build is on the class path, and belongs to no module.
        let others = described
            .suites
            .iter()
            .flat_map(|suite| &suite.class_path)
            .filter(|entry| copy.holds(entry) && !packed(entry));
        for output in description
            .outputs()
            .chain(others)
            .collect::<std::collections::BTreeSet<_>>()
        {
            let files = |root: PathBuf| {
                walkdir::WalkDir::new(root)
                    .into_iter()
                    .flatten()
                    .filter(|entry| entry.file_type().is_file())
            };
            let made = files(copy.path(output))
                .map(|entry| copy.in_checkout(&entry.path().to_string_lossy()).into());
            for path in made.chain(files(output.clone()).map(walkdir::DirEntry::into_path)) {
                let content = fs::read(copy.path(&path)).ok().map(Arc::from);
                if content != tested.original(&path) {
                    overlay.insert(path, content);
                }
            }
        }
        Ok(Built {
            overlay,
            description: Some(described),
            errors: Vec::new(),
        })
    }
}

pub fn describe(description: &Description, scratch: &Scratch, site: &Site) -> Step<Description> {
    crate::repo::lend_history(&site.checkout, scratch.root())?;
    let described = run(description, Goal::Describe, scratch, site)?;
    described.map_err(|printed| Obstacle::CannotBuild {
        message: first_complaint(&printed),
    })
}

/// The description that the tool wrote, or what it printed if it failed.
fn run(
    description: &Description,
    goal: Goal,
    copy: &Scratch,
    site: &Site,
) -> Step<Result<Description, String>> {
    let results = tempfile::Builder::new()
        .prefix("described")
        .tempdir_in(&site.folder)?;
    let log = results.path().join("log");
    let output = File::create(&log)?;
    let mut command = compile::command(description, goal, results.path(), |text| {
        copy.relocate(text)
    })?;
    command
        .stdin(Stdio::null())
        .stderr(output.try_clone()?)
        .stdout(output);
    let mut process = site.janitor.spawn(&mut command)?;
    let status = loop {
        match process.child.try_wait()? {
            Some(status) => break status,
            None => site.clock.check().map(|()| std::thread::sleep(TICK))?,
        }
    };
    Ok(match status.success() {
        true => Ok(Description {
            folder: description.folder.clone(),
            ..Description::read(results.path(), |text| copy.in_checkout(text))?
        }),
        false => Err(String::from_utf8_lossy(&fs::read(log)?).into_owned()),
    })
}

/// At least one, even where the tool failed before it compiled anything.
fn errors(printed: &str) -> Vec<CompileError> {
    let printed = anstream::adapter::strip_str(printed).to_string();
    let error = |found: regex::Captures| CompileError {
        file: found[1].replace('\\', "/"),
        line: found[2].parse().unwrap_or_default(),
        message: found[3].replace("[ERROR]", ""),
    };
    let errors: Vec<_> = ERROR.captures_iter(&printed).map(error).collect();
    match errors.is_empty() {
        true => vec![CompileError {
            file: String::new(),
            line: 0,
            message: first_complaint(&printed),
        }],
        false => errors,
    }
}

fn first_complaint(printed: &str) -> String {
    let after_title = printed
        .split_once("What went wrong:")
        .or(printed.split_once("[ERROR]"));
    quoted(after_title.map_or(printed, |parts| parts.1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_are_read_as_each_tool_prints_them() {
        let printed = "[ERROR] /a b/src/Cart.java:[12,5] cannot find symbol\n[ERROR]   symbol:   method total()\n\
            /p/src/Item.java:7: error: cannot find symbol\n    tax();\n    ^\n  symbol:   method tax()\n\
            e: file:///p/src/Money.kt:3:9 Unresolved reference 'cents'.\nw: file:///p/src/Old.kt:1:1 Deprecated\n";
        let errors = errors(printed);
        let places: Vec<_> = errors
            .iter()
            .map(|error| (error.file.rsplit('/').next().unwrap(), error.line))
            .collect();
        assert_eq!(
            places,
            [("Cart.java", 12), ("Item.java", 7), ("Money.kt", 3)]
        );
        for (error, name) in errors.iter().zip(["total", "tax()", "cents"]) {
            assert!(error.message.contains(name), "{error:?}");
        }
    }
}
