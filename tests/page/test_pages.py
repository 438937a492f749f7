import json
import random
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.support.select import Select
from simulator.dumps import Job
from simulator.snapshots import MIB, Device, Training

FIXTURES = Path(__file__).parents[1] / "fixtures"
HOSTILE = "</script><script>window.hit=1</script><!--<img src=x onerror=window.hit=1>{{data}}\u2028"


def one(page, selector):
    return page.find_element("css selector", selector)


def texts(page, selector):
    return [node.text for node in page.find_elements("css selector", selector)]


def tip_over(page, selector):
    ActionChains(page).scroll_to_element(one(page, selector)).perform()
    ActionChains(page).move_to_element(one(page, selector)).perform()
    return one(page, "#tip").text


def test_a_whole_run_has_every_section_with_findings_first(open_page, simulate_run):
    page = open_page(
        "report", simulate_run("run", "ranks=4", "steps=6", "straggler=2", "slowdown=0.2")
    )
    assert ", ".join(texts(page, "h2")) == (
        "Findings, Time, Timeline, Ranks, Steps, Waiting, Idle ledger, Categories, Kernels, "
        "Operators, Collectives, Metrics, Hardware, Run, Parallel layout, Config, Files"
    )
    assert "Rank 2" in one(page, ".remark.problem").text
    assert len(texts(page, "#steps .columns > div")) == 6
    assert texts(page, "#categories td:nth-child(4)")[0] == "matmul"
    assert texts(page, "#metrics figure .name") == ["grad_norm", "loss", "lr"]
    assert tip_over(page, ".heat canvas").startswith("rank ")
    assert page.execute_script("return performance.getEntriesByType('resource')") == []

    pixels = "return [...arguments[0].getContext('2d').getImageData(0, 0, 1, 4).data]"
    opacities = page.execute_script(pixels, one(page, ".heat canvas"))[3::4]
    assert [opacity > 0 for opacity in opacities] == [True, True, False, True]
    for menu in page.find_elements("tag name", "select"):
        Select(menu).select_by_index(2)
    assert "nothing on the device" in one(page, "#waiting").text


def test_tables_sort_by_value_and_are_searched(open_page, simulate_run):
    page = open_page("report", simulate_run("run", "steps=100"))

    def calls():
        return [int(text.replace(",", "")) for text in texts(page, "#kernels td:nth-child(3)")]

    assert calls() != sorted(calls(), reverse=True)
    one(page, "#kernels th:nth-child(3) button").click()
    assert calls() == sorted(calls(), reverse=True)
    one(page, "#kernels th:nth-child(3) button").click()
    assert calls() == sorted(calls())
    one(page, "#operators input").send_keys("FLASH")
    assert texts(page, "#operators td:last-child") == [
        "FlashAttentionBackward0",
        "aten::_flash_attention_forward",
    ]


def test_hostile_names_are_inert(open_page, simulate_run):
    plain, run = simulate_run("plain"), simulate_run("<b>run", "gzip=false")
    for trace in (run / "traces").iterdir():
        text = trace.read_text()
        for name in ("aten::mm", "ampere_bf16", "Simulated GPU", "allreduce", "cudaLaunchKernel"):
            text = text.replace(name, json.dumps(HOSTILE)[1:-1])
        trace.write_text(text)
    (run / "config.toml").unlink()
    (run / "config.json").write_text(json.dumps({HOSTILE: HOSTILE, "__proto__": {"hit": 1}}))
    (run / "metrics.jsonl").write_text(f"{json.dumps({'step': 1, HOSTILE: 2})}\n" * 2)
    for command in (["report", run], ["diff", plain, run]):
        page = open_page(*command)
        assert page.execute_script(
            "return [window.hit, document.scripts.length, document.images.length]"
        ) == [None, 2, 0]
        for section in ("kernels", "operators", "metrics"):
            assert HOSTILE[:-1] in one(page, f"[id^={section}]").text


def test_a_comparison(open_page, simulate_run):
    before, after = simulate_run("before"), simulate_run("after", "slower_attention=1")
    page = open_page("diff", before, after, "--fail-if", "step_time>+50%")
    assert texts(page, ".remark b")[:2] == ["Passed", "Finding"]
    assert "flash_kernel" in one(page, "[id^=kernels] td:last-child").text
    assert one(page, "[id^=kernels] .change .communication").size["width"] > 60
    assert texts(open_page("diff", before, before), "h2") == ["Summary"]


def test_the_page_and_the_text_say_the_same(open_page, runlens, simulate_run):
    before, after = simulate_run("before"), simulate_run("after", "loader_stall_us=3000")
    for command in (["report", after], ["diff", before, after]):
        page = open_page(*command)
        page.execute_script("document.querySelectorAll('a').forEach((link) => link.remove())")
        shown = one(page, "main").text.split()
        lines = runlens(*command).stdout.splitlines()[2:]
        words = [word.rstrip(":") for line in lines for word in line.split()]
        figures = [word for word in words if any(map(str.isdigit, word)) and "…" not in word]
        assert len(figures) > 20
        assert set(figures) - {word.rstrip(":") for word in shown} <= {"traces/rank-0.json.gz"}


def test_any_answer_can_be_a_page(browser, runlens, sample, tmp_path):
    for command, title in ("trace", "Devices"), ("predict", "Limits"), ("advise", "Also checked"):
        page = tmp_path / f"{command}.html"
        page.write_text(runlens(command, sample / "traces", "--format=html").stdout)
        browser.get(page.as_uri())
        assert title in texts(browser, "h2")
    assert browser.get_log("browser") == []


@pytest.mark.parametrize(
    "name",
    ["gloo_job", "description_schema_1.json", "record_schema_1.json", "record_schema_2.json"],
)
def test_any_part_may_be_missing(open_page, name):
    assert "Files" in texts(open_page("report", FIXTURES / name), "h2")


def test_both_colour_schemes_have_contrast(open_page, simulate_run):
    page = open_page("report", simulate_run("run"))
    lightness = {}
    for scheme in ("dark", "light"):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        colours = [
            one(page, "body").value_of_css_property(key) for key in ("color", "background-color")
        ]
        ink, paper = (int(colour.split(",")[1]) for colour in colours)
        lightness[scheme] = paper - ink
    assert lightness["dark"] < -180
    assert lightness["light"] > 180


def test_memory_and_a_hang_in_a_report(open_page, tmp_path):
    Training(Device(700 * MIB)).build().run(3).save(tmp_path / "run/snapshot.pickle")
    job = Job()
    job.plant("host_stalls", 3, random.Random(0))
    job.run().save(tmp_path / "run/dumps")
    page = open_page("report", tmp_path / "run")
    assert "Out of memory" in texts(page, ".remark.problem")[0]
    assert "activations: " in tip_over(page, "#memory svg")
    assert "model.py:8" in one(page, "#memory").text
    assert "all_reduce" in one(page, "#who-waits-for-whom").text


def test_a_trend_has_a_chart_for_each_figure(open_page, simulate_run, tmp_path):
    for night in range(7):
        simulate_run(f"runs/night{night}", f"seed={night}")
    page = open_page("trend", tmp_path / "runs")
    assert texts(page, "figure .name") == ["step_time", "grad_norm", "loss", "lr"]
    assert tip_over(page, "figure svg").startswith("night3: ")
