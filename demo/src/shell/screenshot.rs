//! Saves the canvas as a PNG.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Error, Result};
use sdl2::pixels::PixelFormatEnum;
use sdl2::render::WindowCanvas;

pub fn save(canvas: &mut WindowCanvas, path: &Path) -> Result<()> {
    // SDL reads in the window's own pixels, so its scaling must be out of the way.
    canvas.set_logical_size(0, 0)?;
    let (width, height) = canvas.output_size().map_err(Error::msg)?;
    let pixels = canvas.read_pixels(None, PixelFormatEnum::RGB24);
    let pixels = pixels.map_err(Error::msg)?;
    let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}
