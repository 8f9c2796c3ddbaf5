use serde_json::{Value, json};

use super::{json, studio};
use crate::folder::Folder;

/// Two have been flipped.
const CELLS: [u32; 6] = [1, 2, 0, 2_147_483_651, 1_610_612_740, 1];
const CSV: &str = r#"<data encoding="csv">1,2,0,
2147483651,1610612740,1</data>"#;
const TILESET: &str = r#"name="set" tilewidth="8" tileheight="8" tilecount="4" columns="2">
<image source="set.png" width="16" height="16"/>
<tile id="1"><animation><frame tileid="1" duration="100"/><frame tileid="2" duration="250"/></animation></tile>
</tileset>"#;

/// With a sheet of four tiles, of which no two pixels are alike.
pub fn with_sheet() -> Folder {
    let folder = studio();
    let sheet = image::RgbaImage::from_fn(16, 16, |x, y| [x as u8 * 16, y as u8 * 16, 200, 255].into());
    sheet.save(folder.join("set.png")).unwrap();
    folder.write("set.tsx", format!("<tileset {TILESET}"));
    folder
}

pub fn tmx(about: &str, layers: &str) -> String {
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map {about} width=\"3\" height=\"2\" tilewidth=\"8\" tileheight=\"8\">\n\
         <tileset firstgid=\"1\" source=\"set.tsx\"/>\n{layers}\n</map>"
    )
}

fn square(layers: &str) -> String {
    tmx("orientation=\"orthogonal\"", layers)
}

pub fn layer(data: &str) -> String {
    format!("<layer name=\"Floor\" width=\"3\" height=\"2\">{data}</layer>")
}

/// The map as TMJ, after it has come in, gone out as TMX and come in again.
fn trip(folder: &Folder, file: &str, text: impl AsRef<[u8]>) -> Value {
    let name = format!("m{}", folder.files().len());
    folder.write(file, text);
    folder.run(&format!("import {file} --into game --name {name}")).succeeded();
    folder.run(&format!("export game {name} -o out/{name}.tmx")).succeeded();
    folder.run(&format!("import out/{name}.tmx --into game --name {name}b")).succeeded();
    let [first, second] = ["", "b"].map(|end| {
        folder.run(&format!("export game {name}{end} -o out/last.tmj")).succeeded();
        json(&folder.read("out/last.tmj"))
    });
    assert_eq!(first, second);
    first
}

#[test]
fn every_encoding_gives_the_same_cells_and_shares_one_tileset() {
    let folder = with_sheet();
    let packed = [
        ("", "AQAAAAIAAAAAAAAAAwAAgAQAAGABAAAA"),
        ("zlib", "eJxjZGBgYGKAAGYGhgYWBoYERiAbAAcAAOw="),
        ("gzip", "H4sIAAAAAAACA2NkYGBgYoAAZgaGBhYGhgRGIBsA5hUlXBgAAAA="),
        ("zstd", "KLUv/SAYwQAAAQAAAAIAAAAAAAAAAwAAgAQAAGABAAAA"),
    ];
    let elements = String::from_iter(CELLS.map(|gid| format!("<tile gid=\"{gid}\"/>")));
    let data = packed.map(|(how, text)| format!("<data encoding=\"base64\" compression=\"{how}\">\n  {text}\n</data>"));
    for data in data.into_iter().chain([CSV.into(), format!("<data>{elements}</data>")]) {
        assert_eq!(trip(&folder, "in.tmx", square(&layer(&data)))["layers"][0]["data"], json!(CELLS), "{data}");
    }
    let tmj = json!({
        "orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 8, "tileheight": 8,
        "tilesets": [{ "firstgid": 1, "source": "set.tsx" }],
        "layers": [{ "type": "tilelayer", "name": "Floor", "width": 3, "height": 2, "encoding": "base64", "compression": "zlib", "data": packed[1].1 }],
    });
    let map = trip(&folder, "in.tmj", tmj.to_string());
    assert_eq!((&map["layers"][0]["data"], &map["layers"][0]["name"]), (&json!(CELLS), &json!("Floor")));
    assert_eq!(map["tilesets"][0]["tiles"][0]["animation"][1], json!({ "tileid": 2, "duration": 250 }));
    assert_eq!(
        folder.files().keys().filter(|file| file.starts_with("game/packs/") && file.ends_with(".png")).count(),
        1
    );
    assert!(folder.run("check game").succeeded().contains("0 errors"));
}

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    let (folder, text) = (with_sheet(), square(&layer(CSV).replace("Floor", "Étage")));
    let wide = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let embedded = text.replace("source=\"set.tsx\"/>", TILESET);
    let clean = trip(&folder, "in.tmx", &text);
    for bytes in [format!("\u{feff}{text}").into(), text.replace('\n', "\r\n").into(), wide, embedded.into()] {
        assert_eq!(trip(&folder, "IN.TMX", bytes), clean);
    }
}

