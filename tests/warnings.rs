//! The log is shared by a whole process, so this has one to itself.

use std::sync::Mutex;

use jostle::{QuadTree, Rect, Tile, TileMap};

struct Lines(Mutex<Vec<String>>);

impl log::Log for Lines {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

#[test]
fn a_flood_of_one_warning_thins_out_and_hides_no_other() {
    static LINES: Lines = Lines(Mutex::new(Vec::new()));
    log::set_logger(&LINES).unwrap();
    log::set_max_level(log::LevelFilter::Warn);

    let mut map = TileMap::new([16.0, 16.0], 1, 1).unwrap();
    (0..1_000).for_each(|_| assert!(!map.set(5, 5, Tile::Solid)));
    QuadTree::<u32>::new().reset(Rect::new(f32::NAN, 0.0, 1.0, 1.0));

    // The first 8, the 16th to the 512th by doubling, and then the quadtree's.
    let lines = LINES.0.lock().unwrap();
    assert_eq!(lines.len(), 8 + 6 + 1, "{lines:?}");
    assert!(lines[14].contains("quadtree"));
}
