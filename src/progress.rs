//! Progress on standard error, drawn only on a terminal and gone when the work ends.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// For work of `steps` known steps.
pub fn bar(message: &str, steps: usize) -> ProgressBar {
    let bar = ProgressBar::new(steps as u64);
    styled(bar, message, "{msg} {bar:30} {pos}/{len}, {eta} left")
}

/// For work of unknown length.
pub fn spinner(message: &str) -> ProgressBar {
    let spinner = styled(ProgressBar::new_spinner(), message, "{spinner} {msg}");
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(120));
    }
    spinner
}

fn styled(bar: ProgressBar, message: &str, template: &str) -> ProgressBar {
    bar.with_style(ProgressStyle::with_template(template).expect("the template is a literal"))
        .with_message(message.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
