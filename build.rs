//! Builds the Java agent and the Maven extension from `agent/`, for the binary to embed.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=agent/pom.xml");
    println!("cargo::rerun-if-changed=agent/src/main");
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
