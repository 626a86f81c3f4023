//! What the assembler writes, the loader reads; and what is printed assembles again.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rclr_assembler::text::{assemble, list};
use rclr_assembler::{AssemblyBuilder, PdbBuilder};
use rclr_loader::pdb::Pdb;
use rclr_loader::schema::{NestedClassRow, TypeDefRow};
use rclr_loader::{Module, Opcode, Operand};

const SAMPLE: &str = include_str!("sample.il");

fn image(text: &str) -> Vec<u8> {
    assemble("sample.il", "sample", text).unwrap().0
}

fn listing(image: &[u8]) -> rclr_loader::Result<String> {
    Ok(list(&Module::parse(image)?, &|_, _| None)?.into_iter().map(|line| line.text + "\n").collect())
}

#[test]
fn a_listing_assembles_to_the_same_listing() {
    let first = listing(&image(SAMPLE)).unwrap();
    assert!(first.contains(".field public static literal string Greeting = \"tab\\té\""), "{first}");
    assert!(first.contains("= bytearray (02 03 05)"), "{first}");
    assert_eq!(listing(&image(&first)).unwrap(), first);
}

#[test]
fn any_line_ending_gives_the_same_assembly() {
    let assembled = |ending| assemble("sample.il", "sample", &SAMPLE.replace('\n', ending)).unwrap();
    assert!(["\r\n", "\r"].into_iter().all(|ending| assembled(ending) == assembled("\n")));
}

#[test]
fn types_and_their_members_are_found_by_name() {
    let image = image(SAMPLE);
    let module = Module::parse(&image).unwrap();
    let generic = module.find_type("Shapes", "Box`1").unwrap();
    let fields: Vec<_> = module.fields(generic).map(|field| module.member_name(field)).collect();
    assert_eq!(fields, ["value", "Greeting", "Half", "Table"]);
    assert_eq!(module.layout_of(module.find_nested_type(generic, "Bytes").unwrap()).unwrap().size, 3);
    assert_eq!(module.find_type("Shapes", "Box"), None);
    assert_eq!(module.owner(module.entry_point().unwrap()), module.find_type("", "Program").unwrap());
    assert_eq!(module.namespaces().into_iter().map(|(name, _)| name).collect::<Vec<_>>(), ["", "Shapes"]);
}

#[test]
fn a_search_tells_a_name_from_those_that_start_alike() {
    let fields: String = ["A", "Ab", "Abc", "Abcdefghij"].map(|name| format!(".field int32 {name} ")).concat();
    let image = image(&format!(".class N.A {{ {fields} }} .class N.Ab {{ }} .class N.B {{ }} .class No.A {{ }}"));
    let module = Module::parse(&image).unwrap();
    let index = module.index_names(module.fields(module.find_type("N", "A").unwrap()));
    let rows = |name| module.rows_named(&index, name).map(|field| field.row()).collect::<Vec<_>>();
    assert_eq!(["A", "Ab", "Abc", "Abcdefghij"].map(rows), [[1], [2], [3], [4]]);
    assert!(["", "Abcd", "b"].into_iter().all(|name| rows(name).is_empty()));

    let (_, types) = module.namespaces().into_iter().find(|(name, _)| *name == "N").unwrap();
    let found: Vec<_> = module.types_with_prefix(&types, "A").filter_map(|ty| module.type_name(ty)).collect();
    assert_eq!(found, [("N", "A"), ("N", "Ab")]);
}

#[test]
fn a_branch_that_grows_pushes_another_out_of_reach() {
    let (near, far) = ("nop ".repeat(125), "nop ".repeat(3));
    let image = image(&format!(".method void M() {{ .entrypoint br Near br Far {near} Near: {far} Far: ret }}"));
    let listed = listing(&image).unwrap();
    assert!(!listed.contains("br.s"), "{listed}");
    assert!(listed.contains("IL_0087\n") && listed.contains("IL_008a\n"), "{listed}");
}

