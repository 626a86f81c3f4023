//! Writes the manual's page on how much of .NET the class library has.

use std::collections::BTreeMap;

use super::Libraries;

const INTRODUCTION: &str = "\
# Coverage of the class library

rclr has the types below, with .NET 10's signatures. Using a namespace, type or member that .NET has and rclr lacks
gives the error `RCLR0001`, which names it. A method has all its overloads, but for those that are obsolete or need a
type which rclr lacks.

*Types* counts public top-level types. *Members* counts the methods, accessors and fields that .NET declares in the
types that rclr has. The comparison with .NET's reference assemblies writes this page, given a .NET 10
SDK on the `PATH`:

```sh
RCLR_BLESS=1 cargo test --test suite class_library
```

| Namespace | Types | Members | The types in rclr |
| --- | --- | --- | --- |
";

#[derive(Default)]
struct Tally<'a> {
    types: Vec<&'a str>,
    dotnet_types: usize,
    members: usize,
    dotnet_members: usize,
}

pub fn page(libraries: &Libraries) -> String {
    let mut tallies: BTreeMap<&str, Tally<'_>> = BTreeMap::new();
    for (name, theirs) in &libraries.dotnet {
        let tally = tallies.entry(&theirs.namespace).or_default();
        let is_top_level = !name.contains('+');
        tally.dotnet_types += usize::from(is_top_level);
        let Some(ours) = libraries.ours.get(name) else { continue };
        tally.types.extend(is_top_level.then(|| &name[theirs.namespace.len() + 1..]));
        for (key, _) in theirs.members.iter().filter(|(_, member)| !member.is_inherited) {
            tally.dotnet_members += 1;
            tally.members += usize::from(ours.members.contains_key(key));
        }
    }
    let rows = tallies.iter().filter(|(_, tally)| !tally.types.is_empty()).map(|(namespace, tally)| {
        let mut names: Vec<_> = tally.types.iter().filter_map(|name| name.split('`').next()).collect();
        names.sort_unstable();
        names.dedup();
        let Tally { types, dotnet_types, members, dotnet_members } = tally;
        format!(
            "| {namespace} | {} of {dotnet_types} | {members} of {dotnet_members} | {} |\n",
            types.len(),
            names.join(", ")
        )
    });
    INTRODUCTION.to_owned() + &rows.collect::<String>()
}
