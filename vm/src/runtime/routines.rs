//! Natives of the VM's own. The analysis turns some rare instructions into calls to these, so no engine needs an
//! operation for them.

use rclr_loader::Primitive;

use crate::analysis::Stub;
use crate::types::{KnownType, Method, Origin, Shape, Signature, Ty};
use crate::{Array, Fault, Native, Obj, Result, Thread, Vm, natives};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    /// `type handle → System.Type`, and null for 0. The same handle always gives the same object.
    TypeObject,
    /// The same, from a `RuntimeTypeHandle`.
    TypeObjectOfHandle,
    /// `RuntimeTypeHandle, int[] → array`: an array type's constructor.
    NewGrid,
    /// `array, value →`
    CheckStore,
    /// `array, type handle →`
    CheckElementType,
    /// `type handle, type handle →`
    RequireSameType,
    /// `target, method handle, delegate type handle → code`
    BindDelegate,
}

/// In the order of [`Routine`].
static NATIVES: &[Native] = natives! {
    "<type object>" => type_object,
    "<type object>" => type_object,
    "<new array>" => new_grid,
    "<check store>" => Thread::check_store,
    "<check element type>" => check_element_type,
    "<check typed reference>" => require_same_type,
    "<bind delegate>" => bind_delegate,
};

impl Routine {
    pub fn method(self, vm: &Vm) -> Method {
        vm.known(KnownType::VmHelpers).member(Origin::Stub(Stub::Routine(self)))
    }

    pub(crate) fn native(self) -> &'static Native {
        &NATIVES[self as usize]
    }

    pub(crate) fn signature(self, vm: &Vm) -> Signature {
        let [object, handle, void] = [Primitive::Object, Primitive::I, Primitive::Void].map(|each| vm.primitive(each));
        let wrapped = || vm.known(KnownType::RuntimeTypeHandle);
        let (parameters, returns): (&[Ty], Ty) = match self {
            Routine::TypeObject => (&[handle], vm.known(KnownType::Type)),
            Routine::TypeObjectOfHandle => (&[wrapped()], vm.known(KnownType::Type)),
            Routine::NewGrid => (&[wrapped(), vm.primitive(Primitive::I4).vector()], object),
            Routine::CheckStore => (&[object, object], void),
            Routine::CheckElementType => (&[object, handle], void),
            Routine::RequireSameType => (&[handle, handle], void),
            Routine::BindDelegate => (&[object, handle, handle], handle),
        };
        Signature { has_this: false, parameters: parameters.into(), returns }
    }
}

fn type_object(thread: &Thread, ty: Option<Ty>) -> Result<Option<Obj>> {
    ty.map(|ty| thread.type_object(ty)).transpose()
}

fn new_grid(thread: &Thread, ty: Ty, numbers: Array<i32>) -> Result<Obj> {
    construct_array(thread, ty, numbers.as_slice())
}

/// The numbers are a length for each dimension, or a lower bound and a length; or, for a jagged array, a length for
/// each level.
fn construct_array(thread: &Thread, ty: Ty, numbers: &[i32]) -> Result<Obj> {
    match (ty.shape, numbers) {
        (Shape::Vector(inner), [length, rest @ ..]) if rest.is_empty() || inner.is_array() => {
            let outer = thread.new_grid(ty, &[(0, *length)])?;
            for index in (0..outer.length() as usize).filter(|_| !rest.is_empty()) {
                thread.set_element(outer, index, Some(construct_array(thread, inner, rest)?))?;
            }
            Ok(outer)
        }
        (Shape::Grid { rank, .. }, _) if numbers.len() == rank as usize => {
            thread.new_grid(ty, &numbers.iter().map(|&length| (0, length)).collect::<Vec<_>>())
        }
        (Shape::Grid { rank, .. }, _) if numbers.len() == 2 * rank as usize => {
            thread.new_grid(ty, &numbers.chunks(2).map(|pair| (pair[0], pair[1])).collect::<Vec<_>>())
        }
        _ => Err(thread.throw(Fault::MissingMethod, format!("Method not found: '{ty}..ctor'."))),
    }
}

fn check_element_type(thread: &Thread, array: Obj, element: Ty) -> Result<()> {
    if array.table().element == Some(element) { Ok(()) } else { Err(thread.raise(Fault::ArrayTypeMismatch)) }
}

fn require_same_type(thread: &Thread, found: Option<Ty>, wanted: Ty) -> Result<()> {
    if found == Some(wanted) { Ok(()) } else { Err(thread.raise(Fault::InvalidCast)) }
}

fn bind_delegate(thread: &Thread, target: Option<Obj>, method: Method, delegate: Ty) -> Result<Method> {
    match thread.loaded(delegate.bind(method))? {
        binding if binding.needs_target && target.is_none() => Err(thread.raise(Fault::NullDelegateTarget)),
        binding => Ok(binding.code),
    }
}
