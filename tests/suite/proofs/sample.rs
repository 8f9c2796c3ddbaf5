//! The sample game, as it is and with faults planted in it.

use cartouche_editor::operations::Template;
use cartouche_runtime::prove::{Finding, Kind, Proof, Verdict};
use cartouche_runtime::world::{Game, Sight};

use super::{messages, proof};
use crate::folder::Folder;
use crate::playtests::build;

/// The first finding of a kind, and the game at the end of its path.
fn replay<'a>(folder: &Folder, proof: &'a Proof, kind: Kind) -> (&'a Finding, Game) {
    let finding = proof.findings.iter().find(|own| own.kind == kind).unwrap_or_else(|| panic!("{:?}", messages(proof)));
    (finding, finding.path.as_ref().unwrap().play(&build(folder)))
}

#[test]
fn the_sample_is_proved() {
    let proof = proof(&Folder::of(Template::Sample));
    assert_eq!(
        (messages(&proof), proof.no_traps, proof.no_leaks),
        (vec![], Some(Verdict::Proved), Some(Verdict::Proved))
    );
    assert!(proof.is_complete && proof.lines[0] == proof.lines[1] && proof.lines[0] > 400);
}

#[test]
fn a_key_behind_its_own_gate_a_leaked_secret_and_a_lost_ending_are_found_and_replayed() {
    let folder = Folder::of(Template::Sample);
    folder.change("maps/valley.toml", "gives = \"gallery_key\", ", "");
    let key = "m1sp1ace = { kind = \"pickup\", x = 4, y = 5, fields = { gives = \"gallery_key\" } }\ns3t8here";
    folder.change("maps/gallery.toml", "s3t8here", key);
    folder.change("story/weir.yarn", "<<if $read_the_flood_marks>>\n    Osk: You've", "<<if true>>\n    Osk: You've");
    folder.change("story/endings.yarn", "$wrote_twelve and $blamed_osk>>\n    <<jump", "$kept_it_shut>>\n    <<jump");
    let proof = proof(&folder);

    let (gate, game) = replay(&folder, &proof, Kind::LockedGate);
    let (party, cell) = (game.party().unwrap(), gate.warning.cell.unwrap());
    assert!(gate.warning.message.starts_with("“The inspection door” never opens"));
    assert!(party.map == "valley" && party.cell.x.abs_diff(cell.x) <= 1 && party.cell.y.abs_diff(cell.y) <= 1);

    let (leak, game) = replay(&folder, &proof, Kind::Leak);
    assert!(matches!(game.sight(), Sight::Line(line) if line.is(leak.line.as_ref().unwrap())));
    assert_eq!(
        (leak.line_id.as_deref(), game.runner().test("$read_the_flood_marks")),
        (Some("line:92r0vh33"), Ok(false))
    );

    let (ending, game) = replay(&folder, &proof, Kind::LostEnding);
    assert_eq!((ending.node.as_deref(), game.runner().node()), (Some("TwelveHearths"), Some("Midnight")));
}
