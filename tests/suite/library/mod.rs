//! Holds the class library against .NET's reference assemblies, and against what the compiler expects of it.
//!
//! A signature that differs would compile to a reference that Microsoft's runtime cannot bind. A missing overload may
//! be worse, since the compiler could quietly choose another. Either fails a test here. `RCLR_BLESS=1` rewrites the
//! manual's page on how much of .NET the library has.

mod coverage;
mod surface;

use std::rc::Rc;
use std::sync::LazyLock;
use std::{env, fs};

use libtest_mimic::{Failed, Trial};
use rclr_loader::Module;
use rclr_semantics::{Compilation, Options, WellKnownMember, WellKnownType};
use rclr_syntax::SourceMap;
use surface::{PublicMember, PublicType, Surface};

use crate::dotnet;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/library-coverage.md");

struct Libraries {
    ours: Surface,
    dotnet: Surface,
}

static LIBRARIES: LazyLock<Libraries> = LazyLock::new(|| {
    let files = dotnet::installed().into_iter().flat_map(|sdk| &sdk.references);
    let references = files.map(|file| Module::parse(fs::read(file).unwrap().leak()).unwrap());
    let ours = surface::read(&compilation(vec![image()]), |_| true);
    Libraries { dotnet: surface::read(&compilation(references.collect()), |name| ours.contains_key(name)), ours }
});

pub fn trials() -> Vec<Trial> {
    let trial = |name: &str, faults: fn() -> Vec<String>| {
        let run = move || match faults().join("\n") {
            none if none.is_empty() => Ok(()),
            some => Err(Failed::from(some)),
        };
        Trial::test(format!("class_library::{name}"), run)
    };
    let lacks_sdk = dotnet::installed().is_none();
    vec![
        trial("has_what_the_compiler_names", missing_well_known),
        trial("gaps_are_told_from_mistakes", misjudged_names),
        trial("types_match_dotnet", || differing_types(&LIBRARIES)).with_ignored_flag(lacks_sdk),
        trial("members_match_dotnet", || differing_members(&LIBRARIES)).with_ignored_flag(lacks_sdk),
        trial("overload_groups_are_whole", || missing_overloads(&LIBRARIES)).with_ignored_flag(lacks_sdk),
        trial("coverage_page_is_current", stale_page).with_ignored_flag(lacks_sdk),
    ]
}

/// A compilation without source, to ask about `references`.
fn compilation(references: Vec<Module<'static>>) -> Compilation {
    Compilation::new(Options::default(), Rc::new(SourceMap::new()), Vec::new(), references)
}

fn image() -> Module<'static> {
    Module::parse_trusted(rclr_corlib_image::IMAGE).unwrap()
}

fn missing_well_known() -> Vec<String> {
    let cx = compilation(vec![image()]);
    // The compiler knows these only in order to refuse them.
    let is_refused = |known: WellKnownType| {
        known.namespace() == "System.Linq.Expressions"
            || matches!(known.name(), "ArgIterator" | "DynamicAttribute" | "UnmanagedCallersOnlyAttribute")
    };
    let types =
        WellKnownType::ALL.iter().filter(|&&known| !is_refused(known) && cx.find_well_known_type(known).is_none());
    let members = WellKnownMember::ALL.iter().filter(|&&known| cx.find_well_known_member(known).is_none());
    types.map(|known| format!("{known:?}")).chain(members.map(|known| format!("{known:?}"))).collect()
}

