"""Runs MediaPipe Hands 0.10.21, in an environment of its own."""

import hashlib
import os
import subprocess
import sys
import tempfile

import numpy as np
from platformdirs import user_cache_path

from bench import ROOT

_ENVIRONMENT = ROOT / "bench" / ".peer"
_PYTHON = _ENVIRONMENT / "bin" / "python"
_ANSWERS = user_cache_path("ispace") / "peer"


def run_peer(clip, hands=1):
    """CPU seconds over all threads, and the first hand's pixels (frames, views, 21, 2)."""
    with tempfile.TemporaryDirectory() as folder:
        np.save(f"{folder}/clip.npy", np.array([frame.images for frame in clip]))
        rig = {}
        for view, camera in enumerate(clip[0].rig.cameras):
            pose = np.column_stack([camera.rotation, camera.translation])
            rig |= {f"k{view}": camera.matrix, f"d{view}": camera.distortion, f"p{view}": pose}
        np.savez(f"{folder}/rig.npz", **rig)
        _run("clip", folder, str(hands))
        with np.load(f"{folder}/result.npz") as result:
            return float(result["seconds"]), result["pixels"]


def peer_hands(video):
    """The pixels (hands, 21, 2) of up to two hands in each frame. The answer is cached."""
    answer = _ANSWERS / f"{hashlib.sha256(video.read_bytes()).hexdigest()}.npy"
    if not answer.exists():
        _ANSWERS.mkdir(parents=True, exist_ok=True)
        draft = answer.with_suffix(f".{os.getpid()}.npy")
        _run("video", video, draft)
        draft.replace(answer)
    return [hands[np.isfinite(hands[:, 0, 0])] for hands in np.load(answer)]


def _run(*arguments):
    if not (_ENVIRONMENT / "ready").exists():
        _install()
    clean = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}
    command = [_PYTHON, ROOT / "bench" / "mediapipe_side.py", *arguments]
    done = subprocess.run(command, env=clean, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)


def _install():
    uv = ROOT / ".tools" / "bin" / "uv"
    subprocess.run([uv, "venv", "-q", "--clear", "-p", sys.executable, _ENVIRONMENT], check=True)
    subprocess.run(
        [uv, "pip", "install", "--no-config", "-q", "-p", _PYTHON, "mediapipe==0.10.21"], check=True
    )
    (_ENVIRONMENT / "ready").touch()