pub const NESTED: &str = r##"<properties><property name="music" value="a &amp; &lt;b&gt;"/></properties>
<group name="Upper" offsetx="2" opacity="0.5">
 <imagelayer name="Sky" offsetx="3" offsety="1"><image source="set.png" width="16" height="16"/></imagelayer>
 <objectgroup name="Things">
  <object id="4" name="Chest &quot;A&quot;" type="loot" gid="2" x="8.25" y="16" width="8" height="8" rotation="15">
   <properties>
    <property name="gold" type="int" value="12"/><property name="weight" type="float" value="2"/>
    <property name="open" type="bool" value="true"/><property name="tint" type="color" value="#ff102030"/>
    <property name="next" type="object" value="5"/><property name="code" value="007"/>
    <property name="note">two
lines</property>
   </properties>
  </object>
  <object id="5" x="1" y="2"><polygon points="0,0 4,0 4.5,3"/></object>
  <object id="6" template="hero.tx" x="16" y="8"><properties><property name="life" type="int" value="9"/></properties></object>
 </objectgroup>
</group>"##;
pub const TEMPLATE: &str = r#"<template><tileset firstgid="1" source="set.tsx"/>
<object name="Hero" gid="4" width="8" height="8"><properties><property name="life" type="int" value="3"/><property name="side" value="good"/></properties></object></template>"#;

#[test]
fn groups_pictures_objects_templates_and_typed_properties_are_kept() {
    let folder = with_sheet();
    folder.write("hero.tx", TEMPLATE);
    let map = trip(&folder, "in.tmx", square(NESTED));
    let (group, objects) = (&map["layers"][0], &map["layers"][0]["layers"][1]["objects"]);
    assert_eq!(map["properties"][0]["value"], "a & <b>");
    assert_eq!(json!([group["type"], group["offsetx"], group["opacity"]]), json!(["group", 2, 0.5]));
    assert_eq!(json!([group["layers"][0]["image"], group["layers"][0]["offsetx"]]), json!(["last_tiles/set.png", 3]));
    let about =
        |own: &Value| Value::from_iter(["id", "name", "type", "gid", "x", "y", "rotation"].map(|key| own[key].clone()));
    assert_eq!(about(&objects[0]), json!([4, "Chest \"A\"", "loot", 2, 8.25, 16, 15]));
    assert_eq!(about(&objects[2]), json!([6, null, null, null, 16, 8, null]));
    let template = folder.read(&format!("out/{}", objects[2]["template"].as_str().unwrap()));
    assert!(
        ["source=\"set.tsx\"", "name=\"Hero\"", "gid=\"4\"", "good"].iter().all(|own| template.contains(own)),
        "{template}"
    );
    assert_eq!(objects[1]["polygon"][2], json!({ "x": 4.5, "y": 3 }));
    let properties = |own: &Value| {
        let all = own["properties"].as_array().unwrap().iter();
        Value::from_iter(all.map(|own| (own["name"].as_str().unwrap(), json!([own["type"], own["value"]]))))
    };
    let typed = json!({
        "gold": ["int", 12], "weight": ["float", 2], "open": ["bool", true], "tint": ["color", "#ff102030"],
        "next": ["object", 5], "code": ["string", "007"], "note": ["string", "two\nlines"],
    });
    assert_eq!(properties(&objects[0]), typed);
    assert_eq!(properties(&objects[2]), json!({ "life": ["int", 9] }));

    folder.run("import in.tmx --into game --name own").succeeded();
    folder.run("export game own -o own.json").succeeded();
    let entities = json(&folder.read("own.json"))["entities"].clone();
    let chest = entities.as_array().unwrap().iter().find(|own| own["fields"]["gold"] == 12).unwrap();
    assert_eq!(json!([chest["kind"], chest["x"], chest["y"]]), json!(["tile", 1, 1]));
    let inherited = json!({ "life": 9, "name": "Hero", "side": "good" });
    assert!(entities.as_array().unwrap().iter().any(|own| own["fields"] == inherited), "{entities}");
}

