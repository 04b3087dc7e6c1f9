//! Gives a scratch copy the checkout's history, for build plugins that read a version or a commit from git.

use std::fs;
use std::path::Path;

use anyhow::Result;
use git2::Repository;

use super::Checkout;

/// Makes `copy` a repository of its own that borrows the checkout's objects. Nothing done to it reaches the checkout.
pub fn lend_history(checkout: &Path, copy: &Path) -> Result<()> {
    let Some(Checkout(lender)) = Checkout::discover(checkout) else {
        return Ok(());
    };
    let own = Repository::init(copy)?.path().to_owned();
    let objects = lender.commondir().join("objects");
    fs::write(
        own.join("objects/info/alternates"),
        &*objects.to_string_lossy(),
    )?;
    let references = walkdir::WalkDir::new(lender.commondir().join("refs"))
        .into_iter()
        .flatten();
    let shared = ["packed-refs", "shallow"].map(|name| lender.commondir().join(name));
    for file in references
        .map(walkdir::DirEntry::into_path)
        .chain(shared)
        .filter(|path| path.is_file())
    {
        let borrowed = own.join(file.strip_prefix(lender.commondir())?);
        fs::create_dir_all(borrowed.parent().unwrap_or(&own))?;
        fs::copy(file, borrowed)?;
    }
    for name in ["HEAD", "index"]
        .into_iter()
        .filter(|name| lender.path().join(name).is_file())
    {
        fs::copy(lender.path().join(name), own.join(name))?;
    }
    Ok(())
}