#[test]
fn the_pdb_knows_lines_and_locals() {
    let (image, pdb) = assemble("dir/sample.il", "sample", SAMPLE).unwrap();
    let (main, pdb) = (Module::parse(&image).unwrap().entry_point().unwrap(), Pdb::parse(&pdb).unwrap());
    let (document, position) = pdb.locate(main, 0).unwrap();
    assert_eq!(pdb.document_name(document).unwrap(), "dir/sample.il");
    assert!(SAMPLE.lines().nth(position.line as usize - 1).unwrap().contains("ldc.r8"));
    assert_eq!(pdb.locals(main).iter().map(|local| local.name).collect::<Vec<_>>(), ["turns", "callback"]);
}

#[test]
fn a_branch_is_short_only_where_it_reaches() {
    for (distance, opcode, end) in [(127, Opcode::BrS, 2), (128, Opcode::Br, 5)] {
        let image = image(&format!(".method void M() {{ .entrypoint br Far {} Far: ret }}", "nop ".repeat(distance)));
        let module = Module::parse(&image).unwrap();
        let body = module.method_body(module.entry_point().unwrap()).unwrap().unwrap();
        let branch = body.instructions().next().unwrap().unwrap();
        assert_eq!((branch.opcode, branch.operand), (opcode, Operand::Target(end + distance as u32)));
    }
}

#[test]
fn mistakes_are_reported_where_they_are() {
    let cases = [
        (".method void M() { ldc.i4.9 }", "ldc.i4.9"),
        (".method void M() { br Nowhere }", "Nowhere"),
        (".method void M() { ldloc missing }", "missing"),
        (".method void M() { call void N() }", "N"),
        (".class C extends Missing {}", "Missing"),
        (".class C { .field int32 f .field int32 f }", "f"),
    ];
    for (text, culprit) in cases {
        assert_eq!(&text[assemble("a.il", "a", text).unwrap_err().place], culprit);
    }
}

#[test]
fn every_truncated_image_is_refused() {
    let image = image(SAMPLE);
    assert!((0..image.len()).all(|length| Module::parse(&image[..length]).is_err()));
}

#[test]
fn a_type_that_is_also_inside_itself_is_refused() {
    let mut assembly = AssemblyBuilder::new("cycle", [0; 4]);
    let [outer, nested] = ["A", "B"].map(|name| assembly.metadata.add(TypeDefRow { name, ..TypeDefRow::default() }));
    for enclosing in [outer, nested] {
        assembly.metadata.add(NestedClassRow { nested, enclosing });
    }
    let error = Module::parse(&assembly.finish(PdbBuilder::default()).0).unwrap_err();
    assert!(error.to_string().contains("two places"), "{error}");
}

#[test]
fn an_overlong_document_name_is_left_out() {
    let (_, pdb) = assemble(&"a".repeat(1 << 20), "sample", SAMPLE).unwrap();
    assert_eq!(Pdb::parse(&pdb).unwrap().document_names().count(), 0);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(335), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_image_lists_or_gives_an_error(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6)) {
        let mut image = image(SAMPLE);
        for (place, byte) in changes {
            *place.get_mut(&mut image) = byte;
        }
        if let Err(error) = listing(&image) {
            prop_assert!(error.to_string().starts_with("it is"));
        }
    }

    #[test]
    fn mangled_text_gives_an_error_or_a_valid_image(swaps in prop::collection::vec(any::<[prop::sample::Index; 2]>(), 1..3)) {
        let mut words: Vec<_> = SAMPLE.split(' ').collect();
        let count = words.len();
        swaps.iter().for_each(|[a, b]| words.swap(a.index(count), b.index(count)));
        let text = words.join(" ");
        match assemble("sample.il", "sample", &text) {
            Ok((image, _)) => prop_assert!(Module::parse(&image).is_ok()),
            Err(error) => prop_assert!(text.get(error.place).is_some()),
        }
    }
}
