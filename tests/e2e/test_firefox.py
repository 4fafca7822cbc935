"""The main path in Firefox. Playwright needs its own build of that, so Selenium drives the system's."""

import shutil
from pathlib import Path

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from botharness.testing import call, send

WATCH_FOR_FAULTS = """
    window.faults = [];
    for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
        addEventListener(kind, (event) => faults.push(`${event.message ?? event.reason ?? event.blockedURI}`));"""


@pytest.fixture
def firefox():
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("firefox or geckodriver is not on PATH")
    options = FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    options.set_preference("intl.accept_languages", "en-US")
    with Firefox(options, FirefoxService(driver)) as browser:
        browser.set_window_size(1280, 900)
        browser.implicitly_wait(15)
        yield browser


def test_from_first_run_to_an_approved_command_and_back_after_a_restart(firefox, host_without_model, model):
    def find(path):
        return firefox.find_element(By.XPATH, path)

    def press(words):
        path = f"//*[self::button or self::a][not(@disabled)][descendant-or-self::*[text()='{words}']]"
        patiently = WebDriverWait(firefox, 15, ignored_exceptions=[StaleElementReferenceException])
        patiently.until(lambda _: find(path).click() is None)

    def field(label):
        return find(f"//*[@id=//label[normalize-space()='{label}']/@for]")

    host = host_without_model
    firefox.get(host.url + host.call("loginLink")["path"])
    firefox.execute_script(WATCH_FOR_FAULTS)
    press("Local server")
    Select(field("Provider")).select_by_value("compatible")
    field("Server address").send_keys(model.base_url)
    field("Model").send_keys("scripted")
    press("Test and continue")

    composer = find("//textarea[starts-with(@aria-label, 'Message ')]")
    model.play(call("bash", command="echo ran > proof.txt", network=True) + send("May I?"), send("It is **done**."))
    composer.send_keys("Run it, 请", Keys.ENTER)
    press("Allow once")
    find("//article[@data-status='committed']//strong[text()='done']")
    (bot,) = host.call("list")["bots"]
    assert (Path(bot["memoryDir"]) / "proof.txt").read_text() == "ran\n"

    host.restart()
    model.play(send("Still here."))
    host.call("channelSend", channelId=f"dm-{bot['slug']}", body="Are you there?")
    find("//*[@role='log']//p[text()='Still here.']")
    press("Bot settings")
    find("//h2[text()='Model Plan']")
    # That one only says that a list is measured again in the next frame.
    assert [each for each in firefox.execute_script("return faults") if "ResizeObserver loop" not in each] == []
