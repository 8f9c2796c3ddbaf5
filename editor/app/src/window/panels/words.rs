//! How much each character says and each script holds, and the words that no dictionary knows.

use std::sync::Arc;

use cartouche_editor::spelling::{self, Misspelling, Speller};
use cartouche_editor::story::{self, Count, Query};
use cartouche_editor::{Place, Spot};
use egui::Ui;
use egui_phosphor::regular as icon;

use crate::window::background::Background;
use crate::window::command::Command;
use crate::window::desk::{Aside, Desk};
use crate::window::theme::{ROW, tokens};
use crate::window::widgets::{self, Button, Item, Lead, Row, counted, picker};

#[derive(Default)]
pub struct Words {
    /// By the speller's address. A new speller follows each check of the project.
    misspellings: Background<usize, (Arc<Speller>, Vec<Misspelling>)>,
    /// How often a word's row has been clicked, so that each click goes to its next place.
    clicks: usize,
}

impl Words {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let [counts, spelling] = <[egui::Rect; 2]>::from(ui.max_rect().split_left_right_at_fraction(0.58));
        widgets::scrolled(&mut ui.new_child(egui::UiBuilder::new().max_rect(counts)), "counts", |ui| charts(ui, desk));
        widgets::scrolled(&mut ui.new_child(egui::UiBuilder::new().max_rect(spelling)), "spelling", |ui| {
            self.spelling(ui, desk)
        });
    }

    fn spelling(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let language = desk.editor.project().language().to_owned();
        if widgets::section_with(ui, "Spelling", |ui| {
            Button::new(icon::TRANSLATE, &language).named("Change the language").slight().show(ui).clicked()
        }) {
            desk.commands.push(Command::Settings);
        }
        if let Some(fault) = desk.proofing.fault() {
            let again = widgets::callout(ui, icon::WARNING, tokens(ui).warning, fault, |ui| {
                Button::new("", "Look again").plain().show(ui).clicked()
            });
            desk.proofing.attempts += u32::from(again);
            return;
        }
        let checked = desk.proofing.speller.as_ref().and_then(|speller| {
            self.misspellings.get(ui.ctx(), Arc::as_ptr(speller) as usize, || {
                let (speller, project) = (speller.clone(), desk.editor.analysis().build.project.clone());
                move || (speller.clone(), speller.check(&project))
            })
        });
        let Some((speller, found)) = checked.as_deref() else { return widgets::note(ui, "Checking…") };
        if found.is_empty() {
            widgets::note(ui, "Every word is in the dictionary, the cast or the project's word list.");
        }
        widgets::rows(ui, found.len(), |ui, index| self.misspelling(ui, desk, speller, &found[index]));
    }

    fn misspelling(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        speller: &Speller,
        Misspelling { word, places }: &Misspelling,
    ) {
        let row = |ui: &mut Ui| {
            Row::new(Lead::Tinted(icon::TEXT_A_UNDERLINE, tokens(ui).error), word)
                .detail(&format!("×{}", places.len()))
                .show(ui)
                .clicked()
        };
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let learns =
                Button::icon(icon::BOOK, &format!("Add “{word}” to the word list")).slight().show(ui).clicked();
            let button = Button::icon(icon::SWAP, &format!("Change every “{word}”")).slight().show(ui);
            let items = |ui: &Ui, typed: &str| {
                // Suggestions take too long to find in every frame.
                let id = egui::Id::new(("suggestions", word));
                let suggestions =
                    ui.data_mut(|data| data.get_temp_mut_or_insert_with(id, || speller.suggest(word)).clone());
                let own = (!typed.is_empty()).then(|| Item::new(icon::KEY_RETURN, typed, typed.to_owned()).offer());
                suggestions
                    .into_iter()
                    .map(|other| Item::new(icon::TEXT_AA, &other, other.clone()))
                    .chain(own)
                    .collect()
            };
            (learns, picker(&button, "The right word", items))
        };
        match egui::Sides::new().height(ROW).shrink_left().show(ui, row, buttons) {
            (true, _) => {
                desk.go_to(places[self.clicks % places.len()].clone());
                self.clicks += 1;
            }
            (_, (true, _)) => {
                _ = desk.perform(
                    &format!("Add “{word}” to the word list"),
                    Ok(vec![spelling::add_word(desk.editor.project(), word)]),
                )
            }
            (_, (_, Some(new))) => {
                let query = Query { text: word.clone(), matches_case: true, whole_words: true, in_code: false };
                let edits = story::replace_all(&story::find(desk.editor.project(), desk.editor.art(), &query, &new));
                desk.perform(&format!("Change “{word}” to “{new}”"), Ok(edits));
            }
            _ => {}
        }
    }
}

fn figure(count: Count) -> String {
    format!("{}, {}", counted(count.words, "word"), counted(count.lines, "line"))
}

fn charts(ui: &mut Ui, desk: &mut Desk) {
    let analysis = desk.editor.analysis().clone();
    let tally = &analysis.tally;
    widgets::section_with(ui, "By character", |ui| ui.weak(format!("{} in all", figure(tally.total))));
    let most = tally.by_speaker.first().map_or(1, |(_, count)| count.words.max(1)) as f32;
    widgets::rows(ui, tally.by_speaker.len(), |ui, index| {
        let (speaker, count) = &tally.by_speaker[index];
        let colour = speaker
            .as_ref()
            .map_or(tokens(ui).faint, |name| widgets::speaker_colour(ui, &analysis.build.project, name));
        let bar = widgets::bar(
            ui,
            speaker.as_deref().unwrap_or("No speaker"),
            count.words as f32 / most,
            colour.gamma_multiply(0.8),
            &figure(*count),
        );
        speaker.iter().filter(|_| bar.clicked()).for_each(|name| desk.inspect(Aside::Character(name.clone())));
    });
    widgets::section(ui, "By script");
    let most = tally.by_file.iter().map(|(_, count)| count.words).fold(1, usize::max) as f32;
    widgets::rows(ui, tally.by_file.len(), |ui, index| {
        let (file, count) = &tally.by_file[index];
        if widgets::bar(
            ui,
            file.stem(),
            count.words as f32 / most,
            tokens(ui).faint.gamma_multiply(0.8),
            &figure(*count),
        )
        .clicked()
        {
            desk.go_to(Place { file: file.clone(), spot: Spot::Whole });
        }
    });
}
