use super::*;
use crate::{Diagnostic, Document, FilePath};

const FORD: &str = r#"format = 1
grid = "hex-rows"
shifted = "odd"
width = 3
height = 2
seed = 7

[layers]
biome = [
  "ttt  t=temperate",
  "ttd  t=temperate d=desert",
]
ground = [
  "gwg  g=grass w=water",
  "ggG  g=grass G=gravel",
]
height = [
  "100",
  "000",
]
cover = [
  "t..  t=trees .=none",
  "...  .=none",
]

[entities]
# row 0
# row 1
k3v9x2qa = { kind = "character", x = 2, y = 1, facing = "west", fields = { age = 3, talk = "Ford \\ \"x\" 'y'" } }
"#;

fn read(text: &str) -> (Map, Vec<Diagnostic>) {
    Map::read(&FilePath::map("ford"), text.into())
}

#[test]
fn the_standard_form_reads_and_writes_to_the_same_content() {
    let (map, problems) = read(FORD);
    assert_eq!(problems, []);
    assert_eq!(&**map.get(LayerId::GROUND, Cell::new(2, 1)), "gravel");
    let written = map.standard_text();
    assert_eq!(written.lines().take(28).collect::<Vec<_>>(), FORD.lines().take(28).collect::<Vec<_>>());
    assert_eq!(read(&written).0, map);
}

#[test]
fn the_bytes_do_not_depend_on_the_order_of_painting() {
    let paint = |values: [(i32, &str); 3]| {
        let mut map = Map::new(Grid::Square, 2, 1, 0);
        for (x, value) in values {
            map.set(LayerId::GROUND, Cell::new(x, 0), value);
        }
        map.text().into_owned()
    };
    assert_eq!(paint([(0, "stone"), (0, "sand"), (1, "snow")]), paint([(1, "snow"), (0, "mud"), (0, "sand")]));
}

#[test]
fn an_edit_keeps_comments_unknown_values_and_the_teams_own_layers() {
    let text =
        FORD.replace("desert", "tundra").replace("[entities]", "owner = [\"112\", \"111\"] # by side\n[entities]");
    let (mut map, problems) = read(&text);
    assert_eq!(problems, []);
    map.set(LayerId::COVER, Cell::new(1, 1), "rocks");
    let written = map.text().into_owned();
    for kept in ["# by side", "T=tundra", "owner = [\n  \"112\","] {
        assert!(written.contains(kept), "{kept} in {written}");
    }
    map.set(LayerId::COVER, Cell::new(1, 1), "none");
    assert_eq!(map.text(), text);
}

#[test]
fn a_short_row_is_reported_at_its_line_and_the_rest_loads() {
    let (map, problems) = read(&FORD.replace("gwg ", "gw "));
    assert_eq!((problems.len(), problems[0].position.line), (1, 14));
    assert_eq!(&**map.get(LayerId::GROUND, Cell::new(1, 0)), "water");
    assert_eq!(&**map.get(LayerId::GROUND, Cell::new(2, 0)), UNREADABLE);
    assert_eq!(map.entities().count(), 1);
}

#[test]
fn a_file_cut_anywhere_in_its_layers_is_partial_and_keeps_its_text() {
    for end in 0..FORD.find("]\n\n[entities]").unwrap() {
        let document = Document::parse(&FilePath::map("ford"), FORD[..end].into()).unwrap();
        assert!(document.is_partial(), "cut at {end}");
        assert_eq!(document.text(), &FORD[..end]);
    }
}

#[test]
fn a_newer_or_oversized_map_is_refused_by_name() {
    assert_eq!(read(&FORD.replace("format = 1", "format = 2")).1[0].code, "newer-format");
    assert!(read(&FORD.replace("width = 3", "width = 4000000000")).1[0].message.contains("2048"));
}

#[test]
fn a_snapshot_keeps_its_cells_and_shares_the_untouched_chunks() {
    let mut map = Map::new(Grid::Square, 100, 100, 0);
    let before = map.clone();
    map.set(LayerId::COVER, Cell::new(70, 70), "trees");
    assert_eq!(&**before.get(LayerId::COVER, Cell::new(70, 70)), "none");
    assert!(map.shares_cells(&before, Cell::new(0, 0), Cell::new(60, 99)));
    assert!(!map.shares_cells(&before, Cell::new(60, 60), Cell::new(70, 70)));
}
