//! A development runner: `run [--stress] [--check] CORLIB.dll PROGRAM.dll ARGS`.

use rclr_vm::{Config, Image, Vm};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    let mut flag = |name: &str| (words[0] == name).then(|| words.remove(0)).is_some();
    let (stress, check) = (flag("--stress"), flag("--check"));
    let vm = Vm::new(Config { stress, ..Config::new(std::fs::read(&words[0])?.leak(), rclr_corlib::LIBRARY) })?;
    if check {
        vm.check_library().iter().for_each(|problem| println!("{problem}"));
        for method in vm.corlib().types().flatten().flat_map(|ty| ty.methods()).filter(|it| it.il_size() > 0) {
            if let (Err(error), false) = (method.body(), method.owner.is_open || method.is_generic()) {
                println!("{error}");
            }
        }
        return Ok(());
    }
    let program = vm.load(Image { bytes: std::fs::read(&words[1])?, pdb: None, path: Some(words[1].clone().into()) })?;
    std::process::exit(vm.run(program, &words[2..])?)
}
