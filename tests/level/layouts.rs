//! Where LDtk's layouts put their levels.

use jostle::Vec2;
use jostle::level::Loader;

use crate::load;

fn corner(text: &str) -> Vec2 {
    let (_, level) = load(&Loader::new(), "a.ldtk", &[("a.ldtk", text)]);
    level.bounds.min()
}

#[test]
fn minus_one_is_a_position_wherever_levels_have_positions() {
    let level = r#"{"identifier":"Hall","worldX":-1,"worldY":-1,"pxWid":64,"pxHei":48,
                    "layerInstances":[]}"#;
    let free = format!(r#"{{"worldLayout":"Free","levels":[{level}]}}"#);
    assert_eq!(corner(&free), Vec2::new(-1.0, -1.0));
    // A level's own file does not name the layout, and a linear one is by far the likeliest.
    assert_eq!(corner(level), Vec2::ZERO);
}
