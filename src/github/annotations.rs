//! Workflow commands, which need no token and so work for forks too.

use super::Run;
use crate::repo::Checkout;
use crate::report::{Finding, Place, Report};
use crate::text;

/// GitHub shows ten of each level for the whole Action, and one notice is kept for trouble with the comment.
const MAX_ANNOTATIONS: usize = 9;
/// GitHub cuts a message at 4,096 characters.
const MAX_MESSAGE: usize = 3000;
const MAX_SENTENCE: usize = 900;

/// A command for each place of a finding, or for the finding itself where it blames no line. Each finding's best comes first.
pub fn for_findings(report: &Report, run: &Run) -> Vec<String> {
    let checkout = Checkout::discover(".".as_ref());
    // A tested merge commit can number a line otherwise than the branch that GitHub shows annotations on.
    let shown_at = |place: &Place, line: u32| {
        let (tested, head) = (report.commit.as_ref()?, run.pull_request_head.as_ref()?);
        checkout.as_ref()?.line_in(tested, head, &place.file, line)
    };
    let annotate = |(_, finding, place): (usize, &Finding, Option<&Place>)| {
        // A ranked line is a guess even where the finding is proved.
        let title = match place.and_then(Place::figure) {
            Some(figure) => format!("faultline: guess ({figure})"),
            None => format!("faultline: {}", finding.certainty.label().to_lowercase()),
        };
        let message = message(report, finding, place);
        let Some(place) = place else {
            return command("notice", &[("title", &title)], &message);
        };
        let (first, last) = match place.is_diff {
            true => (place.line, place.end.unwrap_or(place.line)),
            false => (place.focus, place.focus),
        };
        let [first, last] = [first, last].map(|it| shown_at(place, it).unwrap_or(it).to_string());
        // The compiler's warnings, which setup-java annotates, come first and often use up all ten.
        let level = if place.is_prime { "error" } else { "notice" };
        let properties = [
            ("file", &*place.file),
            ("line", &first),
            ("endLine", &last),
            ("title", &title),
        ];
        command(level, &properties, &message)
    };
    let mut wanted = Vec::new();
    for finding in &report.findings {
        let mut places = finding.places.iter().filter(|place| place.in_repository);
        wanted.push((0, finding, places.next()));
        wanted.extend(
            places
                .zip(1..)
                .map(|(place, position)| (position, finding, Some(place))),
        );
    }
    wanted.sort_by_key(|it| it.0);
    wanted
        .into_iter()
        .take(MAX_ANNOTATIONS)
        .map(annotate)
        .collect()
}

fn message(report: &Report, finding: &Finding, place: Option<&Place>) -> String {
    let failure = report
        .first_test(finding)
        .and_then(|test| test.failure_in_one_line());
    let sentences = finding.sentences(place).into_iter().chain(failure);
    let sentences: Vec<_> = sentences
        .map(|it| text::one_line(&it, MAX_SENTENCE))
        .collect();
    text::shortened(&sentences.join("\n"), MAX_MESSAGE)
}

/// A `notice` or `warning` about the run itself.
pub fn remark(level: &str, message: &str) -> String {
    command(level, &[("title", "faultline")], message)
}

fn command(level: &str, properties: &[(&str, &str)], message: &str) -> String {
    let escape = |text: &str| text::inert(text).replace('%', "%25").replace('\n', "%0A");
    let property = |(name, value): &(&str, &str)| {
        format!(
            "{name}={}",
            escape(value).replace(':', "%3A").replace(',', "%2C")
        )
    };
    let properties: Vec<_> = properties.iter().map(property).collect();
    format!("::{level} {}::{}", properties.join(","), escape(message))
}
