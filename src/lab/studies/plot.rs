//! The studies' plots, as SVG. Each has named places along its horizontal axis.

use anyhow::Result;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// A name, and a value for each place.
pub type Series<T> = (String, Vec<T>);

const WIDTH: u32 = 1000;
const HEIGHT: u32 = 420;
const LEGEND: u32 = 270;
const FONT: (&str, i32) = ("sans-serif", 15);

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
fn colour(series: usize) -> RGBColor {
    const ALL: [u32; 8] = [
        0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0x56b4e9, 0xcc79a7, 0x000000, 0x999999,
    ];
    let [_, red, green, blue] = ALL[series % ALL.len()].to_be_bytes();
    RGBColor(red, green, blue)
}

/// Where a series stands at a place that it shares with the others.
fn beside(place: usize, series: usize, of: usize) -> f64 {
    place as f64 + 0.8 * ((series as f64 + 0.5) / of as f64 - 0.5)
}

/// `draw` adds the series with the index that it is given.
fn plot(
    axes: [&str; 2],
    places: &[String],
    names: Vec<&str>,
    top: f64,
    draw: &dyn Fn(&mut Chart, usize) -> Result<()>,
) -> Result<String> {
    let mut svg = String::new();
    {
        let whole = SVGBackend::with_string(&mut svg, (WIDTH, HEIGHT)).into_drawing_area();
        whole.fill(&WHITE)?;
        let (area, legend) = whole.split_horizontally(WIDTH - LEGEND);
        let mut chart = ChartBuilder::on(&area)
            .margin(12)
            .x_label_area_size(44)
            .y_label_area_size(52)
            .build_cartesian_2d(-0.5..places.len() as f64 - 0.5, 0.0..top)?;
        let label = |&x: &f64| {
            places
                .get(x.round() as usize)
                .filter(|_| x >= 0.0 && (x - x.round()).abs() < 1e-6)
                .cloned()
                .unwrap_or_default()
        };
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .x_labels(places.len() + 1)
            .x_label_formatter(&label)
            .x_desc(axes[0])
            .y_desc(axes[1])
            .label_style(FONT)
            .draw()?;
        for (series, name) in names.into_iter().enumerate() {
            draw(&mut chart, series)?;
            let y = 24 + 20 * series as i32;
            legend.draw(&Circle::new((8, y + 5), 5, colour(series).filled()))?;
            legend.draw(&Text::new(name, (20, y), FONT))?;
        }
        whole.present()?;
    }
    Ok(svg)
}

fn names<T>(all: &[Series<T>]) -> Vec<&str> {
    all.iter().map(|series| &*series.0).collect()
}

/// A bar chart of percentages.
pub fn bars(axes: [&str; 2], places: &[String], all: &[Series<f64>]) -> Result<String> {
    plot(axes, places, names(all), 100.0, &|chart, series| {
        let half = 0.36 / all.len() as f64;
        let bar = |(place, &value): (usize, &f64)| {
            let x = beside(place, series, all.len());
            Rectangle::new(
                [(x - half, 0.0), (x + half, value)],
                colour(series).filled(),
            )
        };
        Ok(chart
            .draw_series(all[series].1.iter().enumerate().map(bar))
            .map(drop)?)
    })
}

/// A line chart of percentages.
pub fn curves(axes: [&str; 2], places: &[String], all: &[Series<f64>]) -> Result<String> {
    plot(axes, places, names(all), 100.0, &|chart, series| {
        let points: Vec<(f64, f64)> = all[series]
            .1
            .iter()
            .enumerate()
            .map(|(place, &value)| (place as f64, value))
            .collect();
        Ok(chart
            .draw_series([PathElement::new(points, colour(series).stroke_width(2))])
            .map(drop)?)
    })
}

/// A box plot of quartiles, with whiskers to the 10th and 90th percentile. No sample is empty.
pub fn boxes(axes: [&str; 2], places: &[String], all: &[Series<Vec<f64>>]) -> Result<String> {
    let percentiles = |sample: &Vec<f64>| {
        let mut sorted = sample.clone();
        sorted.sort_by(f64::total_cmp);
        [0.1, 0.25, 0.5, 0.75, 0.9]
            .map(|share| sorted[(share * (sorted.len() - 1) as f64).round() as usize])
    };
    let top = all
        .iter()
        .flat_map(|series| &series.1)
        .map(|sample| percentiles(sample)[4])
        .fold(0.01, f64::max);
    plot(axes, places, names(all), 1.05 * top, &|chart, series| {
        let (half, colour) = (0.32 / all.len() as f64, colour(series));
        for (place, [low, first, median, third, high]) in
            all[series].1.iter().map(percentiles).enumerate()
        {
            let x = beside(place, series, all.len());
            chart.draw_series([Rectangle::new(
                [(x - half, first), (x + half, third)],
                colour.mix(0.45).filled(),
            )])?;
            let strokes = [
                vec![(x, low), (x, high)],
                vec![(x - half, median), (x + half, median)],
            ];
            chart.draw_series(
                strokes.map(|points| PathElement::new(points, colour.stroke_width(2))),
            )?;
        }
        Ok(())
    })
}
