//! The manual's examples.

use fairshot::weapons::WeaponTable;

#[test]
fn example_in_the_docs_is_a_valid_table() {
    let page = include_str!("../../../docs/ballistics.md");
    let example = page.split("```toml").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let table = WeaponTable::parse(example, "ballistics.md").unwrap();
    let names = Vec::from_iter(table.iter().map(|(_, weapon)| weapon.name.as_str()));
    assert_eq!(names, ["rifle", "marksman", "mortar"]);
}
