use super::*;
use crate::SourceMap;

fn lexed(text: &str) -> Lexed {
    let mut sources = SourceMap::new();
    let file = sources.add("a.cs", text);
    lex(sources.file(file), &ParseOptions { symbols: vec!["GIVEN".into()] })
}

fn literal(text: &str) -> Literal {
    let mut lexed = lexed(text);
    assert_eq!((lexed.diagnostics, lexed.tokens.len()), (Vec::new(), 2), "{text}");
    lexed.literals.remove(0)
}

fn string(text: &str) -> Literal {
    Literal::String(text.encode_utf16().collect())
}

fn names(text: &str) -> String {
    let lexed = lexed(text);
    let identifiers = lexed.tokens.iter().filter(|token| token.kind == Tok::Ident);
    identifiers.map(|token| lexed.names[token.index as usize].as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_integer_has_the_first_type_that_fits() {
    assert_eq!(literal("2_147_483_647"), Literal::Int(i32::MAX));
    assert_eq!(literal("0x_8000_0000"), Literal::UInt(1 << 31));
    assert_eq!(literal("4294967296"), Literal::Long(1 << 32));
    assert_eq!(literal("4294967296u"), Literal::ULong(1 << 32));
    assert_eq!(literal("0b11L"), Literal::Long(3));
    assert_eq!(literal("1Lu"), Literal::ULong(1));
}

#[test]
fn reals_round_once() {
    assert_eq!(literal(".5e1"), Literal::Double(5.0));
    assert_eq!(literal("1e-400"), Literal::Double(0.0));
    // By way of a double this would be a tie, and go down.
    assert_eq!(literal("1.00000005960464477539062500001f"), Literal::Float(1.000_000_1));
}

#[test]
fn decimals_keep_their_scale_and_round_to_even() {
    let decimal = |mantissa, scale| Literal::Decimal { mantissa, scale };
    assert_eq!(literal("1.50m"), decimal(150, 2));
    assert_eq!(literal("0.00m"), decimal(0, 2));
    assert_eq!(literal("1.5e3m"), decimal(1500, 0));
    assert_eq!(literal("25e-29m"), decimal(2, 28));
    assert_eq!(literal("35e-29m"), decimal(4, 28));
    assert_eq!(literal("79228162514264337593543950335.4m"), decimal((1 << 96) - 1, 0));
}

#[test]
fn escapes_are_decoded() {
    assert_eq!(literal(r#""\e\x41\u0042\U0001F600""#), string("\u{1b}AB😀"));
    assert_eq!(literal(r#""\uD800""#), Literal::String(vec![0xD800]));
    assert_eq!(literal(r#"@"\n""x""""#), string("\\n\"x\""));
    assert_eq!(literal(r#""é"u8"#), Literal::Utf8(vec![0xC3, 0xA9]));
}

#[test]
fn raw_strings_lose_the_indentation_of_their_closing_quotes() {
    assert_eq!(literal("\"\"\"\r\n    a\r\n\r\n      \"b\"\r\n    \"\"\""), string("a\r\n\r\n  \"b\""));
    assert_eq!(lexed("$$\"\"\"\n  {a{{{b}}}\n   c\n  \"\"\"").literals, [string("{a{"), string("}\n c")]);
}

#[test]
fn identifiers_are_normalised() {
    assert_eq!(names("@class cl\\u0061ss größe a\u{200d}b class"), "class class größe ab");
}

#[test]
fn excluded_lines_are_not_read() {
    let text = "#define A\n#if !A || B\n\"\n#if A\nx\n#else\ny\n#endif\n#elif (GIVEN == true)\nz\n#else\nw\n#endif\nv";
    assert_eq!((names(text), lexed(text).diagnostics), ("z v".to_owned(), Vec::new()));
}

#[test]
fn file_directives_reach_the_caller() {
    let lexed = lexed("#!/usr/bin/env rclr\n#:property A = b\n#:include c.cs\n#:package D@1");
    let [FileDirective::Property { name, value, .. }, FileDirective::Include { path, .. }] = &lexed.file_directives[..]
    else {
        panic!("{:?}", lexed.file_directives)
    };
    assert_eq!([name, value, path], ["A", "b", "c.cs"]);
    assert_eq!(lexed.diagnostics[0].code, crate::Code::UNSUPPORTED);
}
