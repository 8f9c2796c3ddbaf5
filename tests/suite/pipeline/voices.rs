use serde_json::json;

use super::{json, short_story};

#[test]
fn recordings_are_matched_by_id_and_listed_when_missing_or_changed() {
    let folder = short_story();
    let lists = |more: &str| json(&folder.run(&format!("voices game --language en --json{more}")).succeeded());
    ["a.ogg", "b.wav", "old.ogg"].iter().for_each(|file| folder.write(&format!("game/voice/en/{file}"), "first take"));
    let first = json!({ "recorded": 2, "missing": ["line:d", "line:f"], "changed": [], "strays": { "voice/en/old.ogg": "No line has this id." } });
    assert_eq!(lists(""), first);

    folder.change("game/story/main.yarn", "Good morning.", "Good [i]morning[/i].");
    assert_eq!(lists(""), first, "markup is not heard");
    folder.change("game/story/main.yarn", "Good ", "Fine ");
    folder.change("game/story/main.yarn", "You have", "You own");
    assert_eq!(lists("")["changed"], json!(["line:a", "line:b"]));
    folder.write("game/voice/en/a.ogg", "second take");
    assert_eq!(lists("")["changed"], json!(["line:b"]));
    assert_eq!(lists(" --accept b"), first);
}

#[test]
fn a_file_that_is_not_played_is_listed_with_why() {
    let folder = short_story();
    ["a.ogg", "a.wav", "b.OGG", "d.m4a"].iter().for_each(|file| folder.write(&format!("game/voice/en/{file}"), "take"));
    folder.write("game/voice/en/f.wav", "");
    let listed = folder.run("voices game").succeeded();
    for part in
        ["two takes", "b.OGG  It must lie", "d.m4a  It is not Ogg", "f.wav  It is empty", "1 recorded, 3 missing"]
    {
        assert!(listed.contains(part), "{part}: {listed}");
    }
}

#[test]
fn each_actor_has_a_script_and_text_stays_text_in_every_page() {
    let folder = short_story();
    folder.change("game/story/main.yarn", "Ann:", "../Ann:");
    folder.run("voices game --scripts pages").succeeded();
    folder.run("screenplay game -o pages/all.html").succeeded();
    let pages = Vec::from_iter(folder.files().into_keys().filter(|file| !file.starts_with("game/")));
    assert_eq!(pages, ["pages/all.html", "pages/ann.html", "pages/bob.html", "pages/narrator.html"]);
    assert!(
        folder.read("pages/ann.html").contains("Said with a smile.")
            && !folder.read("pages/ann.html").contains("coins")
    );
    for page in ["pages/all.html", "pages/narrator.html"].map(|file| folder.read(file)) {
        assert!(page.contains("&lt;b&gt;&amp; &quot;all&quot;&lt;/b&gt;") && !page.contains("<b>&"), "{page}");
    }
    assert!(folder.read("pages/all.html").contains("You have {$coins} coins"));
}
