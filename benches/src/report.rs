//! The results, as Markdown tables.

use std::fmt;

/// Whether a scene's work was really done.
#[derive(Clone, Debug)]
pub struct Check {
    /// Whether it was, in every round.
    pub passed: bool,
    /// What was found.
    pub finding: String,
}

impl Check {
    /// A finding, and whether it is as it must be.
    pub fn new(passed: bool, finding: impl Into<String>) -> Self {
        let finding = finding.into();
        Self { passed, finding }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.passed { "" } else { "**FAILED:** " };
        write!(f, "{verdict}{}", self.finding)
    }
}

/// jostle against its peers in one scene.
#[derive(Clone, Debug)]
pub struct Row {
    /// The scene and its size.
    pub title: String,
    /// jostle's time for a step or a query.
    pub seconds: f64,
    /// Each peer's name, time and a remark on its result, the fastest first.
    pub peers: Vec<(&'static str, f64, String)>,
    /// The fastest peer's time over jostle's.
    pub ratio: Option<f64>,
    /// The 99th percentile of jostle's steps over their median.
    pub spike: Option<f64>,
    /// On jostle's result.
    pub check: Check,
}

/// A measurement that is not a race.
#[derive(Clone, Debug)]
pub struct Figure {
    /// What was measured.
    pub title: String,
    /// The measurement, with its unit.
    pub value: String,
    /// On the result.
    pub check: Check,
}

/// All that was measured.
#[derive(Debug, Default)]
pub struct Report {
    /// Against the peers.
    pub rows: Vec<Row>,
    /// For the scenes that spin: each title, and each peer's time over jostle's.
    pub ratios: Vec<(String, Vec<(&'static str, f64)>)>,
    /// Of jostle alone.
    pub figures: Vec<Figure>,
    /// Of each engine on two threads.
    pub threaded: Vec<Figure>,
    /// What could not be done, such as writing a picture.
    pub errors: Vec<String>,
}

impl Report {
    /// Adds a measurement of jostle alone.
    pub fn add_figure(&mut self, title: String, value: String, check: Check) {
        self.figures.push(Figure {
            title,
            value,
            check,
        });
    }

    /// The titles whose check failed.
    pub fn failures(&self) -> impl Iterator<Item = &str> {
        let rows = self.rows.iter().map(|row| (&row.title, &row.check));
        let figures = self.figures.iter().chain(&self.threaded);
        let figures = figures.map(|figure| (&figure.title, &figure.check));
        let failed = rows.chain(figures).filter(|(_, check)| !check.passed);
        failed.map(|(title, _)| title.as_str())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = "scene | jostle | fastest peer | ratio | p99 / median | check";
        table(f, heading, self.rows.iter().map(comparison))?;
        let ratios = self.ratios.iter().map(|(title, peers)| {
            let each = peers
                .iter()
                .map(|(name, ratio)| format!("{name} **{}**", multiple(*ratio)));
            format!("{title} | {}", each.collect::<Vec<_>>().join("; "))
        });
        table(f, "with spin | ratio to each peer", ratios)?;
        let line =
            |figure: &Figure| format!("{} | {} | {}", figure.title, figure.value, figure.check);
        let heading = "on two threads | a step, and the gain over one thread | check";
        table(f, heading, self.threaded.iter().map(line))?;
        table(
            f,
            "jostle alone | measured | check",
            self.figures.iter().map(line),
        )?;
        let contested = self.rows.iter().filter(|row| !row.peers.is_empty());
        table(f, "scene | every peer", contested.map(every_peer))
    }
}

fn table(
    f: &mut fmt::Formatter<'_>,
    heading: &str,
    lines: impl Iterator<Item = String>,
) -> fmt::Result {
    let body: String = lines.map(|line| format!("| {line} |\n")).collect();
    if body.is_empty() {
        return Ok(());
    }
    let rule = "---|".repeat(heading.split('|').count());
    writeln!(f, "| {heading} |\n|{rule}\n{body}")
}

fn comparison(row: &Row) -> String {
    let peer = (row.peers.first()).map(|(name, seconds, _)| format!("{name}, {}", time(*seconds)));
    let ratio = row.ratio.map(|ratio| format!("**{}**", multiple(ratio)));
    let cells = [
        Some(row.title.clone()),
        Some(time(row.seconds)),
        peer,
        ratio,
        row.spike.map(|spike| format!("{spike:.1}")),
        Some(row.check.to_string()),
    ];
    cells.map(Option::unwrap_or_default).join(" | ")
}

fn every_peer(row: &Row) -> String {
    let each = row
        .peers
        .iter()
        .map(|(name, seconds, remark)| match &remark[..] {
            "" => format!("{name} {}", time(*seconds)),
            _ => format!("{name} {} ({remark})", time(*seconds)),
        });
    format!("{} | {}", row.title, each.collect::<Vec<_>>().join("; "))
}

/// To three figures, in the unit that suits.
pub fn time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let fitting = units.into_iter().find(|&(unit, _)| seconds >= unit);
    let (unit, name) = fitting.unwrap_or((1e-9, "ns"));
    let value = seconds / unit;
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {name}")
}

/// A ratio, with a second decimal below 1, where one would say too little.
pub fn multiple(ratio: f64) -> String {
    let decimals = 1 + usize::from(ratio < 1.0);
    format!("{ratio:.decimals$}")
}

/// As 10k or 1M where that is exact.
pub fn count(number: usize) -> String {
    match (number % 1_000_000, number % 1000) {
        (0, _) => format!("{}M", number / 1_000_000),
        (_, 0) => format!("{}k", number / 1000),
        _ => number.to_string(),
    }
}
