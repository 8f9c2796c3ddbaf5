//! References, templates, single trees, regions and links.

use cartouche_editor::maps::{Paint, Pointer, Stamp, Tool, templates};
use cartouche_formats::FilePath;
use cartouche_formats::map::{Cell, Entity, Grid, LayerId};
use cartouche_runtime::render::Figure;
use cartouche_runtime::world::{Game, Start, figure_of};
use glam::vec2;

use crate::folder::Folder;
use crate::map_tools::{Painter, pointer, trees};
use crate::pictures::{Studio, changed_pixels, scene};
use crate::playing::spoken;

/// LDtk's issue 705.
#[test]
fn undoing_a_stroke_keeps_the_link_that_was_made_before_it() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    painter.put("chest", Entity::new("chest", Cell::new(1, 1)));
    painter.put("guard", Entity::new("knight", Cell::new(3, 1)).with("target", "chest"));
    painter.stroke(Tool::Brush, trees(), 3, &[(2, 1), (8, 8)]);
    painter.editor.undo();
    assert_eq!((painter.woods().len(), painter.entity("guard").text("target")), (0, Some("chest")));

    painter.use_tool(Tool::Select, &[(1, 1)]);
    painter.tools.delete(&mut painter.editor, &painter.file, "Delete").unwrap();
    painter.editor.settle();
    assert_eq!(
        painter.editor.analysis().diagnostics.iter().map(|own| (own.code, own.cell)).collect::<Vec<_>>(),
        [("unknown-entity", Some(Cell::new(3, 1)))]
    );
}

#[test]
fn copies_follow_their_template_but_for_what_was_changed_in_them() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    painter.put("model", Entity::new("knight", Cell::new(1, 1)).with("name", "Guard").with("team", "#ff0000"));
    painter.use_tool(Tool::Select, &[(1, 1)]);
    let edit =
        templates::save_stamp(painter.editor.project(), "guard", &painter.tools.copy(painter.map()).unwrap()).unwrap();
    painter.editor.perform("Save", vec![edit]).unwrap();
    let mut stamp = Stamp::new(painter.editor.project().document(&FilePath::stamp("guard")).unwrap().map().unwrap());
    stamp.template = Some("guard".into());
    painter.tools.hold_stamp(stamp);
    [(4, 4), (6, 4)].into_iter().for_each(|cell| painter.use_tool(Tool::Stamp, &[cell]));
    let at = |painter: &Painter, x: i32| {
        painter
            .map()
            .entities()
            .find(|(_, entity)| entity.cell.x == x)
            .map(|(id, entity)| (id.clone(), entity.clone()))
            .unwrap()
    };
    let (id, captain) = at(&painter, 6);
    painter.put(id.as_str(), captain.with("name", "Captain"));

    let model = at(&painter, 4).1.with("name", "Watch").with("team", "#0000ff");
    painter
        .editor
        .perform("Update", templates::update(painter.editor.project(), painter.editor.art(), "guard", &model).unwrap())
        .unwrap();
    let fields =
        [1, 4, 6].map(|x| ["name", "team"].map(|field| at(&painter, x).1.text(field).unwrap().to_owned()).join(" "));
    assert_eq!(fields, ["Guard #ff0000", "Watch #0000ff", "Captain #0000ff"]);
}

#[test]
fn an_entity_stands_anywhere_in_its_cell_and_is_saved_there() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    painter.tools.hold(Paint::Entity { kind: "well".into(), preset: None });
    painter
        .tools
        .press(
            &mut painter.editor,
            &painter.file,
            &Pointer { offset: vec2(0.3, -0.25), control: true, ..pointer((4, 4)) },
        )
        .unwrap();
    painter.tools.release(&mut painter.editor, &painter.file);
    painter.editor.save().unwrap();
    assert!(folder.read("maps/new.toml").contains("x = 4, y = 4, offset = [0.3, -0.25]"));
}

