//! The dialogs that ask only for a name.

use cartouche_editor::maps::templates;
use cartouche_editor::{Edit, Spot, operations, settings};
use cartouche_formats::FilePath;
use egui::Context;

use super::Answer;
use super::form::{self, Form};
use crate::window::desk::{Aside, Desk};

#[derive(Default)]
pub struct Naming {
    form: Form,
    name: String,
}

impl From<&str> for Naming {
    fn from(name: &str) -> Self {
        Self { form: Form::default(), name: name.into() }
    }
}

impl Naming {
    pub(super) fn script(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        self.ask(context, "New script", "Such as: the ford", |name| {
            let edit = operations::add_script(desk.editor.project(), name)?;
            let place = cartouche_editor::Place { file: edit.file().clone(), spot: Spot::Whole };
            desk.editor.perform(&format!("Add the script {name}"), vec![edit])?;
            desk.go_to(place);
            Ok(())
        })
    }

    pub(super) fn character(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        self.ask(context, "New character", "As it stands before their lines", |name| {
            let edit = settings::add_character(desk.editor.project(), desk.editor.art(), name)?;
            desk.editor.perform(&format!("Add {name} to the cast"), vec![edit])?;
            desk.inspect(Aside::Character(name.into()));
            Ok(())
        })
    }

    pub(super) fn location(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        self.ask(context, "New location", "Such as: The old mill", |name| {
            let edit = settings::add_location(desk.editor.project(), desk.editor.art(), name)?;
            desk.editor.perform(&format!("Add the location {name}"), vec![edit])?;
            desk.inspect(Aside::Location(name.into()));
            Ok(())
        })
    }

    pub(super) fn stamp(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        let Some(stamp) = desk.open_map().and_then(|(_, map)| desk.tools.copy(map)) else { return Answer::Close };
        let only = templates::only_entity(stamp.map()).map(|(id, _)| id.clone());
        let (sort, hint) =
            if only.is_some() { ("template", "Such as: gate guard") } else { ("stamp", "Such as: farmstead") };
        self.ask(context, &format!("Save as a {sort}"), hint, |name| {
            let mut edits = vec![templates::save_stamp(desk.editor.project(), name, &stamp)?];
            // The model becomes the template's first copy.
            edits.extend(desk.entity().filter(|_| only.is_some()).map(|(file, id, entity)| Edit::Entity {
                file: file.clone(),
                id: id.clone(),
                entity: Some(entity.clone().with(templates::TEMPLATE_FIELD, name)),
            }));
            desk.editor.perform(&format!("Save the {sort} {name}"), edits)?;
            desk.say(format!("Saved the {sort} {name}. It is under Stamps in the palette."));
            Ok(())
        })
    }

    pub(super) fn rename(&mut self, context: &Context, desk: &mut Desk, file: &FilePath) -> Answer {
        form::dialog(context, &format!("Rename {}", file.stem()), |ui| {
            self.form.text(ui, "Name", "", &mut self.name);
            self.form.finish(ui, "Rename", || {
                let (name, was_open) = (self.name.trim(), desk.map.as_ref() == Some(file));
                if name != file.stem() {
                    let edits = operations::rename_map(desk.editor.project(), desk.editor.art(), file, name)?;
                    desk.editor.perform(&format!("Rename {} to {name}", file.stem()), edits)?;
                    desk.map = was_open.then(|| FilePath::map(name)).or(desk.map.take());
                }
                Ok(Answer::Close)
            })
        })
    }

    pub(super) fn cluster(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        self.ask(context, "Gather in a cluster", "Such as: Act one", |name| {
            anyhow::ensure!(!name.is_empty(), "Type a few words as a name.");
            desk.set_header("Make a cluster", "cluster", name);
            Ok(())
        })
    }

    fn ask(
        &mut self,
        context: &Context,
        title: &str,
        hint: &str,
        make: impl FnOnce(&str) -> anyhow::Result<()>,
    ) -> Answer {
        form::dialog(context, title, |ui| {
            self.form.text(ui, "Name", hint, &mut self.name);
            self.form.finish(ui, "Create", || make(self.name.trim()).map(|()| Answer::Close))
        })
    }
}
