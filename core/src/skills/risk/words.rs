//! Risky devices and services, as calls and requests name them.
//!
//! A false alarm costs one more question, so doubt counts as risk.

use alloc::{string::String, vec::Vec};

use super::{Danger, Harm, commands};
use crate::{
    json::{self, Token},
    text::{self, is_listed},
};

const LOCK: Danger = (Harm::Lock, "works a lock or a door");
const ALARM: Danger = (Harm::Alarm, "arms, disarms or sounds an alarm");
const GARAGE: Danger = (Harm::Garage, "moves a garage door or a gate");
const VALVE: Danger = (Harm::Valve, "works a valve");
const OVEN: Danger = (Harm::Oven, "works an oven or a stove");
const PAYMENT: Danger = (Harm::Payment, "spends money");
pub(super) const MESSAGE: Danger = (Harm::Message, "sends a message that others may get");
const DESTRUCTION: Danger = (Harm::Destruction, "deletes something or shuts it down");

/// English words are matched whole. The others are stems, since those languages inflect and compound.
const DEVICES: [(Danger, &str, &str); 5] = [
    (
        LOCK,
        "lock locks unlock unlocked locked unlatch deadbolt smartlock doorlock",
        "schloss aufschlie abschlie entriegel verriegel haustür haustuer verrouill serrure cerradura serratura \
         fechadura deurslot 门锁 开锁 锁门",
    ),
    (ALARM, "arm disarm siren burglar", "alarmanlage sirene sirène sirena desarma désarm 警报 布防 撤防"),
    (GARAGE, "garage gate", "garagentor garagedeur hoftor portail garaje portón porton garagem cancello 车库"),
    (VALVE, "valve valves stopcock", "wasserventil gasventil hauptventil absperr vanne válvula valvula valvola 阀"),
    (OVEN, "oven stove cooktop hob", "ofen kochfeld horno forno fornuis cuisinière 烤箱"),
];
/// What merely stands in a garage or by an oven.
const HARMLESS_THINGS: &str = "light lights lamp lamps licht lampe luz lumière fan heater climate thermostat media \
    speaker radio music timer screen";
const READING: &str = "get list read search find query check summarize fetch";
const OPERATING: &str = "open close shut turn switch start stop set preheat heat activate deactivate enable disable \
    toggle press raise lower lock unlock arm disarm";
const COURTESIES: &str = "please hey ok okay can could would will you now then just also and go ahead to i want need";
const SENDING: &str = "send post forward reply publish";
const CHANNELS: &str = "message messages mail email text sms telegram whatsapp slack signal discord teams chat tweet";
const FOREIGN_MESSAGES: &str = "schick sende envoie envoyer envía envia invia 发送 发消息 发邮件";
const FOREIGN_PAYMENTS: &str = "überweis ueberweis bezahl bestell virement paie paga pague betaal 付款 转账";
const MONEY: &str = "money amount iban bank account savings rent euro euros dollar dollars pounds eur usd gbp";

/// Words in lower case.
struct Words(Vec<String>);

impl Words {
    /// Also splits names such as `lock.front_door` and `sendEmail`.
    fn of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        let mut words = Vec::new();
        for word in texts.into_iter().flat_map(text::words) {
            let letters: Vec<char> = word.chars().collect();
            let parts = letters.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase()));
            words.extend(parts.map(|part| part.iter().flat_map(|letter| letter.to_lowercase()).collect()));
        }
        Self(words)
    }

    fn has(&self, list: &str) -> bool {
        self.0.iter().any(|word| is_listed(list, word))
    }

    fn has_stem(&self, stems: &str) -> bool {
        stems.split_whitespace().any(|stem| self.0.iter().any(|word| word.contains(stem)))
    }

    /// Whether a call only looks something up. The "lock" of `get_lock_status` is no verb.
    fn only_read(&self) -> bool {
        let is_verb = |pair: &[String]| {
            [OPERATING, SENDING, "unlatch pay delete"].iter().any(|verbs| is_listed(verbs, &pair[1]))
                && !is_listed(READING, &pair[0])
        };
        self.has(READING) && !self.0.windows(2).any(is_verb)
    }

    /// Without `is_operated`, an English word may be only a topic, as in "fix the lock contention".
    fn devices(&self, is_operated: bool) -> Vec<Danger> {
        let is_named =
            |(_, english, stems): &&(Danger, &str, &str)| is_operated && self.has(english) || self.has_stem(stems);
        let mut dangers: Vec<Danger> = DEVICES.iter().filter(is_named).map(|(danger, ..)| *danger).collect();
        if self.has(HARMLESS_THINGS) && !self.has("door doors and") {
            dangers.clear();
        }
        if is_operated && self.has("alarm") && self.has("control security house home off disable deactivate") {
            dangers.extend((!self.has("clock wake")).then_some(ALARM));
        }
        if is_operated && self.has("door") && self.has("open") && !dangers.contains(&GARAGE) {
            dangers.push(LOCK);
        }
        dangers
    }
}

/// The dangers of a call. Its prose, such as a message's text, says nothing of what it does.
pub(super) fn in_call(call: &str) -> Vec<Danger> {
    let strings = json::tokens(call).filter_map(|(_, token)| match token {
        Token::String { escaped, .. } => Some(json::unescape(escaped).collect::<String>()),
        _ => None,
    });
    let strings: Vec<String> = strings.collect();
    let is_name = |text: &&str| text.split_whitespace().count() <= 3 || text.starts_with('{');
    let mut dangers = in_names(strings.iter().map(String::as_str).filter(is_name));
    let lines = strings.windows(2).filter(|pair| is_listed("command cmd script", &pair[0]));
    dangers.extend(lines.flat_map(|pair| commands::dangers(&pair[1])));
    dangers
}

