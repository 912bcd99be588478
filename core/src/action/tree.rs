//! The text of an action as a tree, which knows where each field stands in the text.

use alloc::{string::String, vec::Vec};
use core::{iter::Peekable, ops::Range};

use crate::json::{self, Token};

/// Text that nests deeper is taken as a whole, which bounds the stack.
const MAX_DEPTH: usize = 16;

pub(super) enum Node {
    /// A number, `true`, `false` or `null`, or a part of a URL, as written.
    Bare(String),
    Text {
        /// With its escapes read.
        text: String,
        span: Range<usize>,
        /// The JSON or the query that the text holds, with spans in `text`.
        inner: Option<alloc::boxed::Box<Node>>,
    },
    List(Vec<Node>),
    Map(Vec<Field>),
}

pub(super) struct Field {
    pub name: String,
    pub node: Node,
    /// From its name to the end of its value.
    pub span: Range<usize>,
}

impl Node {
    /// The tree of `json`, if that is one whole JSON value.
    pub fn of(json: &str) -> Option<Self> {
        Self::at_depth(json, 0)
    }

    fn at_depth(json: &str, depth: usize) -> Option<Self> {
        let mut parser = Parser { json, tokens: json::tokens(json).peekable(), end: 0 };
        parser.value(depth).filter(|_| parser.tokens.next().is_none())
    }

    /// What a string holds, if it holds more than text, and otherwise the node itself.
    pub fn opened(&self) -> &Self {
        match self {
            Self::Text { inner: Some(inner), .. } => inner,
            _ => self,
        }
    }

    pub fn scalar(&self) -> Option<&str> {
        match self {
            Self::Bare(text) | Self::Text { text, .. } => Some(text),
            _ => None,
        }
    }
}

/// The scalar in the field called `name`.
pub(super) fn scalar_of<'a>(fields: &'a [Field], name: &str) -> Option<&'a str> {
    fields.iter().find(|field| field.name == name)?.node.scalar()
}

struct Parser<'a, I: Iterator> {
    json: &'a str,
    tokens: Peekable<I>,
    /// Where the last token ended.
    end: usize,
}

impl<'a, I: Iterator<Item = (Range<usize>, Token<'a>)>> Parser<'a, I> {
    fn take(&mut self, wanted: impl Fn(Token<'a>) -> bool) -> Option<(Range<usize>, Token<'a>)> {
        self.tokens.next_if(|(_, token)| wanted(*token)).inspect(|(span, _)| self.end = span.end)
    }

    fn mark(&mut self, mark: u8) -> Option<()> {
        self.take(|token| token == Token::Mark(mark)).map(drop)
    }

    fn value(&mut self, depth: usize) -> Option<Node> {
        let (span, token) = self.take(|_| depth < MAX_DEPTH)?;
        match token {
            Token::Mark(b'[') => self.items(b']', |parser| parser.value(depth + 1)).map(Node::List),
            Token::Mark(b'{') => self.items(b'}', |parser| parser.field(depth + 1)).map(Node::Map),
            Token::String { escaped, closed: true } => {
                let text: String = json::unescape(escaped).collect();
                let is_json = text.trim_start().starts_with(['{', '[']);
                let inner = if is_json { Node::at_depth(&text, depth + 1) } else { query(&text) };
                Some(Node::Text { text, span, inner: inner.map(Into::into) })
            }
            Token::Number(number) => Some(Node::Bare(number.into())),
            Token::Other => {
                while self.take(|token| token == Token::Other).is_some() {}
                let word = &self.json[span.start..self.end];
                matches!(word, "true" | "false" | "null").then(|| Node::Bare(word.into()))
            }
            _ => None,
        }
    }

    fn field(&mut self, depth: usize) -> Option<Field> {
        let (span, Token::String { escaped, .. }) = self.take(|_| true)? else { return None };
        self.mark(b':')?;
        let node = self.value(depth)?;
        Some(Field { name: json::unescape(escaped).collect(), node, span: span.start..self.end })
    }

    fn items<T>(&mut self, closing: u8, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while self.mark(closing).is_none() {
            if !items.is_empty() {
                self.mark(b',')?;
            }
            items.push(item(self)?);
        }
        Some(items)
    }
}

/// The fields of `address?a=1&b=2` or of `a=1&b=2`. The address is a field called `?`, and so that it
/// stays when the first parameter goes, it has no span.
fn query(text: &str) -> Option<Node> {
    let (address, parameters) = text.split_once('?').unwrap_or(("", text));
    if text.contains(char::is_whitespace) {
        return None;
    }
    let mut at = text.len() - parameters.len();
    let mut fields = Vec::from([Field { name: "?".into(), node: Node::Bare(address.into()), span: 0..0 }]);
    for parameter in parameters.split('&') {
        let (name, value) = parameter.split_once('=')?;
        fields.push(Field { name: name.into(), node: Node::Bare(value.into()), span: at..at + parameter.len() });
        at += parameter.len() + 1;
    }
    Some(Node::Map(fields))
}
