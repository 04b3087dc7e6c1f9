//! `faultline init hook`: a git pre-push hook that runs the tests.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Block, Comment, Edit, Plan, Project, Step};
use crate::repo::Checkout;
use crate::text;

const TEMPLATE: &str = include_str!("../../plugin-templates/hook/pre-push.sh");

pub fn plan(project: &Project) -> Result<Plan> {
    let folder = text::shell_word(&format!("./{}", project.folder));
    let body: Vec<_> = TEMPLATE
        .lines()
        .skip_while(|line| line.starts_with("#!"))
        .collect();
    let lines = body
        .join("\n")
        .replace("BUILD_FOLDER", &folder)
        .replace("TEST_COMMAND", &project.command);
    let block = Block {
        comment: Comment::Hash,
        lines,
        place: after_shebang,
        skeleton: "#!/bin/sh\n",
    };
    Ok(Plan {
        steps: vec![Step {
            path: hook_path(&project.checkout)?,
            edit: Edit::Block(block),
        }],
        next: format!(
            "`git push` now runs `{}` first, and stops with the suspects if it fails. `git push --no-verify` skips it.",
            project.command
        ),
    })
}

fn hook_path(checkout: &Path) -> Result<PathBuf> {
    let git = Checkout::discover(checkout).with_context(|| Checkout::why_missing(checkout))?;
    let git_folder = dunce::canonicalize(git.shared_folder())?;
    let configured = git.configured_hooks()?.map(|folder| checkout.join(folder));
    let hooks = configured.unwrap_or_else(|| git_folder.join("hooks"));
    // Husky writes that folder anew at each install, and runs the scripts above it.
    if hooks.ends_with(".husky/_") {
        return Ok(hooks.with_file_name("pre-push"));
    }
    let real = dunce::canonicalize(&hooks).unwrap_or_else(|_| hooks.clone());
    ensure!(
        real.starts_with(checkout) || real.starts_with(&git_folder),
        "git takes its hooks from {}, which other repositories may share: call `faultline run` from there yourself",
        hooks.display()
    );
    let path = hooks.join("pre-push");
    #[cfg(unix)]
    ensure!(
        !path
            .metadata()
            .is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o100 == 0),
        "{} is not executable, so git ignores it: make it executable or remove it first",
        path.display()
    );
    Ok(path)
}

/// At the top, since a hook often ends in `exit` or `exec`.
fn after_shebang(hook: &[u8]) -> Result<usize> {
    if !hook.starts_with(b"#!") {
        return Ok(0);
    }
    let first = hook
        .split_inclusive(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    let is_shell = |word| matches!(word, "sh" | "bash" | "dash" | "ksh" | "zsh");
    ensure!(
        String::from_utf8_lossy(first)
            .trim()
            .split(['/', ' '])
            .any(is_shell),
        "it is not a shell script: have it call `faultline run -- <test command>` yourself"
    );
    Ok(first.len())
}
