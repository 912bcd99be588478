//! The classes of English words that cues refer to, in a hash table built at compile time.
//!
//! Words are written in lower case and without apostrophes, as [`spelling_hash`] reads them.

/// A class of words. A cue names one as `@praise`.
#[derive(Clone, Copy)]
pub enum Class {
    /// May come before a clause's real first word.
    Filler,
    /// May come after a clause's real last word.
    Tail,
    /// Carries grammar, not content.
    Function,
    /// Says how something is wished for, not what.
    Light,
    /// Can start an order.
    Verb,
    Degree,
    Be,
    Auxiliary,
    Wh,
    Pointer,
    Determiner,
    Negation,
    Yes,
    No,
    Thanks,
    Praise,
    /// Speaks well of a result, but only where one is being judged.
    Pleased,
    Fault,
    /// What assistants pad their answers with.
    Padding,
    /// Found in greetings and farewells.
    Social,
    /// A number or a date. Any word with a digit is one.
    Value,
    /// Ends in -ing.
    Gerund,
    /// Ends in -s.
    Plural,
    /// Capitalised inside a sentence, quoted, or shaped like an identifier.
    Name,
}

impl Class {
    pub const fn bit(self) -> u32 {
        1 << self as u32
    }
}

#[rustfmt::skip]
const CLASSES: &[(Class, &str, &str)] = &[
    (Class::Filler, "filler",
     "um umm uh uhh er erm hm hmm hmmm oh ah ooh ugh wow well ok okay k alright so and but also then now hey hi \
      hello please pls plz just yeah yep yes no nope nah actually wait sorry anyway btw fyi honestly kindly lol oops \
      ahh ohh aw aww ha haha hah ow ouch dude"),
    (Class::Tail, "tail", "please pls plz though tho now then thanks thx ok okay actually lol mate man dude too anyway"),
    (Class::Function, "function",
     "a an the i me my mine myself im ive id ill we us our ours weve you your yours youre youve youd youll he him \
      his hes she her shes they them their theyre it its this that thats these those there theres here heres of to \
      in into on at for from by with as about and or but so if than then when while because be been being am is are \
      was were do does did have has had will would can could should shall may might must any some all every each \
      very really just please pls too also only much quite bit little lot one what which who how where why whats \
      lets"),
    (Class::Light, "light",
     "use using used give giving include including add adding put putting make making keep keeping show showing \
      provide providing write writing get getting want wants like love prefer need stick go see try have having tell \
      telling mention mentioning always ever again anymore stop quit avoid skip default thing things stuff way kind \
      answer answers answering response responses respond reply replies replying explanation explanations more set \
      switch habit say saying talk speak format style mode unit units message messages output text remember sure"),
    (Class::Verb, "verb",
     "elaborate add address adjust alert allow announce answer apply arm arrange ask assign assume attach avoid extract inline \
      insert investigate migrate rerun reset retry split trace visit watch capitalise capitalize charge comment \
      consult credit dial filter force interrupt label mock park prioritise prioritize pronounce scroll separate \
      silence surface water be begin block book brew bring build bump buy calculate call cancel cast change check \
      choose cite clean clear close commit compare compile confirm continue convert copy create cut debug decrease \
      default define delete deploy describe dim disable display document double draft drop edit email enable end \
      ensure exclude explain export favor favour fetch file find finish fix flag follow format forward generate get \
      give go greet group handle help hide highlight implement import include increase indent install keep launch \
      lead leave let limit lint list load lock log look lower make mark mention merge message move mute name \
      navigate note notify omit open order pause pay phone pick pin ping place plan play post prefer prefix print \
      proceed pull purchase push put quote raise read rebase recommend record refactor refer remember remind remove \
      rename rent repeat replace reply report reschedule reserve respond restart resume return revert review rewrite \
      round route run save say schedule search select send set share show shuffle sign skip sort speak spell squash \
      start stay stick stop store suggest summarise summarize switch tag take talk tell test text track transfer \
      translate treat try turn undo unlock update upgrade use verify wake warn whisper wrap write"),
    (Class::Degree, "degree",
     "very really so much way just quite pretty super totally absolutely completely truly all also even far too \
      definitely generally usually strongly personally honestly actually simply such kinda utterly entirely"),
    (Class::Be, "be", "is are was were am be its thats theyre hes shes im youre"),
    (Class::Auxiliary, "auxiliary", "is are was were am do does did can could will would should shall may have has"),
    (Class::Wh, "wh", "what whats where wheres when whens which who whos whom whose why how hows"),
    (Class::Pointer, "pointer", "it its this that thats these those"),
    (Class::Determiner, "determiner", "a an the my our your his her their"),
    (Class::Negation, "negation",
     "not no never dont doesnt didnt isnt arent wasnt werent cant cannot couldnt wont wouldnt shouldnt hasnt havent \
      aint nothing none without"),
    (Class::Yes, "yes",
     "yes yeah yea yep yup ya yah sure ok okay alright right correct confirmed confirm fine exactly absolutely \
      definitely certainly indeed affirmative agreed"),
    (Class::No, "no", "no nope nah nay negative noo nooo naw"),
    (Class::Thanks, "thanks", "thks thnx tnx thanku thanks thank thx thanx thankyou ty tysm cheers ta appreciate appreciated grateful thankful kudos"),
    (Class::Praise, "praise",
     "good great perfect perfectly excellent awesome amazing brilliant brilliantly fantastic wonderful wonderfully \
      lovely nice nicely beautiful beautifully superb terrific splendid fabulous outstanding marvelous marvellous \
      cool neat sweet helpful useful handy clear clearer clean cleaner better nicer easier simpler faster elegant \
      ideal flawless flawlessly impressive genius legend lifesaver bingo bravo lgtm delicious solid smart clever \
      slick ace fab magnificent sublime hooray yay woohoo gorgeous stellar incredible phenomenal 👍 🙏 🎉 ❤ 👌 💯 🙌 😍 👏 \
      fabulously excellently splendidly smashing cracking stunning exquisite delightful adorable glorious immaculate \
      impeccable exceptional remarkable phenomenally tremendous epic rad dope yummy scrumptious masterpiece godsend \
      wizard rockstar hurray hallelujah woo woot 🔥 😊 🥳 ⭐ ✨ 🤩 🥰 ✅"),
    (Class::Pleased, "pleased",
     "happy glad pleased delighted thrilled impressed satisfied enjoyed enjoying enjoy love loved loving liked adore \
      works worked working passes passed passing green compiles fixed solved sorted resolved helped helps saved \
      saves improvement improved best favourite favorite funny hilarious fun tasty comfy cosy cozy accurate correct \
      relevant readable tidy tidier neater smoother smooth quicker snappy crisp thorough informative insightful \
      natural precisely clears cleared laughed phew polished fan wow whoa vibe peace relief kiss cleanly bliss charm \
      gem gold win rocks beauty success hit winner magic hero champ nailed clicked clicks approved 10/10 5/5 a+ \
      loves adored chuffed stoked relieved proud smoothly seamless seamlessly cosier comfortable soothing relaxing \
      refreshing cute witty catchy entertaining fascinating enlightening intuitive concise succinct thoughtful \
      sensible reasonable decent robust convenient efficient effective succeeded successful successfully \
      prettier sharper improves gorgeously cracked smashed aced"),
    (Class::Fault, "fault",
     "ruining wasting wiping wrecking messing screwing destroying wrong incorrect inaccurate false bad worse worst awful terrible horrible dreadful useless unhelpful pointless \
      worthless rubbish garbage trash crap crappy shit junk nonsense gibberish mess messy broken broke breaks buggy \
      fails failed failing crash crashes crashed crashing segfault segfaults hangs froze freezes panics stupid dumb \
      idiot annoying annoyed irritating frustrating frustrated disappointing disappointed ridiculous pathetic \
      hopeless confusing confused unclear unreadable unusable unacceptable irrelevant ugly sucks lame sloppy ruined \
      messed screwed botched wrecked hallucinated hallucinating overcomplicated overkill slower disaster waste \
      wasted failures stiff outdated generic burnt overcooked soggy stale bugs opposite forever lie lies lied lying \
      hate hated error errors exception denied refused rejected timeout hung dead died disconnected stalls stutters \
      skipping missing unnatural robotic bland boring clunky awkward convoluted bloated messier uglier harder flaky \
      glitchy laggy sluggish stuck corrupted corrupt garbled mangled wiped regression regressed backwards unhappy \
      dissatisfied unimpressed angry furious infuriating rude condescending patronising patronizing creepy gross \
      disgusting inedible bogus fabricated invented ignored ignoring incomplete inconsistent nonsensical dumbest \
      atrocious abysmal appalling horrendous hideous incompetent mistakes timeouts traceback typeerror leaking leaks \
      errored erroring unusably fail failure bullshit sake downgrade mediocre repetitive cringe misleading vague \
      lousy poor meh argh wtf ffs smh 👎 😡 🤦 😠 🙄 wrongly badly poorly worsened awfully horrid nasty dire dismal dull \
      tedious tiresome painful cheesy corny cringey tacky childish clumsy cluttered chaotic incoherent illegible \
      incomprehensible illogical absurd silly daft moronic idiotic insulting offensive inappropriate obnoxious \
      unbearable unwatchable unlistenable unreliable unstable unresponsive invalid malformed undefined duplicated \
      duplicates redundant unnecessary unwanted unrelated overengineered hacky brittle spaghetti verbose wordy \
      rambling bogged deafening blinding freezing boiling butchered destroyed trashed nuked clobbered overwrote \
      overwritten vanished misheard misread misunderstood missed typos glitch glitching flickering \
      buffering lagging crashy deadlock deadlocks nightmare shambles fiasco letdown shame yuck eww bloody damn \
      dammit fuck fucking fucked christ shitty crummy underwhelming unconvincing unfunny worryingly 😤 😒 😞 💩"),
    (Class::Padding, "padding",
     "preamble preambles pleasantries intro intros introductions apologies apologising apologizing disclaimer \
      disclaimers caveats fluff filler chatter chitchat greeting greetings flattery compliments praise commentary \
      jargon hedging lectures lecture recap recaps summaries confirmations suggestions explanations puns jokes \
      sarcasm enthusiasm cheeriness formalities niceties waffle padding buzzwords upselling"),
    (Class::Social, "social",
     "hi hello hey hiya howdy yo morning afternoon evening night day goodnight bye goodbye later soon cya care doing \
      going up sup today welcome worries problem lol haha hahaha see got mind nevermind sounds sense makes gotcha \
      everything else needed need help many bunch assistance understood noted thing moment yet maybe know"),
    (Class::Value, "value",
     "zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen \
      eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand half quarter noon \
      midnight monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays \
      fridays saturdays sundays today tomorrow tonight january february march april june july august september \
      october november december"),
    (Class::Gerund, "gerund", ""),
    (Class::Plural, "plural", ""),
    (Class::Name, "name", ""),
];

