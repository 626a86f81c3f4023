//! From the modifiers that a declaration spells to the accessibility and flags of its symbol.

use rclr_syntax::Span;
use rclr_syntax::ast::Modifiers;

use crate::{Accessibility, Compilation, SymbolFlags};

pub(crate) const ACCESS: Modifiers =
    Modifiers::PUBLIC.union(Modifiers::PRIVATE).union(Modifiers::PROTECTED).union(Modifiers::INTERNAL);

const FLAGS: [(Modifiers, SymbolFlags); 17] = [
    (Modifiers::FILE, SymbolFlags::FILE),
    (Modifiers::STATIC, SymbolFlags::STATIC),
    (Modifiers::ABSTRACT, SymbolFlags::ABSTRACT),
    (Modifiers::VIRTUAL, SymbolFlags::VIRTUAL),
    (Modifiers::OVERRIDE, SymbolFlags::OVERRIDE),
    (Modifiers::SEALED, SymbolFlags::SEALED),
    (Modifiers::NEW, SymbolFlags::NEW),
    (Modifiers::READONLY, SymbolFlags::READONLY),
    (Modifiers::VOLATILE, SymbolFlags::VOLATILE),
    (Modifiers::CONST, SymbolFlags::CONST),
    (Modifiers::CONST, SymbolFlags::STATIC),
    (Modifiers::EXTERN, SymbolFlags::EXTERN),
    (Modifiers::UNSAFE, SymbolFlags::UNSAFE),
    (Modifiers::ASYNC, SymbolFlags::ASYNC),
    (Modifiers::PARTIAL, SymbolFlags::PARTIAL),
    (Modifiers::REQUIRED, SymbolFlags::REQUIRED),
    (Modifiers::REF, SymbolFlags::REF),
];

pub(super) fn flags_of(modifiers: Modifiers) -> SymbolFlags {
    FLAGS.iter().filter(|(modifier, _)| modifiers.contains(*modifier)).map(|&(_, flag)| flag).collect()
}

impl Compilation {
    /// Reports the modifiers that `what` cannot have, and gives the rest.
    pub(super) fn allow_modifiers(&self, written: Modifiers, allowed: Modifiers, what: &str, span: Span) -> Modifiers {
        for modifier in (written - allowed).iter() {
            match modifier {
                Modifiers::PARTIAL => self.error(267, span, format!("{what} cannot be `partial`")),
                Modifiers::ABSTRACT if allowed.intersects(Modifiers::CONST | Modifiers::VOLATILE) => {
                    self.error(681, span, "a field cannot be abstract; a property can");
                }
                _ => self.error(106, span, format!("the modifier `{}` does not apply to {what}", modifier.keywords())),
            }
        }
        written & allowed
    }

    /// The accessibility that `modifiers` spell, if any.
    pub(super) fn written_access(&self, modifiers: Modifiers, span: Span) -> Option<Accessibility> {
        Some(match modifiers & ACCESS {
            none if none.is_empty() => return None,
            Modifiers::PUBLIC => Accessibility::Public,
            Modifiers::PRIVATE => Accessibility::Private,
            Modifiers::PROTECTED => Accessibility::Protected,
            Modifiers::INTERNAL => Accessibility::Internal,
            both if both == Modifiers::PROTECTED | Modifiers::INTERNAL => Accessibility::ProtectedInternal,
            both if both == Modifiers::PRIVATE | Modifiers::PROTECTED => Accessibility::PrivateProtected,
            several => {
                self.error(107, span, format!("`{}` is not one accessibility", several.keywords()));
                Accessibility::Public
            }
        })
    }
}
