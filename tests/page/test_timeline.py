"""The timeline, used as a person would use it."""

import json
import re
import sys
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from test_pages import one, texts

sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))
from written_traces import Trace, steps_of  # noqa: E402

UNITS = {"ns": 1e-6, "µs": 1e-3, "ms": 1, "s": 1e3}
FAULTS = "ranks=6", "steps=6", "straggler=2", "slowdown=0.2", "loader_stall_us=2500"


def view(page):
    """The start and the length of what is in view, in milliseconds."""
    length, unit, _, start, start_unit = one(page, ".toolbar output").text.split()
    return float(start) * UNITS[start_unit], float(length) * UNITS[unit]


def details(page):
    return dict(zip(texts(page, ".details dt"), texts(page, ".details dd"), strict=True))


def press(page, label):
    page.find_element("xpath", f"//button[starts-with(., '{label}')]").click()


def canvas_of(page):
    canvas = one(page, ".lanes canvas")
    page.execute_script("arguments[0].scrollIntoView({block: 'center'})", canvas)
    return canvas


def pixels_of(page, colour):
    """How many pixels of the next frame have one of the style sheet's colours."""
    return page.execute_async_script(
        """const [canvas, name, done] = arguments;
        requestAnimationFrame(() => requestAnimationFrame(() => {
          const hex = getComputedStyle(canvas).getPropertyValue(`--${name}`).trim();
          const wanted = [1, 3, 5].map((at) => parseInt(hex.substr(at, 2), 16));
          const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
          copy.drawImage(canvas, 0, 0);
          const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
          let found = 0;
          for (let i = 0; i < data.length; i += 4) {
            found += data[i + 3] === 255 && wanted.every((part, j) => data[i + j] === part);
          }
          done(found);
        }));""",
        canvas_of(page),
        colour,
    )


def page_data(tmp_path):
    page = (tmp_path / "page.html").read_text()
    return json.loads(re.search('type="application/json">(.*?)</script>', page, re.S)[1])


def test_the_mouse_and_the_keys_zoom_and_pan(open_page, tmp_path):
    page = open_page("report", steps_of([1000] * 16).save(tmp_path / "a.json"))
    assert view(page) == (7, 1)
    canvas = canvas_of(page)
    canvas.send_keys("0")
    assert view(page) == (0, 16)
    canvas.send_keys("w")
    assert view(page) == (4, 8)
    canvas.send_keys(Keys.ARROW_RIGHT)
    assert view(page) == (6, 8)
    ActionChains(page).drag_and_drop_by_offset(canvas, 200, 0).perform()
    assert view(page)[0] < 5 and view(page)[1] == 8
    ActionChains(page).scroll_from_origin(ScrollOrigin.from_element(canvas), 0, -300).perform()
    pixels_of(page, "slice-compute")
    assert view(page)[1] < 4
    press(page, "Whole")
    actions = ActionChains(page).key_down(Keys.SHIFT).drag_and_drop_by_offset(canvas, 100, 0)
    actions.key_up(Keys.SHIFT).perform()
    assert 1 < view(page)[1] < 2.5
    canvas.send_keys("w" * 30)
    assert view(page)[1] == pytest.approx(1e-4)


def test_a_kernel_is_found_selected_and_explained(open_page, tmp_path):
    trace = Trace(deviceProperties=[{"id": 0, "name": "NVIDIA A100-SXM4-40GB"}])
    for start, size in (100, 1024), (2000, 512):
        shapes = {"Input Dims": [[size, size]] * 2, "Input type": ["c10::BFloat16"] * 2}
        trace.host("aten::mm", start, 20, **shapes)
        trace.kernel(f"gemm_{size}", start + 5, start + 30, 100)
    page = open_page("report", trace.save(tmp_path / "a.json"))
    lit = pixels_of(page, "slice-compute")
    search = one(page, ".toolbar input[type=search]")
    search.send_keys("GEMM_10")
    assert one(page, ".matches").text == "1 found"
    assert 0 < pixels_of(page, "slice-compute") < 0.6 * lit
    search.send_keys(Keys.ENTER)
    found = details(page)
    assert found["launch"] == "cudaLaunchKernel, which took 1.00 µs and began 25.0 µs earlier"
    assert (found["operator"], found["shapes"]) == ("aten::mm", "[[1024,1024],[1024,1024]]")
    assert found["efficiency"].startswith("21.5 TFLOP/s, 62.9 GB/s, 6.9% of the roofline")
    assert view(page)[1] == 0.2

    canvas = canvas_of(page)
    canvas.send_keys(Keys.ESCAPE)
    assert details(page) == {}
    bottom_lane = canvas.size["height"] // 2 - 14
    ActionChains(page).move_to_element_with_offset(canvas, 0, bottom_lane).click().perform()
    assert details(page) == found
    assert len(texts(page, ".roofline circle")) == 2
    assert "bf16 peak, 312" in one(page, ".roofline").text


