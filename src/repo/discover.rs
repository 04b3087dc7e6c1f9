//! Finds the checkout around a folder.

use std::path::Path;

use git2::{ErrorCode, Repository};

use super::Checkout;

/// Checkouts in this folder are read whoever owns them. The Action sets it to its workspace.
const TRUSTED: &str = "FAULTLINE_SAFE_DIRECTORY";

impl Checkout {
    /// The checkout that holds `folder`.
    pub fn discover(folder: &Path) -> Option<Self> {
        let repository = open(folder).ok()?;
        (!repository.is_bare()).then_some(Self(repository))
    }

    /// Why [`Self::discover`] finds none.
    pub fn why_missing(folder: &Path) -> String {
        match open(folder) {
            Err(error) if error.code() == ErrorCode::Owner => {
                "the checkout belongs to another user; if you trust it, run \
                 `git config --global --add safe.directory` with its top folder"
                    .to_owned()
            }
            Err(error) if error.code() != ErrorCode::NotFound => {
                format!("the git repository cannot be opened ({})", error.message())
            }
            _ => "this is not a git repository".to_owned(),
        }
    }
}

fn open(folder: &Path) -> Result<Repository, git2::Error> {
    match Repository::discover(folder) {
        Err(error) if error.code() == ErrorCode::Owner && is_trusted(folder) => {
            check_owners(false)?;
            let repository = Repository::discover(folder);
            check_owners(true).and(repository)
        }
        found => found,
    }
}

fn is_trusted(folder: &Path) -> bool {
    let trusted = std::env::var_os(TRUSTED).and_then(|path| dunce::canonicalize(path).ok());
    let git_folder = Repository::discover_path(folder, [""; 0]).ok();
    let git_folder = git_folder.and_then(|path| dunce::canonicalize(path).ok());
    (git_folder.zip(trusted)).is_some_and(|(git_folder, trusted)| git_folder.starts_with(trusted))
}

/// libgit2 has no such setting for one repository.
fn check_owners(enabled: bool) -> Result<(), git2::Error> {
    // SAFETY: this sets a flag that is read only while a repository is opened, which the main thread alone does.
    #[allow(unsafe_code)]
    unsafe {
        git2::opts::set_verify_owner_validation(enabled)
    }
}
