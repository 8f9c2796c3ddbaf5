//! Past each limit comes a clear refusal, within 2 GiB and five seconds of processor time.
#![cfg(target_os = "linux")]

use crate::folder::{Folder, Ran};

#[track_caller]
fn refuses(folder: &Folder, arguments: &str, message: &str) {
    let arguments = Vec::from_iter(arguments.split(' '));
    let ran = Ran::of(&mut folder.command_after("ulimit -v 2097152; ulimit -t 5; exec", &arguments));
    let told = ran.out + &ran.err;
    assert!(
        ran.status <= 2 && told.contains(message),
        "status {}: {}",
        ran.status,
        &told[..told.floor_char_boundary(900)]
    );
}

#[track_caller]
fn check_refuses(file: &str, bytes: impl AsRef<[u8]>, message: &str) {
    let folder = Folder::starter();
    folder.write(file, bytes);
    refuses(&folder, "check .", message);
}

#[test]
fn a_file_that_is_too_large_is_refused_unread() {
    for (file, arguments, megabytes) in [
        ("story/huge.yarn", "check .", 32),
        ("characters.toml", "check .", 32),
        ("maps/huge.toml", "check .", 256),
        ("packs/ours/sprites/huge.png", "check .", 512),
        ("huge.tmx", "import huge.tmx --into . --name huge", 512),
        ("huge.map", "import huge.map --into . --name huge", 512),
        ("huge.json", "play . --text --load huge.json", 512),
        ("huge.run", "test huge.run", 512),
        ("huge.csv", "strings import . huge.csv --language de", 512),
    ] {
        let folder = Folder::starter();
        folder.write(file, "");
        std::fs::File::create(folder.join(file)).unwrap().set_len(8 << 30).unwrap();
        refuses(&folder, arguments, &format!("larger than the limit of {megabytes} MB"));
    }
}

#[test]
fn a_map_that_is_too_large_is_refused() {
    check_refuses("maps/wide.toml", "format = 1\nwidth = 4000000000\nheight = 2049\n", "a width from 1 to 2048");
    let tmx = r#"<map orientation="orthogonal" width="900000" height="900000" tilewidth="8" tileheight="8"/>"#;
    let folder = Folder::starter();
    for (file, text) in
        [("wide.tmx", tmx.into()), ("wide.map", "Gg, ".repeat(3_000_000)), ("long.map", "Gg\n".repeat(3_000_000))]
    {
        folder.write(file, text);
        refuses(&folder, &format!("import {file} --into . --name wide"), "2048");
    }
    refuses(&folder, "generate landscape . --name wide --size 90000x90000", "2048");
}

#[test]
fn nesting_that_is_too_deep_is_refused() {
    let node = |body: String| format!("title: Deep\n---\n{body}\n===\n");
    check_refuses("story/deep.yarn", node("<<if true>>\n".repeat(20_000)), "100");
    check_refuses(
        "story/deep.yarn",
        node((0..3000).map(|depth| format!("{}-> a\n", " ".repeat(depth))).collect()),
        "100",
    );
    check_refuses("story/deep.yarn", node(format!("{{{}1}}", "(".repeat(1_000_000))), "deep");
    check_refuses("story/deep.yarn", node(format!("{{1{}}}", "+1".repeat(1_000_000))), "at most 1000 operators");
    check_refuses("maps/deep.toml", format!("seed = {}", "[".repeat(1_000_000)), "not valid TOML");
    let folder = Folder::starter();
    folder.write("deep.json", format!("{{\"format\":1,\"state\":{}", "[".repeat(1_000_000)));
    refuses(&folder, "play . --text --load deep.json", "is damaged");
    let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">"#;
    folder.write("deep.tmx", format!("{map}{}{}</map>", "<group>".repeat(100_000), "</group>".repeat(100_000)));
    refuses(&folder, "import deep.tmx --into . --name deep", "deep");
}

#[test]
fn a_picture_that_is_too_large_is_refused() {
    let mut png = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(8193, 2).write_to(&mut png, image::ImageFormat::Png).unwrap();
    check_refuses("packs/ours/sprites/wide.png", png.get_ref(), "a side can be at most 8192");
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' width='900000' height='900000'/>";
    check_refuses("packs/ours/sprites/wide.svg", svg, "a side can be at most 8192");
}
