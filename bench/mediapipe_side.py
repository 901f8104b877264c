"""The peer: MediaPipe Hands on each view, plus triangulation. It runs in its own environment."""

import sys
import time

import cv2
import mediapipe
import numpy as np


def main(folder, hands):
    clip, rig = np.load(f"{folder}/clip.npy"), np.load(f"{folder}/rig.npz")
    frames, views, height, width, _ = clip.shape
    finders = [
        mediapipe.solutions.hands.Hands(max_num_hands=int(hands), model_complexity=1)
        for _ in range(views)
    ]
    for finder in finders:  # start-up is left out
        finder.process(np.zeros((height, width, 3), np.uint8))
    pixels = np.full((frames, views, 21, 2), np.nan)

    start = time.process_time()
    for index, images in enumerate(clip):
        found = []
        for view, (finder, image) in enumerate(zip(finders, images, strict=True)):
            result = finder.process(cv2.cvtColor(image, cv2.COLOR_BGR2RGB))
            marks = result.multi_hand_landmarks or []
            found.append(
                [np.array([(p.x * width, p.y * height) for p in m.landmark]) for m in marks]
            )
            if marks:
                pixels[index, view] = found[-1][0]
        for pair in zip(*found, strict=False) if views == 2 else ():
            rays = [
                cv2.undistortPoints(points[:, None], rig[f"k{view}"], rig[f"d{view}"])[:, 0].T
                for view, points in enumerate(pair)
            ]
            cv2.triangulatePoints(rig["p0"], rig["p1"], *rays)
    seconds = time.process_time() - start
    np.savez(f"{folder}/result.npz", seconds=seconds, pixels=pixels)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    main(*sys.argv[1:])
