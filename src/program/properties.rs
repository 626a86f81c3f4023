//! The MSBuild properties that change what a program means, from a project file or a `#:property` line.

use rclr_emit::console_options;
use rclr_semantics::Options;
use rclr_syntax::Name;

/// Any other property is about packaging, warnings or tooling, and is ignored. An error says what is not supported.
pub fn apply(name: &str, value: &str, options: &mut Options) -> Result<(), String> {
    let is_on = ["true", "enable"].iter().any(|word| value.trim().eq_ignore_ascii_case(word));
    match &*name.to_ascii_lowercase() {
        "defineconstants" => {
            let symbols = value.split([';', ',']).map(str::trim);
            options.symbols.extend(symbols.filter(|each| !each.is_empty() && !each.starts_with('$')).map(Name::new));
        }
        "implicitusings" if is_on => options.implicit_usings = console_options("").implicit_usings,
        "implicitusings" => options.implicit_usings.clear(),
        "checkforoverflowunderflow" => options.check_overflow = is_on,
        "startupobject" if !value.trim().is_empty() => options.main_type = Some(value.trim().into()),
        "usewpf" | "usewindowsforms" | "usemaui" if is_on => return Err(format!("desktop frameworks ({name})")),
        _ => {}
    }
    Ok(())
}
