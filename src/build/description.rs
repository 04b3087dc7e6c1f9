//! How to rebuild a project, as the Maven extension and the Gradle scripts describe it. All paths are absolute.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Description {
    pub is_gradle: bool,
    /// Starts the same Maven or Gradle again, with the build's options and no goal.
    pub command: Vec<String>,
    /// Where that command is run.
    pub folder: PathBuf,
    pub java_home: PathBuf,
    pub modules: Vec<Module>,
    pub compilations: Vec<Compilation>,
    pub suites: Vec<Suite>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Module {
    /// What its jar is named after.
    pub name: String,
    pub folder: PathBuf,
    /// Its folders of classes and resources, those of its tests included.
    pub outputs: Vec<PathBuf>,
    /// The outputs that each of its jars is packed from.
    pub jars: BTreeMap<PathBuf, Vec<PathBuf>>,
    pub resources: Vec<Resources>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Resources {
    pub folder: PathBuf,
    pub output: PathBuf,
    /// Whether the build may fill in placeholders as it copies them.
    pub may_filter: bool,
}

/// One run of javac.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Compilation {
    pub sources: Vec<PathBuf>,
    pub output: PathBuf,
    /// Where annotation processors write sources.
    pub generated: Option<PathBuf>,
    pub class_path: Vec<PathBuf>,
    /// Without one, javac looks for processors on the class path.
    pub processor_path: Option<Vec<PathBuf>>,
    /// Empty for all that it finds.
    pub processors: Vec<String>,
    pub encoding: Option<String>,
    pub options: Vec<String>,
    /// Set if a toolchain compiles, and not the build's own JDK.
    pub java_home: Option<PathBuf>,
}

/// What the build files give a test JVM. Only its differences between two versions are used.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Suite {
    pub folder: PathBuf,
    /// Gradle's task. Under Maven, a module has one for all its executions.
    pub name: Option<String>,
    pub class_path: Vec<PathBuf>,
    pub arguments: Vec<String>,
    /// Maven's arguments, not yet split.
    pub arg_line: String,
    pub properties: BTreeMap<String, String>,
    pub environment: BTreeMap<String, String>,
    /// Its other settings, which cannot be applied to a launch.
    pub rest: String,
}

impl Description {
    /// Joins the descriptions in a folder, as Gradle writes one for each project. `relocate` rewrites every text.
    pub fn read(folder: &Path, relocate: impl Fn(&str) -> String) -> Result<Self> {
        let mut parts = read_all::<Self>(folder, "description", relocate)?.into_iter();
        let mut whole = parts.next().unwrap_or_default();
        for part in parts {
            whole.include(part);
        }
        Ok(whole)
    }

    pub fn include(&mut self, other: Self) {
        self.modules.extend(other.modules);
        self.compilations.extend(other.compilations);
        self.suites.extend(other.suites);
    }

    /// The innermost module that holds a file.
    pub fn module_of(&self, file: &Path) -> Option<&Module> {
        let holders = (self.modules.iter()).filter(|module| file.starts_with(&module.folder));
        holders.max_by_key(|module| module.folder.as_os_str().len())
    }

    /// A class path with the modules' own jars replaced by their folders, which can be rebuilt in part.
    pub fn unpacked(&self, class_path: &[PathBuf]) -> Vec<PathBuf> {
        let mut entries = Vec::new();
        for entry in class_path {
            let packed = (self.modules.iter()).find_map(|module| module.jars.get(entry));
            for entry in packed.map_or(std::slice::from_ref(entry), Vec::as_slice) {
                if !entries.contains(entry) {
                    entries.push(entry.clone());
                }
            }
        }
        entries
    }

    pub fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.modules.iter().flat_map(|module| &module.outputs)
    }
}

/// Every JSON file with this ending in a folder, by name.
pub(super) fn read_all<T: DeserializeOwned>(
    folder: &Path,
    ending: &str,
    relocate: impl Fn(&str) -> String,
) -> Result<Vec<T>> {
    let files = walkdir::WalkDir::new(folder)
        .max_depth(1)
        .sort_by_file_name();
    let files = files.into_iter().flatten().map(|entry| entry.into_path());
    let read = |file: PathBuf| {
        let parse = || -> Result<T> {
            let mut value = serde_json::from_slice(&std::fs::read(&file)?)?;
            rewrite(&mut value, &relocate);
            Ok(serde_json::from_value(value)?)
        };
        parse().with_context(|| format!("cannot read the build's {ending}"))
    };
    (files.filter(|file| file.extension().is_some_and(|found| found == ending)))
        .map(read)
        .collect()
}

fn rewrite(value: &mut serde_json::Value, relocate: &impl Fn(&str) -> String) {
    use serde_json::Value;
    match value {
        Value::String(text) => *text = relocate(text),
        Value::Array(items) => items.iter_mut().for_each(|item| rewrite(item, relocate)),
        Value::Object(members) => {
            for (name, mut member) in std::mem::take(members) {
                rewrite(&mut member, relocate);
                members.insert(relocate(&name), member);
            }
        }
        _ => {}
    }
}
