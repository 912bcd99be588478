//! Keys and tokens that are known by their own shape.

use super::{SENTENCE_BYTES, Word, ending, is_word_char, leading};

/// The prefixes that services publish for their keys.
const BRANDS: &str = "AGE-SECRET-KEY- AIza AKIA ASIA ATATT ATBB GOCSPX- NRAK- PMAK- SG. cfut_ dapi dckr_pat_ doo_v1_ \
    dop_v1_ dp.ct. dp.pt. dp.st. eyJ figd_ fo1_ gho_ ghp_ ghr_ ghs_ ghu_ github_pat_ glc_ gldt- glpat- glptt- glrt- \
    glsa_ gsk_ hf_ hvb. hvs. lin_api_ lsv2_ nfp_ npm_ ntn_ nvapi- ops_ pcsk_ phx_ pplx- pscale_pw_ pscale_tkn_ pul- \
    pypi- r8_ rk_live_ rk_test_ rnd_ rubygems_ sb_secret_ sbp_ shpat_ shpca_ shpss_ sk- sk_live_ sk_test_ sntrys_ \
    sntryu_ sq0atp- sq0csp- sqp_ squ_ syt_ tskey- tvly- whsec_ xai- xapp- xkeysib- xoxa- xoxb- xoxc- xoxe- xoxp- \
    xoxr- xoxs- ya29.";
const SHORTEST_BODY: usize = 16;
const SHORTEST_RANDOM: usize = 32;
const WEBHOOKS: [&str; 7] = [
    "hooks.slack.com/services/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "api.telegram.org/bot",
    "api/webhook/",
    "with/key/",
    "hc-ping.com/",
];

/// A PEM block, to its end or to the end of the text.
pub(super) fn private_key<'t>(at: &Word<'t>) -> Option<&'t str> {
    let label = leading(at.onward.strip_prefix("-----BEGIN ")?, |c| c.is_ascii_uppercase() || c == ' ');
    label.contains("PRIVATE KEY").then(|| {
        let footer = at.onward.find("-----END ").map(|footer| footer + "-----END ".len());
        let end = footer.and_then(|footer| Some(footer + at.onward[footer..].find("-----")? + "-----".len()));
        &at.onward[..end.unwrap_or(at.onward.len())]
    })
}

/// A known prefix, then a body that is no ordinary name such as `sk-learn-text-classifier`.
pub(super) fn branded<'t>(at: &Word<'t>) -> Option<&'t str> {
    if leading(crate::text::prefix(at.onward, SHORTEST_BODY), |c| is_word_char(c) || c == '.').len() < SHORTEST_BODY {
        return None;
    }
    let brand = BRANDS.split(' ').find(|brand| at.onward.starts_with(brand))?;
    let body = leading(&at.onward[brand.len()..], |c| is_word_char(c) || c == '.').trim_end_matches('.');
    let is_unreadable =
        |part: &str| part.len() >= 12 || (part.len() >= 8 && part.contains(|c: char| c.is_ascii_digit()));
    (body.len() >= SHORTEST_BODY && body.split(['-', '_', '.']).any(is_unreadable))
        .then(|| &at.onward[..brand.len() + body.len()])
}

/// A Telegram bot's number, a colon and 35 characters.
pub(super) fn bot_token<'t>(at: &Word<'t>) -> Option<&'t str> {
    let body = leading(at.after().strip_prefix(":AA")?, is_word_char);
    let is_number = at.word.len() >= 6 && at.word.bytes().all(|byte| byte.is_ascii_digit());
    (is_number && body.len() >= 30).then(|| &at.onward[..at.word.len() + ":AA".len() + body.len()])
}

/// The part of a URL that is all it takes to post through it.
pub(super) fn webhook<'t>(at: &Word<'t>) -> Option<&'t str> {
    let rest = WEBHOOKS.iter().find_map(|start| at.onward.strip_prefix(start))?;
    Some(leading(rest, |c| is_word_char(c) || c == '/' || c == ':'))
}

/// A long run that keeps changing between capitals, small letters and digits, as base64 of random
/// bytes does. Hashes in hex, paths and camel-case names don't.
pub(super) fn random<'t>(at: &Word<'t>) -> Option<&'t str> {
    let is_part = |c| is_word_char(c) || c == '/' || c == '+';
    if at.onward.len() < SHORTEST_RANDOM || at.before.ends_with(['/', '+', '.']) || at.before.ends_with("SHA256:") {
        return None;
    }
    let run = leading(at.onward, is_part);
    if run.len() < SHORTEST_RANDOM || is_public(at) {
        return None;
    }
    let class = |byte: &u8| [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit].map(|is| is(byte));
    let has_all = (0..3).all(|index| run.bytes().any(|byte| class(&byte)[index]));
    let changes = run
        .as_bytes()
        .windows(2)
        .filter(|pair| pair.iter().all(u8::is_ascii_alphanumeric) && class(&pair[0]) != class(&pair[1]));
    let is_digest = run.starts_with("sha256-") || run.starts_with("sha512-");
    (has_all && !is_digest && changes.count() * 100 >= run.len() * 45).then_some(run)
}

/// Whether random text here names a page or is a public key. A secret in a URL's query is known by its name.
fn is_public(at: &Word<'_>) -> bool {
    let near = ending(at.before, SENTENCE_BYTES);
    let mut words = near.rsplit(char::is_whitespace);
    let is_in_url =
        words.next().is_some_and(|start| start.rsplit(['"', '\'']).next().is_some_and(|url| url.contains("://")));
    is_in_url || words.next().is_some_and(|kind| kind.contains("ssh-") || kind.contains("ecdsa-"))
}

#[cfg(test)]
mod tests {
    use std::format;

    use super::{super::samples::check, *};

    #[test]
    fn every_brand_is_known() {
        for brand in BRANDS.split(' ') {
            check(&[&format!("use «{brand}a1b2c3d4e5f6g7h8i9j0». Thanks")]);
        }
    }

    #[test]
    fn keys_are_found_by_shape() {
        check(&[
            "key: «-----BEGIN OPENSSH PRIVATE KEY-----\nb3Blbn\n-----END OPENSSH PRIVATE KEY-----» there",
            "«-----BEGIN PRIVATE KEY-----\nMIIEvQ cut short»",
            "«eyJhbGciOiJub25lIn0.eyJzdWIiOiJ4In0.c2ln»",
            "curl https://hooks.slack.com/services/«T0/B0/abc» -d hi",
            "try «q7Zr2/Lm9XcV4bN8kT1+wY6uHs3JdE5gPa0FoRiW» instead",
        ]);
    }

    #[test]
    fn hashes_and_long_names_are_left() {
        check(&[
            "git show 3f786850e387550fdab836ed7e6dc881de23001b",
            "open 123e4567-e89b-12d3-a456-426614174000",
            "pip install sk-learn-text-model-zoo and set npm_config_cache_dir_name",
            "edit src/main/java/AbstractHttp2ConnectionHandlerBuilderTest.java",
            "-----BEGIN CERTIFICATE-----",
        ]);
    }
}
