//! Reading and writing memory: fields, statics, array elements, and whatever a byref or a pointer points to.

use rclr_loader::{Opcode, Primitive, TypeFlags};

use super::importer::Importer;
use super::{Access, Constant, Op, Scalar};
use crate::runtime::Routine;
use crate::types::{ArrayMethod, Fault, Field, Kind, LoadError, LoadResult, Method, Origin, Shape, Ty};

impl Importer<'_> {
    /// The memory instructions that take no token.
    pub fn memory(&mut self, opcode: Opcode) -> LoadResult<()> {
        let accessed = accessed_type(opcode).map(|primitive| self.primitive(primitive));
        match (opcode.name().split_once('.').map(|(family, _)| family), accessed) {
            (Some("ldind"), Some(ty)) => self.load_indirect(self.refined(ty, 0)?),
            (Some("stind"), Some(ty)) => self.store_indirect(ty),
            (Some("ldelem"), Some(ty)) => self.load_element(self.refined(ty, 1)?),
            (Some("stelem"), Some(ty)) => self.store_element(ty),
            _ => match opcode {
                Opcode::Ldlen => self.length(),
                Opcode::Cpblk => self.block_operation(Op::CopyBytes, Primitive::I),
                Opcode::Initblk => self.block_operation(Op::FillBytes, Primitive::I4),
                Opcode::Localloc => {
                    let is_misplaced = self.depth() > 1 || self.is_in_handler();
                    if is_misplaced && !self.source.tokens.are_trusted() {
                        return Err(self.invalid("localloc needs only its size on the stack, and no handler around it"));
                    }
                    self.byte_count()?;
                    self.emit(Op::LocalAlloc, 1, Some(self.primitive(Primitive::I)))
                }
                _ => Err(self.invalid(format!("{} cannot be used on this value", opcode.name()))),
            },
        }
    }

    /// `ldind.ref` says only "some object", but the byref or the array at `depth` may know better.
    fn refined(&self, ty: Ty, depth: usize) -> LoadResult<Ty> {
        Ok(self.peek(depth)?.element().filter(|element| element.kind == ty.kind).unwrap_or(ty))
    }

    pub fn access(&self, ty: Ty, offset: u32) -> Access {
        Access { ty, offset, field: None, volatile: self.prefixes.volatile }
    }

    pub fn load_indirect(&mut self, ty: Ty) -> LoadResult<()> {
        self.pointer(0)?;
        self.emit(Op::LoadAt(self.access(ty, 0)), 1, Some(ty))
    }

    pub fn store_indirect(&mut self, ty: Ty) -> LoadResult<()> {
        self.store_at(self.access(ty, 0))
    }

    pub fn store_at(&mut self, access: Access) -> LoadResult<()> {
        self.pointer(1)?;
        self.coerce(0, access.ty)?;
        self.emit(Op::StoreAt(access), 2, None)
    }

    pub fn block_operation(&mut self, op: Op, source: Primitive) -> LoadResult<()> {
        self.pointer(2)?;
        self.coerce(1, self.primitive(source))?;
        self.byte_count()?;
        self.emit(op, 3, None)
    }

    fn byte_count(&mut self) -> LoadResult<()> {
        self.convert(0, Scalar::U64, false, true)
    }
}

