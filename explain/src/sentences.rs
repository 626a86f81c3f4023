//! One plain sentence for each instruction, about the very values that it met.
//!
//! In a template, `{0}`, `{1}` and `{2}` are the values popped, the deepest first; `{*}` is all of them; `{r}` is the
//! value pushed; and `{s}` is the operand.

use rclr_loader::{Flow, Opcode};

/// The templates for an instruction in its general form: if it goes straight on, and if it jumps.
pub fn templates(opcode: Opcode, subject: &str, has_result: bool) -> [String; 2] {
    let [straight, jumping] = match opcode.flow() {
        Flow::ConditionalBranch => branch(opcode),
        Flow::Call => [(); 2].map(|()| call(opcode, has_result)),
        _ => [(); 2].map(|()| arithmetic(opcode).or_else(|| family(opcode)).unwrap_or_else(|| single(opcode).into())),
    };
    // A subject such as a string literal must not be taken for a placeholder.
    [straight, jumping].map(|template| template.replace("{s}", &subject.replace('{', "{{")))
}

pub fn fill(template: &str, popped: &[&str], pushed: Option<&str>) -> String {
    let mut sentence = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('{') {
        sentence += before;
        let (value, length) = match after.as_bytes() {
            [b'r', b'}', ..] => (pushed.unwrap_or_default().into(), 2),
            [b'*', b'}', ..] => (if popped.is_empty() { "nothing".into() } else { listed(popped) }, 2),
            [digit @ b'0'..=b'2', b'}', ..] => {
                (popped.get(usize::from(digit - b'0')).copied().unwrap_or_default().into(), 2)
            }
            _ => ("{".into(), 1),
        };
        sentence += &value;
        rest = &after[length..];
    }
    sentence + rest
}

fn listed(values: &[&str]) -> String {
    match values {
        [all @ .., last] if !all.is_empty() => format!("{} and {last}", all.join(", ")),
        _ => values.concat(),
    }
}

fn branch(opcode: Opcode) -> [String; 2] {
    let (holds, fails) = match opcode.name().trim_end_matches(".un") {
        "switch" => {
            return [
                "pops {0}, which has no entry in the table, so goes straight on",
                "pops {0} and jumps to that entry of the table",
            ]
            .map(String::from);
        }
        "brtrue" => {
            return [
                "pops {0}, which is false, zero or null, so goes straight on",
                "pops {0}, which is not false, zero or null, so jumps to {s}",
            ]
            .map(String::from);
        }
        "brfalse" => {
            return [
                "pops {0}, which is not false, zero or null, so goes straight on",
                "pops {0}, which is false, zero or null, so jumps to {s}",
            ]
            .map(String::from);
        }
        "beq" => ("equals", "differs from"),
        "bne" => ("differs from", "equals"),
        "blt" => ("is less than", "is not less than"),
        "ble" => ("is at most", "is more than"),
        "bgt" => ("is more than", "is not more than"),
        _ => ("is at least", "is less than"),
    };
    let how =
        if opcode.name().ends_with(".un") && opcode != Opcode::BneUn { " (unsigned, or with NaN passing)" } else { "" };
    [
        format!("pops {{*}}; {{0}} {fails} {{1}}{how}, so goes straight on"),
        format!("pops {{*}}; {{0}} {holds} {{1}}{how}, so jumps to {{s}}"),
    ]
}

fn call(opcode: Opcode, has_result: bool) -> String {
    let action = match opcode {
        Opcode::Newobj => return "pops {*}, runs the constructor {s} on something new, pushes {r}".into(),
        Opcode::Callvirt => "calls {s} on the first, as its own type defines it",
        Opcode::Calli => "calls the method that the last points to",
        _ => "calls {s}",
    };
    format!("pops {{*}}, {action}{}", if has_result { ", pushes the result {r}" } else { "" })
}

fn arithmetic(opcode: Opcode) -> Option<String> {
    let name = opcode.name();
    let result = match name.split('.').next()? {
        "add" => "their sum {r}",
        "sub" => "their difference {r}",
        "mul" => "their product {r}",
        "div" => "their quotient {r}",
        "rem" => "the remainder of their division, {r}",
        "and" => "the bits that are set in both, {r}",
        "or" => "the bits that are set in either, {r}",
        "xor" => "the bits that are set in just one, {r}",
        "shl" => "the first shifted left by the second, {r}",
        "shr" => "the first shifted right by the second, {r}",
        "ceq" => "whether they are equal: {r}",
        "cgt" => "whether the first is the greater: {r}",
        "clt" => "whether the first is the lesser: {r}",
        _ => return None,
    };
    let check = if name.contains(".ovf") { ", checks for overflow" } else { "" };
    Some(format!("pops {{*}}{}{check}, pushes {result}", if name.ends_with(".un") { " as unsigned" } else { "" }))
}

