//! Has the user's own Maven or Gradle compile a scratch copy, and nothing past that.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::description::Description;

const GRADLE_SCRIPT: &str = include_str!("../../plugin-templates/gradle/describe.gradle");
/// Checks of style would refuse or reformat code that is half undone, and a cache would keep it.
const MAVEN_PROPERTIES: [&str; 8] = [
    "checkstyle.skip",
    "spotless.check.skip",
    "spotless.apply.skip",
    "spring-javaformat.skip",
    "rat.skip",
    "enforcer.skip",
    "maven.build.cache.skipCache",
    "maven.build.cache.skipSave",
];
const GRADLE_OPTIONS: [&str; 8] = [
    "--quiet",
    "--continue",
    "--console=plain",
    "--no-build-cache",
    "--no-scan",
    "--no-configuration-cache",
    "-Dorg.gradle.unsafe.isolated-projects=false",
    // This holds only for a daemon that we have to start, because the build's own is busy or gone.
    "-Dorg.gradle.daemon.idletimeout=8000",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// Gradle only, as Maven has described the project by the end of the build.
    Describe,
    Compile,
}

/// The command that works on the copy to which `relocate` leads, and leaves a description of it in `results`.
pub fn command(
    description: &Description,
    goal: Goal,
    results: &Path,
    relocate: impl Fn(&str) -> String,
) -> Result<Command> {
    let mut words = description.command.iter().map(|word| relocate(word));
    let mut command = Command::new(
        words
            .next()
            .context("the build did not say how it was started")?,
    );
    let java_home = &description.java_home;
    // Java 8 reports the runtime inside its JDK.
    let jdk = java_home.parent().filter(|_| java_home.ends_with("jre"));
    (command.args(words).env("FAULTLINE_RUN", "off"))
        .env("JAVA_HOME", jdk.unwrap_or(java_home))
        .current_dir(relocate(&description.folder.to_string_lossy()));
    if description.is_gradle {
        let script = results.with_file_name("describe.gradle");
        std::fs::write(&script, GRADLE_SCRIPT)?;
        command
            .args(GRADLE_OPTIONS)
            .arg("--init-script")
            .arg(script);
        command.arg(format!("-PfaultlineDescriptions={}", results.display()));
        command.arg(match goal {
            Goal::Describe => "faultlineDescribe",
            Goal::Compile => "faultlineCompile",
        });
    } else {
        let mut options = OsString::from("-XX:TieredStopAtLevel=1 ");
        options.push(std::env::var_os("MAVEN_OPTS").unwrap_or_default());
        command.env("MAVEN_OPTS", options).env_remove("MAVEN_ARGS");
        command.env("FAULTLINE_DESCRIBE", results);
        command.args(MAVEN_PROPERTIES.map(|name| format!("-D{name}=true")));
        command.arg("test-compile");
    }
    Ok(command)
}

/// Those of a typed Gradle command's words that decide how the project is configured.
pub fn typed_gradle_options(typed: &[OsString]) -> Vec<String> {
    const WITH_VALUE: [&str; 8] = [
        "-P",
        "-D",
        "-g",
        "-I",
        "--project-prop",
        "--system-prop",
        "--gradle-user-home",
        "--init-script",
    ];
    let mut kept = Vec::new();
    let mut words = typed.iter().map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = words.next() {
        if WITH_VALUE.contains(&&*word) {
            kept.extend([word].into_iter().chain(words.next()));
        } else if ["--offline", "--no-daemon"].contains(&&*word)
            || WITH_VALUE.iter().any(|option| word.starts_with(option))
        {
            kept.push(word);
        }
    }
    kept
}
