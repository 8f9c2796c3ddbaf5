//! Operators, their precedence, and the built-in functions.

use super::*;

#[track_caller]
fn each_gives(cases: &[(&str, &str)]) {
    for (expression, value) in cases {
        assert_eq!(Game::new(&format!("{{{expression}}}")).advance(), [*value], "{expression}");
    }
}

#[test]
fn operators_bind_as_in_yarn() {
    each_gives(&[
        ("1 + 2 * 3", "7"),
        ("(1 + 2) * 3", "9"),
        ("10 - 4 - 3", "3"),
        ("24 / 4 / 2", "3"),
        ("2 * 7 % 4", "2"),
        ("-2 + 5", "3"),
        ("1 + 1 < 3 == true", "True"),
        ("not false and false", "False"),
        ("true or true and false", "False"),
        ("false and true or true", "True"),
        ("true xor true or true", "True"),
    ]);
}

#[test]
fn each_operator_has_its_words_and_signs() {
    each_gives(&[
        ("1 is 1 && 1 eq 1 && 1 neq 2 && 1 != 2", "True"),
        ("1 lt 2 && 2 lte 2 && 3 gt 2 && 2 gte 2", "True"),
        ("2 < 2 || 3 <= 2 || 2 > 2 || 1 >= 2 || !true", "False"),
        ("true ^ true", "False"),
        (r#""a" + "\"b\"""#, "a\"b\""),
        (r#""a" == "A""#, "False"),
    ]);
}

#[test]
fn numbers_have_single_precision() {
    each_gives(&[("0.1 + 0.2", "0.3"), ("1 / 3", "0.33333334"), ("16777216 + 1", "16777216"), ("-0", "0")]);
}

#[test]
fn a_remainder_is_of_whole_numbers() {
    each_gives(&[("-7 % 3", "-1"), ("5.4 % 2", "1"), ("6.5 % 4", "2"), ("7 % 2.6", "1")]);
}

#[test]
fn and_and_or_skip_a_right_side_that_cannot_matter() {
    each_gives(&[("false and 1 / 0 > 0", "False"), ("true or 1 / 0 > 0", "True")]);
}

#[test]
fn the_functions_of_numbers() {
    each_gives(&[
        ("round(2.5)", "2"),
        ("round(3.5)", "4"),
        ("round_places(3.14159, 2)", "3.14"),
        ("floor(-1.5)", "-2"),
        ("ceil(-1.5)", "-1"),
        ("int(-1.5)", "-1"),
        ("decimal(4.25)", "0.25"),
        ("inc(1)", "2"),
        ("inc(1.5)", "2"),
        ("dec(1)", "0"),
        ("dec(1.5)", "1"),
        ("min(2, 3) * 10 + max(2, 3)", "23"),
    ]);
}

#[test]
fn the_conversions() {
    each_gives(&[
        ("string(true) + string(1.5)", "True1.5"),
        ("number(true) + number(\" 2.5\") + number(1)", "4.5"),
        ("bool(2) and bool(\"TRUE\") and not bool(0)", "True"),
        ("format_invariant(1.5)", "1.5"),
        ("format(\"{0} {0:F2} {0:D3}\", 7)", "7 7.00 007"),
        ("format(\"{0:D3}\", -7)", "-007"),
    ]);
}

#[test]
fn what_has_no_value_stops_the_story_with_the_reason() {
    for (expression, cause) in [
        ("1 / 0", "a number is divided by zero."),
        ("1 % 0.4", "a number is divided by zero."),
        ("300000000000000000000000000000000000000 * 2", "a number has grown too large to hold."),
        ("number(\"many\")", "“many” is not a number."),
        ("number(\"NaN\")", "“NaN” is not a number."),
        ("bool(\"yes\")", "“yes” is neither true nor false."),
        ("dice(0)", "dice(0) needs at least one side."),
        ("random_range(2, 1)", "random_range(2, 1) has no whole number to choose."),
    ] {
        plays(&format!("{{{expression}}}\nnever"), &format!("! The story stopped in “Start”: {cause}\n(end)"));
    }
}
