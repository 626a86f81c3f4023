//! Lists an assembly's declarations, line by line.

use rclr_loader::schema::ConstantRow;
use rclr_loader::{AttributeValue, Error, Module, Primitive, Result, Table, Token, TypeSig};

use super::keywords::{self, describe};
use super::names::{Names, bytes, convention, identifier, string_literal};

/// `<Module>`, which holds the fields and methods that belong to no class.
pub(super) const MODULE_TYPE: Token = Token::new(Table::TypeDef, 1);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    /// How many blocks it is within.
    pub depth: usize,
    pub text: String,
    pub kind: LineKind,
}

/// What a line shows, so that a viewer can annotate it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    Other,
    MethodHeader(Token),
    Instruction { method: Token, offset: u32, end: u32 },
}

/// Gives the name of a method's local, if a PDB knows it.
pub(super) type LocalNames<'n> = &'n dyn Fn(Token, u16) -> Option<String>;

pub(super) struct Lister<'m> {
    pub module: &'m Module<'m>,
    pub names: Names<'m>,
    pub local_names: LocalNames<'m>,
    lines: Vec<Line>,
    depth: usize,
}

/// The whole assembly.
pub fn list(module: &Module<'_>, local_names: LocalNames<'_>) -> Result<Vec<Line>> {
    let mut lister = Lister::new(module, local_names);
    lister.manifest()?;
    lister.members(MODULE_TYPE)?;
    for class in module.tokens(Table::TypeDef).skip(1).filter(|&class| module.enclosing_type(class).is_none()) {
        lister.class(class)?;
    }
    lister.data()?;
    Ok(lister.lines)
}

/// One `MethodDef`.
pub fn list_method(module: &Module<'_>, method: Token, local_names: LocalNames<'_>) -> Result<Vec<Line>> {
    let mut lister = Lister::new(module, local_names);
    lister.method(method)?;
    Ok(lister.lines)
}

impl<'m> Lister<'m> {
    fn new(module: &'m Module<'m>, local_names: LocalNames<'m>) -> Self {
        Self { module, names: Names { metadata: module }, local_names, lines: Vec::new(), depth: 0 }
    }

    pub fn tagged(&mut self, kind: LineKind, text: impl Into<String>) {
        self.lines.push(Line { depth: self.depth, text: text.into(), kind });
    }

    pub fn line(&mut self, text: impl Into<String>) {
        self.tagged(LineKind::Other, text);
    }

    fn paragraph(&mut self) {
        if self.lines.last().is_some_and(|last| last.text != "{") {
            self.line("");
        }
    }

