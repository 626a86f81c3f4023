//! The rules that declarations must obey.

use crate::declare::Implementation;
use crate::{Compilation, MethodRef, TypeDefId};

impl Compilation {
    pub(crate) fn check_declarations(&self) {
        for def in self.source_types() {
            self.check_interfaces(def);
        }
    }

    pub(crate) fn check_local_declarations(&self) {}

    fn check_interfaces(&self, def: TypeDefId) {
        let ty = self.self_type(def);
        for interface in self.own_interfaces(ty).into_iter().filter(|_| !self.is_interface(ty)) {
            let members = self.def_of(interface).map_or(&[][..], |def| self.members(def));
            for slot in
                members.iter().filter_map(|member| member.as_method()).filter(|&slot| self.header(slot).is_dispatched())
            {
                let slot = MethodRef::new(slot, interface);
                if let Implementation::Implicit(body) = self.implementation(ty, slot) {
                    self.connect_implementation(def, slot, body);
                }
            }
        }
    }
}
