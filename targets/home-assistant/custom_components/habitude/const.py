"""The names of the options, and what can be watched."""

import logging
from typing import Final

DOMAIN: Final = "habitude"
LOGGER = logging.getLogger(__package__)

CONF_DEVICES: Final = "devices"
CONF_CUES: Final = "cues"
CONF_ASSIST: Final = "assist"
CONF_EXCLUDED_ENTITIES: Final = "excluded_entities"
CONF_EXCLUDED_AREAS: Final = "excluded_areas"
CONF_IGNORED_USERS: Final = "ignored_users"
CONF_SEPARATE_USERS: Final = "separate_users"

DEVICES: Final = {
    "lights": ("light",),
    "switches": ("switch", "input_boolean"),
    "climate": ("climate", "fan", "humidifier", "water_heater"),
    "covers": ("cover", "valve"),
    "media": ("media_player", "remote"),
    "security": ("lock", "alarm_control_panel", "siren"),
    "robots": ("vacuum", "lawn_mower"),
    "scenes": ("scene", "script", "button", "input_button"),
    "settings": ("number", "input_number", "select", "input_select"),
}
"""The domains of each sort of thing that a person works."""

CUES: Final = {
    "presence": ("person", "presence"),
    "doors": ("door", "garage_door", "window", "opening"),
    "motion": ("motion", "occupancy"),
}
"""The domains, and the classes of binary sensor, whose states may set a habit off."""

CHANNEL: Final = "home-assistant"
