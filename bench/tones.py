"""How well pictures, shading and fades show with no Z, beside the limits that they must keep.

docs/performance.md defines the figures.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
from PIL import Image  # type: ignore[import]
from scipy import ndimage  # type: ignore[import]
from scipy.signal import resample_poly  # type: ignore[import]

import program
from figure import Array

PIXELS = 400
ACROSS = 1.6  # a picture's longer side, on a screen 2 wide
FINE, COARSE = 0.015 * PIXELS / 2, 0.06 * PIXELS / 2
RIM = 12  # pixels
OVERSAMPLING = 32
GLASS = 0.99  # the resting track lies beyond this

PICTURE_LIMITS = {192000: (0.97, 7), 48000: (0.95, 9)}  # the least detail, and the most black
LEAST_LIKENESS = {"face": 0.92, "title": 0.92, "serpent": 0.9}
FADE_LEVELS = [0.9, 0.75, 0.5, 0.25, 0.1, 0.05, 0.02]
MOST_FADE_ERROR = 2  # percent of full light


def light_of(samples: Array, rate: int, start_s: float, end_s: float) -> Array:
    """The share of the time that the beam spends on each pixel, after a card's filter."""
    trace = resample_poly(samples, OVERSAMPLING, 1, axis=0, window=("kaiser", 8.0))
    trace = trace[round(start_s * rate) * OVERSAMPLING : round(end_s * rate) * OVERSAMPLING]
    weights = np.clip(trace[:, 2], 0, 1) if trace.shape[1] == 3 else np.ones(len(trace))
    shown = np.abs(trace[:, :2]).max(axis=1) < GLASS
    row, column = ((trace[shown, axis] + 1) * PIXELS / 2 for axis in (1, 0))
    pixel = row.astype(int) * PIXELS + column.astype(int)
    return np.asarray(np.bincount(pixel, weights[shown], PIXELS**2).reshape(PIXELS, PIXELS) / len(trace))


def features(image: Array, power: float = 1) -> Array:
    fine = ndimage.gaussian_filter(image, FINE) ** power
    return np.asarray(fine - ndimage.gaussian_filter(fine, COARSE))[RIM:-RIM, RIM:-RIM].ravel()


def likeness(wanted: Array, seen: Array, power: float = 1) -> float:
    return float(np.corrcoef(features(wanted), features(seen, power))[0, 1])


def grey_of(picture: Path) -> Array:
    """The picture over black, at its size on the screen, with row 0 at the bottom."""
    image = Image.open(picture).convert("RGBA")
    grey = Image.alpha_composite(Image.new("RGBA", image.size, "black"), image).convert("L")
    scale = ACROSS / 2 * PIXELS / max(grey.size)
    size = [2 * round(side * scale / 2) for side in grey.size]
    return np.asarray(grey.resize(size, Image.LANCZOS), float)[::-1] / 255


def picture_light(picture: Path, height: float, rate: int) -> Array:
    bone = {"name": "picture", "raster": str(picture.resolve()), "length": height, "y": -height / 2}
    samples = program.render({"clock": {"refresh": 24}, "bone": [bone]}, rate, "x,y", 0.2)
    return light_of(samples, rate, 1 / 12, 1 / 6)


