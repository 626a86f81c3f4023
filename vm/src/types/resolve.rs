//! From the tokens and signatures in an assembly to the types, fields and methods that they name.

use rclr_loader::{CallingConvention, MethodSig, Primitive, Table, Token, TypeSig};
use smallvec::SmallVec;

use super::{
    ArrayMethod, Assembly, Definition, Fault, Field, LoadError, LoadResult, Method, Origin, Signature, Ty, bounded,
};

/// What `!n` and `!!n` stand for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Generics {
    pub of_type: &'static [Ty],
    pub of_method: &'static [Ty],
}

/// A token, and the addresses of the type arguments that give it its meaning. Each list exists only once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TokenUse(Token, usize, usize);

impl TokenUse {
    fn new(token: Token, generics: Generics) -> Self {
        let address = |arguments: &[Ty]| if arguments.is_empty() { 0 } else { arguments.as_ptr().addr() };
        TokenUse(token, address(generics.of_type), address(generics.of_method))
    }
}

impl Generics {
    pub fn of_type(ty: Ty) -> Self {
        Generics { of_type: ty.arguments(), of_method: &[] }
    }
}

/// Anything that a token in IL can name.
#[derive(Clone, Copy, Debug)]
pub enum Member {
    Type(Ty),
    Field(Field),
    Method(Method),
}

impl Assembly {
    /// A `TypeDef`, a `TypeRef` or a `TypeSpec`.
    pub fn resolve_type(self, token: Token, generics: Generics) -> LoadResult<Ty> {
        if token.is(Table::TypeSpec) && self.module.contains(token) {
            return self.resolve_type_spec(token, generics);
        }
        if let Some(&ty) = self.types.lock().get(&token) {
            return Ok(ty);
        }
        match self.table_of(token) {
            Some(Table::TypeDef) => {
                Ok(*self.types.lock().entry(token).or_insert_with(|| Definition::read(self, token).ty()))
            }
            Some(Table::TypeRef) => {
                let ty = self.follow_type_reference(token)?;
                self.types.lock().insert(token, ty);
                Ok(ty)
            }
            _ => Err(self.bad_token(token, "type")),
        }
    }

    /// Generic code names its own type with one of these at every use of a field or a method.
    fn resolve_type_spec(self, token: Token, generics: Generics) -> LoadResult<Ty> {
        let key = TokenUse::new(token, generics);
        if let Some(&Member::Type(ty)) = self.members.lock().get(&key) {
            return Ok(ty);
        }
        let signature = self.module.type_signature(self.module.type_spec(token).signature)?;
        self.resolve_signature(&signature, generics)
            .inspect(|&ty| _ = self.members.lock().insert(key, Member::Type(ty)))
    }

    fn follow_type_reference(self, token: Token) -> LoadResult<Ty> {
        let row = self.module.type_ref(token);
        match self.table_of(row.scope) {
            Some(Table::AssemblyRef) => self.referenced(row.scope)?.find_type(row.namespace, row.name),
            Some(Table::TypeRef) => {
                let outer = bounded(row.name, || self.resolve_type(row.scope, Generics::default()))?;
                let home = outer.definition().ok_or_else(|| self.bad_token(row.scope, "class"))?;
                let nested = home.module().find_nested_type(home.token, row.name);
                let nested = nested.ok_or_else(|| home.assembly.missing_type(&format!("{outer}+{}", row.name)))?;
                home.assembly.resolve_type(nested, Generics::default())
            }
            Some(Table::ModuleRef) => Err(LoadError::unsupported("assemblies made of several modules")),
            _ => self.find_type(row.namespace, row.name),
        }
    }

    pub fn resolve_signature(self, signature: &TypeSig, generics: Generics) -> LoadResult<Ty> {
        let resolve = |inner| self.resolve_signature(inner, generics);
        let argument = |arguments: &[Ty], index: u32| {
            let missing =
                || LoadError::bad_image(format!("A signature in '{self}' uses a type parameter out of scope."));
            arguments.get(index as usize).copied().ok_or_else(missing)
        };
        Ok(match signature {
            TypeSig::Primitive(primitive) => self.vm.primitive(*primitive),
            TypeSig::Named { token, arguments, .. } if arguments.is_empty() => self.resolve_type(*token, generics)?,
            TypeSig::Named { token, arguments, .. } => {
                let arguments = self.resolve_signatures(arguments, generics)?;
                self.resolve_type(*token, generics)?.instantiate(&arguments)?
            }
            TypeSig::TypeParam(index) => argument(generics.of_type, *index)?,
            TypeSig::MethodParam(index) => argument(generics.of_method, *index)?,
            TypeSig::Vector(element) => resolve(element)?.vector(),
            TypeSig::Array(element, shape) => resolve(element)?.grid(shape.rank),
            TypeSig::Pointer(target) => resolve(target)?.pointer(),
            TypeSig::ByRef(target) => resolve(target)?.by_ref(),
            TypeSig::FunctionPointer(pointer) => {
                let parameters = pointer.params.iter().map(resolve).collect::<LoadResult<Vec<_>>>()?;
                let is_managed = matches!(pointer.convention, CallingConvention::Managed | CallingConvention::VarArg);
                resolve(&pointer.returns)?.function_pointer(&parameters, !is_managed)
            }
            TypeSig::Modified { inner, .. } | TypeSig::Pinned(inner) => resolve(inner)?,
        })
    }

