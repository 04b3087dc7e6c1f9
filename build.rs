//! Builds the Java agent and the Maven extension from `agent/`, for the binary to embed.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=agent/pom.xml");
    println!("cargo::rerun-if-changed=agent/src/main");
    if let Some(source) = cloned_from() {
        println!("cargo::rustc-env=FAULTLINE_CLONED_FROM={source}");
    }
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")).join("agent");
    // Classes of a source that has since been deleted must not reach the jars.
    fs::remove_dir_all(&output).ok();

    let mut options = env::var_os("MAVEN_OPTS").unwrap_or_default();
    // A build this short is over before the optimising compiler pays off.
    options.push(" -XX:TieredStopAtLevel=1");
    let built = Command::new(if cfg!(windows) { "mvn.cmd" } else { "mvn" })
        .args(["--batch-mode", "--quiet", "--file", "agent/pom.xml"])
        .arg(format!("-Doutput={}", output.display()))
        .arg("package")
        .env("MAVEN_OPTS", options)
        .output();
    let problem = match built {
        Ok(built) if built.status.success() => return,
        Ok(built) => String::from_utf8_lossy(&[built.stdout, built.stderr].concat()).into_owned(),
        Err(error) => format!("cannot start mvn: {error}"),
    };
    println!("cargo::error=building faultline's Java agent needs a JDK and Maven on the PATH");
    for line in problem.lines().filter(|line| !line.trim().is_empty()) {
        println!("cargo::error={line}");
    }
}

/// The repository on GitHub that this is a clone of, and the last commit here that it has, for `init github`.
fn cloned_from() -> Option<String> {
    let git = |arguments: &[&str]| {
        // Not a repository further up, which would be somebody else's project.
        let mut git = Command::new("git");
        let output = git.arg("--git-dir=.git").args(arguments).output().ok()?;
        let text = String::from_utf8(output.stdout).ok()?;
        output.status.success().then(|| text.trim().to_owned())
    };
    let url = git(&["config", "remote.origin.url"])?;
    let hosts = ["://github.com/", "@github.com:", "@github.com/"];
    let (_, path) = hosts.iter().find_map(|host| url.split_once(host))?;
    let repository = path.trim_end_matches('/').trim_end_matches(".git");
    let commit = git(&["merge-base", "HEAD", "origin/HEAD"])?;
    Some(format!("{repository}@{commit}"))
}
