//! Loaded assemblies, and how a reference to one by name is satisfied.

use std::path::PathBuf;
use std::sync::OnceLock;

use parking_lot::Mutex;
use rclr_loader::pdb::Pdb;
use rclr_loader::{Module, Table, Token};
use rustc_hash::FxHashMap;

use super::resolve::{Member, TokenUse};
use super::static_storage::DataCopy;
use super::{Fault, LoadError, LoadResult, Method, Ty};
use crate::Vm;

/// The bytes of an assembly, and what goes with them.
#[derive(Clone, Debug, Default)]
pub struct Image {
    pub bytes: Vec<u8>,
    /// A portable PDB, for the files and lines in stack traces. If absent, one is looked for beside `path`.
    pub pdb: Option<Vec<u8>>,
    /// Where the assembly came from. The libraries that it refers to are looked for in the same folder.
    pub path: Option<PathBuf>,
    /// rclr's C# compiler has just made it, and so has enforced the rules that loading would otherwise check.
    pub is_trusted: bool,
}

handle! {
    /// An assembly that a VM has loaded.
    Assembly(AssemblyData)
}

pub struct AssemblyData {
    pub vm: &'static Vm,
    pub module: Module<'static>,
    pub path: Option<PathBuf>,
    pub(super) is_corlib: bool,
    /// See [`Image::is_trusted`]. The class library is trusted too.
    pub is_trusted: bool,
    pub(super) data_copy: OnceLock<Option<DataCopy>>,
    pdb_bytes: Option<Vec<u8>>,
    pdb: OnceLock<Option<Pdb<'static>>>,
    /// The type for each `TypeDef` and `TypeRef` met so far.
    pub(super) types: Mutex<FxHashMap<Token, Ty>>,
    /// The method for each `MemberRef` met so far, as a member of its parent's generic definition.
    pub(super) method_references: Mutex<FxHashMap<Token, Method>>,
    pub(super) members: Mutex<FxHashMap<TokenUse, Member>>,
}

impl Assembly {
    pub(crate) fn corlib(vm: &'static Vm, bytes: &'static [u8]) -> rclr_loader::Result<Assembly> {
        let data = AssemblyData::new(vm, Module::parse_trusted(bytes)?);
        Ok(Assembly::leak(AssemblyData { is_corlib: true, is_trusted: true, ..data }))
    }

    pub(crate) fn load(vm: &'static Vm, image: Image) -> rclr_loader::Result<Assembly> {
        let Image { bytes, pdb, path, is_trusted } = image;
        let module = if is_trusted { Module::parse_trusted(bytes.leak()) } else { Module::parse(bytes.leak()) }?;
        Ok(Assembly::leak(AssemblyData { path, pdb_bytes: pdb, is_trusted, ..AssemblyData::new(vm, module) }))
    }

