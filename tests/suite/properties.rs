//! Seeded properties: no text is changed by parsing, and no edit survives undoing it.

use std::collections::BTreeSet;

use cartouche_editor::maps::{Paint, Symmetry, Tool, Turn};
use cartouche_editor::operations::{self, Template};
use cartouche_editor::story::{self, Block, CardKind, Query, Source, Symbol};
use cartouche_editor::{Edit, EditError, Editor, settings};
use cartouche_formats::map::Grid;
use cartouche_formats::yarn::Script;
use cartouche_formats::{Document, FilePath};
use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::folder::{Folder, cases, texts};
use crate::map_tools::{Painter, trees, water};

#[rustfmt::skip]
const PIECES: [&str; 40] = [
    "title: A\n", "title:", "when: once\n", "---\n", "===\n", "\n", "\r\n", "\r", "    ", "\t", " ", "-> ", "=> ", "Ann: ", "words", "門", "🐉", "\u{feff}",
    "<<if $a>>", "<<elseif 1 <", "<<else>>", "<<endif>>", "<<once>>", "<<endonce>>", "<<enum E>>", "<<case X>>", "<<endenum>>", "<<jump A>>", "<<set $a to ",
    "<<", ">>", "{", "}", "(", "\"", "\\", "#tag", "//", "[b]", "$a",
];

fn yarn_like() -> impl Strategy<Value = String> {
    let piece = prop_oneof![9 => prop::sample::select(&PIECES[..]).prop_map(String::from), 1 => ".{0,3}"];
    (any::<bool>(), prop::collection::vec(piece, 0..60))
        .prop_map(|(opens, pieces)| format!("{}{}", if opens { "title: A\n---\n" } else { "" }, pieces.concat()))
}

proptest! {
    #![proptest_config(Config { cases: 10 * cases(1) as u32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn parse_then_print_gives_back_any_text(text in prop_oneof![9 => yarn_like(), 1 => any::<String>()]) {
        let (file, script) = (FilePath::new("a.yarn"), Script::parse(text.clone()));
        prop_assert_eq!(script.to_string(), text);
        prop_assert_eq!(Source { file: &file, script: &script }.cards(&Default::default()).len(), script.nodes().len());
    }

    #[test]
    fn edits_in_place_give_what_parsing_afresh_would(
        parts in prop::collection::vec(yarn_like(), 1..5),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..30_usize, prop::collection::vec(prop::sample::select(&PIECES[..]), 0..4)), 1..5),
    ) {
        let (file, mut script) = (FilePath::new("a.yarn"), Script::parse(parts.join("\n===\n")));
        for (at, cut, put) in edits {
            let text = script.text();
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            script = script.spliced(start..text.floor_char_boundary(start + cut), &put.concat()).unwrap();
            let fresh = Script::parse(script.text().into());
            prop_assert_eq!(format!("{:?}", script.nodes()), format!("{:?}", fresh.nodes()));
            prop_assert_eq!(script.diagnostics(&file), fresh.diagnostics(&file));
            prop_assert!(fresh.nodes().iter().all(|node| script.titled(node.title()) == fresh.titled(node.title())));
        }
    }

    #[test]
    fn a_map_or_manifest_with_any_damage_keeps_its_text(which in 0..3_usize, at in any::<prop::sample::Index>(), cut in 0..40_usize, put in "[\\[\\]\"=,{}\n0-9a-z.門]{0,4}") {
        let (file, bytes) = &cartouche_samples::starter()[which];
        let mut text = String::from_utf8(bytes.to_vec()).unwrap();
        let at = at.index(text.len());
        text.replace_range(at..(at + cut).min(text.len()), &put);
        let document = Document::parse(&FilePath::new(file), text.clone()).unwrap();
        prop_assert_eq!(document.text(), text);
    }
}

fn any_of<T>(random: &mut Rng, items: impl IntoIterator<Item = T>) -> Option<T> {
    random.choice(items.into_iter().collect::<Vec<T>>())
}

