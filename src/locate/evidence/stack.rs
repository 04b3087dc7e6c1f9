//! Where the stack traces of the failures point.

use rustc_hash::FxHashMap;

use super::Kind::{Methods, Trace as Stack};
use super::scene::Means;
use super::{Scene, Table, nearness};
use crate::data::trace::Trace;

/// Deeper frames add nothing: the trace of a stack overflow starts to repeat long before this many.
const MAX_FRAMES: usize = 64;

pub fn add(scene: &Scene, table: &mut Table) {
    let (case, program) = (scene.case, scene.case.program());
    let mut files: FxHashMap<&str, Vec<&[usize]>> = FxHashMap::default();
    for members in &scene.files.members {
        let path = &program.file_of(case.matrix.lines[members[0]]).path;
        let namesakes = files.entry(crate::text::file_name(path));
        namesakes.or_default().push(members);
    }
    let mut means = Means::new(scene.columns());
    for text in scene
        .witnesses
        .iter()
        .filter_map(|test| test.trace.as_ref())
    {
        let trace = Trace::parse(text);
        // The columns of the frames in production code, innermost first.
        let frames = trace.frames().filter_map(|frame| {
            let (path, number) = (frame.package_path()?, frame.line?);
            let is_it = |members: &&&[usize]| {
                let known = &program.file_of(case.matrix.lines[members[0]]).path;
                crate::text::path_ends_with(known, &path)
            };
            let members = files.get(frame.file?)?.iter().find(is_it)?;
            let found = members.binary_search_by_key(&number, |&c| case.line(c).number);
            Some(members[found.ok()?])
        });
        let frames: Vec<usize> = frames.take(MAX_FRAMES).collect();
        note_trace(scene, &trace, &frames, &mut means);
    }
    let features = [
        ("frame_near_top", Stack.into()),
        ("frame", Stack.into()),
        ("frame_outermost", Stack.into()),
        ("frame_ahead", Stack.into()),
        ("file_near_top", Stack.into()),
        ("method_near_top", Stack | Methods),
        ("method_in_stack", Stack | Methods),
        ("run_assertion", Stack.into()),
        ("run_has_frames", Stack.into()),
        ("run_crash", Stack.into()),
        ("run_compares", Stack.into()),
        ("run_missed_throw", Stack.into()),
    ];
    means.add_to(table, features);
}

fn note_trace(scene: &Scene, trace: &Trace, frames: &[usize], means: &mut Means<12>) {
    let kind = trace.root().map_or("", |root| root.simple_kind());
    let crashes = ["NullPointer", "OutOfBounds", "ClassCast"];
    let is_crash = crashes.iter().any(|crash| kind.contains(crash));
    let message = trace.exceptions.first().map_or("", |first| first.message);
    let message = message.to_lowercase();
    let compares = message.contains("but was");
    let missed_throw = trace.is_assertion()
        && ["exception", "throw"]
            .iter()
            .any(|word| message.contains(word));
    let top = |same: &dyn Fn(usize) -> bool| {
        let depth = frames.iter().position(|&frame| same(frame));
        depth.map_or(0.0, |depth| nearness(depth as f64))
    };
    let (files, methods) = (&scene.files.of, &scene.methods.of);
    for column in 0..scene.columns() {
        let line = top(&|frame| frame == column);
        let method = top(&|frame| methods[frame] == methods[column]);
        let ahead = (frames.iter().enumerate())
            .filter(|&(_, &frame)| frame > column && files[frame] == files[column])
            .map(|(depth, frame)| nearness(depth as f64).sqrt() / (frame - column) as f64);
        let values = [
            line,
            f64::from(line > 0.0),
            f64::from(frames.last() == Some(&column)),
            ahead.fold(0.0, f64::max),
            top(&|frame| files[frame] == files[column]),
            method,
            f64::from(method > 0.0),
            f64::from(trace.is_assertion()),
            f64::from(!frames.is_empty()),
            f64::from(is_crash),
            f64::from(compares),
            f64::from(missed_throw),
        ];
        means.note(column, values);
    }
}
