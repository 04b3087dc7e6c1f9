//! Writes one run as each tool would.

use serde_json::json;

pub const SOURCES: [&str; 2] = ["Cart", "Tax"];
pub const LINES: usize = 4;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub failed: bool,
    /// Per source, the count of each line from 1.
    pub counts: [[u64; LINES]; 2],
}

pub type Files = Vec<(String, String)>;

pub struct Format {
    pub name: &'static str,
    pub has_counts: bool,
    pub write: fn(&[Case]) -> Files,
}

pub const FORMATS: [Format; 7] = [
    Format {
        name: "gzoltar",
        has_counts: false,
        write: gzoltar,
    },
    Format {
        name: "teamscale",
        has_counts: false,
        write: teamscale,
    },
    Format {
        name: "lcov",
        has_counts: true,
        write: lcov,
    },
    Format {
        name: "gcov",
        has_counts: true,
        write: |cases| one_each(cases, "gcov.json", gcov),
    },
    Format {
        name: "jacoco",
        has_counts: false,
        write: |cases| one_each(cases, "xml", jacoco),
    },
    Format {
        name: "cobertura",
        has_counts: true,
        write: |cases| one_each(cases, "xml", cobertura),
    },
    Format {
        name: "clover",
        has_counts: true,
        write: |cases| one_each(cases, "xml", clover),
    },
];

pub fn example() -> Vec<Case> {
    let case = |name: &str, failed, counts| Case {
        name: name.to_owned(),
        failed,
        counts,
    };
    vec![
        case("größe", true, [[1, 3_000_000_000, 0, 0], [0, 0, 0, 2]]),
        case("empty", false, [[1, 0, 1, 0], [0; 4]]),
    ]
}

/// What [`super::described`] should make of the cases.
pub fn expected(cases: &[Case], has_counts: bool) -> Vec<String> {
    let describe = |case: &Case| {
        let line = |source: &str, number, count: u64| match count {
            0 => String::new(),
            _ => format!(
                " shop/{source}.java:{number}*{}",
                if has_counts { count } else { 1 }
            ),
        };
        let outcome = if case.failed { "Failed" } else { "Passed" };
        format!(
            "shop.CartTest.{} {outcome}{}",
            case.name,
            case.sections(line, |_, lines| lines)
        )
    };
    cases.iter().map(describe).collect()
}

impl Case {
    fn sections(
        &self,
        line: impl Fn(&str, usize, u64) -> String,
        wrap: impl Fn(&str, String) -> String,
    ) -> String {
        let section = |(source, counts): (&str, [u64; LINES])| {
            wrap(
                source,
                (1..)
                    .zip(counts)
                    .map(|(number, count)| line(source, number, count))
                    .collect(),
            )
        };
        SOURCES.into_iter().zip(self.counts).map(section).collect()
    }
}

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

fn results(cases: &[Case]) -> (String, String) {
    let element = |case: &Case| {
        let failure = if case.failed {
            "<failure>no</failure>"
        } else {
            ""
        };
        format!(
            "<testcase classname=\"shop.CartTest\" name=\"{}\">{failure}</testcase>\n",
            case.name
        )
    };
    let elements: String = cases.iter().map(element).collect();
    (
        "results.xml".into(),
        format!("{DECLARATION}<testsuite>\n{elements}</testsuite>\n"),
    )
}

fn one_each(cases: &[Case], ending: &str, write: fn(&Case) -> String) -> Files {
    let files = cases
        .iter()
        .map(|case| (format!("coverage/{}.{ending}", case.name), write(case)));
    files.chain([results(cases)]).collect()
}

fn gzoltar(cases: &[Case]) -> Files {
    let (mut matrix, mut tests) = (
        String::new(),
        "name,outcome,runtime,stacktrace\n".to_owned(),
    );
    for case in cases {
        matrix += &case.sections(|_, _, count| format!("{} ", count.min(1)), |_, cells| cells);
        matrix += if case.failed { "-\n" } else { "+\n" };
        tests += &format!(
            "shop.CartTest#{},{},10,\n",
            case.name,
            if case.failed { "FAIL" } else { "PASS" }
        );
    }
    let column = |source: &str, number, _| format!("shop${source}#total(int,int):{number}\n");
    let spectra = format!("name\n{}", cases[0].sections(column, |_, columns| columns));
    vec![
        ("matrix.txt".into(), matrix),
        ("spectra.csv".into(), spectra),
        ("tests.csv".into(), tests),
    ]
}