pub fn infinite(about: &str) -> String {
    let chunk = |x: i32, y: i32, first: u32| {
        format!("<chunk x=\"{x}\" y=\"{y}\" width=\"16\" height=\"16\">{first}{}</chunk>", ",3".repeat(255))
    };
    let data = format!("<data encoding=\"csv\">{}{}</data>", chunk(-16, -16, 1), chunk(16, 0, 4));
    tmx(&format!("{about} infinite=\"1\""), &layer(&data))
}

#[test]
fn an_infinite_map_keeps_its_chunks_where_they_were() {
    let map = trip(&with_sheet(), "in.tmx", infinite("orientation=\"orthogonal\""));
    let chunks = map["layers"][0]["chunks"].as_array().unwrap().iter();
    let corners = Value::from_iter(chunks.map(|own| json!([own["x"], own["y"], own["data"][0], own["data"][255]])));
    assert_eq!((&map["infinite"], corners), (&json!(true), json!([[-16, -16, 1, 3], [16, 0, 4, 3]])));
}

#[test]
fn a_faulty_map_is_refused_with_its_cause_and_changes_nothing() {
    let folder = with_sheet();
    let data = |text: &str| square(&layer(text));
    let faulty = [
        (tmx("orientation=\"isometric\"", ""), "The map is isometric"),
        (tmx("orientation=\"staggered\"", ""), "The map is staggered"),
        (data("<data encoding=\"csv\">1,2</data>"), "in.tmx:4:1: The layer “Floor” has 2 tiles, and needs 6"),
        (data("<data encoding=\"csv\">1,2,x,4,5,6</data>"), "“x” among its tiles"),
        (data("<data encoding=\"base64\" compression=\"zlib\">AAAA</data>"), "damaged zlib data"),
        (data("<data encoding=\"base64\" compression=\"lzma\">AAAA</data>"), "compressed with “lzma”"),
        (data("<data>"), "This is not valid XML"),
        (square("").replace("set.tsx", "lost.tsx"), "There is no file lost.tsx"),
        (square("").replace("\"3\"", "\"99999\""), "99999 × 2 cells"),
        (square(&("<group>".repeat(99) + &"</group>".repeat(99))), "nests more than"),
    ];
    for (text, cause) in faulty {
        folder.write("in.tmx", text);
        let before = folder.files();
        folder.run("import in.tmx --into game --name new").failed(1, cause);
        assert!(before == folder.files(), "{cause}");
    }
}

#[test]
fn what_cannot_be_kept_is_listed() {
    let folder = with_sheet();
    let layers = layer("<data encoding=\"csv\">5,1,1,0,0,0</data>")
        + "<novelty/><imagelayer name=\"Sky\"><image source=\"lost.png\"/></imagelayer>";
    folder.write("in.tmx", square(&layers).replace("firstgid=\"1", "firstgid=\"5"));
    let ran = folder.run("import in.tmx --into game --name new");
    for note in ["belong to no tileset are not kept: 2", "<novelty> is not kept", "There is no file lost.png"] {
        assert!(ran.status == 0 && ran.err.contains(note), "{}", ran.err);
    }
}

#[test]
fn names_in_a_map_cannot_lead_out_of_the_project() {
    let folder = with_sheet();
    let set = TILESET.replace("\"set\"", "\"../../../set\"").replace("set.png", "../set.png");
    let text = square(&layer(CSV).replace("Floor", "../../../floor")).replace("source=\"set.tsx\"/>", &set);
    folder.write("from/in.tmx", text);
    let outside = || Vec::from_iter(folder.files().into_keys().filter(|file| !file.starts_with("game/")));
    let before = outside();
    folder.run("import from/in.tmx --into game --name new").succeeded();
    folder.run("import from/in.tmx --into game --name ../../new").failed(2, "../../new");
    folder.run("export game new -o game/exports/new.tmx").succeeded();
    assert_eq!(outside(), before);
    assert!(folder.join("game/exports/new_tiles/set.png").is_file());
}

