//! Searches folders, and tells each file's format from its content.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::gzoltar;
use crate::build;
use crate::formats::xml::Xml;
use crate::formats::{input, junit, spectrum_file};
use crate::{record, text};

const HEAD_BYTES: u64 = 8 << 10;
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
const JACOCO_EXEC_MAGIC: [u8; 3] = [0x01, 0xc0, 0xc0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Recording,
    Spectrum,
    GzoltarMatrix,
    GzoltarSpectra,
    GzoltarTests,
    Teamscale,
    CoveragePy,
    Lcov,
    Gcov,
    Jacoco,
    Cobertura,
    Clover,
    Junit,
    JacocoExec,
    OwnReport,
    Unknown,
}

pub struct Found {
    pub path: PathBuf,
    pub kind: FileKind,
}

/// The files of a known format at `path`, in the order of their names. What cannot be opened joins `problems`.
pub fn search(path: &Path, problems: &mut Vec<String>) -> Result<Vec<Found>> {
    let cannot_read = |path: &Path| format!("cannot read {}", path.display());
    let entry = path.metadata().with_context(|| cannot_read(path))?;
    ensure!(
        entry.is_dir() || entry.is_file(),
        "cannot read {}: it is neither a file nor a folder (save it to a file first)",
        path.display()
    );
    let mut files = Vec::new();
    for entry in WalkDir::new(path)
        .into_iter()
        .filter_entry(is_worth_opening)
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(entry) if entry.path_is_symlink() && entry.path().is_file() => {
                files.push(entry.into_path())
            }
            Ok(_) => {}
            Err(error) => problems.push(format!("{}: {error}", cannot_read(path))),
        }
    }
    files.sort();
    let kinds: Vec<_> = files.par_iter().map(|file| kind_of(file)).collect();
    let mut found = Vec::new();
    for (file, kind) in files.into_iter().zip(kinds) {
        match kind {
            Ok(FileKind::Unknown) if entry.is_file() => problems.push(format!(
                "{}: {}",
                cannot_read(&file),
                match entry.len() {
                    0 => "it is empty",
                    _ => "it is in no format that faultline reads (see docs/imports.md)",
                }
            )),
            Ok(FileKind::Unknown) => {}
            Ok(kind) => found.push(Found { path: file, kind }),
            Err(error) => problems.push(format!("{}: {error:#}", cannot_read(&file))),
        }
    }
    Ok(found)
}

/// Sources, fixtures and their compiled copies are no results, whatever they hold.
fn is_worth_opening(entry: &DirEntry) -> bool {
    const NEVER_RESULTS: [&str; 16] = [
        "class", "jar", "war", "java", "kt", "groovy", "html", "css", "js", "png", "gif", "svg",
        "o", "md", "diff", "py",
    ];
    if entry.depth() == 0 {
        return true;
    }
    let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
    if !entry.file_type().is_dir() {
        let ending = path.extension().unwrap_or_default();
        // `.faultline-*` is a file that is still being written.
        return !(name.starts_with(".faultline-")
            || name.starts_with("._")
            || NEVER_RESULTS.iter().any(|never| ending == *never));
    }
    let is_in = |folder| path.parent().is_some_and(|parent| parent.ends_with(folder));
    match &*name {
        ".git" | ".gradle" | ".m2" | ".idea" | ".venv" | "node_modules" => false,
        "classes" | "test-classes" | "resources" => !(is_in("target") || is_in("build")),
        "src" => !build::module_files(&path.with_file_name("")).any(|file| file.exists()),
        _ => true,
    }
}

pub fn kind_of(path: &Path) -> Result<FileKind> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // A corpus entry's answer is for `train` and `eval` alone.
    if name == "truth.json" {
        return Ok(FileKind::Unknown);
    }
    let mut head = Vec::with_capacity(HEAD_BYTES as usize);
    input::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    if record::is_recording(path, &head) {
        return Ok(FileKind::Recording);
    }
    if head.starts_with(&JACOCO_EXEC_MAGIC) {
        return Ok(FileKind::JacocoExec);
    }
    let by_content = if head.starts_with(&ZSTD_MAGIC) {
        head.clear();
        let unpacked = zstd::Decoder::with_buffer(input::open(path)?)?;
        let is_whole = unpacked.take(HEAD_BYTES).read_to_end(&mut head).is_ok();
        // A packed spectrum that is cut off in its first block shows nothing of its content.
        match !is_whole || kind_of_json(&text::decode(&head)) == FileKind::Spectrum {
            true => FileKind::Spectrum,
            false => FileKind::Unknown,
        }
    } else {
        match text::decode(&head).trim_start() {
            json if json.starts_with('{') => kind_of_json(json),
            xml if xml.starts_with('<') => match Xml::parse(input::open(path)?, kind_of_xml) {
                Ok(kind) => return Ok(kind),
                Err(error)
                    if ["<testsuite", "<report", "<coverage", "DOCTYPE testsuite"]
                        .iter()
                        .any(|root| xml.contains(root)) =>
                {
                    return Err(error);
                }
                Err(_) => FileKind::Unknown,
            },
            text => kind_of_text(text),
        }
    };
    // A file that is too damaged to show its format should still be named as damaged.
    Ok(match by_content {
        FileKind::Unknown if name.contains(".spectrum.jsonl") => FileKind::Spectrum,
        FileKind::Unknown if name.starts_with("TEST-") && name.ends_with(".xml") => FileKind::Junit,
        FileKind::Unknown if name.contains(".gcov.json") => FileKind::Gcov,
        FileKind::Unknown
            if name == "matrix.txt" && path.with_file_name("spectra.csv").exists() =>
        {
            FileKind::GzoltarMatrix
        }
        kind => kind,
    })
}

fn kind_of_json(head: &str) -> FileKind {
    let has = |key: &str| head.contains(&format!("\"{key}\""));
    if has(spectrum_file::FORMAT) {
        FileKind::Spectrum
    } else if has("uniformPath") || has("coveredLines") {
        FileKind::Teamscale
    } else if has("gcc_version") || has("unexecuted_block") || has("blocks_executed") {
        FileKind::Gcov
    } else if has("show_contexts") || has("executed_lines") {
        FileKind::CoveragePy
    } else if has("headline") && has("ranker") {
        FileKind::OwnReport
    } else {
        FileKind::Unknown
    }
}

fn kind_of_xml(xml: &mut Xml) -> Result<FileKind> {
    if junit::is_root(xml.name()) {
        return Ok(if junit::is_ours(xml)? {
            FileKind::OwnReport
        } else {
            FileKind::Junit
        });
    }
    let root = xml.name().to_vec();
    if !matches!(&*root, b"report" | b"coverage") || !xml.next_within(1)? {
        return Ok(FileKind::Unknown);
    }
    Ok(match (&*root, xml.name()) {
        (b"report", b"sessioninfo" | b"group" | b"package") => FileKind::Jacoco,
        (b"coverage", b"project" | b"testproject") => FileKind::Clover,
        (b"coverage", b"sources" | b"packages") => FileKind::Cobertura,
        _ => FileKind::Unknown,
    })
}

fn kind_of_text(head: &str) -> FileKind {
    let mut lines =
        (head.lines().map(str::trim)).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let first = lines.next().unwrap_or_default();
    if first.starts_with("TN:") || first.starts_with("SF:") {
        return FileKind::Lcov;
    }
    gzoltar::kind_of(first, lines.next().unwrap_or_default())
}
