//! The second pass: classes and the headers of their members.
//!
//! Whatever names a member (code, an attribute, an accessor, an override) is only noted by its position, to be read
//! once all members have their rows.

use rclr_loader::{CallingConvention, MethodFlags, MethodSig, Token, TypeFlags, TypeSig};

use super::classes::qualify;
use super::lexer::Kind;
use super::literals::Constant;
use super::signatures::{NativeType, Variable};
use super::{Parser, Result};
use crate::text::keywords;
use crate::text::listing::MODULE_TYPE;

/// Directives about the file, security, debugging or native callers, which do not change what a program does.
pub(super) const IGNORED: &str = ".module .file .imagebase .stackreserve .subsystem .corflags .language .line #line \
    .permission .permissionset .mscorlib .hash .publickey .publickeytoken .ver .locale .mresource .interfaceimpl \
    .vtentry .export";

#[derive(Default)]
pub(super) struct Class {
    pub name: String,
    pub enclosing: Option<Token>,
    pub flags: u32,
    pub extends: Token,
    /// Whether the base class is more than `System.Object`.
    pub has_chosen_base: bool,
    pub interfaces: Vec<Token>,
    pub generic_params: Vec<GenericParam>,
    pub packing: Option<u16>,
    pub size: Option<u32>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    pub properties: Vec<Property>,
    /// The positions of its `.custom`, `.param` and `.override` directives.
    pub directives: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct GenericParam {
    pub flags: u16,
    pub name: String,
    /// The position of the parenthesis before them.
    pub constraints: Option<usize>,
}

pub(super) struct Field {
    pub position: usize,
    pub flags: u16,
    pub offset: Option<u32>,
    pub ty: TypeSig,
    pub name: String,
    pub native_type: NativeType,
    pub data_label: Option<String>,
    pub value: Option<Constant>,
    pub attributes: Vec<usize>,
}

pub(super) struct Method {
    pub position: usize,
    pub flags: u16,
    pub impl_flags: u16,
    pub name: String,
    pub generic_params: Vec<GenericParam>,
    pub sig: MethodSig,
    pub params: Vec<Variable>,
    pub native_result: NativeType,
    pub body: usize,
}

/// A property or an event.
pub(super) struct Property {
    pub name: String,
    pub ty: PropertyType,
    pub body: usize,
}

pub(super) enum PropertyType {
    Property(MethodSig),
    Event(Token),
}

impl Parser<'_> {
    /// Gives the positions of the assembly's own attributes.
    pub(super) fn declarations(&mut self) -> Result<Vec<usize>> {
        let mut attributes = Vec::new();
        while self.kind() != Kind::End {
            if self.eat(".assembly extern") || self.eat(".class extern") {
                while !matches!(self.peek(0), "{" | "") {
                    self.advance();
                }
                self.skip_group("{", "}")?;
            } else if self.eat(".assembly") {
                self.assembly_directive(&mut attributes)?;
            } else {
                self.declaration("", MODULE_TYPE, &mut false)?;
            }
        }
        Ok(attributes)
    }

    fn assembly_directive(&mut self, attributes: &mut Vec<usize>) -> Result<()> {
        while !self.eat("{") {
            self.declared_name = self.name()?;
        }
        while !self.eat("}") {
            if self.peek(0) == ".custom" {
                attributes.push(self.skip_attribute()?);
            } else {
                self.ignored_directive("'}'")?;
            }
        }
        Ok(())
    }

    pub(super) fn ignored_directive(&mut self, otherwise: &str) -> Result<()> {
        match self.peek(0) {
            directive if IGNORED.split_whitespace().any(|each| each == directive) => self.skip_directive(),
            directive @ (".typedef" | ".vtfixup" | ".emitbyte" | "#include") => {
                self.unsupported(&format!("the directive {directive}"))
            }
            _ => self.expected(otherwise),
        }
    }

    fn class_mut(&mut self, class: Token) -> &mut Class {
        &mut self.classes[class.row() as usize - 1]
    }

