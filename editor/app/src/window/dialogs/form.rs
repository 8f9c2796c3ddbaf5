//! The parts that dialogs share: the frame, the buttons, and a path that can be typed or browsed for.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use egui::{Align, Context, Frame, Id, Key, Layout, Modal, Modifiers, Ui};
use egui_phosphor::regular as icon;

use super::{Answer, Dialog};
use crate::window::desk::Desk;
use crate::window::theme::{GAP, tokens};
use crate::window::widgets::{self, Button, Field};

/// Shows a dialog. Escape answers [`Answer::Close`].
pub fn dialog(context: &Context, title: &str, content: impl FnOnce(&mut Ui) -> Answer) -> Answer {
    wide_dialog(context, title, 480.0, content)
}

pub fn wide_dialog(context: &Context, title: &str, width: f32, content: impl FnOnce(&mut Ui) -> Answer) -> Answer {
    let (id, style) = (Id::new(title), context.global_style());
    // Held by its top, so that its fields stay put when a message comes and goes.
    let (room, height) = (
        context.content_rect().height(),
        context.memory(|memory| memory.area_rect(id)).map_or(0.0, |rect| rect.height()),
    );
    let top = (room * 0.2).min(room - height - 5.0 * GAP).max(0.0);
    let area = Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, top]).fade_in(false);
    let modal = Modal::new(id).area(area).frame(Frame::window(&style).inner_margin(20));
    let had_popup = egui::Popup::is_any_open(context);
    let shown = modal.show(context, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = GAP;
        ui.heading(egui::RichText::new(title).color(tokens(ui).strong));
        content(ui)
    });
    if !had_popup && context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
        Answer::Close
    } else {
        shown.inner
    }
}

/// What an import or an export has to report, as a dialog of its own.
pub struct Notes {
    pub title: &'static str,
    pub summary: String,
    pub notes: Vec<String>,
}

impl Notes {
    /// With nothing to list, the summary is only said.
    pub(super) fn tell(self, desk: &mut Desk) -> Answer {
        if self.notes.is_empty() {
            desk.say(self.summary);
            return Answer::Close;
        }
        Answer::Next(Dialog::Notes(self).into())
    }

    pub(super) fn show(&self, context: &Context) -> Answer {
        const MOST_SHOWN: usize = 200;
        wide_dialog(context, self.title, 620.0, |ui| {
            ui.label(&self.summary);
            egui::ScrollArea::vertical().max_height(280.0).show(ui, |ui| {
                self.notes
                    .iter()
                    .take(MOST_SHOWN)
                    .for_each(|note| widgets::callout(ui, icon::WARNING, tokens(ui).warning, note, |_| {}));
                (self.notes.len() > MOST_SHOWN).then(|| widgets::note(ui, "Copy the list to see the rest."));
            });
            match buttons(ui, &["Close", "Copy the list"]) {
                Some(0) => return Answer::Close,
                Some(_) => context.copy_text(self.notes.join("\n")),
                None => {}
            }
            Answer::Stay
        })
    }
}

/// A row of buttons, the main one first and at the right. Returns the one that was pressed.
pub fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    ui.add_space(GAP / 2.0);
    let row = |ui: &mut Ui| {
        let clicks = labels.iter().enumerate().map(|(index, label)| {
            let button = Button::new("", label).tall();
            if index == 0 { button.main() } else { button.plain() }.show(ui).clicked()
        });
        clicks.collect::<Vec<bool>>().iter().position(|clicked| *clicked)
    };
    let clicked = ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner;
    clicked.or_else(|| ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter)).then_some(0))
}

/// What a dialog with fields keeps: whether it has been shown yet, and why it was last refused.
#[derive(Default)]
pub struct Form {
    has_begun: bool,
    is_entered: bool,
    pub error: Option<String>,
    /// The file that the user has been told is already there.
    warned_of: Option<PathBuf>,
}

impl Form {
    /// The first field takes the focus.
    pub fn field(&mut self, ui: &mut Ui, name: &str, hint: &str, text: &mut String, spare_width: f32) {
        // Until a dialog has been on top for a frame, egui gives the focus to nothing in it.
        let is_on_top = !ui.is_sizing_pass() && ui.memory(|memory| memory.top_modal_layer()) == Some(ui.layer_id());
        let is_first = is_on_top && !std::mem::replace(&mut self.has_begun, true);
        (!self.has_begun).then(|| ui.ctx().request_repaint());
        let field =
            Field::new(Id::new(("dialog", name)), name, text).hint(hint).width(ui.available_width() - spare_width);
        let typed = field.select(is_first).show(ui);
        if typed.response.gained_focus() && !typed.response.is_pointer_button_down_on() && !typed.response.clicked() {
            Field::select_all(ui, typed.response.id, text);
        }
        self.is_entered |= typed.entered;
        if let Some(new) = typed.text {
            (*text, self.error) = (new, None);
        }
    }

    /// As if Enter had been pressed.
    pub fn submit(&mut self) {
        self.is_entered = true;
    }

