//! Decides for each changed file how its old text reaches the tests.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::build::description::{Description, Resources};
use crate::repo::FileVersions;
use crate::verify::scratch::Scratch;

/// Endings of files that no build compiles, unless they are resources.
const PROSE: [&str; 12] = [
    "md", "adoc", "rst", "txt", "log", "png", "jpg", "gif", "svg", "pdf", "iml", "patch",
];
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\$\{[^}\n]*\}|@[\w.-]+@").expect("a literal"));

#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    /// A test may read it where it lies, and nothing is built from it.
    Plain,
    /// The build copied it, unchanged. That is not certain of an old text with a placeholder that it may fill in.
    Copy { output: PathBuf, is_certain: bool },
    /// The warm compiler compiles it, as this one of the build's compilations did.
    Javac(usize),
    /// Only the user's build tool knows what becomes of it.
    Tool,
}

impl Route {
    /// Whether the build tool might make something else of the old text than we do.
    pub fn is_imitation(&self) -> bool {
        matches!(
            self,
            Self::Javac(_)
                | Self::Copy {
                    is_certain: false,
                    ..
                }
        )
    }
}

pub struct Router<'a> {
    pub description: &'a Description,
    pub checkout: &'a Path,
    /// Every entry of the failing tests' class paths.
    pub class_path: Vec<PathBuf>,
}

impl Router<'_> {
    /// For one of a file's two paths, which differ after a rename.
    pub fn route(&self, relative: &str, file: &FileVersions, scratch: &Scratch) -> Route {
        let path = self.checkout.join(relative);
        if self.is_in_unused_module(&path) {
            return Route::Plain;
        }
        let ending = Path::new(relative)
            .extension()
            .and_then(|ending| ending.to_str());
        let compiles = |roots: &[PathBuf]| roots.iter().any(|root| path.starts_with(root));
        let compilation =
            (self.description.compilations.iter()).position(|known| compiles(&known.sources));
        if let Some(compilation) = compilation.filter(|_| ending == Some("java")) {
            return if relative.ends_with("module-info.java") {
                Route::Tool
            } else {
                Route::Javac(compilation)
            };
        }
        let mut resources = self
            .description
            .modules
            .iter()
            .flat_map(|module| &module.resources)
            .collect::<Vec<_>>();
        // A POM may list the module's whole folder, to take a licence from it.
        resources.retain(|known| {
            path.starts_with(&known.folder) && !known.folder.join("pom.xml").exists()
        });
        if let Some(first) = resources.first() {
            return copied(
                first,
                resources.iter().any(|known| known.may_filter),
                &path,
                file,
                scratch,
            );
        }
        let is_hidden = relative
            .split('/')
            .any(|part| part.starts_with('.') && part != ".mvn");
        let is_elsewhere = !path.starts_with(&self.description.folder)
            && !crate::repo::is_code(relative)
            && !crate::build::is_build_file(relative);
        let is_stray = file.is_untracked
            && !relative.contains("src/")
            && !crate::build::is_build_file(relative);
        match ending.is_none_or(|ending| PROSE.contains(&ending))
            || is_hidden
            || is_elsewhere
            || is_stray
        {
            true => Route::Plain,
            false => Route::Tool,
        }
    }

    fn is_in_unused_module(&self, path: &Path) -> bool {
        let Some(module) = self.description.module_of(path) else {
            return false;
        };
        let for_compiler = self
            .description
            .compilations
            .iter()
            .filter(|known| self.class_path.contains(&known.output));
        let for_compiler = for_compiler.flat_map(|known| {
            known
                .class_path
                .iter()
                .chain(known.processor_path.iter().flatten())
        });
        let mut used = self.class_path.iter().chain(for_compiler);
        let is_its = |entry: &PathBuf| {
            self.description
                .module_of(entry)
                .is_some_and(|owner| owner.folder == module.folder)
        };
        path.starts_with(module.folder.join("src")) && !used.any(is_its)
    }
}

fn copied(
    resources: &Resources,
    may_filter: bool,
    path: &Path,
    file: &FileVersions,
    scratch: &Scratch,
) -> Route {
    let output = resources
        .output
        .join(path.strip_prefix(&resources.folder).unwrap_or(path));
    // A placeholder that the tested version has too has just been seen to stay as it is.
    let is_unknown =
        |found: regex::bytes::Match| memchr::memmem::find(&file.new, found.as_bytes()).is_none();
    let is_certain = !(may_filter && PLACEHOLDER.find_iter(&file.old).any(is_unknown));
    match scratch.original(path) == scratch.original(&output) {
        true => Route::Copy { output, is_certain },
        false => Route::Tool,
    }
}