#[test]
fn a_painted_map_goes_out_with_tiles_sprites_height_and_passability() {
    let folder = studio();
    folder.run("generate landscape game --name land --size 24x20 --seed 3 --woods 0.9").succeeded();
    let [tiled, own] = ["tmj", "json"].map(|extension| {
        folder.run(&format!("export game land -o out/land.{extension}")).succeeded();
        json(&folder.read(&format!("out/land.{extension}")))
    });
    let named =
        |list: &str, name: &str| tiled[list].as_array().unwrap().iter().find(|own| own["name"] == name).unwrap();
    for name in ["ground", "height", "passable"] {
        let (set, layer) = (named("tilesets", name), &own["layers"][name]);
        assert!(folder.join("out").join(set["image"].as_str().unwrap()).is_file());
        for cell in 0..24 * 20 {
            let tile = named("layers", name)["data"][cell].as_u64().unwrap() - set["firstgid"].as_u64().unwrap();
            let properties = set["tiles"][tile as usize]["properties"].as_array().unwrap();
            let value = &properties.iter().find(|own| own["name"] == name).unwrap()["value"];
            assert_eq!(*value, layer["legend"][layer["cells"][cell].as_u64().unwrap() as usize], "{name}");
        }
    }
    assert!(named("layers", "sprites")["objects"].as_array().unwrap().iter().any(|own| own["type"] == "trees"));

    folder.run("export game land -o heights.png --heights").succeeded();
    let image::DynamicImage::ImageLuma16(heights) = image::open(folder.join("heights.png")).unwrap() else { panic!() };
    let level = |cell: usize| {
        own["layers"]["height"]["legend"][own["layers"]["height"]["cells"][cell].as_u64().unwrap() as usize].as_u64()
    };
    assert!(
        (0..24 * 20)
            .all(|cell| Some(u64::from(heights.as_raw()[cell]) * 7).map(|own| own.div_ceil(65535)) == level(cell))
    );
    folder.run("export game land -o land.png").succeeded();
    assert_eq!(image::image_dimensions(folder.join("land.png")).unwrap(), (24 * 64, 20 * 64));
}

#[test]
fn the_renderer_draws_imported_tiles_as_they_are_flipped() {
    let folder = with_sheet();
    folder.write("in.tmx", square(&layer(CSV)).replace("1,2,0", "1,4,0"));
    folder.run("import in.tmx --into game --name new").succeeded();
    folder.run("export game new -o new.png").succeeded();
    let picture = image::open(folder.join("new.png")).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (24, 16));
    // Red grows to the right of the sheet, and green downward.
    let slope = |[x, y]: [u32; 2], [dx, dy]: [u32; 2]| {
        let [from, to] =
            [1, 6].map(|step| picture.get_pixel(x * 8 + 3 - 3 * dx + step * dx, y * 8 + 3 - 3 * dy + step * dy));
        [0, 1].map(|channel| (i32::from(to[channel]) - i32::from(from[channel])) / 40).map(i32::signum)
    };
    let slopes = [[0, 0], [0, 1], [1, 1]].map(|cell| [slope(cell, [1, 0]), slope(cell, [0, 1])]);
    assert_eq!(slopes, [[[1, 0], [0, 1]], [[-1, 0], [0, 1]], [[0, 1], [-1, 0]]]);
}

#[test]
fn entities_that_refer_to_each_other_still_do_after_a_trip_through_tiled() {
    let folder = Folder::of(cartouche_editor::operations::Template::Sample);
    folder.run("export . overby -o .out/overby.tmx").succeeded();
    folder.run("import .out/overby.tmx --into . --name again").succeeded();
    let map = folder.open().project().map("again").unwrap().clone();
    let targets = map.entities().filter_map(|(_, own)| own.text("target"));
    assert_eq!(Vec::from_iter(targets.map(|id| map.entity(&id.into()).is_some())), [true; 5]);
}
