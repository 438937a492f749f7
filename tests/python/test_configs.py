"""A config holds what is assigned to it, and saves itself with only that changed."""

import copy
import math
import pickle

import pytest
import runlens

TEXT = """\
commit: 1234e56  # a hash
optim:
  lr: &lr 1e-4  # rate
  warmup: 10
peak: *lr
layers:
  - dim: 1  # first
  - dim: 2  # second
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.yaml").write_text(TEXT)
    return tmp_path / "a.yaml"


def test_an_assignment_holds_and_is_saved(file):
    config = runlens.load_config(file)
    optim = config.optim
    config.optim.lr = 2
    del config["optim"]["warmup"]
    assert (config.optim.lr, config.peak, optim.to_dict()) == (2, 2, {"lr": 2})
    config.save()
    assert file.read_text() == TEXT.replace("1e-4", "2").replace("  warmup: 10\n", "")


def test_a_change_to_a_list_holds(file):
    config = runlens.load_config(file)
    second = config.layers[1]
    assert config.layers.pop(0) == {"dim": 1}
    second.dim = 3
    config.layers += [{"dim": 4}]
    config.save()
    assert file.read_text().endswith("layers:\n  - dim: 3  # second\n  - dim: 4\n")
    config.layers.sort(key=lambda layer: -layer.dim)
    second.dim = 5
    assert config.to_dict()["layers"] == [{"dim": 4}, {"dim": 5}]


def test_a_part_that_was_replaced_is_on_its_own(file):
    config = runlens.load_config(file)
    optim = config.optim
    config.optim, config.layers = config.layers, config.optim
    optim.warmup = 0
    assert (config.layers.warmup, config.optim[0].dim, optim.warmup) == (10, 1, 0)


@pytest.mark.parametrize("suffix", ["yaml", "json"])
def test_any_value_reads_back(tmp_path, suffix):
    values = {'a."b': ["no", "1", ' \\n"\n', None, True, 1e-7, -math.inf, 2**70 + 1], "": {}}
    (file := tmp_path / f"a.{suffix}").write_text("{}")
    config = runlens.load_config(file)
    config.update(values)
    with pytest.raises(TypeError):
        config.odd = {1, 2}
    with pytest.warns(runlens.DiagnosticWarning):
        config.save()
        assert runlens.load_config(file).to_dict() == config.to_dict() == values


def test_a_copy_keeps_the_text_and_changes_alone(file):
    config = runlens.load_config(file)
    for other in copy.deepcopy(config), pickle.loads(pickle.dumps(config)):
        other.optim.warmup = 20
        other.save()
        assert (file.read_text(), config.optim.warmup) == (TEXT.replace("10", "20"), 10)


def test_saving_loses_nothing_of_the_input(file, tmp_path):
    config = runlens.load_config(file)
    for save in config.optim.save, runlens.load_config(file, resolve=True).save:
        with pytest.raises(runlens.ArgumentError, match="another path"):
            save()
    config.optim.warmup = None
    with pytest.raises(runlens.Error, match="TOML cannot hold null"):
        config.save(tmp_path / "a.toml")
    assert file.read_text() == TEXT
    config.optim.save(tmp_path / "optim.json")
    assert (tmp_path / "optim.json").read_text() == '{\n  "lr": 1e-4,\n  "warmup": null\n}\n'


def test_a_key_named_save_is_a_key(file):
    config = runlens.load_config(file)
    config.save = "checkpoints"
    runlens.Config.save(config)
    assert runlens.load_config(file).save == "checkpoints"
