//! What a failing test did to the world, it does once.

use std::fs;
use std::net::TcpListener;

use super::{AMPLE_BUDGET, Inn, RATES};
use crate::builds::project::{assert_says, printed};

const SECRET: (&str, &str) = ("INN_API_TOKEN", "k8Zq3vTn6WbY1xLp");

#[test]
fn a_rerun_stays_inside_unless_it_is_let_out() {
    let inn = Inn::new();
    inn.project.edit(RATES, "COT = 15", "COT = 51");
    // The system accepts connections for us, so they can be counted afterwards.
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let port = format!("-Dport={}", server.local_addr().unwrap().port());
    let lengths = || {
        ["stream.log", "files.log", "process.log"]
            .map(|name| fs::read(inn.home.join(name)).unwrap().len())
    };

    let mut fenced = inn.command(&AMPLE_BUDGET, &["-Dtest=WorldTest", &port]);
    let output = printed(1, fenced.env(SECRET.0, SECRET.1));
    assert_eq!(lengths(), [1; 3]);
    assert_eq!(server.incoming().map_while(Result::ok).count(), 2);
    assert_eq!(inn.project.read("target/inside.log"), "x");
    assert_says(&output, "--verify all");
    let findings = inn.findings();
    findings.assert_are(&[("staysInside", "change Rates.java:6")]);
    let proved = findings
        .all()
        .iter()
        .filter(|finding| finding["proved"] == true);
    assert_eq!(
        proved
            .flat_map(|finding| findings.names(&finding["tests"]))
            .collect::<Vec<_>>(),
        ["staysInside"]
    );
    for file in fs::read_dir(inn.project.root.join("target/faultline")).unwrap() {
        let stored = fs::read(file.unwrap().path()).unwrap();
        for private in [SECRET.0, SECRET.1, "COUNTS_OF_TEST"] {
            assert!(!String::from_utf8_lossy(&stored).contains(private));
        }
    }

    let let_out = [&["--verify", "all"], &AMPLE_BUDGET[..]].concat();
    printed(1, &mut inn.command(&let_out, &["-Dtest=WorldTest", &port]));
    let findings = inn.findings();
    findings.assert_are(&[("callsAServer", "change Rates.java:6")]);
    assert_eq!(
        findings
            .names(&findings.of("startsAProcess")["tests"])
            .len(),
        6
    );
    assert!(lengths().iter().all(|&length| length > 2));
    inn.project.assert_no_run_is_left();
}
