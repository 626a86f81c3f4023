//! Fields.

use std::sync::OnceLock;

use rclr_loader::{FieldFlags, Primitive, Token, TypeSig};

use super::{Definition, Generics, Kind, KnownType, LoadResult, Ty, cached};

handle! {
    /// A field of one particular type: `List<int>._size` is not `List<string>._size`.
    Field(FieldData)
}

pub struct FieldData {
    pub owner: Ty,
    pub token: Token,
    pub name: &'static str,
    pub flags: FieldFlags,
    /// Its position in [`Ty::fields`].
    pub index: usize,
    pub(super) definition: Definition,
    signature: &'static [u8],
    ty: OnceLock<Ty>,
    pub(super) address: OnceLock<usize>,
}

impl Ty {
    /// The fields that this type itself declares, static ones included.
    pub fn fields(self) -> &'static [Field] {
        let Some(definition) = self.definition() else { return &[] };
        let read = |(index, token)| {
            let row = definition.module().field(token);
            let (name, flags, signature) = (row.name, row.flags, row.signature);
            let (ty, address) = (OnceLock::new(), OnceLock::new());
            Field::leak(FieldData { owner: self, token, name, flags, index, definition, signature, ty, address })
        };
        self.data().fields.get_or_init(|| definition.module().fields(definition.token).enumerate().map(read).collect())
    }

    /// The fields that each instance has, those of base classes first.
    pub fn instance_fields(self) -> impl Iterator<Item = Field> {
        let classes = self.ancestors().unwrap_or_default();
        classes.iter().flat_map(|class| class.fields()).copied().filter(|field| !field.is_static())
    }

    /// The nearest field of this name, here or in a base class.
    pub fn find_field(self, name: &str) -> Option<Field> {
        self.lineage().flat_map(Ty::fields).copied().find(|field| field.name == name)
    }
}

impl Field {
    pub fn is_static(self) -> bool {
        self.flags.contains(FieldFlags::STATIC)
    }

    pub fn is_read_only(self) -> bool {
        self.flags.contains(FieldFlags::INIT_ONLY)
    }

    pub fn is_thread_static(self) -> bool {
        self.definition.module().find_attribute(self.token, "System", "ThreadStaticAttribute").is_some()
    }

    pub fn ty(self) -> LoadResult<Ty> {
        cached(&self.ty, || self.resolve(&self.declared_signature()?)).copied()
    }

    fn resolve(self, signature: &TypeSig) -> LoadResult<Ty> {
        self.definition.assembly.resolve_signature(signature, Generics::of_type(self.owner))
    }

    /// A type that is stored as this field's is. Every reference is alike, so a class need not be loaded to place it.
    pub fn storage_type(self) -> LoadResult<Ty> {
        match self.declared_signature()?.unmodified() {
            TypeSig::Named { is_value_type: false, .. } | TypeSig::Vector(_) | TypeSig::Array(..) => {
                Ok(self.owner.vm.known(KnownType::Object))
            }
            // A primitive holds a field of its own type, which is no struct.
            other => self.resolve(other)?.sized(),
        }
    }

    /// The distance of an instance field from the start of its object or struct.
    pub fn offset(self) -> LoadResult<u32> {
        Ok(self.owner.layout()?.offsets[self.index])
    }

    pub(super) fn declared_signature(self) -> LoadResult<TypeSig> {
        Ok(self.definition.module().field_signature(self.signature)?)
    }

    /// The size of the field, if its signature names a primitive number. That takes no loading of other types.
    pub(super) fn number_size(self) -> Option<usize> {
        let &[_, code] = self.signature else { return None };
        let ty = self.owner.vm.primitive(Primitive::from_code(code)?);
        (!matches!(ty.kind, Kind::Void | Kind::Object | Kind::Struct)).then(|| ty.size() as usize)
    }
}
