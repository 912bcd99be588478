//! The proxy that the environment names. ureq would go round one that it can't parse or speak to.

use ureq::{Proxy, ProxyProtocol, http::Uri};

/// The proxy for `url`, by the `variable`s of the environment. An error says why it can't be used.
pub(super) fn choose(url: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>, String> {
    let find = |name: &str| {
        let spellings = [name.to_owned(), name.to_uppercase()];
        spellings.into_iter().find_map(|name| Some((variable(&name).filter(|value| !value.trim().is_empty())?, name)))
    };
    let names = if url.starts_with("http:") {
        ["http_proxy", "all_proxy", "https_proxy"]
    } else {
        ["https_proxy", "all_proxy", "http_proxy"]
    };
    let Some((address, name)) = names.into_iter().find_map(find) else { return Ok(None) };
    let exceptions = find("no_proxy").map(|(list, _)| list).unwrap_or_default();
    let with_exceptions =
        |builder| exceptions.split(',').map(str::trim).fold(builder, ureq::ProxyBuilder::no_proxy).build().ok();

    let usable = Proxy::new(address.trim())
        .ok()
        .filter(|proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https));
    let proxy = usable.and_then(|proxy| {
        let builder = Proxy::builder(proxy.protocol()).host(proxy.host()).port(proxy.port());
        let builder = proxy.username().into_iter().fold(builder, ureq::ProxyBuilder::username);
        with_exceptions(proxy.password().into_iter().fold(builder, ureq::ProxyBuilder::password))
    });
    let is_excepted =
        || Some(with_exceptions(Proxy::builder(ProxyProtocol::Http))?.is_no_proxy(&url.parse::<Uri>().ok()?));
    match proxy {
        // The address may hold a password, so only the variable is named.
        None if is_excepted() != Some(true) => Err(format!(
            "{name} is not the address of an HTTP proxy, and habitude won't go round it; name one in https_proxy, or unset it"
        )),
        proxy => Ok(proxy),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(variables: &[(&str, &str)]) -> Result<Option<u16>, String> {
        let variable =
            |name: &str| variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string());
        choose("https://hub.example/model", variable).map(|proxy| proxy.map(|proxy| proxy.port()))
    }

    #[test]
    fn a_proxy_is_used_or_the_download_is_refused() {
        let socks = ("ALL_PROXY", "socks5h://jo:hunter2@proxy.example:1080");
        assert_eq!(chosen(&[("https_proxy", "")]), Ok(None));
        assert_eq!(chosen(&[socks, ("https_proxy", "proxy.example:3128")]), Ok(Some(3128)));
        assert_eq!(chosen(&[socks, ("no_proxy", "localhost, hub.example")]), Ok(None));
        for variable in [socks, ("HTTPS_PROXY", "http://not an address")] {
            assert!(chosen(&[variable]).is_err_and(|cause| cause.contains(variable.0) && !cause.contains("hunter2")));
        }
    }
}
