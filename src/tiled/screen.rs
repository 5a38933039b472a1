//! Checks a file and rewrites it in the one form that the `tiled` crate reads safely.
//!
//! That crate trusts its input: it allocates what a file asks for, recurses as deep as the file
//! nests, and panics on short tile data. It also refuses a few things that the editor saves.

use std::str::FromStr;

use base64::Engine;
use quick_xml::events::{BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer};

use super::cells::{Encoding, FLIPS};
use super::{Budget, Cause, MAX_CELLS, MAX_TILESET_TILES};

const MAX_DEPTH: usize = 64;

/// The side of the blocks in which the `tiled` crate keeps an infinite layer.
const CHUNK: u64 = tiled::ChunkData::WIDTH as u64;

/// What all of a map's files may ask for together.
pub(super) struct Allowance {
    cells: Budget,
    tiles: Budget,
}

impl Allowance {
    pub fn new() -> Self {
        Self {
            cells: Budget::new("cells in its tile layers", MAX_CELLS),
            tiles: Budget::new("tiles in its tilesets", MAX_TILESET_TILES),
        }
    }
}

/// The result ends with the root's closing `>`.
pub(super) fn screen(bytes: &[u8], allowance: &mut Allowance) -> Result<Vec<u8>, Cause> {
    let text = str::from_utf8(bytes).map_err(|error| format!("it is not UTF-8 text: {error}"))?;
    // XML reads every line ending as one newline, which quick-xml leaves to its caller.
    let text = &text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    if !text.trim_start().starts_with('<') {
        return Err("it is not XML: save it in Tiled's TMX, TSX or TX format".into());
    }
    let mut screen = Screen {
        reader: Reader::from_str(text),
        writer: Writer::new(Vec::new()),
        allowance,
        is_infinite: false,
        first_gid: u32::MAX,
    };
    screen.reader.expand_empty_elements(true);
    screen.document().map_err(|cause| {
        let read = text.bytes().take(screen.reader.buffer_position());
        let line = 1 + read.filter(|&byte| byte == b'\n').count();
        format!("line {line}: {cause}")
    })?;
    Ok(screen.writer.into_inner())
}

struct Screen<'a> {
    reader: Reader<&'a [u8]>,
    writer: Writer<Vec<u8>>,
    allowance: &'a mut Allowance,
    is_infinite: bool,
    /// The lowest tile number that a tileset has claimed so far.
    first_gid: u32,
}

impl<'a> Screen<'a> {
    fn document(&mut self) -> Result<(), Cause> {
        loop {
            if let Event::Start(root) = self.next()? {
                return self.element(&root, 0);
            }
        }
    }

    fn element(&mut self, tag: &BytesStart<'_>, depth: usize) -> Result<(), Cause> {
        if depth == MAX_DEPTH {
            return Err(format!("elements are nested more than {MAX_DEPTH} deep"));
        }
        match tag.local_name().as_ref() {
            b"map" if depth == 0 => self.is_infinite = optional(tag, "infinite")? == Some(1),
            b"tileset" => {
                let count = optional(tag, "tilecount")?;
                self.allowance.tiles.spend(count.unwrap_or(0))?;
                let first = optional(tag, "firstgid")?;
                self.first_gid = self.first_gid.min(first.unwrap_or(u32::MAX));
                // The crate would take a reference's closing tag for that of the map.
                if optional::<String>(tag, "source")?.is_some() {
                    self.skip(tag)?;
                    return self.write(Event::Empty(tag.clone()));
                }
            }
            b"object" => self.check_gid(optional(tag, "gid")?.unwrap_or(0))?,
            b"layer" => {
                let name = optional::<String>(tag, "name")?.unwrap_or_default();
                let copied = self.tile_layer(tag, depth);
                return copied.map_err(|cause| format!("layer {name:?}: {cause}"));
            }
            b"wangsets" | b"animation" => return self.skip(tag),
            _ => {}
        }
        self.copy(mend(tag)?, |screen, child| screen.element(child, depth + 1))
    }

    fn tile_layer(&mut self, layer: &BytesStart<'_>, depth: usize) -> Result<(), Cause> {
        let mut has_data = false;
        self.copy(layer.clone(), |screen, child| {
            if child.local_name().as_ref() != b"data" {
                return screen.element(child, depth + 1);
            }
            has_data = true;
            screen.data(layer, child)
        })?;
        has_data.then_some(()).ok_or("it has no tile data".into())
    }

    fn data(&mut self, layer: &BytesStart<'_>, data: &BytesStart<'_>) -> Result<(), Cause> {
        let encoding = Encoding::new(optional(data, "encoding")?, optional(data, "compression")?)?;
        let plain = BytesStart::new("data").with_attributes([("encoding", "base64")]);
        if !self.is_infinite {
            let [width, height] = size(layer)?;
            self.allowance.cells.spend(width * height)?;
            return self.cells(plain, encoding, width * height);
        }
        self.write(Event::Start(plain.clone()))?;
        loop {
            match self.next()? {
                Event::Start(chunk) if chunk.name().as_ref() == b"chunk" => {
                    let [width, height] = size(&chunk)?;
                    let blocks = blocks(&chunk, "x", width)? * blocks(&chunk, "y", height)?;
                    self.allowance.cells.spend(blocks * CHUNK * CHUNK)?;
                    self.cells(chunk, encoding, width * height)?;
                }
                Event::End(_) => return self.write(Event::End(plain.to_end())),
                Event::Text(text) if text.trim_ascii().is_empty() => {}
                Event::Comment(_) => {}
                _ => return Err("the map is infinite, but the tiles are not in chunks".into()),
            }
        }
    }

