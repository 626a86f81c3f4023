//! What stands between a method's braces: directives, labels, blocks and handlers.

use std::ops::Range;

use rclr_loader::pdb::{NamedLocal, Position, SequencePoint};
use rclr_loader::schema::{MethodDefRow, MethodImplRow, ParamRow, StandAloneSigRow};
use rclr_loader::{MethodFlags, MethodImplFlags, ParamFlags, Primitive, Table, Token, TypeSig};
use rustc_hash::FxHashMap;

use super::declarations::{Method, names};
use super::literals::Constant;
use super::signatures::Variable;
use super::{Parser, Result};
use crate::{Code, Handler, HandlerKind, Item, Label, blob};

pub(super) struct Body<'m> {
    pub method: &'m Method,
    pub code: Code,
    pub locals: Vec<Variable>,
    /// The names and slots of the locals in scope, innermost last.
    pub scope: Vec<(String, u16)>,
    pub points: Vec<(Label, Range<Position>)>,
    labels: FxHashMap<String, NamedLabel>,
    token: Token,
    class: Token,
    generic_params: Vec<Token>,
    /// The result's row, then each parameter's.
    first_param: u32,
    defaults: FxHashMap<u16, Constant>,
    /// What the next `.custom` belongs to.
    subject: Token,
}

struct NamedLabel {
    label: Label,
    first_mention: usize,
    is_defined: bool,
}

impl Body<'_> {
    pub fn here(&mut self) -> Label {
        let label = self.code.new_label();
        self.code.items.push(Item::Label(label));
        label
    }

    fn named_label(&mut self, name: String, position: usize) -> &mut NamedLabel {
        let new = || NamedLabel { label: self.code.new_label(), first_mention: position, is_defined: false };
        self.labels.entry(name).or_insert_with(new)
    }
}

