//! Types, signatures, and references to fields and methods.

use rclr_loader::schema::{MemberRefRow, MethodSpecRow, TypeSpecRow};
use rclr_loader::{ArrayShape, CallingConvention, MethodSig, Primitive, Table, Token, TypeSig};

use super::lexer::Kind;
use super::{Parser, Result};
use crate::blob;
use crate::text::keywords::{self, CONVENTIONS, NATIVE_TYPES, PRIMITIVE_SYNONYMS};
use crate::text::listing::MODULE_TYPE;

/// How a value is to be passed to native code, if the text says.
pub(super) type NativeType = Option<Vec<u8>>;

/// A parameter or a local, as it is declared.
#[derive(Debug, Clone)]
pub(super) struct Variable {
    pub flags: u16,
    pub ty: TypeSig,
    pub name: String,
    pub native_type: NativeType,
}

/// How many types lie around the innermost part of this one.
fn depth(sig: &TypeSig) -> u32 {
    use TypeSig::*;
    let around = |inner: &TypeSig| depth(inner) + 1;
    match sig {
        Primitive(_) | TypeParam(_) | MethodParam(_) => 0,
        Named { arguments, .. } => arguments.iter().map(around).max().unwrap_or(0),
        FunctionPointer(method) => method.params.iter().map(around).fold(around(&method.returns), u32::max),
        Vector(inner) | Array(inner, _) | Pointer(inner) | ByRef(inner) | Pinned(inner) | Modified { inner, .. } => {
            around(inner)
        }
    }
}

