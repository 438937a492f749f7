"""A rank table of version 2.0 may leave out its rank ids, but only all of them."""

import json

import pytest


@pytest.fixture
def table(tmp_path):
    def write(*entries):
        path = tmp_path / "rootinfo.json"
        path.write_text(json.dumps({"version": "2.0", "rank_list": entries}))
        return path

    return write


def test_a_list_without_ids_is_numbered_by_order(runlens, table):
    path = table({"device_id": 4}, {"device_id": 3})
    result = json.loads(runlens("ranks", path, "--format", "json").stdout)
    assert [(row["rank_id"], row["device_id"]) for row in result["devices"]] == [(0, 4), (1, 3)]
    assert [found["code"] for found in result["diagnostics"]] == ["rank_assumed"]


def test_one_missing_id_is_a_fault(runlens, table):
    path = table({"device_id": 4}, {"device_id": 3, "rank_id": 0})
    assert 'rank_list[0]: the entry has no "rank_id"' in runlens("ranks", path, status=2).stderr
