//! `faultline init`.

use std::num::NonZeroU8;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use crate::init::{self, Effect, Mode, Project};
use crate::text;

/// Set up lasting integration: in the build, on GitHub or in a git hook
///
/// It says what it wrote, keeps what you had, and is safe to repeat.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    integration: Integration,

    /// Take out what `init` wrote
    #[arg(long, global = true)]
    undo: bool,

    /// Say what would change, and change nothing
    #[arg(long, global = true)]
    dry_run: bool,

    /// Replace or remove a file of faultline's even if it was edited
    #[arg(long, global = true)]
    force: bool,
}

#[derive(clap::Subcommand)]
enum Integration {
    /// Make plain `mvn test` record, and print the suspects when tests fail
    Maven,
    /// Make plain `gradle test` record, and print the suspects when tests fail
    Gradle,
    /// Write a GitHub Actions workflow that reports on pull requests
    Github {
        /// Where the Action is: OWNER/REPOSITORY@REF, or ./FOLDER for a copy in this repository
        #[arg(long, value_name = "REFERENCE")]
        action: Option<String>,

        /// Split the tests over this many jobs, with a last job that analyses them all
        #[arg(long, value_name = "N")]
        shards: Option<NonZeroU8>,

        /// The test command [default: the build's usual one]
        #[arg(last = true)]
        command: Vec<String>,
    },
    /// Write a git pre-push hook that runs the tests
    Hook {
        /// The test command [default: the build's usual one]
        #[arg(last = true)]
        command: Vec<String>,
    },
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let here = dunce::canonicalize(".")?;
    let plan = match args.integration {
        Integration::Maven => init::maven::plan(&here),
        Integration::Gradle => init::gradle::plan(&here),
        Integration::Github {
            action,
            shards,
            command,
        } => init::github::plan(&Project::find(&here, &command)?, action, shards),
        Integration::Hook { command } => init::hook::plan(&Project::find(&here, &command)?),
    }?;
    let mode = Mode {
        undo: args.undo,
        force: args.force,
        dry_run: args.dry_run,
    };
    let mut effects = Vec::new();
    init::carry_out(&plan.steps, mode, |path, effect| {
        effects.push(effect);
        if let Some(line) = describe(path.strip_prefix(&here).unwrap_or(path), effect, mode) {
            anstream::println!("{}", text::inert(&line));
        }
    })?;
    if mode.undo
        && effects
            .iter()
            .all(|effect| matches!(effect, Effect::Absent | Effect::Unchanged))
    {
        anstream::println!("There is nothing to undo.");
    } else if !mode.undo && !mode.dry_run && !effects.contains(&Effect::Kept) {
        anstream::println!(
            "{}\nTo take it out again, repeat this command with --undo.",
            text::inert(&plan.next)
        );
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(path: &Path, effect: Effect, mode: Mode) -> Option<String> {
    let path = path.display();
    let (did, would) = match effect {
        Effect::Created => ("Wrote", "write"),
        Effect::Changed if mode.undo => (
            "Took faultline's lines out of",
            "take faultline's lines out of",
        ),
        Effect::Changed => ("Updated", "update"),
        Effect::Removed => ("Removed", "remove"),
        Effect::Unchanged if !mode.undo => return Some(format!("{path} is up to date.")),
        Effect::Unchanged | Effect::Absent => return None,
        Effect::Kept => {
            let verb = if mode.undo { "remove" } else { "replace" };
            return Some(format!(
                "Kept {path}, which differs from what faultline would write. Add --force to {verb} it."
            ));
        }
    };
    Some(match mode.dry_run {
        true => format!("Would {would} {path}"),
        false => format!("{did} {path}"),
    })
}