fn misjudged_names() -> Vec<String> {
    let programs = [
        ("using System.Xml.Linq; return;", ""),
        ("using System.Xml.Linq; XElement element;", "RCLR0001"),
        ("using System.Xml.Lynx; return;", "CS0234"),
        ("System.Net.Dns.GetHostName();", "RCLR0001"),
        ("Dns.GetHostName();", "CS0103"),
        ("Type.GetTypeFromProgID(null);", "RCLR0001"),
        ("Type.GetTypeFromFrogID(null);", "CS0117"),
    ];
    let misjudged = programs.into_iter().filter_map(|(program, expected)| {
        let mut sources = rclr_emit::Sources::new(rclr_emit::console_options("program"));
        sources.add("program.cs", program.as_bytes());
        let outcome = rclr_emit::analyze(sources, vec![image()], |_, _| Some(()));
        let codes: String =
            outcome.diagnostics.iter().filter(|each| each.is_error()).map(|each| each.code.to_string()).collect();
        (codes != expected).then(|| format!("`{program}` gives `{codes}`, not `{expected}`"))
    });
    misjudged.collect()
}

/// Only the lists of types must be current, so that adding a member does not mean rewriting the page.
fn stale_page() -> Vec<String> {
    let current = coverage::page(&LIBRARIES);
    if env::var_os("RCLR_BLESS").is_some() {
        fs::write(PAGE, &current).unwrap();
    }
    let page = fs::read_to_string(PAGE).unwrap();
    let type_lists = current.lines().filter_map(|row| row.rsplit('|').nth(1));
    type_lists.filter(|types| !page.contains(types)).map(|types| format!("the page lacks some of:{types}")).collect()
}

impl Libraries {
    /// Each type that both have: its name, ours, and .NET's.
    fn pairs(&self) -> impl Iterator<Item = (&String, &PublicType, &PublicType)> {
        self.ours.iter().filter_map(|(name, ours)| Some((name, ours, self.dotnet.get(name)?)))
    }

    /// Whether the class library has every type that `member` needs.
    fn could_declare(&self, member: &PublicMember) -> bool {
        member.mentions.iter().all(|name| self.ours.contains_key(name))
    }
}

fn differing_types(libraries: &Libraries) -> Vec<String> {
    let extra = libraries.ours.keys().filter(|name| !libraries.dotnet.contains_key(*name));
    let mut faults: Vec<_> = extra.map(|name| format!("{name} is not a public type of .NET")).collect();
    for (name, ours, theirs) in libraries.pairs() {
        if ours.shape != theirs.shape {
            faults.push(format!("{name} is `{}`, but on .NET `{}`", ours.shape, theirs.shape));
        }
        let extra = ours.ancestors.iter().filter(|ancestor| !theirs.ancestors.contains(ancestor));
        faults.extend(extra.map(|ancestor| format!("{name} does not derive from {ancestor} on .NET")));
    }
    faults.dedup();
    faults
}

fn differing_members(libraries: &Libraries) -> Vec<String> {
    let mut faults = Vec::new();
    for (name, ours, theirs) in libraries.pairs() {
        for (key, member) in ours.members.iter().filter(|(_, member)| !member.is_inherited) {
            faults.extend(match theirs.members.get(key) {
                None => Some(format!("{name}.{key} is not a public member on .NET")),
                Some(other) if other.details != member.details => {
                    Some(format!("{name}.{key} is `{}`, but on .NET `{}`", member.details, other.details))
                }
                Some(other) if other.is_overridable && !other.is_inherited && !member.is_overridable => {
                    Some(format!("{name}.{key} can be overridden on .NET"))
                }
                Some(_) => None,
            });
        }
    }
    faults
}

/// The overloads that are missing from groups that the library has begun, though it has the types that they need.
fn missing_overloads(libraries: &Libraries) -> Vec<String> {
    let mut faults = Vec::new();
    for (name, ours, theirs) in libraries.pairs() {
        let is_begun =
            |member: &PublicMember| ours.members.values().any(|own| own.name == member.name && !own.is_inherited);
        let missing =
            theirs.members.iter().filter(|(key, member)| !ours.members.contains_key(*key) && !member.is_inherited);
        let overdue =
            missing.filter(|(_, member)| is_begun(member) && !member.is_obsolete && libraries.could_declare(member));
        faults.extend(overdue.map(|(key, _)| format!("{name}.{key}")));
    }
    faults
}
