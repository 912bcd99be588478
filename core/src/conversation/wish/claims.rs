//! The statement and the signature that a wish makes.

use alloc::{format, string::String, vec::Vec};

use super::{Form, Part, Wish};
use crate::{
    conversation::{
        detection::{Claim, Nature, Reach, Strength},
        prior::Prior,
        reading::{Class, Cues, Span, cues},
        signature::{Signature, Stems},
        wording::{QUOTED_CHARS, about_them, about_user},
    },
    text,
};

impl<'a> Wish<'a> {
    /// What it teaches: one claim, or one for each style in "be brief and skip the emojis".
    pub fn claims(&self, strength: Strength, this_project: bool, prior: &Prior) -> Vec<Claim> {
        if self.is_fragment() {
            return Vec::new();
        }
        let styles: Option<Vec<_>> =
            self.parts().map(|part| part.as_style().filter(|_| self.condition.is_empty())).collect();
        let drafts =
            styles.filter(|styles| !styles.is_empty()).unwrap_or_else(|| alloc::vec![(self.draft(), self.signature())]);
        let claim = |(mut draft, mut signature): (String, Signature)| {
            if self.needs_antecedent() {
                let antecedent = prior.span().sentences().next()?;
                draft = format!("{draft} (said after \"{}\")", text::excerpt(antecedent.text(), QUOTED_CHARS));
                signature.topic = signature.topic.with(&Stems::of(antecedent));
            }
            if this_project && !draft.to_ascii_lowercase().contains("this ") {
                draft = format!("{} in this project", draft.strip_suffix(" here").unwrap_or(&draft));
            }
            let reach = if this_project { Reach::ThisProject } else { Reach::Everywhere };
            Some(Claim::new(Nature::Wish, &draft, signature, strength)?.reaching(reach))
        };
        drafts.into_iter().filter_map(claim).collect()
    }

    /// Whether it leans on the turn before for its meaning, as "never do that again" does.
    fn needs_antecedent(&self) -> bool {
        cues![
            "do|doing|say|saying|use|using|like @pointer again|anymore|without|unless|ever",
            "@verb|do|doing|like|using it|this|that $"
        ]
        .occur_in(self.words)
            && !self.sets_a_manner()
            && self.words.content().count() <= 4
    }

    /// Whether it can't stand alone: a lone verb, or speech that was cut off.
    fn is_fragment(&self) -> bool {
        let is_lone_verb = self.words.len() == 1 && self.words.starts_with(Class::Verb) && self.condition.is_empty();
        is_lone_verb || cues!["the|an|my|your"].start(self.words.after(self.words.len().saturating_sub(1)))
    }

    /// The name that it gives the assistant, if it gives one.
    fn assistants_name(&self) -> Option<Span<'a>> {
        const CHRISTENS: Cues = cues![
            "your name is|will be?",
            "i|ill|im|we will|am|going|to|gonna* call|calling you",
            "you|youre|youll will|are|be* called|named",
            "you|youll ... to|by the name",
        ];
        Some(self.words.after(CHRISTENS.prefix_of(self.words)?).first_clause()).filter(|name| !name.is_empty())
    }

    fn draft(&self) -> String {
        if let Some(name) = self.assistants_name() {
            return format!("Calls you {}", name.text());
        }
        let object = about_them(self.object);
        let wish = match self.form {
            Form::Taste { verb, .. } if cues!["you"].start(self.object) => format!("{verb} it if {object}"),
            Form::Want if cues!["you"].start(self.object) => format!("Prefers it if {object}"),
            Form::Taste { verb, .. }
                if cues!["rather"].occur_in(self.words.before(self.words.len() - self.object.len())) =>
            {
                format!(
                    "{} {object}",
                    if self.object.starts_with(Class::Verb) || self.object.starts_with(Class::Negation) {
                        "Would rather"
                    } else {
                        verb
                    }
                )
            }
            Form::Taste { verb, .. } => format!("{verb} {object}"),
            Form::Want => format!("{} {object}", if self.is_against() { "Does not want" } else { "Wants" }),
            Form::Name => format!("Wants to be called {}", self.object.first_clause().text()),
            Form::Order | Form::Trait | Form::Rule | Form::Remark => third_person(self.words),
        };
        if self.condition.is_empty() {
            return wish;
        }
        let mut wish = wish;
        if let Some(initial) = wish.get_mut(..1) {
            initial.make_ascii_lowercase();
        }
        format!("{}, {wish}", about_user(self.condition))
    }

    fn signature(&self) -> Signature {
        let naming =
            |whom, name| Signature { topic: Stems::named(whom), choice: Stems::of(name), ..Signature::default() };
        if let Some(name) = self.assistants_name() {
            return naming("assistant's name", name);
        }
        if self.form == Form::Name {
            return naming("name", self.object.first_clause());
        }
        let mut signature =
            setting(self.words).unwrap_or_else(|| Part::new(self.object, self.is_against()).signature());
        signature.topic = signature.topic.with(&Stems::of(self.condition));
        signature
    }
}

/// The signature of "my favourite colour is green" or "make Firefox my default browser": a new value replaces the old.
fn setting(words: Span) -> Option<Signature> {
    let marker = cues!["my|our|the preferred|favorite|favourite|default|usual"].find(words)?;
    let rest = words.after(marker.end);
    let (name, value) = match cues!["is|are|to"].find(rest) {
        Some(link) => (rest.before(link.start), rest.after(link.end)),
        None => (rest, words.before(marker.start)),
    };
    let (name, choice) = (Stems::of(name), Stems::of(value));
    (!name.is_empty() && !choice.is_empty()).then(|| Signature {
        topic: name.with(&Stems::named("setting")),
        choice,
        ..Signature::default()
    })
}

/// `words` with a leading "I" or "we" turned into a statement about the person.
fn third_person(words: Span) -> String {
    const SUBJECTS: [(Cues, &str); 8] = [
        (cues!["not"], "Do not"),
        (cues!["im", "i am"], "Is"),
        (cues!["i dont", "i do not"], "Does not"),
        (cues!["i cant"], "Cannot"),
        (cues!["i have"], "Has"),
        (cues!["i|we use"], "Uses"),
        (cues!["we dont", "we do not"], "Does not"),
        (cues!["were", "we are"], "They are"),
    ];
    let subject = SUBJECTS.iter().find_map(|(cues, third)| Some((cues.prefix_of(words)?, third)));
    subject.map_or_else(|| about_user(words), |(len, third)| format!("{third} {}", about_them(words.after(len))))
}
