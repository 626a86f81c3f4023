//! The words for each flag, shared by the printer and the parser.

use rclr_loader::{CallingConvention, Opcode, Primitive, SemanticsFlags};

/// A phrase stands for these `bits` within this `mask`. Where two mean the same, the first is printed.
pub(super) struct Keyword {
    pub phrase: &'static str,
    pub mask: u32,
    pub bits: u32,
}

const fn flag(phrase: &'static str, bits: u32) -> Keyword {
    Keyword { phrase, mask: bits, bits }
}

const fn choice(phrase: &'static str, mask: u32, bits: u32) -> Keyword {
    Keyword { phrase, mask, bits }
}

/// Accepted, but without effect.
const fn ignored(phrase: &'static str) -> Keyword {
    flag(phrase, 0)
}

pub(super) const TYPE: &[Keyword] = &[
    flag("interface", 0x20),
    choice("private", 7, 0),
    choice("public", 7, 1),
    choice("nested public", 7, 2),
    choice("nested private", 7, 3),
    choice("nested family", 7, 4),
    choice("nested assembly", 7, 5),
    choice("nested famandassem", 7, 6),
    choice("nested famorassem", 7, 7),
    flag("abstract", 0x80),
    choice("auto", 0x18, 0),
    choice("sequential", 0x18, 0x8),
    choice("explicit", 0x18, 0x10),
    choice("ansi", 0x3_0000, 0),
    choice("unicode", 0x3_0000, 0x1_0000),
    choice("autochar", 0x3_0000, 0x2_0000),
    flag("import", 0x1000),
    flag("serializable", 0x2000),
    flag("sealed", 0x100),
    flag("beforefieldinit", 0x10_0000),
    flag("specialname", 0x400),
    flag("rtspecialname", 0x800),
];

pub(super) const ACCESS: &[Keyword] = &[
    choice("privatescope", 7, 0),
    choice("compilercontrolled", 7, 0),
    choice("private", 7, 1),
    choice("famandassem", 7, 2),
    choice("assembly", 7, 3),
    choice("family", 7, 4),
    choice("famorassem", 7, 5),
    choice("public", 7, 6),
];

pub(super) const FIELD: &[Keyword] = &[
    flag("static", 0x10),
    flag("initonly", 0x20),
    flag("literal", 0x40),
    flag("notserialized", 0x80),
    flag("specialname", 0x200),
    flag("rtspecialname", 0x400),
];

pub(super) const METHOD: &[Keyword] = &[
    flag("hidebysig", 0x80),
    flag("newslot", 0x100),
    flag("specialname", 0x800),
    flag("rtspecialname", 0x1000),
    flag("abstract", 0x400),
    flag("strict", 0x200),
    flag("virtual", 0x40),
    flag("final", 0x20),
    flag("static", 0x10),
    ignored("reqsecobj"),
    ignored("unmanagedexp"),
];

pub(super) const METHOD_IMPL: &[Keyword] = &[
    choice("cil", 3, 0),
    choice("il", 3, 0),
    choice("native", 3, 1),
    choice("runtime", 3, 3),
    choice("managed", 4, 0),
    choice("unmanaged", 4, 4),
    flag("noinlining", 0x8),
    flag("forwardref", 0x10),
    flag("synchronized", 0x20),
    flag("nooptimization", 0x40),
    flag("preservesig", 0x80),
    flag("aggressiveinlining", 0x100),
    flag("aggressiveoptimization", 0x200),
    flag("internalcall", 0x1000),
];

pub(super) const PARAM: &[Keyword] = &[flag("[ in ]", 0x1), flag("[ out ]", 0x2), flag("[ opt ]", 0x10)];

pub(super) const GENERIC_PARAM: &[Keyword] = &[
    flag("+", 0x1),
    flag("-", 0x2),
    flag("class", 0x4),
    flag("valuetype", 0x8),
    flag("byreflike", 0x20),
    flag(".ctor", 0x10),
];

