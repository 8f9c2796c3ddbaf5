//! The docked panels: where each of the three layouts puts them, and how their tabs look.

use cartouche_runtime::hud::strong_font;
use egui::{Color32, Sense, Stroke, Ui, Visuals, WidgetInfo, WidgetType, vec2};
use egui_tiles::{
    Behavior, Container, Linear, LinearDir, ResizeState, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree,
    UiResponse,
};
use serde::{Deserialize, Serialize};

use super::desk::Mode;
use super::theme::{PADDING, Tokens, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pane {
    Project,
    Palette,
    Canvas,
    World,
    Levels,
    Art,
    Troops,
    Battle,
    Battlefield,
    Graph,
    Script,
    StoryMap,
    Facts,
    Variables,
    Review,
    Words,
    Find,
    Inspector,
    Proof,
    Here,
    Translation,
    Voices,
    Preview,
    Watch,
    Reports,
    Coverage,
    Problems,
    History,
}

impl Pane {
    /// The layout in which a command shows it.
    pub fn home(self) -> Mode {
        if matches!(
            self,
            Self::Palette
                | Self::Canvas
                | Self::World
                | Self::Levels
                | Self::Art
                | Self::Troops
                | Self::Battle
                | Self::Battlefield
        ) {
            Mode::Map
        } else if matches!(self, Self::Watch | Self::Reports | Self::Coverage) {
            Mode::Play
        } else {
            Mode::Story
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Dock {
    map: Tree<Pane>,
    story: Tree<Pane>,
    play: Tree<Pane>,
}

/// These need more room than the strip that they share with the problems.
const LISTS: [Pane; 2] = [Pane::Find, Pane::Here];

/// A column's share of the width, and from the top each group of tabs with its share of the height.
type Column = (f32, &'static [(f32, &'static [Pane])]);

fn columns(mode: Mode) -> &'static [Column] {
    use Pane::*;
    match mode {
        Mode::Map => &[
            (0.19, &[(0.24, &[Project]), (0.76, &[Palette])]),
            (0.59, &[(0.86, &[Canvas, World, Levels, Art, Troops, Battle]), (0.14, &[Problems, History])]),
            (0.22, &[(0.68, &[Inspector]), (0.32, &[Preview, Battlefield])]),
        ],
        Mode::Story => &[
            (0.13, &[(1.0, &[Project])]),
            (
                0.57,
                &[
                    (0.86, &[Graph, Script, StoryMap, Facts, Variables, Review, Words, Proof, Translation, Voices]),
                    (0.14, &[Problems, Here, Find, History]),
                ],
            ),
            (0.3, &[(0.73, &[Inspector]), (0.27, &[Preview])]),
        ],
        Mode::Play => {
            &[(0.79, &[(0.73, &[Preview, Reports, Coverage]), (0.27, &[Graph, Problems])]), (0.21, &[(1.0, &[Watch])])]
        }
    }
}

fn build(mode: Mode) -> Tree<Pane> {
    fn split(tiles: &mut Tiles<Pane>, direction: LinearDir, parts: Vec<(f32, TileId)>) -> TileId {
        let mut linear = Linear::new(direction, parts.iter().map(|(_, tile)| *tile).collect());
        parts.iter().for_each(|(share, tile)| linear.shares.set_share(*tile, share * parts.len() as f32));
        tiles.insert_container(linear)
    }
    let mut tiles = Tiles::default();
    let column = |(width, groups): &Column| {
        let group = |(height, panes): &(f32, &[Pane])| {
            let panes = panes.iter().map(|&pane| tiles.insert_pane(pane)).collect();
            (*height, tiles.insert_tab_tile(panes))
        };
        let groups = groups.iter().map(group).collect();
        (*width, split(&mut tiles, LinearDir::Vertical, groups))
    };
    let parts = columns(mode).iter().map(column).collect();
    Tree::new(format!("{mode:?} layout"), split(&mut tiles, LinearDir::Horizontal, parts), tiles)
}

impl Default for Dock {
    fn default() -> Self {
        Self { map: build(Mode::Map), story: build(Mode::Story), play: build(Mode::Play) }
    }
}

impl Dock {
    /// Whether every panel is there, which a layout kept by another version may not have.
    pub fn is_whole(&self) -> bool {
        [(Mode::Map, &self.map), (Mode::Story, &self.story), (Mode::Play, &self.play)].iter().all(|(mode, tree)| {
            let mut panes = columns(*mode).iter().flat_map(|(_, groups)| *groups).flat_map(|(_, panes)| *panes);
            panes.all(|pane| tree.tiles.find_pane(pane).is_some())
        })
    }

    fn tree(&mut self, mode: Mode) -> &mut Tree<Pane> {
        match mode {
            Mode::Map => &mut self.map,
            Mode::Story => &mut self.story,
            Mode::Play => &mut self.play,
        }
    }

    /// Brings a panel's tab to the front.
    pub fn raise(&mut self, mode: Mode, pane: Pane) {
        let tree = self.tree(mode);
        tree.make_active(|_, tile| *tile == Tile::Pane(pane));
        if let Some(tabs) =
            tree.tiles.find_pane(&pane).filter(|_| LISTS.contains(&pane)).and_then(|tile| tree.tiles.parent_of(tile))
            && let Some(Tile::Container(Container::Linear(column))) =
                tree.tiles.parent_of(tabs).and_then(|tile| tree.tiles.get_mut(tile))
            && column.dir == LinearDir::Vertical
        {
            let others: f32 =
                column.children.iter().filter(|child| **child != tabs).map(|child| column.shares[*child]).sum();
            column.shares.set_share(tabs, column.shares[tabs].max(others * 0.5));
        }
    }

    pub fn is_raised(&mut self, mode: Mode, pane: Pane) -> bool {
        let tree = self.tree(mode);
        tree.tiles.find_pane(&pane).is_some_and(|tile| tree.active_tiles().contains(&tile))
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        mode: Mode,
        title: &dyn Fn(Pane) -> String,
        content: &mut dyn FnMut(&mut Ui, Pane),
    ) {
        let hidden = LISTS.map(|pane| (!self.is_raised(mode, pane)).then_some(pane));
        self.tree(mode).ui(&mut Look { tokens: tokens(ui), title, content }, ui);
        for pane in hidden.into_iter().flatten() {
            self.is_raised(mode, pane).then(|| self.raise(mode, pane));
        }
    }

    /// The foot of the layout's main panels, where a message hides no list of problems.
    pub fn foot(&mut self, mode: Mode) -> Option<egui::Pos2> {
        let tiles = &self.tree(mode).tiles;
        let group = |pane: Pane| tiles.parent_of(tiles.find_pane(&pane)?);
        let shows_problems = |group: &TileId| match tiles.get_container(*group) {
            Some(Container::Tabs(tabs)) => tabs.active == tiles.find_pane(&Pane::Problems),
            _ => false,
        };
        let mut groups = [Pane::Canvas, Pane::Graph, Pane::Preview].into_iter().filter_map(group);
        Some(tiles.rect(groups.find(|group| !shows_problems(group))?)?.center_bottom())
    }
}

struct Look<'a> {
    tokens: &'static Tokens,
    title: &'a dyn Fn(Pane) -> String,
    content: &'a mut dyn FnMut(&mut Ui, Pane),
}

