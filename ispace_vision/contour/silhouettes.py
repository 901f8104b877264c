"""Cuts the patches of skin out of an image."""

from dataclasses import dataclass

import cv2
import numpy as np

from ispace_hand.points import Array
from ispace_vision.skin import SkinModel

_COARSE_SIDE, _FINE_SIDE = 128, 156  # pixels: of the whole image, and of one patch
_MOST = 3
_SMALLEST, _BESIDE_LARGEST = 30, 0.12  # coarse pixels; share of the largest patch's area


@dataclass(frozen=True, eq=False)
class Silhouette:
    """One patch, at a resolution of its own."""

    picture: Array  # BGR
    mask: Array
    outline: Array  # complex x + iy, running anticlockwise on the screen
    corner: complex  # of the patch, in the image
    scale: float  # image pixels per patch pixel

    def to_image(self, points: Array) -> Array:
        """Complex points of the patch as pixels (n, 2) of the image."""
        moved = (points + (0.5 + 0.5j)) * self.scale + (self.corner - 0.5 - 0.5j)
        return np.asarray(moved.view(float).reshape(-1, 2))


def silhouettes(image: Array, skin: SkinModel) -> list[Silhouette]:
    """The largest few patches, largest first. They are found coarsely, and then cut finely."""
    height, width = image.shape[:2]
    step = max(max(height, width) / _COARSE_SIDE, 1)
    coarse = cv2.resize(image, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_NEAREST)
    found, _ = cv2.findContours(skin.mask(coarse), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    areas = [cv2.contourArea(contour) for contour in found]
    patches = []
    for index in sorted(range(len(found)), key=lambda index: -areas[index])[:_MOST]:
        if areas[index] < max(_SMALLEST, _BESIDE_LARGEST * max(areas)):
            break
        x, y, across, down = cv2.boundingRect(found[index])
        margin = 2 + 0.12 * max(across, down)  # for fingertips that were too thin to show
        left, top = (max(round((edge - margin) * step), 0) for edge in (x, y))
        right, bottom = (round((edge + margin) * step) for edge in (x + across, y + down))
        if patch := _cut(image[top:bottom, left:right], complex(left, top), skin):
            patches.append(patch)
    return patches


def _cut(region: Array, corner: complex, skin: SkinModel) -> Silhouette | None:
    scale = max(region.shape[:2]) / _FINE_SIDE
    picture = cv2.resize(region, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_LINEAR)
    found, _ = cv2.findContours(skin.mask(picture), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    outline = max(found, key=cv2.contourArea, default=None)
    if outline is None or len(outline) < 60:
        return None
    mask = cv2.drawContours(np.zeros(picture.shape[:2], np.uint8), [outline], 0, 255, cv2.FILLED)
    return Silhouette(picture, mask, outline.astype(float).view(complex).ravel(), corner, scale)