/// One of the edits that the graph and the inspector make.
fn story_edit(editor: &Editor, random: &mut Rng) -> Option<Result<Vec<Edit>, EditError>> {
    let (project, knowledge) = (editor.project(), editor.knowledge());
    let source = any_of(random, Source::all(project))?;
    let (card, node) = any_of(random, source.cards(knowledge).into_iter().zip(source.script.nodes()))?;
    let nested = node.statements().flat_map(|statement| statement.blocks()).map(|(row, body)| Block::under(row, body));
    let block = any_of(random, nested.chain([Block::of(node)]))?;
    let line = any_of(random, node.statements().flat_map(|statement| statement.lines()));
    let typed: String = (0..random.usize(0..4)).filter_map(|_| random.choice(PIECES)).collect();
    let name = format!("Name{}", random.u32(..40));
    let kind = random.choice([CardKind::Talk, CardKind::Dilemma, CardKind::Hub, CardKind::Ending])?;
    Some(Ok(match random.u32(..29) {
        0 => vec![story::add_card(&source, kind, &story::fresh_title(project, &name), None, Some("Ann"))],
        1 => source.move_cards([(node, [random.f32() * 900.0, -7.0])]),
        2 => vec![source.wire(&any_of(random, card.exits)?, &card.id.title)],
        3 => vec![source.unwire(&any_of(random, card.exits)?)?],
        4 => story::delete_cards(project, knowledge, &[card.id]),
        5 => vec![source.paste_cards(project, &source.copy_cards(&[card.id]), None)?.1],
        6 => vec![source.set_words(line?, &typed)],
        7 => vec![source.set_line(line?, random.bool().then_some("Ann"), &typed)],
        8 => vec![source.set_guard(line?, random.bool(), random.bool().then_some("true"))],
        9 => vec![source.add_line(&block, None)],
        10 => vec![source.add_option(&block)],
        11 => vec![source.add_branch(&block, random.bool().then_some("true"), None)],
        12 => vec![source.remove(&any_of(random, block.statements)?.span)],
        13 => source.set_kind(node, kind),
        14 => vec![source.set_header(node, "stakes", &typed)],
        15 => return Some(story::add_fact(project, &source, "Lore", &name).map(|(_, edits)| edits)),
        16 => vec![source.set_tag(line?, "mood:", random.bool().then_some(&format!("x{typed}")))?],
        17 => vec![source.add_header(node, "comment", &typed)],
        18 => vec![source.add_rows(&block, &story::manuscript_rows(project, &format!("{typed}\nAnn: {typed}")))],
        19 => vec![source.make_accent(any_of(random, block.statements)?, any_of(random, &knowledge.topics)?)?],
        20 => source.move_rows(
            &any_of(random, node.statements())?.span,
            &any_of(random, block.statements)?.span,
            random.bool(),
        )?,
        21 => {
            let (title, offset) = (story::fresh_title(project, &name), any_of(random, block.statements)?.span.start);
            return Some(source.extract(node, &block, offset, (&title, None), random.bool()));
        }
        22 => story::replace_all(&story::find(
            project,
            editor.art(),
            &Query { text: "the".into(), ..Query::default() },
            &typed,
        )),
        23 => story::tag_lines(project),
        24 => vec![source.add_line_group(&block, Some("Ann"))],
        25 => {
            vec![source.add_further_branch(any_of(random, block.statements)?, random.bool().then_some("true"), None)?]
        }
        26 => source.cut_cards(&[card.id]),
        _ => {
            let references = story::References::gather(project, editor.art());
            let symbols: BTreeSet<&Symbol> = references.symbols().collect();
            return Some(story::rename(project, editor.art(), any_of(random, symbols)?, &name));
        }
    }))
}

fn project_edit(editor: &Editor, random: &mut Rng) -> Result<Vec<Edit>, EditError> {
    let (project, name) = (editor.project(), format!("name{}", random.u32(..5)));
    match random.u32(..5) {
        0 => operations::add_map(project, &name, operations::blank_map(editor.art(), Grid::Square, [3, 2], "snow", 1)),
        1 => operations::add_script(project, &name).map(|edit| vec![edit]),
        2 => operations::remove_file(project, any_of(random, project.scripts()).unwrap().0).map(|edit| vec![edit]),
        3 => settings::add_character(project, editor.art(), &name).map(|edit| vec![edit]),
        _ => settings::set(project, &FilePath::manifest(), &["start", "leader"], random.bool().then_some(&name))
            .map(|edit| vec![edit]),
    }
}

