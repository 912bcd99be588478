//! Sorts the fields of an action into those that say what is done to what, and those that say how much.

use alloc::{format, string::String, vec::Vec};

use super::{
    names::{Name, is_per_call},
    tree::{Field, Node, scalar_of},
};
use crate::text::hash;

/// Home Assistant takes the same fields in any of these.
const WRAPPERS: [&str; 3] = ["data", "target", "service_data"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Operation,
    Target,
    /// It may pick a target, so it is taken to.
    Doubtful,
    /// What it holds is no part of the deed, but its name is: a volume is not a brightness.
    Value,
    /// A value that may as well be absent, such as the brightness of a light that is switched on.
    Extra,
}

/// One scalar of an action.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leaf {
    pub role: Role,
    /// A hash of the names that lead to it.
    pub path: u64,
    pub content: u64,
    pub look: Look,
}

/// What a scalar looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Look {
    /// It has a word in it, or is a date, a path or a file's name.
    Words,
    /// Such as `412` or `r-17`.
    Serial,
    /// Such as `f81d4fae`, or an instant.
    Code,
}

impl Look {
    fn of(text: &str) -> Self {
        let is_word = |run: &str| {
            run.len() > 4
                && run.bytes().any(|byte| !byte.is_ascii_hexdigit())
                && run.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
        };
        let is_date = text.len() == 10 && text.match_indices('-').map(|(at, _)| at).eq([4, 7]);
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_:.+=".contains(&byte))
            && text.rsplit_once('.').is_none_or(|(_, end)| end.starts_with(|c: char| c.is_ascii_digit()));
        let digits = text.bytes().filter(u8::is_ascii_digit).count();
        if digits == 0
            || !is_plain
            || is_date
            || text.split(['-', '_', ':', '.']).any(|run| !run.contains(char::is_numeric) && is_word(run))
        {
            Self::Words
        } else if text.len() >= 8 && digits >= 3 {
            Self::Code
        } else {
            Self::Serial
        }
    }
}

/// An action, or a field of one, without the fields that are known to change at each call.
pub(super) enum Part {
    Leaf(Leaf),
    /// Its parts are in no order: where order matters, their places are in their paths.
    Group(Vec<Part>),
}

impl Part {
    /// `None` if the action says nothing.
    pub fn of(json: &str) -> Option<Self> {
        let node = Node::of(json).unwrap_or_else(|| Node::Bare(json.trim().into()));
        if node.scalar().is_some_and(|text| matches!(text.trim(), "" | "null" | "true" | "false")) {
            return None;
        }
        let sorter = Sorter {
            switches_on: says(&node, "", &|name, text| match text {
                "true" => name.ends_with_on(),
                _ => name.is_operation() && Name::of(text).ends_with_on(),
            }),
            sends_message: says(&node, "", &|name, text| name.is_operation() && Name::of(text).is_messaging()),
        };
        let mut parts = Vec::new();
        sorter.sort(&node, "", 0, None, &mut parts);
        Some(Self::Group(parts)).filter(|action| action.digest(&|leaf| Some(leaf.path)).is_some())
    }

    pub fn visit(&self, visit: &mut impl FnMut(&Leaf)) {
        match self {
            Self::Leaf(leaf) => visit(leaf),
            Self::Group(parts) => parts.iter().for_each(|part| part.visit(visit)),
        }
    }

    /// A hash of what `view` takes from each leaf, if it takes anything.
    pub fn digest(&self, view: &impl Fn(&Leaf) -> Option<u64>) -> Option<u64> {
        match self {
            Self::Leaf(leaf) => view(leaf),
            Self::Group(parts) => {
                let mut digests: Vec<u64> = parts.iter().filter_map(|part| part.digest(view)).collect();
                digests.sort_unstable();
                (!digests.is_empty()).then(|| hash(digests.into_iter().flat_map(u64::to_le_bytes)))
            }
        }
    }
}

impl Leaf {
    pub fn whole(&self) -> u64 {
        hash([self.path, self.content].into_iter().flat_map(u64::to_le_bytes))
    }

    /// What it adds to the deed.
    pub fn identity(&self) -> Option<u64> {
        match self.role {
            Role::Extra => None,
            Role::Value => Some(self.path),
            _ => Some(self.whole()),
        }
    }
}

/// Whether `test` holds for the name and the text of any scalar.
fn says(node: &Node, name: &str, test: &impl Fn(&Name, &str) -> bool) -> bool {
    match node.opened() {
        Node::Map(fields) => fields.iter().any(|field| says(&field.node, &field.name, test)),
        Node::List(items) => items.iter().any(|item| says(item, name, test)),
        scalar => scalar.scalar().is_some_and(|text| test(&Name::of(name), text)),
    }
}

/// The path of the field `name` of what lies at `path`.
fn below(path: u64, name: &str) -> u64 {
    hash(path.to_le_bytes().into_iter().chain(name.bytes()))
}

/// What the operation says about the other fields.
struct Sorter {
    switches_on: bool,
    sends_message: bool,
}

