//! The buttons of a battle: orders, the spellbook, who plays, and the result.

use cartouche_formats::pack::{Power, Target};
use egui::{Align2, Key, Rect, Ui, vec2};
use egui_phosphor::regular as icon;

use super::parts::Action;
use super::{Fighting, Hand, View};
use crate::battle::{Command, Outcome, Phase, Side, Source, StackId};
use crate::hud::{look, prose_font};
use crate::world::Game;

const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

pub enum Wish {
    Order(Command),
    Leave,
}

impl Fighting {
    pub(super) fn orders(&mut self, ui: &Ui, view: &View<'_>, game: &Game, is_mine: bool) -> Option<Wish> {
        if let Some(outcome) = view.battle.outcome() {
            return (self.playback.is_idle() && self.result(ui, view, game, outcome)).then_some(Wish::Leave);
        }
        let corner = view.lens.rect.right_bottom() - vec2(10.0, 10.0) * view.scale;
        let (beside, conceded) = self.table_bar(ui, view, corner);
        let place = (
            egui::pos2((view.lens.rect.left() + 366.0 * view.scale).midpoint(beside.left()), corner.y),
            Align2::CENTER_BOTTOM,
        );
        let command = match view.battle.phase() {
            Phase::Turn(id) if is_mine => self.turn_bar(ui, view, id, place),
            Phase::Deploying => {
                let begin = Action {
                    is_on: true,
                    ..Action::new(
                        icon::FLAG_BANNER,
                        "Begin the battle",
                        Some(Key::Enter),
                        "The quickest stack acts first",
                    )
                };
                let (rect, chosen) = view.bar(ui, "Deployment", place, &[begin]);
                if (0..view.battle.stacks().len()).any(|id| self.may_deploy(view, id)) {
                    view.note(
                        ui,
                        (rect.center_top() - vec2(0.0, 6.0), Align2::CENTER_BOTTOM),
                        &[("Click a stack, then a cell of its colour".into(), look::NARRATION)],
                    );
                }
                chosen.map(|_| Command::Begin)
            }
            _ => None,
        };
        conceded.or(command).map(Wish::Order)
    }

    /// Who plays and how fast, and in the editor two ways out.
    fn table_bar(&mut self, ui: &Ui, view: &View<'_>, corner: egui::Pos2) -> (Rect, Option<Command>) {
        let actions = [
            Action {
                is_on: self.is_automatic,
                ..Action::new(icon::ROBOT, "Auto", Some(Key::A), "The computer plays your side")
            },
            Action {
                is_on: self.has_second_player,
                ..Action::new(icon::USERS, "2 players", None, "A second person plays the defender")
            },
            Action {
                is_on: self.is_quick,
                ..Action::new(icon::FAST_FORWARD, "Quick", Some(Key::Q), "Four times as fast")
            },
            Action::new(icon::TROPHY, "Win", None, "Win at once"),
            Action::new(icon::FLAG, "Lose", None, "Lose at once"),
        ];
        let (rect, chosen) =
            view.bar(ui, "Playtest", (corner, Align2::RIGHT_BOTTOM), &actions[..if view.can_concede { 5 } else { 3 }]);
        let switches = [&mut self.is_automatic, &mut self.has_second_player, &mut self.is_quick];
        if let Some(switch) = switches.into_iter().nth(chosen.unwrap_or(usize::MAX)) {
            *switch = !*switch;
            ui.ctx().request_repaint();
        }
        (
            rect,
            match chosen {
                Some(3) => Some(Command::Concede(Side::Defender)),
                Some(4) => Some(Command::Concede(Side::Attacker)),
                _ => None,
            },
        )
    }

