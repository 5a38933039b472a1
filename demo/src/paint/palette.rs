//! The demo's colours.

use sdl2::pixels::Color;

/// Behind the world.
pub const BACKGROUND: Color = Color::RGB(17, 20, 31);
/// Behind the panel and the menu, and faint lines on the background.
pub const PANEL: Color = Color::RGB(27, 32, 47);
/// Walls and floors.
pub const STONE: Color = Color::RGB(72, 83, 112);
/// Text that matters less.
pub const GREY: Color = Color::RGB(140, 151, 178);
/// Text, and things that touch nothing.
pub const WHITE: Color = Color::RGB(230, 235, 245);
/// Danger, and Exit.
pub const RED: Color = Color::RGB(248, 104, 128);
/// Crates.
pub const ORANGE: Color = Color::RGB(240, 150, 84);
/// Ropes, and old wood.
pub const BROWN: Color = Color::RGB(164, 110, 74);
/// Prizes, triggers, and Enter.
pub const YELLOW: Color = Color::RGB(252, 211, 96);
/// Grass.
pub const GREEN: Color = Color::RGB(124, 214, 130);
/// The player, and Stay.
pub const TEAL: Color = Color::RGB(62, 196, 200);
/// Sleep.
pub const BLUE: Color = Color::RGB(72, 120, 220);
/// Machines.
pub const PURPLE: Color = Color::RGB(168, 130, 250);

/// The colour that is `amount` of the way from one to another.
pub fn mix(from: Color, to: Color, amount: f32) -> Color {
    let amount = amount.clamp(0.0, 1.0);
    let blend =
        |from: u8, to: u8| (f32::from(from) * (1.0 - amount) + f32::from(to) * amount) as u8;
    Color::RGB(
        blend(from.r, to.r),
        blend(from.g, to.g),
        blend(from.b, to.b),
    )
}

/// A colour that lets the picture show through. An `opacity` of 1 hides it.
pub fn translucent(color: Color, opacity: f32) -> Color {
    Color::RGBA(
        color.r,
        color.g,
        color.b,
        (f32::from(color.a) * opacity) as u8,
    )
}
