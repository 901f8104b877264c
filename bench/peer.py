"""Runs MediaPipe Hands 0.10.21 on a clip, in an environment of its own."""

import os
import subprocess
import sys
import tempfile

import numpy as np

from bench import ROOT

_ENVIRONMENT = ROOT / "bench" / ".peer"


def run_peer(clip, hands=1):
    """CPU seconds over all threads, and the first hand's pixels (frames, views, 21, 2)."""
    python = _ENVIRONMENT / "bin" / "python"
    clean = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}
    if not (_ENVIRONMENT / "ready").exists():
        uv = ROOT / ".tools" / "bin" / "uv"
        subprocess.run(
            [uv, "venv", "-q", "--clear", "-p", sys.executable, _ENVIRONMENT], check=True
        )
        subprocess.run(
            [uv, "pip", "install", "--no-config", "-q", "-p", python, "mediapipe==0.10.21"],
            check=True,
        )
        (_ENVIRONMENT / "ready").touch()
    with tempfile.TemporaryDirectory() as folder:
        np.save(f"{folder}/clip.npy", np.array([frame.images for frame in clip]))
        rig = {}
        for view, camera in enumerate(clip[0].rig.cameras):
            pose = np.column_stack([camera.rotation, camera.translation])
            rig |= {f"k{view}": camera.matrix, f"d{view}": camera.distortion, f"p{view}": pose}
        np.savez(f"{folder}/rig.npz", **rig)
        command = [python, ROOT / "bench" / "mediapipe_side.py", folder, str(hands)]
        done = subprocess.run(command, env=clean, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(done.stderr)
        with np.load(f"{folder}/result.npz") as result:
            return float(result["seconds"]), result["pixels"]
