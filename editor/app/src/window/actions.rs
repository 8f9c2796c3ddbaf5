//! What each command does.

use std::collections::BTreeSet;

use cartouche_editor::maps::{LARGEST_BRUSH, MapTools, Tool};
use cartouche_editor::settings;
use cartouche_editor::story::{CardId, Symbol, Usage, delete_cards};
use cartouche_formats::FilePath;
use cartouche_runtime::language::PSEUDO;
use cartouche_runtime::world::{Input, Start};

use super::command::Command;
use super::desk::{Aside, Desk, Mode, Reveal};
use super::dialogs::{AddPictures, Asking, Backups, Dialog, Leaving, Pack, Pipeline};
use super::dock::{Dock, Pane};
use super::widgets::counted;
use super::{App, launch};

/// The interface grows only while the window has this many points.
const LEAST_ROOM: egui::Vec2 = egui::vec2(900.0, 520.0);

impl App {
    pub(super) fn run_commands(&mut self) {
        for command in std::mem::take(&mut self.desk.commands) {
            self.desk.finish_retitling();
            match command.blocker(&self.desk) {
                // A drag that is under way is cancelled instead.
                _ if command == Command::Undo && self.panels.graph.cancel_drag() => {}
                // A selection must not change under the hand that carries it.
                None if self.desk.tools.is_busy()
                    && matches!(
                        command,
                        Command::Turn(_) | Command::Delete | Command::Cut | Command::Duplicate | Command::Use(_)
                    ) => {}
                None => self.run(command),
                // Holding one of these keys down should not fill the screen with messages.
                Some(_) if matches!(command, Command::Delete | Command::WiderBrush | Command::NarrowerBrush) => {}
                Some(reason) => self.desk.say(reason),
            }
            self.desk.forget_what_is_gone();
        }
    }

