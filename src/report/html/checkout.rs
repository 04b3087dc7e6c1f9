//! The one absolute path that a page may hold, for its links to an editor.

use crate::repo::Sources;

/// A CI service sets one of these. Jenkins, Azure Pipelines, TeamCity, Bamboo and CodeBuild may not set `CI`.
const CI_VARIABLES: [&str; 7] = [
    "CI",
    "GITHUB_ACTIONS",
    "JENKINS_URL",
    "TF_BUILD",
    "TEAMCITY_VERSION",
    "bamboo_buildKey",
    "CODEBUILD_BUILD_ID",
];

/// The checkout's folder with forward slashes. In CI it would be of no use to a reader, and none of their business.
pub fn local_checkout(sources: &Sources) -> Option<String> {
    let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let root = sources
        .root()
        .filter(|_| !CI_VARIABLES.iter().any(is_set))?;
    Some(root.to_string_lossy().replace('\\', "/"))
}