fn any_stroke(painter: &mut Painter, random: &mut Rng) {
    let house = Paint::Entity { kind: "house".into(), preset: None };
    let paints = [
        trees(),
        water(),
        Paint::Raise,
        Paint::Lower,
        Paint::Smooth,
        Paint::Flatten,
        Paint::Biome("desert".into()),
        house,
    ];
    let paint = random.choice(paints).unwrap();
    let tools = [
        Tool::Brush,
        Tool::Brush,
        Tool::Fill,
        Tool::Erase,
        Tool::Select,
        Tool::Marquee,
        Tool::Lasso,
        Tool::Wand,
        Tool::Line,
        Tool::Rectangle,
        Tool::Ellipse,
        Tool::Replace,
        Tool::Road,
        Tool::River,
        Tool::Wall,
        Tool::Stamp,
    ];
    let tool = random.choice(tools).unwrap();
    painter.tools.symmetry = random.choice(Symmetry::all(painter.map().grid())).unwrap();
    painter.tools.stamp = painter.tools.copy(painter.map()).or(painter.tools.stamp.take());
    let _ = painter.tools.turn(
        &mut painter.editor,
        &painter.file,
        random.choice([Turn::FlipAcross, Turn::Clockwise]).unwrap(),
    );
    if random.bool() {
        painter.tools.deselect();
    }
    let mut path: Vec<(i32, i32)> = (0..3).map(|_| (random.i32(-2..50), random.i32(-2..40))).collect();
    if let Some((_, entity)) = any_of(random, painter.map().entities()).filter(|_| random.bool()) {
        path[0] = (entity.cell.x, entity.cell.y);
    }
    painter.stroke(tool, paint, 1 + 2 * random.u32(..3), &path);
}

#[test]
fn any_edits_then_undo_all_give_back_the_files() {
    for seed in 0..cases(10) {
        let (folder, random) = (Folder::of(Template::Sample), &mut Rng::with_seed(seed));
        if seed % 2 == 1 {
            folder.files().keys().for_each(|file| {
                folder.write(file, format!("\u{feff}{}", folder.read(file).trim_end().replace('\n', "\r\n")))
            });
        }
        let (mut painter, original) = (Painter::on(&folder, "valley"), folder.files());
        for _ in 0..40 {
            let editor = &mut painter.editor;
            match random.u32(..20) {
                0 => drop(editor.undo()),
                1 => drop(editor.redo()),
                2 => editor.save().unwrap(),
                3 if editor.project().scripts().count() > 1 => {
                    drop(project_edit(editor, random).and_then(|edits| editor.perform("Edit", edits)))
                }
                4..9 => any_stroke(&mut painter, random),
                _ => story_edit(editor, random)
                    .and_then(Result::ok)
                    .into_iter()
                    .for_each(|edits| editor.perform("Edit", edits).unwrap()),
            }
            let mut faults = painter
                .editor
                .project()
                .documents()
                .flat_map(|(_, document)| document.diagnostics())
                .filter(|own| own.is_error());
            if let Some(fault) = faults.next() {
                panic!(
                    "seed {seed}: a gesture broke a file: {fault}\n{}",
                    painter.editor.project().document(&fault.file).unwrap().text()
                );
            }
        }
        let editor = &mut painter.editor;
        while editor.redo().is_some() {}
        editor.save().unwrap();
        let edited = texts(editor);
        assert!(texts(&folder.open()) == edited && folder.files() != original, "seed {seed}");
        while editor.undo().is_some() {}
        editor.save().unwrap();
        assert!(folder.files() == original, "seed {seed}");
        while editor.redo().is_some() {}
        assert!(texts(editor) == edited, "seed {seed}");
    }
}
