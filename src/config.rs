//! `faultline.toml`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;

use crate::data::{CcTreatment, DetectorName, RankerName, SourceFile, Spectrum, Test};
use crate::repo::Sources;
use crate::text;

pub const FILE_NAME: &str = "faultline.toml";
const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    version: Option<u32>,
    include: Patterns,
    exclude: Patterns,
    #[serde(alias = "ignore_tests")]
    ignore_tests: Patterns,
    pub top: Option<std::num::NonZeroUsize>,
    pub ranker: Option<RankerName>,
    pub detector: Option<DetectorName>,
    pub cc: Option<CcTreatment>,
    pub model: Option<PathBuf>,
    pub verify: Option<VerifyMode>,
    #[serde(alias = "verify_budget")]
    pub verify_budget: Option<Budget>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum VerifyMode {
    /// Re-run failing tests, but keep them from the network, other programs and files outside the project
    #[default]
    Auto,
    /// Re-run them without that fence, for tests that need a database, containers or other processes
    All,
    /// Re-run nothing
    Off,
}

/// How long verification may take.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Budget(pub Duration);

impl Default for Budget {
    fn default() -> Self {
        Self(Duration::from_secs(60))
    }
}

impl TryFrom<f64> for Budget {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        (Duration::try_from_secs_f64(seconds).map(Self))
            .map_err(|_| "expected a number of seconds, such as 60")
    }
}

impl std::str::FromStr for Budget {
    type Err = &'static str;

    fn from_str(seconds: &str) -> Result<Self, Self::Err> {
        seconds.parse().unwrap_or(f64::NAN).try_into()
    }
}

impl Config {
    pub fn named_or_nearest(named: Option<&Path>, folder: &Path) -> Result<Self> {
        named.map_or_else(|| Self::find(folder), Self::read)
    }

    /// The nearest file in `folder` or above it, up to the repository's root. Without one, the defaults.
    pub fn find(folder: &Path) -> Result<Self> {
        for folder in folder.ancestors() {
            if folder.join(FILE_NAME).is_file() {
                return Self::read(&folder.join(FILE_NAME));
            }
            if folder.join(".git").exists() {
                break;
            }
        }
        Ok(Self::default())
    }

    pub fn read(path: &Path) -> Result<Self> {
        let read = || Self::parse(&text::decode(&std::fs::read(path)?));
        let mut config = read().with_context(|| format!("cannot read {}", path.display()))?;
        config.model = config
            .model
            .map(|model| path.with_file_name("").join(model));
        Ok(config)
    }

    fn parse(text: &str) -> Result<Self> {
        let table: toml::Table = text.parse()?;
        let version = table.get("version").and_then(toml::Value::as_integer);
        ensure!(
            version.is_none_or(|version| version <= VERSION.into()),
            "it is for a newer faultline, as this one reads up to version {VERSION}: upgrade faultline"
        );
        Ok(toml::from_str(text)?)
    }

    /// Drops the code that may not be blamed.
    pub fn narrow(&self, spectrum: &mut Spectrum, sources: &Sources) {
        if self.include.0.is_empty() && self.exclude.0.is_empty() {
            return;
        }
        let had_lines = !spectrum.program.lines.is_empty();
        spectrum.retain_files(|file| {
            self.includes(&SourceFile {
                source: file.source.clone().or_else(|| sources.locate(file)),
                ..file.clone()
            })
        });
        if had_lines && spectrum.program.lines.is_empty() {
            (spectrum.notices).push(format!(
                "`include` and `exclude` in {FILE_NAME} leave no code to rank."
            ));
        }
    }

    /// Whether a production file may be blamed.
    pub fn includes(&self, file: &SourceFile) -> bool {
        let stem = file
            .path
            .rsplit_once('.')
            .map_or(&*file.path, |parts| parts.0);
        let class = stem.replace('/', ".");
        let in_module = file
            .module
            .as_ref()
            .map(|module| format!("{module}/{}", file.path));
        let names = [
            Some(&class),
            Some(&file.path),
            file.source.as_ref(),
            in_module.as_ref(),
        ];
        let any = |patterns: &Patterns| names.iter().flatten().any(|name| patterns.matches(name));
        (self.include.0.is_empty() || any(&self.include)) && !any(&self.exclude)
    }

