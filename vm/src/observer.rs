//! Watching a program run, an IL instruction at a time.
//!
//! An observed method runs in the same interpreter as any other, only with no instructions merged, so the stack that an
//! [`Observer`] sees is the real one. The views here only read memory: they never run the program's code, so looking
//! at a value cannot change what the program does.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use rclr_loader::Primitive;

use crate::analysis::{Body, Stack};
use crate::heap::{Handle, HandleKind};
use crate::types::{Field, Kind, Method, Ty};
use crate::{Obj, Slot, Thread, Vm};

pub trait Observer: Send + Sync {
    /// Whether to follow this method. It is never asked about one that the VM made up.
    fn watches(&self, method: Method) -> bool {
        !method.is_in_corlib()
    }

    /// Called on the thread that took the step, which waits meanwhile, and so holds up any collection.
    fn step(&self, step: &Step<'_>);

    /// An exception has been thrown, in any method. The site is the innermost watched method, and its IL offset.
    fn thrown(&self, _exception: ObjectView<'_>, _site: Option<(Method, u32)>) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The method has been entered, and has done nothing yet.
    Entered,
    /// The instruction has been carried out. For a call, this comes after the callee's own steps.
    Executed,
    /// The instruction is a `ret`, and the stack still shows the result.
    Returning,
    /// A handler or a filter that starts at this offset is about to run.
    Handling,
}

/// A place in a method at which the interpreter reports.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Watchpoint {
    pub event: Event,
    pub offset: u32,
    pub stack: Stack,
}

/// The state of the running method at one moment.
pub struct Step<'a> {
    pub event: Event,
    pub method: Method,
    /// The IL offset of the instruction.
    pub offset: u32,
    pub(crate) thread: &'a Thread,
    pub(crate) body: &'static Body,
    pub(crate) stack: Stack,
    pub(crate) variables: *const Slot,
    pub(crate) stack_start: *const Slot,
}

impl<'a> Step<'a> {
    /// The evaluation stack, from the bottom up.
    pub fn stack(&self) -> Vec<View<'a>> {
        let mut next = self.stack_start;
        let view = |ty: Ty| {
            let view = View::new(ty, next.cast());
            next = next.wrapping_add(ty.slots() as usize);
            view
        };
        self.body.stacks.types(self.stack).into_iter().map(view).collect()
    }

    /// With `this` first, if there is one.
    pub fn arguments(&self) -> Vec<View<'a>> {
        self.variables(0, self.body.argument_count)
    }

    pub fn locals(&self) -> Vec<View<'a>> {
        self.variables(self.body.argument_count, self.body.local_count)
    }

    fn variables(&self, first: usize, count: usize) -> Vec<View<'a>> {
        let variables = self.body.variables[first..first + count].iter();
        variables.map(|each| View::new(each.ty, self.variables.wrapping_add(each.slot as usize).cast())).collect()
    }

    /// The nearest watched method beneath this one, and the IL offset at which it waits.
    pub fn caller(&self) -> Option<(Method, u32)> {
        self.thread.watched_frames(2).get(1).copied()
    }

    /// With the method, tells this call from the others that are running.
    pub fn frame_address(&self) -> usize {
        self.variables as usize
    }
}

/// A typed place that can be read until the step is over.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// What the place is declared to hold. An object's own type may be more derived.
    pub ty: Ty,
    address: *const u8,
    step: PhantomData<&'a ()>,
}

