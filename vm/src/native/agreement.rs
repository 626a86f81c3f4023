//! Checks that the two halves of the class library, and the VM, agree. A test does this, so that no program has to.

use rclr_loader::Primitive;

use crate::Vm;
use crate::analysis::Exit;
use crate::types::{LoadError, Method};

impl Vm {
    /// Everything in which the class library and the VM disagree: a known member that is missing, an `extern` method
    /// that is neither a native nor an intrinsic, a native that no method uses.
    pub fn check_library(&self) -> Vec<String> {
        let mut problems: Vec<String> = self.missing_known_members().iter().map(LoadError::to_string).collect();
        let externs: Vec<Method> =
            self.corlib().types().flatten().flat_map(|ty| ty.methods()).filter(|it| it.is_extern()).collect();
        let orphans =
            externs.iter().filter(|&&it| it.native().is_none() && !is_string_constructor(it) && !is_intrinsic(it));
        problems.extend(orphans.map(|method| format!("No native fits '{method}'.")));
        let used: Vec<_> = externs.iter().filter_map(|method| method.native()).collect();
        let unused = self.library().all().filter(|&native| !used.iter().any(|&each| std::ptr::eq(each, native)));
        problems.extend(unused.map(|native| format!("No method fits the native '{}'.", native.name)));
        problems
    }
}

/// A string cannot be allocated before its length is known, so `newobj` calls a static `Ctor` instead.
fn is_string_constructor(method: Method) -> bool {
    method.name == ".ctor"
        && method.signature().is_ok_and(|it| method.owner.find_method("Ctor", it.declared()).is_some())
}

fn is_intrinsic(method: Method) -> bool {
    let integers = vec![method.owner.vm.primitive(Primitive::I4); method.arguments.len()];
    let body = method.instantiate(&integers).and_then(Method::body);
    body.is_ok_and(|body| body.blocks.iter().all(|block| !matches!(block.exit, Exit::Fail(_))))
}
