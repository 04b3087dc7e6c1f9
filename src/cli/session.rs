//! What `run` and `analyze` share: settings in, reports out.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::options::{Format, ReportOptions};
use crate::config::Config;
use crate::data::{Change, Spectrum};
use crate::locate::{self, Analysis, Choices, Engine, Setting};
use crate::progress;
use crate::repo::{Checkout, Snapshot, Sources};
use crate::report::folder::{self, Folder};
use crate::report::{Report, Status, terminal};

const SHOWN_LINES: usize = 5;

pub struct Session {
    pub config: Config,
    options: ReportOptions,
    engine: Engine,
    out: Folder,
    build_root: PathBuf,
    checkout: Option<Checkout>,
    /// What `--diff` names.
    diff: Option<(Change, String)>,
}

/// How the build ended, for a report that must not call a broken build green.
pub enum Build {
    Succeeded,
    Failed,
    Unknown,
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
                "cannot use --base: {} is in no git repository",
                build_root.display()
            );
            checkout
                .iter()
                .try_for_each(|checkout| checkout.check_base(base))?;
        }
        let read_diff = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().display();
            let root = checkout.as_ref().map_or(&*build_root, Checkout::root);
            Change::read_for(path, &Sources::new(root, &build_root))
                .map(|change| (change, format!("in {name}")))
        };
        Ok(Self {
            engine: Engine::new(Choices {
                ranker: options.ranker.or(config.ranker),
                detector: options.detector.or(config.detector),
                cc: options.cc.or(config.cc),
                model: options.model.clone().or(config.model.clone()),
                papers: options.papers.clone(),
            })?,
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

    /// Analyses, writes every report and prints the summary. Without a failing test it reads no coverage.
    /// `snapshot` is of the checkout as it was tested.
    pub fn report(
        &self,
        mut spectrum: Spectrum,
        build: Build,
        mut snapshot: Snapshot,
    ) -> Result<()> {
        let mut sources = Sources::new(self.repository(), &self.build_root);
        self.config.narrow(&mut spectrum, &sources);
        let report = locate::outcomes(&spectrum, &self.config, matches!(build, Build::Failed));
        let mut report = self.described(report);
        if report.status != Status::Red {
            return self.publish(&report, None);
        }
        let spinner = progress::spinner("Ranking lines");
        snapshot.restore(&spectrum, &mut sources, self.checkout.as_ref());
        report.commit = snapshot.commit.or(report.commit);
        let tested = report.commit.as_deref().unwrap_or("HEAD");
        let change = self.change(tested, &spectrum, &sources);
        let top = self.options.top.or(self.config.top);
        let setting = Setting {
            config: &self.config,
            sources: &sources,
            change: &change,
            shown: top.map_or(SHOWN_LINES, usize::from),
        };
        let analysis = locate::analyze(&spectrum, report, &self.engine, &setting)?;
        drop(spinner);
        self.publish(&analysis.report, Some(&analysis))?;
        // The process ends next, which frees a large spectrum faster than dropping it does.
        std::mem::forget(spectrum);
        Ok(())
    }

    /// Notes what was tested, so that a later `analyze` can tell what has been edited since.
    pub fn save_snapshot(&self, spectrum: &Spectrum) -> Result<()> {
        let sources = Sources::new(self.repository(), &self.build_root);
        Snapshot::save(self.out(), spectrum, &sources, self.checkout.as_ref())
    }

    /// Writes and prints reports that say why there is nothing to rank.
    pub fn report_nothing(&self, why: &str, notices: Vec<String>) -> Result<()> {
        self.publish(&self.described(Report::inconclusive(why, notices)), None)
    }

    fn described(&self, report: Report) -> Report {
        Report {
            ranker: self.engine.ranker,
            detector: self.engine.detector,
            cc: self.engine.cc,
            commit: self
                .checkout
                .as_ref()
                .and_then(|git| git.id_of("HEAD").ok()),
            ..report
        }
    }

    fn repository(&self) -> &Path {
        self.checkout
            .as_ref()
            .map_or(&self.build_root, Checkout::root)
    }

    fn change(
        &self,
        tested: &str,
        spectrum: &Spectrum,
        sources: &Sources,
    ) -> Result<(Change, String), String> {
        match (&self.diff, &self.checkout) {
            _ if self.options.no_diff => Err("--no-diff was given".to_owned()),
            (Some((change, _)), _) if change.files.is_empty() => {
                Err("the diff is empty".to_owned())
            }
            (Some((change, _)), _) if !change.concerns(&spectrum.program, sources) => Err(format!(
                "the diff names no file of this project, but {}",
                crate::text::one_line(&change.files[0].path, 200)
            )),
            (Some(diff), _) => Ok(diff.clone()),
            (None, None) => Err("this is not a git repository".to_owned()),
            // The change is a help, so a repository that cannot be read still gets its report.
            (None, Some(checkout)) => {
                (checkout.change(self.options.base.as_deref(), tested, sources))
                    .unwrap_or_else(|error| Err(format!("git cannot show it ({error})")))
            }
        }
    }

    fn publish(&self, report: &Report, analysis: Option<&Analysis>) -> Result<()> {
        // The summary is worth printing even if the disk is full.
        let written = self.out.write(report, analysis);
        let mut text = Vec::new();
        let printed = match self.options.format {
            Format::Json => {
                folder::write_json(report, &mut text)?;
                std::io::stdout().write_all(&text)
            }
            Format::Text => {
                let html = self.out.path_of(folder::HTML);
                let places = terminal::Places {
                    repository: self.repository(),
                    html: html.as_deref(),
                    current: &dunce::canonicalize(".")?,
                };
                terminal::write(report, &places, &mut text)?;
                anstream::stdout().write_all(&text)
            }
        };
        for renaming in self.out.renamings() {
            anstream::eprintln!("Note: {}", crate::text::inert(&renaming));
        }
        match printed {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => written,
        }
    }
}
