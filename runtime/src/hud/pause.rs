//! The page of options: volume, text speed, language, profiles and quitting.

use cartouche_formats::check_file_name;
use egui::{Key, Ui};
use egui_phosphor::regular as icon;

use super::page::Kit;
use super::{Host, ScreenResponse, look};
use crate::language::language_name;
use crate::save::Preferences;
use crate::world::Game;

#[derive(Default)]
pub(super) struct Pause {
    /// A new profile's, as it is typed.
    name: String,
    /// Those on disk, which are listed once.
    profiles: Option<Vec<String>>,
}

impl Pause {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        kit: Kit,
        (game, host): (&Game, &Host<'_>),
        preferences: &mut Preferences,
        response: &mut ScreenResponse,
    ) {
        kit.scrolled(ui, "options", |ui| {
            kit.heading(ui, "Sound and text");
            egui::Grid::new("options").min_col_width(150.0 * kit.0).min_row_height(26.0 * kit.0).show(ui, |ui| {
                let Preferences { music, effects, voices, text_speed, .. } = preferences;
                for (name, value, range) in [
                    ("Music", music, 0.0..=1.0),
                    ("Effects", effects, 0.0..=1.0),
                    ("Voices", voices, 0.0..=1.0),
                    ("Text speed", text_speed, 10.0..=Preferences::INSTANT),
                ] {
                    let title = kit.title(ui, name, look::TEXT);
                    let is_volume = *range.end() == 1.0;
                    ui.add(egui::Slider::new(value, range).show_value(false)).labelled_by(title.id);
                    kit.note(
                        ui,
                        &match *value {
                            share if is_volume => format!("{:.0}%", share * 100.0),
                            speed if speed >= Preferences::INSTANT => "At once".into(),
                            speed => format!("{speed:.0} letters a second"),
                        },
                    );
                    ui.end_row();
                }
            });
            let symbol = if preferences.skips_seen { icon::CHECK_SQUARE } else { icon::SQUARE };
            preferences.skips_seen ^=
                kit.button(ui, symbol, "Skip text that I have read", preferences.skips_seen).clicked();
            let project = &game.build().project;
            if project.translations().next().is_some() {
                kit.heading(ui, "Language");
                ui.horizontal_wrapped(|ui| {
                    for code in [None].into_iter().chain(project.translations().map(|(code, _)| Some(code))) {
                        let (name, is_on) =
                            (language_name(code.unwrap_or(project.language())), code == game.phrasebook().language());
                        if kit.button(ui, icon::TRANSLATE, &name, is_on).clicked() {
                            preferences.language = code.map(String::from);
                        }
                    }
                });
            }
            if let Some(home) = host.home.filter(|_| !host.can_edit) {
                kit.heading(ui, "Profiles");
                self.profiles.get_or_insert_with(|| home.profiles());
                response.profile = self.profiles(ui, kit, &preferences.profile);
                kit.heading(ui, "This game");
                kit.note(
                    ui,
                    &format!("It is saved after every move. Saves and reports are in {}", home.folder().display()),
                );
                response.quit = kit.button(ui, icon::SIGN_OUT, "Quit", false).clicked();
            }
        });
    }

    /// Returns the one to play.
    fn profiles(&mut self, ui: &mut Ui, kit: Kit, current: &str) -> Option<String> {
        let mut chosen: Option<String> = None;
        ui.horizontal_wrapped(|ui| {
            for name in self.profiles.iter().flatten() {
                if kit.button(ui, icon::USER, name, name == current).clicked() && name != current {
                    chosen = Some(name.clone());
                }
            }
        });
        ui.horizontal(|ui| {
            let field = egui::TextEdit::singleline(&mut self.name).hint_text("A name").margin(7.0 * kit.0);
            let field = ui.add(field.font(egui::FontId::proportional(14.0 * kit.0)).desired_width(200.0 * kit.0));
            field.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "Profile name"));
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            let (name, is_clicked) =
                (self.name.trim(), kit.button(ui, icon::USER_PLUS, "New profile", false).clicked());
            // Some systems do not tell upper case from lower in the names of files.
            let is_taken = self.profiles.iter().flatten().any(|own| own.to_lowercase() == name.to_lowercase());
            match check_file_name(name) {
                _ if name.is_empty() && is_clicked => field.request_focus(),
                _ if name.is_empty() => {}
                Err(fault) => _ = kit.note(ui, &fault.to_string()),
                Ok(()) if is_taken => _ = kit.note(ui, "There is already a profile of that name."),
                Ok(()) if is_clicked || is_entered => chosen = Some(name.into()),
                Ok(()) => {}
            }
        });
        chosen
    }
}