    /// An attribute belongs to the field just before it, if there is one, and otherwise to the class.
    fn declaration(&mut self, namespace: &str, class: Token, follows_field: &mut bool) -> Result<()> {
        let (start, directive) = (self.position, self.peek(0));
        let is_for_field =
            std::mem::replace(follows_field, directive == ".field" || (*follows_field && directive == ".custom"));
        self.advance();
        match directive {
            ".namespace" => {
                let inner = qualify(namespace, &self.name()?);
                self.block(&inner, class)?;
            }
            ".class" => self.class(namespace, Some(class).filter(|&outer| outer != MODULE_TYPE))?,
            ".field" => self.field().map(|field| self.class_mut(class).fields.push(field))?,
            ".method" => self.method(class).map(|method| self.class_mut(class).methods.push(method))?,
            ".property" | ".event" => {
                self.property(directive).map(|each| self.class_mut(class).properties.push(each))?
            }
            ";" => {}
            ".pack" => self.class_mut(class).packing = Some(self.bounded()?),
            ".size" => self.class_mut(class).size = Some(self.bounded()?),
            ".data" => self.data_directive()?,
            ".custom" => {
                self.position = start;
                self.skip_attribute()?;
                let class = self.class_mut(class);
                class
                    .fields
                    .last_mut()
                    .filter(|_| is_for_field)
                    .map_or(&mut class.directives, |field| &mut field.attributes)
                    .push(start);
            }
            ".override" | ".param" => {
                self.class_mut(class).directives.push(start);
                while self.kind() != Kind::End && self.peek(0) != "}" && (self.at_name() || self.kind() != Kind::Word) {
                    self.advance();
                }
            }
            _ => {
                self.position = start;
                self.ignored_directive("a declaration, such as '.class' or '.method'")?;
            }
        }
        Ok(())
    }

    fn block(&mut self, namespace: &str, class: Token) -> Result<()> {
        self.expect("{")?;
        let mut follows_field = false;
        while !self.eat("}") {
            self.nested(|this| this.declaration(namespace, class, &mut follows_field))?;
        }
        Ok(())
    }

    /// Passes over a `.custom` directive, and gives its position.
    fn skip_attribute(&mut self) -> Result<usize> {
        let start = self.position;
        while !matches!(self.advance(), ".ctor" | "") {}
        self.skip_group("(", ")")?;
        if self.eat("=") {
            if self.peek(0) == "{" { self.skip_group("{", "}")? } else { self.skip_group("(", ")")? }
        }
        Ok(start)
    }

    fn class(&mut self, namespace: &str, enclosing: Option<Token>) -> Result<()> {
        let head = self.class_head()?;
        let Some(&token) = self.class_rows.get(&(enclosing, qualify(namespace, &head.name))) else {
            return self.error_at(self.position - 1, "a class cannot be declared here".into());
        };
        let mut generic_params = self.generic_params()?;
        if generic_params.is_empty() {
            generic_params = self.class_mut(token).generic_params.clone();
        }
        let outer_names = std::mem::replace(&mut self.generic_names, [names(&generic_params), Vec::new()]);
        let object = self.external_class("System.Runtime", "System.Object");
        let extends = if self.eat("extends") { Some(self.type_token()?) } else { None };
        let implied = self.external_class("System.Runtime", &format!("System.{}", head.implied_base));
        let mut interfaces = Vec::new();
        while self.eat(if interfaces.is_empty() { "implements" } else { "," }) {
            interfaces.push(self.type_token()?);
        }

        let class = self.class_mut(token);
        // A later part of a class may leave its header bare.
        class.flags |= head.flags;
        class.generic_params = generic_params;
        class.extends = extends.or(class.extends.non_nil()).unwrap_or(implied);
        class.has_chosen_base = class.extends != object;
        interfaces.retain(|interface| !class.interfaces.contains(interface));
        class.interfaces.extend(interfaces);
        if head.implied_base != "Object" {
            class.flags |= TypeFlags::SEALED.bits();
        }
        self.block("", token)?;
        self.generic_names = outer_names;
        Ok(())
    }

    /// A constraint may name any of the parameters, so it is read later.
    fn generic_params(&mut self) -> Result<Vec<GenericParam>> {
        if !self.eat("<") {
            return Ok(Vec::new());
        }
        self.separated(">", |this| {
            let flags = this.flags(&[keywords::GENERIC_PARAM], 0) as u16;
            let constraints = (this.peek(0) == "(").then_some(this.position);
            constraints.map_or(Ok(()), |_| this.skip_group("(", ")"))?;
            Ok(GenericParam { flags, name: this.name()?, constraints })
        })
    }

