//! What a click on the field would do, and the forecast that says so.

use cartouche_formats::map::Cell;
use egui::{Align2, Color32, CursorIcon, Key, Pos2, Response, Ui, vec2};
use egui_phosphor::regular as icon;
use glam::Vec2;

use super::parts::span;
use super::playback::Playback;
use super::{Fighting, Hand, View};
use crate::battle::{Command, Forecast, Phase, Refusal, StackId};
use crate::hud::look;
use crate::world::Terrain;

#[derive(Clone, Copy)]
pub struct Pointer {
    pub cell: Cell,
    ground: Vec2,
    pub stack: Option<StackId>,
}

#[derive(Default)]
pub struct Aim {
    command: Option<Command>,
    /// A stack that the click would take in hand.
    takes: Option<StackId>,
    pub path: Vec<Cell>,
    /// The cells that would be hit.
    pub area: Vec<Cell>,
    symbol: &'static str,
    lines: Vec<(String, Color32)>,
}

impl Pointer {
    /// A stack is pointed at by its cell, or by its picture, unless the player more likely means the cell that this hides.
    pub(super) fn at(view: &View<'_>, playback: &Playback, hand: &Hand, point: Pos2) -> Self {
        let (ground, grid) = (view.lens.ground(point), view.lens.map.grid());
        let (ids, figures): (Vec<StackId>, Vec<_>) =
            view.figures(playback).filter(|(id, _)| playback.actors[*id].health > 0).unzip();
        let side = |id: StackId| view.battle.stacks()[id].side;
        let is_meant = |&id: &StackId| match hand {
            Hand::Stack(_) => false,
            Hand::Power(..) => true,
            _ => {
                view.battle.active().is_none_or(|active| side(active) != side(id))
                    || view.battle.path(grid.cell_at(ground)).is_none()
            }
        };
        let pictured = view.stage.figure_at(&view.lens, &figures, point).map(|index| ids[index]).filter(is_meant);
        let stack = pictured.or(view.battle.stack_at(grid.cell_at(ground)).filter(|id| ids.contains(id)));
        Self { cell: stack.map_or(grid.cell_at(ground), |id| view.battle.stacks()[id].cell), ground, stack }
    }
}

impl Aim {
    fn refused(refusal: &Refusal) -> Self {
        Self { symbol: icon::PROHIBIT, lines: vec![(refusal.to_string(), look::FAINT)], ..Self::default() }
    }
}

impl Fighting {
    pub(super) fn aim(&self, view: &View<'_>, pointer: Pointer) -> Aim {
        let (battle, cell) = (view.battle, pointer.cell);
        match (battle.phase(), &self.hand, pointer.stack) {
            (Phase::Deploying, &Hand::Stack(stack), _)
                if battle.board().deployment(battle.stacks()[stack].side).contains(&cell) =>
            {
                Aim { command: Some(Command::Deploy { stack, cell }), path: vec![cell], ..Aim::default() }
            }
            (Phase::Deploying, _, Some(id)) if self.may_deploy(view, id) => Aim { takes: Some(id), ..Aim::default() },
            (Phase::Turn(id), Hand::Power(source, name), _) => {
                let Some(power) = source.find(view.lens.art.definitions(), name) else { return Aim::default() };
                let touched = match battle.touched(id, power, cell) {
                    Ok(touched) => touched,
                    Err(refusal) => return Aim::refused(&refusal),
                };
                let effects: Vec<String> = power.effects.iter().map(ToString::to_string).collect();
                let names: Vec<String> = touched.iter().map(|&id| view.label(&battle.stacks()[id].kind)).collect();
                let lines = [
                    (view.label(name), look::ESSENCE),
                    (effects.join(", "), look::TEXT),
                    (names.join(", "), look::FAINT),
                ];
                Aim {
                    command: Some(Command::Use { source: *source, name: name.clone(), cell }),
                    area: battle
                        .board()
                        .cells()
                        .filter(|&other| battle.board().grid().distance(cell, other) <= power.area.into())
                        .collect(),
                    symbol: icon::SPARKLE,
                    lines: lines.into_iter().filter(|(text, _)| !text.is_empty()).collect(),
                    ..Aim::default()
                }
            }
            (Phase::Turn(id), _, Some(target)) if battle.stacks()[target].side != battle.stacks()[id].side => {
                attack(view, id, target, pointer)
            }
            (Phase::Turn(_), _, None) => battle.path(cell).map_or_else(Aim::default, |path| Aim {
                command: Some(Command::Move(cell)),
                path,
                symbol: icon::FOOTPRINTS,
                ..Aim::default()
            }),
            _ => Aim::default(),
        }
    }

