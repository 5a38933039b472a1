//! The ratios, as a bar chart in SVG.

use crate::report::{Row, multiple};

// All in pixels.
const WIDTH: f64 = 760.0;
const BARS_LEFT: f64 = 210.0;
const LONGEST_BAR: f64 = 370.0;
const BARS_TOP: f64 = 48.0;
const ROW_HEIGHT: f64 = 24.0;

/// A bar for each row that has a peer, and a line where the fastest peer is.
pub fn draw(rows: &[Row]) -> String {
    let bars: Vec<_> = (rows.iter())
        .filter_map(|row| Some((&row.title, row.ratio?, row.peers.first()?.0)))
        .collect();
    let scale = LONGEST_BAR / bars.iter().map(|bar| bar.1).fold(1.0, f64::max);
    let bottom = BARS_TOP + ROW_HEIGHT * bars.len() as f64;
    let height = bottom + ROW_HEIGHT;
    let (par, caption_y) = (BARS_LEFT + scale, bottom + 14.0);

    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" font-family="sans-serif" font-size="13" fill="#1f2933">
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="28" font-size="16" font-weight="bold">jostle's speed, in multiples of the fastest peer's</text>
"##
    );
    for (at, (title, ratio, peer)) in bars.into_iter().enumerate() {
        let (top, length) = (BARS_TOP + ROW_HEIGHT * at as f64, ratio * scale);
        let (baseline, label_x) = (top + 13.0, (BARS_LEFT + length).max(par) + 6.0);
        let ratio = multiple(ratio);
        svg += &format!(
            r##"<text x="{BARS_LEFT}" dx="-8" y="{baseline}" text-anchor="end">{title}</text>
<rect x="{BARS_LEFT}" y="{top}" width="{length:.1}" height="17" fill="#2f80c8"/>
<text x="{label_x:.1}" y="{baseline}">{ratio}× {peer}</text>
"##
        );
    }
    svg + &format!(
        r##"<path d="M{par:.1} {BARS_TOP}V{bottom}" stroke="#1f2933" stroke-dasharray="3 3"/>
<text x="{par:.1}" y="{caption_y}" text-anchor="middle">1×</text>
</svg>
"##
    )
}