    fn field(&mut self) -> Result<Field> {
        let offset = self.bracketed()?;
        let flags = self.flags(&[keywords::ACCESS, keywords::FIELD], 0);
        let native_type = self.native_type()?;
        let flags = self.flags(&[keywords::ACCESS, keywords::FIELD], flags) as u16;
        let (ty, position, name) = (self.type_sig()?, self.position, self.name()?);
        let data_label = if self.eat("at") { Some(self.name()?) } else { None };
        Ok(Field {
            position,
            flags,
            offset,
            ty,
            name,
            native_type,
            data_label,
            value: self.initial_value()?,
            attributes: Vec::new(),
        })
    }

    fn method(&mut self, class: Token) -> Result<Method> {
        let mut flags = self.flags(&[keywords::ACCESS, keywords::METHOD], 0);
        if self.peek(0) == "pinvokeimpl" {
            return self.unsupported("calls of native libraries");
        }
        if class == MODULE_TYPE {
            flags |= u32::from(MethodFlags::STATIC.bits());
        }
        self.generic_names[1] = self.method_generic_names()?;
        let ((mut sig, native_result), position, name) = (self.marshalled_result()?, self.position, self.name()?);
        if matches!(&*name, ".ctor" | ".cctor") {
            flags |= u32::from((MethodFlags::SPECIAL_NAME | MethodFlags::RT_SPECIAL_NAME).bits());
        }
        let generic_params = self.generic_params()?;
        sig.generic_arity = generic_params.len() as u32;
        sig.has_this = flags & u32::from(MethodFlags::STATIC.bits()) == 0;
        let params = self.parameters(&mut sig)?;
        let (impl_flags, body) = (self.flags(&[keywords::METHOD_IMPL], 0) as u16, self.position);
        self.skip_body()?;
        Ok(Method { position, flags: flags as u16, impl_flags, name, generic_params, sig, params, native_result, body })
    }

    /// The result type comes before the type parameters, and may use them. They are the `<…>` before the parameters.
    fn method_generic_names(&mut self) -> Result<Vec<String>> {
        let body = (0..).find(|&ahead| matches!(self.peek(ahead), "{" | "")).unwrap_or_default();
        let opening = |this: &Self, close_at: usize, [open, close]: [&str; 2]| {
            let mut depth = 0;
            (0..=close_at).rfind(|&ahead| {
                depth += i32::from(this.peek(ahead) == close) - i32::from(this.peek(ahead) == open);
                depth == 0
            })
        };
        let parameters = (0..body).rfind(|&ahead| self.peek(ahead) == ")").and_then(|at| opening(self, at, ["(", ")"]));
        let last = parameters.and_then(|at| at.checked_sub(1)).filter(|&at| self.peek(at) == ">");
        match last.and_then(|at| opening(self, at, ["<", ">"])) {
            Some(ahead) => Ok(names(&self.revisit(self.position + ahead, Self::generic_params)?)),
            None => Ok(Vec::new()),
        }
    }

    /// `.data` may stand inside a method too, and fields need its labels before any body is read.
    fn skip_body(&mut self) -> Result<()> {
        let start = self.position;
        self.skip_group("{", "}")?;
        for position in start..self.position {
            if &self.text[self.lexemes[position].place.clone()] == ".data" {
                self.revisit(position + 1, Self::data_directive)?;
            }
        }
        Ok(())
    }

    fn property(&mut self, directive: &str) -> Result<Property> {
        while self.eat("specialname") || self.eat("rtspecialname") {}
        let (ty, name) = if directive == ".event" {
            (PropertyType::Event(self.type_token()?), self.name()?)
        } else {
            let (mut sig, name) = (self.result()?, self.name()?);
            self.parameters(&mut sig)?;
            (PropertyType::Property(MethodSig { convention: CallingConvention::Property, ..sig }), name)
        };
        let body = self.position;
        self.skip_group("{", "}").map(|()| Property { name, ty, body })
    }
}

pub(super) fn names(params: &[GenericParam]) -> Vec<String> {
    params.iter().map(|param| param.name.clone()).collect()
}
