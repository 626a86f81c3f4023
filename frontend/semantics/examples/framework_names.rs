//! Writes the index of .NET's public names, whose format `src/framework/mod.rs` describes.
//!
//! ```text
//! cargo run -p rclr-semantics --example framework_names -- DOTNET_ROOT/packs/Microsoft.NETCore.App.Ref/VERSION/ref/net10.0 \
//!     > frontend/semantics/src/framework/names.txt
//! ```

use std::collections::BTreeMap;
use std::error::Error;
use std::{env, fs};

use rclr_loader::{Access, MethodFlags, Module, Table, Token};

/// Members are listed only in the namespaces that the class library draws on.
const DETAILED: [&str; 13] = [
    "System.Buffers",
    "System.Collections",
    "System.Diagnostics",
    "System.Globalization",
    "System.IO",
    "System.Linq",
    "System.Numerics",
    "System.Reflection",
    "System.Runtime.CompilerServices",
    "System.Runtime.ExceptionServices",
    "System.Runtime.InteropServices",
    "System.Text",
    "System.Threading",
];

/// Large parts of those that it leaves alone.
const SKETCHED: [&str; 8] =
    ["ComTypes", "Dataflow", "Emit", "JavaScript", "Json", "Marshalling", "Metadata", "PortableExecutable"];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args().nth(1).ok_or("name the folder of .NET's reference assemblies")?;
    let mut types = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "dll") {
            add_types(&Module::parse(&fs::read(path)?)?, &mut types);
        }
    }
    types.iter().for_each(|(name, members)| println!("{name}{members}"));
    Ok(())
}

fn add_types(module: &Module<'_>, types: &mut BTreeMap<String, String>) {
    for token in module.tokens(Table::TypeDef) {
        let row = module.type_def(token);
        let is_detailed = (row.namespace == "System" || DETAILED.iter().any(|root| row.namespace.starts_with(root)))
            && !row.namespace.split('.').any(|part| SKETCHED.contains(&part));
        if row.flags.access() == Access::Public && !row.flags.is_nested() {
            let members = members(module, token).into_iter().filter(|(name, _)| is_detailed || name.starts_with('+'));
            let words = members
                .map(|(name, counts)| if counts.is_empty() { format!(" {name}") } else { format!(" {name}/{counts}") });
            types.insert(format!("{}.{}", row.namespace, row.name), words.collect());
        }
    }
}

/// Each name, with a digit for each overload of a method.
fn members(module: &Module<'_>, ty: Token) -> BTreeMap<String, String> {
    let is_visible = |access| matches!(access, Access::Public | Access::Family | Access::FamilyOrAssembly);
    let fields = module.fields(ty).map(|field| module.field(field)).filter(|field| is_visible(field.flags.access()));
    let others = (module.properties(ty).map(|property| module.property(property).name))
        .chain(module.events(ty).map(|event| module.event(event).name))
        .chain(module.nested_types(ty).iter().filter_map(|&nested| module.type_def(nested).name.split('`').next()));
    let names =
        fields.map(|field| field.name).chain(others).filter(|name| !name.contains(['.', '<']) && *name != "value__");
    let mut members: BTreeMap<_, _> = names.map(|name| (name.to_owned(), String::new())).collect();
    for token in module.methods(ty) {
        let method = module.method_def(token);
        let is_named = !method.flags.contains(MethodFlags::SPECIAL_NAME) || method.name == ".ctor";
        if is_visible(method.flags.access()) && is_named {
            let extends =
                module.find_attribute(token, "System.Runtime.CompilerServices", "ExtensionAttribute").is_some();
            let count = module.method_signature(method.signature).map_or(0, |signature| signature.params.len().min(9));
            *members.entry(format!("{}{}", if extends { "+" } else { "" }, method.name)).or_default() +=
                &count.to_string();
        }
    }
    members
}
