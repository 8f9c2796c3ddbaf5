//! Writes a map in its one standard form.

use std::fmt::{self, Write};

use serde::Serialize;
use toml_edit::Key;

use super::layer::STANDARD;
use super::{Entity, Facing, Layer, Map, Sky, row};
use crate::{FORMAT_VERSION, Id};

/// Stands before each row's entities, so that git never sees two branches add at one place.
pub(super) const ROW_MARK: &str = "# row ";
/// Biome, ground, height and cover. The overrides are written only when some cell has one.
pub(super) const ALWAYS_WRITTEN: usize = 4;

impl Map {
    pub(super) fn standard_text(&self) -> String {
        // A text that grew as it was written would touch twice the memory, so the middle rows give its size.
        let mut middle = String::new();
        self.written_layers()
            .for_each(|layer| _ = row::Printer::new(layer).print(&mut middle, self.height as usize / 2));
        let mut text = String::with_capacity(middle.len() * self.height as usize * 17 / 16);
        // Writing to a `String` cannot fail.
        let _ = self.write_to(&mut text);
        text
    }

    fn written_layers(&self) -> impl Iterator<Item = &Layer> {
        let is_unused = |index: usize, layer: &Layer| {
            index >= ALWAYS_WRITTEN && STANDARD.get(index).is_some_and(|(_, blank)| layer.is_all(blank))
        };
        self.layers.iter().enumerate().filter(move |(index, layer)| !is_unused(*index, layer)).map(|(_, layer)| layer)
    }

    fn write_to(&self, out: &mut String) -> fmt::Result {
        for comment in self.origin.iter().flat_map(|origin| origin.comments()) {
            writeln!(out, "{comment}")?;
        }
        let (grid, shifted) = self.grid.names();
        writeln!(out, "format = {FORMAT_VERSION}\ngrid = \"{grid}\"")?;
        if let Some(shifted) = shifted {
            writeln!(out, "shifted = \"{shifted}\"")?;
        }
        writeln!(out, "width = {}\nheight = {}\nseed = {}", self.width, self.height, self.seed)?;
        if self.sky.hour != Sky::default().hour {
            writeln!(out, "hour = {}", self.sky.hour)?;
        }
        if let Some(weather) = &self.sky.weather {
            writeln!(out, "weather = {}", inline(weather)?)?;
        }
        if let Some(music) = &self.music {
            writeln!(out, "music = {}", inline(music)?)?;
        }
        if let Some(sight) = self.sight {
            writeln!(out, "sight = {sight}")?;
        }
        if let Some(arena) = &self.battle {
            writeln!(out, "battle = {}", inline(arena)?)?;
        }
        write_table(out, "room", self.room.as_ref(), "connectors")?;
        write_table(out, "level", self.level.as_ref(), "kept")?;
        write_table(out, "tiled", self.tiling.as_ref(), "layers")?;
        for (index, (name, sheet)) in
            self.layers.iter().filter_map(|layer| Some((layer.name(), layer.sheet()?))).enumerate()
        {
            writeln!(out, "{}{} = {}", if index == 0 { "\n[sheets]\n" } else { "" }, Key::new(name), inline(sheet)?)?;
        }
        writeln!(out, "\n[layers]")?;
        for layer in self.written_layers() {
            writeln!(out, "{} = [", Key::new(layer.name()))?;
            let mut printer = row::Printer::new(layer);
            (0..self.height as usize).try_for_each(|y| printer.print(out, y))?;
            writeln!(out, "]")?;
        }

        writeln!(out, "\n[entities]")?;
        let mut entities: Vec<(&Id, &Entity)> = self.entities().collect();
        entities.sort_by_key(|(_, entity)| entity.cell);
        let mut entities = entities.into_iter().peekable();
        let last_row = self.height as i32 - 1;
        for y in 0..=last_row {
            writeln!(out, "{ROW_MARK}{y}")?;
            while let Some((id, entity)) = entities.next_if(|(_, entity)| entity.cell.y <= y || y == last_row) {
                write_entity(out, id, entity)?;
            }
        }
        Ok(())
    }
}

/// Each item of its `list` has a line of its own.
fn write_table(out: &mut String, name: &str, table: Option<impl Serialize>, list: &str) -> fmt::Result {
    let Some(table) = table else { return Ok(()) };
    writeln!(out, "\n[{name}]")?;
    for (key, value) in toml::Table::try_from(table).map_err(|_| fmt::Error)? {
        match value.as_array().filter(|_| key == list) {
            Some(items) => {
                writeln!(out, "{list} = [")?;
                items.iter().try_for_each(|item| writeln!(out, "  {item},"))?;
                writeln!(out, "]")?
            }
            None => writeln!(out, "{key} = {value}")?,
        }
    }
    Ok(())
}

fn write_entity(out: &mut String, id: &Id, entity: &Entity) -> fmt::Result {
    let Entity { kind, cell, facing, offset, size, rotation, variant, fields, object } = entity;
    write!(out, "{} = {{ kind = {}, x = {}, y = {}", Key::new(id.as_str()), inline(kind)?, cell.x, cell.y)?;
    if *facing != Facing::default() {
        write!(out, ", facing = {}", inline(facing)?)?;
    }
    if *offset != glam::Vec2::ZERO {
        write!(out, ", offset = [{}, {}]", offset.x, offset.y)?;
    }
    if *size != 1.0 {
        write!(out, ", size = {size}")?;
    }
    if *rotation != 0.0 {
        write!(out, ", rotation = {rotation}")?;
    }
    if let Some(variant) = variant {
        write!(out, ", variant = {variant}")?;
    }
    if !fields.is_empty() {
        write!(out, ", fields = {}", inline(fields)?)?;
    }
    if let Some(object) = object {
        write!(out, ", object = {}", inline(object)?)?;
    }
    writeln!(out, " }}")
}

fn inline(value: &impl Serialize) -> Result<toml::Value, fmt::Error> {
    toml::Value::try_from(value).map_err(|_| fmt::Error)
}
