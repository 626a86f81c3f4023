//! The IL of a method, decoded, with a way to resolve its tokens.

use rclr_loader::{Clause, Instruction, MethodImplFlags, Table, Token, TypeSig};

use super::accessors::Accessor;
use super::regions;
use super::stubs::{self, Stub};
use crate::types::{Assembly, Field, Literal, LoadError, LoadResult, Member, Method, Origin, Signature, Ty};

pub(super) struct Source {
    /// Without abbreviations: `ldloc.0` is `ldloc 0`.
    pub code: Vec<Instruction>,
    pub locals: Vec<Local>,
    pub clauses: Vec<Clause>,
    pub tokens: Tokens,
}

pub(super) struct Local {
    pub ty: Ty,
    pub pinned: bool,
}

pub(super) enum Tokens {
    /// The assembly, and the method whose code holds the tokens.
    Metadata(Assembly, Method),
    /// In a stub, a token is an index into this list.
    Listed(Vec<Member>),
}

impl Source {
    pub fn of(method: Method) -> LoadResult<Source> {
        match method.origin {
            Origin::Stub(Stub::Unsynchronized(inner)) => Source::read(inner),
            Origin::Stub(stub) => stub.source(method),
            Origin::Array(_) => stubs::forwarder(method),
            Origin::Defined(_) if method.impl_flags.contains(MethodImplFlags::SYNCHRONIZED) => {
                stubs::synchronized(method)
            }
            Origin::Defined(_) => Source::read(method),
        }
    }

    fn read(method: Method) -> LoadResult<Source> {
        let no_code = || LoadError::bad_image(format!("The method '{method}' has no code to run."));
        let (assembly, token) = method.source().filter(|_| !method.is_abstract()).ok_or_else(no_code)?;
        let Some(mut body) = assembly.module.method_body(token)? else {
            return Accessor::of(method).map_or_else(|| stubs::forwarder(method), |accessor| accessor.source());
        };
        let is_signature = |token: Token| token.is(Table::StandAloneSig) && assembly.module.contains(token);
        if !body.locals.non_nil().is_none_or(is_signature) {
            return Err(no_code());
        }
        let local = |signature: &TypeSig| {
            let ty = assembly.resolve_signature(signature, method.generics())?;
            if !assembly.is_trusted {
                ty.validate()?;
            }
            Ok(Local { ty, pinned: matches!(signature, TypeSig::Pinned(_)) })
        };
        let mut code = Vec::with_capacity(body.code.len() / 2 + 8);
        for instruction in body.instructions() {
            let offset = code.last().map_or(0, |last: &Instruction| last.end);
            code.push(instruction.map_err(|error| LoadError::invalid_il(method, offset, error))?.expanded());
        }
        if !assembly.is_trusted {
            regions::arrange(&mut body.clauses).map_err(|problem| LoadError::invalid_il(method, 0, problem))?;
        }
        Ok(Source {
            code,
            locals: assembly.module.locals(body.locals)?.iter().map(local).collect::<LoadResult<_>>()?,
            clauses: body.clauses,
            tokens: Tokens::Metadata(assembly, method),
        })
    }

    pub fn size(&self) -> u32 {
        self.code.last().map_or(0, |last| last.end)
    }
}

impl Tokens {
    /// Whether the code is known to keep the rules that a C# compiler enforces.
    pub fn are_trusted(&self) -> bool {
        !matches!(self, Tokens::Metadata(assembly, _) if !assembly.is_trusted)
    }

    /// What a token names, whether or not the method may use it.
    pub fn member(&self, token: Token) -> LoadResult<Member> {
        let member = match self {
            Tokens::Metadata(assembly, method) => assembly.resolve_member(token, method.generics())?,
            Tokens::Listed(members) => members[token.0 as usize],
        };
        if self.are_trusted() { Ok(member) } else { member.validate().map(|()| member) }
    }

    fn usable(&self, token: Token) -> LoadResult<Member> {
        let member = self.member(token)?;
        match self {
            Tokens::Metadata(_, method) if !self.are_trusted() => method.check_access(member).map(|()| member),
            _ => Ok(member),
        }
    }

    pub fn ty(&self, token: Token) -> LoadResult<Ty> {
        if let Member::Type(ty) = self.usable(token)? { ty.sized() } else { Err(wrong_kind(token)) }
    }

    pub fn field(&self, token: Token) -> LoadResult<Field> {
        if let Member::Field(field) = self.usable(token)? { Ok(field) } else { Err(wrong_kind(token)) }
    }

    pub fn method(&self, token: Token) -> LoadResult<Method> {
        if let Member::Method(method) = self.usable(token)? { Ok(method) } else { Err(wrong_kind(token)) }
    }

    pub fn string(&self, token: Token) -> LoadResult<&'static Literal> {
        let Tokens::Metadata(assembly, _) = self else { return Err(wrong_kind(token)) };
        Ok(assembly.vm.string_literal(&assembly.module.user_string(token)?.collect::<Vec<_>>()))
    }

    /// The operand of `calli`. Its `this`, if it has one, is taken to be of the type given.
    pub fn signature(&self, token: Token, this: Ty) -> LoadResult<&'static Signature> {
        let Tokens::Metadata(assembly, method) = self else { return Err(wrong_kind(token)) };
        if !token.is(Table::StandAloneSig) || !assembly.module.contains(token) {
            return Err(wrong_kind(token));
        }
        let raw = assembly.module.method_signature(assembly.module.stand_alone_sig(token).signature)?;
        Ok(Box::leak(Box::new(assembly.resolve_method_signature(&raw, this, method.generics())?)))
    }
}

fn wrong_kind(token: Token) -> LoadError {
    LoadError::bad_image(format!("An instruction has the wrong kind of token, {token:?}."))
}