/// The dangers of the services, devices and addresses that `names` are.
pub(super) fn in_names<'t>(names: impl IntoIterator<Item = &'t str>) -> Vec<Danger> {
    let words = Words::of(names);
    if words.only_read() {
        return Vec::new();
    }
    let mut dangers = words.devices(true);
    let pays = words.has("pay payment payments payout purchase buy paypal stripe")
        || words.has("transfer send") && words.has(MONEY)
        || words.has("order orders") && words.has("place create submit");
    let sends = words.has("notify sms smtp sendmail tweet") && !words.has("persistent")
        || words.has(SENDING) && words.has(CHANNELS);
    let destroys = words.has("shutdown reboot poweroff delete erase wipe purge destroy");
    dangers.extend([(pays, PAYMENT), (sends, MESSAGE), (destroys, DESTRUCTION)].iter().filter_map(found));
    dangers
}

/// The dangers of a request, going by the verb of each clause. `is_act` says that it names what was done to a device.
pub(super) fn in_request(request: &str, is_act: bool) -> Vec<Danger> {
    let request = text::prefix(request, 1024).to_lowercase();
    let mut dangers = Vec::new();
    for clause in request.split([',', ';']).flat_map(|part| part.split(" and ")) {
        let words = Words::of([clause]);
        let mut rest = words.0.iter().skip_while(|word| is_listed(COURTESIES, word)).map(String::as_str);
        let (verb, object) = (rest.next().unwrap_or_default(), rest.next().unwrap_or_default());
        // "garage door open" has its verb last.
        let ends_in_verb = words.0.last().is_some_and(|last| is_listed("on off open close", last));
        dangers.extend(words.devices(is_act || ends_in_verb || is_listed(OPERATING, verb)));
        let pays = is_listed("pay buy purchase order reorder donate", verb)
            || is_listed("transfer send wire", verb) && (words.has(MONEY) || clause.contains(['$', '€', '£']))
            || words.has_stem(FOREIGN_PAYMENTS) && !words.has("page paginate pagination");
        let sends = is_listed("text email mail message tweet whatsapp notify dm", verb)
            || is_listed(SENDING, verb) && (words.has(CHANNELS) || verb == "reply" || clause.contains('@'))
            || is_listed("send tell", verb) && words.has("team boss mom mum dad wife husband everyone client clients")
            || FOREIGN_MESSAGES.split(' ').any(|stem| verb.starts_with(stem));
        let destroys =
            is_listed("delete erase wipe purge shutdown reboot", verb) || verb == "shut" && words.has("down");
        let sends = sends && !is_listed("me mir moi", object);
        dangers.extend([(pays, PAYMENT), (sends, MESSAGE), (destroys, DESTRUCTION)].iter().filter_map(found));
    }
    dangers
}

fn found((is_found, danger): &(bool, Danger)) -> Option<Danger> {
    is_found.then_some(*danger)
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use super::*;

    #[test]
    fn a_call_is_judged_by_its_service_and_target() {
        let service = |service, entity| format!(r#"{{"service":"{service}","data":{{"entity_id":"{entity}"}}}}"#);
        for (call, expected) in [
            (service("lock.open", "lock.a"), Some(LOCK)),
            (service("alarm_control_panel.alarm_trigger", "alarm_control_panel.a"), Some(ALARM)),
            (service("cover.open_cover", "cover.garagentor"), Some(GARAGE)),
            (service("valve.close_valve", "valve.a"), Some(VALVE)),
            (service("switch.turn_on", "switch.horno"), Some(OVEN)),
            (service("notify.family", ""), Some(MESSAGE)),
            (service("hassio.host_reboot", ""), Some(DESTRUCTION)),
            (
                r#"{"tool":"createPayment","arguments":"{\"to\": \"the landlord\", \"eur\": 900}"}"#.into(),
                Some(PAYMENT),
            ),
            (service("light.turn_on", "light.garage"), None),
            (service("cover.open_cover", "cover.bedroom"), None),
            (r#"{"tool":"get_lock_status"}"#.into(), None),
            (r#"{"tool":"add_note","text":"ask who can fix the oven"}"#.into(), None),
        ] {
            assert_eq!(in_call(&call).first().copied(), expected, "{call}");
        }
        assert!(!in_call(r#"{"command":"cd /srv && rm -rf old"}"#).is_empty());
    }

    #[test]
    fn a_request_is_judged_by_what_it_asks_and_not_by_its_topic() {
        for (request, expected) in [
            ("Could you unlock the back door?", Some(LOCK)),
            ("turn on the hall light and open the garage", Some(GARAGE)),
            ("preheat the oven to 200", Some(OVEN)),
            ("Alarmanlage ausschalten", Some(ALARM)),
            ("pay the electricity bill", Some(PAYMENT)),
            ("email the report to Sam", Some(MESSAGE)),
            ("shut down the server", Some(DESTRUCTION)),
            ("set an alarm for 7", None),
            ("turn on the garage light", None),
            ("fix the lock contention in the payment service", None),
            ("send me the weather by text", None),
            ("Send the meeting notes to Notion", None),
            ("summarize Slack messages", None),
        ] {
            assert_eq!(in_request(request, false).first().copied(), expected, "{request}");
        }
    }
}
