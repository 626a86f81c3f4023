//! A type's base classes and interfaces.

use rclr_loader::{Table, Token, TypeFlags, TypeSig};

use super::{Generics, KnownType, LoadResult, Shape, Ty, cached};

impl Ty {
    /// The chain of classes from `Object` down to this type itself. An interface or a pointer stands alone.
    pub fn ancestors(self) -> LoadResult<&'static [Ty]> {
        let compute = || {
            let inherited = match self.read_base()? {
                Some(base) => self.bounded(|| base.ancestors())?,
                None => &[],
            };
            Ok(inherited.iter().copied().chain([self]).collect())
        };
        cached(&self.data().ancestors, compute).map(|ancestors| &**ancestors)
    }

    fn read_base(self) -> LoadResult<Option<Ty>> {
        let base = match self.shape {
            Shape::Named { definition, .. } => match definition.module().type_def(definition.token).extends.non_nil() {
                Some(base) if !self.is_interface() => {
                    definition.assembly.resolve_type(base, Generics::of_type(self))?
                }
                _ => return Ok(None),
            },
            Shape::Vector(_) | Shape::Grid { .. } => self.vm.known(KnownType::Array),
            _ => return Ok(None),
        };
        match self.definition() {
            Some(definition) if base.is_interface() => Err(definition.unloadable("the parent type is an interface")),
            Some(definition) if base.flags().contains(TypeFlags::SEALED) => {
                Err(definition.unloadable("the parent type is sealed"))
            }
            _ => Ok(Some(base)),
        }
    }

    /// This type and then its base classes, nearest first. One whose base cannot be loaded has only itself.
    pub fn lineage(self) -> impl Iterator<Item = Ty> {
        let bases = self.ancestors().map_or(&[][..], |ancestors| &ancestors[..ancestors.len() - 1]);
        std::iter::once(self).chain(bases.iter().rev().copied())
    }

    pub fn base(self) -> Option<Ty> {
        self.lineage().nth(1)
    }

    /// The interfaces that this type itself lists, and those that they extend.
    ///
    /// One that cannot be loaded is left out: no code that runs can name it, so nothing can ask for it.
    pub fn declared_interfaces(self) -> &'static [Ty] {
        let compute = || {
            let mut all = Vec::new();
            for interface in self.listed_interfaces() {
                let extended = self.bounded(|| Ok(interface.declared_interfaces()))?;
                add_new(&mut all, [interface].iter().chain(extended));
            }
            Ok(all.into())
        };
        cached(&self.data().declared_interfaces, compute).map_or(&[], |interfaces| interfaces)
    }

    /// The interfaces that this type itself lists and that share `interface`'s definition.
    ///
    /// Most questions are settled by these, without loading the rest: `Int32` has some thirty.
    pub(super) fn listed_like(self, interface: Ty) -> impl Iterator<Item = Ty> {
        self.definition().zip(interface.definition()).into_iter().flat_map(move |(owner, wanted)| {
            let module = owner.module();
            let head = |token: Token| match token.is(Table::TypeSpec).then(|| module.type_spec(token).signature) {
                Some(blob) if let Ok(TypeSig::Named { token, .. }) = module.type_signature(blob) => token,
                _ => token,
            };
            let namesakes = module
                .interfaces(owner.token)
                .filter(move |&token| module.type_name(head(token)) == Some((wanted.namespace, wanted.name)));
            let resolved =
                namesakes.filter_map(move |token| owner.assembly.resolve_type(token, Generics::of_type(self)).ok());
            resolved.filter(move |found| found.definition() == Some(wanted))
        })
    }

    fn listed_interfaces(self) -> Vec<Ty> {
        match self.shape {
            Shape::Named { definition, .. } => {
                let resolve = |token| definition.assembly.resolve_type(token, Generics::of_type(self)).ok();
                definition.module().interfaces(definition.token).filter_map(resolve).collect()
            }
            Shape::Vector(element) if element.definition().is_some() || element.is_array() => {
                let helper = self.vm.known(KnownType::ArrayInterfaces).instantiate(&[element]);
                helper.map_or(Vec::new(), Ty::listed_interfaces)
            }
            _ => Vec::new(),
        }
    }

    /// Every interface that this type implements, inherited ones first.
    pub fn interfaces(self) -> &'static [Ty] {
        let compute = || {
            let mut all = self.base().map_or(Vec::new(), |base| base.interfaces().to_vec());
            add_new(&mut all, self.declared_interfaces());
            Ok(all.into())
        };
        cached(&self.data().interfaces, || self.bounded(compute)).map_or(&[], |interfaces| interfaces)
    }
}

fn add_new<'a>(all: &mut Vec<Ty>, more: impl IntoIterator<Item = &'a Ty>) {
    for ty in more {
        if !all.contains(ty) {
            all.push(*ty);
        }
    }
}
