//! White textures of letters and discs, made when first needed and tinted when drawn.

use std::collections::hash_map::Entry;

use anyhow::{Context, Result};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use rustc_hash::FxHashMap;
use sdl2::pixels::PixelFormatEnum;
use sdl2::render::{BlendMode, Texture, TextureCreator};
use sdl2::video::WindowContext;

/// The width of every letter.
pub const LETTER_WIDTH: f32 = get_raster_width(FontWeight::Regular, RasterHeight::Size16) as f32;
/// The height of a line of text.
pub const LINE_HEIGHT: f32 = RasterHeight::Size16.val() as f32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stencil {
    Letter { letter: char, is_bold: bool },
    Disc { diameter: u32 },
}

pub struct Stencils<'a> {
    creator: &'a TextureCreator<WindowContext>,
    textures: FxHashMap<Stencil, Texture<'a>>,
}

impl<'a> Stencils<'a> {
    pub fn new(creator: &'a TextureCreator<WindowContext>) -> Self {
        let textures = FxHashMap::default();
        Self { creator, textures }
    }

    pub fn get(&mut self, stencil: Stencil) -> Result<&mut Texture<'a>> {
        let place = match self.textures.entry(stencil) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(place) => place,
        };
        let (width, coverage) = stencil.coverage()?;
        let pixels: Vec<u8> = coverage.iter().flat_map(|&a| [255, 255, 255, a]).collect();
        let height = (coverage.len() / width) as u32;
        let format = PixelFormatEnum::BGRA32;
        let mut texture = self
            .creator
            .create_texture_static(format, width as u32, height)?;
        texture.update(None, &pixels, width * 4)?;
        texture.set_blend_mode(BlendMode::Blend);
        Ok(place.insert(texture))
    }
}

impl Stencil {
    /// Its width, and how much of each pixel it covers, row by row.
    fn coverage(self) -> Result<(usize, Vec<u8>)> {
        match self {
            Self::Letter { letter, is_bold } => {
                let weight = if is_bold {
                    FontWeight::Bold
                } else {
                    FontWeight::Regular
                };
                let raster = get_raster(letter, weight, RasterHeight::Size16)
                    .with_context(|| format!("the font has no {letter:?}"))?;
                Ok((raster.width(), raster.pixels().to_vec()))
            }
            Self::Disc { diameter } => {
                let radius = diameter as f32 * 0.5;
                let from_middle = |pixel: u32| pixel as f32 + 0.5 - radius;
                let coverage = (0..diameter * diameter).map(|pixel| {
                    let distance =
                        from_middle(pixel % diameter).hypot(from_middle(pixel / diameter));
                    ((radius + 0.4 - distance).clamp(0.0, 1.0) * 255.0) as u8
                });
                Ok((diameter as usize, coverage.collect()))
            }
        }
    }
}