    pub(super) fn may_deploy(&self, view: &View<'_>, id: StackId) -> bool {
        let stack = &view.battle.stacks()[id];
        stack.entity.is_none() && self.is_human(stack.side)
    }

    /// Shows the aim at the pointer, and returns its command if that is clicked.
    pub(super) fn act(&mut self, ui: &Ui, view: &View<'_>, response: &Response, aim: Aim) -> Option<Command> {
        if response.secondary_clicked() || (view.has_keys && ui.input(|input| input.key_pressed(Key::X))) {
            self.hand = Hand::Empty;
        }
        let point = response.hover_pos()?;
        if !aim.symbol.is_empty() {
            let place = point + vec2(22.0, 22.0) * view.scale;
            ui.painter().circle_filled(place, 13.0 * view.scale, look::PANEL);
            view.icon(ui, place, aim.symbol, 16.0, if aim.command.is_some() { look::GOLD } else { look::BAD });
        }
        if !aim.lines.is_empty() {
            view.note(ui, (point + vec2(40.0, 9.0) * view.scale, Align2::LEFT_TOP), &aim.lines);
        }
        ui.ctx().set_cursor_icon(match (&aim.command, aim.takes) {
            (Some(Command::Attack { .. } | Command::Use { .. }), _) => CursorIcon::Crosshair,
            (Some(_), _) => CursorIcon::PointingHand,
            (None, Some(_)) => CursorIcon::Grab,
            (None, None) => CursorIcon::Default,
        });
        if let Some(id) = aim.takes.filter(|_| response.clicked()) {
            self.hand = Hand::Stack(id);
            ui.ctx().request_repaint();
        }
        aim.command.filter(|_| response.clicked())
    }
}

/// One who shoots stays put if it can. One who strikes comes at the side of the target that the pointer is nearest.
fn attack(view: &View<'_>, id: StackId, target: StackId, pointer: Pointer) -> Aim {
    let (battle, grid) = (view.battle, view.lens.map.grid());
    let reach = battle.reach(id);
    let ways = reach.iter().filter_map(|reached| Some((reached, battle.forecast(id, reached.cell, target).ok()?)));
    let is_on_cell = grid.cell_at(pointer.ground) == pointer.cell;
    let best = ways.min_by_key(|(reached, forecast)| match forecast.is_shot {
        true => (0, reached.cost),
        false if is_on_cell => (1, (grid.centre(reached.cell).distance(pointer.ground) * 100.0) as u64),
        false => (1, reached.cost),
    });
    let Some((reached, forecast)) = best else {
        let refusal =
            battle.forecast(id, battle.stacks()[id].cell, target).err().filter(|_| battle.stacks()[id].unit.range > 0);
        return Aim::refused(&refusal.unwrap_or(Refusal::OutOfReach));
    };
    Aim {
        command: Some(Command::Attack { target, from: reached.cell }),
        takes: None,
        path: battle.path(reached.cell).unwrap_or_default(),
        area: vec![pointer.cell],
        symbol: if forecast.is_shot { icon::CROSSHAIR } else { icon::SWORD },
        lines: lines(&forecast),
    }
}

fn lines(forecast: &Forecast) -> Vec<(String, Color32)> {
    let Forecast { damage, kills, dodge, block, height, retaliation, .. } = *forecast;
    let lines = [
        Some((format!("{} damage, {} down", span(damage), span(kills)), look::GOLD)),
        (height > 0).then(|| (format!("From high ground: {height:+}%"), look::GOOD)),
        (height < 0).then(|| (format!("From below: {height:+}%"), look::BAD)),
        (dodge > 0).then(|| (format!("{dodge}% that it is dodged"), look::NARRATION)),
        (block > 0).then(|| (format!("{block}% that half is blocked"), look::NARRATION)),
        retaliation.map(|damage| (format!("They strike back for {}", span(damage)), look::BAD)),
    ];
    lines.into_iter().flatten().collect()
}
