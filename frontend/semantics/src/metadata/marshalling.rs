//! `[MarshalAs]`, which metadata holds as the descriptor of a native type (ECMA-335 II.23.4).

use crate::{AttributeValue, Compilation, Symbol, WellKnownType};

// The members of `UnmanagedType` that take details.
const BY_VALUE_STRING: u32 = 0x17;
const INTERFACES: [u32; 3] = [0x19, 0x1A, 0x1C];
const SAFE_ARRAY: u32 = 0x1D;
const BY_VALUE_ARRAY: u32 = 0x1E;
const ARRAY: u32 = 0x2A;
const CUSTOM: u32 = 0x2C;
/// In place of an array's element type, leaves that to the runtime.
const UNSTATED: u32 = 0x50;

/// The parts of a descriptor, in order.
pub struct NativeType {
    pub numbers: Vec<u32>,
    pub texts: Vec<String>,
}

impl Compilation {
    pub fn native_type(&self, symbol: Symbol) -> Option<NativeType> {
        let attribute = self.find_attribute(symbol, WellKnownType::MarshalAsAttribute)?;
        // A descriptor's numbers have 29 bits.
        let number = |value: &AttributeValue| Some(value.as_integer()? as u32 & 0x1FFF_FFFF);
        let named = |name| attribute.named(name).and_then(number);
        let text = |name| attribute.named(name).and_then(AttributeValue::as_text);
        let (kind, size, element) = (number(attribute.args.first()?)?, named("SizeConst"), named("ArraySubType"));
        let (mut numbers, mut texts) = (vec![kind], Vec::new());
        match kind {
            BY_VALUE_STRING | BY_VALUE_ARRAY => numbers.extend([size.unwrap_or(1)].into_iter().chain(element)),
            SAFE_ARRAY => numbers.extend(named("SafeArraySubType")),
            ARRAY => {
                numbers.push(element.unwrap_or(UNSTATED));
                match (named("SizeParamIndex"), size) {
                    (index, Some(size)) => numbers.extend([index.unwrap_or(0), size, index.is_some().into()]),
                    (index, None) => numbers.extend(index),
                }
            }
            CUSTOM => {
                let class = || Some(self.display_qualified(attribute.named("MarshalTypeRef")?.as_type()?));
                let parts = [None, None, text("MarshalType").or_else(class), text("MarshalCookie")];
                texts.extend(parts.map(Option::unwrap_or_default));
            }
            _ if INTERFACES.contains(&kind) => numbers.extend(named("IidParameterIndex")),
            _ => {}
        }
        Some(NativeType { numbers, texts })
    }
}