    fn turn_bar(&mut self, ui: &Ui, view: &View<'_>, id: StackId, place: (egui::Pos2, Align2)) -> Option<Command> {
        let battle = view.battle;
        let (abilities, spells): (Vec<_>, Vec<_>) =
            battle.powers(id).into_iter().partition(|power| power.0 == Source::Ability);
        let is_reading = self.hand == Hand::Book;
        let names: Vec<String> = abilities.iter().map(|power| view.label(power.1)).collect();
        let mut actions: Vec<Action<'_>> = abilities
            .iter()
            .zip(&names)
            .enumerate()
            .map(|(index, (&power, name))| {
                self.action(view, id, power, name, DIGITS.get(index).copied().filter(|_| !is_reading))
            })
            .collect();
        let book = format!("Spells · {}", battle.essence(battle.stacks()[id].side));
        let is_casting = is_reading || matches!(self.hand, Hand::Power(Source::Spell, _));
        actions.push(Action {
            is_on: is_casting,
            is_able: !spells.is_empty(),
            ..Action::new(icon::BOOK_OPEN_TEXT, &book, Some(Key::S), "Your troops give essence at each of their turns")
        });
        actions.push(Action::new(
            icon::SHIELD,
            "Defend",
            Some(Key::D),
            "End the turn, with 4 more defence until the next",
        ));
        let (rect, chosen) = view.bar(ui, "Orders", place, &actions);
        if self.has_second_player && self.hand == Hand::Empty {
            let side = battle.stacks()[id].side;
            view.note(
                ui,
                (rect.center_top() - vec2(0.0, 6.0), Align2::CENTER_BOTTOM),
                &[(format!("The {}'s turn", side.name()), look::SIDES[side as usize].lerp_to_gamma(look::TEXT, 0.35))],
            );
        }
        if let Hand::Power(_, name) = &self.hand {
            let lines = [
                (view.label(name), look::ESSENCE),
                ("Click a lit cell. Right-click puts it away.".into(), look::NARRATION),
            ];
            view.note(ui, (rect.center_top() - vec2(0.0, 6.0), Align2::CENTER_BOTTOM), &lines);
        }
        let taken = match chosen {
            Some(index) if index == abilities.len() => {
                self.hand = if is_casting { Hand::Empty } else { Hand::Book };
                None
            }
            Some(index) if index > abilities.len() => return Some(Command::Defend),
            Some(index) => Some(abilities[index]),
            None => is_reading.then(|| self.book(ui, view, id, rect, &spells)).flatten().map(|index| spells[index]),
        };
        chosen.into_iter().for_each(|_| ui.ctx().request_repaint());
        let (source, name, power) = taken?;
        let held = Hand::Power(source, name.into());
        self.hand = if self.hand == held { Hand::Empty } else { held };
        ui.ctx().request_repaint();
        (power.target == Target::Itself).then(|| Command::Use {
            source,
            name: name.into(),
            cell: battle.stacks()[id].cell,
        })
    }

