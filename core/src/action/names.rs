//! What the name of a field says about it. The lists are model-written.

use alloc::{string::String, vec::Vec};

use super::tree::{Field, scalar_of};
use crate::text::is_listed;

/// Whole names, without their separators, of fields that tell one call from the next and nothing else.
const PER_CALL: &str = "\
nonce timestamp ts seq seqno sequencenumber traceparent tracestate idempotencykey idempotencytoken createdat sentat \
issuedat requestedat calledat receivedat executedat timefired requesttime latency latencyms elapsed elapsedms tookms \
contentlength progresstoken rid";
/// With `id` after them, these name such a field too.
const CALLS: &str = "request req call trace span correlation invocation txn use";
/// The `type` of an envelope whose `id` numbers the call.
const ENVELOPES: &str = "call_service function function_call tool_call tool_use";
/// The `id` inside these is the call's.
const CONTEXTS: &str = "context trace span";

/// The last word of a name for how much, how long or when.
const QUANTITIES: &str = "\
temperature temp setpoint degrees celsius fahrenheit kelvin mired mireds humidity brightness bri dim dimmer level \
volume vol percent percentage pct position pos tilt angle speed intensity hue sat saturation ct xy rgb hs transition \
transitiontime duration delay timeout ms seconds secs sec minutes mins hours days time date datetime amount quantity \
qty count limit liters litres ml grams cups watts amps temperatur temperatura température grad helligkeit lautstärke \
prozent dauer minuten brillo volumen luminosité 温度 亮度 音量";
/// These may follow such a word, as in `target_temp_high`.
const QUALIFIERS: &str = "high low min max step value c f k s";
const COLOURS: &str = "color colour farbe couleur";
/// Names that leave open whether they hold a quantity or a switch's state.
const OPEN: &str = "value val state payload body message set";
/// What a message says.
const CONTENTS: &str = "message msg text body subject title caption content";
/// Words of an operation that sends words to people.
const MESSAGING: &str = "notify notification tts speak announce mail email sms message";

/// The last word of a name for what is done.
const OPERATIONS: &str = "service action tool function method op operation intent domain command cmd state";
/// The last word of a name for what it is done to, before any `id` or `name`.
const TARGETS: &str = "\
entity device target area room zone floor label group light lamp switch plug outlet relay valve lock door cover blind \
fan thermostat speaker player scene script node unit pin channel topic host address ip mac to recipient contact chat \
user account";
/// Lists whose order matters although their name is a plural.
const SEQUENCES: &str = "args arguments params parameters values steps actions calls commands keys coordinates points";

/// A name as its words in lower case: `targetTemp` and `target_temp` are the same.
pub(super) struct Name(Vec<String>);

impl Name {
    pub fn of(name: &str) -> Self {
        let (mut words, mut previous) = (Vec::<String>::new(), ' ');
        for letter in name.chars() {
            if letter.is_alphanumeric() {
                if !previous.is_alphanumeric() || previous.is_lowercase() && letter.is_uppercase() {
                    words.push(String::new());
                }
                words.last_mut().into_iter().for_each(|word| word.extend(letter.to_lowercase()));
            }
            previous = letter;
        }
        Self(words)
    }

    /// Its last word that isn't one of `ignored`.
    fn head(&self, ignored: &str) -> &str {
        self.0.iter().rfind(|word| !is_listed(ignored, word)).map_or("", String::as_str)
    }

    fn has(&self, list: &str) -> bool {
        self.0.iter().any(|word| is_listed(list, word))
    }

    fn is(&self, list: &str) -> bool {
        matches!(&self.0[..], [word] if is_listed(list, word))
    }

    pub fn is_quantity(&self) -> bool {
        is_listed(QUANTITIES, self.head(QUALIFIERS))
    }

    pub fn is_colour(&self) -> bool {
        is_listed(COLOURS, self.head("name"))
    }

    /// Whether it names a setting and nothing else, as `color_temp` does and `hall_temp` doesn't.
    pub fn is_only_setting(&self) -> bool {
        self.0.iter().all(|word| [QUANTITIES, QUALIFIERS, COLOURS, "name"].iter().any(|list| is_listed(list, word)))
    }

    pub fn is_open(&self) -> bool {
        self.is(OPEN)
    }

    pub fn is_content(&self) -> bool {
        self.is(CONTENTS)
    }

    pub fn is_messaging(&self) -> bool {
        self.has(MESSAGING)
    }

    pub fn ends_with_on(&self) -> bool {
        self.head("") == "on"
    }

    pub fn is_operation(&self) -> bool {
        is_listed(OPERATIONS, self.head("name")) || self.is("name")
    }

    pub fn is_target(&self) -> bool {
        let head = self.head("id ids name names number");
        is_listed(TARGETS, head) || is_listed(TARGETS, head.strip_suffix('s').unwrap_or_default())
    }

    /// Whether a list of this name is the same in any order.
    pub fn is_set(&self) -> bool {
        self.is_target() || self.head("").ends_with('s') && !is_listed(SEQUENCES, self.head(""))
    }
}

/// Whether `field`, one of the `fields` of the object called `parent`, is known to change at each call.
pub(super) fn is_per_call(field: &Field, fields: &[Field], parent: &str) -> bool {
    let name = Name::of(&field.name);
    let words = name.0.strip_prefix(&["x".into()]).unwrap_or(&name.0);
    let joined = words.concat();
    let numbers_call = || {
        let has_prefix = |id: &str| ["call_", "toolu_", "req_", "req-"].iter().any(|prefix| id.starts_with(prefix));
        scalar_of(fields, "jsonrpc").is_some()
            || scalar_of(fields, "type").is_some_and(|kind| is_listed(ENVELOPES, kind))
            || field.node.scalar().is_some_and(has_prefix)
    };
    let names_call = |stem: &str| is_listed(CALLS, stem.strip_prefix("tool").unwrap_or(stem));
    field.node.scalar().is_some()
        && (is_listed(PER_CALL, &joined)
            || joined.strip_suffix("uuid").or(joined.strip_suffix("id")).is_some_and(names_call)
            || is_listed(CONTEXTS, parent) && matches!(joined.as_str(), "id" | "parentid")
            || parent == "headers" && joined == "date"
            || joined == "id" && numbers_call())
}