fn teamscale(cases: &[Case]) -> Files {
    let test = |case: &Case| {
        let files = SOURCES.iter().zip(case.counts).map(|(source, counts)| {
            let ran = (1..).zip(counts).filter(|line| line.1 > 0).map(|line: (u32, _)| line.0.to_string());
            json!({"fileName": format!("{source}.java"), "coveredLines": ran.collect::<Vec<_>>().join(",")})
        });
        json!({
            "uniformPath": format!("shop/CartTest/{}", case.name),
            "result": if case.failed { "FAILURE" } else { "PASSED" },
            "paths": [{"path": "shop", "files": files.collect::<Vec<_>>()}],
        })
    };
    let tests: Vec<_> = cases.iter().map(test).collect();
    vec![(
        "testwise.json".into(),
        format!("{:#}", json!({"tests": tests})),
    )]
}

fn lcov(cases: &[Case]) -> Files {
    let test = |case: &Case| {
        let section =
            |source: &str, lines| format!("SF:.\\shop\\{source}.java\n{lines}end_of_record\n");
        let sections = case.sections(|_, number, count| format!("DA:{number},{count}\n"), section);
        format!("TN:shop_CartTest_{}\n{sections}", case.name)
    };
    vec![
        ("tests.info".into(), cases.iter().map(test).collect()),
        results(cases),
    ]
}

fn gcov(case: &Case) -> String {
    // Each line comes twice, as a template's does.
    let line = |_: &str, number, count: u64| {
        let record = |count| json!({"line_number": number, "count": count});
        format!("{},{},", record(count / 2), record(count - count / 2))
    };
    case.sections(line, |source, lines| {
        let file = format!(r#"{{"file":"shop/{source}.java","lines":[{}]}}"#, lines.trim_end_matches(','));
        format!("{{\"gcc_version\":\"12\",\"current_working_directory\":\"/work\",\"files\":[{file}]}}\n")
    })
}

fn jacoco(case: &Case) -> String {
    let files = case.sections(
        |_, number, count| format!("<line nr=\"{number}\" mi=\"1\" ci=\"{}\"/>\n", count.min(7)),
        |source, lines| format!("<sourcefile name=\"{source}.java\">{lines}</sourcefile>"),
    );
    format!(
        "{DECLARATION}<!DOCTYPE report PUBLIC \"-//JACOCO//DTD Report 1.1//EN\" \"report.dtd\"><report name=\"shop\"><package name=\"shop\">{files}</package></report>"
    )
}

fn cobertura(case: &Case) -> String {
    let classes = case.sections(
        |_, number, count| format!("<line number=\"{number}\" hits=\"{count}\"/>\n"),
        |source, lines| format!("<class filename=\"shop\\{source}.java\"><methods><method name=\"total\"><lines>{lines}</lines></method></methods><lines>{lines}</lines></class>"),
    );
    format!(
        "{DECLARATION}<coverage><sources><source>C:\\work</source></sources><packages><package><classes>{classes}</classes></package></packages></coverage>"
    )
}

fn clover(case: &Case) -> String {
    let files = case.sections(
        |_, number, count| format!("<line num=\"{number}\" type=\"stmt\" count=\"{count}\"/><line num=\"{number}\" type=\"cond\" truecount=\"{count}\" falsecount=\"0\"/>\n"),
        |source, lines| format!("<file name=\"{source}.java\" path=\"C:\\work\\shop\\{source}.java\">{lines}</file>"),
    );
    let tests = "<testproject><file name=\"CartTest.java\"><line num=\"1\" count=\"1\"/></file></testproject>";
    format!(
        "{DECLARATION}<coverage clover=\"4\"><project><package name=\"shop\">{files}</package></project>{tests}</coverage>"
    )
}
