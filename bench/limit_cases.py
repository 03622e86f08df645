"""Each limit of docs/reference.md, as a way to make a command that asks for N of it.

A case writes its files in the working folder, and gives animac's arguments.
"""

from __future__ import annotations

import struct
import subprocess
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import soundfile  # type: ignore[import]

import mesh_models
from program import ANIMAC

MB = 1 << 20
Command = list[str]


@dataclass
class Limit:
    name: str
    most: int
    ask: Callable[[int], Command]
    refusal: str  # a part of the message
    step: int = 1  # to the first that is past it
    is_reachable: bool = True  # or else reaching it would fill a disk
    is_found_late: bool = False  # only doing the work can show that it is passed
    only_warns: bool = False


def write(name: str, content: str | bytes) -> str:
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def each(count: int, pattern: str, between: str = "") -> str:
    """So many copies, with @ as the number of each from 1."""
    return between.join(pattern.replace("@", str(i + 1)) for i in range(count))


def filled(size: int, head: str, unit: str, tail: str = "") -> bytes:
    """Exactly so many bytes: as many units as fit, and then blanks."""
    body = unit.encode() * ((size - len(head) - len(tail)) // len(unit))
    return (head.encode() + body).ljust(size - len(tail)) + tail.encode()


# Rigs

FORMULA = '[[effect]]\nkind = "formula"\nx = '


def bones(count: int, more: str = "") -> str:
    return each(count, f'[[bone]]\nname = "b@"\nlength = 0.01\nr = 0.005\nphi = @\n{more}\n')


def render(*flags: str) -> Command:
    return ["render", *flags, "-o", "out.wav"]


def drawn(rig: str | bytes, *flags: str) -> Command:
    return render(write("rig.toml", rig), "--seconds=0.1", *flags)


def members(kind: str, most: int, lines: str, beside: str = bones(2)) -> Limit:
    def ask(count: int) -> Command:
        write("clip.bvh", bvh(1) + "0\n0\n")
        return drawn(beside + each(count, f"[[{kind}]]\n{lines}\n"))

    return Limit(f"[[{kind}]] tables", most, ask, f"at most {most}")


def nested_parts(depth: int) -> Command:
    for level in range(1, depth + 1):
        write(f"p{level}.toml", bones(1) + (f'[[use]]\nfile = "p{level + 1}.toml"' if level < depth else ""))
    return drawn('use = [{ file = "p1.toml" }]')


def part_files(count: int) -> Command:
    for i in range(count):
        write(f"p{i + 1}.toml", bones(1))
    return drawn(each(count, '[[use]]\nfile = "p@.toml"\n'))


def heavy_parts(size: int) -> Command:
    """Values take the most memory for their bytes, so each file has as many as it may."""
    part = each(240, f"[[bone]]\nname = 'b@'\nlength = 1\nprofile = [{'1,' * 1024}]\n")
    for i in range(16):
        write(f"p{i + 1}.toml", f"[[part]]\nname = 'p'\n{part}".ljust((size + i) // 16))
    return drawn(each(16, '[[use]]\nfile = "p@.toml"\npart = "p"\nname = "u@"\n'))


def many_values(count: int) -> Command:
    """A bone's three keys count, and so does each point."""
    rig = ""
    for bone in range(250):
        points = (count + bone) // 250 - 3
        rig += f'[[bone]]\nname = "b{bone}"\nlength = 0.01\nprofile = [{each(points, "1", ",")}]\n'
    return drawn(rig)


def deep_scene(words: int, values: str) -> Command:
    return drawn(ONE.replace("b1", each(words, "a", ".")) + "[[scene]]\nset = " + values)


def show(count: int) -> Command:
    return ["check", write("show.toml", each(count, '[[rig]]\nfile = "stick"\n'))]


def videos(count: int) -> Command:
    for i in range(count):
        write(f"v{i + 1}.y4m", b"YUV4MPEG2 W2 H2 F25:1 C444\n" + (b"FRAME\n" + b"\x80" * 12) * 2)
    return ["check", write("rig.toml", bones(count, 'raster = "v@.y4m"'))]


def pictures(count: int, side: int) -> Command:
    picture = png(side, side)
    for i in range(count):
        write(f"p{i + 1}.png", picture)
    return drawn(bones(count, 'paint = "p@.png"'))


def weighted(count: int) -> Command:
    write("a.obj", TRIANGLE)
    write("w.csv", "vertex,bone,weight\n" + each(count, "1,b@,1\n"))
    return drawn(bones(300) + '[[bone]]\nname = "a"\nlength = 1\nart = "a.obj"\nweights = "w.csv"')


SWAY = 'target = "camera.yaw"'
ONE = bones(1)

RIGS = [
    Limit("bytes of TOML", 8 * MB, lambda n: drawn(filled(n, ONE, "# a remark\n")), "8 MB"),
    Limit("depth of brackets", 16, lambda n: deep_scene(n - 2, "{ bone = " + "{ a = " * (n - 2) + "{ r = 1" + "}" * n), "16 deep"),
    Limit("dots in a key", 16, lambda n: deep_scene(n - 1, "{ bone" + ".a" * (n - 1) + ".r = 1 }"), "16 deep"),
    Limit("tables", 50_000, lambda n: drawn(ONE + each(n - 1, f"[[control]]\ncc = 1\n{SWAY}\n")), "50000"),
    Limit("values", 250_000, many_values, "250000"),
    Limit("bones", 4096, lambda n: drawn(bones(n)), "4096"),
    Limit("points in a profile", 1024, lambda n: drawn(bones(1, f"profile = [{each(n, '1', ',')}]")), "1024"),
    Limit("bytes in a name", 128, lambda n: drawn(ONE.replace("b1", "b" * n)), "128"),
    members("oscillator", 4096, SWAY),
    members("follower", 64, SWAY),
    members("modulator", 32, 'target = "bone.*.r"'),
    members("tone", 16, "grey = 0.5"),
    members("warp", 256, 'bone = "b@"', bones(257)),
    members("blend", 256, 'bone = "b1"\nprofile = [1, 2]\nweight = 0.1'),
    members("effect", 16, 'kind = "swirl"'),
    Limit("echoes", 2, lambda n: drawn(ONE + each(n, '[[effect]]\nkind = "echo"\n')), "at most 2"),
    Limit("bytes in a formula", 4096, lambda n: drawn(f"{ONE}{FORMULA}'{'y'.ljust(n)}'"), "4096"),
    Limit("cost of formulas", 1000, lambda n: drawn(f"{ONE}{FORMULA}'x{'+y' * n}'"), "over 1000"),
    members("clip", 64, 'file = "clip.bvh"'),
    members("reach", 64, 'bone = "b2"'),
    members("look", 64, 'bone = "b2"'),
    members("spring", 256, 'bone = "b2"'),
    members("flock", 16, 'bone = "b2"'),
    members("steer", 32, 'bone = "b1"\ngait = [{ speed = 1 }]'),
    Limit("warps on a bone", 16, lambda n: drawn(ONE + '[[warp]]\nbone = "b1"\n' * n), "16"),
    Limit("sprung things", 1024, lambda n: drawn(bones(n) + '[[spring]]\nbone = "b*"'), "1024"),
    Limit("birds", 512, lambda n: drawn(bones(n, 'from = "navel"') + '[[flock]]\nbone = "b*"'), "512"),
    Limit("gaits", 16, lambda n: drawn(ONE + '[[steer]]\nbone = "b1"\n' + each(n, "[[steer.gait]]\nspeed = @\n")), "16"),
    Limit("bones in a reach", 64, lambda n: drawn(bones(70) + f'[[reach]]\nbone = "b70"\nchain = {n}\nx = 9'), "64"),
    Limit("names in a list", 1024, lambda n: drawn(ONE + "[[flock]]\nbone = [" + '"b1",' * n + "]"), "1024"),
    Limit("links in a chain", 20, lambda n: drawn(f"[[chain]]\nlinks = [{'{ a = 0.1 },' * n}]"), "20"),
    Limit("parts", 256, lambda n: drawn(ONE + each(n, '[[part]]\nname = "p@"\n')), "256"),
    Limit("copies of a part", 512, lambda n: drawn(f'use = [{{ file = "{write("p.toml", ONE)}", count = {n} }}]'), "512"),
    Limit("depth of parts", 8, nested_parts, "8 levels"),
    Limit("files of parts", 64, part_files, "64"),
    Limit("bytes of parts", 8 * MB, heavy_parts, "8 MB"),
    Limit("bytes in a target", 512, lambda n: drawn(ONE + f'[[oscillator]]\ntarget = "bone.{"*" * (n - 7)}.r"'), "512"),
    Limit("targets", 65_536, lambda n: drawn(ONE + "[[oscillator]]\ntarget = [" + '"navel.x",' * n + "]"), "65536"),
    Limit("targets with *", 1024, lambda n: drawn(bones(4096) + '[[control]]\ncc = 1\ntarget = "bone.*b4096.r"\n' * n), "1024"),
    Limit("values named by targets", 16, lambda n: drawn(bones(4096) + '[[control]]\ncc = 1\ntarget = "bone.*.r"\n' * n), "65536"),
    Limit("scenes", 128, lambda n: drawn(ONE + "[[scene]]\nset.camera.yaw = 1\n" * n), "128"),
    Limit("rigs in a show", 128, show, "128"),
    Limit("artworks", 256, lambda n: pictures(n, 2), "256"),
    Limit("large pictures, for 512 MB", 85, lambda n: pictures(n, 362), "512 MB", is_found_late=True),
    Limit("videos", 8, videos, "at most 8"),
    Limit("bones under a mesh", 256, weighted, "256"),
    Limit("characters of text", 2000, lambda n: drawn(bones(1, 'text = "' + ("word " * 9 + "more\\n") * 40 + "a" * (n - 2000) + '"')), "2000"),
]

# Scripts


def script(body: str | bytes, *flags: str) -> Command:
    return ["script", write("a.adl", body), *(flags or ["--time=1"])]


def scene(body: str) -> str:
    write("a.pov", "#declare A = 1;")
    return f'povscene {{ filename "a.pov";\n{body} }}\n'


def change(value: str = "1", segments: int = 1) -> str:
    return f"A {{ change {{ linear {{ startvalue {value}; duration 1; slope 0; }}" + (
        "linear { duration 1; slope 1; }\n" * (segments - 1) + "} }"
    )


def unchecked(body: str) -> str:
    """The names in a scene whose file is missing may be any."""
    return f'rigscene {{ filename "missing.toml";\n{body} }}\n'


def within(depth: int) -> str:
    return "a { " * depth + change() + "}" * depth


def many_blocks(count: int) -> Command:
    components, left = divmod(count - 4, 4)
    return script(unchecked(each(components, "g@ { A { change { linear { slope 1; } } } }\n") + within(left)))


def pov_bytes(size: int) -> Command:
    command = script(scene(change()), "-o", "frames", "--fps=2")
    write("a.pov", filled(size, "#declare A = 1;\n", "sphere { 0, A } // round\n"))
    return command


SCRIPTS = [
    Limit("bytes of ADL", 8 * MB, lambda n: script(filled(n, scene(change()), "#declare B = 1 + 2;\n")), "8 MB"),
    Limit("bytes of POV-Ray", 8 * MB, pov_bytes, "8 MB"),
    Limit("segments", 100_000, lambda n: script(scene(change(segments=n))), "100000"),
    Limit("blocks", 320_000, many_blocks, "320000"),
    Limit("terms", 2_000_000, lambda n: script(scene(change("-" * (n % 2) + "slope" + "+1" * ((n - 4) // 2)))), "2000000"),
    Limit("long strings, for 64 MB", 16_383, lambda n: script(f'#declare S = "{"a" * 4096}";' + each(n - 1, "#declare S@ = S;") + scene(change())), "64 MB"),
    Limit("depth of blocks", 16, lambda n: script(unchecked(within(n - 4))), "16 levels"),
    Limit("depth of expressions", 100, lambda n: script(scene(change("(" * (n - 1) + "1" + ")" * (n - 1)))), "100 levels"),
    Limit("letters in a name", 100, lambda n: script(f"#declare {'a' * n} = 1;" + scene(change())), "100"),
    Limit("bytes in a string", 4096, lambda n: script(scene(change(f'strlen("{"a" * n}")'))), "4096"),
    Limit("a script's values", 10**12, lambda n: script(scene(change(str(n)))), "1e+12"),
    Limit("POV-Ray frames", 10**6, lambda n: script(scene(change()), "-o", "frames", "--fps=1", f"--seconds={n}"), "1000000", is_reachable=False),
]

# Other programs' files

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 320 320" stroke="red" fill="none">'
STROKE = '<path d="M1 1 300 200"/>'


def check(name: str, content: str | bytes) -> Command:
    return ["check", write(name, content)]


def bvh(joints: int, frames: int = 2) -> str:
    joint = "b@ {\nOFFSET 0 1 0\nCHANNELS 1 Zrotation\n"
    return f"HIERARCHY\nROOT {each(joints, joint, 'JOINT ')}{'}' * joints}\nMOTION\nFrames: {frames}\nFrame Time: 0.01\n"


def long_clip(size: int) -> Command:
    row = "-12.345678 " * 63 + "-12.345678\n"
    write("a.bvh", filled(size, bvh(64, (size - 4096) // len(row)), row))
    return drawn(bones(64) + '[[clip]]\nfile = "a.bvh"')


def wide_clip(joints: int) -> Command:
    write("a.bvh", bvh(joints) + ("5 " * joints + "\n") * 2)
    return drawn(bones(joints) + '[[clip]]\nfile = "a.bvh"')


def png(width: int, height: int) -> bytes:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    rows = zlib.compress((b"\0" + b"\xc0" * width) * height, 1)
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def rippled_mesh(corners: int) -> Command:
    """A sheet of squares, and a line for any corners that are left."""
    across = 1000
    squares, left = divmod(corners - 4, 4)
    points = (f"v {i % across} {i // across} {i % 200 % 101}\n" for i in range(squares + across + 2))
    faces = (f"f {i} {i + 1} {i + across + 1} {i + across}\n" for i in range(1, squares + 1))
    return check("a.obj", "".join(points) + "".join(faces) + "l " + each(4 + left, "@ "))


def dashes(count: int) -> Command:
    paths = "".join(f'<path d="M{i % 320} {i // 320}h.6"/>' for i in range(count - 1))
    return check("a.svg", SVG + paths + "</svg>")


def ripples(points: int) -> Command:
    """Copies of one path, since so many would not fit in a file."""
    path = f'<defs><path id="a" d="M1 0l{".3 .3 .3 -.3 " * 499}.3 .3"/></defs>'
    copies = "".join(f'<use href="#a" y="{1 + i / 13}"/>' for i in range(points // 1000))
    return check("a.svg", SVG + path + copies + "</svg>")


def lattice(crossings: int) -> Command:
    """One path of so many lines each way."""
    lines = round(crossings**0.5)
    path = "".join(f"M0 {1 + i / 4}h320M{1 + i / 4} 0v320" for i in range(lines))
    return check("a.svg", f'{SVG}<path stroke-width="0.05" d="{path}"/></svg>')


def masks(count: int) -> Command:
    mask = '<mask id="m"><rect width="320" height="99" fill="#fff"/></mask>'
    return check("a.svg", SVG + mask + each(count, '<path mask="url(#m)" d="M@ 1l9 200"/>') + "</svg>")


def film(strokes: int, width: float, frames: int = 1, size: int = 0) -> Command:
    """So many level strokes in all, each of this share of the page, in drawings that all differ."""
    matrix = struct.pack("<16d", *(float(i % 5 == 0) for i in range(16)))
    parts = [b"GPLA    " + struct.pack("<3q", 2, 0, 0)]
    for frame in range(frames):
        count = len(range(frame, strokes, frames))
        parts.append(b"FRAME   focalLen" + struct.pack("<d", -1.8) + b"OBJECTS OBJECT  MATRIX  " + matrix + b"DONE    STROKES ")
        for i in range(count):
            x, y = (1 - width) * (i * 0.618 % 1) - 0.5, (i + frame % 2 / 2 + 0.25) / count - 0.5
            parts.append(b"STROKE  vertexCt" + struct.pack("<q8s6d", 2, b"VERTICES", x, y, -1, x + width, y, -1) + b"DONE    " * 2)
        parts.append(b"DONE    " * 4)
    return check("a.gpla", (b"".join(parts) + b"END GPLA").ljust(size))


def model(kind: str, triangles: int, size: int = 0) -> Command:
    points, faces = mesh_models.knot(triangles // 400 + 8, 200)
    return check(f"a.{kind}", mesh_models.WRITERS[kind](points, faces[:triangles]).ljust(size, b"\0"))


FOREIGN = [
    Limit("bytes of BVH", 512 * MB, long_clip, "512 MB"),
    Limit("joints", 2048, wide_clip, "2048"),
    Limit("bytes of OBJ", 128 * MB, lambda n: check("a.obj", filled(n, TRIANGLE, "v 0.1234 0.2345 0.3456\n")), "128 MB"),
    Limit("corners", 6_000_000, rippled_mesh, "6 million"),
    Limit("bytes of a model", 256 * MB, lambda n: model("stl", 1000, n), "256 MB"),
    Limit("triangles of a model", 4_000_000, lambda n: model("glb", n), "4000000 triangles"),
    Limit("nodes, roughly", 99_000, lambda n: check("a.glb", mesh_models.glb_of(*mesh_models.knot(8, 8), n)), "100000", step=2000),
    Limit("bytes of SVG", 16 * MB, lambda n: check("a.svg", filled(n, SVG + STROKE, "<!-- a remark -->\n", "</svg>")), "16 MB"),
    Limit("elements", 100_000, dashes, "100000"),
    Limit("depth of elements", 128, lambda n: check("a.svg", SVG + "<g>" * (n - 2) + STROKE + "</g>" * (n - 2) + "</svg>"), "128"),
    Limit("points", 4_000_000, ripples, "4 million", step=1000, is_found_late=True),
    Limit("crossings, roughly", 900_000, lattice, "a million", step=200_000),
    Limit("masks", 256, masks, "256"),
    Limit("bytes of GPLA", 256 * MB, lambda n: film(1, 0.5, size=n), "256 MB"),
    Limit("frames of GPLA", 50_000, lambda n: film(n, 0.1, n), "50000 frames"),
    Limit("strokes of GPLA", 1_000_000, lambda n: film(n, 0.01, 5000), "1000000 strokes"),
    Limit("page widths of GPLA", 100_000, lambda n: film(2 * n, 0.4999, 5000), "100000 page widths", step=100),
    Limit("bytes of a picture", 128 * MB, lambda n: check("a.png", png(9, 9).ljust(n, b"\0")), "128 MB"),
    Limit("pixels", 128_000_000, lambda n: check("a.png", png(16_000, n // 16_000)), "128 million", step=16_000),
    Limit("pixels a side", 32_768, lambda n: check("a.png", png(n, 8)), "32768"),
]

# Lanes, sound and flags


def imported(name: str, content: str | bytes, rig: str = ONE) -> Command:
    return ["tape", "import", write(name, content), write("rig.toml", rig), "-o", "tape.wav"]


def blank_tape(rig: str) -> str:
    subprocess.run([ANIMAC, "tape", "new", write("rig.toml", rig), "--seconds=0.2", "-o", "tape.wav"], check=True, capture_output=True)
    return "tape.wav"


def of_lanes(count: int, command: str, *flags: str) -> Command:
    chosen = (f"--lanes=bone.b{i // 4 + 1}.{'xyzr'[i % 4]}" for i in range(count))
    return ["tape", command, blank_tape(bones(800)), *flags, *chosen]


def split_tape(files: int) -> Command:
    tracks, rate = soundfile.read(blank_tape(ONE))
    Path("tracks").mkdir()
    for i in range(files):
        soundfile.write(f"tracks/{i + 1}.wav", tracks[:, i % tracks.shape[1]], rate, "FLOAT")
    return render("rig.toml", "--tape=tracks")


def smf(track: bytes) -> bytes:
    """Each tick lasts half a second."""
    return b"MThd" + struct.pack(">IHHH", 6, 0, 1, 1) + b"MTrk" + struct.pack(">I", len(track)) + track


def knob_moves(size: int) -> bytes:
    head = b"\0\xff\x03\x07navel.x\0\xb0\x14\0"
    moves, left = divmod(size - len(head) - 4, 3)
    return head + b"\0\x14\x40" * moves + b"\0\xff\x06" + bytes([left]) + b" " * left


def silence(ticks: int) -> bytes:
    wait = bytes(ticks >> shift & 127 | (128 if shift else 0) for shift in (21, 14, 7, 0))
    return smf(wait + b"\xb0\1\1")


def wav(name: str, channels: int, rate: int = 48_000) -> str:
    form = struct.pack("<IHHIIHH", 16, 1, channels, rate, 2 * channels * rate, 2 * channels, 16)
    data = b"\0\1" * channels * (rate // 10)
    body = b"WAVEfmt " + form + b"data" + struct.pack("<I", len(data)) + data
    return write(name, b"RIFF" + struct.pack("<I", len(body)) + body)


HEADER = "time,navel.x\n"

SIGNALS = [
    Limit("bytes in a CSV line", 8 * MB, lambda n: imported("a.csv", HEADER + "0,1".ljust(n) + "\n"), "8 MB"),
    Limit("CSV columns", 65_536, lambda n: imported("a.csv", HEADER + "0,1" + "," * (n - 2)), "65536"),
    Limit("CSV lines", 10**8, lambda n: imported("a.csv", HEADER + "0,1" + "\n" * (n - 1)), "100000000"),
    Limit("lines down to the header", 20, lambda n: imported("a.csv", "A title\n" * (n - 1) + HEADER + "0,1"), "20 lines"),
    Limit("a CSV's times", 10**6, lambda n: imported("a.csv", HEADER + f"{n - 1}.979166667,0\n{n},1"), "1000000"),
    Limit("seconds of a laid tape", 86_400, lambda n: imported("a.csv", HEADER + f"0,0\n{n},1"), "24 hours", is_reachable=False),
    Limit("lanes in a plot", 512, lambda n: of_lanes(n, "info", "--plot=a.png"), "first 512", only_warns=True),
    Limit("lanes in a WAV file", 1024, lambda n: of_lanes(n, "export", "-o", "a.wav"), "1024"),
    Limit("lanes in a MIDI file", 3072, lambda n: of_lanes(n, "export", "-o", "a.mid"), "3072"),
    Limit("files of a tape's tracks", 256, split_tape, "at most 256"),
    Limit("bytes of MIDI to play", 8 * MB, lambda n: drawn(ONE, "--midi-file", write("a.mid", smf(knob_moves(n - 22)))), "8 MB"),
    Limit("bytes in a track of lanes", 64 * MB, lambda n: imported("a.mid", smf(knob_moves(n))), "64 MB"),
    Limit("hours of MIDI", 1000, lambda n: check("a.mid", silence(n * 7200)), "1000 hours"),
    Limit("channels of sound", 32, lambda n: drawn(ONE, "--sound", wav("a.wav", n), "--channels=sound"), "32"),
    Limit("highest rate of sound", 384_000, lambda n: drawn(ONE, "--sound", wav("a.wav", 2, n), "--channels=sound"), "384000"),
    Limit("lowest rate of sound", 1000, lambda n: drawn(ONE, "--sound", wav("a.wav", 2, n), "--channels=sound"), "1000", step=-1),
    Limit("highest rate to view", 1_536_000, lambda n: ["view", wav("a.wav", 2, n), "-o", "a.png"], "1536000"),
    Limit("highest --rate", 192_000, lambda n: drawn(ONE, f"--rate={n}"), "192000"),
    Limit("lowest --rate", 44_100, lambda n: drawn(ONE, f"--rate={n}"), "44100", step=-1),
    Limit("highest refresh", 120, lambda n: drawn(bones(4096), "--rate=44100", f"--set=clock.refresh={n}"), "120"),
    Limit("lowest refresh", 12, lambda n: drawn(bones(14), f"--set=clock.refresh={n}"), "12", step=-1),
    Limit("--channels", 256, lambda n: drawn(ONE, f"--channels=x=1,y={n}"), "256"),
    Limit("--slow", 64, lambda n: drawn(bones(4096), "--set=clock.refresh=12", f"--slow={n}"), "64"),
    Limit("--start", 10**6, lambda n: render("dancer", "--seconds=0.1", f"--start={n}"), "1000000"),
    Limit("--seconds", 10**6, lambda n: render("dancer", f"--seconds={n}"), "1000000", is_reachable=False),
    Limit("--speed", 8, lambda n: render("--tape", blank_tape(ONE), f"--speed={n}"), "to 8"),
    Limit("--size", 4096, lambda n: ["render", "dancer", "-o", "a.png", f"--size={n}"], "4096"),
    Limit("--sections", 64, lambda n: ["import", write("a.png", png(9, 9)), "-o", "rig.toml", f"--sections={n}"], "64"),
]

LIMITS = RIGS + SCRIPTS + FOREIGN + SIGNALS
