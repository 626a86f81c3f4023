//! The queries on symbols, asked of small programs that bring their own core library.

use std::rc::Rc;

use rclr_loader::MethodFlags;
use rclr_syntax::{Name, ParseOptions, SourceMap, parse};

use crate::{Compilation, Constant, Options, TypeId};

const CORE: &str = "
namespace System {
    public class Object { }
    public class String { }
    public abstract class ValueType { }
    public abstract class Enum : ValueType { }
    public abstract class Array { }
    public struct Void { }
    public struct Boolean { }
    public struct Int32 { private int value; }
    public struct Nullable<T> where T : struct { T value; }
    public struct ValueTuple<A> { public A Item1; }
    public struct ValueTuple<A, B> { public A Item1; public B Item2; }
    public struct ValueTuple<A, B, C, D, E, F, G, R> { public A Item1; public G Item7; public R Rest; }
}";

fn declare(program: &str) -> Compilation {
    let mut sources = SourceMap::new();
    let files = [sources.add("core.cs", CORE), sources.add("program.cs", program)];
    let units = files.map(|file| parse(&sources, file, &ParseOptions::default()).0);
    let cx = Compilation::new(Options::default(), Rc::new(sources), units.into(), Vec::new());
    cx.declare_all();
    cx.check_declarations();
    assert!(!cx.has_errors(), "{:?}", cx.take_diagnostics());
    cx
}

fn class(cx: &Compilation, name: &str) -> TypeId {
    cx.self_type(cx.find_library_type("", name, 0).unwrap())
}

/// The type of a field of the class `C`.
fn field(cx: &Compilation, name: &str) -> TypeId {
    cx.field_type(cx.field_named(class(cx, "C"), name).unwrap())
}

#[test]
fn a_type_is_displayed_as_it_is_written() {
    for written in ["int[][,]", "int?[]", "(int a, string)", "G<int>.N<G<string>>", "int**", "delegate*<ref int, void>"]
    {
        let cx = declare(&format!("class G<T> {{ public class N<U> {{ }} }} unsafe class C {{ {written} f; }}"));
        assert_eq!(cx.display(field(&cx, "f")), written);
    }
}

#[test]
fn tuple_names_and_dynamic_do_not_affect_identity() {
    let cx = declare("class C { (int a, dynamic b)[] named; (int, object)[] plain; (object, int)[] other; }");
    let [named, plain, other] = ["named", "plain", "other"].map(|name| field(&cx, name));
    assert_ne!(named, plain);
    assert!(cx.is_identical(named, plain) && !cx.is_identical(named, other));
}

#[test]
fn the_ninth_element_of_a_tuple_is_the_second_of_its_rest() {
    let cx = declare("class C { (int, int, int, int, int, int, int, int, string last) f; }");
    let tuple = field(&cx, "f");
    assert_eq!(cx.tuple_element_index(tuple, Name::new("last")), Some(8));
    assert_eq!(cx.tuple_element_index(tuple, Name::new("Item10")), None);
    let path = cx.tuple_element_path(tuple, 8).unwrap();
    assert_eq!(path.iter().map(|step| cx.header(step.def).name.as_str()).collect::<Vec<_>>(), ["Rest", "Item2"]);
    assert_eq!(cx.field_type(path[1]), cx.string());
}

#[test]
fn type_arguments_reach_inherited_interfaces_and_nested_types() {
    let cx = declare("interface I<T> { } class B<T> : I<T[]> { public class N { } } class C : B<int> { N f; }");
    assert_eq!(cx.display_list(&cx.all_interfaces(class(&cx, "C"))), "I<int[]>");
    assert_eq!(cx.display(field(&cx, "f")), "B<int>.N");
}

#[test]
fn a_protected_member_is_reached_only_through_the_heir_that_asks() {
    let cx = declare("class A { protected int f; } class B : A { } class C : A { }");
    let [a, b, c] = ["A", "B", "C"].map(|name| class(&cx, name));
    let member = cx.field_named(a, "f").unwrap().def;
    assert_eq!([a, b, c].map(|through| cx.is_accessible(member, cx.def_of(b), Some(through))), [false, true, false]);
    assert!(!cx.is_accessible(member, None, None));
}

#[test]
fn a_struct_is_unmanaged_if_its_fields_are_with_its_type_arguments() {
    let cx = declare("struct S<T> { T value; static string shared; } class C { S<S<int>> numbers; S<string> text; }");
    assert!(cx.is_unmanaged(field(&cx, "numbers")));
    assert!(!cx.is_unmanaged(field(&cx, "text")));
}

#[test]
fn constants_may_refer_to_those_declared_later() {
    let cx =
        declare("class C { const int X = (int)E.B * 2; } enum E { A = D.Y, B } class D { public const int Y = 20; }");
    assert_eq!(cx.constant_value(cx.field_named(class(&cx, "C"), "X").unwrap().def), Some(Constant::I32(42)));
}

#[test]
fn an_inherited_method_becomes_virtual_when_it_implements_an_interface() {
    let cx =
        declare("interface I { void M(); } class B { public void M() { } public void N() { } } class C : B, I { }");
    let flags = |name| cx.method_flags(cx.methods_named(class(&cx, "B"), name).next().unwrap().def);
    assert!(flags("M").contains(MethodFlags::VIRTUAL | MethodFlags::FINAL | MethodFlags::NEW_SLOT));
    assert!(!flags("N").contains(MethodFlags::VIRTUAL));
}