/// The instructions that come in one form for each type.
fn family(opcode: Opcode) -> Option<String> {
    let mut parts = opcode.name().split('.');
    Some(match parts.next()? {
        "ldc" => "pushes the constant {r}".into(),
        "ldind" | "ldobj" => "pops {0}, pushes the value that is there, {r}".into(),
        "stind" | "stobj" => "pops {*}, and stores {1} where {0} points".into(),
        "ldelem" => "pops the array {0} and the index {1}, pushes that element, {r}".into(),
        "stelem" => "pops the array {0}, the index {1} and {2}, and stores it in that element".into(),
        "conv" => {
            let target = match parts.find(|part| *part != "ovf")? {
                "i1" => "an sbyte",
                "u1" => "a byte",
                "i2" => "a short",
                "u2" => "a ushort or char",
                "i4" => "an int",
                "u4" => "a uint",
                "i8" => "a long",
                "u8" => "a ulong",
                "i" => "an nint",
                "u" => "an nuint or pointer",
                "r4" => "a float",
                _ => "a double",
            };
            let check = if opcode.name().contains(".ovf") { ", checks that it fits" } else { "" };
            format!(
                "pops {{0}}{}{check}, pushes it as {target}, {{r}}",
                if opcode.name().ends_with(".un") { " as unsigned" } else { "" }
            )
        }
        _ => return None,
    })
}

fn single(opcode: Opcode) -> &'static str {
    use Opcode::*;
    match opcode {
        Nop => "does nothing",
        Break => "would stop in a debugger, and otherwise does nothing",
        Ldarg => "pushes the argument {s}, which is {r}",
        Ldloc => "pushes the local {s}, which is {r}",
        Ldarga | Ldloca => "pushes the address of {s}",
        Starg | Stloc => "pops {0} and stores it in {s}",
        Ldnull => "pushes null",
        Ldstr => "pushes the string {r}",
        Dup => "pushes a second copy of {r}",
        Pop => "pops {0} and throws it away",
        Neg => "pops {0}, pushes its negative {r}",
        Not => "pops {0}, pushes it with every bit flipped, {r}",
        Ckfinite => "checks that {r} is neither infinite nor NaN",
        Br => "jumps to {s}",
        Jmp => "hands its own arguments over to {s}",
        Ret => "returns {*} to the caller",
        Leave => "leaves the protected block for {s}, running each finally on the way",
        Endfinally => "ends the handler, and carries on with whatever it interrupted",
        Endfilter => "pops {0}, which says whether this handler takes the exception",
        Throw => "pops {0} and throws it",
        Rethrow => "throws the caught exception again",
        Ldfld => "pops {0}, pushes its field {s}, which is {r}",
        Ldflda => "pops {0}, pushes the address of its field {s}",
        Stfld => "pops {*}, and stores {1} in the field {s}",
        Ldsfld => "pushes the static field {s}, which is {r}",
        Ldsflda => "pushes the address of the static field {s}",
        Stsfld => "pops {0} and stores it in the static field {s}",
        Newarr => "pops the length {0}, pushes a new array, {r}",
        Ldlen => "pops the array {0}, pushes its length {r}",
        Ldelema => "pops the array {0} and the index {1}, pushes the address of that element",
        Box => "pops {0}, pushes a reference to it as an object, {r}; a value is copied to the heap for that",
        Unbox => "pops {0}, pushes the address of the {s} inside it",
        UnboxAny => "pops {0}, checks its type, pushes it as {s}: {r}",
        Castclass => "checks that {0} is of the type {s}",
        Isinst => "pops {0}, pushes it back if it is of the type {s} and otherwise null: {r}",
        Initobj => "pops {0}, and sets the {s} there to all zeros",
        Cpobj => "pops {*}, and copies the {s} at the second to the first",
        Cpblk => "pops {*}, and copies {2} bytes from the second address to the first",
        Initblk => "pops {*}, and fills {2} bytes at the address with {1}",
        Localloc => "pops {0}, pushes the address of that many new bytes in this frame",
        Sizeof => "pushes the size of {s} in bytes, {r}",
        Ldtoken => "pushes the runtime's handle for {s}",
        Ldftn => "pushes the address of the method {s}",
        Ldvirtftn => "pops {0}, pushes the address of its own version of {s}",
        Mkrefany => "pops {0}, pushes it paired with the type {s}",
        Refanyval => "pops a typed reference, checks that its type is {s}, pushes its address",
        Refanytype => "pops a typed reference, pushes the handle of its type",
        Arglist => "pushes a handle to the method's variable arguments",
        Constrained => "makes the next call suit {s}, boxing only if it must",
        Readonly => "promises that nothing will be stored through the next address",
        Tail => "lets the next call take this frame's place",
        Unaligned => "warns that the next address may not be aligned",
        Volatile => "makes the next access visible to other threads, in order",
        No => "allows the next instruction to skip a check",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use rclr_loader::{Instruction, Operand};

    use super::*;

    #[test]
    fn every_opcode_has_a_sentence() {
        for &opcode in Opcode::ALL {
            let general = Instruction { offset: 0, end: 0, opcode, operand: Operand::None }.expanded().opcode;
            for template in templates(general, "x", true) {
                let sentence = fill(&template, &["1", "2", "3"], Some("4"));
                assert!(sentence.contains(' ') && !sentence.contains('{'), "{}: {sentence:?}", opcode.name());
            }
        }
    }

    #[test]
    fn a_sentence_names_the_values() {
        assert_eq!(
            fill(&templates(Opcode::Add, "", true)[0], &["5", "6"], Some("11")),
            "pops 5 and 6, pushes their sum 11"
        );
        assert_eq!(
            fill(&templates(Opcode::Stloc, "{0}", false)[0], &["\"{r}\""], None),
            "pops \"{r}\" and stores it in {0}"
        );
    }
}