def judge_picture(grey: Array, light: Array) -> tuple[float, float]:
    """Detail, and black in percent."""
    top, left = ((PIXELS - side) // 2 for side in grey.shape)
    light = light[top : top + grey.shape[0], left : left + grey.shape[1]]
    # Light may follow the grey itself or what a display makes of it.
    detail = max(likeness(grey, light, power) for power in (1, 1 / 2.2))
    wanted, seen = (ndimage.gaussian_filter(image, FINE)[RIM:-RIM, RIM:-RIM] for image in (grey, light))
    dark, bright = seen[wanted < 0.1], seen[wanted >= np.percentile(wanted, 90)]
    return detail, 100 * dark.mean() / bright.mean() if dark.size else 0.0


def render(rig: str, rate: int, channels: str, *settings: str, seconds: float = 0.2) -> Array:
    flags = [f"--rate={rate}", f"--channels={channels}", f"--seconds={seconds}"]
    flags += [f"--set={setting}" for setting in settings]
    path = program.ROOT / "rigs" / f"{rig}.toml"
    raw = subprocess.check_output([program.ANIMAC, "render", str(path), "-o", "-", *flags])
    return np.frombuffer(raw, np.float32).astype(float).reshape(-1, channels.count(",") + 1)


def rig_light(rig: str, rate: int, channels: str) -> Array:
    """Of two whole frames, at the rig's own refresh."""
    text = (program.ROOT / "rigs" / f"{rig}.toml").read_text(encoding="utf-8")
    frame_s = 1 / tomllib.loads(text)["clock"]["refresh"]
    return light_of(render(rig, rate, channels), rate, 2 * frame_s, 4 * frame_s)


def loudness_db(samples: Array, rate: int) -> float:
    """Of X and Y together, A-weighted by IEC 61672."""
    window = np.hanning(len(samples))
    power = (np.abs(np.fft.rfft(samples * window[:, None], axis=0)) ** 2).sum(axis=1)
    f2 = np.fft.rfftfreq(len(samples), 1 / rate) ** 2
    poles = (f2 + 20.6**2) * np.sqrt((f2 + 107.7**2) * (f2 + 737.9**2)) * (f2 + 12194**2)
    gain = 1.2589 * 12194**2 * f2**2 / poles
    return float(10 * np.log10(2 * (gain**2 * power).sum() / len(samples) / (window**2).sum()))


def check_pictures(pictures: list[Path]) -> list[str]:
    faults = []
    for picture in pictures:
        grey = grey_of(picture)
        for rate, (least_detail, most_black) in PICTURE_LIMITS.items():
            detail, black = judge_picture(grey, picture_light(picture, 2 * len(grey) / PIXELS, rate))
            line = f"{picture.name:20} {rate // 1000:3} kHz  detail {detail:.3f}  black {black:.1f}%"
            print(line, flush=True)
            if not (detail >= least_detail and black <= most_black):
                faults.append(f"{line}, and the limits are {least_detail} and {most_black}%")
    return faults


def check_rigs() -> list[str]:
    faults = []
    for rig, least in LEAST_LIKENESS.items():
        figure = likeness(rig_light(rig, 192000, "x,y,z"), rig_light(rig, 48000, "x,y"))
        print(line := f"{rig:20}  48 kHz  likeness {figure:.3f}", flush=True)
        if not figure >= least:
            faults.append(f"{line}, and the limit is {least}")
    return faults


def check_fade(rig: str, rate: int) -> list[str]:
    def take(level: float) -> tuple[Array, float]:
        samples = render(rig, rate, "x,y", f"beam.brightness={level}", "clock.refresh=48")
        return light_of(samples, rate, 1 / 12, 1 / 6), loudness_db(samples[rate // 24 :], rate)

    full, loudness = take(1)
    print(f"{rig} fading at {rate // 1000} kHz, from {loudness:.1f} dB(A)")
    faults = []
    for level in FADE_LEVELS:
        light, loudness = take(level)
        percent = 100 * light.sum() / full.sum()
        shape = np.corrcoef(*(ndimage.gaussian_filter(i, COARSE).ravel() for i in (full, light)))[0, 1]
        print(f"  {level:4}  light {percent:4.1f}%  shape {shape:.2f}  {loudness:.1f} dB(A)", flush=True)
        if not abs(percent - 100 * level) <= MOST_FADE_ERROR:
            faults.append(f"{rig} at brightness {level} has {percent:.1f}% of its light")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", nargs="*", type=Path, help="measure these pictures alone")
    if pictures := parser.parse_args().pictures:
        faults = check_pictures(pictures)
    else:
        faults = check_pictures([program.ROOT / "rigs" / "art" / "title.png"]) + check_rigs()
        faults += check_fade("dancer", 48000) + check_fade("face", 48000)
    print("\n".join(faults) or "every figure is within its limit")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
