//! The third pass, which writes the declarations as rows.

use rclr_loader::schema::*;
use rclr_loader::{Access, FieldFlags, GenericParamFlags, Token, TypeFlags};

use super::classes::split_name;
use super::declarations::{Class, Field, GenericParam, Property, PropertyType, names};
use super::literals::Constant;
use super::signatures::NativeType;
use super::{Parser, Result};
use crate::text::keywords::ACCESSORS;
use crate::text::listing::MODULE_TYPE;
use crate::{AssemblyBuilder, blob};

impl Parser<'_> {
    pub(super) fn add(&mut self, row: impl Row) -> Token {
        self.assembly.metadata.add(row)
    }

    pub(super) fn next_token(&self, table: Table) -> Token {
        self.assembly.metadata.next_token(table)
    }

    pub(super) fn write(&mut self, assembly_attributes: &[usize]) -> Result<()> {
        self.number_members()?;
        let data = std::mem::take(&mut self.data);
        let data_rva = self.assembly.add_field_data(&data);
        for index in 0..self.classes.len() {
            // Looking up members needs only a class's name and base, which stay behind.
            let Class { name, has_chosen_base, .. } = &self.classes[index];
            let remainder = Class { name: name.clone(), has_chosen_base: *has_chosen_base, ..Class::default() };
            let class = std::mem::replace(&mut self.classes[index], remainder);
            self.write_class(&class, data_rva)?;
        }
        self.attributes_at(assembly_attributes, AssemblyBuilder::ASSEMBLY)
    }

    fn number_members(&mut self) -> Result<()> {
        let (mut field_rows, mut method_rows) = (1.., 1..);
        for (class, row) in self.classes.iter().zip(1..) {
            let fields = class.fields.iter().zip(&mut field_rows);
            let fields =
                fields.map(|(f, row)| (&f.name, blob::field(&f.ty), f.position, Token::new(Table::Field, row)));
            let methods = class.methods.iter().zip(&mut method_rows);
            let methods =
                methods.map(|(m, row)| (&m.name, blob::method(&m.sig), m.position, Token::new(Table::MethodDef, row)));
            for (name, signature, position, token) in fields.chain(methods) {
                if self.member_rows.insert((Token::new(Table::TypeDef, row), name.clone(), signature), token).is_some()
                {
                    return self.error_at(position, format!("'{name}' is already declared with this signature"));
                }
            }
        }
        Ok(())
    }

    fn write_class(&mut self, class: &Class, data_rva: u32) -> Result<()> {
        let token = self.class_row(class);
        self.generic_names = [names(&class.generic_params), Vec::new()];
        for &interface in &class.interfaces {
            self.add(InterfaceImplRow { class: token, interface });
        }
        if class.packing.is_some() || class.size.is_some() {
            self.add(ClassLayoutRow {
                packing: class.packing.unwrap_or(0),
                size: class.size.unwrap_or(0),
                parent: token,
            });
        }
        let generic_params = self.write_generic_params(&class.generic_params, token)?;
        let mut subject = if token == MODULE_TYPE { AssemblyBuilder::MODULE } else { token };
        for &position in &class.directives {
            self.revisit(position, |this| match this.advance() {
                ".custom" => this.attribute(subject),
                ".param" => this.generic_param_directive(&generic_params, 0).map(|param| subject = param),
                _ => this.class_override(token),
            })?;
        }
        class.fields.iter().try_for_each(|field| self.write_field(field, data_rva))?;
        class.methods.iter().try_for_each(|method| self.write_method(method, token))?;
        let is_event = |each: &Property| matches!(each.ty, PropertyType::Event(_));
        if class.properties.iter().any(is_event) {
            self.add(EventMapRow { parent: token, first: self.next_token(Table::Event) });
        }
        if !class.properties.iter().all(is_event) {
            self.add(PropertyMapRow { parent: token, first: self.next_token(Table::Property) });
        }
        class.properties.iter().try_for_each(|each| self.revisit(each.body, |this| this.write_property(each)))
    }

    fn class_row(&mut self, class: &Class) -> Token {
        let mut flags = TypeFlags::from_bits_retain(class.flags);
        if class.enclosing.is_some() && !flags.is_nested() {
            let access = if flags.access() == Access::Public { Access::Public } else { Access::Private };
            flags = TypeFlags::from_bits_retain(class.flags & !7) | TypeFlags::nested(access);
        }
        let is_interface = flags.contains(TypeFlags::INTERFACE);
        flags.set(TypeFlags::ABSTRACT, is_interface || flags.contains(TypeFlags::ABSTRACT));
        let (namespace, name) = split_name(&class.name, class.enclosing.is_some());
        let (first_field, first_method) = (self.next_token(Table::Field), self.next_token(Table::MethodDef));
        let extends = if is_interface { Token::NIL } else { class.extends };
        let token = self.add(TypeDefRow { flags, name, namespace, extends, first_field, first_method });
        if let Some(enclosing) = class.enclosing {
            self.add(NestedClassRow { nested: token, enclosing });
        }
        token
    }

    pub(super) fn write_generic_params(&mut self, params: &[GenericParam], owner: Token) -> Result<Vec<Token>> {
        let write = |(param, number): (&GenericParam, u16)| {
            let flags = GenericParamFlags::from_bits_retain(param.flags);
            let token = self.add(GenericParamRow { number, flags, owner, name: &param.name });
            if let Some(position) = param.constraints {
                for constraint in self.revisit(position + 1, |this| this.separated(")", Self::type_token))? {
                    self.add(GenericParamConstraintRow { owner: token, constraint });
                }
            }
            Ok(token)
        };
        params.iter().zip(0..).map(write).collect()
    }

    /// The rest of `.param type [1]` or `.param type T`, which makes that parameter the subject of attributes.
    pub(super) fn generic_param_directive(&mut self, params: &[Token], list: usize) -> Result<Token> {
        self.expect("type")?;
        let index = match self.bracketed::<usize>()? {
            Some(position) => position.checked_sub(1),
            None => self.name().map(|name| self.generic_names[list].iter().position(|each| *each == name))?,
        };
        let param = index.and_then(|index| params.get(index));
        param.map_or_else(
            || self.error_at(self.position - 1, "there is no such type parameter".into()),
            |&token| Ok(token),
        )
    }

    fn write_field(&mut self, field: &Field, data_rva: u32) -> Result<()> {
        let mut flags = FieldFlags::from_bits_retain(field.flags);
        flags.set(FieldFlags::HAS_DEFAULT, field.value.is_some());
        flags.set(FieldFlags::HAS_MARSHAL, field.native_type.is_some());
        flags.set(FieldFlags::HAS_RVA, field.data_label.is_some());
        let token = self.add(FieldRow { flags, name: &field.name, signature: &blob::field(&field.ty) });
        self.write_native_type(&field.native_type, token);
        field.value.iter().for_each(|value| self.write_constant(value, token));
        if let Some(offset) = field.offset {
            self.add(FieldLayoutRow { offset, field: token });
        }
        if let Some(label) = &field.data_label {
            let Some(offset) = self.data_labels.get(label) else {
                return self.error_at(field.position, format!("no .data has the label '{label}'"));
            };
            self.add(FieldRvaRow { rva: data_rva + offset, field: token });
        }
        self.attributes_at(&field.attributes, token)
    }

    pub(super) fn write_constant(&mut self, (kind, value): &Constant, parent: Token) {
        self.add(ConstantRow { kind: (*kind).into(), parent, value });
    }

    pub(super) fn write_native_type(&mut self, native_type: &NativeType, parent: Token) {
        if let Some(native_type) = native_type {
            self.add(FieldMarshalRow { parent, native_type });
        }
    }

    fn write_property(&mut self, property: &Property) -> Result<()> {
        let name = &property.name;
        let owner = match &property.ty {
            PropertyType::Property(sig) => self.add(PropertyRow { flags: 0, name, signature: &blob::method(sig) }),
            PropertyType::Event(handler) => self.add(EventRow { flags: 0, name, handler: *handler }),
        };
        self.expect("{")?;
        while !self.eat("}") {
            if self.eat(".custom") {
                self.attribute(owner)?;
            } else if let Some(&(_, role)) = ACCESSORS.iter().find(|(directive, _)| self.eat(directive)) {
                let method = self.accessor()?;
                self.add(MethodSemanticsRow { role, method, owner });
            } else {
                self.ignored_directive("an accessor, such as '.get'")?;
            }
        }
        Ok(())
    }

    /// An accessor is a method of the class being written, whether or not the text names that class.
    fn accessor(&mut self) -> Result<Token> {
        let mut sig = self.result()?;
        let (name, position) = (self.owner_and_name()?.1, self.position - 1);
        self.parameters(&mut sig)?;
        let class = Token::new(Table::TypeDef, self.assembly.metadata.row_count(Table::TypeDef));
        let found = [sig.has_this, true].into_iter().find_map(|has_this| {
            self.member_rows.get(&(
                class,
                name.clone(),
                blob::method(&rclr_loader::MethodSig { has_this, ..sig.clone() }),
            ))
        });
        found.map_or_else(
            || self.error_at(position, format!("this class has no such method '{name}'")),
            |&token| Ok(token),
        )
    }

    fn attributes_at(&mut self, positions: &[usize], parent: Token) -> Result<()> {
        positions.iter().try_for_each(|position| self.revisit(position + 1, |this| this.attribute(parent)))
    }

    /// The rest of a `.custom` directive.
    pub(super) fn attribute(&mut self, parent: Token) -> Result<()> {
        let (constructor, _) = self.method_ref()?;
        let value = match (self.eat("="), self.peek(0)) {
            (true, "{") => self.attribute_arguments()?,
            (true, _) => self.bytes()?,
            (false, _) => blob::NO_ARGUMENTS.into(),
        };
        self.add(CustomAttributeRow { parent, constructor, value: &value });
        Ok(())
    }

    /// The rest of `.override Base::Method with void Class::Method()`.
    fn class_override(&mut self, class: Token) -> Result<()> {
        let start = self.position;
        while !matches!(self.advance(), "with" | "") {}
        self.eat("method");
        let (body, sig) = self.method_ref()?;
        let declaration = self.revisit(start, |this| this.overridden(&sig))?;
        self.add(MethodImplRow { class, body, declaration });
        Ok(())
    }

    /// In its short form, an overridden method has the signature of the method that overrides it.
    pub(super) fn overridden(&mut self, sig: &rclr_loader::MethodSig) -> Result<Token> {
        if self.eat("method") {
            return Ok(self.method_ref()?.0);
        }
        let (owner, name) = self.owner_and_name()?;
        self.member(owner, name, blob::method(sig), self.position - 1)
    }
}
