//! Statements. Blocks that only lowering needed are merged into the list around them, so every local gets its own name.

use std::cell::{Cell, LazyCell, RefCell};
use std::hash::Hash;

use rclr_semantics::bound::*;
use rclr_semantics::{Compilation, MethodKind, TypeDefId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::prepare::{self, Jumps, Mentions};
use super::{Lines, Printer, commas};
use crate::Pass;
use crate::make::Make;

/// Prints the code of one body.
pub(super) struct CodePrinter<'p> {
    pub printer: &'p Printer<'p>,
    pub cx: &'p Compilation,
    pub make: Make<'p>,
    /// The type whose member this is.
    pub owner: Option<TypeDefId>,
    /// Whether the text being printed is inside `checked(...)`.
    pub is_checked: Cell<bool>,
    locals: RefCell<Names<LocalId>>,
    labels: RefCell<Names<LabelId>>,
    /// How many jumps lead to each label.
    jumps: RefCell<FxHashMap<LabelId, usize>>,
    /// The `break` and `continue` labels of the innermost loop.
    innermost_loop: Cell<Option<[LabelId; 2]>>,
    returns_ref: Cell<bool>,
}

/// Hands out names that differ from each other.
struct Names<Id> {
    given: FxHashMap<Id, String>,
    uses: FxHashMap<String, usize>,
}

impl<Id: Eq + Hash> Names<Id> {
    fn new() -> RefCell<Self> {
        RefCell::new(Names { given: FxHashMap::default(), uses: FxHashMap::default() })
    }

    fn name(&mut self, id: Id, wish: impl FnOnce() -> String) -> String {
        let choose = || {
            let mut name = wish();
            while let Some(count) = self.uses.get_mut(&name) {
                *count += 1;
                name = format!("{name}{count}");
            }
            self.uses.insert(name.clone(), 1);
            name
        };
        self.given.entry(id).or_insert_with(choose).clone()
    }
}

impl<'p> CodePrinter<'p> {
    /// Names the parameters as their declaration does, and the user's locals ahead of any temporary.
    pub fn new(printer: &'p Printer<'p>, body: &Body, parameter_names: Vec<String>) -> Self {
        let make = printer.make(&body.tables, body.function.span);
        let (is_checked, jumps, innermost_loop, returns_ref) = Default::default();
        let owner = body.function.method.map(|method| printer.cx.owner(method));
        let (locals, labels) = (Names::new(), Names::new());
        let code = CodePrinter {
            printer,
            cx: printer.cx,
            make,
            owner,
            is_checked,
            locals,
            labels,
            jumps,
            innermost_loop,
            returns_ref,
        };
        for (&parameter, name) in body.function.parameters.iter().zip(parameter_names) {
            code.locals.borrow_mut().name(parameter, || name);
        }
        let users = Mentions::of(&body.function.code).into_iter().filter(|&local| !body.tables[local].is_temporary());
        users.for_each(|local| drop(code.local_name(local)));
        code
    }

    pub fn local_name(&self, local: LocalId) -> String {
        self.locals.borrow_mut().name(local, || match self.make.info(local).name.as_str() {
            "_" | "" => "unnamed".to_owned(),
            name => self.printer.identifier(name),
        })
    }

    fn label_name(&self, label: LabelId) -> String {
        let Label { name, span } = self.make.tables.borrow()[label].clone();
        let made_up = || format!("{}_label", name.replace(|c: char| !c.is_alphanumeric(), "_"));
        self.labels.borrow_mut().name(label, || if span.is_some() { self.printer.identifier(&name) } else { made_up() })
    }

    pub fn declaration(&self, local: LocalId) -> String {
        let info = self.make.info(local);
        let pinned = if info.kind == LocalKind::Pinned { "pinned " } else { "" };
        let is_out_of_place = info.kind != LocalKind::Parameter && info.is_ref() && !info.ref_kind.is_readonly();
        let passing = if is_out_of_place { "ref " } else { info.ref_kind.prefix() };
        format!("{pinned}{passing}{} {}", self.printer.ty(info.ty), self.local_name(local))
    }

    /// Rewrites what C# has no syntax for, in a function and those nested in it.
    pub fn prepare(&self, function: &mut Function) {
        prepare::rewrite(&self.make, function, self.printer.runnable);
        self.jumps.borrow_mut().extend(Jumps::of(&mut function.code));
    }

    pub fn function_body(&self, out: &mut Lines, function: &Function) {
        let returns_ref = self.returns_ref.replace(function.return_ref.is_by_ref());
        let (innermost_loop, is_checked) = (self.innermost_loop.take(), self.is_checked.get());
        out.braces(|out| self.statement_list(out, &function.code));
        self.returns_ref.set(returns_ref);
        self.innermost_loop.set(innermost_loop);
        self.is_checked.set(is_checked);
    }

