import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from ispace import prepare_process
from ispace.graph.runner import isolate

prepare_process()
isolate()
_EMPTY_CONFIG = tempfile.TemporaryDirectory()
os.environ["XDG_CONFIG_HOME"] = _EMPTY_CONFIG.name  # the user's own profile stays out of it
os.environ["XDG_STATE_HOME"] = _EMPTY_CONFIG.name + "/state"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes the tests of nodes, which mostly wait, and the other the rest."""
    for item in items:
        item.add_marker(
            pytest.mark.xdist_group("nodes" if item.path.parent.name == "nodes" else "rest")
        )


def pytest_runtest_setup(item):
    """Nodes run in real time, so the worker that only computes gives way to them."""
    if "PYTEST_XDIST_WORKER" in os.environ and item.path.parent.name != "nodes":
        os.nice(max(15 - os.nice(0), 0))


@pytest.fixture(scope="session")
def data():
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("ISPACE_DATA", default)).resolve()
    if not folder.is_dir():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"the real recordings are not in {folder}; set ISPACE_DATA")
    return folder


@pytest.fixture(scope="session")
def desk(data):
    """The arguments of `replay` for the real stereo clip."""
    folder = data / "stereo_desk"
    return [folder / "left.mp4", folder / "right.mp4", "--calibration", folder / "calibration"]


@pytest.fixture(scope="session")
def short_desk(data, tmp_path_factory):
    """A bag of two seconds of that clip, in which the hand shows three postures."""
    from support.recordings import desk_frames, write_bag

    path = tmp_path_factory.mktemp("desk") / "bag"
    write_bag(path, desk_frames(data, 200, 260))
    return path


@pytest.fixture
def pipeline():
    from ispace.pipeline import Pipeline
    from ispace.profile import Profile

    return Pipeline(Profile())