    /// Reads `count` cells up to the end of their element, and writes them as plain base64.
    fn cells(&mut self, tag: BytesStart<'_>, encoding: Encoding, count: u64) -> Result<(), Cause> {
        let (mut text, mut listed) = (String::new(), Vec::new());
        loop {
            match self.next()? {
                Event::Text(part) => text += &part.unescape().map_err(describe)?,
                Event::CData(part) => text += &String::from_utf8_lossy(&part),
                Event::Start(tile) if tile.name().as_ref() == b"tile" => {
                    listed.push(optional(&tile, "gid")?.unwrap_or(0));
                    self.skip(&tile)?;
                }
                Event::Start(_) => return Err("the tile data holds other elements".into()),
                Event::End(_) => break,
                _ => {}
            }
        }
        let gids = encoding.decode(&text, listed, count as usize)?;
        gids.iter().try_for_each(|&gid| self.check_gid(gid))?;
        let bytes: Vec<u8> = gids.into_iter().flat_map(u32::to_le_bytes).collect();
        let encoded = base64::prelude::BASE64_STANDARD.encode(bytes);
        self.write(Event::Start(tag.clone()))?;
        self.write(Event::Text(BytesText::from_escaped(encoded)))?;
        self.write(Event::End(tag.to_end()))
    }

    /// The `tiled` crate would read a tile from before the first tileset as an empty cell.
    fn check_gid(&self, gid: u32) -> Result<(), Cause> {
        match gid & !FLIPS {
            gid if gid != 0 && gid < self.first_gid => Err(format!("tile {gid} is in no tileset")),
            _ => Ok(()),
        }
    }

    /// Writes `tag` and its text, and leaves its children to `child`.
    fn copy(
        &mut self,
        tag: BytesStart<'_>,
        mut child: impl FnMut(&mut Self, &BytesStart<'_>) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        self.write(Event::Start(tag))?;
        loop {
            match self.next()? {
                Event::Start(tag) => child(self, &tag)?,
                end @ Event::End(_) => return self.write(end),
                text @ (Event::Text(_) | Event::CData(_)) => self.write(text)?,
                _ => {}
            }
        }
    }

    fn skip(&mut self, tag: &BytesStart<'_>) -> Result<(), Cause> {
        let skipped = self.reader.read_to_end(tag.name());
        skipped.map(drop).map_err(describe)
    }

    fn next(&mut self) -> Result<Event<'a>, Cause> {
        match self.reader.read_event().map_err(describe)? {
            Event::Eof => Err("the file is cut short".into()),
            event => Ok(event),
        }
    }

    fn write(&mut self, event: Event<'_>) -> Result<(), Cause> {
        self.writer.write_event(event).map_err(describe)
    }
}

/// Fills in what the editor may leave out but the `tiled` crate insists on.
fn mend<'a>(tag: &BytesStart<'a>) -> Result<BytesStart<'a>, Cause> {
    let mut mended = tag.clone();
    let mut fill = |name: &str, value: &str| {
        if optional::<String>(tag, name)?.is_none() {
            mended.push_attribute((name, value));
        }
        Ok::<(), Cause>(())
    };
    match tag.local_name().as_ref() {
        b"tileset" => fill("columns", "0")?,
        b"image" => ["source", "width", "height"]
            .into_iter()
            .try_for_each(|name| fill(name, "0"))?,
        // Tiled 1.9 called the type `class`, which the crate lets a template override.
        b"object" => optional::<String>(tag, "class")?.map_or(Ok(()), |c| fill("type", &c))?,
        b"property" | b"item" => {
            let [kind, value, name] = ["type", "value", "name"].map(|key| optional(tag, key));
            if kind? == Some("color".to_owned()) && value? == Some(String::new()) {
                let name = name?.unwrap_or_default();
                let clear = [("name", &*name), ("type", "color"), ("value", "#00000000")];
                mended.clear_attributes().extend_attributes(clear);
            }
        }
        _ => {}
    }
    Ok(mended)
}

fn size(tag: &BytesStart<'_>) -> Result<[u64; 2], Cause> {
    let side = |name| match required::<u32>(tag, name)? {
        side if side as usize > MAX_CELLS => {
            Err(format!("{name} is {side}, more than {MAX_CELLS} cells"))
        }
        side => Ok(u64::from(side)),
    };
    Ok([side("width")?, side("height")?])
}

/// How many of the crate's blocks a chunk reaches into along one axis.
fn blocks(chunk: &BytesStart<'_>, axis: &str, length: u64) -> Result<u64, Cause> {
    let start: i32 = required(chunk, axis)?;
    if start.unsigned_abs() > 1 << 30 {
        return Err(format!("a chunk's {axis} is {start}, outside the world"));
    }
    let skew = u64::from(start.rem_euclid(CHUNK as i32).unsigned_abs());
    Ok((skew + length).div_ceil(CHUNK).max(1))
}

fn required<T: FromStr>(tag: &BytesStart<'_>, name: &str) -> Result<T, Cause> {
    optional(tag, name)?.ok_or_else(|| format!("the attribute {name} is missing"))
}

fn optional<T: FromStr>(tag: &BytesStart<'_>, name: &str) -> Result<Option<T>, Cause> {
    let mut found = None;
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(describe)?;
        if attribute.key.local_name().as_ref() == name.as_bytes() {
            let text = attribute.unescape_value().map_err(describe)?;
            let unreadable = |_| format!("{name} is {text:?}, but must be a whole number in range");
            found = Some(text.parse().map_err(unreadable)?);
        }
    }
    Ok(found)
}

fn describe(error: impl std::fmt::Display) -> Cause {
    format!("bad XML: {error}")
}
