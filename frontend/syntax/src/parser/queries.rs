//! Query expressions: `from x in xs where x > 0 select x`.

use super::{Context, Parsed, Parser};
use crate::ast::{Expr, ExprKind, Ordering, Query, QueryClause, QueryClauseKind, RangeVariable};
use crate::lexer::{Tok, Word};

impl Parser<'_> {
    pub(super) fn query(&mut self) -> Parsed<ExprKind> {
        self.within(Context { in_query: true, ..self.context }, |parser| {
            let mut clauses = Vec::new();
            loop {
                let clause = parser.query_clause(Self::body_clause)?;
                let is_final = matches!(clause.kind, QueryClauseKind::Select(_) | QueryClauseKind::Group { .. });
                clauses.push(clause);
                if is_final && !parser.at_word(Word::Into) {
                    return Ok(ExprKind::Query(Box::new(Query { clauses })));
                } else if is_final {
                    clauses.push(parser.query_clause(|parser, _| parser.identifier().map(QueryClauseKind::Into))?);
                }
            }
        })
    }

    /// Takes a clause's keyword, and hands it to the `rule` for the rest.
    fn query_clause(&mut self, rule: fn(&mut Self, Option<Word>) -> Parsed<QueryClauseKind>) -> Parsed<QueryClause> {
        let (keyword, start) = (self.word(0), self.span());
        self.position += 1;
        Ok(QueryClause { kind: rule(self, keyword)?, span: self.since(start) })
    }

    fn body_clause(&mut self, keyword: Option<Word>) -> Parsed<QueryClauseKind> {
        Ok(match keyword {
            Some(Word::From) => QueryClauseKind::From(self.range_variable()?),
            Some(Word::Where) => QueryClauseKind::Where(self.expression()?),
            Some(Word::Select) => QueryClauseKind::Select(self.expression()?),
            Some(Word::OrderBy) => QueryClauseKind::OrderBy(self.separated(Self::ordering)?),
            Some(Word::Group) => {
                QueryClauseKind::Group { element: self.expression()?, key: self.keyed(Word::By, 745)? }
            }
            Some(Word::Let) => {
                let name = self.identifier()?;
                self.expect(Tok::Equals)?;
                QueryClauseKind::Let { name, value: self.expression()? }
            }
            Some(Word::Join) => QueryClauseKind::Join {
                variable: Box::new(self.range_variable()?),
                outer_key: self.keyed(Word::On, 743)?,
                inner_key: self.keyed(Word::Equals, 744)?,
                into: if self.eat_word(Word::Into) { Some(self.identifier()?) } else { None },
            },
            _ => {
                self.position -= 1;
                return Err(self.missing(742, "a `select` or `group` clause to end the query"));
            }
        })
    }

    /// The expression after `keyword`, whose absence is the error `code`.
    fn keyed(&mut self, keyword: Word, code: u16) -> Parsed<Expr> {
        if self.eat_word(keyword) {
            self.expression()
        } else {
            Err(self.missing(code, &format!("`{}`", keyword.spelling())))
        }
    }

    fn range_variable(&mut self) -> Parsed<RangeVariable> {
        let ty = if self.peek(1) == Tok::In { None } else { Some(self.ty()?) };
        let name = self.identifier()?;
        self.expect(Tok::In)?;
        Ok(RangeVariable { ty, name, source: self.expression()? })
    }

    fn ordering(&mut self) -> Parsed<Ordering> {
        let key = self.expression()?;
        Ok(Ordering { key, is_descending: !self.eat_word(Word::Ascending) && self.eat_word(Word::Descending) })
    }
}
