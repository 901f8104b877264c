"""The hands in the real photos."""

from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from bench import DATA
from bench.forms import received
from ispace.files.media import photos_in, read_photo
from ispace.training.datasets import Dataset
from ispace.vision import Vision

SETS = ("hagrid", "digits", "rooms")


@dataclass(frozen=True)
class Photos:
    hands: dict  # each photo's path, and its raised hand or None

    def half(self, which):
        """Every other photo of each folder, in the order of their names."""
        chosen = {
            p for folder in {p.parent for p in self.hands} for p in photos_in(folder)[which::2]
        }
        return Photos({path: hand for path, hand in self.hands.items() if path in chosen})

    def dataset(self, keep=bool, label=lambda path: path.parent.name):
        kept = {path: hand for path, hand in self.hands.items() if keep(path)}
        found = [path for path, hand in kept.items() if hand is not None]
        return Dataset(
            np.array([kept[path] for path in found]).reshape(-1, 16, 3),
            np.array([label(path) for path in found], str),
            np.array(found, str),
            tuple(label(path) for path, hand in kept.items() if hand is None),
        )


def photo_hands(finder="learned", grey=False, sets=SETS):
    vision, hands = Vision(finder), {}
    paths = [path for name in sets for path in photos_in(DATA / "photos" / name)]
    for path in tqdm(paths, disable=None, leave=False):
        image = read_photo(path)
        if grey:
            image = received(image, "mono8")
        hands[path] = vision.in_photo(image).raised_and_levelled()
    return Photos(hands)
