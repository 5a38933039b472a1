//! Decodes a layer's tile numbers, never into more memory than the layer's size calls for.

use std::io::{self, Read};

use base64::Engine;

use super::Cause;

/// The bits of a tile number that say how the tile is flipped.
pub(super) const FLIPS: u32 = 0xE000_0000;

/// Turns a hexagonal tile. The editor leaves it set when a map's orientation is changed.
const HEXAGONAL_TURN: u32 = 0x1000_0000;

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Elements,
    Csv,
    Base64,
    Gzip,
    Zlib,
    Zstd,
}

impl Encoding {
    pub fn new(encoding: Option<String>, compression: Option<String>) -> Result<Self, Cause> {
        let [encoding, compression] = [encoding, compression].map(Option::unwrap_or_default);
        Ok(match (&*encoding, &*compression) {
            ("", "") => Self::Elements,
            ("csv", "") => Self::Csv,
            ("base64", "") => Self::Base64,
            ("base64", "gzip") => Self::Gzip,
            ("base64", "zlib") => Self::Zlib,
            ("base64", "zstd") => Self::Zstd,
            _ => {
                return Err(format!(
                    "encoding {encoding:?} with compression {compression:?} is unknown"
                ));
            }
        })
    }

    /// Gives exactly `count` numbers, from an element's text or from those `listed` in it.
    pub fn decode(self, text: &str, listed: Vec<u32>, count: usize) -> Result<Vec<u32>, Cause> {
        let mut gids = match self {
            Self::Elements => listed,
            Self::Csv => (text.trim().split_terminator(',').take(count + 1))
                .map(parse_gid)
                .collect::<Result<_, _>>()?,
            _ => self
                .unpack(text, count + 1)
                .map_err(|error| format!("the tile data is damaged: {error}"))?,
        };
        if gids.len() > count {
            return Err(format!("there is data for more than its {count} cells"));
        }
        if gids.len() < count {
            let found = gids.len();
            return Err(format!("there is data for {found} of its {count} cells"));
        }
        gids.iter_mut().for_each(|gid| *gid &= !HEXAGONAL_TURN);
        Ok(gids)
    }

    fn unpack(self, text: &str, most: usize) -> io::Result<Vec<u32>> {
        let text: String = text.split_ascii_whitespace().collect();
        let packed = base64::prelude::BASE64_STANDARD.decode(text);
        let packed = &*packed.map_err(io::Error::other)?;
        let source: Box<dyn Read> = match self {
            Self::Gzip => Box::new(flate2::bufread::GzDecoder::new(packed)),
            Self::Zlib => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
            Self::Zstd => {
                Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(io::Error::other)?)
            }
            _ => Box::new(packed),
        };
        let mut bytes = Vec::new();
        source.take(4 * most as u64).read_to_end(&mut bytes)?;
        match bytes.as_chunks() {
            (gids, []) => Ok(gids.iter().copied().map(u32::from_le_bytes).collect()),
            _ => Err(io::Error::other("it ends in the middle of a cell")),
        }
    }
}

fn parse_gid(text: &str) -> Result<u32, Cause> {
    let text = text.trim();
    text.parse().map_err(|_| {
        let shown: String = text.chars().take(20).collect();
        format!("{shown:?} is not a tile number")
    })
}