/// Fields.
impl Importer<'_> {
    pub fn field_access(&mut self, opcode: Opcode, field: Field) -> LoadResult<()> {
        match (opcode, field.is_static()) {
            (Opcode::Ldsfld | Opcode::Ldsflda | Opcode::Stsfld, true) => self.static_access(opcode, field),
            (Opcode::Ldfld | Opcode::Ldflda | Opcode::Stfld, false) => self.instance_access(opcode, field),
            // The instance forms may name a static field, and then ignore the instance.
            (Opcode::Stfld, true) => {
                self.static_access(Opcode::Stsfld, field).and_then(|()| self.emit(Op::Pop, 1, None))
            }
            (Opcode::Ldfld | Opcode::Ldflda, true) => {
                self.emit(Op::Pop, 1, None)?;
                self.static_access(if opcode == Opcode::Ldfld { Opcode::Ldsfld } else { Opcode::Ldsflda }, field)
            }
            _ => Err(self.invalid(format!("{} names '{field}', which is not static", opcode.name()))),
        }
    }

    fn instance_access(&mut self, opcode: Opcode, field: Field) -> LoadResult<()> {
        let ty = field.ty()?.sized()?;
        let access = Access { field: Some(field), ..self.access(ty, field.offset()?) };
        if opcode == Opcode::Stfld {
            return self.store_at(access);
        }
        let instance = self.peek(0)?;
        match (opcode, instance.kind) {
            (Opcode::Ldfld, Kind::Struct) => {
                self.coerce(0, field.owner)?;
                self.emit(Op::Extract(access), 1, Some(ty))
            }
            // The one field of an enum is the enum's own value.
            (Opcode::Ldfld, _) if instance == field.owner && instance.is_enum() => self.retype(ty),
            (Opcode::Ldfld, _) => self.pointer(0).and_then(|_| self.emit(Op::LoadAt(access), 1, Some(ty))),
            (_, Kind::Struct) => {
                let copy = self.spill()?;
                self.address(copy).and_then(|()| self.instance_access(opcode, field))
            }
            _ => {
                let result = if self.pointer(0)?.kind == Kind::I64 { ty.pointer() } else { ty.by_ref() };
                self.emit(Op::Offset { offset: access.offset, checked: true }, 1, Some(result))
            }
        }
    }

    fn static_access(&mut self, opcode: Opcode, field: Field) -> LoadResult<()> {
        if field.flags.contains(rclr_loader::FieldFlags::LITERAL) {
            return Err(LoadError::new(Fault::MissingField, format!("Field not found: '{field}'.")));
        }
        let (ty, volatile) = (field.ty()?.sized()?, self.prefixes.volatile);
        if field.owner != self.method.owner || !(self.initializes_on_entry() || self.method.name == ".cctor") {
            self.initialize(field.owner)?;
        }
        if field.is_thread_static() {
            return self.thread_static_access(opcode, field, ty);
        }
        field.static_address()?;
        match opcode {
            Opcode::Ldsfld => self.emit(Op::LoadStatic { field, volatile }, 0, Some(ty)),
            Opcode::Ldsflda => self.emit(Op::StaticAddress(field), 0, Some(ty.by_ref())),
            _ => self.coerce(0, ty).and_then(|()| self.emit(Op::StoreStatic { field, volatile }, 1, None)),
        }
    }

    fn thread_static_access(&mut self, opcode: Opcode, field: Field, ty: Ty) -> LoadResult<()> {
        let value = (opcode == Opcode::Stsfld).then(|| self.spill()).transpose()?;
        self.emit(Op::ThreadStaticAddress(field), 0, Some(ty.by_ref()))?;
        match value {
            Some(value) => self.load(value).and_then(|()| self.store_indirect(ty)),
            None if opcode == Opcode::Ldsfld => self.load_indirect(ty),
            None => Ok(()),
        }
    }
}

/// Static constructors (ECMA-335 II.10.5.3). Touching a static field runs its type's. Unless the type is marked
/// `beforefieldinit`, so does calling a static method, a constructor, or any method of a struct or an interface.
impl Importer<'_> {
    pub fn initialize_on_entry(&mut self) -> LoadResult<()> {
        if let Some((assembly, _)) = self.method.source().filter(|(assembly, _)| !assembly.is_corlib()) {
            self.initialize(assembly.module_type()?)?;
        }
        if self.initializes_on_entry() { self.initialize(self.method.owner) } else { Ok(()) }
    }

    fn initializes_on_entry(&self) -> bool {
        let (method, owner) = (self.method, self.method.owner);
        let may_be_first =
            method.is_static() || method.name == ".ctor" || owner.is_value_type() || owner.is_interface();
        let is_precise = !owner.flags().contains(TypeFlags::BEFORE_FIELD_INIT);
        is_precise && may_be_first && method.name != ".cctor" && matches!(method.origin, Origin::Defined(_))
    }

    fn initialize(&mut self, ty: Ty) -> LoadResult<()> {
        if ty.is_initialized() { Ok(()) } else { self.emit(Op::Initialize(ty), 0, None) }
    }
}