    pub fn open(&mut self) {
        self.line("{");
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn manifest(&mut self) -> Result<()> {
        let module = self.module;
        for reference in module.tokens(Table::AssemblyRef) {
            self.line(format!(".assembly extern {} {{}}", identifier(module.assembly_ref(reference).name)));
        }
        for token in module.tokens(Table::Assembly) {
            let row = module.assembly(token);
            self.line(format!(".assembly {}", identifier(row.name)));
            self.open();
            self.attributes(token)?;
            self.line(format!(".ver {}:{}:{}:{}", row.major, row.minor, row.build, row.revision));
            self.close();
        }
        Ok(())
    }

    fn attributes(&mut self, parent: Token) -> Result<()> {
        for attribute in self.module.attributes(parent) {
            self.line(format!(".custom {} = {}", self.names.method(attribute.constructor)?, bytes(attribute.value)));
        }
        Ok(())
    }

    fn class(&mut self, class: Token) -> Result<()> {
        let (module, row) = (self.module, self.module.type_def(class));
        self.paragraph();
        let flags = describe(keywords::TYPE, row.flags.bits());
        self.line(format!(".class {flags}{}{}", self.names.own_name(class), self.generic_params(class)?));
        if let Some(base) = row.extends.non_nil() {
            self.line(format!("       extends {}", self.names.type_token(base)?));
        }
        let interfaces =
            module.interfaces(class).map(|each| self.names.type_token(each)).collect::<Result<Vec<_>>>()?;
        if !interfaces.is_empty() {
            self.line(format!("       implements {}", interfaces.join(", ")));
        }
        self.open();
        if let Some(layout) = module.layout_of(class) {
            self.line(format!(".pack {}", layout.packing));
            self.line(format!(".size {}", layout.size));
        }
        self.attributes(class)?;
        self.generic_param_attributes(class)?;
        self.members(class)?;
        module.nested_types(class).iter().try_for_each(|&nested| self.class(nested))?;
        self.close();
        Ok(())
    }

    fn members(&mut self, class: Token) -> Result<()> {
        let (module, names) = (self.module, self.names);
        module.fields(class).try_for_each(|field| self.field(field))?;
        module.methods(class).try_for_each(|method| self.method(method))?;
        for token in module.properties(class) {
            let row = module.property(token);
            let name = format!(" {}", identifier(row.name));
            self.accessors(
                token,
                format!(".property {}", names.call(&module.method_signature(row.signature)?, &name)?),
            )?;
        }
        for token in module.events(class) {
            let row = module.event(token);
            self.accessors(token, format!(".event {} {}", names.type_token(row.handler)?, identifier(row.name)))?;
        }
        Ok(())
    }

    fn accessors(&mut self, owner: Token, header: String) -> Result<()> {
        self.paragraph();
        self.line(header);
        self.open();
        self.attributes(owner)?;
        for accessor in self.module.accessors(owner) {
            let directive = keywords::ACCESSORS.iter().find(|(_, role)| *role == accessor.role);
            self.line(format!(
                "{} {}",
                directive.map_or(".other", |found| found.0),
                self.names.method(accessor.method)?
            ));
        }
        self.close();
        Ok(())
    }

    fn generic_params(&self, owner: Token) -> Result<String> {
        let param = |token: Token| {
            let row = self.module.generic_param(token);
            let constraints = self.module.constraints(token).map(|each| self.names.type_token(each));
            let constraints = constraints.collect::<Result<Vec<_>>>()?.join(", ");
            let constraints = if constraints.is_empty() { constraints } else { format!("({constraints}) ") };
            Ok(describe(keywords::GENERIC_PARAM, row.flags.bits().into()) + &constraints + &identifier(row.name))
        };
        let params = self.module.generic_params(owner).map(param).collect::<Result<Vec<_>>>()?;
        Ok(if params.is_empty() { String::new() } else { format!("<{}>", params.join(", ")) })
    }

    fn generic_param_attributes(&mut self, owner: Token) -> Result<()> {
        for (token, position) in self.module.generic_params(owner).zip(1..) {
            if self.module.attributes(token).next().is_some() {
                self.line(format!(".param type [{position}]"));
                self.attributes(token)?;
            }
        }
        Ok(())
    }

    fn field(&mut self, token: Token) -> Result<()> {
        let (module, row) = (self.module, self.module.field(token));
        let offset = module.explicit_offset(token).map(|offset| format!("[{offset}] ")).unwrap_or_default();
        let flags = [keywords::ACCESS, keywords::FIELD].map(|table| describe(table, row.flags.bits().into())).concat();
        let ty = self.names.type_sig(&module.field_signature(row.signature)?)?;
        let data = module.field_data(token)?.map(|_| format!(" at Data{}", token.row())).unwrap_or_default();
        let flags = flags + &self.native_type(token).map_or(String::new(), |marshal| marshal + " ");
        self.line(format!(".field {offset}{flags}{ty} {}{data}{}", identifier(row.name), self.initial_value(token)));
        self.attributes(token)
    }

    fn native_type(&self, parent: Token) -> Option<String> {
        let blob = self.module.field_marshal(self.module.rows_for(Table::FieldMarshal, parent).next()?).native_type;
        Some(match keywords::NATIVE_TYPES.iter().find(|&&(_, code)| blob == [code]) {
            Some((phrase, _)) => format!("marshal({phrase})"),
            None => format!("marshal({{ {} }})", bytes(blob).trim_matches(['(', ')'])),
        })
    }

    fn initial_value(&self, parent: Token) -> String {
        self.module.constant_of(parent).map(|value| format!(" = {}", constant(value))).unwrap_or_default()
    }

    fn data(&mut self) -> Result<()> {
        let module = self.module;
        for field in module.tokens(Table::FieldRva).map(|row| module.field_rva(row).field) {
            let size = match module.field_signature(module.field(field).signature)?.unmodified() {
                TypeSig::Named { token, .. } => module.layout_of(*token).map_or(0, |layout| layout.size as usize),
                TypeSig::Primitive(primitive) => crate::blob::number(*primitive, &AttributeValue::Integer(0)).len(),
                _ => size_of::<u64>(),
            };
            let data =
                module.field_data(field)?.and_then(|data| data.get(..size)).ok_or(Error::Truncated("field data"))?;
            self.paragraph();
            self.line(format!(".data cil Data{} = bytearray {}", field.row(), bytes(data)));
        }
        Ok(())
    }

    fn method(&mut self, token: Token) -> Result<()> {
        let (module, row) = (self.module, self.module.method_def(token));
        self.paragraph();
        let sig = module.method_signature(row.signature)?;
        let find = |sequence| module.params(token).find(|&each| module.param(each).sequence == sequence);
        let typed = |ty, sequence| -> Result<String> {
            let marshal = find(sequence).and_then(|param| self.native_type(param));
            Ok(self.names.type_sig(ty)? + &marshal.map_or(String::new(), |marshal| format!(" {marshal}")))
        };
        let param = |(ty, sequence)| {
            let row = find(sequence).map(|each| module.param(each)).unwrap_or_default();
            let name = if row.name.is_empty() { String::new() } else { format!(" {}", identifier(row.name)) };
            Ok(describe(keywords::PARAM, row.flags.bits().into()) + &typed(ty, sequence)? + &name)
        };
        let header = format!(
            ".method {}{}{} {}{}({}) {}",
            [keywords::ACCESS, keywords::METHOD].map(|table| describe(table, row.flags.bits().into())).concat(),
            convention(&sig),
            typed(&sig.returns, 0)?,
            identifier(row.name),
            self.generic_params(token)?,
            sig.params.iter().zip(1..).map(param).collect::<Result<Vec<_>>>()?.join(", "),
            describe(keywords::METHOD_IMPL, row.impl_flags.bits().into()).trim_end(),
        );
        self.tagged(LineKind::MethodHeader(token), header);
        self.open();
        self.method_directives(token)?;
        if let Some(body) = module.method_body(token)? {
            self.body(token, &body)?;
        }
        self.close();
        Ok(())
    }

    fn method_directives(&mut self, token: Token) -> Result<()> {
        let module = self.module;
        if module.entry_point() == Some(token) {
            self.line(".entrypoint");
        }
        self.attributes(token)?;
        self.generic_param_attributes(token)?;
        for param in module.params(token) {
            let default = self.initial_value(param);
            if !default.is_empty() || module.attributes(param).next().is_some() {
                self.line(format!(".param [{}]{default}", module.param(param).sequence));
                self.attributes(param)?;
            }
        }
        for implementation in module.method_impls(module.owner(token)).filter(|each| each.body == token) {
            self.line(format!(".override method {}", self.names.method(implementation.declaration)?));
        }
        Ok(())
    }
}

fn constant(row: ConstantRow<'_>) -> String {
    let Some(primitive) = row.primitive() else { return "nullref".into() };
    let value = match (primitive, row.number()) {
        (Primitive::Bool, Some(value)) => (value != AttributeValue::Integer(0)).to_string(),
        (_, Some(AttributeValue::Integer(value))) => value.to_string(),
        (Primitive::R4, Some(AttributeValue::Real(value))) if !value.is_finite() => {
            format!("{:#X}", (value as f32).to_bits())
        }
        (_, Some(AttributeValue::Real(value))) if !value.is_finite() => format!("{:#X}", value.to_bits()),
        (_, Some(AttributeValue::Real(value))) => format!("{value:?}"),
        _ => return string_literal(&row.utf16()),
    };
    format!("{}({value})", primitive.il_name())
}