/// Over twice the number of words, so that probes are short.
const BUCKETS: usize = 4096;

/// Hash and class bits, by open addressing; no bits means an empty bucket.
static TABLE: [(u32, u32); BUCKETS] = {
    let mut table = [(0, 0); BUCKETS];
    let mut row = 0;
    while row < CLASSES.len() {
        let mut words = CLASSES[row].2.as_bytes();
        while !words.is_empty() {
            let (word, rest) = split_once(words, b' ');
            let hash = spelling_hash(word);
            let bucket = bucket_of(&table, hash);
            table[bucket] = (hash, table[bucket].1 | CLASSES[row].0.bit());
            words = rest;
        }
        row += 1;
    }
    table
};

const fn bucket_of(table: &[(u32, u32); BUCKETS], hash: u32) -> usize {
    let mut bucket = hash as usize % BUCKETS;
    while table[bucket].1 != 0 && table[bucket].0 != hash {
        bucket = (bucket + 1) % BUCKETS;
    }
    bucket
}

/// The class bits of the word with this [`spelling_hash`].
pub fn classes_of(hash: u32) -> u32 {
    TABLE[bucket_of(&TABLE, hash)].1
}

/// The class that a cue calls `name`. An unknown name fails the build.
pub const fn class_named(name: &[u8]) -> Class {
    let mut row = 0;
    while spelling_hash(CLASSES[row].1.as_bytes()) != spelling_hash(name) {
        row += 1;
    }
    CLASSES[row].0
}

/// FNV-1a without ASCII case and apostrophes, so that "Don’t" and "dont" are one word.
pub const fn spelling_hash(mut word: &[u8]) -> u32 {
    let mut hash = 0x811c_9dc5_u32;
    loop {
        word = match word {
            [] => return hash ^ hash >> 15,
            [b'\'', rest @ ..] | [0xe2, 0x80, 0x99, rest @ ..] => rest,
            [byte, rest @ ..] => {
                hash = (hash ^ byte.to_ascii_lowercase() as u32).wrapping_mul(0x0100_0193);
                rest
            }
        };
    }
}

/// What comes before the first `separator`, and what comes after it.
pub const fn split_once(bytes: &[u8], separator: u8) -> (&[u8], &[u8]) {
    let mut at = 0;
    while at < bytes.len() {
        if bytes[at] == separator {
            return (bytes.split_at(at).0, bytes.split_at(at + 1).1);
        }
        at += 1;
    }
    (bytes, &[])
}
