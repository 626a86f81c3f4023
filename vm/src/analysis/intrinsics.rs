//! Methods of the class library that are not called, but replaced by a few operations.
//!
//! Some cannot be written in C#, such as `Unsafe.As`. Others could, but are a single machine instruction, or are used
//! so often that the interpreter should not pay for a call.

use rclr_loader::Primitive;

use super::importer::Importer;
use super::{AtomicOp, BinaryOp, Call, Condition, Constant, Op, Target, UnaryOp};
use crate::runtime::Routine;
use crate::types::{Fault, Kind, LoadError, LoadResult, Method, Shape, Signature, Ty, offsets};

/// `None` if the method turns out to be an ordinary one.
type Expansion = Option<LoadResult<()>>;

impl Importer<'_> {
    /// Expands `method` if it is an intrinsic, and says whether it was. The arguments are ready on the stack.
    pub fn intrinsic(&mut self, method: Method, signature: &Signature) -> LoadResult<bool> {
        let Some(owner) = method.owner.definition().filter(|_| method.is_in_corlib()) else { return Ok(false) };
        let (name, returns) = (method.name, signature.returns);
        let expansion = match (owner.namespace, owner.name) {
            ("System.Runtime.CompilerServices", "Unsafe") => self.unsafe_method(name, method.arguments, signature),
            ("System.Runtime.CompilerServices", "RuntimeHelpers") => {
                self.runtime_helper(name, method.arguments, returns)
            }
            ("System.Threading", "Interlocked" | "Volatile") => self.atomic(name, signature),
            ("System", "Math" | "MathF" | "BitConverter") | ("System.Numerics", "BitOperations") => {
                numeric(name, signature).map(|op| self.unary(op))
            }
            ("System", "Type") => self.type_method(name, returns),
            ("System", _) | ("System.Runtime.InteropServices", _) => self.accessor(owner.name, name, signature),
            _ => None,
        };
        expansion.transpose().map(|expanded| expanded.is_some())
    }

    fn accessor(&mut self, owner: &str, name: &str, signature: &Signature) -> Expansion {
        let returns = signature.returns;
        Some(match (owner, name) {
            ("Object", ".ctor") => self.emit(Op::Pop, 1, None),
            ("Object", "GetType") => self.type_of().and_then(|()| self.routine(Routine::TypeObject)),
            ("Enum", "HasFlag") => return self.has_flag(),
            ("String" | "Array", "get_Length") => self.length(),
            ("Array", "GetLength" | "GetLowerBound" | "GetUpperBound") => return self.bound(name, returns),
            ("String", "Blank") => self.new_array(returns),
            ("String", "get_Chars") => self.emit(Op::Character, 2, Some(returns)),
            ("Span`1" | "ReadOnlySpan`1", "get_Item") => self.span_address(returns),
            ("Span`1" | "ReadOnlySpan`1", "get_Length") => {
                self.emit(Op::LoadAt(self.access(returns, offsets::SPAN_LENGTH)), 1, Some(returns))
            }
            ("MemoryMarshal", "GetArrayDataReference") if signature.parameters[0].is_array() => {
                self.interior(offsets::ELEMENTS, returns)
            }
            _ => return None,
        })
    }

    /// `grid.GetLength(1)` and its like are loads, if the array is known to have that dimension.
    fn bound(&mut self, name: &str, integer: Ty) -> Expansion {
        let [Op::Constant(Constant::I32(dimension))] = self.recent()? else { return None };
        let Shape::Grid { rank, .. } = self.peek(1).ok()?.shape else { return None };
        let length = offsets::BOUNDS + 8 * u32::try_from(dimension).ok().filter(|&dimension| dimension < rank)?;
        let read = |this: &mut Self, offset| this.emit(Op::LoadAt(this.access(integer, offset)), 1, Some(integer));
        self.retract(None);
        Some(match name {
            "GetLength" => read(self, length),
            "GetLowerBound" => read(self, length + 4),
            _ => self.spill().and_then(|array| {
                [length, length + 4].into_iter().try_for_each(|at| self.load(array).and_then(|()| read(self, at)))?;
                self.binary(BinaryOp::Add)?;
                self.integer(1)?;
                self.binary(BinaryOp::Subtract)
            }),
        })
    }

    /// `value.HasFlag(flag)` boxes both. With a simple flag it becomes `(value & flag) == flag`.
    fn has_flag(&mut self) -> Expansion {
        let [Op::Box(ty), flag @ (Op::Constant(_) | Op::Load(_)), Op::Box(flag_type)] = self.recent()? else {
            return None;
        };
        (ty == flag_type).then(|| {
            self.retract(Some(ty));
            self.retract(None);
            self.retract(Some(ty));
            self.emit(flag, 0, Some(ty))?;
            self.binary(BinaryOp::And)?;
            self.emit(flag, 0, Some(ty))?;
            self.compare(Condition::Eq)
        })
    }

    /// `value.GetType() == typeof(T)` needs no `Type` objects: their handles will do.
    fn exact_type_test(&mut self, condition: Condition) -> Expansion {
        let [Op::TypeOf, Op::Call(Call { target: Target::Direct(callee), .. }), Op::Literal(literal)] =
            self.recent()?
        else {
            return None;
        };
        let ty = literal.as_type().filter(|_| callee == Routine::TypeObject.method(self.vm))?;
        self.retract(None);
        self.retract(Some(self.primitive(Primitive::I)));
        Some(self.type_handle(ty).and_then(|()| self.compare(condition)))
    }

    fn type_of(&mut self) -> LoadResult<()> {
        self.emit(Op::TypeOf, 1, Some(self.primitive(Primitive::I)))
    }

    fn interior(&mut self, offset: u32, result: Ty) -> LoadResult<()> {
        self.emit(Op::Offset { offset, checked: true }, 1, Some(result))
    }

    fn span_address(&mut self, result: Ty) -> LoadResult<()> {
        self.emit(Op::SpanAddress(result.element().unwrap_or(result).sized()?), 2, Some(result))
    }

    fn type_method(&mut self, name: &str, returns: Ty) -> Expansion {
        let literal = |op| if let Op::Literal(literal) = op { literal.as_type() } else { None };
        let (operands, answer) = match name {
            "GetTypeFromHandle" => {
                let handle = self.extract(self.primitive(Primitive::I), 0);
                return Some(
                    handle.and_then(|()| self.routine(Routine::TypeObject)).and_then(|()| self.retype(returns)),
                );
            }
            "op_Equality" if let Some(test) = self.exact_type_test(Condition::Eq) => return Some(test),
            "op_Inequality" if let Some(test) = self.exact_type_test(Condition::NeUn) => return Some(test),
            "op_Equality" | "op_Inequality" => {
                let [left, right] = self.recent()?.map(literal);
                (2, (left? == right?) == (name == "op_Equality"))
            }
            "get_IsValueType" => (1, self.recent::<1>()?.map(literal)[0].filter(|ty| !ty.is_open)?.is_value_type()),
            _ => return None,
        };
        (0..operands).for_each(|_| self.retract(None));
        Some(self.integer(answer.into()))
    }

    fn runtime_helper(&mut self, name: &str, arguments: &[Ty], returns: Ty) -> Expansion {
        let mut answer = |ty: Ty, test: fn(Ty) -> bool| self.integer(test(ty.sized()?).into());
        Some(match (name, arguments) {
            ("IsReferenceOrContainsReferences", &[ty]) => answer(ty, Ty::is_managed),
            ("IsValueType", &[ty]) => answer(ty, Ty::is_value_type),
            ("IsEnum", &[ty]) => answer(ty, Ty::is_enum),
            ("IsBitwiseEquatable", &[ty]) => {
                answer(ty, |ty| ty.kind != Kind::Object && ty.kind.number().is_some_and(|number| !number.is_float()))
            }
            ("TypeHandleOf", &[ty]) => self.type_handle(ty),
            ("TypeHandleOf", []) => self.type_of(),
            ("GetRawData", []) => self.interior(offsets::DATA, returns),
            ("New", &[ty]) => self.default_instance(ty),
            _ => return None,
        })
    }

    /// `new T()`
    fn default_instance(&mut self, ty: Ty) -> LoadResult<()> {
        let is_public = |constructor: &Method| constructor.flags.access() == rclr_loader::Access::Public;
        match ty.find_method(".ctor", &[]).filter(is_public) {
            Some(constructor) if !ty.is_abstract() => self.new_object(constructor),
            _ if ty.is_value_type() => self.temporary(ty.sized()?).and_then(|zero| self.load(zero)),
            _ => {
                let reason = if ty.is_abstract() {
                    "Cannot create an abstract class."
                } else {
                    "No parameterless constructor defined."
                };
                let message = format!("Cannot dynamically create an instance of type '{ty}'. Reason: {reason}");
                Err(LoadError::new(Fault::MissingMethod, message))
            }
        }
    }

    fn unsafe_method(&mut self, name: &str, arguments: &[Ty], signature: &Signature) -> Expansion {
        let returns = signature.returns;
        Some(match (name, arguments) {
            ("As" | "AsRef" | "AsPointer", _) => self.retype(returns),
            ("Add", &[element]) => self.step(BinaryOp::Add, Some(element), returns),
            ("Subtract", &[element]) => self.step(BinaryOp::Subtract, Some(element), returns),
            ("AddByteOffset", _) => self.step(BinaryOp::Add, None, returns),
            ("SubtractByteOffset", _) => self.step(BinaryOp::Subtract, None, returns),
            ("ByteOffset", _) => self.binary(BinaryOp::Subtract).and_then(|()| self.unary(UnaryOp::Negate)),
            ("AreSame", _) => self.compare(Condition::Eq),
            ("IsAddressLessThan", _) => self.compare(Condition::LtUn),
            ("IsAddressGreaterThan", _) => self.compare(Condition::GtUn),
            ("IsNullRef", _) => {
                self.constant(Constant::I64(0), Primitive::I).and_then(|()| self.compare(Condition::Eq))
            }
            ("NullRef", _) => self.emit(Op::Constant(Constant::Null), 0, Some(returns)),
            ("SizeOf", &[ty]) => ty.sized().and_then(|ty| self.integer(ty.size() as i32)),
            ("SkipInit", _) => self.emit(Op::Pop, 1, None),
            ("Unbox", &[ty]) => ty.sized().and_then(|ty| self.unbox(ty)),
            ("CopyBlock" | "CopyBlockUnaligned", _) => self.block_operation(Op::CopyBytes, Primitive::I),
            ("InitBlock" | "InitBlockUnaligned", _) => self.block_operation(Op::FillBytes, Primitive::I4),
            _ => return None,
        })
    }

    /// Moves an address by a number of elements, or of bytes.
    fn step(&mut self, direction: BinaryOp, element: Option<Ty>, result: Ty) -> LoadResult<()> {
        self.coerce(0, self.primitive(Primitive::I))?;
        let size = element.map_or(Ok(1), |element| element.sized().map(Ty::size))?;
        if size != 1 {
            self.constant(Constant::I64(size.into()), Primitive::I)?;
            self.binary(BinaryOp::Multiply)?;
        }
        self.emit(Op::Binary(direction, super::Number::I64), 2, Some(result))
    }

    fn atomic(&mut self, name: &str, signature: &Signature) -> Expansion {
        if name == "MemoryBarrier" {
            return Some(self.emit(Op::Fence, 0, None));
        }
        let ty = signature.parameters.first()?.element()?;
        let op = match name {
            _ if ty.kind == Kind::Struct => return Some(Err(LoadError::unsupported(format!("atomic access to {ty}")))),
            "Read" | "Write" => {
                self.prefixes.volatile = true;
                return Some(if name == "Read" { self.load_indirect(ty) } else { self.store_indirect(ty) });
            }
            "Exchange" => AtomicOp::Exchange,
            "ExchangeAdd" => AtomicOp::Add,
            "CompareExchange" => AtomicOp::CompareExchange,
            _ => return None,
        };
        Some(self.emit(Op::Atomic(op, ty), signature.parameters.len(), Some(ty)))
    }
}

