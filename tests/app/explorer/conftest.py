import shutil

import pytest


@pytest.fixture(scope="module")
def tab():
    api = pytest.importorskip("playwright.sync_api")
    if not (program := next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)):
        pytest.skip("Chromium is not on the PATH")
    # A GPU that is played by the processor is costly.
    given = {"executable_path": program, "args": ["--disable-gpu", "--disable-software-rasterizer"]}
    with api.sync_playwright() as playwright, playwright.chromium.launch(**given) as browser:
        page = browser.new_page()
        page.set_default_timeout(60_000)
        page.trouble, page.asked = [], []
        page.on("console", lambda message: page.trouble.append(message.text))
        page.on("pageerror", lambda error: page.trouble.append(str(error)))
        page.on("request", lambda request: page.asked.append(request.url))
        yield page
