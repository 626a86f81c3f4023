//! Finding a type by a name such as ``System.Collections.Generic.List`1[[Outer+Inner, MyProgram]][]``.

use rclr_vm::types::Generics;
use rclr_vm::{Assembly, Ty};

const MAX_DEPTH: u32 = 64;

/// A name that gives no assembly is sought in `home`, and then in the corlib.
pub fn find(home: Assembly, name: &str) -> Option<Ty> {
    qualified(home, name, 0)
}

fn qualified(home: Assembly, text: &str, depth: u32) -> Option<Ty> {
    let parts = split_outside_brackets(text);
    let assembly = parts.get(1).map_or(Some(home), |name| home.vm.assembly_named(name.trim()).ok())?;
    let name = parts.first().filter(|_| depth < MAX_DEPTH)?.trim();
    let (name, mut suffixes) = name.split_at(name.find(['[', '*', '&']).unwrap_or(name.len()));
    let mut ty = named(assembly, name).or_else(|| named(home.vm.corlib(), name))?;
    while let Some(first) = suffixes.chars().next() {
        let length = if first == '[' { closing_bracket(suffixes)? + 1 } else { first.len_utf8() };
        ty = match &suffixes[..length] {
            "*" => ty.pointer(),
            "&" => ty.by_ref(),
            "[]" => ty.vector(),
            brackets => bracketed(home, ty, brackets.strip_prefix('[')?.strip_suffix(']')?, depth)?,
        };
        suffixes = &suffixes[length..];
    }
    Some(ty)
}

/// Applies an array's dimensions, or a generic type's arguments.
fn bracketed(home: Assembly, ty: Ty, inside: &str, depth: u32) -> Option<Ty> {
    let parts = split_outside_brackets(inside);
    if parts.iter().all(|part| matches!(*part, "" | "*")) {
        return Some(ty.grid(parts.len() as u32));
    }
    let argument = |part: &str| {
        let in_brackets = part.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        qualified(home, in_brackets.unwrap_or(part), depth + 1)
    };
    ty.instantiate(&parts.into_iter().map(argument).collect::<Option<Vec<_>>>()?).ok()
}

fn named(assembly: Assembly, name: &str) -> Option<Ty> {
    let mut path = name.split('+');
    let outermost = path.next()?;
    let (namespace, name) = outermost.rsplit_once('.').unwrap_or(("", outermost));
    path.try_fold(assembly.find_type(namespace, name).ok()?, |enclosing, name| {
        let enclosing = enclosing.definition()?;
        let token = enclosing.module().find_nested_type(enclosing.token, name)?;
        enclosing.assembly.resolve_type(token, Generics::default()).ok()
    })
}

/// Each character, with how many brackets are open after it.
fn with_depth(text: &str) -> impl Iterator<Item = (usize, char, i32)> {
    text.char_indices().scan(0, |depth, (index, c)| {
        *depth += i32::from(c == '[') - i32::from(c == ']');
        Some((index, c, *depth))
    })
}

fn closing_bracket(text: &str) -> Option<usize> {
    with_depth(text).find(|&(_, _, depth)| depth == 0).map(|(index, _, _)| index)
}

fn split_outside_brackets(text: &str) -> Vec<&str> {
    let commas = with_depth(text).filter(|&(_, c, depth)| c == ',' && depth == 0).map(|(index, _, _)| index);
    commas.chain([text.len()]).scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end])).collect()
}
