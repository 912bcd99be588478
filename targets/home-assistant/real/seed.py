"""Lives the five weeks into the database that `--dburl` names. pytest runs it, for the sake of its frozen clock."""

from tests.conftest import clock, hass_config_dir, home  # noqa: F401
from tests.home import Home


async def test_seed(home: Home) -> None:  # noqa: F811
    await home.live(home.five_weeks())
    assert home.state("automation.porch_light").attributes["last_triggered"]
