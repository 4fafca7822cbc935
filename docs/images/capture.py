"""Takes the pictures in this folder from the demo: `uv run docs/images/capture.py [FOLDER]`."""

import io
import re
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from botharness.cli.demo.stage import running_demo

FOLDER = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent


def capture(page, name, schemes=("light",)):
    page.mouse.move(0, 0)
    for scheme in schemes:
        page.emulate_media(color_scheme=scheme)
        page.wait_for_timeout(700)
        picture = Image.open(io.BytesIO(page.screenshot(animations="disabled")))
        picture.save(FOLDER / f"{name}-{scheme}.webp", quality=70, method=6)


def go(page, name):
    page.get_by_role("link", name=name).first.click()


with running_demo(pace=0.05) as demo, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1280, "height": 980}, device_scale_factor=1.5, locale="en-US")
    page.goto(demo.link())
    demo.begin()
    allow = page.get_by_role("button", name="Allow once")
    allow.wait_for()
    go(page, "Overview")
    page.get_by_role("region", name="Memory commits").get_by_role("link").first.wait_for()
    page.get_by_role("button", name="Show 2 idle Bots").click()
    capture(page, "overview")

    go(page, "Inbox")
    allow.click()
    page.get_by_label("Warm and chatty").click()
    capture(page, "inbox")

    go(page, "Corner Café")
    page.get_by_role("log").get_by_role("table").wait_for()
    capture(page, "group")

    page.set_viewport_size({"width": 1280, "height": 800})
    go(page, re.compile("^Forge"))
    for count, words in enumerate(("Hello", "remember that the café is closed on Mondays", "run cat MEMORY.md"), 1):
        page.get_by_role("textbox", name="Message Forge").fill(words)
        page.keyboard.press("Enter")
        expect(page.get_by_role("log").locator(".message-body")).to_have_count(2 * count, timeout=30_000)
    capture(page, "web-app", ("light", "dark"))
    browser.close()
