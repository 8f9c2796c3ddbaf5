//! What the party in the preview knows, and how it stands with each goal.

use cartouche_formats::Value;
use cartouche_runtime::knowledge::label;
use cartouche_runtime::world::Game;
use egui::{Ui, vec2};
use egui_phosphor::regular as icon;

use crate::window::theme::tokens;
use crate::window::widgets::{self, Lead, Row};

pub fn show(ui: &mut Ui, game: Option<&Game>) {
    let Some(game) = game.filter(|game| *game.knowledge() != Default::default()) else {
        let advice = "Facts and goals show here as the party meets them. Add some to a card in the Story layout.";
        return widgets::empty(ui, icon::BOOK_OPEN, advice, |_| {});
    };
    let (tokens, runner) = (tokens(ui), game.runner());
    let number =
        |variable: &str| if let Some(Value::Number(value)) = runner.get(variable) { value as f32 } else { 0.0 };
    widgets::scrolled(ui, "knowledge", |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for topic in &game.knowledge().topics {
            let tier = topic.tier(topic.variable.as_deref().map_or(0.0, number)).unwrap_or("unknown");
            widgets::section_with(ui, &label(&topic.title), |ui| ui.colored_label(tokens.knowledge, tier));
            for fact in &topic.facts {
                let is_known = runner.get(&fact.variable) == Some(Value::Bool(true));
                let lead = if is_known {
                    Lead::Tinted(icon::CHECK_CIRCLE, tokens.knowledge)
                } else {
                    icon::CIRCLE_DASHED.into()
                };
                Row::new(lead, &label(&fact.variable)).faint(!is_known).show(ui);
            }
        }
        let goals = &game.knowledge().goals;
        if !goals.is_empty() {
            widgets::section(ui, "Goals");
        }
        let widest = goals.iter().map(|goal| number(&goal.variable).abs()).fold(4.0, f32::max);
        for goal in goals {
            let value = number(&goal.variable);
            let amount = if value == 0.0 { "0".into() } else { format!("{value:+}") };
            Row::new(icon::TARGET, &label(&goal.variable)).detail(&amount).show(ui);
            let track = ui.allocate_space(vec2(ui.available_width(), 10.0)).1.shrink2(vec2(8.0, 3.0));
            widgets::paint_balance(ui, track, value / widest);
        }
    });
}
