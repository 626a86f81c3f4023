//! Reads the part of a `.csproj` that says which files to compile, and how.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use rclr_semantics::Options;
use roxmltree::{Document, Node};

use super::csharp::{files_within, matching_files};
use super::{properties, read};
use crate::failure::{Failure, Result};

/// Gives the project's source files.
pub fn read_project(path: &Path, options: &mut Options) -> Result<Vec<PathBuf>> {
    let bytes = read(path)?;
    let invalid =
        |reason: &dyn Display| Failure::Program(format!("'{}' is not a valid project: {reason}", path.display()));
    let (text, _, false) = encoding_rs::UTF_8.decode(&bytes) else { return Err(invalid(&"it is not UTF-8 or UTF-16")) };
    let document = Document::parse(&text).map_err(|error| invalid(&error))?;
    let unsupported = |node: Node<'_, '_>, what: &str| {
        let line = document.text_pos_at(node.range().start).row;
        Failure::Program(format!("{}({line}): rclr does not support {what}", path.display()))
    };
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));

    // Unlike a lone file, a project has implicit usings only if it asks for them.
    options.implicit_usings.clear();
    let mut takes_whole_folder = document.root_element().has_attribute("Sdk");
    for property in entries(&document, "PropertyGroup") {
        let (name, value) = (property.tag_name().name(), property.text().unwrap_or_default());
        takes_whole_folder &= !(name == "EnableDefaultCompileItems" && value.eq_ignore_ascii_case("false"));
        properties::apply(name, value, options).map_err(|what| unsupported(property, &what))?;
    }

    let mut files = if takes_whole_folder { files_within(folder)? } else { Vec::new() };
    for item in entries(&document, "ItemGroup") {
        let values = |attribute| item.attribute(attribute).into_iter().flat_map(|list| list.split(';'));
        match item.tag_name().name() {
            "Compile" => {
                for pattern in values("Include") {
                    files.extend(matching_files(folder, pattern)?);
                }
                for pattern in values("Remove").chain(values("Exclude")) {
                    let removed: Vec<_> =
                        matching_files(folder, pattern)?.iter().flat_map(|f| f.canonicalize()).collect();
                    files.retain(|file| !file.canonicalize().is_ok_and(|file| removed.contains(&file)));
                }
            }
            "Using" if item.has_attribute("Static") || item.has_attribute("Alias") => {
                return Err(unsupported(item, "a static or aliased Using item; write it as a 'global using' in C#"));
            }
            "Using" => {
                options.implicit_usings.extend(values("Include").map(String::from));
                options.implicit_usings.retain(|namespace| !values("Remove").any(|removed| removed == namespace));
            }
            "PackageReference" => return Err(unsupported(item, "packages")),
            "ProjectReference" => return Err(unsupported(item, "references to other projects")),
            _ => {}
        }
    }
    Ok(files)
}

/// The children of each group of one kind. What holds only under a condition, such as for one platform, is left out.
fn entries<'d>(document: &'d Document<'d>, group: &'d str) -> impl Iterator<Item = Node<'d, 'd>> {
    let always_holds = |node: &Node<'_, '_>| node.is_element() && !node.has_attribute("Condition");
    let groups = document.root_element().children().filter(move |node| node.tag_name().name() == group);
    groups.filter(always_holds).flat_map(move |node| node.children().filter(always_holds))
}
