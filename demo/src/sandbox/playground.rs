//! The default layout.

use anyhow::Result;
use jostle::{Collider, Object, Rect};

use super::layout::{Layout, block};

/// A world larger than the screen, with obstacles, a moving platform and a trigger zone.
pub fn playground(layout: &mut Layout) -> Result<()> {
    layout.room(Rect::new(-1600.0, -1800.0, 3200.0, 1800.0), 0.75)?;

    for (place, angle) in [([-440.0, -700.0], 0.6), ([440.0, -700.0], -0.6)] {
        let chute = Object::at(place).with_angle(angle);
        layout
            .scene
            .spawn(chute.with_collider(Collider::capsule(340.0, 20.0)))?;
    }
    for row in 0..3 {
        for peg in 0..2 + row {
            let across = peg as f32 - (1 + row) as f32 * 0.5;
            let place = [across * 190.0, -620.0 + row as f32 * 110.0];
            layout.fixture(place, Collider::circle(24.0).with_restitution(0.4))?;
        }
    }
    let hill = [[-170.0, 0.0], [0.0, -150.0], [170.0, 0.0]];
    layout.fixture([0.0, 0.0], Collider::polygon(hill))?;
    for side in [-1.0, 1.0] {
        layout.wall(Rect::from_center([side * 655.0, -190.0], [24.0, 380.0]))?;
        layout.fixture([side * 1100.0, -400.0], Collider::circle(110.0))?;
        layout.wall(Rect::from_center([side * 1250.0, -800.0], [360.0, 24.0]))?;
    }
    layout.shuttle(Rect::new(-600.0, -420.0, 150.0, 18.0), [130.0, 0.0], 2.0)?;

    let area = Rect::new(400.0, -480.0, 200.0, 120.0);
    let zone = layout.fixture(area.center(), block(area).trigger())?;
    layout.sign([500.0, -474.0], "trigger");
    layout.gauge("in the trigger", "", move |scene, _| {
        scene.contacts(zone).count() as f32
    });
    Ok(())
}