    fn run(&mut self, command: Command) {
        let Self { desk, panels, dock, context, dialog, .. } = self;
        let zoom = |factor: f32| {
            context.set_zoom_factor(((context.zoom_factor() + factor) * 10.0).round().clamp(7.0, 20.0) / 10.0)
        };
        match command {
            Command::NewProject => *dialog = Some(Dialog::new_project()),
            Command::Open => *dialog = Some(Dialog::open()),
            Command::NewMap => *dialog = Some(Dialog::new_map()),
            Command::NewScript => *dialog = Some(Dialog::NewScript(Default::default())),
            Command::NewCharacter => *dialog = Some(Dialog::NewCharacter(Default::default())),
            Command::ImportMap => *dialog = Some(Dialog::import(None)),
            Command::ExportMap => *dialog = Some(Dialog::export(desk)),
            Command::Find => *dialog = Some(Dialog::search("")),
            Command::RunAny => *dialog = Some(Dialog::search(">")),
            Command::OpenSample => {
                desk.report(launch::own_sample()).into_iter().for_each(|path| self.leave(Leaving::Open(path)))
            }
            Command::Quit => self.leave(Leaving::Quit),
            Command::Save => _ = desk.save(),
            Command::Backups => *dialog = Some(Dialog::Backups(Backups::new(desk))),
            Command::Settings => desk.inspect(Aside::Project),

            Command::Undo => desk.editor.undo().into_iter().for_each(|place| desk.go_to_change(place)),
            Command::Redo => desk.editor.redo().into_iter().for_each(|place| desk.go_to_change(place)),
            Command::Duplicate if desk.mode == Mode::Map => desk.use_tools(MapTools::duplicate),
            Command::Turn(turn) => desk.use_tools(|tools, editor, file| tools.turn(editor, file, turn)),
            Command::Cut | Command::Copy if desk.mode == Mode::Map => desk.copy_piece(context, command == Command::Cut),
            Command::Delete if desk.mode == Mode::Map && desk.aside.is_none() => {
                desk.use_tools(|tools, editor, file| tools.delete(editor, file, "Delete"))
            }
            Command::SelectAll if desk.mode == Mode::Map => desk.select_whole_map(),
            Command::SaveStamp => *dialog = Some(Dialog::SaveStamp(Default::default())),
            Command::NewRoom => *dialog = Some(Dialog::NewRoom(Default::default())),
            Command::Resize => *dialog = Some(Dialog::Resize(Default::default())),
            Command::NewLayer => *dialog = Some(Dialog::NewLayer(Default::default())),
            Command::AddPictures => *dialog = Some(Dialog::AddPictures(AddPictures::new(desk, Vec::new()))),
            Command::Look => desk.inspect(Aside::Look),
            Command::Duplicate => panels.graph.duplicate(desk),
            Command::Cut | Command::Copy => copy(context, desk, command == Command::Cut),
            Command::Paste => context.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            Command::SelectAll => {
                let all = desk.source().map(|source| {
                    (0..source.script.nodes().len())
                        .map(|index| CardId::of(source.file, source.script, index))
                        .collect()
                });
                (desk.cards, desk.wire, desk.aside) = (all.unwrap_or_default(), None, None);
            }
            Command::Replace | Command::References => {
                desk.finding.symbol = desk.symbol().filter(|_| command == Command::References);
                (desk.mode, desk.wishes.pane, desk.finding.wants_focus) =
                    (Mode::Story, Some(Pane::Find), command == Command::Replace);
            }
            Command::Panel(pane) => {
                (desk.mode, desk.wishes.pane) = (pane.home(), Some(pane));
                context.memory_mut(|memory| memory.stop_text_input());
            }
            Command::Minimap => desk.shows_minimap = !desk.shows_minimap,
            Command::NewLocation => *dialog = Some(Dialog::NewLocation(Default::default())),
            Command::Pattern => *dialog = Some(Dialog::Pattern(Default::default())),
            Command::AddToGroup => panels.graph.add_to_group(desk),
            Command::Cluster => *dialog = Some(Dialog::NewCluster(Default::default())),
            Command::Comment => desk.wishes.reveal = Some(Reveal::Comment),
            Command::TagLines => desk.tag_lines(),
            Command::MarkHubs => desk.mark_hubs(),
            Command::Rename => desk.wishes.reveal = Some(Reveal::Title),
            Command::Delete => delete(desk),
            Command::Show(mode) => desk.set_mode(mode),
            Command::Fit if desk.mode == Mode::Map => panels.canvas.fit(desk),
            Command::Fit => panels.graph.fit(desk),
            Command::LightTheme => {
                self.preferences.light = !self.preferences.light;
                self.keep_preferences();
                self.context.request_repaint();
            }
            Command::Larger if (context.content_rect().size() - LEAST_ROOM).min_elem() < 0.0 => {
                desk.say("The panels would no longer fit. Make the window larger first.")
            }
            Command::Larger => zoom(0.1),
            Command::Smaller => zoom(-0.1),
            Command::ActualSize => context.set_zoom_factor(1.0),
            Command::ResetLayout => *dock = Dock::default(),
            Command::Use(tool) => {
                desk.set_mode(Mode::Map);
                (desk.tools.tool, desk.wishes.pane) = (tool, Some(Pane::Canvas));
            }
            Command::WiderBrush => desk.tools.brush.size = (desk.tools.brush.size + 2).min(LARGEST_BRUSH),
            Command::NarrowerBrush => desk.tools.brush.size = desk.tools.brush.size.saturating_sub(2).max(1),
            Command::Grid => desk.view.shows_grid = !desk.view.shows_grid,
            Command::Camera(projection) => desk.view.switch_camera(desk.editor.project(), projection),
            Command::Overlay(overlay) => {
                desk.view.overlay = Some(overlay).filter(|_| desk.view.overlay != Some(overlay))
            }
            Command::Animate => desk.view.animates = !desk.view.animates,
            Command::NewCard(kind) => {
                dock.raise(Mode::Story, Pane::Graph);
                panels.graph.add_card(desk, kind);
            }
            Command::Arrange => panels.graph.arrange(desk),
            Command::Play => {
                desk.editor.settle();
                match desk.beginning() {
                    Some(start) => panels.preview.play(desk, start),
                    None => desk.say("There is nothing to play yet. Add a map or a card first."),
                }
            }
            Command::PlayFromHere => {
                desk.editor.settle();
                let pointed = desk.status.cell.zip(desk.map.as_ref().and_then(|file| file.map_name()));
                let start = pointed
                    .map(|(cell, map)| Start::Cell { map: map.into(), cell })
                    .or_else(|| desk.start_at_selection());
                start.into_iter().for_each(|start| panels.preview.play(desk, start));
            }
            Command::NewBattleMap => *dialog = Some(Dialog::new_battle_map()),
            Command::KeepBattlefield => desk.keep_battlefield(),
            Command::RerollBattlefield => {
                (desk.site.seed, desk.wishes.pane) = (desk.site.seed.wrapping_add(1), Some(Pane::Battlefield))
            }
            Command::Fight => {
                desk.editor.settle();
                let (map, cell) =
                    (desk.map.as_ref().map_or("", |file| file.stem()).into(), desk.fight_site().map(|site| site.cell));
                panels.preview.play(
                    desk,
                    match cell {
                        Some(cell) => Start::Fight { map, cell },
                        None => Start::Map(map),
                    },
                );
            }
            Command::Stop => panels.preview.stop(desk),
            Command::StepBack => desk.testing.inputs.push(Input::Back),
            Command::Reveal => desk.testing.inputs.push(Input::Reveal(!desk.testing.is_revealed)),
            Command::SkipSeen => desk.testing.skips_seen ^= true,
            Command::OwnWindow => desk.testing.is_detached ^= true,
            Command::ShowCoverage => desk.testing.shows_coverage ^= true,
            Command::Report => panels.preview.begin_report(desk),
            Command::AddReports => *dialog = Some(Dialog::AddReports(Asking::default())),
            Command::ExportReports => {
                *dialog = Some(Dialog::ExportReports(Asking::at(&desk.editor.project().root().join("reports.md"))))
            }
            Command::CheckSaves => *dialog = Some(Dialog::CheckSaves(Asking::for_saves(desk))),
            Command::NextProblem(is_forward) => desk.step_through_problems(is_forward),
            Command::Send(errand) => *dialog = Some(Dialog::Pipeline(Pipeline::new(errand, desk, None).into())),
            Command::Pseudo => {
                desk.testing.language = Some(PSEUDO.into()).filter(|_| desk.testing.language.as_deref() != Some(PSEUDO))
            }
            Command::SetUpGit => {
                let program = std::env::current_exe().unwrap_or_else(|_| "cartouche".into());
                if desk.report(cartouche_editor::git::install_driver(desk.editor.project().root(), &program)).is_some()
                {
                    desk.say("Git now merges this clone's maps cell by cell. Each person does this once.");
                }
            }
            Command::Prove => desk.prover.is_asked = true,
            Command::ProveAfterEdits => {
                self.preferences.proves_on_request ^= true;
                self.keep_preferences();
                self.context.request_repaint();
            }
            Command::TakeMeThere => desk.take_me_there(context),
            Command::Simulate => {
                (desk.mode, desk.wishes.pane) = (Pane::Proof.home(), Some(Pane::Proof));
                panels.simulation.start(context, desk);
            }
            Command::Pack => *dialog = Some(Dialog::Pack(Pack::new(desk).into())),
        }
    }

