//! Making the exceptions that the VM and the natives throw.

use crate::heap::CollectionKind;
use crate::types::{KnownField, KnownMethod, KnownType, LoadResult, Ty};
use crate::{Fault, Obj, Result, Str, Thread, Thrown};

impl Thread {
    /// Throws with the exception's usual message.
    #[cold]
    pub fn raise(&self, fault: Fault) -> Thrown {
        self.throw_new(self.vm().fault_type(fault), fault.message())
    }

    #[cold]
    pub fn throw(&self, fault: Fault, message: impl AsRef<str>) -> Thrown {
        self.throw_new(self.vm().fault_type(fault), Some(message.as_ref()))
    }

    /// Throws any exception of the class library, given its full name.
    #[cold]
    pub fn throw_named(&self, type_name: &str, message: impl AsRef<str>) -> Thrown {
        let (namespace, name) = type_name.rsplit_once('.').unwrap_or(("", type_name));
        self.throw_new(self.vm().corlib().find_type(namespace, name), Some(message.as_ref()))
    }

    /// Turns a failure to load something into its exception.
    #[inline]
    pub fn loaded<T>(&self, result: LoadResult<T>) -> Result<T> {
        result.map_err(|error| self.throw(error.fault, &error.message))
    }

    fn throw_new(&self, ty: LoadResult<Ty>, message: Option<&str>) -> Thrown {
        let make = || {
            let ty = ty.unwrap_or_else(|error| panic!("cannot throw \"{}\": {error}", message.unwrap_or_default()));
            let constructor = ty.find_method(".ctor", &[]).expect("an exception has a constructor without parameters");
            let exception = self.construct(constructor, &[])?;
            if let Some(message) = message {
                self.known_field(exception, KnownField::ExceptionMessage).set(Some(self.new_string(message)?));
            }
            Ok(exception)
        };
        make().map_or_else(|thrown| thrown, |exception| self.throw_object(Some(exception)))
    }

    /// Sets an `OutOfMemoryException` aside while there is still room for one. A program that never collects never
    /// needs it.
    pub(super) fn reserve_out_of_memory(&self) {
        const MESSAGE: &str = "Exception of type 'System.OutOfMemoryException' was thrown.";
        let vm = self.vm();
        let make = || {
            let exception = self.try_allocate(vm.fault_type(Fault::OutOfMemory).ok()?.table().ok()?, 0).ok()?;
            let message =
                Str(self.try_allocate(vm.known(KnownType::String).table().ok()?, MESSAGE.len() as u32).ok()?);
            for (index, byte) in MESSAGE.bytes().enumerate() {
                // SAFETY: the new string has a character for each byte.
                unsafe { message.as_ptr().add(index).write(byte.into()) };
            }
            self.known_field(exception, KnownField::ExceptionMessage).set(Some(message));
            Some(exception)
        };
        if vm.out_of_memory.get().is_none()
            && let Some(exception) = make()
        {
            let _ = vm.out_of_memory.set(vm.root(exception));
        }
    }

    #[cold]
    pub fn out_of_memory(&self) -> Thrown {
        // A huge request can fail before the first collection, and no more is allocated while that is due.
        if self.vm().out_of_memory.get().is_none() {
            self.try_collect(CollectionKind::Full);
            self.reserve_out_of_memory();
        }
        match self.vm().out_of_memory.get() {
            Some(exception) => self.throw_object(Some(exception.get())),
            None => self.abort("Out of memory."),
        }
    }

    /// IL can throw any object. C# sees one that is not an exception inside a `RuntimeWrappedException`.
    pub(crate) fn as_exception(&self, thrown: Obj) -> Obj {
        if thrown.is_instance_of(self.vm().known(KnownType::Exception)) {
            return thrown;
        }
        let constructor = self.vm().known_method(KnownMethod::NewRuntimeWrappedException);
        self.catching(|| self.construct(constructor, &[Some(thrown)])).unwrap_or_else(|failure| failure)
    }
}
