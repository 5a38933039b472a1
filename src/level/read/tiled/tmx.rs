//! Reads the elements of TMX, TSX and TX files. Those that say nothing of collision are skipped.

use serde::de::IgnoredAny;

use super::document::{
    Chunk, Data, Layer, Map, Member, Members, Object, Point, Shapes, Template, Tile, Tileset,
    class_of,
};
use super::xml::{Element, Xml};
use crate::level::fault::{Cause, quote};
use crate::level::read::json::{Either, List, Value};
use crate::level::read::number::{self, Number, or_zero};

pub fn map(xml: &mut Xml<'_>, tag: &Element<'_>) -> Result<Map, Cause> {
    let mut map = Map {
        class: class_of(tag.text("type")?, tag.text("class")?),
        orientation: tag.text("orientation")?,
        infinite: tag.text("infinite")?.map_or(Value::Null, Value::Text),
        width: tag.number("width")?,
        height: tag.number("height")?,
        tilewidth: tag.number("tilewidth")?,
        tileheight: tag.number("tileheight")?,
        ..Map::default()
    };
    while let Some(child) = xml.child(tag)? {
        match child.name() {
            "properties" => map.properties = properties(xml, &child)?,
            "tileset" => {
                let tileset = tileset(xml, &child)?;
                xml.keep(&mut map.tilesets.0, tileset)?;
            }
            _ => add_layer(xml, &child, &mut map.layers.0)?,
        }
    }
    Ok(map)
}

/// Does nothing if the element is no layer.
fn add_layer(xml: &mut Xml<'_>, tag: &Element<'_>, layers: &mut Vec<Layer>) -> Result<(), Cause> {
    let kind = match tag.name() {
        "layer" => "tilelayer",
        kind @ ("objectgroup" | "imagelayer" | "group") => kind,
        _ => return Ok(()),
    };
    let mut layer = Layer {
        line: Some(xml.line()),
        kind: Some(kind.into()),
        name: tag.text("name")?,
        class: class_of(tag.text("type")?, tag.text("class")?),
        opacity: tag.text("opacity")?.map_or(Value::Null, Value::Text),
        offsetx: tag.number("offsetx")?,
        offsety: tag.number("offsety")?,
        parallaxx: tag.number("parallaxx")?,
        parallaxy: tag.number("parallaxy")?,
        ..Layer::default()
    };
    if kind == "tilelayer" {
        [layer.x, layer.y] = [tag.number("x")?, tag.number("y")?];
        [layer.width, layer.height] = [tag.number("width")?, tag.number("height")?];
    }
    while let Some(child) = xml.child(tag)? {
        match (kind, child.name()) {
            (_, "properties") => layer.properties = properties(xml, &child)?,
            ("tilelayer", "data") => {
                layer.encoding = child.text("encoding")?;
                layer.compression = child.text("compression")?;
                layer.data = data(xml, &child, Some(&mut layer.chunks.0))?;
            }
            ("objectgroup", "object") => add_object(xml, &child, &mut layer.objects.0)?,
            ("group", _) => add_layer(xml, &child, &mut layer.layers.0)?,
            _ => {}
        }
    }
    xml.keep(layers, layer)
}

/// Reads a layer's data, which may have `chunks`, or a chunk's.
fn data(
    xml: &mut Xml<'_>,
    tag: &Element<'_>,
    mut chunks: Option<&mut Vec<Chunk>>,
) -> Result<Data, Cause> {
    let (mut text, mut listed) = (String::new(), Vec::new());
    while let Some(child) = xml.child_after_text(tag, &mut text)? {
        match (child.name(), &mut chunks) {
            ("tile", _) => xml.keep(&mut listed, Number(or_zero(child.number("gid")?)))?,
            ("chunk", Some(chunks)) => {
                let chunk = Chunk {
                    x: child.required("x")?,
                    y: child.required("y")?,
                    width: child.required("width")?,
                    height: child.required("height")?,
                    data: data(xml, &child, None)?,
                };
                xml.keep(chunks, chunk)?;
            }
            _ => {}
        }
    }
    Ok(match listed.is_empty() {
        true => Either::Text(text),
        false => Either::List(listed),
    })
}

fn add_object(xml: &mut Xml<'_>, tag: &Element<'_>, list: &mut Vec<Object>) -> Result<(), Cause> {
    let object = object(xml, tag)?;
    xml.keep(list, object)
}

fn object(xml: &mut Xml<'_>, tag: &Element<'_>) -> Result<Object, Cause> {
    let mut object = Object {
        id: tag.number("id")?,
        gid: tag.number("gid")?,
        template: tag.text("template")?,
        name: tag.text("name")?,
        kind: tag.text("type")?,
        class: tag.text("class")?,
        x: tag.number("x")?,
        y: tag.number("y")?,
        width: tag.number("width")?,
        height: tag.number("height")?,
        rotation: tag.number("rotation")?,
        ..Object::default()
    };
    while let Some(child) = xml.child(tag)? {
        match child.name() {
            "properties" => object.properties = properties(xml, &child)?,
            "ellipse" => object.ellipse = Some(true),
            "capsule" => object.capsule = Some(true),
            "point" => object.point = Some(true),
            "text" => object.text = Some(IgnoredAny),
            "polygon" => object.polygon = Some(points(xml, &child)?),
            "polyline" => object.polyline = Some(points(xml, &child)?),
            _ => {}
        }
    }
    Ok(object)
}