impl Sorter {
    /// Adds the parts of `node`, which is called `name`. Within a value, such as a colour, `within` is its role.
    fn sort(&self, node: &Node, name: &str, path: u64, within: Option<Role>, parts: &mut Vec<Part>) {
        let (node, words) = (node.opened(), Name::of(name));
        let role = within.or_else(|| self.value_role(&words, node));
        match node {
            Node::Map(fields) => self.sort_fields(fields, name, path, role, parts),
            Node::List(items) => {
                for (place, item) in items.iter().enumerate() {
                    let is_ordered = items.len() > 1 && (role.is_some() || !words.is_set());
                    let path = if is_ordered { below(path, &format!("{place}")) } else { path };
                    match item.opened() {
                        Node::Map(fields) => parts.push(self.item(fields, path, role)),
                        Node::List(_) => {
                            let mut inner = Vec::new();
                            self.sort(item, "", path, role, &mut inner);
                            parts.push(Part::Group(inner));
                        }
                        _ => self.sort(item, name, path, role, parts),
                    }
                }
            }
            Node::Text { text, .. } if name == "entity_id" => {
                parts.extend(text.split(',').map(|entity| leaf(Role::Target, path, entity.trim())));
            }
            Node::Bare(text) | Node::Text { text, .. } => {
                let is_number = role.is_some() || matches!(node, Node::Bare(_));
                let role = role.unwrap_or(match () {
                    () if words.is_target() => Role::Target,
                    () if words.is_operation() => Role::Operation,
                    () => Role::Doubtful,
                });
                parts.push(leaf(role, path, if is_number { plain_number(text) } else { text }));
            }
        }
    }

    fn sort_fields(&self, fields: &[Field], parent: &str, path: u64, within: Option<Role>, parts: &mut Vec<Part>) {
        let service = (path == 0).then(|| service(fields)).flatten();
        parts.extend(service.as_ref().map(|(_, service)| leaf(Role::Operation, below(0, "service"), service)));
        for field in fields.iter().filter(|field| !is_per_call(field, fields, parent)) {
            let name = field.name.as_str();
            match (&service, field.node.opened()) {
                _ if name == "?" => {
                    parts.extend(field.node.scalar().map(|address| leaf(Role::Doubtful, path, address)))
                }
                (Some((said_by, _)), _) if said_by.contains(&name) => {}
                (Some(_), Node::Map(inner)) if WRAPPERS.contains(&name) => {
                    for field in inner.iter().filter(|field| !is_per_call(field, inner, name)) {
                        self.sort(&field.node, &field.name, below(0, &field.name), None, parts);
                    }
                }
                _ => self.sort(&field.node, name, below(path, name), within, parts),
            }
        }
    }

    /// An object in a list. In `{"name": "lamp", "value": 2}` the name says what the value is.
    fn item(&self, fields: &[Field], path: u64, within: Option<Role>) -> Part {
        let mut parts = Vec::new();
        let name = ["name", "key", "slot", "entity"].into_iter().find_map(|key| scalar_of(fields, key));
        for field in fields.iter().filter(|field| !is_per_call(field, fields, "")) {
            let name = name.filter(|_| field.name == "value").unwrap_or(&field.name);
            self.sort(&field.node, name, below(path, &field.name), within, &mut parts);
        }
        Part::Group(parts)
    }

    /// The role of `node`, if it is a value.
    fn value_role(&self, name: &Name, node: &Node) -> Option<Role> {
        let text = node.scalar();
        // Under an open name, 0 and 1 are a switch's off and on.
        let is_level =
            |text: &str| text.parse::<f64>().is_ok_and(|level| level.is_finite() && level != 0.0 && level != 1.0);
        let is_setting =
            name.is_quantity() && is_amount(node) || name.is_colour() && (text.is_some() || is_amount(node));
        if is_setting && self.switches_on && name.is_only_setting() {
            return Some(Role::Extra);
        }
        let is_said = self.sends_message && name.is_content() && text.is_some();
        (is_setting || is_said || name.is_open() && text.is_some_and(is_level)).then_some(Role::Value)
    }
}

fn leaf(role: Role, path: u64, text: &str) -> Part {
    Part::Leaf(Leaf { role, path, content: hash(text.bytes()), look: Look::of(text) })
}

/// A Home Assistant service such as `light.turn_on`, and the fields that name it.
fn service(fields: &[Field]) -> Option<([&'static str; 2], String)> {
    let (key, name) = ["service", "action"].into_iter().find_map(|key| Some((key, scalar_of(fields, key)?)))?;
    match scalar_of(fields, "domain") {
        Some(domain) => Some(([key, "domain"], format!("{domain}.{name}"))),
        None => name.contains('.').then(|| ([key; 2], name.into())),
    }
}

/// Whether `node` is such as `21`, `"50%"`, `"07:30"`, `[255, 0, 0]` or `{"minutes": 5}`.
fn is_amount(node: &Node) -> bool {
    let is_component =
        |name: &str| name.len() == 1 && name.as_bytes()[0].is_ascii_alphabetic() || Name::of(name).is_only_setting();
    match node {
        Node::Bare(text) | Node::Text { text, .. } => {
            text.trim_start_matches(['-', '+']).starts_with(|first: char| first.is_ascii_digit())
        }
        Node::List(items) => items.iter().all(is_amount),
        Node::Map(fields) => fields.iter().all(|field| is_component(&field.name) && is_amount(&field.node)),
    }
}

/// `21` for `21.0`. The digits are kept as they are, since a long id doesn't fit a float.
fn plain_number(text: &str) -> &str {
    let is_digits = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    match text.trim_start_matches('-').split_once('.') {
        Some((whole, fraction)) if is_digits(whole) && is_digits(fraction) => {
            text.trim_end_matches('0').trim_end_matches('.')
        }
        _ => text,
    }
}
