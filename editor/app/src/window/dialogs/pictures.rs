//! The dialog that takes dropped or chosen pictures into the project's pack.

use std::path::PathBuf;

use cartouche_editor::packs::{self, Section};
use cartouche_runtime::art::{Picture, Shelf, without_variant};
use cartouche_runtime::render::rasterise;
use egui::{Context, TextureHandle, Ui};
use egui_phosphor::regular as icon;
use indexmap::IndexMap;

use super::form::{self, Form, PathField, Wanted};
use super::{Answer, Dialog, layers};
use crate::window::desk::{Aside, Desk};
use crate::window::dock::Pane;
use crate::window::theme::{RADIUS, tokens};
use crate::window::widgets::{self, counted};

const MOST_SHOWN: usize = 6;
const SHELVES: [(Shelf, &str, &str); 4] = [
    (Shelf::Sprites, icon::TREE, "Sprite"),
    (Shelf::Portraits, icon::USER, "Portrait"),
    (Shelf::Backdrops, icon::IMAGE, "Backdrop"),
    (Shelf::Tiles, icon::CHECKERBOARD, "Tile sheet"),
];

pub struct AddPictures {
    form: Form,
    /// Asked for when nothing was dropped.
    path: Option<PathField>,
    paths: Vec<PathBuf>,
    /// What each of `paths` holds, once it has been read.
    read: Vec<Result<(Picture, TextureHandle), String>>,
    shelf: Shelf,
    name: String,
    replaces: bool,
}

impl AddPictures {
    pub fn new(desk: &Desk, mut paths: Vec<PathBuf>) -> Self {
        paths.sort_by_key(|path| {
            (without_variant(&path.file_stem().unwrap_or_default().to_string_lossy()).1, path.clone())
        });
        let name = match &desk.aside {
            Some(Aside::Art(Section::Sprites, name)) if paths.is_empty() => name.clone(),
            _ => String::new(),
        };
        Self {
            form: Form::default(),
            path: paths.is_empty().then(PathField::default),
            paths,
            read: Vec::new(),
            shelf: Shelf::Sprites,
            name,
            replaces: true,
        }
    }

    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        form::dialog(context, "Add pictures", |ui| {
            if let Some(field) = &mut self.path {
                field.show(ui, &mut self.form, "File", "An SVG, PNG or Aseprite file", Wanted::Picture);
                let paths: Vec<PathBuf> = field.path().into_iter().filter(|path| path.is_file()).collect();
                if paths != self.paths {
                    (self.paths, self.read) = (paths, Vec::new());
                }
            }
            if self.read.is_empty() {
                self.read = self.paths.iter().map(|path| read(context, path)).collect();
            }
            self.pictures(ui);
            widgets::property(ui, "Use as", |ui| widgets::choose(ui, &mut self.shelf, &SHELVES));

            // Files that share a name but for a number are its variants, or a clip's frames.
            let mut groups: IndexMap<String, Vec<Picture>> = IndexMap::new();
            for (picture, _) in self.read.iter().flatten() {
                let stem = if self.shelf == Shelf::Tiles {
                    picture.file.stem()
                } else {
                    without_variant(picture.file.stem()).0
                };
                groups
                    .entry(stem.split_whitespace().collect::<Vec<&str>>().join("-"))
                    .or_default()
                    .push(picture.clone());
            }
            if groups.len() <= 1 {
                self.form.text(ui, "Name", groups.keys().next().map_or("", String::as_str), &mut self.name);
                if !self.name.trim().is_empty() {
                    groups = groups.into_values().map(|pictures| (self.name.trim().into(), pictures)).collect();
                }
            }
            let taken: Vec<&str> = groups
                .keys()
                .map(String::as_str)
                .filter(|name| !desk.editor.art().variants(self.shelf, name).is_empty())
                .collect();
            if !taken.is_empty() {
                widgets::note(
                    ui,
                    &format!(
                        "There is already art called {}. Yours takes its place in this project.",
                        taken.join(", ")
                    ),
                );
            }
            if taken.iter().any(|name| {
                self.shelf == Shelf::Sprites
                    && desk.editor.art().variants(self.shelf, name).iter().any(|own| !own.is_built_in)
            }) {
                widgets::choose(
                    ui,
                    &mut self.replaces,
                    &[(true, icon::SWAP, "Replace my pictures"), (false, icon::PLUS, "Add as a variant")],
                );
            }
            self.form.finish(ui, "Add", || {
                self.path
                    .iter()
                    .filter(|_| self.paths.is_empty())
                    .try_for_each(|field| packs::read_picture(&field.path()?).map(drop).map_err(anyhow::Error::from))?;
                let (first, _) =
                    groups.first().ok_or_else(|| anyhow::anyhow!("There is no picture to add that can be read."))?;
                for (name, pictures) in &groups {
                    packs::add_pictures(&mut desk.editor, self.shelf, name, pictures, self.replaces)?;
                }
                desk.say(format!(
                    "Added {} to the project's pack. Undo does not take pictures back.",
                    counted(groups.values().map(Vec::len).sum(), "picture")
                ));
                let is_in_use = |sheet: &str| {
                    desk.editor
                        .project()
                        .maps()
                        .flat_map(|(_, map)| map.layers())
                        .any(|(_, layer)| layer.sheet().is_some_and(|own| own.picture == sheet))
                };
                match self.shelf {
                    Shelf::Tiles if !is_in_use(first) => {
                        return Ok(Answer::Next(Box::new(Dialog::NewLayer(layers::NewLayer::of_sheet(first)))));
                    }
                    Shelf::Sprites => {
                        desk.inspect(Aside::Art(
                            Section::Sprites,
                            first.split_once('.').map_or(first.as_str(), |(whole, _)| without_variant(whole).0).into(),
                        ));
                        desk.wishes.pane = Some(Pane::Art);
                    }
                    _ => {}
                }
                Ok(Answer::Close)
            })
        })
    }

    fn pictures(&self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for (_, texture) in self.read.iter().flatten().take(MOST_SHOWN) {
                let (_, rect) = ui.allocate_space(egui::Vec2::splat(72.0));
                ui.painter().rect_filled(rect, RADIUS, tokens(ui).hover);
                widgets::paint_picture(ui, texture, rect.shrink(4.0));
            }
        });
        for fault in self.read.iter().filter_map(|read| read.as_ref().err()).take(3) {
            widgets::callout(ui, icon::WARNING, tokens(ui).warning, &format!("{fault} It is left out."), |_| {});
        }
    }
}

fn read(context: &Context, path: &std::path::Path) -> Result<(Picture, TextureHandle), String> {
    let picture = packs::read_picture(path).map_err(|error| error.to_string())?;
    let image = rasterise(&picture, Some(128)).map_err(|error| format!("{}: {error}", picture.file))?;
    let image = egui::ColorImage::from_rgba_premultiplied([image.width() as usize, image.height() as usize], &image);
    Ok((picture, context.load_texture("dropped picture", image, egui::TextureOptions::LINEAR)))
}
