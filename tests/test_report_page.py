"""The HTML report, in headless Chromium."""

import json
import os
import random
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from spacy_absa.analysis import webpage
from spacy_absa.analysis.summary import summarise

from .saved_results import as_rows, complaints, invoke, praise, record, save

MARKUP = "</script><img src=x onerror=document.title=1><!--"


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("chromium and chromedriver are not on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.add_argument("--headless")
    for feature in ("gpu", "quic", "background-networking", "component-update", "sync"):
        options.add_argument(f"--disable-{feature}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        yield session


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    early, late = {"shop": "North", "day": "2024-01-15"}, {"shop": "South", "day": "2024-12-15"}
    records = praise("jug", 400, **early) + complaints("jug", 100, **late)
    records += praise("lid", 2, **late)
    hostile = f"🙂 {MARKUP} leaky spout"
    verdicts = ("spout", "negative", "leaky"), (MARKUP, "neutral")
    records += [record(hostile, *verdicts, id="007", shop=MARKUP)]
    options = "--by", "shop", "--date", "day", "--title", MARKUP, "-o", folder / "report.html"
    invoke("report", save(records, folder / "out.jsonl"), *options)
    return folder / "report.html"


@pytest.fixture
def page(browser, report):
    browser.set_window_size(1280, 900)
    browser.get(report.as_uri())
    yield browser
    assert browser.get_log("browser") == []


def texts(page, selector):
    return [node.text for node in page.find_elements(By.CSS_SELECTOR, selector)]


def test_the_page_ranks_compares_and_needs_nothing_else(page):
    assert texts(page, "#liked .name") == ["jug", "lid"]
    assert texts(page, "#topics .share")[:2] == ["80% (76–83%)", "100% (34–100%)"]
    assert texts(page, "#comparison tr:nth-child(2) td")[:2] == ["100% of 400", "0% of 100"]
    assert "jug: complaints rose from 0.0% of reviews before" in texts(page, "#changes")[0]
    assert page.execute_script("return performance.getEntriesByType('resource')") == []
    Select(page.find_element(By.ID, "order")).select_by_value("best")
    assert texts(page, "#topics .name")[:2] == ["jug", "lid"]
    Select(page.find_element(By.ID, "view")).select_by_visible_text("South")
    assert texts(page, "#liked .name") == ["lid"]


def test_search_leads_to_a_quote_that_stays_text(page):
    page.find_element(By.ID, "search").send_keys("SPOUT")
    assert texts(page, "#topics .name")[0] == "spout" and "jug" not in texts(page, "#topics .name")
    page.find_element(By.CSS_SELECTOR, "#topics button").click()
    assert texts(page, "dialog blockquote") == [f"🙂 {MARKUP} leaky spout\nid 007 · {MARKUP}"]
    assert (texts(page, "dialog mark"), texts(page, "dialog u")) == (["spout"], ["leaky"])
    assert page.title == MARKUP and not page.find_elements(By.TAG_NAME, "img")


def test_a_phone_needs_no_sideways_scrolling(page):
    metrics = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    width = page.execute_script("return document.documentElement.scrollWidth")
    page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert width == 360


def test_results_without_aspects_make_a_page(page, tmp_path):
    invoke("report", save([record("Hm.")], tmp_path / "out.jsonl"), "-o", tmp_path / "empty.html")
    page.get((tmp_path / "empty.html").as_uri())
    assert texts(page, "#topics") == ["No topics found."]


def test_quotes_give_way_to_the_size_limit(monkeypatch):
    rng = random.Random(0)
    records = [
        record(f"part{i % 40} {rng.randbytes(60).hex()}", (f"part{i % 40}", "positive"))
        for i in range(600)
    ]
    summary = summarise(as_rows(records))
    limit = len(webpage.render_page(summary, "")) // 2
    monkeypatch.setattr(webpage, "MAX_PAGE_BYTES", limit)
    html = webpage.render_page(summary, "")
    data = json.loads(html.split(b'application/json">')[1].split(b"</script>")[0])
    assert len(html) <= limit
    assert [bool(topic["praise"]["quotes"]) for topic in data["views"][0]["topics"]] == [True] * 40
