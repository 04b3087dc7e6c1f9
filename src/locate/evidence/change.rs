//! How the change under test touches each line.

use super::scene::Groups;
use super::{Kinds, Table, log, log_count, nearness};
use crate::data::{Hunk, Line};
use crate::locate::Case;

/// A hunk without code of its own, such as a deletion, is blamed on lines that ran within this many of it.
const REACH: u32 = 8;

#[derive(Clone, Copy, Debug, Default)]
struct Touch {
    /// For a new or edited line, how many lines of its hunk ran.
    edited_with: usize,
    /// How near the line is to a deletion, if it is the last to run before it, and the first after it.
    beside_deletion: [f64; 2],
    /// The same for new text that is not executable, such as the rest of a long statement, or a comment.
    beside_text: [f64; 2],
    /// How near the closest hunk is, in lines that ran.
    near: f64,
}

impl Touch {
    fn is_direct(self) -> bool {
        self.edited_with > 0 || self.beside_deletion != [0.0; 2] || self.beside_text != [0.0; 2]
    }
}

/// What of the change the failing tests ran, per column.
#[derive(Clone, Debug)]
pub struct Touches {
    lines: Vec<Touch>,
    in_file: Vec<bool>,
}

impl Touches {
    /// `None` without a change to any file that a failing test ran.
    pub fn new(case: &Case) -> Option<Self> {
        let (program, columns) = (case.program(), case.matrix.columns());
        let mut lines = vec![Touch::default(); columns];
        let mut in_file = vec![false; columns];
        for members in Groups::new((0..columns).map(|c| case.line(c).file)).members {
            let file = case.line(members[0]).file;
            let Some(changed) = case.changed_file(file) else {
                continue;
            };
            let span = members[0]..members[0] + members.len();
            let ran: Vec<u32> = members.iter().map(|&c| case.line(c).number).collect();
            let executable = &program.lines[program.lines_of(file)];
            in_file[span.clone()].fill(!changed.hunks.is_empty());
            for hunk in &changed.hunks {
                note_hunk(hunk, executable, &ran, &mut lines[span.clone()]);
            }
        }
        in_file.contains(&true).then_some(Self { lines, in_file })
    }

    /// Whether the line is edited, or stands in for a hunk without code.
    pub fn is_direct(&self, column: usize) -> bool {
        self.lines[column].is_direct()
    }

    /// Every feature is 0 for a line in a file that did not change. `faults` is what was believed without the change.
    pub fn table(&self, faults: &[f64]) -> Table {
        let mut table = Table::new(self.lines.len(), Kinds::ALL);
        let line = |c: usize| self.lines[c];
        let direct = |c: usize| f64::from(self.is_direct(c));
        let touched = (0..self.lines.len()).filter(|&c| self.is_direct(c));
        let believed: f64 = touched.clone().map(|c| faults[c]).sum();
        let (size, doubt) = (log_count(touched.count()), -libm::log(believed.max(1e-6)));
        let mut add = |name, value: &dyn Fn(usize) -> f64| table.add(name, Kinds::default(), value);
        add("touched", &direct);
        add("edited", &|c| (line(c).edited_with > 0).into());
        add("before_deletion", &|c| line(c).beside_deletion[0]);
        add("after_deletion", &|c| line(c).beside_deletion[1]);
        add("before_text", &|c| line(c).beside_text[0]);
        add("after_text", &|c| line(c).beside_text[1]);
        add("near_hunk", &|c| line(c).near);
        add("file_touched", &|c| self.in_file[c].into());
        add("hunk_size", &|c| log_count(line(c).edited_with));
        add("change_size", &|c| direct(c) * size);
        add("change_doubt", &|c| direct(c) * doubt);
        table
    }
}

/// `ran` holds the numbers of one file's lines that ran, and `touches` is parallel to it.
fn note_hunk(hunk: &Hunk, executable: &[Line], ran: &[u32], touches: &mut [Touch]) {
    let end = hunk.start.saturating_add(hunk.added);
    let from = ran.partition_point(|&number| number < hunk.start);
    let to = ran.partition_point(|&number| number < end);
    let next_code = executable.get(executable.partition_point(|line| line.number < hunk.start));
    let has_code = next_code.is_some_and(|line| line.number < end);
    let before = (0..from).rev().map(|at| (at, hunk.start - 1 - ran[at], 0));
    let after = (to..ran.len()).map(|at| (at, ran[at] - end, 1));
    let steps = (0..REACH).zip(before).chain((0..REACH).zip(after));
    for (step, (at, gap, side)) in steps.filter(|step| step.1.1 < REACH) {
        let touch = &mut touches[at];
        touch.near = touch.near.max(nearness(step));
        if step == 0 && !has_code && touch.edited_with == 0 {
            let beside = match hunk.added {
                0 => &mut touch.beside_deletion[side],
                _ => &mut touch.beside_text[side],
            };
            *beside = beside.max(1.0 - log(gap) / log(REACH));
        }
    }
    touches[from..to].fill(Touch {
        edited_with: to - from,
        near: 1.0,
        ..Touch::default()
    });
}