    fn resolve_signatures(self, signatures: &[TypeSig], generics: Generics) -> LoadResult<SmallVec<[Ty; 8]>> {
        let mut types = SmallVec::new();
        for signature in signatures {
            types.push(self.resolve_signature(signature, generics)?);
        }
        Ok(types)
    }

    /// `this` is used only if the signature has one that it does not spell out.
    pub fn resolve_method_signature(self, raw: &MethodSig, this: Ty, generics: Generics) -> LoadResult<Signature> {
        if raw.convention == CallingConvention::VarArg {
            return Err(LoadError::unsupported("methods with a variable argument list (__arglist)"));
        }
        let mut parameters = self.resolve_signatures(&raw.params, generics)?;
        if raw.has_this && !raw.explicit_this {
            parameters.insert(0, this);
        }
        let has_this = raw.has_this && !parameters.is_empty();
        let returns = self.resolve_signature(&raw.returns, generics)?;
        Ok(Signature { has_this, parameters: parameters[..].into(), returns })
    }

    /// A `Field` or a `MemberRef`.
    pub fn resolve_field(self, token: Token, generics: Generics) -> LoadResult<Field> {
        match self.table_of(token) {
            Some(Table::Field) => {
                let fields = self.resolve_type(self.module.owner(token), generics)?.fields();
                let index = fields.first().map_or(0, |first| token.row().wrapping_sub(first.token.row()));
                fields.get(index as usize).copied().ok_or_else(|| self.bad_token(token, "field"))
            }
            Some(Table::MemberRef) if self.module.is_field_ref(token) => {
                let row = self.module.member_ref(token);
                let parent = self.resolve_parent(row.parent, generics)?;
                let missing = || format!("Field not found: '{}.{}'.{}", name_of(parent), row.name, blame(parent));
                let found = self.match_field(parent, row.name, row.signature);
                found.ok_or_else(|| LoadError::new(Fault::MissingField, missing()))
            }
            _ => Err(self.bad_token(token, "field")),
        }
    }

    /// IL may overload fields by type, and a library may have changed a field's type since the reference was made.
    fn match_field(self, parent: Ty, name: &str, signature: &[u8]) -> Option<Field> {
        if self.is_trusted {
            return parent.find_field(name);
        }
        let open = parent.generic_definition();
        let wanted = self.module.field_signature(signature).ok()?;
        let wanted = self.resolve_signature(&wanted, Generics::of_type(open)).ok();
        let fits =
            |field: &&Field| field.name == name && (field.definition.assembly.is_corlib() || field.ty().ok() == wanted);
        let found = open.lineage().flat_map(Ty::fields).find(fits)?;
        Some(found.owner.substitute(parent).fields()[found.index])
    }

    /// A `MethodDef`, a `MemberRef` or a `MethodSpec`.
    pub fn resolve_method(self, token: Token, generics: Generics) -> LoadResult<Method> {
        match self.table_of(token) {
            Some(Table::MethodDef) => Ok(self.resolve_type(self.module.owner(token), generics)?.method(token)),
            Some(Table::MemberRef) if !self.module.is_field_ref(token) => self.follow_method_reference(token, generics),
            Some(Table::MethodSpec) => {
                let row = self.module.method_spec(token);
                let arguments = self.module.type_arguments(row.arguments)?;
                let arguments = self.resolve_signatures(&arguments, generics)?;
                self.resolve_method(row.method, generics)?.instantiate(&arguments)
            }
            _ => Err(self.bad_token(token, "method")),
        }
    }

    /// The operand of `ldtoken`.
    pub fn resolve_member(self, token: Token, generics: Generics) -> LoadResult<Member> {
        let depends_on_generics = matches!(token.table(), Some(Table::MemberRef | Table::MethodSpec | Table::TypeSpec));
        let key = TokenUse::new(token, if depends_on_generics { generics } else { Generics::default() });
        if let Some(&known) = self.members.lock().get(&key) {
            return Ok(known);
        }
        self.resolve_member_anew(token, generics).inspect(|&member| _ = self.members.lock().insert(key, member))
    }

