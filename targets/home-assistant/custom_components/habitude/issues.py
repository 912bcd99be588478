"""Lists the waiting proposals under Settings, as repairs."""

from collections.abc import Container

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from . import wording
from .const import DOMAIN
from .offers import Offer

MOST_SHOWN = 8


@callback
def async_show(hass: HomeAssistant, offers: list[Offer]) -> list[Offer]:
    """Returns those that await an answer. One that the person ignores gives up its place."""
    registry, shown = ir.async_get(hass), list[Offer]()
    for offer in offers:
        known = registry.async_get_issue(DOMAIN, offer.id)
        if known is None or known.dismissed_version is None:
            if len(shown) == MOST_SHOWN:
                continue
            shown.append(offer)
        # It isn't persistent, so its words stay out of the registry's file and out of diagnostics.
        ir.async_create_issue(
            hass,
            DOMAIN,
            offer.id,
            is_fixable=True,
            severity=ir.IssueSeverity.WARNING,
            translation_key="proposal",
            translation_placeholders={"title": wording.title(offer.automations)},
        )
    async_withdraw(hass, keep_ignored=False, but={offer.id for offer in offers})
    return shown


@callback
def async_withdraw(hass: HomeAssistant, *, keep_ignored: bool, but: Container[str] = ()) -> None:
    for (domain, issue_id), issue in list(ir.async_get(hass).issues.items()):
        if domain == DOMAIN and issue_id not in but and not (keep_ignored and issue.dismissed_version):
            ir.async_delete_issue(hass, DOMAIN, issue_id)
