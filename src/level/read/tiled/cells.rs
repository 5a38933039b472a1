//! Decodes a layer's tile numbers, never into more memory than the layer's size calls for.

use std::collections::BTreeMap;
use std::io::{self, Read};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::document::{Chunk, Data, Layer};
use crate::level::budget::{Budget, MAX_CELLS};
use crate::level::fault::{Cause, quote};
use crate::level::model::Block;
use crate::level::read::json::Either;
use crate::level::read::number::{self, Number};

/// The side of the blocks that chunks are gathered into, so that the order of an infinite layer's
/// cells does not depend on how it was saved.
const SIDE: i32 = 16;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    /// An XML element for each cell. Tiled lets these stop short.
    Elements,
    /// Text with commas, or a JSON array.
    Csv,
    Base64,
    Gzip,
    Zlib,
    Zstd,
}

/// A layer's cells.
pub struct Decoded {
    pub blocks: Vec<Block>,
    /// Whether they lie within the layer's size, and not in chunks.
    pub is_bounded: bool,
    /// How many cells have no data, which Tiled draws as empty.
    pub missing: usize,
}

/// `size` is the layer's columns and rows.
pub fn decode(
    layer: &mut Layer,
    size: [u32; 2],
    is_infinite: bool,
    budget: &mut Budget,
) -> Result<Decoded, Cause> {
    let encoding = Encoding::new(layer)?;
    let whole = Chunk {
        x: layer.startx.unwrap_or_default(),
        y: layer.starty.unwrap_or_default(),
        width: Number(size[0]),
        height: Number(size[1]),
        data: std::mem::take(&mut layer.data),
    };
    let mut chunks = std::mem::take(&mut layer.chunks.0);
    let is_bounded = !is_infinite && chunks.is_empty() && [whole.x.0, whole.y.0] == [0, 0];
    if is_bounded {
        budget.spend(u64::from(size[0]) * u64::from(size[1]))?;
        let (block, missing) = encoding.block(whole)?;
        return Ok(Decoded {
            blocks: vec![block],
            is_bounded,
            missing,
        });
    }
    if !is_blank(&whole.data) {
        chunks.insert(0, whole);
    }

    let (mut blocks, mut missing) = (BTreeMap::new(), 0);
    for chunk in chunks {
        let across = reach("x", chunk.x.0, chunk.width.0)?;
        budget.spend(across * reach("y", chunk.y.0, chunk.height.0)?)?;
        let (Number(x), Number(y)) = (chunk.x, chunk.y);
        let place = |cause| format!("chunk ({x}, {y}): {cause}");
        let (block, short) = encoding.block(chunk).map_err(place)?;
        missing += short;
        for ([x, y], number) in block.cells() {
            let [column, row] = [x, y].map(|at| at.rem_euclid(SIDE));
            let block = blocks
                .entry((y - row, x - column))
                .or_insert_with(|| Block {
                    origin: [x - column, y - row],
                    columns: SIDE as u32,
                    numbers: vec![0; (SIDE * SIDE) as usize],
                });
            block.numbers[(row * SIDE + column) as usize] = number;
        }
    }
    Ok(Decoded {
        blocks: blocks.into_values().collect(),
        is_bounded,
        missing,
    })
}

/// How many cells there are along one axis of the blocks that a chunk reaches into.
fn reach(axis: &str, start: i32, length: u32) -> Result<u64, Cause> {
    if start.unsigned_abs() > 1 << 30 {
        return Err(format!("a chunk's {axis} is {start}, outside the world"));
    }
    // One too long is over the budget anyway, and this keeps the product in range.
    let end = start.rem_euclid(SIDE) as u64 + u64::from(length).min(MAX_CELLS as u64 + 1);
    Ok(end.max(1).next_multiple_of(SIDE as u64))
}

fn is_blank(data: &Data) -> bool {
    match data {
        Either::List(numbers) => numbers.is_empty(),
        Either::Text(text) => text.trim().is_empty(),
        Either::Map(_) => false,
    }
}

impl Encoding {
    fn new(layer: &Layer) -> Result<Self, Cause> {
        let [encoding, compression] =
            [&layer.encoding, &layer.compression].map(|name| name.as_deref().unwrap_or_default());
        Ok(match (encoding, compression) {
            ("", _) if layer.line.is_some() => Self::Elements,
            ("" | "csv", _) => Self::Csv,
            ("base64", "") => Self::Base64,
            ("base64", "gzip") => Self::Gzip,
            ("base64", "zlib") => Self::Zlib,
            ("base64", "zstd") => Self::Zstd,
            ("base64", _) => {
                return Err(format!("the compression {} is unknown", quote(compression)));
            }
            _ => return Err(format!("the encoding {} is unknown", quote(encoding))),
        })
    }

    /// Also gives how many cells are missing. The budget has allowed the chunk's size.
    fn block(self, chunk: Chunk) -> Result<(Block, usize), Cause> {
        let count = chunk.width.0 as usize * chunk.height.0 as usize;
        let is_blank = is_blank(&chunk.data);
        let numbers: Vec<u32> = match (chunk.data, self) {
            _ if is_blank => Vec::new(),
            (Either::List(numbers), _) => numbers.into_iter().map(|number| number.0).collect(),
            (Either::Map(_), _) => return Err("the tile data must be an array or text".into()),
            (Either::Text(_), Self::Elements) => {
                return Err("the tile data names no encoding".into());
            }
            (Either::Text(text), Self::Csv) => (text.trim().split_terminator(',').take(count + 1))
                .map(parse_number)
                .collect::<Result<_, _>>()?,
            (Either::Text(text), _) => (self.unpack(&text, count + 1))
                .map_err(|error| format!("the tile data is damaged: {error}"))?,
        };
        let Some(missing) = count.checked_sub(numbers.len()) else {
            return Err(format!("there is data for more than its {count} cells"));
        };
        if missing > 0 && !is_blank && self != Self::Elements {
            let found = numbers.len();
            return Err(format!("there is data for {found} of its {count} cells"));
        }
        let block = Block {
            origin: [chunk.x.0, chunk.y.0],
            columns: chunk.width.0,
            numbers,
        };
        Ok((block, missing))
    }

    fn unpack(self, text: &str, most: usize) -> io::Result<Vec<u32>> {
        let text: String = text.split_ascii_whitespace().collect();
        let mut packed = &*BASE64.decode(text).map_err(io::Error::other)?;
        let source: Box<dyn Read> = match self {
            Self::Gzip => Box::new(flate2::bufread::GzDecoder::new(packed)),
            Self::Zlib => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
            Self::Zstd => {
                // The streaming decoder would first fill whatever window the data asks for.
                let (mut frame, enough) = (FrameDecoder::new(), 4 * most);
                frame.init(&mut packed).map_err(io::Error::other)?;
                match frame.decode_blocks(packed, BlockDecodingStrategy::UptoBytes(enough)) {
                    Ok(true) => Box::new(frame),
                    // There is more than enough, and the caller need only see that.
                    Ok(false) => Box::new(io::repeat(0)),
                    Err(error) => return Err(io::Error::other(error)),
                }
            }
            _ => Box::new(packed),
        };
        let mut bytes = Vec::new();
        source.take(4 * most as u64).read_to_end(&mut bytes)?;
        match bytes.as_chunks() {
            (numbers, []) => Ok(numbers.iter().copied().map(u32::from_le_bytes).collect()),
            _ => Err(io::Error::other("it ends in the middle of a cell")),
        }
    }
}

fn parse_number(text: &str) -> Result<u32, Cause> {
    number::parse(text).ok_or_else(|| format!("{} is not a tile number", quote(text.trim())))
}
