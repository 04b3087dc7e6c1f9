//! What CI services announce about the change that they are building.

use serde_json::Value;

/// The branch that a pull or merge request targets, on GitHub, GitLab and Jenkins.
pub fn target_branch() -> Option<String> {
    let names = [
        "GITHUB_BASE_REF",
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
        "CHANGE_TARGET",
    ];
    names.into_iter().find_map(variable)
}

/// The repository's default branch, on GitHub and GitLab. Their checkouts have no `origin/HEAD`.
pub fn default_branch() -> Option<String> {
    github_event("/repository/default_branch").or_else(|| variable("CI_DEFAULT_BRANCH"))
}

/// The commit that GitHub's merge queue put the pull request on top of.
pub fn merge_group_base() -> Option<String> {
    github_event("/merge_group/base_sha")
}

/// Where the branch stood before the push, according to the Action and GitLab.
pub fn before_push() -> impl Iterator<Item = String> {
    (["FAULTLINE_BEFORE_PUSH", "CI_COMMIT_BEFORE_SHA"].into_iter()).filter_map(variable)
}

/// The commit that GitHub started the run for.
pub fn github_commit() -> Option<String> {
    variable("GITHUB_SHA")
}

fn github_event(pointer: &str) -> Option<String> {
    let json = std::fs::read(variable("GITHUB_EVENT_PATH")?).ok()?;
    let event: Value = serde_json::from_slice(&json).ok()?;
    Some(event.pointer(pointer)?.as_str()?.to_owned())
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
