//! What `run` and `analyze` share: settings in, reports out.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::options::{Format, ReportOptions};
use crate::config::Config;
use crate::data::{Change, Spectrum, Verdict};
use crate::locate::{self, Case, Engine, Subject};
use crate::progress;
use crate::repo::{Checkout, Snapshot, Sources, Versions};
use crate::report::folder::{self, Folder};
use crate::report::terminal::{self, Paths};
use crate::report::{self, Report, brief};

const SHOWN_LINES: usize = 5;

pub struct Session {
    pub config: Config,
    options: ReportOptions,
    engine: Engine,
    out: Folder,
    build_root: PathBuf,
    checkout: Option<Checkout>,
    /// What `--diff` names.
    diff: Option<Change>,
}

impl Session {
    /// Checks every option, so that misuse is refused before a build starts. Writes nothing.
    /// `build_root` is the folder that modules and sources are relative to.
    pub fn new(options: ReportOptions, build_root: &Path, default_out: PathBuf) -> Result<Self> {
        let build_root = dunce::canonicalize(build_root)
            .with_context(|| format!("cannot read {}", build_root.display()))?;
        let config = Config::named_or_nearest(options.config.as_deref(), &build_root)?;
        let checkout = Checkout::discover(&build_root);
        if let Some(base) = &options.base {
            ensure!(
                checkout.is_some(),
                "cannot use --base: {}",
                Checkout::why_missing(&build_root)
            );
            checkout
                .iter()
                .try_for_each(|checkout| checkout.check_base(base))?;
        }
        let read_diff = |path: &PathBuf| {
            let root = checkout.as_ref().map_or(&*build_root, Checkout::root);
            Change::read(path, &Sources::new(root, &build_root))
        };
        Ok(Self {
            engine: super::engine::choose(&options, &config)?,
            out: Folder::new(
                options.out.clone().unwrap_or(default_out),
                options.out.is_none(),
            )?,
            diff: options.diff.as_ref().map(read_diff).transpose()?,
            config,
            options,
            build_root,
            checkout,
        })
    }

    pub fn out(&self) -> &Path {
        self.out.path()
    }

    pub fn folder(&self) -> &Folder {
        &self.out
    }

    /// Creates the out folder, hidden from git, and removes the reports of an earlier run.
    pub fn prepare_out(&self) -> Result<()> {
        self.out.clear()
    }

    /// Gathers what is known around a run. `snapshot` is of the checkout as it was tested.
    pub fn subject(
        &self,
        mut spectrum: Spectrum,
        build_failed: bool,
        mut snapshot: Snapshot,
    ) -> Subject {
        let sources = Sources::new(self.repository(), &self.build_root);
        self.config.narrow(&mut spectrum, &sources);
        let mut subject = Subject {
            ignored: (spectrum.tests.iter())
                .map(|test| self.config.ignores(test))
                .collect(),
            spectrum,
            build_failed,
            sources,
            commit: self.commit(),
            change: Err("no test failed".to_owned()),
        };
        if subject.is_red() {
            let _spinner = progress::spinner("Finding the change");
            snapshot.restore(
                &subject.spectrum,
                &mut subject.sources,
                self.checkout.as_ref(),
            );
            subject.commit = snapshot.commit.or(subject.commit);
            let tested = subject.commit.as_deref().unwrap_or("HEAD");
            subject.change = self.change(tested, &subject.spectrum, &subject.sources);
        }
        subject
    }

    pub fn locate(&self, case: &Case) -> Result<Verdict> {
        let _spinner = progress::spinner("Ranking lines");
        locate::locate(
            case,
            &self.engine,
            self.shown().max(report::EXPLAINED_LINES),
        )
    }

    pub fn report(&self, subject: &Subject, verdict: Option<&Verdict>) -> Report {
        report::build(subject, verdict, self.engine.names, self.shown())
    }

    /// Takes every step from a run to its summary. Without a failing test it reads no coverage.
    pub fn conclude(&self, subject: Subject) -> Result<()> {
        let verdict = (subject.is_red())
            .then(|| self.locate(&subject.case()))
            .transpose()?;
        let published = self.publish(self.report(&subject, verdict.as_ref()));
        // The process ends next, which frees a large spectrum faster than dropping it does.
        std::mem::forget(subject);
        published
    }