impl Behavior<Pane> for Look<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        ui.shrink_clip_rect(ui.max_rect());
        ui.painter().rect_filled(ui.max_rect(), 0.0, self.tokens.panel);
        (self.content)(ui, *pane);
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> egui::WidgetText {
        (self.title)(*pane).into()
    }

    fn tab_ui(
        &mut self,
        tiles: &mut Tiles<Pane>,
        ui: &mut Ui,
        id: egui::Id,
        tile: TileId,
        state: &TabState,
    ) -> egui::Response {
        let title = tiles.get_pane(&tile).map_or_else(|| "Panels".into(), |pane| (self.title)(*pane));
        let galley = ui.painter().layout_no_wrap(title.clone(), strong_font(12.0), Color32::PLACEHOLDER);
        let (_, rect) = ui.allocate_space(vec2(galley.size().x + 2.0 * (PADDING - 3.0), ui.available_height()));
        let response = ui.interact(rect, id, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, state.active, format!("{title} tab")));
        if !state.is_being_dragged {
            if state.active {
                ui.painter().rect_filled(rect, egui::CornerRadius { nw: 6, ne: 6, sw: 0, se: 0 }, self.tokens.panel);
            }
            let is_lit = state.active || response.hovered() || response.has_focus();
            ui.painter().galley(
                rect.center() - galley.size() / 2.0,
                galley,
                if is_lit { self.tokens.strong } else { self.tokens.faint },
            );
        }
        response
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..SimplificationOptions::default() }
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        26.0
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        4.0
    }

    fn min_size(&self) -> f32 {
        72.0
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        self.tokens.chrome
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn resize_stroke(&self, _: &egui::Style, state: ResizeState) -> Stroke {
        if state == ResizeState::Idle { Stroke::NONE } else { Stroke::new(2.0, self.tokens.accent) }
    }
}
