//! Visits every child of a node, in the order of evaluation.
//!
//! A visitor overrides the methods that it cares about, and calls `walk_*` to go on into the children. One macro
//! writes both the shared and the mutable visitor.

use super::*;

macro_rules! visitor {
    ($name:ident $(, $m:tt)?) => {
        pub trait $name {
            fn visit_expr(&mut self, expr: &$($m)? Expr) {
                self.walk_expr(expr);
            }

            fn visit_stmt(&mut self, stmt: &$($m)? Stmt) {
                self.walk_stmt(stmt);
            }

            fn visit_pattern(&mut self, pattern: &$($m)? Pattern) {
                self.walk_pattern(pattern);
            }

            /// A lambda or a local function.
            fn visit_function(&mut self, function: &$($m)? Function) {
                self.visit_stmt(&$($m)? function.code);
            }

            fn visit_catch(&mut self, catch: &$($m)? Catch) {
                self.walk_catch(catch);
            }

            fn visit_template(&mut self, template: &$($m)? Template) {
                self.visit_expr(&$($m)? template.expr);
            }

            fn visit_exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e $($m)? Expr>) {
                for expr in exprs {
                    self.visit_expr(expr);
                }
            }

            fn visit_boxed(&mut self, expr: &$($m)? Option<Box<Expr>>) {
                if let Some(expr) = expr {
                    self.visit_expr(expr);
                }
            }

            fn visit_stmts(&mut self, statements: &$($m)? [Stmt]) {
                for stmt in statements {
                    self.visit_stmt(stmt);
                }
            }

            fn visit_patterns(&mut self, patterns: &$($m)? [Pattern]) {
                for pattern in patterns {
                    self.visit_pattern(pattern);
                }
            }

            fn visit_arguments(&mut self, arguments: &$($m)? [Argument]) {
                for argument in arguments {
                    self.visit_expr(&$($m)? argument.value);
                }
            }

            fn walk_expr(&mut self, expr: &$($m)? Expr) {
                use ExprKind::*;
                with_stack(|| match &$($m)? expr.kind {
                    Literal | Default | Local(_) | This | TypeToken(_) | SizeOf(_) | FunctionAddress { .. }
                    | ConstantSpan(_) | Placeholder(_) | Discard | NewTypeParameter | TypeOf(_) => {}
                    ArrayLength(operand) | As(operand) | Throw(operand) | AddressOf(operand) | Indirection(operand)
                    | StackAlloc(operand) | FromEnd(operand) | IsType { operand, .. } | Unary { operand, .. }
                    | MakeReference(operand) | Referenced(operand) | Aliased { value: operand, .. } => self.visit_expr(operand),
                    Field { receiver, .. } | NewDelegate { receiver, .. } | MethodGroup { receiver, .. } => {
                        self.visit_boxed(receiver)
                    }
                    Binary { left, right, .. } | Logical { left, right, .. } | Assign { target: left, value: right }
                    | RefAssign { target: left, value: right } | CoalesceAssign { target: left, value: right }
                    | InlineArrayElement { array: left, index: right } => {
                        self.visit_expr(left);
                        self.visit_expr(right);
                    }
                    ArrayElement { array: first, indices: rest } | Initialize { object: first, steps: rest, .. } => {
                        self.visit_expr(first);
                        self.visit_exprs(rest);
                    }
                    NewArray { sizes, elements } => {
                        self.visit_exprs(sizes);
                        self.visit_exprs(elements.into_iter().flatten());
                    }
                    StackAllocArray { count, elements, .. } => {
                        self.visit_expr(count);
                        self.visit_exprs(elements.into_iter().flatten());
                    }
                    Call(call) => {
                        self.visit_exprs(&$($m)? call.receiver);
                        self.visit_arguments(&$($m)? call.arguments);
                    }
                    Property(access) => {
                        self.visit_exprs(&$($m)? access.receiver);
                        self.visit_arguments(&$($m)? access.arguments);
                    }
                    New { arguments, .. } => self.visit_arguments(arguments),
                    PointerCall { pointer, arguments } => {
                        self.visit_expr(pointer);
                        self.visit_arguments(arguments);
                    }
                    Convert { operand, conversion, .. } => {
                        self.visit_expr(operand);
                        match conversion {
                            Conversion::Lifted(template) => self.visit_template(template),
                            Conversion::Tuple(elements) => {
                                for template in elements {
                                    self.visit_template(template);
                                }
                            }
                            _ => {}
                        }
                    }
                    Conditional { condition, then, otherwise, .. } => {
                        self.visit_expr(condition);
                        self.visit_expr(then);
                        self.visit_expr(otherwise);
                    }
                    Sequence { statements, value, .. } => {
                        self.visit_stmts(statements);
                        self.visit_expr(value);
                    }
                    Error(parts) | Tuple(parts) => self.visit_exprs(parts),
                    Let { bindings, body } => {
                        for (_, value) in bindings {
                            self.visit_expr(value);
                        }
                        self.visit_expr(body);
                    }
                    ImplicitIndexer(indexer) => {
                        self.visit_expr(&$($m)? indexer.receiver);
                        self.visit_expr(&$($m)? indexer.argument);
                        self.visit_template(&$($m)? indexer.length);
                        self.visit_template(&$($m)? indexer.access);
                    }
                    Range { start, end } => {
                        self.visit_boxed(start);
                        self.visit_boxed(end);
                    }
                    CompoundAssign { target: first, update: then, .. } | InPlaceAssign { target: first, call: then }
                    | ConditionalAccess { receiver: first, access: then } => {
                        self.visit_expr(first);
                        self.visit_template(then);
                    }
                    Coalesce { left, when_present, right } => {
                        self.visit_expr(left);
                        self.visit_template(when_present);
                        self.visit_expr(right);
                    }
                    UserLogical { left, decides, combine } => {
                        self.visit_expr(left);
                        self.visit_template(decides);
                        self.visit_template(combine);
                    }
                    Deconstruct { value, unpack } => {
                        self.visit_expr(value);
                        self.walk_unpack(unpack);
                    }
                    IsPattern { operand, pattern } => {
                        self.visit_expr(operand);
                        self.visit_pattern(pattern);
                    }
                    Switch { operand, arms } => {
                        self.visit_expr(operand);
                        for arm in arms {
                            self.visit_pattern(&$($m)? arm.pattern);
                            self.visit_exprs(&$($m)? arm.guard);
                            self.visit_expr(&$($m)? arm.value);
                        }
                    }
                    Collection(collection) => self.walk_collection(collection),
                    Interpolation(parts) => {
                        for part in parts {
                            let (InterpolationPart::Text(value) | InterpolationPart::Hole { value, .. }) = part;
                            self.visit_expr(value);
                            if let InterpolationPart::Hole { alignment, .. } = part {
                                self.visit_boxed(alignment);
                            }
                        }
                    }
                    Handler(handler) => {
                        self.visit_expr(&$($m)? handler.create);
                        self.visit_exprs(&$($m)? handler.appends);
                    }
                    Lambda(function) => self.visit_function(function),
                    Await(awaited) => {
                        self.visit_expr(&$($m)? awaited.operand);
                        self.visit_template(&$($m)? awaited.get_awaiter);
                        self.visit_template(&$($m)? awaited.is_completed);
                        self.visit_template(&$($m)? awaited.get_result);
                    }
                })
            }

            fn walk_stmt(&mut self, stmt: &$($m)? Stmt) {
                use StmtKind::*;
                with_stack(|| match &$($m)? stmt.kind {
                    Label(_) | Goto(_) | YieldBreak => {}
                    Block { statements, .. } => self.visit_stmts(statements),
                    Expr(value) | YieldReturn(value) | GotoIf { condition: value, .. } | Dispatch { value, .. } => {
                        self.visit_expr(value)
                    }
                    Return(value) | Throw(value) => self.visit_exprs(value),
                    Try(attempt) => {
                        self.visit_stmt(&$($m)? attempt.body);
                        for catch in &$($m)? attempt.catches {
                            self.visit_catch(catch);
                        }
                        if let Some(finally) = &$($m)? attempt.finally {
                            self.visit_stmt(finally);
                        }
                    }
                    If { condition, then, otherwise } => {
                        self.visit_expr(condition);
                        self.visit_stmt(then);
                        if let Some(otherwise) = otherwise {
                            self.visit_stmt(otherwise);
                        }
                    }
                    Loop(repeat) => {
                        if repeat.tests_first {
                            self.visit_exprs(&$($m)? repeat.condition);
                        }
                        self.visit_stmt(&$($m)? repeat.body);
                        self.visit_stmts(&$($m)? repeat.steps);
                        if !repeat.tests_first {
                            self.visit_exprs(&$($m)? repeat.condition);
                        }
                    }
                    Foreach(each) => {
                        self.visit_expr(&$($m)? each.collection);
                        self.walk_enumeration(&$($m)? each.enumeration);
                        self.visit_template(&$($m)? each.assign);
                        self.visit_stmt(&$($m)? each.body);
                    }
                    Switch(switch) => {
                        self.visit_expr(&$($m)? switch.operand);
                        for section in &$($m)? switch.sections {
                            for case in &$($m)? section.cases {
                                if let Some(pattern) = &$($m)? case.pattern {
                                    self.visit_pattern(pattern);
                                }
                                self.visit_exprs(&$($m)? case.guard);
                            }
                            self.visit_stmts(&$($m)? section.statements);
                        }
                    }
                    Using { resources, body } => {
                        self.walk_resources(resources);
                        self.visit_stmt(body);
                    }
                    UsingDeclaration(resources) => self.walk_resources(resources),
                    Lock { object, body } => {
                        self.visit_expr(object);
                        self.visit_stmt(body);
                    }
                    Fixed { pins, body } => {
                        for pin in pins {
                            match &$($m)? pin.source {
                                PinSource::Variable(value) | PinSource::Array(value) => self.visit_expr(value),
                                PinSource::Pinnable { value, reference } => {
                                    self.visit_expr(value);
                                    self.visit_template(reference);
                                }
                            }
                        }
                        self.visit_stmt(body);
                    }
                    LocalFunction(function) => self.visit_function(function),
                })
            }

            fn walk_pattern(&mut self, pattern: &$($m)? Pattern) {
                use PatternKind::*;
                with_stack(|| match &$($m)? pattern.kind {
                    Any | Null | Type => {}
                    Compare(_, value) => self.visit_expr(value),
                    Recursive { positional, properties } => {
                        if let Some(positional) = positional {
                            if let PositionalSource::Method(method) = &$($m)? positional.source {
                                self.visit_template(&$($m)? method.call);
                            }
                            self.visit_patterns(&$($m)? positional.patterns);
                        }
                        for property in properties {
                            self.visit_template(&$($m)? property.member);
                            self.visit_pattern(&$($m)? property.pattern);
                        }
                    }
                    List(list) => {
                        self.visit_template(&$($m)? list.length);
                        if let Some(element) = &$($m)? list.element {
                            self.visit_template(&$($m)? element.access);
                        }
                        self.visit_patterns(&$($m)? list.before);
                        if let Some((slice, pattern)) = &$($m)? list.slice {
                            self.visit_template(&$($m)? slice.access);
                            self.visit_pattern(pattern);
                        }
                        self.visit_patterns(&$($m)? list.after);
                    }
                    Not(negated) => self.visit_pattern(negated),
                    And(left, right) | Or(left, right) => {
                        self.visit_pattern(left);
                        self.visit_pattern(right);
                    }
                })
            }

            fn walk_catch(&mut self, catch: &$($m)? Catch) {
                self.visit_exprs(&$($m)? catch.filter);
                self.visit_stmt(&$($m)? catch.body);
            }

            fn walk_resources(&mut self, resources: &$($m)? [Resource]) {
                for resource in resources {
                    self.visit_expr(&$($m)? resource.value);
                    self.visit_template(&$($m)? resource.dispose);
                }
            }

            fn walk_enumeration(&mut self, enumeration: &$($m)? Enumeration) {
                let Enumeration::Enumerator(enumerator) = enumeration else { return };
                self.visit_template(&$($m)? enumerator.get_enumerator);
                self.visit_template(&$($m)? enumerator.move_next);
                self.visit_template(&$($m)? enumerator.current);
                if let Some(dispose) = &$($m)? enumerator.dispose {
                    self.visit_template(dispose);
                }
            }

            fn walk_unpack(&mut self, unpack: &$($m)? Unpack) {
                let parts = match unpack {
                    Unpack::Store { target, convert } => {
                        self.visit_expr(target);
                        return self.visit_template(convert);
                    }
                    Unpack::Tuple(parts) => parts,
                    Unpack::Method(method, parts) => {
                        self.visit_template(&$($m)? method.call);
                        parts
                    }
                };
                for part in parts {
                    self.walk_unpack(part);
                }
            }

            fn walk_collection(&mut self, collection: &$($m)? Collection) {
                if let CollectionTarget::Add { create, .. } = &$($m)? collection.target {
                    self.visit_expr(create);
                }
                for element in &$($m)? collection.elements {
                    match element {
                        CollectionElement::Value(value) => self.visit_expr(value),
                        CollectionElement::Spread(spread) => {
                            self.visit_expr(&$($m)? spread.collection);
                            if let Some(length) = &$($m)? spread.length {
                                self.visit_template(length);
                            }
                            self.walk_enumeration(&$($m)? spread.enumeration);
                            self.visit_template(&$($m)? spread.item);
                        }
                    }
                }
                if let CollectionTarget::Builder(build) = &$($m)? collection.target {
                    self.visit_template(build);
                }
            }
        }
    };
}

visitor!(Visitor);
visitor!(VisitorMut, mut);