pub(super) const ACCESSORS: [(&str, SemanticsFlags); 6] = [
    (".get", SemanticsFlags::GETTER),
    (".set", SemanticsFlags::SETTER),
    (".addon", SemanticsFlags::ADD),
    (".removeon", SemanticsFlags::REMOVE),
    (".fire", SemanticsFlags::FIRE),
    (".other", SemanticsFlags::OTHER),
];

/// Longer phrases come first, so that they are tried first.
pub(super) const CONVENTIONS: [(&str, CallingConvention); 6] = [
    ("vararg", CallingConvention::VarArg),
    ("unmanaged cdecl", CallingConvention::Cdecl),
    ("unmanaged stdcall", CallingConvention::Stdcall),
    ("unmanaged thiscall", CallingConvention::Thiscall),
    ("unmanaged fastcall", CallingConvention::Fastcall),
    ("unmanaged", CallingConvention::Unmanaged),
];

pub(super) const PRIMITIVE_SYNONYMS: [(&str, Primitive); 10] = [
    ("unsigned int8", Primitive::U1),
    ("unsigned int16", Primitive::U2),
    ("unsigned int32", Primitive::U4),
    ("unsigned int64", Primitive::U8),
    ("native unsigned int", Primitive::U),
    ("wchar", Primitive::Char),
    ("refany", Primitive::TypedByRef),
    ("float", Primitive::R4),
    ("int", Primitive::I4),
    ("uint", Primitive::U4),
];

/// The native types (II.23.4) that take one byte. Any other is written as its bytes, in braces.
pub(super) const NATIVE_TYPES: [(&str, u8); 16] = [
    ("bool", 0x02),
    ("int8", 0x03),
    ("unsigned int8", 0x04),
    ("int16", 0x05),
    ("unsigned int16", 0x06),
    ("int32", 0x07),
    ("unsigned int32", 0x08),
    ("int64", 0x09),
    ("unsigned int64", 0x0A),
    ("float32", 0x0B),
    ("float64", 0x0C),
    ("lpstr", 0x14),
    ("lpwstr", 0x15),
    ("int", 0x1F),
    ("unsigned int", 0x20),
    ("method", 0x26),
];

pub(super) const OPCODE_SYNONYMS: [(&str, Opcode); 12] = [
    ("brnull", Opcode::Brfalse),
    ("brnull.s", Opcode::BrfalseS),
    ("brzero", Opcode::Brfalse),
    ("brzero.s", Opcode::BrfalseS),
    ("brinst", Opcode::Brtrue),
    ("brinst.s", Opcode::BrtrueS),
    ("endfault", Opcode::Endfinally),
    ("ldc.i4.M1", Opcode::LdcI4M1),
    ("ldind.u8", Opcode::LdindI8),
    ("ldelem.u8", Opcode::LdelemI8),
    ("ldelem.any", Opcode::Ldelem),
    ("stelem.any", Opcode::Stelem),
];

/// The words that describe a value, each followed by a space.
pub(super) fn describe(keywords: &[Keyword], value: u32) -> String {
    let mut described = 0;
    let mut words = String::new();
    for keyword in keywords.iter().filter(|each| value & each.mask == each.bits) {
        if keyword.mask & !described != 0 {
            described |= keyword.mask;
            words += &keyword.phrase.replace("[ ", "[").replace(" ]", "]");
            words.push(' ');
        }
    }
    words
}

/// Whether a name must be quoted to keep it from being read as a keyword.
pub(super) fn is_reserved(name: &str) -> bool {
    const OTHERS: &str = "at bytearray catch default enum extends false fault field filter finally float handler \
        implements init instance int marshal method modopt modreq nullref pinned pinvokeimpl refany to true uint \
        unsigned value vararg wchar with";
    let tables = [TYPE, ACCESS, FIELD, METHOD, METHOD_IMPL, PARAM, GENERIC_PARAM];
    let phrases = tables.iter().flat_map(|table| table.iter().map(|keyword| keyword.phrase)).chain([OTHERS]);
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && (phrases.flat_map(str::split_whitespace).any(|word| word == name)
            || Primitive::ALL.iter().any(|primitive| primitive.il_name() == name)
            || Opcode::ALL.iter().any(|opcode| opcode.name() == name))
}
