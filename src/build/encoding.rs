//! The encoding in which a Maven or Gradle build says that its sources are written.

use std::path::Path;
use std::sync::LazyLock;

use encoding_rs::Encoding;
use regex::Regex;

use super::{GRADLE_SCRIPTS, POM};
use crate::text;

/// A property may be defined by another; this ends a circle of them.
const MAX_INDIRECTIONS: usize = 5;

static XML_COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)<!--.*?-->"));
static PARENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"<relativePath>\s*([^<\s][^<]*?)\s*<"));
/// `options.encoding = 'X'`, `options.encoding = name` or `options.setEncoding("X")`, outside a comment.
static GRADLE_OPTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?m)^[^/\n]*\boptions\*?\s*[.{]\s*(?:encoding|setEncoding)[ =(]+["']?\$?\{?([\w.-]+)"#,
    )
});
static JVM_OPTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^[^#\n]*-Dfile\.encoding\\?=([\w-]+)"));

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a literal")
}

/// What the build files from `folder` up to `root` declare; the nearest wins.
pub fn declared(root: &Path, folder: &Path) -> Option<&'static Encoding> {
    let folders: Vec<_> = (folder
        .ancestors()
        .take_while(|above| above.starts_with(root)))
    .collect();
    let texts = |names: &[&str]| -> Vec<String> {
        let paths = (folders.iter()).flat_map(|folder| names.iter().map(|name| folder.join(name)));
        paths.filter_map(|path| read(&path)).collect()
    };
    let settings = texts(&["gradle.properties", ".mvn/jvm.config"]);
    let name = in_poms(&folders)
        .or_else(|| in_scripts(&texts(&GRADLE_SCRIPTS), &settings))
        .or_else(|| in_scripts(&convention_plugins(&folders), &settings))
        .or_else(|| first_match(&JVM_OPTION, &settings))?;
    named(&name)
}

fn in_poms(folders: &[&Path]) -> Option<String> {
    let mut poms = Vec::new();
    for folder in folders {
        let Some(pom) = read(&folder.join(POM)) else {
            continue;
        };
        let parent = PARENT.captures(&pom).and_then(|found| {
            let parent = folder.join(&found[1]);
            read(&parent).or_else(|| read(&parent.join(POM)))
        });
        let uncommented = |pom: String| XML_COMMENT.replace_all(&pom, "").into_owned();
        poms.extend([Some(pom), parent].into_iter().flatten().map(uncommented));
    }
    let property = |name: &str| poms.iter().find_map(|pom| element(pom, name));
    let of_compiler = poms.iter().find_map(|pom| {
        let mut plugins = pom
            .split("<plugin>")
            .filter_map(|rest| rest.split_once("</plugin>"));
        plugins.find_map(|(plugin, _)| {
            element(plugin, "encoding").filter(|_| plugin.contains("maven-compiler-plugin"))
        })
    });
    let mut value = of_compiler.or_else(|| property("project.build.sourceEncoding"))?;
    for _ in 0..MAX_INDIRECTIONS {
        if let Some(name) = value.strip_prefix("${") {
            value = property(name.trim_end_matches('}'))?;
        }
    }
    Some(value.to_owned())
}

fn element<'a>(xml: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = xml.split_once(&format!("<{name}>"))?;
    Some(rest.split('<').next()?.trim())
}

fn in_scripts(scripts: &[String], settings: &[String]) -> Option<String> {
    let compiling = |script: &String| {
        let lines = script
            .lines()
            .filter(|line| !line.trim_start().starts_with("javadoc"));
        lines.collect::<Vec<_>>().join("\n")
    };
    let value = first_match(
        &GRADLE_OPTION,
        &scripts.iter().map(compiling).collect::<Vec<_>>(),
    )?;
    if named(&value).is_some() {
        return Some(value);
    }
    let variable = regex::escape(value.rsplit('.').next()?);
    let assignment = Regex::new(&format!(r#"\b{variable}\s*=\s*["']?([\w-]+)"#)).ok()?;
    first_match(&assignment, scripts).or_else(|| first_match(&assignment, settings))
}

/// The scripts through which a Gradle build shares settings between its projects.
fn convention_plugins(folders: &[&Path]) -> Vec<String> {
    let homes = ["buildSrc/src", "build-logic", "gradle"];
    let homes = (folders.iter()).flat_map(|folder| homes.map(|home| folder.join(home)));
    let entries =
        homes.flat_map(|home| walkdir::WalkDir::new(home).max_depth(5).sort_by_file_name());
    let is_script = |entry: &walkdir::DirEntry| {
        (entry.path().extension()).is_some_and(|ending| ending == "gradle" || ending == "kts")
    };
    (entries
        .flatten()
        .filter(is_script)
        .filter_map(|entry| read(entry.path())))
    .collect()
}

fn first_match(pattern: &Regex, texts: &[String]) -> Option<String> {
    (texts.iter()).find_map(|text| Some(pattern.captures(text)?[1].to_owned()))
}

fn read(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| std::fs::read(path).ok())??;
    Some(text::decode(&bytes).into_owned())
}

/// Java spells some names in its own way, such as `EUC_JP`, `ISO8859_1` and `MS949`.
fn named(name: &str) -> Option<&'static Encoding> {
    let name = name.to_ascii_lowercase();
    let code_page = name.strip_prefix("ms").or(name.strip_prefix("cp"));
    let alias = match code_page {
        Some("932") => "shift_jis".to_owned(),
        Some("936") => "gbk".to_owned(),
        Some("950") => "big5".to_owned(),
        Some(number) => format!("windows-{number}"),
        None => name.replace('_', "-"),
    };
    ([name, alias].iter()).find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
}
