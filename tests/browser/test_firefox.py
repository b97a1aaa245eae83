"""One game in Firefox, where it and geckodriver are on the path."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.hosts import WINNABLE, Notebook, selectors, winning_line, write_notebook

FIREFOX, DRIVER = shutil.which("firefox"), shutil.which("geckodriver")


@pytest.mark.skipif(not (FIREFOX and DRIVER), reason="there is no firefox or no geckodriver")
def test_a_game_is_won_in_firefox(server):
    folder, url = server
    write_notebook(folder / "firefox.ipynb", f"import pyramid_widget as pw\n{WINNABLE}")
    options = webdriver.FirefoxOptions()
    # conda-forge's command is a link to a launcher, and geckodriver wants the program itself.
    beside = os.path.join(os.path.dirname(FIREFOX), "FirefoxApp", "firefox")
    options.binary_location = beside if os.path.exists(beside) else FIREFOX
    for argument in ("--headless", "--width=1366", "--height=900"):
        options.add_argument(argument)
    options.set_preference("ui.prefersReducedMotion", 1)
    with webdriver.Firefox(options, webdriver.FirefoxService(DRIVER)) as driver:
        wait = WebDriverWait(driver, 90, poll_frequency=0.02)
        driver.get(url("/lab/workspaces/firefox/tree/firefox.ipynb"))
        wait.until(lambda _: driver.execute_script(f"return {Notebook.READY}"))
        driver.execute_script("jupyterapp.commands.execute('notebook:run-cell')")
        root = wait.until(
            lambda _: driver.find_element(By.CLASS_NAME, "pyramid-widget")
        ).shadow_root
        for selector in selectors(winning_line()):
            ready = selector + ".playable" * selector.startswith("[")
            wait.until(lambda _, ready=ready: root.find_element(By.CSS_SELECTOR, ready)).click()
        board = root.find_element(By.CSS_SELECTOR, ".board")
        wait.until(lambda _: board.get_attribute("data-status") == "won")
        assert "You won!" in root.find_element(By.CSS_SELECTOR, ".outcome").text