impl Parser<'_> {
    pub(super) fn primitive(&mut self) -> Option<Primitive> {
        let standard = Primitive::ALL.iter().map(|&primitive| (primitive.il_name(), primitive));
        standard.chain(PRIMITIVE_SYNONYMS).find(|(phrase, _)| self.eat(phrase)).map(|(_, primitive)| primitive)
    }

    pub(super) fn type_sig(&mut self) -> Result<TypeSig> {
        match self.nested(Self::base_type)? {
            Some(base) => self.suffixes(base),
            None => self.expected("a type, such as 'int32' or 'class Name'"),
        }
    }

    fn base_type(&mut self) -> Result<Option<TypeSig>> {
        Ok(Some(if self.eat("class") {
            self.named_type(false)?
        } else if self.eat("valuetype") || self.eat("value class") {
            self.named_type(true)?
        } else if self.eat("!") {
            TypeSig::TypeParam(self.generic_number(0)?)
        } else if self.eat("!!") {
            TypeSig::MethodParam(self.generic_number(1)?)
        } else if self.eat("method") {
            let mut sig = self.result()?;
            self.expect("*")?;
            self.parameters(&mut sig)?;
            TypeSig::FunctionPointer(Box::new(sig))
        } else {
            return Ok(self.primitive().map(TypeSig::Primitive));
        }))
    }

    fn named_type(&mut self, is_value_type: bool) -> Result<TypeSig> {
        let (token, external_name) = self.class_name()?;
        // A signature must use the short form of a type that has one.
        let in_system = external_name.as_deref().and_then(|name| name.strip_prefix("System."));
        if let Some(&primitive) = Primitive::ALL.iter().find(|primitive| Some(primitive.type_name()) == in_system) {
            return Ok(TypeSig::Primitive(primitive));
        }
        let arguments = if self.eat("<") { self.separated(">", Self::type_sig)? } else { Vec::new() };
        Ok(TypeSig::Named { token, is_value_type, arguments })
    }

    fn generic_number(&mut self, list: usize) -> Result<u32> {
        if self.kind() == Kind::Number {
            return self.bounded::<u16>().map(u32::from);
        }
        let name = self.name()?;
        match self.generic_names[list].iter().position(|each| *each == name) {
            Some(number) => Ok(number as u32),
            None => self.error_at(self.position - 1, format!("there is no type parameter '{name}' here")),
        }
    }

    /// A suffix deepens all that stands before it.
    fn suffixes(&mut self, base: TypeSig) -> Result<TypeSig> {
        self.nested_by(depth(&base), |this| this.more_suffixes(base))
    }

    fn more_suffixes(&mut self, inner: TypeSig) -> Result<TypeSig> {
        let starts_bounds = matches!(self.peek(1), "]" | "," | "...") || self.lexeme(1).kind == Kind::Number;
        let outer = match self.peek(0) {
            // `[` may instead start the name of a member's class, and `* (` the parameters of a function pointer.
            "[" if starts_bounds => self.array(Box::new(inner))?,
            "*" if self.peek(1) != "(" && self.eat("*") => TypeSig::Pointer(Box::new(inner)),
            "&" if self.eat("&") => TypeSig::ByRef(Box::new(inner)),
            "pinned" if self.eat("pinned") => TypeSig::Pinned(Box::new(inner)),
            "modreq" | "modopt" => {
                let required = self.advance() == "modreq";
                self.expect("(")?;
                let modifier = self.type_token()?;
                self.expect(")")?;
                TypeSig::Modified { required, modifier, inner: Box::new(inner) }
            }
            _ => return Ok(inner),
        };
        self.nested(|this| this.more_suffixes(outer))
    }

    fn array(&mut self, item: Box<TypeSig>) -> Result<TypeSig> {
        if self.eat("[ ]") {
            return Ok(TypeSig::Vector(item));
        }
        self.advance();
        let mut shape = ArrayShape { rank: 0, sizes: Vec::new(), lower_bounds: Vec::new() };
        loop {
            shape.rank += 1;
            let mut number = || if self.kind() == Kind::Number { self.bounded::<i32>().map(Some) } else { Ok(None) };
            let first = number()?;
            if self.eat("...") {
                shape.lower_bounds.extend(first);
                if self.kind() == Kind::Number {
                    shape.sizes.push(self.bounded::<i32>()?.abs_diff(first.unwrap_or(0)).saturating_add(1));
                }
            } else if let Some(size) = first {
                shape.lower_bounds.push(0);
                shape.sizes.push(size as u32);
            }
            if !self.eat(",") {
                return self.expect("]").map(|()| TypeSig::Array(item, shape));
            }
        }
    }

    /// A class by its bare name, or any type by its signature.
    pub(super) fn type_token(&mut self) -> Result<Token> {
        let Some(base) = self.nested(Self::base_type)? else { return Ok(self.class_name()?.0) };
        Ok(match self.suffixes(base)? {
            TypeSig::Named { token, arguments, .. } if arguments.is_empty() => token,
            TypeSig::Primitive(primitive) => {
                self.external_class("System.Runtime", &format!("System.{}", primitive.type_name()))
            }
            sig => self.assembly.metadata.share(TypeSpecRow { signature: &blob::type_spec(&sig) }),
        })
    }

    /// A calling convention and a result type: a signature that still lacks its parameters.
    pub(super) fn result(&mut self) -> Result<MethodSig> {
        Ok(self.marshalled_result()?.0)
    }

    pub(super) fn marshalled_result(&mut self) -> Result<(MethodSig, NativeType)> {
        let is_explicit_first = self.eat("explicit");
        let has_this = self.eat("instance");
        let explicit_this = is_explicit_first || self.eat("explicit");
        self.eat("default");
        let convention =
            CONVENTIONS.iter().find(|(phrase, _)| self.eat(phrase)).map_or(CallingConvention::Managed, |c| c.1);
        let (_, returns, native_type) = self.variable_type()?;
        let sig = MethodSig {
            convention,
            has_this,
            explicit_this,
            generic_arity: 0,
            returns,
            params: Vec::new(),
            varargs_from: None,
        };
        Ok((sig, native_type))
    }

    pub(super) fn parameters(&mut self, sig: &mut MethodSig) -> Result<Vec<Variable>> {
        self.expect("(")?;
        let mut variables = Vec::new();
        self.separated(")", |this| {
            if this.eat("...") {
                sig.varargs_from = Some(variables.len());
                return Ok(());
            }
            this.variable().map(|variable| variables.push(variable))
        })?;
        sig.params = variables.iter().map(|variable| variable.ty.clone()).collect();
        Ok(variables)
    }

    pub(super) fn variable(&mut self) -> Result<Variable> {
        let (flags, ty, native_type) = self.variable_type()?;
        Ok(Variable { flags, ty, native_type, name: if self.at_name() { self.name()? } else { String::new() } })
    }

    fn variable_type(&mut self) -> Result<(u16, TypeSig, NativeType)> {
        let (flags, ty) = (self.flags(&[keywords::PARAM], 0) as u16, self.type_sig()?);
        Ok((flags, ty, self.native_type()?))
    }

    /// `marshal(bool)` or `marshal({ 2A 50 })`, if it comes next. The longer forms in words are passed over.
    pub(super) fn native_type(&mut self) -> Result<NativeType> {
        if self.eat("marshal ( {") {
            let bytes = self.bytes_until("}")?;
            return self.expect(")").map(|()| Some(bytes));
        }
        if !self.eat("marshal") {
            return Ok(None);
        }
        match NATIVE_TYPES.iter().find(|(phrase, _)| self.eat(&format!("( {phrase} )"))) {
            Some(&(_, code)) => Ok(Some(vec![code])),
            None => self.skip_group("(", ")").map(|()| None),
        }
    }

    /// `Owner::name`, or the bare name of a global.
    pub(super) fn owner_and_name(&mut self) -> Result<(Token, String)> {
        let start = self.position;
        if let Ok(name) = self.name()
            && !matches!(self.peek(0), "::" | "/")
            && !keywords::is_reserved(&self.text[self.lexemes[start].place.clone()])
        {
            return Ok((MODULE_TYPE, name));
        }
        self.position = start;
        let owner = self.type_token()?;
        self.expect("::")?;
        Ok((owner, self.name()?))
    }

    pub(super) fn field_ref(&mut self) -> Result<Token> {
        let signature = blob::field(&self.type_sig()?);
        let (owner, name) = self.owner_and_name()?;
        self.member(owner, name, signature, self.position - 1)
    }

    /// A method, and its signature.
    pub(super) fn method_ref(&mut self) -> Result<(Token, MethodSig)> {
        let mut sig = self.result()?;
        let (owner, name) = self.owner_and_name()?;
        let name_position = self.position - 1;
        let mut arguments = Vec::new();
        if self.eat("<") {
            let arity = self.bracketed::<u16>()?;
            arguments = self.separated(">", Self::type_sig)?;
            sig.generic_arity = arity.map_or(arguments.len() as u32, u32::from);
        }
        self.parameters(&mut sig)?;
        let method = self.member(owner, name, blob::method(&sig), name_position).or_else(|error| {
            if sig.varargs_from.is_some() { self.unsupported("calls with variable arguments") } else { Err(error) }
        })?;
        if arguments.is_empty() {
            return Ok((method, sig));
        }
        Ok((self.assembly.metadata.share(MethodSpecRow { method, arguments: &blob::type_arguments(&arguments) }), sig))
    }

    /// A member of a class of this file is looked up now. Any other, an inherited one too, is left to the runtime.
    pub(super) fn member(&mut self, parent: Token, name: String, signature: Vec<u8>, position: usize) -> Result<Token> {
        let key = (parent, name, signature);
        if let Some(&token) = self.member_rows.get(&key) {
            return Ok(token);
        }
        let (_, name, signature) = key;
        if parent.is(Table::TypeDef) && !self.may_inherit(parent, &name) {
            let class = &self.classes[parent.row() as usize - 1].name;
            return self.error_at(position, format!("'{class}' has no member '{name}' with this signature"));
        }
        Ok(self.assembly.metadata.share(MemberRefRow { parent, name: &name, signature: &signature }))
    }

    fn may_inherit(&self, class: Token, name: &str) -> bool {
        let of_object = ["ToString", "Equals", "GetHashCode", "GetType", "Finalize", "MemberwiseClone"];
        self.classes[class.row() as usize - 1].has_chosen_base || of_object.contains(&name)
    }
}
