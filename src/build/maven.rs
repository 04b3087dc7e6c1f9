//! Gets our extension into Maven, through whichever of its launchers a script starts.

use std::ffi::OsString;
use std::path::Path;
use std::{env, fs};

use anyhow::Result;

use crate::text;

pub const EXTENSIONS: &str = "-Dmaven.ext.class.path=";
/// How the name of our extension ends, wherever `run` or `init` puts it.
pub const EXTENSION_NAME: &str = "faultline-maven.jar";
/// Maven 4 reads its user properties from this file in `.mvn`.
pub const USER_PROPERTIES: &str = "maven-user.properties";

/// The option that loads `ours` and the build's own extensions, since Maven takes one list only.
pub fn extensions_option(ours: &Path, root: &Path, arguments: &[OsString]) -> String {
    let theirs = own_extensions(root, arguments).unwrap_or_default();
    let separator = if cfg!(windows) { ";" } else { ":" };
    let theirs = (theirs.split(separator))
        .filter(|path| !path.is_empty() && !path.ends_with(EXTENSION_NAME));
    // Java takes slashes on Windows too, and a shell there would drop backslashes.
    let ours = ours
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    let list: Vec<_> = [&*ours].into_iter().chain(theirs).collect();
    format!("{EXTENSIONS}{}", list.join(separator))
}

fn own_extensions(root: &Path, arguments: &[OsString]) -> Option<String> {
    let variable = |name: &str| env::var(name).ok();
    // In Maven's order of precedence.
    let others = [
        variable("MAVEN_ARGS"),
        variable("MAVEN_CONFIG"),
        settings_file(root, "maven.config"),
        settings_file(root, USER_PROPERTIES).map(|properties| {
            let options = properties
                .lines()
                .map(|line| format!("-D{}", line.replace(' ', "")));
            options.collect::<Vec<_>>().join("\n")
        }),
        variable("MAVEN_OPTS"),
        settings_file(root, "jvm.config"),
        variable("JAVA_TOOL_OPTIONS"),
    ];
    let others = (others.iter().flatten()).flat_map(|text| text.split_whitespace().rev());
    let typed = arguments.iter().rev().filter_map(|word| word.to_str());
    let mut words = typed.chain(others).map(|word| word.trim_start_matches('"'));
    let list = words.find_map(|word| word.strip_prefix(EXTENSIONS))?;
    Some(list.trim_matches('"').to_owned())
}

/// A file of the nearest `.mvn` folder, without its comments.
fn settings_file(root: &Path, name: &str) -> Option<String> {
    let mut folders = root.ancestors().map(|folder| folder.join(".mvn"));
    let bytes = fs::read(folders.find(|folder| folder.is_dir())?.join(name)).ok()?;
    let text = text::decode(&bytes);
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    Some(lines.collect::<Vec<_>>().join("\n"))
}

/// Whether the wrapper, or else the `mvn` on the PATH, is Maven 4.
pub fn is_version_4(root: &Path) -> bool {
    match settings_file(root, "wrapper/maven-wrapper.properties") {
        Some(wrapper) => wrapper.contains("apache-maven-4"),
        // Maven 3 has no such program.
        None => (which::which("mvn").ok())
            .and_then(|mvn| dunce::canonicalize(mvn).ok())
            .is_some_and(|mvn| mvn.with_file_name("mvnenc").exists()),
    }
}

/// What to add to which variables, so that a script's Maven gets `option`.
/// It leaves MAVEN_OPTS alone, which scripts overwrite or give a default.
pub fn variables(option: &str, root: &Path) -> Vec<(&'static str, String)> {
    // Launchers disagree on quotes: cmd and Maven 4 remove them, and Maven 3's shell script passes them on.
    // An option that needs them goes to the JVM directly, at the price of a line that every JVM prints.
    if option.contains(|c: char| c.is_whitespace() || r#";&|<>()$%^'"`\*?"#.contains(c)) {
        return vec![("_JAVA_OPTIONS", format!("\"{option}\""))];
    }
    let mut names = vec!["MAVEN_DEBUG_OPTS"];
    // Takari's mvnw ignores that, and takes arguments from this one. Maven's Docker images name a folder in it.
    let configured = env::var("MAVEN_CONFIG").unwrap_or_default();
    if configured
        .trim()
        .chars()
        .next()
        .is_none_or(|first| first == '-')
    {
        names.push("MAVEN_CONFIG");
    }
    // Maven 4 warns unless the option is among its arguments.
    if is_version_4(root) {
        names.push("MAVEN_ARGS");
    }
    let with_option = |name| (name, option.to_owned());
    names.into_iter().map(with_option).collect()
}

/// The PATH with an `mvnd` in front that adds `option`: its client takes extensions from its command line only.
/// Fails where there is no mvnd.
pub fn path_with_mvnd_shim(option: &str, run: &Path) -> Result<OsString> {
    let mvnd = which::which("mvnd")?;
    let folder = run.join("bin");
    fs::create_dir_all(&folder)?;
    let words = [&*mvnd.to_string_lossy(), option].map(text::shell_word);
    let shim = folder.join("mvnd");
    fs::write(
        &shim,
        format!("#!/bin/sh\nexec {} \"$@\"\n", words.join(" ")),
    )?;
    #[cfg(unix)]
    {
        fs::set_permissions(&shim, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        // On a folder that is mounted noexec, the shim would stop the build.
        which::which(&shim)?;
    }
    #[cfg(windows)]
    fs::write(
        shim.with_extension("cmd"),
        format!("@\"{}\" \"{option}\" %*\r\n", mvnd.display()),
    )?;
    let path = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(
        [folder].into_iter().chain(env::split_paths(&path)),
    )?)
}