    /// Whether a test is known to be red.
    pub fn ignores(&self, test: &Test) -> bool {
        if self.ignore_tests.0.is_empty() {
            return false;
        }
        let simple_class = test.class.rsplit('.').next().unwrap_or_default();
        let method = test.method_name();
        [&*test.class, simple_class].iter().any(|class| {
            let names = [
                format!("{class}.{}", test.name),
                format!("{class}.{method}"),
            ];
            let dotted = |name: &String| name.trim_start_matches('.').replace('$', ".");
            names
                .iter()
                .any(|name| self.ignore_tests.matches(&dotted(name)))
        })
    }
}

/// Names with `*` for any text. A package, folder or class stands for all that it holds.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "OneOrMany")]
struct Patterns(GlobSet);

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a list of names, such as [\"shop.legacy\"]"
)]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl TryFrom<OneOrMany> for Patterns {
    type Error = globset::Error;

    fn try_from(patterns: OneOrMany) -> Result<Self, Self::Error> {
        let patterns = match patterns {
            OneOrMany::One(pattern) => vec![pattern],
            OneOrMany::Many(patterns) => patterns,
        };
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.trim().replace('\\', "/").replace(['#', '$'], ".");
            let pattern = pattern
                .trim_start_matches("./")
                .trim_end_matches(['/', '.']);
            // Brackets are literal, since the names of parameterized tests hold them.
            let parts: Vec<_> = pattern.split('*').map(globset::escape).collect();
            let glob = parts.join("*");
            for ending in ["", ".*", "/*"] {
                set.add(
                    GlobBuilder::new(&format!("{glob}{ending}"))
                        .backslash_escape(false)
                        .build()?,
                );
            }
        }
        Ok(Self(set.build()?))
    }
}

impl Patterns {
    fn matches(&self, name: &str) -> bool {
        self.0.is_match(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_named_by_package_class_or_path() {
        let file = SourceFile {
            source: Some("core/src/main/java/shop/legacy/Cart.java".into()),
            ..SourceFile::new("shop/legacy/Cart.java")
        };
        let excluded = |pattern: &str| {
            !Config::parse(&format!("exclude = ['{pattern}']"))
                .unwrap()
                .includes(&file)
        };
        for pattern in [
            "shop.legacy",
            "shop.legacy.*",
            "shop.legacy.Cart",
            "**/legacy/**",
            "core/",
            r"shop\legacy",
            "*Cart.java",
        ] {
            assert!(excluded(pattern), "{pattern}");
        }
        for pattern in ["shop.leg", "legacy", "shop.legacy.Car"] {
            assert!(!excluded(pattern), "{pattern}");
        }
        assert!(
            !Config::parse("include = 'billing'")
                .unwrap()
                .includes(&file)
        );
    }

    #[test]
    fn tests_are_named_as_maven_and_gradle_name_them() {
        let test = Test {
            class: "shop.CartTest$Empty".into(),
            name: "total(int)[2]".into(),
            ..Test::default()
        };
        let ignored = |pattern: &str| {
            Config::parse(&format!("ignore-tests = ['{pattern}']"))
                .unwrap()
                .ignores(&test)
        };
        for pattern in [
            "CartTest",
            "shop",
            "CartTest$Empty#total",
            "shop.CartTest.Empty.total(int)[2]",
            "*#tot*",
        ] {
            assert!(ignored(pattern), "{pattern}");
        }
        for pattern in ["Cart", "CartTest.Empty.total(int)[1]", "CartTest#total"] {
            assert!(!ignored(pattern), "{pattern}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        let error = |text| format!("{:#}", Config::parse(text).unwrap_err());
        assert!(error("exlude = []").contains("unknown field `exlude`"));
        assert!(error("ranker = 'best'").contains("ochiai"));
        assert!(error("version = 2\nnew = 1").contains("upgrade faultline"));
    }
}
