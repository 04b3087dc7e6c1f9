//! Chooses the commit that the tested code is compared with.

use anyhow::{Context, Result};
use git2::Commit;

use super::{Checkout, Sources, ci};
use crate::data::{Change, Origin};
use crate::text;

const USUAL_BRANCHES: [&str; 4] = ["main", "master", "trunk", "develop"];

/// A commit to compare the working tree with.
struct Base<'a> {
    commit: Commit<'a>,
    origin: Origin,
}

impl Checkout {
    /// The change under test. `Ok(Err(why))` where there is none to find.
    /// `tested` is the commit that was checked out when the tests ran.
    pub fn change(
        &self,
        base: Option<&str>,
        tested: &str,
        sources: &Sources,
    ) -> Result<Result<Change, String>> {
        let Ok(head) = self.commit(tested) else {
            return Ok(Err("the repository has no commit yet".to_owned()));
        };
        let bases = match base {
            Some(name) => vec![self.named_base(name, &head)?],
            None => self.likely_bases(&head),
        };
        for base in bases {
            let change = self.since(&base.commit, sources)?;
            if !change.files.is_empty() {
                return Ok(Ok(Change {
                    origin: base.origin,
                    ..change
                }));
            }
        }
        Ok(Err(match base {
            Some(name) => format!("nothing changed since {name}"),
            None if self.0.is_shallow() => {
                "the clone is too shallow to show what changed".to_owned()
            }
            None => "git shows no change".to_owned(),
        }))
    }

    pub fn check_base(&self, name: &str) -> Result<()> {
        self.local_or_remote(name).map(drop)
    }

    /// A CI checkout often has `origin/main` and no `main`.
    fn local_or_remote(&self, name: &str) -> Result<Commit<'_>> {
        let remote = |error| self.commit(&format!("origin/{name}")).map_err(|_| error);
        self.commit(name)
            .or_else(remote)
            .context("cannot use --base")
    }

    fn named_base(&self, name: &str, head: &Commit) -> Result<Base<'_>> {
        let named = self.local_or_remote(name)?;
        Ok(Base {
            commit: self.fork_point(&named, head).unwrap_or(named),
            origin: Origin::Since(name.to_owned()),
        })
    }

    /// In order of preference; the first that shows a change is used.
    fn likely_bases(&self, head: &Commit) -> Vec<Base<'_>> {
        let target = ci::target_branch();
        let own = self.0.find_commit(head.id()).ok();
        let parent = head.parent_id(0).and_then(|id| self.0.find_commit(id)).ok();
        let base = |commit, origin| Base { commit, origin };
        let is_announced = ci::github_commit() == Some(head.id().to_string());
        let queued_on = ci::merge_group_base().filter(|_| is_announced);
        if let Some(commit) = queued_on.and_then(|id| self.commit(&id).ok()) {
            return vec![base(commit, Origin::PullRequest)];
        }
        // GitHub checks out a merge of the pull request into its target, which is the first parent.
        let is_merge_preview = is_announced && target.is_some() && head.parent_count() == 2;
        if is_merge_preview && let Some(parent) = parent {
            return vec![base(parent, Origin::PullRequest)];
        }
        let branch = self
            .default_branches(target.as_deref())
            .into_iter()
            .filter_map(|name| {
                let fork = self.fork_point(&self.commit(&name).ok()?, head)?;
                Some((fork, name))
            });
        let mut bases = Vec::new();
        // Of `main` and `origin/main`, the one that left this branch later is the more up to date.
        let on_own_branch = |name: &str| {
            self.0
                .head()
                .is_ok_and(|h| h.name_bytes() == format!("refs/heads/{name}").as_bytes())
        };
        let nearest = branch
            .filter(|(_, name)| !on_own_branch(name))
            .reduce(|best, next| {
                let is_later = self
                    .0
                    .graph_descendant_of(next.0.id(), best.0.id())
                    .unwrap_or(false);
                if is_later { next } else { best }
            });
        if let Some((fork, name)) = nearest.filter(|(fork, _)| fork.id() != head.id()) {
            bases.push(base(
                fork,
                target.map_or(Origin::Since(name), |_| Origin::PullRequest),
            ));
        }
        bases.extend(own.map(|own| base(own, Origin::Uncommitted)));
        bases.extend(
            self.before_push(head)
                .map(|before| base(before, Origin::Push)),
        );
        bases.extend(parent.map(|parent| base(parent, Origin::LastCommit)));
        bases
    }

    /// Where the branch stood before the push that CI is building.
    fn before_push(&self, head: &Commit) -> Option<Commit<'_>> {
        let before = ci::before_push().find_map(|id| self.commit(&id).ok())?;
        Some(self.fork_point(&before, head).unwrap_or(before))
    }

    /// The local and remote names of the branch that this work will be merged into.
    fn default_branches(&self, target: Option<&str>) -> Vec<String> {
        let remote_head = self
            .remote_head("origin")
            .or_else(|| self.remote_head("upstream"));
        let usual = USUAL_BRANCHES.map(str::to_owned);
        let names = target
            .map(str::to_owned)
            .into_iter()
            .chain(ci::default_branch())
            .chain(remote_head)
            .chain(usual);
        let existing = |name: String| {
            let mut spellings = vec![format!("origin/{name}"), format!("upstream/{name}"), name];
            spellings.retain(|spelling| self.commit(spelling).is_ok());
            spellings
        };
        names
            .map(existing)
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// The branch that work is usually merged into. Where nothing else tells, the one that is checked out.
    pub fn default_branch(&self) -> Option<String> {
        let exists = |name: &&str| self.commit(&format!("refs/heads/{name}")).is_ok();
        (self.remote_head("origin"))
            .or_else(|| USUAL_BRANCHES.into_iter().find(exists).map(str::to_owned))
            .or_else(|| {
                let head = self.0.find_reference("HEAD").ok()?;
                let name = head.symbolic_target_bytes()?.strip_prefix(b"refs/heads/")?;
                Some(text::decode(name).into_owned())
            })
    }

    fn remote_head(&self, remote: &str) -> Option<String> {
        let folder = format!("refs/remotes/{remote}/");
        let head = self.0.find_reference(&format!("{folder}HEAD")).ok()?;
        Some(
            text::decode(head.symbolic_target_bytes()?)
                .strip_prefix(&folder)?
                .to_owned(),
        )
    }

    fn fork_point(&self, other: &Commit, head: &Commit) -> Option<Commit<'_>> {
        let id = self.0.merge_base(other.id(), head.id()).ok()?;
        self.0.find_commit(id).ok()
    }
}
