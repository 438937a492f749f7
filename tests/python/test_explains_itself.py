"""Help, columns, pickling, a trace that is read once, and the small commands."""

import inspect
import json
import pickle
import pydoc
import shutil
import warnings
from multiprocessing import get_context

import pytest
import runlens


@pytest.fixture
def run(simulate_run):
    return simulate_run("run", "ranks=4", "straggler=2", "slowdown=0.15", "loader_stall_us=2500")


def test_every_function_has_named_arguments_and_a_description():
    functions = [getattr(runlens, name) for name in runlens.__all__]
    for function in filter(inspect.isfunction, functions):
        kinds = {one.kind for one in inspect.signature(function).parameters.values()}
        assert inspect.Parameter.VAR_KEYWORD not in kinds and function.__doc__
    assert "step_marker: Steps are the ranges" in pydoc.render_doc(runlens.advise)


def test_the_defaults_that_help_shows_are_the_real_ones(run):
    bound = inspect.signature(runlens.summarize).bind(run)
    bound.apply_defaults()
    assert runlens.summarize(**bound.arguments) == runlens.summarize(run)


def test_every_result_and_field_is_described():
    for _, result in inspect.getmembers(runlens.results, inspect.isclass):
        if issubclass(result, runlens.Result):
            assert result.__doc__
            assert all(one.__doc__ for one in vars(result).values() if isinstance(one, property))
    assert "Unit: ns." in runlens.Prediction.gain_ns.__doc__
    assert "`hung`" in pydoc.render_doc(runlens.Hang)


def tables_of(run):
    summary = runlens.summarize(run)
    events = runlens.read_trace(run).device_events
    return [
        summary.ranks[0].kernels,
        summary.table("kernels"),
        summary.table("kernels")[1:],
        events,
    ]


def test_columns_and_frames(run):
    for table in tables_of(run):
        names = [row["name"] for row in table]
        assert table["name"] == table.to_polars()["name"].to_list() == names
        assert table.to_pandas()["name"].tolist() == names
        with pytest.raises(KeyError, match="did you mean 'name'"):
            table["nam"]


def test_tables_come_back_from_another_process(run):
    with get_context("spawn").Pool(1) as pool:
        pool_made = pool.apply(runlens.summarize, (run,))
    assert pool_made.table("kernels") == runlens.summarize(run).table("kernels")
    for table in tables_of(run):
        again = pickle.loads(pickle.dumps(table))
        assert again.to_polars().equals(table.to_polars())
        assert pickle.loads(pickle.dumps(list(table))) == list(again)


@pytest.mark.parametrize("reading", [{}, {"steps": [2, 3]}])
def test_a_loaded_trace_is_not_read_again(run, reading):
    def answers(job, **keywords):
        return [
            runlens.summarize(job, show="all,critical_path", **keywords),
            runlens.advise(job, **keywords),
            runlens.predict(job, "category:matmul=0.5", **keywords),
        ]

    expected, trace = answers(run, **reading), runlens.read_trace(run, **reading)
    shutil.rmtree(run)
    assert answers(trace) == expected
    with pytest.raises(runlens.ArgumentError, match="skip_python: give it to read_trace"):
        runlens.advise(trace, skip_python=True)


def test_describe(tool_json, tmp_path):
    output = tmp_path / "description.json"
    found = runlens.describe(
        "python train.py --hf-token abc", seed=0, frameworks={"torch": "2.4"}, output=output
    )
    assert (found.command, found.random_seed) == ("python train.py --hf-token REDACTED", 0)
    printed = tool_json("describe", "--seed=0", "--framework=torch=2.4")
    assert json.loads(output.read_text()) == printed | {"command": found.command}


def test_layout(tmp_path):
    path = tmp_path / "job.yaml"
    path.write_text("parallel_config: {data_parallel: 2, model_parallel: 4}  # kept\n")
    found = runlens.layout(path, {"dp": 4}, rank=5, output=tmp_path / "new.yaml")
    assert (found.dialect, found.world_size, found.rank.coordinates.dp) == ("mindformers", 16, 1)
    assert (tmp_path / "new.yaml").read_text() == path.read_text().replace("2", "4")
    with pytest.raises(runlens.Error):
        runlens.layout(path, world_size=7)


def test_our_own_files_give_no_warning(run):
    runlens.describe("python train.py", output=run / "description.json")
    report = runlens.report(run)
    report.save(run / "record.json")
    (run / "report.html").write_text(report.to_html())
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for command in runlens.summarize, runlens.advise, runlens.report, runlens.metrics:
            assert len(command(run).diagnostics) == 0