    pub fn name(self) -> &'static str {
        self.module.assembly_name()
    }

    /// The name with its version, as .NET's messages give it.
    pub(super) fn full_name(self) -> String {
        let row = self.module.assembly(Token::new(Table::Assembly, 1));
        display_name(row.name, [row.major, row.minor, row.build, row.revision], row.culture, &[])
    }

    /// Whether a reference by this simple name means this assembly.
    pub(super) fn answers_to(self, name: &str) -> bool {
        if self.is_corlib { is_framework(name) } else { self.name().eq_ignore_ascii_case(name) }
    }

    pub fn is_corlib(self) -> bool {
        self.is_corlib
    }

    pub fn module(self) -> &'static Module<'static> {
        &self.0.module
    }

    pub fn pdb(self) -> Option<&'static Pdb<'static>> {
        let assembly = self.0;
        let read = || match &assembly.pdb_bytes {
            Some(bytes) => Pdb::parse(bytes).ok(),
            None => Pdb::parse(std::fs::read(assembly.path.as_ref()?.with_extension("pdb")).ok()?.leak()).ok(),
        };
        assembly.pdb.get_or_init(read).as_ref()
    }

    pub fn entry_point(self) -> Option<LoadResult<Method>> {
        self.module.entry_point().map(|token| self.resolve_method(token, Default::default()))
    }

    /// Every type that the assembly defines, nested ones included, but not `<Module>`.
    pub fn types(self) -> impl Iterator<Item = LoadResult<Ty>> {
        self.module.tokens(Table::TypeDef).skip(1).map(move |token| self.resolve_type(token, Default::default()))
    }

    /// Every method that has IL, global ones included. A generic one comes with its own parameters for arguments.
    pub fn methods_with_il(self) -> impl Iterator<Item = Method> {
        let types = [self.module_type()].into_iter().chain(self.types()).flatten();
        types.flat_map(|ty| ty.methods()).filter(|method| method.il_size() > 0)
    }

    /// `<Module>`, whose static constructor runs before anything else in the assembly.
    pub(crate) fn module_type(self) -> LoadResult<Ty> {
        self.resolve_type(Token::new(Table::TypeDef, 1), Default::default())
    }

    /// A top-level type by its metadata name, such as ``List`1``, following any forwarder.
    pub fn find_type(self, namespace: &str, name: &str) -> LoadResult<Ty> {
        if let Some(token) = self.module.find_type(namespace, name) {
            return self.resolve_type(token, Default::default());
        }
        let full_name = if namespace.is_empty() { name.to_owned() } else { format!("{namespace}.{name}") };
        match self.module.find_forwarder(namespace, name) {
            Some(target) => super::bounded(&full_name, || self.referenced(target)?.find_type(namespace, name)),
            None => Err(self.missing_type(&full_name)),
        }
    }

    pub(super) fn missing_type(self, name: &str) -> LoadError {
        if self.is_corlib {
            let message = format!("Could not load type '{name}': rclr's class library does not have it.");
            return LoadError::new(Fault::NotInLibrary, message);
        }
        LoadError::type_load(format!("Could not load type '{name}' from assembly '{}'.", self.full_name()))
    }

    /// The assembly that an `AssemblyRef` names.
    pub(super) fn referenced(self, reference: Token) -> LoadResult<Assembly> {
        let row = self.module.assembly_ref(reference);
        let version = [row.major, row.minor, row.build, row.revision];
        self.vm.assembly_named(row.name).map_err(|error| match error.fault {
            Fault::FileNotFound => not_found(&display_name(row.name, version, row.culture, row.public_key_token)),
            _ => error,
        })
    }
}

impl AssemblyData {
    fn new(vm: &'static Vm, module: Module<'static>) -> AssemblyData {
        AssemblyData {
            vm,
            module,
            path: None,
            is_corlib: false,
            is_trusted: false,
            data_copy: OnceLock::new(),
            pdb_bytes: None,
            pdb: OnceLock::new(),
            types: Mutex::default(),
            method_references: Mutex::default(),
            members: Mutex::default(),
        }
    }
}

impl Vm {
    /// Finds an assembly by its simple name: the corlib for any part of the framework, one that is already loaded, or
    /// a file beside the program.
    pub fn assembly_named(&'static self, name: &str) -> LoadResult<Assembly> {
        if is_framework(name) {
            return Ok(self.corlib());
        }
        let mut loaded = self.assemblies.lock();
        if let Some(&found) = loaded.iter().find(|assembly| assembly.answers_to(name)) {
            return Ok(found);
        }
        let folders = loaded.iter().filter_map(|assembly| assembly.path.as_ref()?.parent());
        let mut paths = folders.flat_map(|folder| ["dll", "exe"].map(|kind| folder.join(format!("{name}.{kind}"))));
        let Some((bytes, path)) = paths.find_map(|path| Some((std::fs::read(&path).ok()?, path))) else {
            return Err(not_found(name));
        };
        let assembly = Assembly::load(self, Image { bytes, path: Some(path), ..Image::default() })
            .map_err(|error| LoadError::bad_image(format!("Could not load file or assembly '{name}': {error}.")))?;
        loaded.push(assembly);
        Ok(assembly)
    }
}

fn not_found(name: &str) -> LoadError {
    let message = format!("Could not load file or assembly '{name}'. The system cannot find the file specified.\n");
    LoadError::new(Fault::FileNotFound, message)
}

fn display_name(name: &str, [major, minor, build, revision]: [u16; 4], culture: &str, key_token: &[u8]) -> String {
    let culture = if culture.is_empty() { "neutral" } else { culture };
    let digits: String = key_token.iter().map(|byte| format!("{byte:02x}")).collect();
    let key_token = if digits.is_empty() { "null" } else { &digits };
    format!("{name}, Version={major}.{minor}.{build}.{revision}, Culture={culture}, PublicKeyToken={key_token}")
}

fn is_framework(name: &str) -> bool {
    const WHOLE_NAMES: [&str; 4] = ["System", "mscorlib", "netstandard", "Microsoft.CSharp"];
    const PREFIXES: [&str; 3] = ["System.", "Microsoft.Win32.", "Microsoft.VisualBasic"];
    WHOLE_NAMES.iter().any(|each| each.eq_ignore_ascii_case(name)) || PREFIXES.iter().any(|each| name.starts_with(each))
}
