use super::*;

fn parse(text: &str) -> Script {
    let script = Script::parse(text.into());
    assert_eq!(script.to_string(), text);
    script
}

fn node(body: &str) -> Script {
    parse(&format!("title: A\n---\n{body}\n===\n"))
}

/// The nesting of the first node: each statement's text, with its blocks in brackets.
fn shape(script: &Script) -> String {
    fn block(script: &Script, statements: &[Statement]) -> String {
        let shown = statements.iter().filter(|statement| !statement.is_trivia()).map(|statement| {
            let nested: String = statement
                .blocks()
                .map(|(row, body)| format!("{}[{}]", script.slice(&row.content), block(script, body)))
                .collect();
            if nested.is_empty() { script.slice(&statement.row.content).into() } else { nested }
        });
        shown.collect::<Vec<_>>().join("; ")
    }
    block(script, &script.nodes()[0].body)
}

fn faults(script: &Script) -> Vec<(usize, usize)> {
    let diagnostics = script.diagnostics(&FilePath::new("a.yarn"));
    diagnostics.iter().map(|problem| (problem.position.line, problem.position.column)).collect()
}

#[test]
fn options_nest_by_indentation_and_a_blank_line_parts_groups() {
    let script = node("-> a\n\tx\n\t-> b\n\t\ty\n// note\n-> c\n\n-> d\nz");
    assert_eq!(shape(&script), "-> a[x; -> b[y]]-> c[]; -> d[]; z");
    assert_eq!(faults(&script), []);
}

#[test]
fn conditions_nest_whatever_their_indentation() {
    let script = node("  <<if $a>>\nx\n<<elseif $b>>\n    -> o\n    <<else>><<stop>>\n<<endif>>");
    assert_eq!(shape(&script), "<<if $a>>[x]<<elseif $b>>[-> o[]]<<else>>[<<stop>>]");
    assert_eq!(faults(&script), []);
}

#[test]
fn an_empty_line_inside_an_option_keeps_it_whole_and_warns() {
    let script = node("-> a\n    x\n\n    y\n-> b");
    assert_eq!(shape(&script), "-> a[x; y]-> b[]");
    assert_eq!(script.diagnostics(&FilePath::new("a.yarn"))[0].severity, Severity::Warning);
}

#[test]
fn a_line_has_a_speaker_words_a_guard_and_tags() {
    let script = node("Old Osk:  It holds: {$x}. <<once if $a>> #line:1 #mood:sad // why");
    let Kind::Line(line) = &script.nodes()[0].body[0].kind else { panic!() };
    assert_eq!(script.slice(line.speaker.as_ref().unwrap()), "Old Osk");
    assert_eq!(script.slice(&line.words), "It holds: {$x}.");
    assert!(line.guard.as_ref().unwrap().once);
    assert_eq!((script.line_id(line), line.tags.len()), (Some("line:1"), 2));
}

#[test]
fn each_slip_gives_one_error_at_its_place_and_the_rest_parses() {
    let script = node("<<set $a to >>\n<<if $b ==>>\nkept\n<<endif>>\n門: {1 +}\n<<endif>>\nlast");
    assert_eq!(faults(&script), [(3, 13), (4, 11), (7, 8), (8, 1)]);
    assert!(shape(&script).contains("[kept]") && shape(&script).ends_with("last"));
}

#[test]
fn a_node_without_its_end_does_not_swallow_the_next() {
    let script = parse("title: A\n---\nHello\ntitle: B\ntags: x\n---\nThere\n===");
    assert_eq!(script.nodes().iter().map(|node| node.title()).collect::<Vec<_>>(), ["A", "B"]);
    assert_eq!(faults(&script), [(1, 8)]);
}

#[test]
fn marks_and_line_ends_make_no_difference() {
    let clean = "title: A\n---\n-> a\n    x\n===\n";
    for text in
        [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), clean.replace('\n', " \n")]
    {
        let script = parse(&text);
        assert_eq!((shape(&script), script.nodes()[0].title(), faults(&script)), ("-> a[x]".into(), "A", vec![]));
    }
}

#[test]
fn depth_past_the_limits_is_an_error_and_not_a_crash() {
    for body in [
        "<<if true>>\n".repeat(20_000),
        format!("{{{}1}}", "(".repeat(20_000)),
        format!("{{1{}}}", "+1".repeat(20_000)),
    ] {
        let problems = node(&body).diagnostics(&FilePath::new("a.yarn"));
        assert!(problems.iter().any(|problem| problem.message.contains("at most")));
    }
}

#[test]
fn typed_words_stay_words() {
    assert_eq!(
        escape("No. #1 // a {b <<c>> \\o/ {$name} \\# [b]x[/b]"),
        "No. \\#1 \\// a \\{b \\<<c>> \\\\o/ {$name} \\# [b]x[/b]"
    );
    assert_eq!(faults(&node(&escape("<<<x/// }{ #\\"))), []);
}
