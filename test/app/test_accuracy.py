from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from support.cli import ispace


@pytest.mark.slow
def test_real_photos_of_strangers_are_named_and_other_postures_rejected(data):
    right = defaultdict(list)
    for line in ispace("identify", data / "photos").stdout.splitlines():
        path, posture, _ = line.split("\t")
        *_, source, shown, _ = Path(path).parts
        right["none" if shown == "none" else source].append(posture == shown)
    shares = {name: np.mean(hits) for name, hits in right.items()}
    targets = {"hagrid": 0.96, "digits": 0.98, "rooms": 0.92, "none": 0.98}
    assert all(shares[name] >= target for name, target in targets.items()), shares