    fn action<'a>(
        &self,
        view: &View<'_>,
        id: StackId,
        power: (Source, &str, &Power),
        name: &'a str,
        key: Option<Key>,
    ) -> Action<'a> {
        let ready = view.battle.readiness(id, power);
        let tip = ready.as_ref().map_or_else(ToString::to_string, |()| {
            format!("{}\n{}", view.book.name(&power.2.description), effects(power.2))
        });
        Action {
            is_on: self.hand == Hand::Power(power.0, power.1.into()),
            is_able: ready.is_ok(),
            ..Action::new(icon::SPARKLE, name, key, tip)
        }
    }

    /// Returns the spell that was chosen.
    fn book(
        &self,
        ui: &Ui,
        view: &View<'_>,
        id: StackId,
        bar: Rect,
        spells: &[(Source, &str, &Power)],
    ) -> Option<usize> {
        let scale = view.scale;
        let (page, rows) = (
            vec2(390.0, 48.0) * scale,
            (((bar.top() - view.lens.rect.top()) / scale - 130.0) / 48.0).max(1.0) as usize,
        );
        let size = vec2(page.x * spells.len().div_ceil(rows) as f32, page.y * spells.len().min(rows) as f32)
            + vec2(12.0, 44.0) * scale;
        let whole = Align2::CENTER_BOTTOM.anchor_size(bar.center_top() - vec2(0.0, 6.0 * scale), size);
        view.plate(ui, "Spellbook", whole);
        ui.painter().text(
            whole.min + vec2(14.0, 20.0) * scale,
            Align2::LEFT_CENTER,
            "Spellbook",
            prose_font(18.0 * scale),
            look::TEXT,
        );
        view.strong(
            ui,
            whole.right_top() + vec2(-14.0, 20.0) * scale,
            Align2::RIGHT_CENTER,
            format!("{} essence", view.battle.essence(view.battle.stacks()[id].side)),
            13.0,
            look::ESSENCE,
        );
        let mut chosen: Option<usize> = None;
        for (index, &spell) in spells.iter().enumerate() {
            let rect = Rect::from_min_size(
                whole.min + vec2(6.0, 38.0) * scale + page * vec2((index / rows) as f32, (index % rows) as f32),
                page,
            )
            .shrink(2.0 * scale);
            let name = view.label(spell.1);
            let action = self.action(view, id, spell, &name, DIGITS.get(index).copied());
            let (is_pressed, ink) = view.pressed(ui, rect, &action);
            let cost = rect.left_center() + vec2(16.0 * scale, 0.0);
            action.key.into_iter().for_each(|key| {
                _ = view.strong(
                    ui,
                    cost,
                    Align2::CENTER_CENTER,
                    key.name(),
                    14.0,
                    if action.is_able { look::GOLD } else { ink },
                )
            });
            view.strong(ui, cost + vec2(24.0, -1.0) * scale, Align2::LEFT_BOTTOM, &name, 14.0, ink);
            view.strong(
                ui,
                rect.right_center() - vec2(10.0, 1.0) * scale,
                Align2::RIGHT_BOTTOM,
                format!("{} essence", spell.2.cost),
                12.0,
                look::ESSENCE.gamma_multiply(if action.is_able { 1.0 } else { 0.55 }),
            );
            ui.painter_at(rect).text(
                cost + vec2(24.0, 2.0) * scale,
                Align2::LEFT_TOP,
                effects(spell.2),
                egui::FontId::proportional(12.0 * scale),
                look::FAINT,
            );
            chosen = chosen.or(is_pressed.then_some(index));
        }
        chosen
    }

    /// Returns whether the player goes on.
    fn result(&self, ui: &Ui, view: &View<'_>, game: &Game, outcome: Outcome) -> bool {
        let (scale, battle) = (view.scale, view.battle);
        let has_won = outcome == Outcome::Won(Side::Attacker);
        let (title, colour) = match outcome {
            Outcome::Won(side) if self.has_second_player => (format!("The {} wins", side.name()), look::GOLD),
            Outcome::Won(_) if has_won => ("Victory".into(), look::GOLD),
            Outcome::Won(_) => ("Defeat".into(), look::BAD),
            Outcome::Stalemate => ("Stalemate".into(), look::NARRATION),
        };
        let whole = Rect::from_center_size(view.lens.rect.center(), vec2(420.0, 250.0) * scale);
        view.plate(ui, &title, whole);
        let row = |down: f32| whole.center_top() + vec2(0.0, down * scale);
        ui.painter().text(row(42.0), Align2::CENTER_CENTER, &title, prose_font(34.0 * scale), colour);
        let remark = match outcome {
            Outcome::Stalemate => format!("After {} rounds, neither side could finish the other.", battle.round()),
            _ if has_won => format!("The party shares {} experience.", battle.experience(Side::Attacker)),
            _ => "The party has lost this fight.".into(),
        };
        view.text(ui, row(82.0), Align2::CENTER_CENTER, remark, 14.0, look::NARRATION);
        for (side, across) in Side::BOTH.into_iter().zip([-95.0, 95.0]) {
            let own = battle.stacks().iter().filter(|stack| stack.side == side && !stack.is_summoned);
            let (left, all) = own.fold((0, 0), |(left, all), stack| (left + stack.count(), all + stack.full_count));
            view.strong(
                ui,
                row(116.0) + vec2(across * scale, 0.0),
                Align2::CENTER_CENTER,
                if self.has_second_player { side.name() } else { ["yours", "theirs"][side as usize] }.to_uppercase(),
                11.0,
                look::SIDES[side as usize].lerp_to_gamma(look::TEXT, 0.35),
            );
            view.strong(
                ui,
                row(138.0) + vec2(across * scale, 0.0),
                Align2::CENTER_CENTER,
                format!("{left} of {all} stand"),
                16.0,
                look::TEXT,
            );
        }
        let words = if has_won && game.has_next_part() { "On to the next part" } else { "Go on" };
        let rect = Rect::from_center_size(row(202.0), vec2(200.0, 42.0) * scale);
        let (is_pressed, ink) =
            view.pressed(ui, rect, &Action { is_on: true, ..Action::new("", words, Some(Key::Enter), words) });
        view.strong(ui, rect.center(), Align2::CENTER_CENTER, words, 15.0, ink);
        is_pressed || (view.has_keys && ui.input(|input| input.key_pressed(Key::Space)))
    }
}

fn effects(power: &Power) -> String {
    let area = (power.area > 0).then(|| format!("within {}", power.area));
    power.effects.iter().map(ToString::to_string).chain(area).collect::<Vec<String>>().join(", ")
}
