"""The peer: MediaPipe Hands on each view, plus triangulation. It runs in its own environment."""

import sys
import time

import cv2
import mediapipe
import numpy as np


def finder_of(hands):
    return mediapipe.solutions.hands.Hands(max_num_hands=hands, model_complexity=1)


def hands_in(finder, image):
    height, width, _ = image.shape
    marks = finder.process(cv2.cvtColor(image, cv2.COLOR_BGR2RGB)).multi_hand_landmarks or []
    return [np.array([(p.x * width, p.y * height) for p in hand.landmark]) for hand in marks]


def in_video(path, output):
    video, finder, frames = cv2.VideoCapture(path), finder_of(2), []
    while (image := video.read()[1]) is not None:
        frames.append(np.full((2, 21, 2), np.nan))
        for index, pixels in enumerate(hands_in(finder, image)[:2]):
            frames[-1][index] = pixels
    np.save(output, frames)


def in_clip(folder, hands):
    clip, rig = np.load(f"{folder}/clip.npy"), np.load(f"{folder}/rig.npz")
    frames, views, height, width, _ = clip.shape
    finders = [finder_of(int(hands)) for _ in range(views)]
    for finder in finders:  # start-up is left out
        finder.process(np.zeros((height, width, 3), np.uint8))
    pixels = np.full((frames, views, 21, 2), np.nan)

    start = time.process_time()
    for index, images in enumerate(clip):
        found = []
        for view, (finder, image) in enumerate(zip(finders, images, strict=True)):
            found.append(hands_in(finder, image))
            if found[-1]:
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
    {"clip": in_clip, "video": in_video}[sys.argv[1]](*sys.argv[2:])
