//! Custom modifiers (ECMA-335 II.7.1.1).
//!
//! `modreq` and `modopt` change nothing about how a value is stored, so a [`Ty`](super::Ty) has none. But they are
//! part of a method's identity: two overloads may differ only in them, and an override must repeat them.

use rclr_loader::{MethodSig, TypeSig};

use super::{Assembly, Method};

#[derive(PartialEq)]
struct Modifier {
    /// 0 for the result, and then each parameter.
    position: usize,
    required: bool,
    name: Option<(&'static str, &'static str)>,
}

impl Method {
    /// Whether this method has just the modifiers that a signature in `assembly` has. C# cannot overload on them, so
    /// the method of a trusted assembly is taken to.
    pub(super) fn has_modifiers_of(self, assembly: Assembly, signature: &MethodSig) -> bool {
        self.untrusted_signature().is_none_or(|(home, own)| list(home, &own) == list(assembly, signature))
    }

    pub(super) fn has_same_modifiers(self, other: Method) -> bool {
        other.untrusted_signature().is_none_or(|(assembly, signature)| self.has_modifiers_of(assembly, &signature))
    }

    fn untrusted_signature(self) -> Option<(Assembly, MethodSig)> {
        self.source().filter(|(assembly, _)| !assembly.is_trusted)?;
        self.declared_signature()
    }
}

fn list(assembly: Assembly, signature: &MethodSig) -> Vec<Modifier> {
    let mut found = Vec::new();
    for (position, ty) in [&signature.returns].into_iter().chain(&signature.params).enumerate() {
        collect(assembly, position, ty, &mut found);
    }
    found
}

fn collect(assembly: Assembly, position: usize, ty: &TypeSig, found: &mut Vec<Modifier>) {
    if let &TypeSig::Modified { required, modifier, .. } = ty {
        found.push(Modifier { position, required, name: assembly.module().type_name(modifier) });
    }
    ty.parts().for_each(|part| collect(assembly, position, part, found));
}
