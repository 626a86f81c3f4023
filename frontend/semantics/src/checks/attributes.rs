//! Where an attribute may be put, and how often (§22.2.2), and the rules of the ones that the language knows.

use super::{Violation, first_violation};
use crate::{
    Attribute, AttributeValue, Compilation, Member, MethodId, MethodKind, RefKind, Symbol, SymbolFlags, TypeDefKind,
    TypeId, WellKnownType as Known,
};

/// The bits of `System.AttributeTargets`, lowest first.
const TARGETS: [&str; 15] = [
    "assembly",
    "module",
    "class",
    "struct",
    "enum",
    "constructor",
    "method",
    "property",
    "field",
    "event",
    "interface",
    "parameter",
    "delegate",
    "return value",
    "type parameter",
];

/// `MethodImplOptions.Synchronized`
const SYNCHRONIZED: i128 = 0x20;

/// The attributes by which metadata records what C# says in other ways, so that source may not use them.
const RESERVED: [(Known, u16); 12] = [
    (Known::ExtensionAttribute, 1112),
    (Known::ParamArrayAttribute, 674),
    (Known::ParamCollectionAttribute, 674),
    (Known::FixedBufferAttribute, 1716),
    (Known::DynamicAttribute, 1970),
    (Known::TupleElementNamesAttribute, 8138),
    (Known::IsReadOnlyAttribute, 8335),
    (Known::IsByRefLikeAttribute, 8335),
    (Known::IsUnmanagedAttribute, 8335),
    (Known::RequiresLocationAttribute, 8335),
    (Known::RequiredMemberAttribute, 9033),
    (Known::ScopedRefAttribute, 9065),
];

fn target_name(cx: &Compilation, symbol: Symbol) -> &'static str {
    match symbol {
        Symbol::Assembly => "assembly",
        Symbol::Module => "module",
        Symbol::Member(Member::Type(def)) => match cx.type_def(def).kind {
            TypeDefKind::Class | TypeDefKind::Extension => "class",
            TypeDefKind::Struct => "struct",
            TypeDefKind::Enum => "enum",
            TypeDefKind::Interface => "interface",
            TypeDefKind::Delegate => "delegate",
        },
        Symbol::Member(Member::Method(method)) => match cx.method(method).kind {
            MethodKind::Constructor | MethodKind::StaticConstructor => "constructor",
            _ => "method",
        },
        Symbol::Member(Member::Property(_)) => "property",
        Symbol::Member(Member::Field(_)) => "field",
        Symbol::Member(Member::Event(_)) => "event",
        Symbol::Param(_) => "parameter",
        Symbol::Return(_) => "return value",
        Symbol::TypeParam(_) => "type parameter",
    }
}

/// The targets that `class` allows, and whether it may be repeated. A class inherits its base's `[AttributeUsage]`.
fn usage(cx: &Compilation, class: TypeId) -> (Vec<&'static str>, bool) {
    let usage =
        cx.self_and_bases(class).find_map(|ty| cx.find_attribute(cx.def_of(ty)?, Known::AttributeUsageAttribute));
    let bits = usage.as_ref().and_then(|usage| usage.args.first()?.as_integer()).unwrap_or(-1);
    let allowed = TARGETS.into_iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, name)| name);
    (allowed.collect(), usage.as_ref().and_then(|usage| usage.named("AllowMultiple")?.as_bool()).unwrap_or(false))
}

pub(super) fn check_attributes(cx: &Compilation, symbol: Symbol) {
    let mut seen = Vec::new();
    for written in cx.attribute_uses(symbol) {
        let class = cx.attribute_class(&written);
        let Some(def) = cx.def_of(class) else { continue };
        let ((allowed, may_repeat), target, name) = (usage(cx, class), target_name(cx, symbol), cx.header(def).name);
        let others = if allowed.contains(&target) { String::new() } else { allowed.join(", ") };
        let reserved = RESERVED.iter().find(|&&(known, _)| cx.is_well_known(class, known)).map_or(0, |&(_, code)| code);
        let violation = first_violation! {
            cx.is_abstract(class) => 653, "`{name}` is abstract, so it cannot be used as an attribute";
            cx.type_contains(class, &mut |part| cx.is_type_param(part)) =>
                8968, "an attribute's type arguments cannot be type parameters";
            !allowed.contains(&target) => 592, "`{name}` cannot be put on this {target}; it is for: {others}";
            !may_repeat && seen.contains(&def) => 579, "`{name}` can be used only once here";
            reserved != 0 => reserved, "only the compiler may use `{name}`";
        };
        seen.push(def);
        let violation =
            violation.or_else(|| known_attribute_violation(cx, symbol, &cx.bind_attribute_use(&written, symbol)?));
        violation.into_iter().for_each(|(code, message)| cx.error(code, written.syntax.name.span, message));
    }
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && text.chars().all(|each| each.is_alphanumeric() || each == '_')
}