    /// Takes back the innermost thing that is under way.
    pub(super) fn escape(&mut self) {
        let Self { desk, panels, .. } = self;
        if desk.editor.cancel() || panels.graph.cancel_drag() || desk.aside.take().is_some() {
            return;
        }
        match desk.mode {
            Mode::Play => panels.preview.leave(desk),
            _ if panels.preview.release_keys() => {}
            Mode::Map if desk.tools.linking.take().is_some() => {}
            Mode::Map if desk.tools.has_selection() => desk.tools.deselect(),
            Mode::Map => desk.tools.tool = Tool::Select,
            Mode::Story => (desk.cards, desk.wire) = (Vec::new(), None),
        }
    }
}

fn delete(desk: &mut Desk) {
    let (project, knowledge) = (desk.editor.project(), desk.editor.knowledge());
    let (name, edits) = if let Some(Aside::Character(name)) = &desk.aside {
        (
            format!("Remove {name} from the cast"),
            settings::set(project, &FilePath::cast(), &[name], None).map(|edit| vec![edit]),
        )
    } else if let Some(Aside::Location(name)) = &desk.aside {
        (
            format!("Remove the location {name}"),
            settings::set(project, &FilePath::locations(), &[name], None).map(|edit| vec![edit]),
        )
    } else if let Some(((card, exit), source)) = desk.wire.clone().zip(desk.source()) {
        let exits = card.node(source.script).map(|node| source.exits(node, knowledge)).unwrap_or_default();
        (
            format!("Unwire {}", card.title),
            Ok(exits.get(exit).and_then(|exit| source.unwire(exit)).into_iter().collect()),
        )
    } else {
        (format!("Delete {}", selected_cards(desk)), Ok(delete_cards(project, knowledge, &desk.cards)))
    };
    let of_cards = desk.aside.is_none();
    let news = (of_cards && desk.wire.is_none()).then(|| deletion_news(desk));
    if desk.perform(&name, edits) && of_cards {
        desk.messages.extend(news.map(|news| (news, false)));
        (desk.cards, desk.wire) = (Vec::new(), None);
    }
}

fn selected_cards(desk: &Desk) -> String {
    desk.card().map_or_else(|| counted(desk.cards.len(), "card"), |card| card.title.clone())
}

/// Wires in other scripts go with a card, out of sight, so they are named.
fn deletion_news(desk: &Desk) -> String {
    let references = &desk.editor.analysis().references;
    let ways = desk.cards.iter().flat_map(|card| references.of(&Symbol::Card(card.title.clone())));
    let elsewhere =
        ways.filter(|way| way.usage == Usage::Leads && way.file.is_script() && desk.script.as_ref() != Some(&way.file));
    let scripts: BTreeSet<&str> = elsewhere.map(|way| way.file.stem()).collect();
    let wires = if scripts.is_empty() {
        String::new()
    } else {
        format!(", with wires from {}", Vec::from_iter(scripts).join(", "))
    };
    format!("Deleted {}{wires}. Undo takes that back.", selected_cards(desk))
}

fn copy(context: &egui::Context, desk: &mut Desk, cuts: bool) {
    let (Some(source), count) = (desk.source(), counted(desk.cards.len(), "card")) else { return };
    context.copy_text(source.copy_cards(&desk.cards));
    if cuts {
        desk.perform(&format!("Cut {count}"), Ok(source.cut_cards(&desk.cards)));
    } else {
        desk.say(format!("Copied {count}."));
    }
}