def test_each_remark_leads_to_its_moment(open_page, simulate_run):
    page = open_page("report", simulate_run("run", *FAULTS))
    shown = {}
    for remark in page.find_elements("css selector", ".advice, .finding, .problem"):
        remark.find_element("tag name", "a").click()
        shown[remark.text.split("\n")[1][:20]] = details(page)
    (loading,) = (facts for text, facts in shown.items() if text.startswith("data_loader"))
    assert loading["main cause"] == "idle: data loader"
    (waiting,) = (facts for text, facts in shown.items() if text.startswith("Rank 2"))
    assert waiting["name"].startswith("nccl") and not waiting["where"].startswith("Rank 2")


def test_ranks_share_a_clock_under_the_path_and_the_gaps(open_page, simulate_run, tmp_path):
    page = open_page("report", simulate_run("run", *FAULTS, "clock_offset_us=5000"))
    assert "4 of the 6 ranks. The ranks are on one clock" in one(page, "#timeline .note").text
    pictures = page_data(tmp_path)["timeline"]["pictures"]
    assert (pictures[0]["rank"], pictures[0]["role"], pictures[1]["role"]) == (
        2,
        "straggler",
        "typical",
    )
    collectives = [json.loads(picture["lanes"][-1]["slices"]) for picture in pictures]
    ends = [sum(row[0] for row in lane) + lane[-1][1] for lane in collectives]
    assert max(ends) - min(ends) < 50_000
    for label, colour in ("critical path", "alert"), ("idle gaps", "slice-loader"):
        assert pixels_of(page, colour) > 100
        page.find_element("xpath", f"//label[. = '{label}']").click()
        assert pixels_of(page, colour) == 0


def test_a_saved_record_and_a_comparison_show_typical_steps(open_page, runlens, tmp_path):
    runlens(
        "report", steps_of([1000] * 4).save(tmp_path / "a.json"), "--output", tmp_path / "r.json"
    )
    page = open_page("report", tmp_path / "r.json")
    assert "only an outline" in one(page, "#timeline").text and view(page) == (0, 1)
    page = open_page("diff", tmp_path / "r.json", steps_of([2000] * 4).save(tmp_path / "b.json"))
    assert view(page) == (0, 2)
    search = one(page, ".toolbar input[type=search]")
    search.send_keys("gemm", Keys.ENTER)
    for run, time in ("Before", "740 µs"), ("After", "1.49 ms"):
        assert details(page)["where"].startswith(run) and details(page)["time"].startswith(time)
        search.send_keys(Keys.ENTER)


def test_a_long_capture_stays_small_and_says_how(open_page, tmp_path):
    page = open_page("report", steps_of([1000] * 30_000).save(tmp_path / "a.json"))
    assert (tmp_path / "page.html").stat().st_size < 5e6
    assert "are joined" in one(page, "#timeline .note").text
    assert "(25,000 more; the JSON has all)" in one(page, "#steps").text
    one(page, ".toolbar input[type=search]").send_keys("gemm", Keys.ENTER)
    assert details(page)["operator"] == "aten::mm" and "joined" not in details(page)
    press(page, "Whole")
    assert view(page) == (0, 30_000) and pixels_of(page, "slice-compute") > 1000


def test_long_names_fold_and_one_bar_is_no_chart(open_page, tmp_path):
    trace = Trace()
    trace.step(1, 0, 100)
    trace.kernel("k" * 500, 10, 20, 50, "o" * 500)
    page = open_page("report", trace.save(tmp_path / "a.json"))
    cells = page.find_elements("tag name", "td")
    assert 100 < max(len(cell.get_property("innerText")) for cell in cells) < 120
    assert {"Ranks", "Steps", "Waiting", "Categories", "Roofline"}.isdisjoint(texts(page, "h2"))


def test_nothing_is_wider_than_a_phone(open_page, simulate_run):
    page = open_page("report", simulate_run("run", *FAULTS))
    phone = {"width": 380, "height": 800, "deviceScaleFactor": 2, "mobile": False}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    try:
        assert pixels_of(page, "slice-compute") > 1000
        assert page.execute_script("return document.documentElement.scrollWidth") <= 380
    finally:
        page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_a_gap_is_not_drawn_as_the_operator_that_caused_it(open_page, tmp_path):
    trace = Trace()
    trace.kernel("first", 10, 20, 50)
    trace.host("aten::slow", 60, 5000)
    trace.kernel("second", 5070, 5080, 50)
    page = open_page("report", trace.save(tmp_path / "a.json"))
    one(page, ".finding a").click()
    assert details(page)["main cause"] == "idle: host operator in aten::slow"
    assert pixels_of(page, "slice-stall") > 1000
    before = view(page)
    ActionChains(page).send_keys("w").perform()
    assert view(page)[1] < before[1]