/// An enum is seen as its underlying integer.
pub enum Value<'a> {
    Bool(bool),
    Char(u16),
    Integer(i128),
    F32(f32),
    F64(f64),
    /// An unmanaged pointer, which is not followed.
    Pointer(usize),
    Null,
    Object(ObjectView<'a>),
    /// With what it points to, unless the type of that is not known.
    ByRef(Option<View<'a>>),
    Struct(Vec<(Field, View<'a>)>),
}

impl<'a> View<'a> {
    fn new(ty: Ty, address: *const u8) -> View<'a> {
        View { ty, address, step: PhantomData }
    }

    /// Where the place is. A byref's target has the same address as the variable or the field that it points to.
    pub fn address(self) -> usize {
        self.address as usize
    }

    fn read<T>(self) -> T {
        // SAFETY: a view is of a live place, and `value` picks `T` by the place's type.
        unsafe { self.address.cast::<T>().read_unaligned() }
    }

    pub fn value(self) -> Value<'a> {
        let is_unsigned = matches!(self.ty.primitive(), Some(Primitive::U4 | Primitive::U8 | Primitive::U));
        match (self.ty.kind, self.ty.primitive()) {
            (_, Some(Primitive::Bool)) => Value::Bool(self.read::<u8>() != 0),
            (_, Some(Primitive::Char)) => Value::Char(self.read()),
            (Kind::I8, _) => Value::Integer(self.read::<i8>().into()),
            (Kind::U8, _) => Value::Integer(self.read::<u8>().into()),
            (Kind::I16, _) => Value::Integer(self.read::<i16>().into()),
            (Kind::U16, _) => Value::Integer(self.read::<u16>().into()),
            (Kind::I32, _) if is_unsigned => Value::Integer(self.read::<u32>().into()),
            (Kind::I32, _) => Value::Integer(self.read::<i32>().into()),
            (Kind::I64, None) => Value::Pointer(self.read()),
            (Kind::I64, _) if is_unsigned => Value::Integer(self.read::<u64>().into()),
            (Kind::I64, _) => Value::Integer(self.read::<i64>().into()),
            (Kind::F32, _) => Value::F32(self.read()),
            (Kind::F64, _) => Value::F64(self.read()),
            (Kind::Object, _) => {
                self.read::<Option<Obj>>().map_or(Value::Null, |it| Value::Object(ObjectView::new(it)))
            }
            (Kind::ByRef, _) if self.read::<usize>() != 0 => {
                let target = self.ty.element().filter(|target| target.kind != Kind::Void);
                Value::ByRef(target.map(|target| View::new(target, self.read())))
            }
            (Kind::ByRef | Kind::Void, _) => Value::Null,
            (Kind::Struct, _) => Value::Struct(fields(self.ty, self.address)),
        }
    }
}

fn fields<'a>(ty: Ty, start: *const u8) -> Vec<(Field, View<'a>)> {
    let view = |field: Field| {
        let view = View::new(field.ty().ok()?, start.wrapping_add(field.offset().ok()? as usize));
        // A span's byref may point past the end of its array, so it is shown as a bare address.
        Some((
            field,
            if view.ty.kind == Kind::ByRef { View { ty: view.ty.element()?.pointer(), ..view } } else { view },
        ))
    };
    ty.instance_fields().filter_map(view).collect()
}

pub struct Remembered(Handle);

/// An object that can be read until the step is over.
#[derive(Clone, Copy)]
pub struct ObjectView<'a> {
    object: Obj,
    step: PhantomData<&'a ()>,
}

impl<'a> ObjectView<'a> {
    fn new(object: Obj) -> Self {
        ObjectView { object, step: PhantomData }
    }

    pub fn ty(self) -> Ty {
        self.object.ty()
    }

    /// The same for as long as the object lives. Another may have it afterwards.
    pub fn address(self) -> usize {
        self.object.address()
    }

    /// A way to know this object again, which does not keep it alive.
    pub fn remember(self) -> Remembered {
        Remembered(self.ty().vm.heap.new_handle(HandleKind::WeakTrackingResurrection, Some(self.object)))
    }

    pub fn is(self, remembered: &Remembered) -> bool {
        self.ty().vm.heap.handle_target(remembered.0) == Some(self.object)
    }

    /// The text, if this is a string.
    pub fn text(self) -> Option<String> {
        self.object.as_str().map(|string| string.to_string())
    }

    /// The value inside, if this is a box.
    pub fn boxed(self) -> Option<View<'a>> {
        self.ty().is_value_type().then(|| View::new(self.ty(), self.object.data()))
    }

    /// The elements in the order in which they lie, if this is an array.
    pub fn elements(self) -> Option<impl ExactSizeIterator<Item = View<'a>>> {
        let (element, start) = (self.object.table().element?, self.object.elements());
        Some(
            (0..self.object.length() as usize)
                .map(move |index| View::new(element, start.wrapping_add(index * element.size() as usize))),
        )
    }

    /// The length of each dimension of an array.
    pub fn lengths(self) -> Vec<i32> {
        (0..).map_while(|index| self.object.dimension(index)).map(|(length, _)| length).collect()
    }

    /// The instance fields, those of base classes first.
    pub fn fields(self) -> Vec<(Field, View<'a>)> {
        fields(self.ty(), if self.ty().is_value_type() { self.object.data() } else { self.object.as_ptr() })
    }

    /// The method that this calls, if it is a delegate with just one.
    pub fn delegate_method(self) -> Option<Method> {
        let code = self.object.field::<usize>(self.ty().vm.known_field(crate::types::KnownField::DelegateCode))?.get();
        // SAFETY: a delegate's code is a method.
        Some(unsafe { Method::from_address(code) }.unwrapped()).filter(|method| method.source().is_some())
    }
}

impl Vm {
    pub(crate) fn observes(&self, method: Method) -> bool {
        self.observer.as_ref().is_some_and(|observer| method.has_il && observer.watches(method))
    }
}

impl Thread {
    /// The innermost watched methods that are running, and their IL offsets.
    fn watched_frames(&self, most: usize) -> Vec<(Method, u32)> {
        let mut frames = Vec::new();
        self.walk_frames(|frame| {
            frames.extend(self.vm().observes(frame.method).then_some((frame.method, frame.offset)));
            if frames.len() == most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        frames
    }

    pub(crate) fn observe_throw(&self, exception: Obj) {
        if let Some(observer) = &self.vm().observer {
            observer.thrown(ObjectView::new(exception), self.watched_frames(1).pop());
        }
    }
}
