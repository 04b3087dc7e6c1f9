//! GitHub's own actions, with what they refuse. Folders stand in for caches and artifacts.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::runner::{Finished, Job};
use crate::support::{copy_tree, write};

impl Job {
    pub fn stand_in(&self, action: &str, input: impl Fn(&str) -> String) -> Finished {
        match self.try_stand_in(action, input) {
            Ok(outputs) => Finished {
                outputs,
                ..Finished::default()
            },
            Err(error) => Finished {
                status: 1,
                log: format!("::error::{action}: {error}\n"),
                ..Finished::default()
            },
        }
    }

    fn try_stand_in(&self, action: &str, input: impl Fn(&str) -> String) -> Result<Value> {
        ensure!(
            !action.ends_with("-artifact")
                || self.variables["GITHUB_SERVER_URL"].contains(".localhost"),
            "not supported on Enterprise Server"
        );
        let (caches, path) = (self.storage.join("caches"), input("path"));
        match action {
            "actions/checkout" => ensure!(path.is_empty() || self.can_get_action, "Not Found"),
            "actions/setup-java" => {}
            "actions/cache/restore" => {
                return Ok(json!({"cache-hit": fs::copy(caches.join(input("key")), path).is_ok()}));
            }
            "actions/cache/save" => {
                fs::create_dir_all(&caches)?;
                fs::copy(path, caches.join(input("key")))?;
            }
            "actions/upload-artifact" => {
                return self.upload(&input("name"), &path, input("overwrite") == "true");
            }
            "actions/download-artifact" => self.download(
                &input("pattern"),
                path.as_ref(),
                input("merge-multiple") == "true",
            )?,
            other => panic!("no stand-in for {other}"),
        }
        Ok(Value::Null)
    }

    /// Hidden files are left out. A path may be a folder, or end in a pattern.
    fn upload(&self, name: &str, paths: &str, overwrite: bool) -> Result<Value> {
        ensure!(
            !name.contains(|c| "\":<>|*?\r\n\\/".contains(c)),
            "invalid name"
        );
        let artifact = self.storage.join("artifacts").join(name);
        if artifact.exists() {
            ensure!(overwrite, "an artifact with this name already exists");
            fs::remove_dir_all(&artifact)?;
        }
        for path in paths.lines().map(Path::new) {
            let (root, pattern) = match path.is_dir() {
                true => (path, "*"),
                false => (
                    path.parent().unwrap(),
                    path.file_name().unwrap().to_str().unwrap(),
                ),
            };
            let pattern = globset::Glob::new(pattern)?.compile_matcher();
            let is_shown =
                |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
            for entry in WalkDir::new(root)
                .into_iter()
                .filter_entry(is_shown)
                .flatten()
            {
                let inside = entry.path().strip_prefix(root)?;
                if entry.file_type().is_file() && pattern.is_match(inside) {
                    write(&artifact, inside.to_str().unwrap(), fs::read(entry.path())?);
                }
            }
        }
        Ok(json!({"artifact-url": format!("{}/artifacts/{name}", self.url)}))
    }

    /// It sees the artifacts of every attempt. A single one gets no folder of its own.
    fn download(&self, pattern: &str, to: &Path, merge: bool) -> Result<()> {
        let pattern = globset::Glob::new(pattern)?.compile_matcher();
        let all = self
            .storage
            .join("artifacts")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        let found: Vec<_> = all
            .filter(|artifact| pattern.is_match(artifact.file_name()))
            .collect();
        for artifact in &found {
            match merge || found.len() == 1 {
                true => copy_tree(&artifact.path(), to),
                false => copy_tree(&artifact.path(), &to.join(artifact.file_name())),
            }
        }
        Ok(())
    }
}
