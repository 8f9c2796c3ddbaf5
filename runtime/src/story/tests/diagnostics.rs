//! What the compiler reports, and where.

use super::*;

/// Each diagnostic as `file:line:column code`. A warning's code is in brackets.
#[track_caller]
fn reports(scripts: &[&str], stand_ins: &str, expected: &[&str]) {
    let row = |found: &Diagnostic| {
        let code = if found.is_error() { found.code.into() } else { format!("({})", found.code) };
        format!("{}:{}:{} {code}", found.file, found.position.line, found.position.column)
    };
    assert_eq!(build(scripts, stand_ins).1.iter().map(row).collect::<Vec<_>>(), expected, "{scripts:?}");
}

/// Each script has one fault. Its first row is line 3.
#[track_caller]
fn each_reports(cases: &[(&str, &str)]) {
    for (script, expected) in cases {
        reports(&[script], "", &[&format!("a.yarn:{expected}")]);
    }
}

#[test]
fn types_are_checked_at_the_part_that_is_wrong() {
    each_reports(&[
        ("<<declare $a = 1>>\n<<set $a to \"x\">>", "4:13 type-mismatch"),
        ("<<set $a to 1>>\n<<set $a to true>>", "4:13 type-mismatch"),
        ("<<declare $a = 1 as bool>>", "3:16 type-mismatch"),
        ("<<if 1>>\n<<endif>>", "3:6 type-mismatch"),
        ("-> Go <<if \"x\">>", "3:12 type-mismatch"),
        ("門: {1 + \"x\"}", "3:9 type-mismatch"),
        ("{true + true}", "3:2 type-mismatch"),
        ("{\"a\" < \"b\"}", "3:2 type-mismatch"),
        ("<<give {dice(\"x\")}>>", "3:14 type-mismatch"),
        ("<<jump {1}>>", "3:9 type-mismatch"),
        ("title: A\nwhen: 1\n---", "2:7 type-mismatch"),
        ("{dice(1, 2)}", "3:2 argument-count"),
        ("{$a} {$a}", "3:2 unknown-type"),
        ("<<declare $a = 1 as integer>>", "3:21 unknown-type"),
    ]);
}

#[test]
fn variables_are_declared_once_and_smart_ones_are_never_set() {
    each_reports(&[
        ("<<declare $a = 1>>\n<<declare $a = 2>>", "4:11 duplicate-variable"),
        ("<<declare $a = 1 + 1>>\n<<set $a to 2>>", "4:7 smart-variable-set"),
        ("<<declare $a = $a + 1>>", "3:11 smart-variable-loop"),
        ("<<declare $a = $b + 1>>\n<<declare $b = $a + 1>>", "4:11 smart-variable-loop"),
    ]);
}

#[test]
fn enums_are_checked() {
    let two = "<<enum A>><<case X>><<endenum>>\n<<enum B>><<case X>><<endenum>>\n";
    each_reports(&[
        ("<<enum A>>\n<<endenum>>", "3:8 invalid-enum"),
        ("<<enum A>>\n<<case X>>\n<<case X>>\n<<endenum>>", "5:8 invalid-enum"),
        ("<<enum A>>\n<<case X = 1>>\n<<case Y>>\n<<endenum>>", "5:8 invalid-enum"),
        ("<<enum A>>\n<<case X = 1>>\n<<case Y = 1>>\n<<endenum>>", "5:12 invalid-enum"),
        ("<<enum A>>\n<<case X = 1>>\n<<case Y = \"y\">>\n<<endenum>>", "5:12 invalid-enum"),
        (&format!("{two}<<enum A>><<case Y>><<endenum>>"), "5:8 duplicate-enum"),
        (&format!("{two}{{A.X == B.X}}"), "5:9 type-mismatch"),
        (&format!("{two}{{C.X}}"), "5:2 unknown-enum"),
        (&format!("{two}{{A.Y}}"), "5:2 unknown-case"),
        (&format!("{two}{{.X}}"), "5:2 ambiguous-case"),
    ]);
}

#[test]
fn names_of_nodes_lines_and_functions_are_checked() {
    each_reports(&[
        ("<<jump Gate>>", "3:8 unknown-node"),
        ("<<detour {\"Gate\"}>>", "3:11 unknown-node"),
        ("{visited(\"Gate\")}", "3:10 (unknown-visited-node)"),
        ("title: A\nwhen: visited(\"Gate\")\n---", "2:15 (unknown-visited-node)"),
        ("{luck() + luck() + 1}", "3:2 (unknown-function)"),
        ("title: A\nwhen: always\n---\n===\ntitle: A\n---", "5:8 duplicate-node"),
        (&["title: A\nwhen: always\nsubtitle: s\n---"; 2].join("\n===\n"), "8:11 duplicate-subtitle"),
        ("a #line:1\nb #line:1", "4:4 duplicate-line-id"),
        ("a #shadow:1", "3:4 invalid-shadow"),
        ("a #line:1\nb #shadow:1", "4:4 invalid-shadow"),
    ]);
}

#[test]
fn a_slip_of_syntax_is_reported_once() {
    each_reports(&[("<<if 1 +>>\n<<endif>>", "3:9 syntax"), ("a <<if>>", "3:7 syntax")]);
}

#[test]
fn a_message_names_the_other_file_or_the_near_name() {
    let (_, diagnostics) = build(&["<<jump Gaet>>", "title: Gate\n---\n===\ntitle: Start\n---"], "");
    assert_eq!(
        diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>(),
        [
            "a.yarn:3:8: There is no node “Gaet”. Did you mean “Gate”?",
            "b.yarn:4:8: There is already a node “Start”, at a.yarn, line 1. Rename one of them."
        ]
    );
}

#[test]
fn scripts_are_checked_against_the_stand_ins() {
    reports(
        &["<<declare $name = 1>>", "title: B\n---\n{price(1)}\n{price()}"],
        "variables.name = \"Wren\"\nfunctions.price = { parameters = [\"string\"], value = 2 }",
        &["a.yarn:3:11 type-mismatch", "b.yarn:3:8 type-mismatch", "b.yarn:4:2 argument-count"],
    );
}

#[test]
fn commands_are_checked_once_some_are_listed() {
    let script = "<<shake 2>>\n<<shak>>\n<<blur {1}>>\n<<blur{1}>>\n<<{\"x\"}>>\n<<wait 1>>\n<<travel fen>>";
    reports(&[script], "", &[]);
    reports(&[script], "commands = [\"shake\"]", &["a.yarn:4:1 (unknown-command)", "a.yarn:5:1 (unknown-command)"]);
}

#[test]
fn a_script_with_errors_plays_without_what_is_wrong() {
    let script = "
        <<declare $n = 1>>
        <<set $n to true>>
        <<jump Nowhere>>
        <<give {$n + true}>>
        hidden <<if $n>>
        {$n} {$n + true}";
    let (program, diagnostics) = build(&[script], "");
    assert_eq!(diagnostics.len(), 5);
    Game::start(program, 0).plays("1 {$n + true}\n(end)");
}
