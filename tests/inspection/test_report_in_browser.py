"""The report in headless Chromium. Needs the group `browser`, and `chromium` and `pdftotext`."""

import itertools
import re
import shutil
import subprocess

import pytest

from proxfold.inspection.report.writing import write_results
from tests.inspection.reports import invented

pytestmark = [pytest.mark.system, pytest.mark.xdist_group("browser")]

BOXES = "elements => elements.map(element => element.getBoundingClientRect().toJSON())"
LINKED = ["plate", "pattern", "pattern-map", "cooling", "picture", "thermograms", "residual"]


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]}")


@pytest.fixture(scope="module")
def inspection(tmp_path_factory):
    return invented(tmp_path_factory.mktemp("plate"), defects=50, title="<i>Plate</i> 7")


@pytest.fixture(scope="module")
def _opened(inspection, tmp_path_factory):
    api = pytest.importorskip("playwright.sync_api", reason="needs `uv sync --group browser`")
    folder, troubles = tmp_path_factory.mktemp("report"), []
    write_results(inspection, folder)
    url = (folder / "report.html").as_uri()
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program("chromium", "chromium-browser", "google-chrome"),
            args=["--disable-gpu", "--disable-quic", "--disable-background-networking"],
        )
        page = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True)
        page.set_default_timeout(60_000)
        page.on("pageerror", troubles.append)
        page.on("console", lambda message: troubles.append(message.text))
        page.on("request", lambda request: request.url == url or troubles.append(request.url))
        page.goto(url)
        # A headless browser prints as soon as the page has loaded.
        assert page.get_attribute("body", "data-plots") == "drawn"
        yield page, troubles


@pytest.fixture
def page(_opened):
    """The one page of all tests, which must raise no error and fetch nothing."""
    page, troubles = _opened
    yield page
    assert not troubles
    resize(page, 1280, 720)
    page.click("#whole")
    page.evaluate("scrollTo(0, 0)")


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.wait_for_function(
        "() => Math.abs(plate.layout.width - plate.parentElement.clientWidth) < 1"
    )


def ranges(page):
    return [page.evaluate("id => byId(id).layout.xaxis.range", name) for name in LINKED]


def area_of(page, name):
    page.locator(f"#{name}").evaluate("plot => plot.scrollIntoView({block: 'center'})")
    return page.locator(f"#{name} .nsewdrag").bounding_box()


def assert_numbers_are_legible(page):
    labels = page.locator("#plate .annotation-text")
    assert sorted(labels.all_text_contents()) == sorted([*map(str, range(1, 51)), "F1"])
    plot = page.locator("#plate").bounding_box()
    boxes = labels.evaluate_all(BOXES)
    assert all(box["top"] >= plot["y"] - 1 and box["height"] >= 12 for box in boxes)
    for a, b in itertools.combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert across <= 0 or abs(a["top"] - b["top"]) >= 13


def test_the_first_screen_has_the_verdict_the_facts_and_the_numbered_map(page):
    assert page.inner_text("h1") == "<i>Plate</i> 7"
    boxes = page.locator("#verdict, .facts, #plate, .key, #gaps").evaluate_all(BOXES)
    assert len(boxes) == 5
    assert all(0 < box["top"] < box["bottom"] <= 720 for box in boxes)
    assert_numbers_are_legible(page)


def test_the_plots_line_up_and_zoom_together(page, inspection):
    end_mm = inspection.findings.span_mm[1]
    assert len({(box["x"], box["width"]) for box in (area_of(page, n) for n in LINKED)}) == 1
    box = area_of(page, "thermograms")
    page.mouse.move(box["x"] + box["width"] / 4, box["y"] + 30)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 30, steps=3)
    page.mouse.up()
    page.wait_for_function("() => plate.layout.xaxis.range[0] > 0")
    assert ranges(page) == [pytest.approx([end_mm / 4, end_mm / 2], abs=0.3)] * len(LINKED)
    assert 10 < page.locator("#plate .annotation-text").count() < 20
    page.get_by_label("Move right").click()
    assert ranges(page) == [pytest.approx([end_mm * 3 / 8, end_mm * 5 / 8], abs=0.3)] * len(LINKED)
    box = area_of(page, "pattern")
    page.mouse.dblclick(box["x"] + 50, box["y"] + 30)
    page.wait_for_function("() => plate.layout.xaxis.range[0] == 0")
    assert ranges(page) == [pytest.approx([0, end_mm])] * len(LINKED)


def test_the_pointer_reads_the_value_under_it(page, inspection):
    page.click("[data-zoom=defect-2]")
    (left, right), *_ = ranges(page)
    column = round((left + right) / 2 / 0.13)
    box, position = area_of(page, "picture"), (column + 0.5) * 0.13
    x = box["x"] + box["width"] * (position - left) / (right - left)
    page.mouse.move(x, box["y"] + box["height"] * 2.5 / 8)
    place, value = page.locator("#picture .hovertext").text_content().split("Rise (as stored): ")
    assert float(place.split()[0]) == pytest.approx(position, abs=0.006)
    expected = inspection.evidence.picture[2, column]
    assert float(value.replace("−", "-")) == pytest.approx(expected, rel=0.006)


@pytest.mark.parametrize("link", ["#row-defect-37 td >> nth=3", "#plate .annotation >> text=37"])
def test_a_row_or_a_number_leads_to_its_close_up(page, link):
    page.evaluate("location.hash = ''")
    page.click(link, force=True)
    page.wait_for_url(re.compile("#defect-37$"))
    box = page.locator("#defect-37 .main-svg").first.bounding_box()
    assert 0 < box["y"] < box["y"] + box["height"] < 720


def test_a_phone_shows_every_column_and_full_size_text(page):
    resize(page, 390, 844)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    boxes = page.locator("td, .main-svg").evaluate_all(BOXES)
    assert all(box["left"] >= 0 and box["right"] <= 390 for box in boxes)
    assert min(box["height"] for box in page.locator(".xtick text").evaluate_all(BOXES)) >= 12
    assert_numbers_are_legible(page)


def test_a4_has_whole_tables_every_close_up_the_hashes_and_a_signature(page, inspection, tmp_path):
    resize(page, 390, 844)
    page.get_by_label("Zoom in").click()
    zoomed = ranges(page)
    page.pdf(path=tmp_path / "a4.pdf", prefer_css_page_size=True)
    command = [program("pdftotext"), tmp_path / "a4.pdf", "-"]
    text = subprocess.check_output([*command, "-layout"], text=True)
    sheets = [sheet for sheet in text.split("\f") if "97%" in sheet]
    assert len(sheets) > 1
    assert all("Left edge" in sheet and "Confidence" in sheet for sheet in sheets)
    assert text.count("97%") == 50
    assert re.findall(r"Defect (\d+)", text) == [str(number) for number in range(1, 51)]
    assert text.count("threshold") >= 51
    assert all(digest in text for digest in inspection.hashes.values())
    assert re.search("Inspector’s name +Date +Signature", text.split("\f")[0])
    assert re.search(r"\b0 +50 +100 +150\b", text)
    # A4 is 595 points wide, and 20 mm are 56.7 of them.
    words = subprocess.check_output([*command, "-bbox"], text=True)
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', words))) < 595.3 - 56
    assert ranges(page) == zoomed
