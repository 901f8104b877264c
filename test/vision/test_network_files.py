import shutil
import subprocess
import sys

import pytest
from support.cli import ispace, refusal

from ispace_vision.learned.network_files import network_folder

WATCHED_RUN = """
import atexit, sys
attempts = []
sys.addaudithook(lambda event, _: event.startswith(("socket.", "urllib.", "subprocess.", "os.fork"))
                 and attempts.append(event))
loaded = lambda: [name for name, module in sys.modules.items() if module]
atexit.register(lambda: print(attempts, [n for n in loaded() if "telem" in n or "mediap" in n]))
from ispace.cli import main
main()
"""


def test_a_run_opens_no_connection_and_loads_no_telemetry(data):
    network_folder()
    photo = next((data / "photos/digits/point").glob("*.jpg"))
    command = [sys.executable, "-c", WATCHED_RUN, "identify", photo]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert output.splitlines()[-1] == "[] []"


@pytest.fixture
def offline(tmp_path, monkeypatch):
    folder = shutil.copytree(network_folder(), tmp_path / "models")
    monkeypatch.setenv("ISPACE_MODELS", str(folder))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    return folder


def test_a_named_folder_needs_no_index(offline):
    assert ispace("fetch-models").stdout.strip() == str(offline)


def test_a_damaged_network_is_refused(offline):
    (offline / "palm_detection_full.tflite").write_bytes(b"short")
    assert "palm_detection_full.tflite is missing or damaged" in refusal("fetch-models")


def test_a_folder_with_only_the_hand_networks_says_what_it_lacks(offline):
    for path in offline.glob("pose_*"):
        path.unlink()
    message = refusal("fetch-models")
    assert "lacks pose_detection.tflite and pose_landmark_full.tflite" in message
    assert f"ispace fetch-models {offline}" in message


def test_a_failed_fetch_says_how_to_work_offline(offline, tmp_path):
    assert "ISPACE_MODELS" in ispace("fetch-models", tmp_path / "new", code=2).stderr
