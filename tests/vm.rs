//! The VM through its own interface: what the analysis makes of IL, and what it refuses.

use rclr_vm::analysis::{Body, Exit, Op};
use rclr_vm::types::LoadResult;
use rclr_vm::{Config, Fault, Image, Vm};

fn new_vm() -> &'static Vm {
    Vm::new(Config::new(rclr_corlib_image::IMAGE, rclr_corlib::LIBRARY)).unwrap()
}

/// Analyses `static int Test<T>(T value)` with this body, for `T` as `int`.
fn analyse(code: &str) -> LoadResult<&'static Body> {
    let text = format!(
        ".assembly extern mscorlib {{}} .assembly Test {{}}
         .class C extends [mscorlib]System.Object {{ .method static int32 Test<T>(!!T item) {{ {code} }} }}"
    );
    let (bytes, _) = rclr_assembler::text::assemble("test.il", "Test", &text).unwrap();
    let vm = new_vm();
    let class = vm.load(Image { bytes, ..Image::default() }).unwrap().find_type("", "C")?;
    class.methods().next().unwrap().instantiate(&[vm.primitive(rclr_loader::Primitive::I4)])?.body()
}

fn operations(body: &Body) -> impl Iterator<Item = Op> {
    body.blocks.iter().flat_map(|block| &block.instructions).map(|instruction| instruction.op)
}

#[test]
fn bad_il_is_refused_with_its_offset_and_the_reason() {
    let cases = [
        ("ldc.i4.1 add ret", 1, "2 values are needed, but the stack holds 1"),
        ("ldc.i4.1 ldc.r8 2 add ret", 10, "System.Int32 and System.Double do not go together"),
        ("ldc.r4 1 ret", 5, "System.Int32 is needed, but the stack holds System.Single"),
        ("ldc.i4.1 ldc.i4.2 ret", 2, "ret needs 1 values on the stack, but finds 2"),
        ("ldc.i4.1 throw", 1, "System.Object is needed, but the stack holds System.Int32"),
        ("ldc.i4.1", 0, "control runs off the end of the method"),
        ("endfinally", 0, "endfinally is not allowed in this region"),
        ("L: ldc.i4.1 br.s L", 1, "the stack holds 1 values, but 0 on another path to IL_0000"),
    ];
    for (code, offset, reason) in cases {
        let error = analyse(code).expect_err(code);
        assert_eq!(error.fault, Fault::InvalidProgram, "{code}");
        assert_eq!(error.invalid_il.as_ref(), Some(&(offset, reason.to_owned())), "{code}");
    }
}

#[test]
fn a_value_that_is_boxed_only_to_be_unboxed_gets_no_box() {
    let body = analyse("ldarg.0 box !!T unbox.any int32 ret").unwrap();
    assert!(matches!(operations(body).collect::<Vec<_>>()[..], [Op::Load(_)]));
}

#[test]
fn a_branch_that_the_instantiation_rules_out_is_never_visited() {
    let body =
        analyse("ldarg.0 box !!T brtrue.s L call int32 [mscorlib]System.Absent::Get() ret L: ldc.i4.1 ret").unwrap();
    assert!(body.blocks.iter().any(|block| matches!(block.exit, Exit::Unreachable)));
    assert!(!body.blocks.iter().any(|block| matches!(block.exit, Exit::Fail(_))));
}

#[test]
fn a_missing_type_fails_only_the_block_that_names_it() {
    let body = analyse("ldarg.0 brtrue.s L call int32 [mscorlib]System.Absent::Get() ret L: ldc.i4.1 ret").unwrap();
    let exits = || body.blocks.iter().map(|block| &block.exit);
    assert!(exits().any(|exit| matches!(exit, Exit::Fail(error) if error.fault == Fault::NotInLibrary)));
    assert!(exits().any(|exit| matches!(exit, Exit::Return)));
}

/// This checks the compiler that built the class library as much as it checks the analysis.
#[test]
fn every_plain_method_of_the_class_library_is_valid_and_names_nothing_missing() {
    let types = new_vm().corlib().types().map(Result::unwrap).filter(|ty| !ty.is_open);
    let mut problems = Vec::new();
    for method in types.flat_map(|ty| ty.methods()).filter(|method| method.has_il && !method.is_generic()) {
        match method.body() {
            Ok(body) => problems.extend(body.blocks.iter().filter_map(|block| match &block.exit {
                Exit::Fail(error) => Some(format!("{method}: {error}")),
                _ => None,
            })),
            Err(error) => problems.push(error.to_string()),
        }
    }
    assert_eq!(problems, Vec::<String>::new());
}
