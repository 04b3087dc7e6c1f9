//! Where a line stands: among the lines beside it, in its method and in its file.

use super::Kind::{Context, Methods};
use super::scene::Groups;
use super::{Kind, Scene, Table, log, log_count, log_ranks, share};

pub fn add(scene: &Scene, table: &mut Table) {
    add_sides(scene, table);
    add_blocks(scene, table);
    add_group(scene, table, "file", Context, &scene.files);
    add_group(scene, table, "method", Methods, &scene.methods);
    add_sizes(scene, table);
}

fn add_sides(scene: &Scene, table: &mut Table) {
    for (side, offset) in [("previous", -1), ("next", 1)] {
        let name = |feature: &str| format!("{side}_{feature}");
        let line = |c| scene.beside(c, offset).map(|beside| beside.0);
        let ran = |c| scene.beside(c, offset).and_then(|beside| beside.1);
        table.add(&name("ran"), Context, |c| ran(c).is_some());
        table.add(&name("but_one_ran"), Context, |c| {
            scene.beside(c, 2 * offset).is_some_and(|b| b.1.is_some())
        });
        table.add(&name("passing"), Context, |c| {
            ran(c).map_or(0.0, |other| scene.log_passing(other) - scene.log_passing(c))
        });
        table.add(&name("ochiai"), Context, |c| {
            ran(c).map_or(0.0, |other| scene.ochiai[other])
        });
        table.add(&name("gap"), Context, |c| {
            let number = scene.case.line(c).number;
            log(line(c).map_or(8, |other| other.number.abs_diff(number).min(8)))
        });
        table.add(&name("in_method"), Methods, |c| {
            line(c).is_some_and(|other| other.method == scene.case.line(c).method)
        });
        // Comments and long statements mark the difficult parts of a method.
        let text = |c: usize| {
            let own = scene.case.line(c);
            let other = line(c).filter(|other| other.method == own.method);
            other.map_or(0, |other| other.number.abs_diff(own.number).clamp(1, 9) - 1)
        };
        table.add(&name("text"), Methods, |c| log(text(c)));
        table.add(&name("long_text"), Methods, |c| {
            log(text(c).saturating_sub(1))
        });
        // The same for the nearest line of the method that a failing test ran, across any that none ran.
        table.add(&name("run_passing"), Methods, |c| {
            let other = c.checked_add_signed(offset as isize);
            let other = other.filter(|&o| scene.methods.of.get(o) == Some(&scene.methods.of[c]));
            other.map_or(0.0, |other| scene.log_passing(other) - scene.log_passing(c))
        });
    }
}

/// A block is a stretch of lines that the spectrum cannot tell apart.
fn add_blocks(scene: &Scene, table: &mut Table) {
    let matrix = &scene.case.matrix;
    let runs = |c: usize| (matrix.failing_runs[c], matrix.passing_runs[c]);
    let starts = (0..scene.columns()).scan(0, |start, c| {
        let before = scene.beside(c, -1).and_then(|beside| beside.1);
        if before.is_none_or(|before| runs(before) != runs(c)) {
            *start = c;
        }
        Some(*start)
    });
    let blocks = Groups::new(starts);
    table.add("block_size", Context, |c| log_count(blocks.around(c).len()));
    table.add("block_first", Context, |c| blocks.around(c)[0] == c);
    table.add("block_last", Context, |c| {
        blocks.around(c).last() == Some(&c)
    });
}

fn add_group(scene: &Scene, table: &mut Table, group: &str, needs: Kind, groups: &Groups) {
    let name = |feature: &str| format!("{group}_{feature}");
    let best = groups.max(|c| scene.ochiai[c]);
    let bests: Vec<f64> = groups.members.iter().map(|group| best(group[0])).collect();
    let (ranks, top) = (log_ranks(&bests), bests.iter().copied().fold(0.0, f64::max));
    let most_passing = groups.max(|c| scene.log_passing(c));
    let mean = groups.mean(|c| scene.ochiai[c] / top);
    let mut inner_ranks = vec![0.0; scene.columns()];
    for members in &groups.members {
        let scores: Vec<f64> = members.iter().map(|&c| scene.ochiai[c]).collect();
        for (&column, rank) in members.iter().zip(log_ranks(&scores)) {
            inner_ranks[column] = rank;
        }
    }
    table.add(&name("best"), needs, |c| best(c) / top);
    table.add(&name("mean"), needs, mean);
    table.add(&name("rank"), needs, |c| ranks[groups.of[c]]);
    table.add(&name("best_share"), needs, |c| scene.ochiai[c] / best(c));
    table.add(&name("inner_rank"), needs, |c| inner_ranks[c]);
    table.add(&name("passing"), needs, &most_passing);
    table.add(&name("rarity"), needs, |c| {
        most_passing(c) - scene.log_passing(c)
    });
    table.add(
        &name("failing"),
        needs,
        groups.max(|c| scene.failing_share(c)),
    );
    table.add(&name("lines_run"), needs, |c| {
        log_count(groups.around(c).len())
    });
}

fn add_sizes(scene: &Scene, table: &mut Table) {
    let (case, methods) = (scene.case, &scene.methods);
    let program = case.program();
    let mut method_sizes = vec![0u32; program.methods.len()];
    for line in &program.lines {
        method_sizes[line.method as usize] += 1;
    }
    let size = |c: usize| method_sizes[case.line(c).method as usize];
    let file_size = |file: &[usize]| log_count(program.lines_of(case.line(file[0]).file).len());
    let place = |c: usize| methods.around(c).partition_point(|&other| other < c);
    table.add("file_size", Context, scene.files.each(file_size));
    table.add("method_size", Methods, |c| log(size(c)));
    table.add("method_one_line", Methods, |c| size(c) == 1);
    table.add("method_share_run", Methods, |c| {
        share(methods.around(c).len() as f64, size(c))
    });
    table.add("method_place", Methods, |c| {
        (place(c) as f64 + 0.5) / methods.around(c).len() as f64
    });
    table.add("method_last_run", Methods, |c| {
        methods.around(c).last() == Some(&c)
    });
}