#[test]
fn a_pinned_tree_stands_where_it_grew_and_outlives_its_wood() {
    let (folder, mut studio) = (Folder::starter(), Studio::new());
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    painter.stroke(Tool::Brush, trees(), 3, &[(6, 6)]);
    let before = painter.map().clone();
    let near = cartouche_runtime::render::Camera { cell_size: 48.0, ..scene(&before).camera };
    let view = |map| cartouche_runtime::render::Scene { camera: near, ..scene(map) };
    let plant = studio.renderer.plant_at(&view(&before), near.project(glam::vec3(6.0, 7.0, 1.0))).unwrap();
    let mut take = |shift: bool| {
        painter.tools.tool = Tool::Tree;
        painter
            .tools
            .press(
                &mut painter.editor,
                &painter.file,
                &Pointer { plant: Some(plant.clone()), shift, ..pointer((6, 6)) },
            )
            .unwrap();
        painter.tools.release(&mut painter.editor, &painter.file);
        let map = painter.map().clone();
        let figures: Vec<Figure> = map
            .entities()
            .map(|(id, entity)| figure_of(painter.editor.project(), painter.editor.art(), &map, id, entity))
            .collect();
        painter.editor.undo();
        (map, figures)
    };
    let ((felled, none), (pinned, figures)) = (take(true), take(false));
    assert!(
        none.is_empty() && figures[0].sprite == plant.sprite && figures[0].position.distance(plant.position) < 0.01
    );
    assert_eq!(felled.get(LayerId::FELLED, plant.cell), pinned.get(LayerId::FELLED, plant.cell));
    let [(whole, all), (less, fewer)] = [&before, &felled].map(|map| studio.shoot(&view(map)));
    assert!(fewer.billboards + 1 == all.billboards && changed_pixels(&whole, &less).len() > 100);

    painter.editor.redo();
    painter.stroke(Tool::Erase, trees(), 9, &[(6, 6)]);
    assert_eq!((painter.woods().len(), painter.map().entities().count()), (0, 1));
}

#[test]
fn walking_into_a_region_starts_its_talk_and_a_link_leads_to_its_entrance() {
    let folder = Folder::starter();
    folder.write("story/more.yarn", "title: Bog\n---\nThe ground gives.\n===\n");
    let mut painter = Painter::blank(&folder, "far", Grid::Square);
    painter.put("door", Entity::new("marker", Cell::new(9, 9)));
    painter.editor.save().unwrap();
    let mut painter = Painter::blank(&folder, "near", Grid::Square);
    painter.put("start", Entity::new("start", Cell::new(0, 5)));
    painter.put("bog", Entity::new("region", Cell::new(4, 0)).with("talk", "Bog"));
    painter.put("way", Entity::new("link", Cell::new(11, 5)).with("map", "far").with("entrance", "door"));
    painter.stroke(
        Tool::Rectangle,
        Paint::Value { layer: "region".into(), value: "bog".into() },
        1,
        &[(4, 0), (6, 11)],
    );
    painter.editor.settle();

    let mut game = Game::new(painter.editor.analysis().build.clone(), &Start::Map("near".into()), 1);
    let walk = |game: &mut Game| {
        assert!(game.walk_to(Cell::new(11, 5)));
        game.tick(60.0);
        game.party().unwrap().cell
    };
    assert_eq!((walk(&mut game).x, spoken(&game)), (4, Some("The ground gives.")));
    game.advance();
    assert_eq!((walk(&mut game), spoken(&game)), (Cell::new(9, 9), None));
    assert!(game.map().unwrap().entity(&"door".into()).is_some());
}

#[test]
fn a_copy_looks_like_its_model_and_keeps_a_reference_only_where_its_target_is() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    painter.put("chest", Entity::new("chest", Cell::new(1, 1)));
    painter.put("guard", Entity::new("knight", Cell::new(3, 1)).with("target", "chest"));
    painter.use_tool(Tool::Select, &[(3, 1)]);
    let stamp = painter.tools.copy(painter.map()).unwrap();
    let mut elsewhere = Painter::blank(&folder, "other", Grid::Square);
    for (painter, kept) in [(&mut painter, Some("chest")), (&mut elsewhere, None)] {
        painter.tools.hold_stamp(stamp.clone());
        painter.use_tool(Tool::Stamp, &[(8, 8)]);
        let (id, copy) = painter.map().entities().find(|(_, entity)| entity.cell.y == 8).unwrap();
        let variant = |id| figure_of(painter.editor.project(), painter.editor.art(), painter.map(), id, copy).variant;
        assert_eq!(copy.text("target"), kept);
        let model = "guard".into();
        assert!((2..=6).all(|count| variant(id) % count == variant(&model) % count));
    }
}

#[test]
fn a_region_takes_its_area_along() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    painter.put("bog", Entity::new("region", Cell::new(2, 2)));
    painter.stroke(Tool::Line, Paint::Value { layer: "region".into(), value: "bog".into() }, 1, &[(1, 3), (3, 3)]);
    painter.use_tool(Tool::Select, &[(2, 2), (6, 6), (3, 2)]);
    assert_eq!(super::cells_with(painter.map(), LayerId::REGION, "bog"), [2, 3, 4].map(|x| Cell::new(x, 3)).into());
}
