//! `cartouche test`, and the project's settings for the language.

use crate::folder::{Folder, Ran};

const SCRIPT: &str = "title: Start\n---\n<<declare $gold = 0>>\nAnn: You have {$gold}.\n-> Pay <<if $gold > 0>>\n    <<bow>>\n-> Go\n===\n";
const PLAN: &str = "# Poor\nline: `Ann: You have 0.`\noption: `Pay` [disabled]\noption: `Go`\nselect: 2\nstop\n---\n\
    set: $gold = 3\nline: *\noption: `Pay`\noption: *\nselect: 1\ncommand: `bow`\n";

fn test(plan: &str) -> Ran {
    Folder::with(&[("a.yarn", SCRIPT), ("a.testplan", plan)]).run("test a.testplan")
}

#[test]
fn a_plan_that_holds_passes_however_it_was_saved() {
    for plan in [PLAN.into(), format!("\u{feff}{}", PLAN.replace('\n', " \r\n")), PLAN.replace('\n', "\n\t")] {
        assert_eq!(test(&plan).succeeded(), "ok     a.testplan\n1 passed, 0 failed.\n");
    }
}

#[test]
fn a_plan_fails_at_the_first_step_that_does_not_hold_or_cannot_be_read() {
    for (old, new, line, message) in [
        ("have 0", "have 1", 2, "Expected the line `Ann: You have 1.`, but got the line `Ann: You have 0.`"),
        (" [disabled]", "", 5, "but got the options `Pay` [disabled], `Go`"),
        ("option: `Go`\n", "", 4, "Expected the options `Pay` [disabled],"),
        ("select: 2", "select: 1", 5, "Option 1 is closed"),
        ("command: `bow`\n", "", 12, "Expected the end after this step, but got the command `bow`"),
        ("stop\n", "stop\nline: `More`\n", 7, "Nothing can follow stop"),
        ("= 3", "= \"three\"", 8, "$gold"),
        ("`Go`", "`Go", 4, "no closing backtick"),
        ("line: *", "lines: *", 9, "“lines” is not a step"),
    ] {
        let Ran { status, out, .. } = test(&PLAN.replacen(old, new, 1));
        assert!(status == 1 && out.contains(&format!("a.testplan:{line}:")) && out.contains(message), "{new}: {out}");
    }
}

#[test]
fn a_projects_language_and_saliency_decide_how_it_plays() {
    let folder = Folder::starter();
    let plural = "[plural value=5 one=\"kot\" few=\"koty\" many=\"kotów\" other=\"cats\"/]";
    folder.write("story/b.yarn", format!("title: B\n---\n{plural}\n=> plain\n=> picky <<if true>>\n===\n"));
    assert_eq!(folder.run("play . --text --start B").succeeded(), "cats\npicky\n");
    folder.change("cartouche.toml", "format = 1", "format = 1\nlanguage = \"pl\"\nsaliency = \"first\"");
    assert_eq!(folder.run("play . --text --start B").succeeded(), "kotów\nplain\n");
}

#[test]
fn a_story_that_loops_in_silence_stops_with_the_names_of_its_nodes() {
    for (verb, message) in [("jump", "goes round for ever"), ("detour", "detours without ever returning")] {
        let script = format!("title: Start\n---\n<<{verb} Back>>\n===\ntitle: Back\n---\n<<{verb} Start>>\n===\n");
        let Ran { status, err, .. } = Folder::with(&[("a.yarn", &script)]).run("play . --text");
        assert!(status == 1 && [message, "“Start”", "“Back”"].iter().all(|part| err.contains(part)), "{err}");
    }
}
