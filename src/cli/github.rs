//! `faultline github`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::build::default_out;
use crate::github::comment::{Comment, Posted};
use crate::github::{Run, annotations};
use crate::report::markdown::{self, Placement};
use crate::report::{self, Report, Status, folder};
use crate::{secrets, text};

/// Publish a report from a GitHub Actions step: summary, annotations and pull-request comment
///
/// The Action calls this. It reads GitHub's own variables, and the token from GITHUB_TOKEN.
/// A comment that cannot be written is no error.
#[derive(clap::Args)]
pub struct Args {
    /// A report.json, or the folder that holds it [default: the last run here]
    #[arg(value_name = "PATH")]
    report: Option<PathBuf>,

    /// Tells this report's comment from others of the same job
    #[arg(long)]
    name: Option<String>,

    /// The job's matrix values, from `toJSON(matrix)`, so that each job has a comment of its own
    #[arg(long, value_name = "JSON", value_parser = |json: &str| serde_json::from_str::<Value>(json))]
    matrix: Option<Value>,

    /// The job's `job.check_run_id`, so that two calls of a reusable workflow never overwrite each other's comment
    #[arg(long, value_name = "ID")]
    check_run: Option<u64>,

    /// The full name of a reusable workflow's job, such as `jdk17 / test`
    #[arg(long, value_name = "NAME")]
    job_name: Option<String>,

    /// Only set the output `job-name`
    #[arg(long, hide = true, requires = "check_run")]
    look_up_job: bool,

    /// The pull request to comment on [default: the one that started the run]
    #[arg(long, value_name = "NUMBER")]
    pull_request: Option<u64>,

    /// Where the full report can be downloaded
    #[arg(long, value_name = "URL")]
    report_url: Option<String>,

    /// The build failed, so a report without a failing test is not green
    #[arg(long)]
    build_failed: bool,

    /// Say that this run has no report, in place of an earlier run's comment
    #[arg(long, conflicts_with = "report")]
    no_report: bool,

    /// Leave the pull request's comments alone
    #[arg(long)]
    no_comment: bool,

    /// Annotate no lines
    #[arg(long)]
    no_annotations: bool,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let run = Run::from_environment();
    if let Some(check_run) = args.check_run.filter(|_| args.look_up_job) {
        return look_up_job(&run, check_run);
    }
    let report = args.report()?;
    let job = secrets::mask(&args.job_title(&run)).into_owned();
    let log = run
        .page(&format!("actions/runs/{}", run.id))
        .filter(|_| run.id > 0);
    let links = [("Full report", args.report_url.clone()), ("Run", log)];
    let placement = Placement {
        files_url: (report.commit.as_ref()).and_then(|commit| run.page(&format!("blob/{commit}"))),
        links: links
            .into_iter()
            .filter_map(|(title, url)| Some((title, url?)))
            .collect(),
        job: (!job.is_empty()).then(|| job.clone()),
    };
    let markdown = markdown::render(&report, &placement);
    if !args.no_annotations {
        annotations::for_findings(&report, &run)
            .iter()
            .for_each(|command| anstream::println!("{command}"));
    }
    run.summarize(&markdown)?;
    run.set_output(
        "status",
        serde_json::to_value(report.status)?
            .as_str()
            .unwrap_or_default(),
    )?;
    run.set_output("failed", &report.totals.failed.to_string())?;
    run.set_output("cc", &report.totals.cc.to_string())?;
    run.set_output(
        "suspect",
        &report
            .findings
            .iter()
            .find_map(|finding| finding.places.first())
            .map(|place| place.location())
            .unwrap_or_default(),
    )?;

    if let Some(pull_request) = args
        .pull_request
        .or(run.pull_request)
        .filter(|_| !args.no_comment)
    {
        let comment = Comment {
            identity: &serde_json::to_string(&(
                &run.workflow,
                args.job_name.as_ref().unwrap_or(&run.job),
                &args.name,
                args.matrix.unwrap_or_default(),
            ))?,
            check_run: args.check_run,
            markdown: &markdown,
            is_news: report.status == Status::Red,
        };
        tell(comment.post(&run, pull_request), comment.is_news, &run)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn look_up_job(run: &Run, check_run: u64) -> Result<ExitCode> {
    match run.job_name(check_run) {
        Some(name) => run.set_output("job-name", &name)?,
        None => anstream::println!(
            "GitHub did not say which call of this reusable workflow this is. \
             If there are several, give the job `actions: read`, or give each call its own `name`."
        ),
    }
    Ok(ExitCode::SUCCESS)
}

fn tell(posted: Posted, is_news: bool, run: &Run) -> Result<()> {
    let (level, why) = match posted {
        Posted::At(url) => {
            anstream::println!("Commented at {}", text::inert(&text::one_line(&url, 500)));
            return run.set_output("comment-url", &url);
        }
        Posted::Needless => return Ok(()),
        Posted::NoToken | Posted::ReadOnly if !is_news => return Ok(()),
        Posted::NoToken => ("notice", "GITHUB_TOKEN is not set".to_owned()),
        Posted::ReadOnly => (
            "notice",
            "the token is read-only, as it is for forks. Elsewhere, give the job `pull-requests: write`".to_owned(),
        ),
        Posted::Failed(why) => ("warning", why),
    };
    let why = why.trim_end_matches('.');
    let message =
        format!("No comment on the pull request: {why}. The report is in this job's summary.");
    anstream::println!("{}", annotations::remark(level, &message));
    Ok(())
}

impl Args {
    fn report(&self) -> Result<Report> {
        if self.no_report {
            return Ok(Report::inconclusive(
                "This run has no report. The job's log says why.",
                Vec::new(),
            ));
        }
        let path = self
            .report
            .clone()
            .unwrap_or_else(|| default_out(Path::new(".")));
        let path = if path.is_dir() {
            path.join(folder::JSON)
        } else {
            path
        };
        let mut report = read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        report.add_missing_finding();
        // This step may know secrets that the one which wrote the report did not.
        report.mask_secrets();
        if self.build_failed && report.status == Status::Green {
            report.status = Status::Inconclusive;
            report.headline =
                "The build failed, but no recorded test did. The jobs' logs say why.".to_owned();
        }
        Ok(report)
    }

    /// `test (17, ubuntu-latest)`, as GitHub titles a job.
    fn job_title(&self, run: &Run) -> String {
        // A full name has the matrix values in it.
        let values = (self.matrix.iter().filter(|_| self.job_name.is_none()))
            .filter_map(Value::as_object)
            .flat_map(|matrix| matrix.values());
        let values = values.map(|value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        });
        let details: Vec<_> = self.name.iter().cloned().chain(values).collect();
        match (
            self.job_name.as_deref().unwrap_or(&run.job),
            details.join(", "),
        ) {
            ("", details) => details,
            (job, details) if details.is_empty() => job.to_owned(),
            (job, details) => format!("{job} ({details})"),
        }
    }
}

fn read(path: &Path) -> Result<Report> {
    let report: Report = serde_json::from_str(&text::decode(&std::fs::read(path)?))?;
    ensure!(report.version > 0, "it is not a report.json of faultline's");
    ensure!(
        report.version <= report::VERSION,
        "a newer faultline wrote it: upgrade faultline"
    );
    Ok(report)
}