/// The operation that a method of `Math`, `BitOperations` or `BitConverter` is.
fn numeric(name: &str, signature: &Signature) -> Option<UnaryOp> {
    let &[operand] = &*signature.parameters else { return None };
    Some(match (name, operand.kind) {
        ("Sqrt", Kind::F32 | Kind::F64) => UnaryOp::SquareRoot,
        ("Abs", Kind::F32 | Kind::F64) => UnaryOp::Absolute,
        ("Floor", Kind::F32 | Kind::F64) => UnaryOp::Floor,
        ("Ceiling", Kind::F32 | Kind::F64) => UnaryOp::Ceiling,
        ("Truncate", Kind::F32 | Kind::F64) => UnaryOp::Truncate,
        ("Round", Kind::F32 | Kind::F64) => UnaryOp::Round,
        ("PopCount", Kind::I32 | Kind::I64) => UnaryOp::PopCount,
        ("LeadingZeroCount", Kind::I32 | Kind::I64) => UnaryOp::LeadingZeros,
        ("TrailingZeroCount", Kind::I32 | Kind::I64) => UnaryOp::TrailingZeros,
        ("DoubleToInt64Bits" | "Int64BitsToDouble" | "SingleToInt32Bits" | "Int32BitsToSingle", _) => {
            UnaryOp::Reinterpret
        }
        _ => return None,
    })
}
