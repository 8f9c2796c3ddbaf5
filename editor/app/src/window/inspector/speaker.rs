//! Who speaks a line, and with which face.

use cartouche_editor::settings;
use cartouche_editor::story::{Symbol, tag_from};
use cartouche_formats::yarn::Line;
use cartouche_runtime::art::Shelf;
use cartouche_runtime::hud::strong_font;
use cartouche_runtime::knowledge::label;
use egui::{RichText, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use egui_phosphor::regular as icon;

use super::lists;
use super::writing::Writing;
use crate::window::theme::{RADIUS, SMALL, tokens};
use crate::window::widgets::{self, Button, Item, Lead, picker};

enum Face {
    Usual,
    Mood(String),
    Portrait(String),
}

impl Writing<'_> {
    /// The face of the first of some lines, which chooses the speaker of them all.
    pub(super) fn portrait(&mut self, ui: &mut Ui, lines: &[&Line], name: &str) {
        let (source, project, desk, line) = (self.source, self.project, self.desk, lines[0]);
        let speaker = source.speaker(line);
        let (rect, button) =
            ui.allocate_exact_size(Vec2::splat(if speaker.is_some() { 38.0 } else { 24.0 }), Sense::CLICK);
        button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Speaker of {name}")));
        if ui.is_rect_visible(rect) {
            let face = |speaker: &str| {
                desk.editor.art().face(project.character(speaker), line.tags.iter().map(|tag| source.script.slice(tag)))
            };
            speaker
                .map_or(Lead::Icon(icon::QUOTES), |speaker| widgets::portrait(ui, &desk.stage, face(speaker)))
                .paint_plate(ui, rect);
        }
        if button.hovered() {
            ui.painter().rect_stroke(rect, RADIUS, (1.0, tokens(ui).strong), egui::StrokeKind::Outside);
        }
        let picked = picker(&button.on_hover_text("Choose who speaks"), "Who speaks?", |ui, typed| {
            let mut items = lists::cast(ui, desk, Some);
            items.push(Item::new(icon::QUOTES, "Nobody: it is narration", None));
            items.extend(lists::new_name(project, Symbol::Character(typed.into()), Some));
            items
        });
        let Some(speaker) = picked else { return };
        let added = speaker.iter().filter_map(|name| settings::add_character(project, desk.editor.art(), name).ok());
        let edits: Vec<_> = lines
            .iter()
            .map(|line| source.set_line(line, speaker.as_deref(), &self.words_of(line)))
            .chain(added)
            .collect();
        self.edit("Set a speaker", edits);
        self.focus_from(lines.iter().map(|line| line.text.start).min().unwrap_or_default());
    }

    /// The speaker's name, and the button for their mood.
    pub(super) fn byline(&mut self, ui: &mut Ui, line: &Line, name: &str) {
        let Some(speaker) = line.speaker.as_ref().map(|name| self.source.script.slice(name)) else { return };
        ui.spacing_mut().interact_size.y = 18.0;
        ui.horizontal(|ui| {
            ui.add_space(4.0);
            ui.label(RichText::new(speaker).font(strong_font(SMALL)).color(widgets::speaker_colour(
                ui,
                self.project,
                speaker,
            )));
            self.mood(ui, line, name);
        });
    }

    pub(super) fn mood(&mut self, ui: &mut Ui, line: &Line, name: &str) {
        let (source, art, stage) = (self.source, self.desk.editor.art(), &self.desk.stage);
        let current = source.script.tag(line, "mood:").or(source.script.tag(line, "portrait:"));
        let button = current.map_or(Button::icon(icon::SMILEY, "Mood or portrait"), |mood| {
            Button::new("", mood).tip("Mood or portrait")
        });
        let button = button.named(&format!("Mood of {name}")).slight().show(ui);
        let items =
            |ui: &Ui, typed: &str| {
                let character = source.speaker(line).and_then(|speaker| self.project.character(speaker));
                let picture = |portrait: Option<&str>| widgets::portrait(ui, stage, portrait);
                let mut items = vec![Item::new(picture(art.face(character, [])), "As usual", Face::Usual)];
                let moods = character.map(|character| art.moods(character)).unwrap_or_default();
                items.extend(moods.iter().map(|(mood, portrait)| {
                    Item::new(picture(Some(portrait)), label(mood), Face::Mood((*mood).into()))
                }));
                let others = art
                    .pictures(Shelf::Portraits)
                    .map(|(name, _)| name)
                    .filter(|name| !typed.is_empty() || !name.contains('.'));
                items.extend(others.map(|name| {
                    Item::new(picture(Some(name)), format!("The portrait {name}"), Face::Portrait(name.into()))
                }));
                items.extend((!typed.is_empty()).then(|| {
                    Item::new(icon::SMILEY, format!("The mood “{}”", tag_from(typed)), Face::Mood(typed.into())).offer()
                }));
                items
            };
        let Some(face) = picker(&button, "A mood, or another portrait", items) else { return };
        let (mood, portrait) = match &face {
            Face::Usual => (None, None),
            Face::Mood(mood) => (Some(mood.as_str()), None),
            Face::Portrait(portrait) => (None, Some(portrait.as_str())),
        };
        self.edit(
            "Set a mood",
            [source.set_tag(line, "mood:", mood), source.set_tag(line, "portrait:", portrait)].into_iter().flatten(),
        );
        self.focus_from(line.text.start);
    }
}
