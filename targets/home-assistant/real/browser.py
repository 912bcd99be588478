"""Set-up and review, clicked through in Chromium."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from .instance import PASSWORD, URL, USERNAME


class Browser:
    def __init__(self, page: Page, shots: Path) -> None:
        self._page, self._shots = page, shots

    def shoot(self, name: str) -> None:
        self._page.wait_for_timeout(1500)
        self._page.screenshot(path=self._shots / f"{name}.png")

    def _press(self, button: str) -> None:
        self._page.get_by_role("button", name=button, exact=True).last.click()

    def _choose(self, text: str) -> None:
        self._page.get_by_text(text, exact=True).filter(visible=True).last.click()

    def _see(self, text: str) -> None:
        expect(self._page.get_by_text(text).filter(visible=True).last).to_be_visible()

    def log_in(self) -> None:
        self._page.goto(f"{URL}/config/integrations/dashboard")
        self._page.locator("input[name=username]").fill(USERNAME)
        self._page.locator("input[name=password]").fill(PASSWORD)
        self._page.keyboard.press("Enter")
        self._see("Add integration")

    def set_up(self) -> None:
        self._choose("Add integration")
        self._page.locator("dialog-add-integration input").first.fill("habitude")
        self._page.locator("ha-integration-list-item").get_by_text("habitude").click()
        self._see("Learn this home's habits")
        self.shoot("set-up")
        self._press("Submit")
        self._page.get_by_role("button", name=re.compile("finish", re.IGNORECASE)).click()

    def show(self, path: str, text: str, name: str) -> None:
        self._page.goto(f"{URL}/{path}")
        self._see(text)
        self.shoot(name)

    def proposals(self) -> set[str]:
        self.show("config/repairs", "Automate this?", "proposals")
        titles = self._page.get_by_text("Automate this?").all_inner_texts()
        return {title.removeprefix("Automate this?").strip() for title in titles}

    def review(self, title: str) -> None:
        self._page.goto(f"{URL}/config/repairs")
        self._page.get_by_text(title).click()
        self._see("The evidence")
        self.shoot("review-" + re.sub(r"\W+", "-", title.lower()))

    def rename(self, name: str) -> None:
        self._choose("Change it first")
        self._page.locator("ha-selector-text input").first.fill(name)
        self.shoot("mend")
        self._page.get_by_role("button", name=re.compile("^(Submit|Next)$")).click()
        self._see("The evidence")

    def approve(self, *, is_risky: bool = False) -> None:
        self._choose("Approve")
        if is_risky:
            self._see("This one has a risk")
            self._page.locator("ha-selector-boolean ha-switch").click()
            self.shoot("consent")
            self._press("Submit")
        self._see("Home Assistant now does this")
        self.shoot("approved")

    def dismiss(self) -> None:
        self._choose("Dismiss")
        self._see("Dismissed")

    def open_automation(self, name: str) -> None:
        self._page.get_by_role("link", name=name).click()
        self._see("Learned by habitude")
        self.shoot("editor")


@contextmanager
def browsing(shots: Path) -> Iterator[Browser]:
    expect.set_options(timeout=45_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = chromium.new_page(viewport={"width": 1000, "height": 900}, locale="en-GB", service_workers="block")
        page.set_default_timeout(45_000)
        browser = Browser(page, shots)
        try:
            yield browser
        finally:
            browser.shoot("last")
            chromium.close()
