//! The word pieces, as sorted indexes into the vocabulary file's own text.

/// Marks a piece that continues a word.
const CONTINUATION: &str = "##";

pub(super) struct Vocabulary {
    text: String,
    starts: Vec<Piece>,
    continuations: Vec<Piece>,
    longest: usize,
}

#[derive(Clone, Copy)]
struct Piece {
    offset: u32,
    length: u16,
    id: u16,
}

impl Piece {
    fn bytes(self, text: &str) -> &[u8] {
        &text.as_bytes()[self.offset as usize..][..self.length.into()]
    }
}

impl Vocabulary {
    pub fn new(text: String) -> Self {
        let (mut starts, mut continuations) = (Vec::new(), Vec::new());
        let (mut end, mut longest) = (0, 0);
        for (line, id) in text.split_terminator('\n').zip(0..=u16::MAX) {
            let (pieces, piece) = match line.strip_prefix(CONTINUATION) {
                Some(piece) => (&mut continuations, piece),
                None => (&mut starts, line),
            };
            end += line.len();
            pieces.push(Piece { offset: (end - piece.len()) as u32, length: piece.len() as u16, id });
            longest = longest.max(piece.len());
            end += 1;
        }
        for pieces in [&mut starts, &mut continuations] {
            pieces.sort_unstable_by_key(|piece| piece.bytes(&text));
        }
        Self { text, starts, continuations, longest }
    }

    /// The id and the length in bytes of the longest piece with which `word` begins.
    pub fn longest_prefix(&self, word: &str, continuing: bool) -> Option<(u16, usize)> {
        let pieces = if continuing { &self.continuations } else { &self.starts };
        (1..=word.len().min(self.longest)).rev().find_map(|length| {
            let prefix = word.get(..length)?.as_bytes();
            let index = pieces.binary_search_by_key(&prefix, |piece| piece.bytes(&self.text)).ok()?;
            Some((pieces[index].id, length))
        })
    }
}
