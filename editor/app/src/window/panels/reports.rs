//! The inbox: testers' reports, each with its status, and the one that is open.

use cartouche_editor::playtest::{Inbox, Letter, Progress, date, headline};
use cartouche_formats::Id;
use cartouche_runtime::hud::prose_font;
use cartouche_runtime::save::{Occasion, Report};
use egui::{Color32, TextureHandle, Ui};
use egui_phosphor::regular as icon;

use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::theme::{GAP, PROSE, tokens};
use crate::window::widgets::{self, Button, Lead, Row, counted};

#[derive(Default)]
pub struct Reports {
    /// Whole sittings are listed too, and not only notes and crashes.
    shows_runs: bool,
    /// That of the open report.
    picture: Option<(Id, Option<TextureHandle>)>,
    /// The project's, at a revision.
    stamp: Option<(u64, String)>,
}

fn look(ui: &Ui, progress: Progress) -> (&'static str, &'static str, Color32) {
    let tokens = tokens(ui);
    match progress {
        Progress::New => (icon::ENVELOPE_SIMPLE, "New", tokens.accent),
        Progress::Confirmed => (icon::BUG, "Confirmed", tokens.error),
        Progress::Fixed => (icon::CHECK_CIRCLE, "Fixed", tokens.good),
        Progress::Dismissed => (icon::ARCHIVE, "Dismissed", tokens.faint),
    }
}

fn texture(ui: &Ui, report: &Report) -> Option<TextureHandle> {
    let picture = image::load_from_memory_with_format(&report.screenshot()?, image::ImageFormat::Png).ok()?;
    let picture = picture.thumbnail(1280, 1280).into_rgba8();
    let image =
        egui::ColorImage::from_rgba_unmultiplied([picture.width() as usize, picture.height() as usize], &picture);
    Some(ui.ctx().load_texture("report", image, Default::default()))
}

impl Reports {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let Some(inbox) = desk.testing.inbox.clone() else { return };
        if inbox.letters.is_empty() && inbox.faults.is_empty() {
            let advice = "A tester presses F8 to write a report. Drop their .report files on this window, and each plays again to its moment.";
            return widgets::empty(ui, icon::TRAY, advice, |ui| {
                Command::AddReports.show_as(ui, desk, Command::AddReports.labelled("Add reports…").plain().tall());
            });
        }
        widgets::toolbar(ui, |ui| {
            for (command, label) in [
                (Command::AddReports, "Add…"),
                (Command::ExportReports, "Export as Markdown…"),
                (Command::CheckSaves, "Check saves…"),
            ] {
                command.show_as(ui, desk, command.labelled(label));
            }
            let runs = inbox.letters.iter().filter(|letter| letter.report.occasion == Occasion::Run).count();
            let tip = "The player also writes down each whole sitting. These count toward coverage.";
            self.shows_runs ^= runs > 0
                && Button::new(icon::FOOTPRINTS, &format!("Show {}", counted(runs, "run")))
                    .on(self.shows_runs)
                    .tip(tip)
                    .show(ui)
                    .clicked();
        });
        let letters: Vec<&Letter> =
            inbox.letters.iter().filter(|letter| self.shows_runs || letter.report.occasion != Occasion::Run).collect();
        let open =
            letters.iter().find(|letter| desk.testing.letter.as_ref() == Some(&letter.report.id)).or(letters.first());
        ui.columns_const(|[left, right]| {
            widgets::scrolled(left, "letters", |ui| {
                inbox
                    .faults
                    .iter()
                    .for_each(|fault| widgets::callout(ui, icon::WARNING, tokens(ui).warning, fault, |_| {}));
                if letters.is_empty() {
                    widgets::note(ui, "No tester has written a note yet.");
                }
                widgets::rows(ui, letters.len(), |ui, index| {
                    let (report, (symbol, _, colour)) = (&letters[index].report, look(ui, letters[index].progress));
                    let is_open = open.is_some_and(|own| own.report.id == report.id);
                    let is_done = matches!(letters[index].progress, Progress::Fixed | Progress::Dismissed);
                    let response = Row::new(Lead::Tinted(symbol, colour), &headline(report))
                        .detail(&report.tester)
                        .selected(is_open)
                        .faint(is_done)
                        .show(ui);
                    if response.clicked() {
                        desk.testing.letter = Some(report.id.clone());
                        desk.testing.replay = response.double_clicked().then(|| report.clone());
                        ui.ctx().request_repaint();
                    }
                });
            });
            open.into_iter().for_each(|letter| widgets::scrolled(right, "letter", |ui| self.letter(ui, desk, letter)));
        });
    }

    fn letter(&mut self, ui: &mut Ui, desk: &mut Desk, letter: &Letter) {
        let (report, analysis) = (&letter.report, desk.editor.analysis().clone());
        ui.horizontal_wrapped(|ui| {
            if Button::new(icon::PLAY, "Replay")
                .main()
                .tip("Plays it again, and selects the line or the cell")
                .show(ui)
                .clicked()
            {
                desk.testing.replay = Some(report.clone());
                ui.ctx().request_repaint();
            }
            let button = Button::new(icon::TEST_TUBE, "Keep as a test").plain().show(ui);
            if let Some(name) = widgets::ask(&button, "The test's name", |name| format!("Write tests/{name}.run"))
                && desk.report(Inbox::keep_as_test(&analysis.build, report, &name)).is_some()
            {
                desk.say(format!("Kept as tests/{name}.run, for cartouche test."));
            }
        });
        let mut progress = letter.progress;
        ui.horizontal_wrapped(|ui| {
            for own in Progress::ALL {
                let (symbol, name, colour) = look(ui, own);
                if Button::new(symbol, name).tinted(colour).on(own == letter.progress).show(ui).clicked() {
                    progress = own;
                }
            }
        });
        if progress != letter.progress {
            let written = Inbox::set_progress(desk.editor.project(), report, progress);
            desk.testing.inbox_revision += u32::from(desk.report(written).is_some());
            ui.ctx().request_repaint();
        }
        ui.add(
            egui::Label::new(egui::RichText::new(&report.note).font(prose_font(PROSE)).color(tokens(ui).strong)).wrap(),
        );
        self.stamp.take_if(|(revision, _)| *revision != desk.editor.revision() || !desk.editor.is_analysed());
        let (_, stamp) = self.stamp.get_or_insert_with(|| (desk.editor.revision(), analysis.build.stamp()));
        let content = if *stamp == report.stamp { "as it is now" } else { "changed since" };
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            widgets::fact(ui, "From", &format!("{}, {}", report.tester, date(report.time)));
            widgets::fact(ui, "At", &report.sight.to_string());
            widgets::fact(ui, "Content", &format!("{}, {content}", report.stamp));
            widgets::fact(ui, "Run", &format!("{}, seed {}", counted(report.moves.len(), "input"), report.seed));
        });
        self.picture.take_if(|(id, _)| *id != report.id);
        if let (_, Some(picture)) = self.picture.get_or_insert_with(|| (report.id.clone(), texture(ui, report))) {
            ui.add_space(GAP / 2.0);
            ui.add(
                egui::Image::new(&*picture)
                    .max_width(ui.available_width())
                    .corner_radius(6)
                    .alt_text("The tester's screen"),
            );
        }
    }
}
