import io
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.acting import acted
from support.recordings import write_track

from ispace.files.tracks import TrackRow, TrackWriter, read_track
from ispace.sim.performance import Cue
from ispace_hand.errors import InputError


def contents(path):
    return [(row.t, np.array(row.skeleton).tolist(), row.label) for row in read_track(path)]


@pytest.fixture
def clean(tmp_path):
    return write_track(tmp_path / "clean.csv", acted([Cue("fist", 0), Cue(None, 0)], 10), "fist")


def rewritten(clean, change):
    path = clean.with_name("changed.csv")
    path.write_text(change(clean.read_text()), newline="")
    return path


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", ", "),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "My recording;;\n\n" + text.replace("\n", "\n,,,\n\n"),
        lambda text: "sep=;\n" + text.replace(",", ";"),
        lambda text: text.upper(),
        lambda text: text.replace(",1\n", ",1.0\n"),
        lambda text: text.replace("_", " "),
        lambda text: re.sub(r"([^,\n]+)", r'"\1"', text),
        lambda text: "\n".join(",".join(line.split(",")[::-1]) for line in text.splitlines()),
    ],
)
def test_a_track_reads_the_same_however_it_was_saved(clean, change):
    assert contents(rewritten(clean, change)) == contents(clean)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text.replace("0.1000,", "soon,"), "row 3, column t: 'soon' is not a number"),
        (lambda text: text.replace("0.1000,", "#DIV/0!,"), "row 3, column t: '#DIV/0!'"),
        (lambda text: text.replace("0.1000,", "inf,"), "row 3, column t: 'inf'"),
        (lambda text: re.sub(r"0\.1000,[^,]*", "0.1,", text), "row 3, column wrist_x is empty"),
        (lambda text: text.replace("0.1000,", '"0,1",'), "row 3, column t: .* mixes decimal"),
        (lambda text: text.replace(".", ","), "row 2 has more cells than the header"),
        (lambda text: text.replace("ring_tip_z", "other"), "ring_tip_z is missing"),
        (lambda text: text.replace("person", "T"), "two columns are named t"),
        (lambda text: re.sub(r"(\.\d{5})", r"\1e3", text), "in metres"),
        (lambda text: text.replace(",1\n", ",2\n"), "format version 2"),
        (lambda text: text.partition("\n")[2], "Add the header"),
        (lambda text: "x" * 200_000, "not a table"),
    ],
)
def test_a_mistake_is_named_by_row_and_column(clean, change, cause):
    with pytest.raises(InputError, match=f"changed.csv: .*{cause}"):
        contents(rewritten(clean, change))


@given(st.text("=+-@'\",;a1(# ", min_size=1, max_size=12).map(str.strip))
def test_a_label_stays_text(tmp_path_factory, label):
    file = io.StringIO()
    TrackWriter(file).write(TrackRow(0, None, label, label))
    assert not re.search(r',{48}"?[-=+@]', file.getvalue())
    path = tmp_path_factory.getbasetemp() / "label.csv"
    path.write_text(file.getvalue())
    (row,) = read_track(path)
    assert (row.label, row.person) == (label, label)
