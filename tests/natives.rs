//! The two halves of the class library, and the VM, must agree: a misspelt name would otherwise fail only in somebody's program.

use rclr_vm::{Config, Vm};

#[test]
fn every_extern_has_a_native_and_every_native_an_extern() {
    let vm = Vm::new(Config::new(rclr_corlib_image::IMAGE, rclr_corlib::LIBRARY)).unwrap();
    assert_eq!(vm.check_library(), Vec::<String>::new());
}
