"""The web page, in a real Chromium that has no network."""

import io
import os
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import physcore as pc
from physcore.formats.export import page as pages

from ..everything import everything
from ..kit import CUBE, grid, space

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = ["--enable-unsafe-swiftshader", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
HOSTILE = "</script><img src=x onerror=\"document.title='run'\"><!-- $data & é"


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None and not os.environ.get("CI"):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a recording, or some HTML, paused. Nothing may go wrong in the page, or be asked for by it."""
    page, faults = browser.new_page(viewport={"width": 640, "height": 440}, offline=True, reduced_motion="reduce"), []
    path = tmp_path / "a <b>.html"
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def open_page(shown):
        path.write_text(shown, "utf-8") if isinstance(shown, str) else shown.save(path)
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert not faults


def blob(page):
    """The area and the middle of what is coloured, in pixels."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    image = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)[40:380]
    rows, columns = np.nonzero(np.ptp(image, axis=2) > 40)
    return len(rows), *((columns.mean(), rows.mean() + 40) if len(rows) else (None, None))


def rising(name=None):
    world = space()
    world.add_body(CUBE, linear_velocity=(0, 0, 2), name=name)
    return world.simulate(24)


def test_scrubbing_moves_the_body(show):
    page = show(rising())
    _, x, low = blob(page)
    page.locator("#scrub").fill("24")
    expect(page.locator("#clock")).to_have_text("24 / 24 · 1.00 s")
    _, same_x, high = blob(page)
    assert (x, same_x) == pytest.approx((320, 320), abs=8)
    assert high < low - 100
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#clock")).to_contain_text("23 / 24")


def test_play_runs_to_the_end(show):
    page = show(rising())
    expect(page.locator("#clock")).to_contain_text("0 / 24")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#clock")).to_contain_text("24 / 24", timeout=60_000)
    expect(page.locator("#play")).to_have_text("Play")


def test_dragging_orbits_and_the_wheel_zooms(show):
    world = space()
    world.add_body(pc.Box((4, 0.2, 2)))
    page = show(world.simulate(0))
    face_on = blob(page)[0]
    page.mouse.move(300, 200)
    page.mouse.down()
    page.mouse.move(225, 200)
    page.mouse.up()
    edge_on = blob(page)[0]
    assert 0 < edge_on < face_on / 2
    page.mouse.wheel(0, 1000)
    page.wait_for_timeout(100)
    assert blob(page)[0] < 0.8 * edge_on


def test_a_name_stays_text(show):
    page = show(rising(HOSTILE))
    page.mouse.click(*blob(page)[1:])
    assert page.locator("#note").text_content() == HOSTILE
    assert (page.title(), page.locator("img").count()) == ("a <b>", 0)


def test_a_removed_body_goes_and_a_mesh_deforms(show):
    world = space()
    cube = world.add_body(CUBE, position=(0, 0, 1))
    sheet = world.add_body(grid(1, 2), kind="kinematic")
    sheet.deform([0.5, 1], [sheet.shape.vertices, sheet.shape.vertices * 0.1])
    page, areas = show(world.simulate(24, progress=lambda done, _: done == 5 and world.remove_body(cube))), []
    for frame in ("0", "12", "24"):
        page.locator("#scrub").fill(frame)
        areas.append(blob(page)[0])
    assert areas[0] > 1.2 * areas[1] > 30 * areas[2] > 0


def test_every_shape_is_drawn_and_so_is_nothing(show):
    assert blob(show(everything().simulate()))[0] > 1000
    assert blob(show(pc.World().simulate(2)))[0] == 0


def test_a_notebook_gets_a_frame_with_fewer_poses(show, monkeypatch):
    monkeypatch.setattr(pages, "NOTEBOOK_POSES", 5)
    page = show("<meta charset=utf-8>" + rising(HOSTILE)._repr_html_())
    inner = page.frame_locator("iframe")
    inner.locator("#scrub").fill("9")
    expect(inner.locator("#clock")).to_have_text("9 / 24 · 0.38 s")
    assert page.frames[1].evaluate("data.rows") == [0, 6, 12, 18, 24]
    assert blob(page)[0] > 1000


def test_too_many_poses_are_refused_with_the_fix(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "MAX_POSES", 9)
    with pytest.raises(pc.InvalidValueError, match="every=3"):
        rising().save(tmp_path / "a.html")
    rising().save(tmp_path / "a.html", every=3)


def test_a_soft_body_moves_on_the_page(show):
    world = space()
    world.add_soft_body(pc.SoftBody(*pc.sheet(1, 4), rotation=(1, 1, 0, 0), linear_velocity=(0, 0, 0.4)))
    page = show(world.simulate(24))
    area, _, low = blob(page)
    page.locator("#scrub").fill("24")
    assert area > 5000
    assert blob(page)[2] < low - 30


def test_buttons_step_and_a_picked_body_shows_its_state_and_is_followed(show):
    page = show(rising("lift"))
    for name in "Next", "Next", "Next", "Previous":
        page.get_by_role("button", name=f"{name} frame").click()
    expect(page.locator("#clock")).to_contain_text("2 / 24")
    page.mouse.click(*blob(page)[1:])
    expect(page.locator("#position")).to_have_text("0.000  0.000  0.167")
    expect(page.locator("#velocity")).to_have_text("2.00")
    page.get_by_label("Follow").check()
    middle = blob(page)[1:]
    page.keyboard.press("End")
    expect(page.locator("#position")).to_have_text("0.000  0.000  2.000")
    assert blob(page)[1:] == pytest.approx(middle, abs=3)


def test_the_timeline_leads_to_contacts_and_the_report_to_its_problems(show):
    world = space()
    world.add_body(CUBE, kind="static")
    world.add_body(CUBE, position=(0, 0, 3), linear_velocity=(0, 0, -4.1))
    world.add_bodies(CUBE, positions=[(3, 0, 0), (3, 0, 0.5)], names=[HOSTILE, HOSTILE])
    page = show(world.simulate(48))
    marks = page.locator("#marks")
    marks.click(position={"x": marks.bounding_box()["width"] / 4 - 4, "y": 5})
    expect(page.locator("#clock")).to_contain_text("12 / 48")
    before = page.screenshot(clip=(clip := {"x": 0, "y": 50, "width": 400, "height": 330}))
    page.get_by_label("Show contacts").check()
    blob(page)
    assert page.screenshot(clip=clip) != before
    page.get_by_text("1 problem").click()
    page.get_by_role("button", name="Deepest penetration").click()
    expect(page.locator("#note")).to_have_text(HOSTILE)
    assert page.locator("img").count() == 0


def test_a_visual_is_shown_in_its_color_in_place_of_the_shape(show):
    world = space()
    world.add_body(pc.Shapeless().with_visuals(pc.Visual(*CUBE.surface(), color=(0, 1, 0))), mass=1)
    page = show(world.simulate(0))
    area, x, y = blob(page)
    red, green, blue = Image.open(io.BytesIO(page.screenshot())).convert("RGB").getpixel((int(x), int(y)))
    assert area > 10_000
    assert green > 100 + max(red, blue)
