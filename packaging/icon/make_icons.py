#!/usr/bin/python3
"""Draws animac.svg, and makes animac.png, animac.ico and animac.icns of it with rsvg-convert."""

import cmath
import struct
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
RING_SPACING = 6

# From back to front: a bone's two ends, each with its radius, on a page of 256. The limbs are thick
# enough to show at 16 pixels, where the rings merge.
BONES = [
    (174 + 160j, 9.5, 206 + 194j, 5.5), (133 + 149j, 13, 174 + 160j, 9.5),
    (111 + 188j, 9.5, 90 + 224j, 5.5), (119 + 149j, 13, 111 + 188j, 9.5),
    (174 + 74j, 8.5, 188 + 36j, 5.5), (139 + 93j, 10, 174 + 74j, 8.5),
    (76 + 109j, 8.5, 40 + 91j, 5.5), (110 + 93j, 10, 76 + 109j, 8.5),
    (125 + 123j, 13, 126 + 144j, 17), (124 + 98j, 20, 125 + 123j, 13),
    (119 + 46j, 16, 121 + 56j, 13),
]


def at(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}"


def outline(start: complex, r0: float, end: complex, r1: float) -> str:
    along = (end - start) / abs(end - start)
    turn = cmath.exp(1j * cmath.acos((r0 - r1) / abs(end - start)))
    left, right = along * turn, along / turn
    return (f"M{at(start + r0 * left)}A{r0} {r0} 0 {int(r0 > r1)} 1 {at(start + r0 * right)}"
            f"L{at(end + r1 * right)}A{r1} {r1} 0 {int(r1 > r0)} 1 {at(end + r1 * left)}Z")


def rings(start: complex, r0: float, end: complex, r1: float) -> str:
    """The near half of each, between one round end and the other."""
    length = abs(end - start)
    along = (end - start) / length
    path = ""
    for distance in range(4 - round(r0), round(length + r1) - 3, RING_SPACING):
        inside = min(max(distance, 0), length)
        radius = ((r0 + (r1 - r0) * inside / length) ** 2 - (distance - inside) ** 2) ** 0.5
        middle, side = start + along * distance, along * 1j * radius
        path += f"M{at(middle - side)}Q{at(middle + along * radius / 2)} {at(middle + side)}"
    return path


# Some desktops draw no filters, so the glow is wide, faint strokes.
def drawing() -> str:
    figure = "".join(outline(*bone) for bone in BONES)
    glow = [f'<path d="{figure}" stroke-width="{width}" opacity="{0.3 / width ** 0.7:.3f}"/>'
            for width in (24, 18, 13, 9, 5)]
    bones = [f'<path d="{outline(*bone)}" fill="#0e8343"/><path d="{rings(*bone)}" fill="none" stroke="#6bfaa5"/>'
             f'<path d="{outline(*bone)}" fill="none"/>' for bone in BONES]
    graticule = "".join(f"M{place} 13V243M13 {place}H243" for place in range(48, 209, 40))
    return "\n".join([
        '<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256" viewBox="0 0 256 256">',
        '<radialGradient id="glass" r="0.7"><stop offset="0" stop-color="#092616"/>'
        '<stop offset="1" stop-color="#020805"/></radialGradient>',
        '<rect x="4" y="4" width="248" height="248" rx="56" fill="#434c52"/>',
        '<rect x="10" y="10" width="236" height="236" rx="50" fill="url(#glass)"/>',
        f'<path d="{graticule}" stroke="#5ce28f" opacity="0.13"/>',
        '<g fill="none" stroke="#3df28a" stroke-linejoin="round">', *glow, "</g>",
        '<g stroke="#a6ffc8" stroke-width="2.2">', *bones, "</g>", "</svg>\n"])


def png(size: int, filled: float = 1) -> bytes:
    margin = round(size * (1 - filled) / 2)
    return subprocess.check_output([
        "rsvg-convert", f"--page-width={size}", f"--page-height={size}", f"--left={margin}",
        f"--top={margin}", f"--width={size - 2 * margin}", f"--height={size - 2 * margin}", HERE / "animac.svg"])


def ico() -> bytes:
    pictures = {size: png(size) for size in (16, 24, 32, 48, 64, 256)}
    header = struct.pack("<3H", 0, 1, len(pictures))
    offset = len(header) + 16 * len(pictures)
    for size, picture in pictures.items():
        header += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(picture), offset)
        offset += len(picture)
    return header + b"".join(pictures.values())


# A Mac's icons fill four fifths of their square.
def icns() -> bytes:
    def chunk(kind: bytes, content: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(content)) + content

    sizes = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512}
    return chunk(b"icns", b"".join(chunk(kind, png(size, 0.83)) for kind, size in sizes.items()))


if __name__ == "__main__":
    (HERE / "animac.svg").write_text(drawing(), encoding="utf-8")
    (HERE / "animac.png").write_bytes(png(256))
    (HERE / "animac.ico").write_bytes(ico())
    (HERE / "animac.icns").write_bytes(icns())