    pub fn text(&mut self, ui: &mut Ui, name: &str, hint: &str, text: &mut String) {
        widgets::property(ui, name, |ui| self.field(ui, name, hint, text, 0.0));
    }

    /// Ends the dialog with its buttons. If `submit` fails, the dialog stays up and says why.
    pub fn finish(&mut self, ui: &mut Ui, action: &str, submit: impl FnOnce() -> anyhow::Result<Answer>) -> Answer {
        self.finish_writing(ui, action, None, submit)
    }

    /// As [`Self::finish`], but a file that is already at `path` is replaced only at the second asking.
    pub fn finish_writing(
        &mut self,
        ui: &mut Ui,
        action: &str,
        path: Option<PathBuf>,
        submit: impl FnOnce() -> anyhow::Result<Answer>,
    ) -> Answer {
        if let Some(error) = &self.error {
            widgets::callout(ui, icon::WARNING_OCTAGON, tokens(ui).error, error, |_| {});
        }
        match buttons(ui, &[action, "Cancel"]).or(std::mem::take(&mut self.is_entered).then_some(0)) {
            Some(0) if let Some(path) = path.filter(|path| path.is_file() && self.warned_of.as_ref() != Some(path)) => {
                self.error = Some(format!("{} is already there. {action} again to replace it.", path.display()));
                self.warned_of = Some(path);
                Answer::Stay
            }
            Some(0) => submit().unwrap_or_else(|error| {
                self.error = Some(error.to_string());
                Answer::Stay
            }),
            Some(_) => Answer::Close,
            None => Answer::Stay,
        }
    }
}

/// What the system's file chooser is asked for.
#[derive(Clone, Copy)]
pub enum Wanted {
    Folder,
    Picture,
    AnyFile,
    /// A file with this extension.
    File(&'static str),
    OneOf(&'static [&'static str]),
    NewFile(&'static str),
}

#[derive(Default)]
pub struct PathField {
    pub text: String,
    chooser: Option<(Receiver<Option<PathBuf>>, Instant)>,
}

impl PathField {
    pub fn new(path: &std::path::Path) -> Self {
        Self { text: path.display().to_string(), chooser: None }
    }

    pub fn set_extension(&mut self, extension: &str) {
        self.text = std::path::Path::new(&self.text).with_extension(extension).display().to_string();
    }

    /// The path as a shell would take it: without quotes around it, and with `~` for the home folder.
    pub fn path(&self) -> anyhow::Result<PathBuf> {
        let path = PathBuf::from(self.text.trim().trim_matches('"'));
        anyhow::ensure!(!path.as_os_str().is_empty(), "Type a path, or browse for one.");
        Ok(path.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(path.clone(), |(rest, home)| home.join(rest)))
    }

    pub fn show(&mut self, ui: &mut Ui, form: &mut Form, name: &str, hint: &str, wanted: Wanted) {
        widgets::property(ui, name, |ui| {
            form.field(ui, name, hint, &mut self.text, 92.0);
            let blocker = self.chooser.as_ref().map(|_| "The file chooser is open.");
            if Button::new("", "Browse…").plain().blocked(blocker).show(ui).clicked() {
                self.chooser = Some((choose(ui.ctx().clone(), wanted), Instant::now()));
            }
        });
        let Some((receiver, opened)) = &self.chooser else { return };
        match receiver.try_recv() {
            Err(TryRecvError::Empty) => return,
            Ok(Some(path)) => (self.text, form.error) = (path.display().to_string(), None),
            // rfd gives the same answer when the user cancels and when there is no chooser to show.
            _ if opened.elapsed() < Duration::from_millis(700) => {
                form.error = Some(
                    "No file chooser opened. On Linux it needs a desktop portal or zenity. Type the path instead."
                        .into(),
                );
            }
            _ => {}
        }
        self.chooser = None;
    }
}

/// Opens the system's chooser, and waits for it on another thread.
fn choose(context: Context, wanted: Wanted) -> Receiver<Option<PathBuf>> {
    let (sender, receiver) = mpsc::channel();
    let dialog = rfd::AsyncFileDialog::new();
    let answer: std::pin::Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match wanted {
        Wanted::Folder => Box::pin(dialog.pick_folder()),
        Wanted::AnyFile => Box::pin(dialog.pick_file()),
        Wanted::Picture => {
            Box::pin(dialog.add_filter("Pictures", &cartouche_runtime::art::PICTURE_EXTENSIONS).pick_file())
        }
        Wanted::File(extension) => Box::pin(dialog.add_filter(extension, &[extension]).pick_file()),
        Wanted::OneOf(extensions) => Box::pin(dialog.add_filter(extensions.join(", "), extensions).pick_file()),
        Wanted::NewFile(extension) => Box::pin(dialog.add_filter(extension, &[extension]).save_file()),
    };
    std::thread::spawn(move || {
        let _ = sender.send(pollster::block_on(answer).map(PathBuf::from));
        context.request_repaint();
    });
    receiver
}