    /// Notes what was tested, so that a later `analyze` can tell what has been edited since.
    pub fn save_snapshot(&self, spectrum: &Spectrum) -> Result<()> {
        let sources = Sources::new(self.repository(), &self.build_root);
        Snapshot::save(self.out(), spectrum, &sources, self.checkout.as_ref())
    }

    /// Writes and prints reports that say why there is nothing to rank.
    pub fn report_nothing(&self, why: &str, notices: Vec<String>) -> Result<()> {
        self.publish(Report::inconclusive(why, notices).made_by(self.engine.names, self.commit()))
    }

    fn shown(&self) -> usize {
        (self.options.top.or(self.config.top)).map_or(SHOWN_LINES, usize::from)
    }

    fn commit(&self) -> Option<String> {
        self.checkout.as_ref()?.id_of("HEAD").ok()
    }

    /// The old and new text of the change under test.
    pub fn versions(&self, subject: &Subject) -> Result<Versions> {
        let read = |change| Versions::of(change, self.checkout.as_ref(), self.repository());
        subject
            .change
            .as_ref()
            .map_or(Ok(Versions::default()), read)
    }

    pub fn repository(&self) -> &Path {
        self.checkout
            .as_ref()
            .map_or(&self.build_root, Checkout::root)
    }

    fn change(
        &self,
        tested: &str,
        spectrum: &Spectrum,
        sources: &Sources,
    ) -> Result<Change, String> {
        match (&self.diff, &self.checkout) {
            _ if self.options.no_diff => Err("--no-diff was given".to_owned()),
            (Some(change), _) if change.files.is_empty() => Err("the diff is empty".to_owned()),
            (Some(change), _) if !change.concerns(&spectrum.program, sources) => Err(format!(
                "the diff names no file of this project, but {}",
                crate::text::one_line(&change.files[0].path, 200)
            )),
            (Some(diff), _) => Ok(diff.clone()),
            (None, None) => Err(Checkout::why_missing(&self.build_root)),
            // The change is a help, so a repository that cannot be read still gets its report.
            (None, Some(checkout)) => {
                (checkout.change(self.options.base.as_deref(), tested, sources))
                    .unwrap_or_else(|error| Err(format!("git cannot show it ({error})")))
            }
        }
    }

    /// Shows the guess while it is being checked. The files stand in case this process is killed.
    pub fn preview(&self, report: &Report) -> Result<()> {
        // An error will come again with the final report, and is shown then.
        self.out.write(report).ok();
        match self.options.format {
            Format::Text => self.print(|paths, out| terminal::write_guess(report, paths, out)),
            _ => Ok(()),
        }
    }

    /// Writes every report into the out folder, over those of the preview, and prints the summary.
    fn publish(&self, mut report: Report) -> Result<()> {
        // The summary is worth printing even if the disk is full.
        let written = (self.out.write_patches(&mut report)).and(self.out.write(&report));
        let printed = match self.options.format {
            Format::Text => self.print(|paths, out| terminal::write(&report, paths, out)),
            Format::Brief => self.print(|paths, out| brief::write(&report, paths, out)),
            Format::Json => {
                let mut json = Vec::new();
                folder::write_json(&report, &mut json)?;
                unless_closed(std::io::stdout().write_all(&json))
            }
        };
        for renaming in self.out.renamings() {
            anstream::eprintln!("Note: {}", crate::text::inert(&renaming));
        }
        printed.and(written)
    }

    fn print(&self, render: impl Fn(&Paths, &mut dyn Write) -> std::io::Result<()>) -> Result<()> {
        let absolute = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let html = self.out.path_of(folder::HTML).map(|html| absolute(&html));
        let paths = Paths {
            repository: self.repository(),
            out: &absolute(self.out()),
            html: html.as_deref(),
            current: &dunce::canonicalize(".")?,
        };
        let mut text = Vec::new();
        render(&paths, &mut text)?;
        unless_closed(anstream::stdout().write_all(&text))
    }
}

/// A reader such as `head` may close the pipe once it has enough.
fn unless_closed(printed: std::io::Result<()>) -> Result<()> {
    match printed {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
