import io
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image

from bench.forms import COLOUR_ENCODINGS, GREY_ENCODINGS, encoded
from ispace_hand.errors import InputError
from ispace_vision.input.decoding import decode_depth_message, decode_file, decode_message

COLOURS = np.random.default_rng(0).integers(30, 225, (3, 4, 3), np.uint8)
PICTURE = cv2.resize(COLOURS, (128, 96))


def saved(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


@pytest.mark.parametrize("padding", [0, 6])
@pytest.mark.parametrize("encoding", [*COLOUR_ENCODINGS, *GREY_ENCODINGS, "jpeg", "png"])
def test_every_encoding_gives_the_picture(encoding, padding):
    expected = PICTURE
    if encoding in GREY_ENCODINGS:
        expected = cv2.cvtColor(PICTURE, cv2.COLOR_BGR2GRAY)[..., None].repeat(3, axis=2)
    assert cv2.absdiff(decode_message(encoded(PICTURE, encoding, padding)), expected).mean() < 2


@pytest.mark.parametrize("encoding", ["bgr8", "rgb8", "bgra8", "mono8", "bayer_rggb8"])
def test_agrees_with_cv_bridge(encoding):
    bridge = pytest.importorskip("cv_bridge").CvBridge()
    from sensor_msgs.msg import Image as ImageMessage

    fields = vars(encoded(PICTURE, encoding))
    message = ImageMessage(**fields | {"data": fields["data"].tobytes()})
    assert np.array_equal(decode_message(message), bridge.imgmsg_to_cv2(message, "bgr8"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"width": 100_000, "height": 100_000}, "each side must be 16 to 8192"),
        ({"width": 0}, "each side must be"),
        ({"data": np.zeros(10, np.uint8)}, "cannot have 10 bytes"),
        ({"encoding": "16UC1"}, "not its depth"),
        ({"encoding": "h264"}, "'h264'"),
    ],
)
def test_an_unusable_image_is_named(change, cause):
    message = encoded(PICTURE, "bgr8")
    vars(message).update(change)
    with pytest.raises(InputError, match=cause):
        decode_message(message)


def test_a_huge_photo_is_refused_from_its_header():
    header = saved(Image.new("1", (9000, 9000)), "PNG")[:200]
    with pytest.raises(InputError, match="8192"):
        decode_file(header)


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_a_photo_is_turned_as_its_exif_says(mode):
    exif = Image.Exif()
    exif[0x0112] = 6  # shown turned a quarter clockwise
    lying = Image.fromarray(np.rot90(PICTURE[..., ::-1])).convert(mode)
    data = saved(lying, "JPEG" if mode == "RGB" else "PNG", exif=exif)
    assert cv2.absdiff(decode_file(data), PICTURE).mean() < 3


def test_what_is_transparent_becomes_white():
    alpha = np.full(PICTURE.shape[:2], 255, np.uint8)
    alpha[:, :64] = 0
    image = decode_file(cv2.imencode(".png", np.dstack([PICTURE, alpha]))[1].tobytes())
    assert (image[:, :64] == 255).all()
    assert np.array_equal(image[:, 64:], PICTURE[:, 64:])


@pytest.mark.parametrize("data", [b"", b"text", cv2.imencode(".png", PICTURE)[1].tobytes()[:300]])
def test_a_broken_photo_is_refused(data):
    with pytest.raises(InputError, match="picture"):
        decode_file(data)


@pytest.mark.parametrize(
    ("encoding", "values"),
    [
        ("16UC1", np.array([0, 0, 0, 1234], "<u2")),
        ("16UC1", np.array([0, 0, 0, 1234], ">u2")),
        ("32FC1", np.array([np.nan, np.inf, 70, 1.234], "<f4")),
    ],
)
def test_depth_becomes_millimetres_with_zero_for_unknown(encoding, values):
    data = np.tile(values, (16, 5)).astype(values.dtype).tobytes()  # each row has 4 of padding
    sizes = {"width": 16, "height": 16, "step": 20 * values.itemsize}
    is_big = values.dtype.byteorder == ">"
    depth = decode_depth_message(
        SimpleNamespace(**sizes, encoding=encoding, is_bigendian=is_big, data=data)
    )
    assert depth.dtype == np.uint16
    assert np.array_equal(depth, np.tile([0, 0, 0, 1234], (16, 4)))