impl Parser<'_> {
    pub(super) fn write_method(&mut self, method: &Method, class: Token) -> Result<()> {
        self.generic_names[1] = names(&method.generic_params);
        let (token, first_param) = (self.next_token(Table::MethodDef), self.next_token(Table::Param));
        let mut body = Body {
            method,
            code: Code::default(),
            locals: Vec::new(),
            scope: Vec::new(),
            points: Vec::new(),
            labels: FxHashMap::default(),
            token,
            class,
            generic_params: self.write_generic_params(&method.generic_params, token)?,
            first_param: first_param.row(),
            defaults: FxHashMap::default(),
            subject: token,
        };
        self.revisit(method.body, |this| this.code_block(&mut body))?;
        if let Some((name, missing)) =
            body.labels.iter().filter(|(_, l)| !l.is_defined).min_by_key(|(_, l)| l.first_mention)
        {
            return self.error_at(missing.first_mention, format!("this method has no label '{name}'"));
        }
        self.write_params(&body);
        let rva = self.write_code(&mut body)?;
        self.add(MethodDefRow {
            rva,
            impl_flags: MethodImplFlags::from_bits_retain(method.impl_flags),
            flags: MethodFlags::from_bits_retain(method.flags),
            name: &method.name,
            signature: &blob::method(&method.sig),
            first_param,
        });
        Ok(())
    }

    fn write_params(&mut self, body: &Body<'_>) {
        let mut flags = ParamFlags::empty();
        flags.set(ParamFlags::HAS_MARSHAL, body.method.native_result.is_some());
        let result = self.add(ParamRow { flags, ..ParamRow::default() });
        self.write_native_type(&body.method.native_result, result);
        for (param, sequence) in body.method.params.iter().zip(1..) {
            let default = body.defaults.get(&sequence);
            let mut flags = ParamFlags::from_bits_retain(param.flags);
            flags.set(ParamFlags::HAS_DEFAULT, default.is_some());
            flags.set(ParamFlags::HAS_MARSHAL, param.native_type.is_some());
            let token = self.add(ParamRow { flags, sequence, name: &param.name });
            self.write_native_type(&param.native_type, token);
            default.into_iter().for_each(|value| self.write_constant(value, token));
        }
    }

    fn write_code(&mut self, body: &mut Body<'_>) -> Result<u32> {
        if body.points.is_empty() {
            self.symbols.add_method(Token::NIL, &[], &[]);
            return Ok(0);
        }
        if !body.locals.is_empty() {
            let types: Vec<_> = body.locals.iter().map(|local| local.ty.clone()).collect();
            body.code.locals = self.assembly.metadata.share(StandAloneSigRow { signature: &blob::locals(&types) });
        }
        let code = body.code.assemble().or_else(|error| self.error_at(body.method.position, error.to_string()))?;
        let point = |(label, source): &(Label, Range<Position>)| SequencePoint {
            offset: code.offset(*label),
            document: self.document,
            source: Some(source.clone()),
        };
        let named = body.locals.iter().zip(0..u16::MAX).filter(|(local, _)| !local.name.is_empty());
        let locals: Vec<_> =
            named.map(|(local, slot)| NamedLocal { slot, name: &local.name, scope: 0..code.code_size }).collect();
        self.symbols.add_method(body.code.locals, &body.points.iter().map(point).collect::<Vec<_>>(), &locals);
        Ok(self.assembly.add_body(&code))
    }

    fn code_block(&mut self, body: &mut Body<'_>) -> Result<Range<Label>> {
        self.expect("{")?;
        let (start, outer_names) = (body.here(), body.scope.len());
        while !self.eat("}") {
            self.nested(|this| this.code_item(body))?;
        }
        body.scope.truncate(outer_names);
        Ok(start..body.here())
    }

    fn code_item(&mut self, body: &mut Body<'_>) -> Result<()> {
        if self.peek(0) == "{" {
            return self.code_block(body).map(drop);
        }
        if self.at_name() && self.peek(0) != "#line" {
            return if self.peek(1) == ":" { self.define_label(body) } else { self.instruction(body) };
        }
        match self.advance() {
            ".entrypoint" => self.assembly.entry_point = body.token,
            // The depth is computed.
            ".maxstack" => _ = self.integer()?,
            ".zeroinit" => body.code.init_locals = true,
            ".locals" => self.locals(body)?,
            ".try" => self.try_block(body)?,
            ".custom" => self.attribute(body.subject)?,
            ".param" => body.subject = self.param_directive(body)?,
            ".data" => self.data_directive()?,
            ".override" => {
                let declaration = self.overridden(&body.method.sig)?;
                self.add(MethodImplRow { class: body.class, body: body.token, declaration });
            }
            _ => {
                self.position -= 1;
                self.ignored_directive("an instruction")?;
            }
        }
        Ok(())
    }

    fn define_label(&mut self, body: &mut Body<'_>) -> Result<()> {
        let (position, name) = (self.position, self.name()?);
        self.advance();
        let named = body.named_label(name.clone(), position);
        if std::mem::replace(&mut named.is_defined, true) {
            return self.error_at(position, format!("this method already has a label '{name}'"));
        }
        let label = named.label;
        body.code.items.push(Item::Label(label));
        Ok(())
    }

    pub(super) fn label(&mut self, body: &mut Body<'_>) -> Result<Label> {
        if self.kind() == super::lexer::Kind::Number {
            return self.unsupported("numeric offsets in place of labels");
        }
        let position = self.position;
        Ok(body.named_label(self.name()?, position).label)
    }

    fn locals(&mut self, body: &mut Body<'_>) -> Result<()> {
        body.code.init_locals |= self.eat("init");
        self.expect("(")?;
        let declare = |this: &mut Self| {
            let slot = this.bracketed::<u16>()?.map_or(body.locals.len(), usize::from);
            if slot >= u16::MAX.into() {
                return this.error_at(this.position, format!("a method may have at most {} locals", u16::MAX));
            }
            let local = this.variable()?;
            body.scope.push((local.name.clone(), slot as u16));
            let unused =
                Variable { flags: 0, ty: TypeSig::Primitive(Primitive::I4), name: String::new(), native_type: None };
            body.locals.resize(body.locals.len().max(slot + 1), unused);
            body.locals[slot] = local;
            Ok(())
        };
        self.separated(")", declare).map(drop)
    }

    fn param_directive(&mut self, body: &mut Body<'_>) -> Result<Token> {
        let Some(sequence) = self.bracketed::<u16>()? else {
            return self.generic_param_directive(&body.generic_params, 1);
        };
        if usize::from(sequence) > body.method.params.len() {
            return self.error_at(self.position - 2, format!("this method has no parameter {sequence}"));
        }
        body.defaults.extend(self.initial_value()?.map(|value| (sequence, value)));
        Ok(Token::new(Table::Param, body.first_param + u32::from(sequence)))
    }

    fn try_block(&mut self, body: &mut Body<'_>) -> Result<()> {
        let protected = self.region(body)?;
        let handlers_before = body.code.handlers.len();
        loop {
            let kind = if self.eat("catch") {
                HandlerKind::Catch(self.type_token()?)
            } else if self.eat("filter") {
                HandlerKind::Filter(if self.peek(0) == "{" { self.code_block(body)?.start } else { self.label(body)? })
            } else if self.eat("finally") {
                HandlerKind::Finally
            } else if self.eat("fault") {
                HandlerKind::Fault
            } else if body.code.handlers.len() == handlers_before {
                return self.expected("'catch', 'filter', 'finally' or 'fault'");
            } else {
                return Ok(());
            };
            self.eat("handler");
            let code = self.region(body)?;
            body.code.handlers.push(Handler { kind, protected: protected.clone(), code });
        }
    }

    /// A block, or `Start to End`.
    fn region(&mut self, body: &mut Body<'_>) -> Result<Range<Label>> {
        if self.peek(0) == "{" {
            return self.code_block(body);
        }
        let start = self.label(body)?;
        self.expect("to")?;
        Ok(start..self.label(body)?)
    }
}
