"""How far the recorder has been read, and which missed habits were told."""

from typing import Any, Self

from homeassistant.core import HomeAssistant
from homeassistant.helpers.storage import Store
from homeassistant.util import dt as dt_util

from .const import DOMAIN


class Progress:
    """It is saved only when a round did something. An older copy costs a second reading, which adds nothing twice."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._store = Store[dict[str, Any]](hass, 1, DOMAIN)
        self.read_until = 0.0
        self.told_until = dt_util.utcnow().timestamp()
        self.entities: set[str] = set()
        """Those whose history has been read."""

    async def async_load(self) -> Self:
        if saved := await self._store.async_load():
            self.read_until, self.told_until = saved["read_until"], saved["told_until"]
            self.entities = set(saved["entities"])
        return self

    async def async_save(self) -> None:
        await self._store.async_save(
            {"read_until": self.read_until, "told_until": self.told_until, "entities": sorted(self.entities)}
        )

    async def async_remove(self) -> None:
        await self._store.async_remove()
