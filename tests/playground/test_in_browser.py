"""The built page in Chromium, with the network off. docs/playground.md says how to run these."""

import io
import os
import shutil
from pathlib import Path

import pytest

import pureregress as pr

if not os.environ.get("PLAYGROUND"):
    pytest.skip("PLAYGROUND does not name a built page", allow_module_level=True)

from playwright.sync_api import expect, sync_playwright

PAGE = Path(os.environ["PLAYGROUND"]).resolve()
PATIENCE = 120_000  # milliseconds
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens the page for a new visitor. It must raise no error, and ask for nothing but itself."""
    contexts, errors, requests = [], [], []

    def visit(address=None, **device):
        contexts.append(browser.new_context(offline=True, **device))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.route("https://school.test/", lambda route: route.fulfill(path=PAGE))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("request", lambda sent: sent.is_navigation_request() or requests.append(sent.url))
        page.goto(address or PAGE.as_uri())
        expect(page.locator("#starting progress")).to_be_visible()
        return settled(page)

    yield visit
    for context in contexts:
        context.close()
    assert errors == []
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == []


def settled(page):
    page.wait_for_selector("body[aria-busy=false] main:not([inert])")
    return page


def open_tab(page, name):
    page.click(f"#tabs label:has-text('{name}')")
    settled(page)


def place_of(page, grip):
    box = settled(page).locator(f"[data-grip='{grip}']").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, grip, across, down):
    x, y = place_of(page, grip)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=5)
    page.mouse.up()


def table_of(page):
    return pr.read_csv(io.StringIO(settled(page).input_value("#text")))


def shows(page, model):
    return model.equation in settled(page).inner_text("#readout")


def test_the_file_is_small_and_has_its_licences():
    assert PAGE.stat().st_size < 12_000_000
    assert "Mozilla Public License Version 2.0" in PAGE.read_text("utf-8")


def test_play_and_guess(visit):
    page = visit()
    first = table_of(page)
    assert shows(page, pr.lm("score ~ hours", first))

    drag(page, 8, 0, 150)
    moved = table_of(page)
    assert moved["score"][8] < first["score"][8] and moved["score"][:8] == first["score"][:8]
    assert shows(page, pr.lm("score ~ hours", moved))

    page.click("#tools >> text=Set aside")
    assert shows(page, pr.lm("score ~ hours", moved, where="line != 10"))
    assert page.is_visible(".point.aside") and page.locator(".old.line").count()

    page.click("#plot", position={"x": 120, "y": 40})
    page.click("text=Quadratic")
    assert len(table_of(page)) == 11
    assert shows(page, pr.lm("score ~ hours", table_of(page), where="line != 10", degree=2))

    page.click("text=Guess it")
    level = float(settled(page).inner_text(".bars b >> nth=0"))
    drag(page, "right", 0, -90)
    yours, least = map(float, settled(page).locator(".bars b").all_inner_texts())
    assert least < yours < level
    assert (page.locator(".square").count(), page.locator(".best.line").count()) == (10, 0)


def test_bring_data_and_understand_it(visit, examples):
    page = visit()
    open_tab(page, "Data")
    typed = "dose\tgrowth\n1\t2\n2\tabout 4\n3\t5\n4\t9\n5\t9\n"
    page.fill("#text", typed)
    assert "about 4" in settled(page).inner_text("#problem")
    assert "--" not in page.inner_text("#problem")
    page.click("#problem button")
    assert shows(page, pr.lm("growth ~ dose", {"dose": [1, 3, 4, 5], "growth": [2, 5, 9, 9]}))
    assert page.input_value("#text") == typed

    rent = pr.example("rent")
    page.set_input_files("#file", examples / "cars.csv")
    expect(page.locator("#readout")).to_contain_text("dist = ")
    page.set_input_files("#file", examples / "rent.xlsx")
    page.select_option("#sheet", "New flats")
    assert len(table_of(page)) == 4
    page.select_option("#sheet", "Rents")
    settled(page).select_option("#x", "walk")
    assert shows(page, pr.lm("rent ~ walk", rent))
    page.fill("[name=formula]", "rent ~ area + district")
    assert shows(page, pr.lm("rent ~ area + district", rent))

    page.select_option("#example", "Flats: area and rent (made up)")
    settled(page).fill("[name='at.area']", "50")
    assert "rent ≈ 1046.9" in settled(page).inner_text("#prediction")
    open_tab(page, "Summary")
    assert "1.08656" in page.inner_text("#report")
    open_tab(page, "Working")
    assert "182211.95" in page.inner_text("#report")
    page.click("#headline")
    settled(page).click("#report button")
    assert not shows(page, pr.lm("rent ~ area", rent))
    equation = page.inner_text("#readout strong")

    with page.expect_download() as saving:
        page.click("#save")
    report = saving.value.path().read_text("utf-8")
    assert equation in report and "step by step" in report and "<script" not in report
    page.evaluate("() => { window.print = () => { window.hasPrinted = true; }; }")
    page.click("#print")
    settled(page).emulate_media(media="print")
    assert page.evaluate("window.hasPrinted") and not page.is_visible("main")
    assert page.is_visible("#paper") and equation in page.inner_text("#paper")


def test_own_code_is_judged_and_can_be_stopped(visit):
    page = visit()
    open_tab(page, "Code")
    start, verdict = page.input_value("#code"), page.locator("#verdict")
    page.click("#run")
    expect(verdict).to_contain_text("my_line is wrong")

    page.fill("#code", "def my_line(x, y):\n    while True:\n        print(x)")
    page.click("#run")
    drag(page, 0, 0, -50)
    assert table_of(page)["score"][0] > 46  # The rest of the page goes on.
    expect(verdict).to_have_text("Running…")
    page.click("#stop")
    expect(verdict).to_contain_text("Stopped")

    slope = "slope = sum(u * v for u, v in zip(dx, dy)) / sum(u * u for u in dx)"
    page.fill("#code", start.replace("slope = 1", slope))
    page.click("#run")
    expect(verdict).to_contain_text("Right!")


def test_a_reload_and_a_link_keep_the_work_and_text_stays_text(visit):
    page, name = visit("https://school.test/"), "<img src=x onerror=alert(1)>"
    open_tab(page, "Code")
    page.fill("#code", "# my secret")
    open_tab(page, "Data")
    page.fill("#text", f"{name},y\n1,2\n2,3\n3,5\n4,4\n5,7\n")
    settled(page).click("#share")
    expect(page.locator("#sharing")).to_be_visible()
    link = page.input_value("#address")
    assert "secret" not in link

    page.reload()
    assert name in settled(page).inner_text("#readout")
    assert page.input_value("#code") == "# my secret"

    other_tab = page.context.new_page()
    other_tab.route("https://school.test/", lambda route: route.fulfill(path=PAGE))
    other_tab.goto("https://school.test/#text=u,v%0A1,2%0A2,5%0A3,6")
    assert "v = " in settled(other_tab).inner_text("#readout")
    assert "Undo brings" in other_tab.inner_text("#notice")
    other_tab.close()
    page.reload()
    assert name in settled(page).inner_text("#readout")

    pupil = visit(link)
    for tab in ("Summary", "Working", "Checks", "Data"):
        open_tab(pupil, tab)
        assert name in pupil.inner_text("#readout") and not pupil.locator("img").count()
    drag(pupil, 0, 0, -50)
    text = settled(pupil).input_value("#text")
    pupil.reload()
    assert settled(pupil).input_value("#text") == text


def test_by_keyboard_alone(visit):
    page = visit()
    first = table_of(page)
    for _ in range(12):
        if not page.locator("#plot:focus").count():
            page.keyboard.press("Tab")
    for key in ["Space", "Space", "Shift+ArrowUp", "Space", "Enter", "+"]:
        page.keyboard.press(key)
    table = table_of(page)
    assert len(table) == 11 and table["score"][1] > first["score"][1]
    assert shows(page, pr.lm("score ~ hours", table, where="line != 4"))
    assert page.is_visible("#keys")


def test_by_touch_on_a_phone(visit):
    page = visit(viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True)
    first, (x, y) = table_of(page), place_of(page, 9)
    screen = page.context.new_cdp_session(page)
    for kind, down in [("touchStart", 15), ("touchMove", 50), ("touchMove", 115)]:
        touches = [{"x": x, "y": y + down}]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert place_of(page, 9) == pytest.approx((x, y + 100), abs=4)
    assert table_of(page)["score"][9] < first["score"][9]
    page.tap("#plot", position={"x": 90, "y": 30})
    assert len(table_of(page)) == 11
    for tab in ("Data", "Summary", "Working", "Checks", "Code"):
        open_tab(page, tab)
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_ten_thousand_rows(visit):
    page = visit()
    text = "x,y\n" + "".join(f"{k / 10},{k / 5 + k * k % 101}\n" for k in range(10_000))
    file = {"name": "long.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.set_input_files("#file", file)
    model = pr.lm("y ~ x", pr.read_csv(io.StringIO(text)))
    expect(page.locator("#readout")).to_contain_text(model.equation)
    open_tab(page, "Working")
    assert "10000 rows" in page.inner_text("#report").replace(",", "")
    assert page.is_visible("#plot svg")
