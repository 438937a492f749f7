import shutil

import pytest
from selenium import webdriver


@pytest.fixture(scope="session")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in "headless no-sandbox disable-dev-shm-usage window-size=1200,900".split():
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")  # The pages must work offline.
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def open_page(browser, runlens, tmp_path):
    """Runs the tool with --html and opens the result. The test fails if the console is used."""

    def run(*arguments):
        runlens(*arguments, "--html", tmp_path / "page.html")
        browser.get((tmp_path / "page.html").as_uri())
        text = browser.find_element("tag name", "body").text
        for slip in ("[object", "undefined", "NaN", "Infinity"):
            assert slip not in text
        return browser

    yield run
    assert browser.get_log("browser") == []