    fn braced(&self, out: &mut Lines, stmt: &Stmt) {
        out.braces(|out| self.statement_list(out, stmt));
    }

    /// Lists the locals and statements of a block, and of the blocks in it that need no braces.
    fn merge<'s>(&self, stmt: &'s Stmt, locals: &mut Vec<LocalId>, list: &mut Vec<&'s Stmt>) {
        let (StmtKind::Block { locals: own, statements }, None) = (&stmt.kind, self.as_fixed(stmt)) else {
            return list.push(stmt);
        };
        locals.extend(own);
        for inner in statements {
            match &inner.kind {
                // Until closures are lowered, it matters which block declares a variable.
                StmtKind::Block { locals, .. }
                    if self.printer.pass < Pass::Closures
                        && locals.iter().any(|&it| !self.make.info(it).is_temporary()) =>
                {
                    list.push(inner)
                }
                StmtKind::Label(label) if !self.jumps.borrow().contains_key(label) => {}
                _ => with_stack(|| self.merge(inner, locals, list)),
            }
        }
    }

    /// Declares each local where it is first used; or at the top, with a value, if a jump might pass that place by.
    fn statement_list(&self, out: &mut Lines, stmt: &Stmt) {
        let (mut locals, mut list) = (Vec::new(), Vec::new());
        self.merge(stmt, &mut locals, &mut list);
        let mut undeclared: FxHashSet<LocalId> = locals.into_iter().collect();
        if self.printer.runnable
            && list.iter().any(|stmt| matches!(stmt.kind, StmtKind::Label(_) | StmtKind::LocalFunction(_)))
        {
            let used = list.iter().flat_map(|&stmt| Mentions::of(stmt));
            used.filter(|local| undeclared.remove(local)).for_each(|local| self.declare(out, local));
        }
        // The first part of a `for`, when the statement before it only declares its counter.
        let mut loop_start = String::new();
        let mentions = |(index, &stmt): (usize, &&Stmt)| Mentions::of(stmt).into_iter().map(move |it| (it, index));
        let last_mentions = LazyCell::new(|| list.iter().enumerate().flat_map(mentions).collect::<FxHashMap<_, _>>());
        for (index, &stmt) in list.iter().enumerate() {
            out.origin = stmt.span;
            let mut mentioned = if undeclared.is_empty() { Vec::new() } else { Mentions::of(stmt) };
            let initialized = initialized_local(stmt)
                .filter(|local| !mentioned.get(1..).unwrap_or_default().contains(local) && undeclared.remove(local));
            mentioned.retain(|local| undeclared.remove(local));
            mentioned.into_iter().for_each(|local| self.declare(out, local));
            match (initialized, &stmt.kind) {
                (Some(local), StmtKind::Expr(assignment)) => {
                    let declaration = self.declaration(local);
                    let text = declaration[..declaration.len() - self.local_name(local).len()].to_owned()
                        + &self.text(assignment);
                    match list[index + 1..].first().map(|next| &next.kind) {
                        Some(StmtKind::Loop(repeat))
                            if !repeat.steps.is_empty() && last_mentions[&local] == index + 1 =>
                        {
                            loop_start = text
                        }
                        _ => out.line(&(text + ";")),
                    }
                }
                (_, StmtKind::Loop(repeat)) => {
                    with_stack(|| self.repeat(out, repeat, &std::mem::take(&mut loop_start)))
                }
                _ => with_stack(|| self.statement(out, stmt, list.get(index + 1).copied())),
            }
        }
    }

    fn declare(&self, out: &mut Lines, local: LocalId) {
        let info = self.make.info(local);
        let value = match (self.printer.runnable, info.is_ref()) {
            (false, _) => String::new(),
            (true, false) => " = default".to_owned(),
            (true, true) => {
                format!(" = ref global::System.Runtime.CompilerServices.Unsafe.NullRef<{}>()", self.printer.ty(info.ty))
            }
        };
        out.line(&format!("{}{value};", self.declaration(local)));
    }

    fn jump(&self, target: LabelId) -> String {
        match self.innermost_loop.get() {
            Some([break_label, _]) if target == break_label => "break;".to_owned(),
            Some([_, continue_label]) if target == continue_label => "continue;".to_owned(),
            _ => self.goto(target),
        }
    }

    fn goto(&self, target: LabelId) -> String {
        format!("goto {};", self.label_name(target))
    }

    fn statement(&self, out: &mut Lines, stmt: &Stmt, next: Option<&Stmt>) {
        let with_value = |keyword: &str, value: &Option<Expr>| match value {
            Some(value) => format!("{keyword} {};", self.text(value)),
            None => format!("{keyword};"),
        };
        match &stmt.kind {
            StmtKind::Expr(expr) => self.expression_statement(out, expr),
            StmtKind::Label(label) if self.jumps.borrow().get(label) == Some(&0) => {}
            StmtKind::Label(label) => {
                out.outdented(&format!("{}:{}", self.label_name(*label), if next.is_none() { " ;" } else { "" }))
            }
            StmtKind::Goto(target) => out.line(&self.jump(*target)),
            StmtKind::GotoIf { condition, when, target } => {
                let condition = if *when { self.text(condition) } else { self.text(&self.make.not(condition.clone())) };
                out.line(&format!("if ({condition}) {}", self.jump(*target)));
            }
            StmtKind::Dispatch { value, cases, default } => {
                let falls_through =
                    next.is_some_and(|next| matches!(next.kind, StmtKind::Label(label) if label == *default));
                self.jumps.borrow_mut().entry(*default).and_modify(|count| *count -= usize::from(falls_through));
                self.switch(out, value, cases, (!falls_through).then_some(*default));
            }
            StmtKind::Try(attempt) => self.attempt(out, attempt),
            StmtKind::Return(value) => {
                out.line(&with_value(if self.returns_ref.get() { "return ref" } else { "return" }, value))
            }
            StmtKind::Throw(value) => out.line(&with_value("throw", value)),
            StmtKind::If { condition, then, otherwise } => {
                self.branch(out, "if", condition, then, otherwise.as_deref())
            }
            StmtKind::YieldReturn(value) => out.line(&format!("yield return {};", self.text(value))),
            StmtKind::YieldBreak => out.line("yield break;"),
            StmtKind::LocalFunction(function) => self.local_function(out, function),
            _ => match self.as_fixed(stmt) {
                Some((pinned, target, inside)) => {
                    let ty = self.printer.ty(target.ty);
                    out.line(&format!("fixed ({ty}* {} = &{})", self.local_name(pinned), self.text(target)));
                    self.braced(out, &Stmt::block(Vec::new(), inside.to_vec(), stmt.span));
                }
                None => self.braced(out, stmt),
            },
        }
    }

    /// In a runnable listing, the block of a pinned local is `fixed` again: the local, its target, and what is inside.
    fn as_fixed<'s>(&self, stmt: &'s Stmt) -> Option<(LocalId, &'s Expr, &'s [Stmt])> {
        let StmtKind::Block { locals, statements } = &stmt.kind else { return None };
        let ([pinned], [first, inside @ .., _unpin]) = (locals.as_slice(), statements.as_slice()) else { return None };
        let StmtKind::Expr(Expr { kind: ExprKind::RefAssign { value, .. }, .. }) = &first.kind else { return None };
        self.is_fixed_pointer(*pinned).then_some((*pinned, value, inside))
    }

    pub fn is_fixed_pointer(&self, local: LocalId) -> bool {
        self.printer.runnable && self.make.info(local).kind == LocalKind::Pinned
    }

    fn expression_statement(&self, out: &mut Lines, expr: &Expr) {
        let value = if let ExprKind::Assign { value, .. } = &expr.kind { value } else { expr };
        match (&expr.kind, &value.kind) {
            (_, ExprKind::Throw(_)) => out.line(&(self.text(value) + ";")),
            // `stackalloc` gives a pointer only where it initializes a variable.
            (ExprKind::Assign { target, .. }, ExprKind::StackAlloc(_)) if self.printer.runnable => {
                let bytes = self.make.local(self.make.temporary("bytes", target.ty));
                out.line(&format!("byte* {} = {};", self.text(&bytes), self.text(value)));
                out.line(&format!("{} = {};", self.text(target), self.printer.cast(self.expr(&bytes), target.ty).text));
            }
            (ExprKind::Call(call), _)
                if self.cx.method(call.method.def).kind == MethodKind::Destructor && self.printer.runnable => {}
            (ExprKind::Call(call), _)
                if self.cx.is_void(expr.ty) && self.cx.header(call.method.def).name.starts_with("op_Checked") =>
            {
                let outer = self.is_checked.replace(true);
                out.line(&format!("checked {{ {}; }}", self.text(expr)));
                self.is_checked.set(outer);
            }
            _ => out.line(&(self.effect(expr) + ";")),
        }
    }

    /// The expression in a form that may stand as a statement.
    fn effect(&self, expr: &Expr) -> String {
        let is_ordinary = |call: &Call| {
            let is_typeof = call.arguments.first().is_some_and(|it| matches!(it.value.kind, ExprKind::TypeToken(_)));
            let kind = self.cx.method(call.method.def).kind;
            matches!(kind, MethodKind::Ordinary | MethodKind::LocalFunction) && !is_typeof
        };
        let can_stand = self.cx.is_void(expr.ty)
            || matches!(
                expr.kind,
                ExprKind::Assign { .. } | ExprKind::RefAssign { .. } | ExprKind::New { .. } | ExprKind::Await(_)
            )
            || matches!(&expr.kind, ExprKind::Call(call) if is_ordinary(call));
        if can_stand { self.text(expr) } else { format!("_ = {}", self.text(expr)) }
    }

    fn switch(&self, out: &mut Lines, value: &Expr, cases: &[(i128, LabelId)], default: Option<LabelId>) {
        out.line(&format!("switch ({})", self.text(value)));
        out.braces(|out| {
            for &(key, target) in cases {
                out.line(&format!("case {}: {}", self.text(&self.make.integer(key, value.ty)), self.goto(target)));
            }
            default.into_iter().for_each(|default| out.line(&format!("default: {}", self.goto(default))));
        });
    }

    fn branch(&self, out: &mut Lines, keyword: &str, condition: &Expr, then: &Stmt, otherwise: Option<&Stmt>) {
        out.line(&format!("{keyword} ({})", self.text(condition)));
        self.braced(out, then);
        match otherwise.map(|otherwise| (otherwise, &otherwise.kind)) {
            Some((_, StmtKind::If { condition, then, otherwise })) => {
                with_stack(|| self.branch(out, "else if", condition, then, otherwise.as_deref()))
            }
            Some((otherwise, _)) => {
                out.line("else");
                self.braced(out, otherwise);
            }
            None => {}
        }
    }

    fn repeat(&self, out: &mut Lines, repeat: &Loop, start: &str) {
        let condition = repeat.condition.as_ref().map_or("true".to_owned(), |condition| self.text(condition));
        let steps = commas(
            repeat
                .steps
                .iter()
                .filter_map(|step| if let StmtKind::Expr(expr) = &step.kind { Some(self.effect(expr)) } else { None }),
        );
        out.line(&match repeat.tests_first {
            true if steps.is_empty() => format!("while ({condition})"),
            true => format!("for ({start}; {condition}; {steps})"),
            false => "do".to_owned(),
        });
        // The labels are needed only if a jump could not be written as `break` or `continue`.
        let place = |out: &mut Lines, label| {
            if self.labels.borrow().given.contains_key(&label) {
                out.outdented(&format!("{}: ;", self.label_name(label)));
            }
        };
        let outer = self.innermost_loop.replace(Some([repeat.break_label, repeat.continue_label]));
        out.braces(|out| {
            self.statement_list(out, &repeat.body);
            place(out, repeat.continue_label);
        });
        self.innermost_loop.set(outer);
        if !repeat.tests_first {
            out.line(&format!("while ({condition});"));
        }
        place(out, repeat.break_label);
    }

    fn attempt(&self, out: &mut Lines, attempt: &Try) {
        out.line("try");
        self.braced(out, &attempt.body);
        for catch in &attempt.catches {
            let caught = catch
                .variable
                .map(|variable| self.declaration(variable))
                .or(catch.exception_type.map(|ty| self.printer.ty(ty)));
            let filter = catch.filter.as_ref().map(|filter| format!(" when ({})", self.text(filter)));
            out.line(&format!(
                "catch{}{}",
                caught.map(|caught| format!(" ({caught})")).unwrap_or_default(),
                filter.unwrap_or_default()
            ));
            self.braced(out, &catch.body);
        }
        if let Some(finally) = &attempt.finally {
            out.line("finally");
            self.braced(out, finally);
        }
    }

    fn local_function(&self, out: &mut Lines, function: &Function) {
        let Some(method) = function.method else { return };
        let (printer, type_params) = (self.printer, &self.cx.method(method).type_params);
        let parameters = commas(function.parameters.iter().map(|&local| self.declaration(local)));
        let modifiers =
            [(function.is_static, "static "), (function.is_async, "async "), (true, function.return_ref.prefix())];
        let modifiers: String = modifiers.iter().filter(|(applies, _)| *applies).map(|(_, word)| *word).collect();
        let name = printer.method_name(method) + &printer.type_params(type_params);
        out.line(&format!(
            "{modifiers}{} {name}({parameters}){}",
            printer.ty(function.return_type),
            printer.constraints(type_params)
        ));
        self.function_body(out, function);
    }
}

/// The local that a statement does nothing but give a first value.
fn initialized_local(stmt: &Stmt) -> Option<LocalId> {
    let StmtKind::Expr(Expr {
        kind: ExprKind::Assign { target, value } | ExprKind::RefAssign { target, value }, ..
    }) = &stmt.kind
    else {
        return None;
    };
    let ExprKind::Local(local) = target.kind else { return None };
    (!matches!(value.kind, ExprKind::Throw(_) | ExprKind::StackAlloc(_))).then_some(local)
}
