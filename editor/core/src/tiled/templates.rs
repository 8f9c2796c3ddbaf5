//! The templates of a map that is going out, and the objects that lean on them.

use cartouche_formats::FilePath;
use cartouche_formats::map::tiling::{Rest, Template};
use cartouche_formats::map::{Grid, Tile};
use serde_json::{Value, json};

use super::export::Exporter;
use super::{Table, cells, objects, table, tmx};
use crate::operations::slug;

impl Exporter<'_> {
    /// Its object with the map's number for its tile. `None` if the project has lost that tile.
    fn template_object(&self, template: &Template) -> Option<Rest> {
        let mut own = template.rest.clone();
        if let Some(tile) = &template.tile {
            let tile: Tile = tile.parse().ok()?;
            own.insert("gid".into(), (self.tilesets.number(&tile, None)? | cells::flips(&tile, Grid::Square)).into());
        }
        Some(own)
    }

    /// Takes out of an object what its template says as well. One that has lost something of the template's loses the link.
    pub(super) fn lean_on_template(&self, own: &mut Rest) {
        let name = own.take_text("template");
        let Some(mut shared) = self.tiling.templates.get(&name).and_then(|own| self.template_object(own)) else {
            return;
        };
        let (inherited, mut properties) = (shared.take_tables("properties"), own.clone().take_tables("properties"));
        if inherited.iter().any(|other| properties.iter().all(|own| own.text("name") != other.text("name"))) {
            return;
        }
        objects::complete(&mut shared);
        properties.retain(|own| !inherited.contains(own));
        own.retain(|key, value| {
            key != "properties" && (["id", "x", "y"].contains(&key.as_str()) || shared.get(key) != Some(value))
        });
        own.extend((!properties.is_empty()).then(|| ("properties".into(), properties.into())));
        own.insert("template".into(), self.template_file(&name).into());
    }

    fn template_file(&self, name: &str) -> String {
        let name = FilePath::new(name);
        format!("{}/{}.{}", self.tilesets.folder, slug(name.stem()), if name.has_extension("tj") { "tj" } else { "tx" })
    }

    /// Each goes out in the format that it came in. Tiled wants its tileset in a file of its own.
    pub(super) fn write_templates(&mut self) {
        for (name, template) in self.tiling.templates.clone() {
            let Some(mut object) = self.template_object(&template) else { continue };
            let tile = template.tile.and_then(|own| own.parse::<Tile>().ok());
            let set = tile.and_then(|tile| self.tilesets.set_apart(&tile)).map(|(first, file)| {
                object.insert("gid".into(), (object.number("gid") as u32 - first + 1).into());
                json!({ "firstgid": 1, "source": file })
            });
            let file = self.template_file(&name);
            let text = if file.ends_with(".tj") {
                let mut root = table(json!({ "type": "template", "object": object }));
                root.extend(set.map(|set| ("tileset".into(), set)));
                format!("{:#}\n", Value::from(root))
            } else {
                tmx::print("template", &table(json!({ "tilesets": Vec::from_iter(set), "objects": [object] })), &[])
            };
            self.tilesets.files.insert(file, text.into());
        }
    }
}