/// Arrays.
impl Importer<'_> {
    pub fn length(&mut self) -> LoadResult<()> {
        self.object(0)?;
        self.emit(Op::Length, 1, Some(self.primitive(Primitive::I4)))
    }

    /// Readies the array and the index that lie beneath `depth` other values. Says whether the array might really hold
    /// some narrower type than it seems to, as an `object[]` might be a `string[]`.
    fn array_and_index(&mut self, depth: usize, element: Ty) -> LoadResult<bool> {
        self.index(depth)?;
        let array = self.object(depth + 1)?;
        match array.shape {
            Shape::Vector(held) if held.sized()?.size() < element.size() => {
                Err(self.invalid(format!("an array of {element} is needed, but the stack holds {array}")))
            }
            Shape::Vector(held) => Ok(element.kind == Kind::Object && !held.is_exact()),
            _ => Ok(element.kind == Kind::Object),
        }
    }

    pub fn load_element(&mut self, element: Ty) -> LoadResult<()> {
        self.array_and_index(0, element)?;
        self.emit(Op::LoadElement(element), 2, Some(element))
    }

    pub fn store_element(&mut self, element: Ty) -> LoadResult<()> {
        let is_null = matches!(self.recent(), Some([Op::Constant(Constant::Null)]));
        let is_held_type = self.peek(2)?.element() == Some(self.peek(0)?);
        let may_vary = self.array_and_index(1, element)?;
        self.coerce(0, element)?;
        let covariant = element.kind == Kind::Object && !is_null && (may_vary || !is_held_type);
        self.emit(Op::StoreElement { element, covariant }, 3, None)
    }

    pub fn element_address(&mut self, element: Ty) -> LoadResult<()> {
        let is_held_type = self.peek(1)?.element() == Some(element);
        let may_vary = self.array_and_index(0, element)?;
        let covariant = element.kind == Kind::Object && !self.prefixes.read_only && (may_vary || !is_held_type);
        self.emit(Op::ElementAddress { element, covariant }, 2, Some(element.by_ref()))
    }

    /// A call to an array type's own `Get`, `Set` or `Address`.
    pub fn array_method(&mut self, method: Method, which: ArrayMethod) -> LoadResult<()> {
        let (element, rank) = match (method.owner.shape, which) {
            (Shape::Grid { element, rank }, _) => (element.sized()?, rank),
            (Shape::Vector(element), ArrayMethod::Get) => return self.load_element(element.sized()?),
            (Shape::Vector(element), ArrayMethod::Set) => return self.store_element(element.sized()?),
            (Shape::Vector(element), _) => return self.element_address(element.sized()?),
            _ => return Err(self.invalid(format!("'{}' is not an array", method.owner))),
        };
        let value = (which == ArrayMethod::Set).then(|| self.spill()).transpose()?;
        let writes = which != ArrayMethod::Get && !self.prefixes.read_only;
        let checked_array = if writes && element.kind == Kind::Object && !element.is_exact() {
            let operands = (0..=rank).map(|_| self.spill()).collect::<LoadResult<Vec<_>>>()?;
            operands.iter().rev().try_for_each(|&operand| self.load(operand))?;
            operands.last().copied()
        } else {
            None
        };
        self.emit(Op::GridAddress { element, rank }, rank as usize + 1, Some(element.by_ref()))?;
        if let Some(array) = checked_array {
            self.load(array)?;
            match value {
                Some(value) => self.load(value).and_then(|()| self.routine(Routine::CheckStore))?,
                None => self.type_handle(element).and_then(|()| self.routine(Routine::CheckElementType))?,
            }
        }
        match value {
            Some(value) => self.load(value).and_then(|()| self.store_indirect(element)),
            None if which == ArrayMethod::Get => self.load_indirect(element),
            None => Ok(()),
        }
    }
}

/// The type named by the suffix of `ldind`, `stind`, `ldelem` or `stelem`.
fn accessed_type(opcode: Opcode) -> Option<Primitive> {
    Some(match opcode.name().split_once('.')?.1 {
        "i1" => Primitive::I1,
        "u1" => Primitive::U1,
        "i2" => Primitive::I2,
        "u2" => Primitive::U2,
        "i4" => Primitive::I4,
        "u4" => Primitive::U4,
        "i8" => Primitive::I8,
        "i" => Primitive::I,
        "r4" => Primitive::R4,
        "r8" => Primitive::R8,
        "ref" => Primitive::Object,
        _ => return None,
    })
}