    fn resolve_member_anew(self, token: Token, generics: Generics) -> LoadResult<Member> {
        match self.table_of(token) {
            Some(Table::Field) => self.resolve_field(token, generics).map(Member::Field),
            Some(Table::MemberRef) if self.module.is_field_ref(token) => {
                self.resolve_field(token, generics).map(Member::Field)
            }
            Some(Table::MethodDef | Table::MemberRef | Table::MethodSpec) => {
                self.resolve_method(token, generics).map(Member::Method)
            }
            _ => self.resolve_type(token, generics).map(Member::Type),
        }
    }

    /// A reference spells its signature as the generic definition does, so it is matched there, once, and the match
    /// is then carried over to each instantiation.
    fn follow_method_reference(self, token: Token, generics: Generics) -> LoadResult<Method> {
        let row = self.module.member_ref(token);
        if row.parent.is(Table::MethodDef) {
            return self.resolve_method(row.parent, generics);
        }
        let parent = self.resolve_parent(row.parent, generics)?;
        let known = self.method_references.lock().get(&token).copied();
        let open = match known {
            Some(open) if !parent.is_array() => open,
            _ => {
                let signature = self.module.method_signature(row.signature)?;
                if let Some(method) = array_method(parent, row.name, &signature) {
                    return Ok(method);
                }
                let found = self.match_method(parent.generic_definition(), row.name, &signature)?;
                let found = found.ok_or_else(|| self.missing_method(parent, row.name, &signature))?;
                self.method_references.lock().insert(token, found);
                found
            }
        };
        Ok(open.owner.substitute(parent).member(open.origin))
    }

    fn match_method(self, parent: Ty, name: &str, wanted: &MethodSig) -> LoadResult<Option<Method>> {
        let mut resolved: Option<(&[Ty], Signature)> = None;
        let classes = parent.lineage().take(if name == ".ctor" { 1 } else { usize::MAX });
        let object = parent.is_interface().then(|| self.vm.primitive(Primitive::Object));
        for candidate in classes.chain(object).flat_map(|class| class.methods_named(name)) {
            if candidate.arguments.len() != wanted.generic_arity as usize {
                continue;
            }
            if resolved.as_ref().is_none_or(|(arguments, _)| *arguments != candidate.arguments) {
                let generics = Generics { of_type: parent.arguments(), of_method: candidate.arguments };
                resolved = Some((candidate.arguments, self.resolve_method_signature(wanted, parent, generics)?));
            }
            if resolved.as_ref().zip(candidate.signature().ok()).is_some_and(|((_, a), b)| a.matches(b))
                && candidate.has_modifiers_of(self, wanted)
            {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    fn resolve_parent(self, parent: Token, generics: Generics) -> LoadResult<Ty> {
        if parent.is(Table::ModuleRef) { self.module_type() } else { self.resolve_type(parent, generics) }
    }

    fn missing_method(self, parent: Ty, name: &str, signature: &MethodSig) -> LoadError {
        let (returns, parameters) = (self.spell(&signature.returns), self.spell_parameters(signature));
        let message =
            format!("Method not found: '{returns} {}.{name}({parameters})'.{}", name_of(parent), blame(parent));
        LoadError::new(Fault::MissingMethod, message)
    }

    fn table_of(self, token: Token) -> Option<Table> {
        token.table().filter(|_| !token.is_nil() && self.module.contains(token))
    }

    fn bad_token(self, token: Token, expected: &str) -> LoadError {
        LoadError::bad_image(format!("The token {token:?} in '{self}' names no {expected}."))
    }
}

fn name_of(parent: Ty) -> String {
    parent.definition().map_or_else(|| parent.to_string(), |definition| definition.to_string())
}

/// What to add to the message about a member that `parent` lacks.
fn blame(parent: Ty) -> &'static str {
    let in_corlib = parent.definition().is_some_and(|definition| definition.assembly.is_corlib());
    if in_corlib { " rclr's class library does not have it." } else { "" }
}

fn array_method(array: Ty, name: &str, signature: &MethodSig) -> Option<Method> {
    let count = signature.params.len() as u32;
    let method = match (name, array.rank()?) {
        ("Get", rank) if count == rank => ArrayMethod::Get,
        ("Set", rank) if count == rank + 1 => ArrayMethod::Set,
        ("Address", rank) if count == rank => ArrayMethod::Address,
        (".ctor", _) if count > 0 => ArrayMethod::Constructor(count),
        _ => return None,
    };
    Some(array.member(Origin::Array(method)))
}
