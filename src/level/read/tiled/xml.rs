//! Walks an XML file from start to end, within the limits.

use std::cell::Cell;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::level::budget::{Budget, MAX_DEPTH, too_deep};
use crate::level::fault::{Cause, quote};
use crate::level::read::number::{self, Kind, Number};

pub struct Xml<'a> {
    reader: Reader<&'a [u8]>,
    memory: &'a mut Budget,
    /// How many elements are open.
    depth: usize,
    text: &'a [u8],
    /// A position in the text, and its line.
    counted: (usize, u32),
}

/// A start tag.
pub struct Element<'a> {
    tag: BytesStart<'a>,
    /// 1 for the root.
    depth: usize,
    /// Attributes are checked when the first is read, so that a skipped element cannot fail.
    is_checked: Cell<bool>,
}

/// Reads a file whose root must be `root`.
pub fn parse<T>(
    text: &str,
    root: &str,
    memory: &mut Budget,
    read: impl for<'a> FnOnce(&mut Xml<'a>, &Element<'a>) -> Result<T, Cause>,
) -> Result<T, Cause> {
    // XML reads every line ending as one newline, which quick-xml leaves to its caller.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut xml = Xml {
        reader: Reader::from_str(&text),
        memory,
        depth: 0,
        text: text.as_bytes(),
        counted: (0, 1),
    };
    xml.reader.config_mut().expand_empty_elements = true;
    let parsed = xml.next_at(0, None).and_then(|element| match element {
        Some(element) if element.name() == root => read(&mut xml, &element),
        other => {
            let found = quote(other.as_ref().map_or("", Element::name));
            Err(format!("it holds a {found}, but must hold a {root:?}"))
        }
    });
    parsed.map_err(|cause| format!("line {}: {cause}", xml.line()))
}

impl<'a> Xml<'a> {
    /// The next child of `parent`. What was not read of the one before is skipped.
    pub fn child(&mut self, parent: &Element<'_>) -> Result<Option<Element<'a>>, Cause> {
        self.next_at(parent.depth, None)
    }

    /// Like [`child`](Self::child), and adds the text on the way to `text`.
    pub fn child_after_text(
        &mut self,
        parent: &Element<'_>,
        text: &mut String,
    ) -> Result<Option<Element<'a>>, Cause> {
        self.next_at(parent.depth, Some(text))
    }

    /// Adds to a list, and counts the memory.
    pub fn keep<T>(&mut self, list: &mut Vec<T>, item: T) -> Result<(), Cause> {
        self.memory.push(list, item)
    }

    pub fn line(&mut self) -> u32 {
        let (start, line) = self.counted;
        let end = (self.reader.buffer_position() as usize).clamp(start, self.text.len());
        let breaks = self.text[start..end].iter().filter(|&&byte| byte == b'\n');
        self.counted = (end, line + breaks.count() as u32);
        self.counted.1
    }

    fn next_at(
        &mut self,
        depth: usize,
        mut text: Option<&mut String>,
    ) -> Result<Option<Element<'a>>, Cause> {
        while self.depth >= depth {
            let event = self.reader.read_event().map_err(describe)?;
            match (event, text.as_mut().filter(|_| self.depth == depth)) {
                (Event::Start(tag), _) => {
                    let element = self.enter(tag)?;
                    if element.depth == depth + 1 {
                        return Ok(Some(element));
                    }
                }
                (Event::End(_), _) => self.depth = self.depth.saturating_sub(1),
                (Event::Eof, _) => return Err("the file is cut short".into()),
                (Event::Text(part), Some(text)) => text.push_str(&part),
                (Event::CData(part), Some(text)) => text.push_str(&part),
                (Event::GeneralRef(name), Some(text)) => {
                    text.push_str(&unescape(&format!("&{};", &*name)).map_err(describe)?);
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn enter(&mut self, tag: BytesStart<'a>) -> Result<Element<'a>, Cause> {
        self.depth += 1;
        let element = Element {
            tag,
            depth: self.depth,
            is_checked: Cell::new(false),
        };
        // A tile layer at the deepest level still has data, with chunks, with tiles.
        let is_data = matches!(element.name(), "data" | "chunk" | "tile");
        if self.depth > MAX_DEPTH + if is_data { 3 } else { 0 } {
            return Err(too_deep());
        }
        Ok(element)
    }
}

impl Element<'_> {
    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    pub fn text(&self, name: &str) -> Result<Option<String>, Cause> {
        if !self.is_checked.replace(true) {
            let mut all = self.tag.attributes();
            all.try_for_each(|attribute| attribute.map(drop).map_err(describe))?;
        }
        let mut attributes = self.tag.attributes();
        let mut attributes = attributes.with_checks(false).flatten();
        let found = attributes.find(|found| found.key.local_name().into_inner() == name);
        let text = found.map(|found| Ok(unescape(&found.value).map_err(describe)?.into_owned()));
        text.transpose()
    }

    pub fn number<T: Kind>(&self, name: &str) -> Result<Option<Number<T>>, Cause> {
        let read = |text: String| {
            let refuse = || format!("{name} is {}, but must be {}", quote(&text), T::EXPECTED);
            number::parse(&text).map(Number).ok_or_else(refuse)
        };
        let text = self.text(name)?.filter(|text| !text.is_empty());
        text.map(read).transpose()
    }

    pub fn required<T: Kind>(&self, name: &str) -> Result<Number<T>, Cause> {
        (self.number(name)?).ok_or_else(|| format!("the attribute {name} is missing"))
    }
}

fn describe(error: impl std::fmt::Display) -> Cause {
    format!("bad XML: {error}")
}