fn points(xml: &mut Xml<'_>, tag: &Element<'_>) -> Result<List<Point>, Cause> {
    let mut points = Vec::new();
    for pair in tag.text("points")?.unwrap_or_default().split_whitespace() {
        let (x, y) = (pair.split_once(','))
            .and_then(|(x, y)| number::parse(x).zip(number::parse(y)))
            .ok_or_else(|| format!("the point {} must be two numbers, as in 3,4", quote(pair)))?;
        let (x, y) = (Number(x), Number(y));
        xml.keep(&mut points, Point { x, y })?;
    }
    Ok(List(points))
}

pub fn template(xml: &mut Xml<'_>, tag: &Element<'_>) -> Result<Template, Cause> {
    let mut template = Template::default();
    while let Some(child) = xml.child(tag)? {
        match child.name() {
            "tileset" => template.tileset = Some(tileset(xml, &child)?),
            "object" => template.object = Some(object(xml, &child)?),
            _ => {}
        }
    }
    Ok(template)
}

pub fn tileset(xml: &mut Xml<'_>, tag: &Element<'_>) -> Result<Tileset, Cause> {
    let mut tileset = Tileset {
        firstgid: tag.number("firstgid")?,
        source: tag.text("source")?,
        name: tag.text("name")?,
        class: class_of(tag.text("type")?, tag.text("class")?),
        tilewidth: tag.number("tilewidth")?,
        tileheight: tag.number("tileheight")?,
        tilecount: tag.number("tilecount")?,
        margin: tag.number("margin")?,
        spacing: tag.number("spacing")?,
        objectalignment: tag.text("objectalignment")?,
        tilerendersize: tag.text("tilerendersize")?,
        fillmode: tag.text("fillmode")?,
        ..Tileset::default()
    };
    let mut tiles = Vec::new();
    while let Some(child) = xml.child(tag)? {
        match child.name() {
            "properties" => tileset.properties = properties(xml, &child)?,
            "image" => {
                tileset.image = Some(IgnoredAny);
                tileset.imagewidth = child.number("width")?;
                tileset.imageheight = child.number("height")?;
            }
            "tileoffset" => {
                let [x, y] =
                    [child.number("x")?, child.number("y")?].map(Option::unwrap_or_default);
                tileset.tileoffset = Some(Point { x, y });
            }
            "tile" => {
                let tile = tile(xml, &child)?;
                xml.keep(&mut tiles, tile)?;
            }
            _ => {}
        }
    }
    tileset.tiles = Either::List(tiles);
    Ok(tileset)
}

fn tile(xml: &mut Xml<'_>, tag: &Element<'_>) -> Result<Tile, Cause> {
    let mut tile = Tile {
        id: tag.number("id")?,
        kind: tag.text("type")?,
        class: tag.text("class")?,
        width: tag.number("width")?,
        height: tag.number("height")?,
        ..Tile::default()
    };
    while let Some(child) = xml.child(tag)? {
        match child.name() {
            "properties" => tile.properties = properties(xml, &child)?,
            "image" => {
                tile.image = Some(IgnoredAny);
                tile.imagewidth = child.number("width")?;
                tile.imageheight = child.number("height")?;
            }
            "objectgroup" => tile.objectgroup = Some(shapes(xml, &child)?),
            _ => {}
        }
    }
    Ok(tile)
}

fn shapes(xml: &mut Xml<'_>, tag: &Element<'_>) -> Result<Shapes, Cause> {
    let mut shapes = Shapes::default();
    while let Some(child) = xml.child(tag)? {
        match child.name() {
            "properties" => shapes.properties = properties(xml, &child)?,
            "object" => add_object(xml, &child, &mut shapes.objects.0)?,
            _ => {}
        }
    }
    Ok(shapes)
}

fn properties(xml: &mut Xml<'_>, tag: &Element<'_>) -> Result<Members, Cause> {
    let mut members = Vec::new();
    add_properties(xml, tag, &mut members)?;
    Ok(Either::List(members))
}

fn add_properties(
    xml: &mut Xml<'_>,
    tag: &Element<'_>,
    list: &mut Vec<Member>,
) -> Result<(), Cause> {
    while let Some(child) = xml.child(tag)? {
        if child.name() == "property" {
            add_member(xml, &child, list)?;
        }
    }
    Ok(())
}

fn add_member(xml: &mut Xml<'_>, tag: &Element<'_>, list: &mut Vec<Member>) -> Result<(), Cause> {
    let mut member = Member {
        name: tag.text("name")?,
        kind: tag.text("type")?,
        propertytype: tag.text("propertytype")?,
        ..Member::default()
    };
    // Text of several lines is the element's content.
    let (value, mut content) = (tag.text("value")?, String::new());
    while let Some(child) = xml.child_after_text(tag, &mut content)? {
        match child.name() {
            "properties" => add_properties(xml, &child, &mut member.nested)?,
            "item" => add_member(xml, &child, &mut member.nested)?,
            _ => {}
        }
    }
    member.value = Value::Text(value.unwrap_or(content));
    xml.keep(list, member)
}
