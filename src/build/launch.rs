//! How a build launched a test JVM. It holds the environment, so it never leaves the run's private folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::Deserialize;

use super::description::{self, Description, Suite};

/// Arguments that serve the build tool, a coverage tool or a debugger, and no test.
const OF_OTHERS: [&str; 9] = [
    "faultline",
    "jacoco",
    "kover",
    "-agentlib:jdwp",
    "-Xrunjdwp",
    "-XX:CompileCommand=quiet",
    "-Djava.security.manager=worker.org.gradle",
    "-Dclassworlds.conf",
    "-Dmaven.ext.class.path",
];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Launch {
    /// As the recording names them.
    pub module: String,
    pub suite: String,
    /// Milliseconds since 1970.
    started: u64,
    arguments: Vec<String>,
    pub class_path: Vec<PathBuf>,
    /// As they stood before the first test.
    pub properties: BTreeMap<String, String>,
    pub environment: BTreeMap<String, String>,
}

impl Launch {
    /// Of the JVMs in which a test failed, from one build's folder.
    pub fn read_all(folder: &Path) -> Result<Vec<Self>> {
        description::read_all(folder, "launch", str::to_owned)
    }

    pub fn started(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_millis(self.started)
    }

    fn property(&self, name: &str) -> &str {
        self.properties.get(name).map_or("", String::as_str)
    }

    pub fn java_home(&self) -> &Path {
        self.property("java.home").as_ref()
    }

    pub fn folder(&self) -> &Path {
        self.property("user.dir").as_ref()
    }

    pub fn is_java_8(&self) -> bool {
        self.property("java.specification.version") == "1.8"
    }

    pub fn uses_modules(&self) -> bool {
        self.module_path().next().is_some()
    }

    /// The class path and the module path.
    pub fn entries(&self) -> impl Iterator<Item = PathBuf> {
        self.class_path.iter().cloned().chain(self.module_path())
    }

    fn module_path(&self) -> impl Iterator<Item = PathBuf> {
        let lists = self.arguments.iter().filter_map(|argument| {
            let patched = || argument.strip_prefix("--patch-module=")?.split_once('=');
            (argument.strip_prefix("--module-path=")).or_else(|| Some(patched()?.1))
        });
        lists.flat_map(std::env::split_paths)
    }

    /// The JVM's arguments that can matter to a test.
    pub fn arguments(&self) -> impl Iterator<Item = &String> {
        self.arguments.iter().filter(|argument| {
            // The folders above an agent's jar are the user's, and may be named anything.
            let name = match argument.strip_prefix("-javaagent:") {
                Some(agent) => {
                    let jar = agent.split_once(".jar").map_or(agent, |parts| parts.0);
                    jar.rsplit(['/', '\\']).next().unwrap_or(jar)
                }
                None if argument.starts_with("-XX:CompileCommand") => argument,
                None => return !OF_OTHERS.iter().any(|other| argument.starts_with(other)),
            };
            !OF_OTHERS.iter().any(|other| name.contains(other))
        })
    }

    /// With the modules' own jars replaced by their folders.
    pub fn unpacked(&self, description: &Description) -> Self {
        let mut launch = self.clone();
        launch.class_path = description.unpacked(&self.class_path);
        for argument in &mut launch.arguments {
            if let Some(list) = argument.strip_prefix("--module-path=") {
                let entries: Vec<_> = std::env::split_paths(list).collect();
                let first = |entry| description.unpacked(std::slice::from_ref(entry)).remove(0);
                if let Ok(list) = std::env::join_paths(entries.iter().map(first)) {
                    *argument = format!("--module-path={}", list.display());
                }
            }
        }
        launch
    }

    /// For the tests of another module. They all passed, so nobody noted how they were launched.
    pub fn lent_to(&self, folder: &Path, description: &Description) -> Option<Self> {
        let module = description.module_of(folder)?;
        let suite = (description.suites.iter()).find(|suite| suite.folder == module.folder)?;
        let own = module.outputs.iter().rev().chain(&suite.class_path);
        let libraries = (self.class_path.iter()).filter(|entry| entry.is_file());
        let mut launch = self.clone();
        launch.class_path = own.chain(libraries).cloned().collect();
        for name in ["user.dir", "basedir"] {
            (launch.properties).insert(name.to_owned(), module.folder.display().to_string());
        }
        (!self.uses_modules()).then(|| launch.unpacked(description))
    }

    pub fn suite_in<'a>(&self, description: &'a Description) -> Option<&'a Suite> {
        let folder = description.folder.join(&self.module);
        let is_it = |suite: &&Suite| {
            suite.folder == folder && suite.name.as_ref().is_none_or(|name| *name == self.suite)
        };
        description.suites.iter().find(is_it)
    }

    /// As the build would launch it if its build files gave `new` in place of `old`.
    pub fn adjusted(&self, old: &Suite, new: &Suite) -> Self {
        let arguments = |suite: &Suite| {
            let mut words = shlex::split(&suite.arg_line).unwrap_or_default();
            // Other plugins fill these in later, as JaCoCo does.
            words.retain(|word| !word.contains("@{") && !word.contains("${"));
            [words, suite.arguments.clone()].concat()
        };
        let mut launch = self.clone();
        replace(&mut launch.class_path, &old.class_path, &new.class_path);
        let (old_arguments, new_arguments) = (arguments(old), arguments(new));
        replace(&mut launch.arguments, &old_arguments, &new_arguments);
        let defined = |arguments: &[String], suite: &Suite| {
            let pairs = arguments.iter().filter_map(|word| word.strip_prefix("-D"));
            let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
            let pairs = pairs.map(|(name, value)| (name.to_owned(), value.to_owned()));
            pairs.chain(suite.properties.clone()).collect()
        };
        let (before, after) = (defined(&old_arguments, old), defined(&new_arguments, new));
        for name in reset(&mut launch.properties, &before, &after) {
            // Some properties take effect only if the JVM starts with them.
            (launch.arguments).retain(|word| !word.starts_with(&format!("-D{name}=")));
            (launch.arguments).extend(after.get(&name).map(|value| format!("-D{name}={value}")));
        }
        reset(&mut launch.environment, &old.environment, &new.environment);
        launch
    }
}

/// Takes out what only `old` has, and puts what only `new` has in the place of the first of those.
fn replace<T: Clone + PartialEq>(items: &mut Vec<T>, old: &[T], new: &[T]) {
    let is_gone = |item: &T| old.contains(item) && !new.contains(item);
    let at = items.iter().position(is_gone);
    items.retain(|item| !is_gone(item));
    let at = at.unwrap_or(items.len());
    items.splice(
        at..at,
        new.iter().filter(|item| !old.contains(item)).cloned(),
    );
}

/// Gives each name that differs between `old` and `new` its new value, and returns those names.
fn reset(
    values: &mut BTreeMap<String, String>,
    old: &BTreeMap<String, String>,
    new: &BTreeMap<String, String>,
) -> Vec<String> {
    let names = old.keys().chain(new.keys());
    let differing: Vec<_> = (names
        .filter(|name| old.get(*name) != new.get(*name))
        .cloned())
    .collect();
    for name in &differing {
        match new.get(name) {
            Some(value) => values.insert(name.clone(), value.clone()),
            None => values.remove(name),
        };
    }
    differing
}
