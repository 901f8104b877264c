"""Labelled hands: from track CSVs, recorded bags, and folders of photos per posture."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ispace.files.source_kinds import Kind, kind_of
from ispace.sources import SourceOptions, moments, moments_of_each
from ispace_hand.errors import InputError
from ispace_hand.points import Array
from ispace_hand.postures import UNKNOWN

MAX_HANDS = 2_000_000
_HELD_BACK = 0.25
_LABELLED = (Kind.TRACK, Kind.BAG)

_Sample = tuple[Array | None, str, str]  # the skeleton, its label, and whose or which recording


@dataclass(frozen=True, eq=False)
class Dataset:
    """Hands as a level camera would see them."""

    skeletons: Array  # (n, 16, 3)
    labels: Array  # (n,)
    groups: Array  # (n,): the person where known, and else the recording or photo
    missed: tuple[str, ...] = ()  # the labels of photos in which no hand was found

    def __len__(self) -> int:
        return len(self.labels)

    def where(self, chosen: Array) -> "Dataset":
        """The hands that a mask or indices pick."""
        return Dataset(self.skeletons[chosen], self.labels[chosen], self.groups[chosen])

    def split(self, seed: int = 0) -> tuple["Dataset", "Dataset"]:
        """Hands to learn from, and about a quarter held back.

        Neighbouring frames are nearly copies, so whole groups are held back. Only for a label
        that has too few groups is the end of its recording held back instead.
        """
        names, labels = np.unique(self.labels, return_inverse=True)
        groups = np.unique(self.groups, return_inverse=True)[1]
        counts = np.zeros((groups.max() + 1, len(names)), int)
        np.add.at(counts, (groups, labels), 1)
        totals, held, chosen = counts.sum(axis=0), np.zeros(len(names), int), []
        for group in np.random.default_rng(seed).permutation(len(counts)):
            its = counts[group] > 0
            if (held < _HELD_BACK * totals)[its].any() and (held + counts[group] < totals)[
                its
            ].all():
                held += counts[group]
                chosen.append(group)
        back = np.isin(groups, chosen)
        for label in np.flatnonzero(held == 0):
            rows = np.flatnonzero(labels == label)
            back[rows[max(round((1 - _HELD_BACK) * len(rows)), 1) :]] = True
        return self.where(~back), self.where(back)


def load_dataset(
    paths: Sequence[Path],
    options: SourceOptions,
    known: Collection[str] | None = None,
    tick: Callable[[], object] = bool,
) -> Dataset:
    """Every labelled hand in the paths. Labels must be `known` postures, if that is given."""
    hands: list[_Sample] = []
    missed = []
    for path in paths:
        before, spelled = len(hands), dict[str, str]()
        for skeleton, label, group in _samples(path, options):
            tick()
            if label not in spelled:
                spelled[label] = _posture_for(label, known, path)
            if skeleton is None:
                missed.append(spelled[label])
            else:
                hands.append((skeleton, spelled[label], group))
            if len(hands) > MAX_HANDS:
                raise InputError(f"there are over {MAX_HANDS} hands. Use fewer recordings.")
        if len(hands) == before:
            raise InputError(
                f"{path} holds no labelled hand. A dataset is a track CSV with a `label` column, "
                "a bag with ispace/label, or a folder with a folder of photos per posture."
            )
    skeletons, labels, groups = (np.array(column) for column in zip(*hands, strict=True))
    return Dataset(skeletons, labels, groups, tuple(missed))


def _posture_for(label: str, known: Collection[str] | None, path: Path) -> str:
    label = label.strip().lower()
    for spelling in (label, re.sub(r"[\s-]+", "_", label)):
        if known is None or spelling in known or spelling == UNKNOWN:
            return spelling
    raise InputError(
        f"{path}: the label {label!r} is not a posture. Correct it, teach it, or label those "
        f"hands {UNKNOWN}. `ispace postures` lists the postures."
    )


def _samples(path: Path, options: SourceOptions) -> Iterator[_Sample]:
    kind = kind_of(path)
    if kind is Kind.FOLDER:
        yield from _folder_samples(path, options)
    elif kind in _LABELLED or not path.exists():
        for moment in moments([path], options):
            if moment.label and (skeleton := moment.hands.raised_and_levelled()) is not None:
                yield skeleton, moment.label, moment.person.lower() or str(path)


def _folder_samples(folder: Path, options: SourceOptions) -> Iterator[_Sample]:
    entries = [entry for entry in sorted(folder.iterdir()) if not entry.name.startswith(".")]
    for entry in entries:
        if kind_of(entry) in _LABELLED and entry.suffix.lower() != ".txt":  # that is a note
            yield from _samples(entry, options)
    postures = [entry for entry in entries if kind_of(entry) is Kind.FOLDER]
    for moment in moments_of_each(postures, options):
        assert moment.photo
        label = moment.photo.relative_to(folder).parts[0]
        yield moment.hands.raised_and_levelled(), label, str(moment.photo)
