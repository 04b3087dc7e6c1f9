//! The command line: one file per command.

mod analyze;
mod engine;
mod eval;
mod export;
mod github;
mod init;
pub mod inputs;
pub mod options;
mod plugin;
mod run;
pub mod session;
mod train;
mod verify;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The status for misuse and unreadable input. `run` otherwise passes on the build's.
const MISUSE: u8 = 2;

/// Finds the line that most likely broke a Maven or Gradle build, and the passing tests that ran it by luck.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 110,
    after_help = "Start with:  faultline run -- mvn test"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Analyze(analyze::Args),
    Export(export::Args),
    Init(init::Args),
    Github(github::Args),
    Train(train::Args),
    Eval(eval::Args),
    #[command(hide = true)]
    Plugin(plugin::Args),
}

pub fn main() -> ExitCode {
    let done = match Cli::parse().command {
        Command::Run(args) => run::execute(args),
        Command::Analyze(args) => analyze::execute(args),
        Command::Export(args) => export::execute(args),
        Command::Init(args) => init::execute(args),
        Command::Github(args) => github::execute(args),
        Command::Train(args) => train::execute(args),
        Command::Eval(args) => eval::execute(args),
        Command::Plugin(args) => plugin::execute(args),
    };
    done.unwrap_or_else(|error| {
        print_error(&error);
        ExitCode::from(MISUSE)
    })
}

/// The one place that shows an error. `run` uses it for faults of ours, which must not change the build's status.
pub fn print_error(error: &anyhow::Error) {
    let style = anstyle::AnsiColor::Red.on_default().bold();
    let message = crate::text::inert(&crate::secrets::mask(&format!("{error:#}")));
    // `eprintln!` would panic when standard error is a file that cannot grow.
    writeln!(anstream::stderr(), "{style}faultline:{style:#} {message}").ok();
}
