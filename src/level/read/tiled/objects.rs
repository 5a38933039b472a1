//! Objects, with what they take from their templates and classes.

use std::path::Path;
use std::rc::Rc;

use super::document::{self, Point, class_of};
use super::{Resolver, parse, tmx};
use crate::Vec2;
use crate::level::fault::{Cause, Fault, quote};
use crate::level::model::{Numbering, Object, Outline};
use crate::level::read::beside;
use crate::level::read::json::List;
use crate::level::read::number::{Number, or_zero};
use crate::level::{Properties, Property};

impl Resolver<'_, '_> {
    /// The shapes of a tile have no `numbering`, since they cannot be tiles.
    pub fn objects(
        &mut self,
        sources: Vec<document::Object>,
        numbering: Option<&Numbering>,
        file: &Path,
    ) -> Result<Vec<Object>, Fault> {
        let mut objects = Vec::with_capacity(sources.len());
        for source in sources {
            let (id, name) = (
                or_zero(source.id),
                quote(source.name.as_deref().unwrap_or_default()),
            );
            let object = (self.object(source, numbering, file))
                .and_then(|object| Ok(self.with_defaults(object)?))
                .map_err(|fault| fault.at(format_args!("object {id} {name}")))?;
            objects.push(object);
        }
        Ok(objects)
    }

    fn object(
        &mut self,
        mut source: document::Object,
        numbering: Option<&Numbering>,
        file: &Path,
    ) -> Result<Object, Fault> {
        let base = match source.template.as_deref() {
            None | Some("") => Object::default(),
            Some(template) => {
                let base = self.template(&beside(file, template))?;
                // The path counts too, since a long one is slow to look up.
                let texts = file.as_os_str().len() + base.name.len() + base.class.len();
                let points = size_of_val(base.outline.points());
                let weight = texts + points + base.properties.shared_weight();
                self.reader.budgets.copies.spend(weight)?;
                Object::clone(&base)
            }
        };
        let outline = outline(&mut source);
        let tile = numbering.map(|numbering| numbering.find(or_zero(source.gid)));
        let own = (self.classes).properties(source.properties, &mut self.reader.budgets.copies)?;
        let side = |own: document::Real, base| own.map_or(base, |side| side.0);
        Ok(Object {
            id: or_zero(source.id),
            name: source.name.unwrap_or(base.name),
            class: class_of(source.kind, source.class).unwrap_or(base.class),
            properties: own.or(base.properties),
            position: Vec2::new(or_zero(source.x), or_zero(source.y)),
            size: Vec2::new(
                side(source.width, base.size.x),
                side(source.height, base.size.y),
            ),
            angle: (source.rotation).map_or(base.angle, |degrees| degrees.0.to_radians()),
            outline: outline.unwrap_or(base.outline),
            tile: tile.transpose()?.flatten().or(base.tile),
            ..Object::default()
        })
    }

    fn template(&mut self, file: &Path) -> Result<Rc<Object>, Fault> {
        if let Some(known) = self.templates.get(file) {
            return Ok(known.clone());
        }
        let object = Rc::new(self.with_file(file, |this, text| {
            let template = parse(this.reader, text, "template", tmx::template)?;
            let object = template
                .object
                .ok_or("it is not a template: it has no object")?;
            let mut tilesets = Vec::from_iter(template.tileset);
            // A template has one tileset, and 0 is no tile.
            for tileset in &mut tilesets {
                tileset.firstgid = Some(Number(or_zero(tileset.firstgid).max(1)));
            }
            let numbering = this.numbering(tilesets, file)?;
            this.object(object, Some(&numbering), file)
        })?);
        self.templates.insert(file.into(), object.clone());
        Ok(object)
    }

    /// Adds the defaults of its own class. What is set on its tile wins against them.
    fn with_defaults(&mut self, mut object: Object) -> Result<Object, Cause> {
        let Some(defaults) = self.classes.defaults(&object.class, "object") else {
            return Ok(object);
        };
        let tile = (object.tile).and_then(|tile| self.tilesets[tile.tileset].tiles.get(&tile.id));
        let compared = tile.map_or(0, |tile| tile.properties.weight());
        (self.reader.budgets.copies).spend(defaults.weight() + compared)?;
        let tile_defaults = tile.and_then(|tile| self.classes.defaults(&tile.class, "tile"));
        let is_left_unset = |(name, _): &(&str, &Property)| {
            tile.and_then(|tile| tile.properties.get(name))
                == tile_defaults.and_then(|defaults| defaults.get(name))
        };
        let kept = defaults.iter().filter(is_left_unset);
        let kept = kept.map(|(name, value)| (name.to_owned(), value.clone()));
        object.properties = object.properties.or(Properties::new(kept.collect()));
        Ok(object)
    }
}

fn outline(source: &mut document::Object) -> Option<Outline> {
    let points = |list: List<Point>| list.0.iter().map(|p| Vec2::new(p.x.0, p.y.0)).collect();
    let flagged = [
        (source.ellipse, Outline::Ellipse),
        (source.capsule, Outline::Capsule),
        (source.point, Outline::Point),
        (source.text.map(|_| true), Outline::Text),
    ];
    let mut flagged = flagged.into_iter().filter(|(flag, _)| *flag == Some(true));
    (source.polygon.take().map(points).map(Outline::Polygon))
        .or(source.polyline.take().map(points).map(Outline::Polyline))
        .or(flagged.next().map(|(_, outline)| outline))
}
