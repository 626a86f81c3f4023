//! The part of the heap that a frame can reach.

use std::collections::VecDeque;

use rclr_vm::observer::{ObjectView, Value, View};
use rustc_hash::FxHashMap;

use super::ObjectState;
use super::values::Values;
use crate::names;

/// More than this would not fit on a screen, and would make every step slow.
const MAX_OBJECTS: usize = 16;
const MAX_PARTS: usize = 12;

#[derive(Default)]
pub(super) struct Objects {
    last_seen: FxHashMap<u32, ObjectState>,
}

impl Objects {
    /// The objects nearest to these roots that are not as they were when last seen.
    pub fn changes<'a>(
        &mut self,
        values: &mut Values,
        roots: impl Iterator<Item = View<'a>>,
    ) -> Vec<(u32, ObjectState)> {
        let mut pending: VecDeque<_> = roots.filter_map(referent).collect();
        let (mut visited, mut changes) = (Vec::new(), Vec::new());
        while let Some(object) = pending.pop_front().filter(|_| visited.len() < MAX_OBJECTS) {
            let Some(number) = values.object(object).object.filter(|number| !visited.contains(number)) else {
                continue;
            };
            visited.push(number);
            let (parts, hidden) = parts(object);
            pending.extend(parts.iter().filter_map(|(_, view)| referent(*view)));
            let method = object.delegate_method().map(|method| ("method".into(), names::method(method).into()));
            let shown = parts.into_iter().map(|(name, view)| (name, values.show(view))).collect::<Vec<_>>();
            let rest = (hidden > 0).then(|| ("…".into(), format!("{hidden} more").into()));
            let kind = if object.boxed().is_some() { "boxed " } else { "" };
            let title = format!("{kind}{}#{number}", values.title(object));
            let state = ObjectState { title, parts: method.into_iter().chain(shown).chain(rest).collect() };
            if self.last_seen.get(&number) != Some(&state) {
                self.last_seen.insert(number, state.clone());
                changes.push((number, state));
            }
        }
        changes
    }
}

fn referent(view: View<'_>) -> Option<ObjectView<'_>> {
    if view.ty.is_value_type() {
        return None;
    }
    match view.value() {
        Value::Object(object) => Some(object),
        _ => None,
    }
}

/// The fields or elements worth showing, and how many more there are.
fn parts(object: ObjectView<'_>) -> (Vec<(String, View<'_>)>, usize) {
    if let Some(elements) = object.elements() {
        let hidden = elements.len().saturating_sub(MAX_PARTS);
        return (
            elements.take(MAX_PARTS).enumerate().map(|(index, view)| (format!("[{index}]"), view)).collect(),
            hidden,
        );
    }
    let is_users = |ty: rclr_vm::Ty| ty.definition().is_some_and(|definition| !definition.assembly.is_corlib());
    if let Some(value) = object.boxed().filter(|value| !is_users(value.ty) || value.ty.is_enum()) {
        return (vec![("value".into(), value)], 0);
    }
    // Of the library's private fields, these few say what an object is: a delegate's, an exception's, a list's.
    let is_telling = |name: &str| matches!(name, "_target" | "_message" | "_items" | "_size");
    let fields = object.fields().into_iter().filter(|(field, _)| is_users(field.owner) || is_telling(field.name));
    let name = |field: rclr_vm::Field| if is_users(field.owner) { names::field(field.name) } else { &field.name[1..] };
    let mut parts: Vec<_> = fields.map(|(field, view)| (name(field).into(), view)).collect();
    let hidden = parts.len().saturating_sub(MAX_PARTS);
    parts.truncate(MAX_PARTS);
    (parts, hidden)
}