fn known_attribute_violation(cx: &Compilation, symbol: Symbol, attribute: &Attribute) -> Option<Violation> {
    let is = |known| cx.is_well_known(attribute.constructor.owner, known);
    let first = attribute.args.first();
    let number = first.and_then(AttributeValue::as_integer);
    let names_something = first.and_then(AttributeValue::as_text).is_some_and(|text| is_identifier(&text));
    let member = if let Symbol::Member(member) = symbol { Some(member) } else { None };
    let has = |flags| member.is_some_and(|member| cx.header(member).has(flags));
    let ty = member.and_then(Member::as_type).map(|def| cx.self_type(def));
    let is_plain_class = ty.is_some_and(|ty| !cx.is_attribute_class(ty));
    let method = member.and_then(Member::as_method);
    let is_event_accessor =
        method.is_some_and(|method| matches!(cx.method(method).kind, MethodKind::Adder | MethodKind::Remover));
    let builder = first.and_then(AttributeValue::as_type).and_then(|builder| cx.def_of(builder));
    let has_struct_receiver =
        |member| !cx.header(member).is_static() && cx.type_def(cx.owner(member)).kind != TypeDefKind::Class;
    let pack = attribute.named("Pack").and_then(AttributeValue::as_integer).unwrap_or(0);
    let violation = first_violation! {
        is(Known::AttributeUsageAttribute) && is_plain_class => 641, "`[AttributeUsage]` is only for attribute classes";
        is(Known::AttributeUsageAttribute) && number.is_some_and(|bits| bits & ((1 << TARGETS.len()) - 1) == 0) =>
            591, "these are no attribute targets";
        is(Known::ConditionalAttribute) && is_plain_class =>
            1689, "`[Conditional]` is only for methods and attribute classes";
        is(Known::IndexerNameAttribute) && (!has(SymbolFlags::INDEXER) || has(SymbolFlags::EXPLICIT_IMPLEMENTATION)) =>
            415, "`[IndexerName]` is only for an indexer that is not an explicit implementation";
        (is(Known::IndexerNameAttribute) || is(Known::ConditionalAttribute)) && !names_something =>
            633, "the argument must be an identifier";
        is(Known::DefaultMemberAttribute) && ty.is_some_and(|ty| cx.indexers(ty).next().is_some()) =>
            646, "the indexer is already the default member";
        is(Known::StructLayoutAttribute) && !matches!(number, Some(0 | 2 | 3)) => 591, "this is no `LayoutKind`";
        is(Known::StructLayoutAttribute) && !matches!(pack, 0 | 1 | 2 | 4 | 8 | 16 | 32 | 64 | 128) =>
            599, "`Pack` must be a power of two, up to 128";
        is(Known::FieldOffsetAttribute) && number.is_some_and(|offset| offset < 0) =>
            591, "an offset cannot be negative";
        is(Known::CollectionBuilderAttribute)
            && builder.is_none_or(|def| !cx.type_def(def).all_type_params.is_empty()) =>
            9185, "a collection builder must be a class or a struct that is not generic";
        is(Known::UnscopedRefAttribute) && member.is_some_and(|member| !has_struct_receiver(member)) =>
            9101, "`[UnscopedRef]` is only for the instance members of a struct or an interface";
        is(Known::ObsoleteAttribute) && is_event_accessor => 8423, "mark the event obsolete, not its accessor";
        is(Known::MethodImplAttribute) && number.is_some_and(|bits| bits & 3 != 0) => 591,
            "these are no `MethodImplOptions`";
        is(Known::MethodImplAttribute) && has(SymbolFlags::ASYNC) && number.is_some_and(|bits| bits & SYNCHRONIZED != 0)
            => 4015, "an async method cannot be synchronized";
        is(Known::OverloadResolutionPriorityAttribute) && has(SymbolFlags::OVERRIDE) =>
            9261, "an override has the priority of what it overrides";
    };
    violation.or_else(|| match method? {
        method if is(Known::ConditionalAttribute) => conditional_violation(cx, method),
        method if is(Known::ModuleInitializerAttribute) => module_initializer_violation(cx, method),
        _ => None,
    })
}

/// Calls to a conditional method may vanish, so nothing can depend on them.
fn conditional_violation(cx: &Compilation, method: MethodId) -> Option<Violation> {
    let (definition, signature) = (cx.method(method), cx.method_signature(method));
    let header = &definition.header;
    let is_local = definition.kind == MethodKind::LocalFunction;
    first_violation! {
        definition.kind.is_accessor() => 1667, "an accessor cannot be conditional";
        cx.type_def(cx.owner(method)).is_interface() && !is_local => 582, "an interface's method cannot be conditional";
        header.has(SymbolFlags::EXPLICIT_IMPLEMENTATION) || (definition.kind != MethodKind::Ordinary && !is_local) =>
            577, "only an ordinary method can be conditional";
        header.is_override() => 243, "an override cannot be conditional";
        !cx.is_void(signature.return_type) => 578, "a conditional method must return `void`";
        signature.params.iter().any(|param| param.ref_kind == RefKind::Out) =>
            685, "a conditional method cannot have `out` parameters";
        is_local && !header.is_static() => 8783, "a conditional local function must be static";
    }
}

fn module_initializer_violation(cx: &Compilation, method: MethodId) -> Option<Violation> {
    let (definition, signature, owner) = (cx.method(method), cx.method_signature(method), cx.owner(method));
    let is_plain = definition.header.is_static() && signature.params.is_empty() && cx.is_void(signature.return_type);
    first_violation! {
        definition.kind != MethodKind::Ordinary => 8813, "a module initializer must be an ordinary method";
        !cx.is_accessible(method, None, None) || !cx.is_type_accessible(cx.self_type(owner), None) =>
            8814, "a module initializer must be public or internal";
        !is_plain => 8815, "a module initializer must be static, take nothing and return `void`";
        !definition.type_params.is_empty() || !cx.type_def(owner).all_type_params.is_empty() =>
            8816, "a module initializer cannot be generic";
    }
}
