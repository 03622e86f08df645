"""One description of an edit, carried out by sox or by ffmpeg."""

import subprocess
from dataclasses import dataclass

from tape_reader import RATE


@dataclass(frozen=True)
class Edit:
    """Its steps come in this order. Places and lengths are samples at the new rate."""

    rate: int = RATE
    pieces: tuple = ()  # (from, to) of each that is kept, in rising order; or else all is
    lead: int = 0
    tail: int = 0
    gain: float = 1
    high_pass: float = 0  # Hz
    poles: int = 1
    bits: int = 32
    split: bool = False

    def places(self, length):
        """(from, to, where it now starts) of each piece, in samples of the untouched tape."""
        scale, place = RATE / self.rate, self.lead
        for first, end in self.pieces or [(0, length / scale)]:
            yield first * scale, end * scale, place * scale
            place += end - first


def sox(edit, source, outputs):
    effects = ["rate", edit.rate]
    if edit.pieces:
        effects += ["trim", *(f"={place}s" for piece in edit.pieces for place in piece)]
    effects += ["pad", f"{edit.lead}s", f"{edit.tail}s", "vol", edit.gain]
    if edit.high_pass:
        effects += ["highpass", f"-{edit.poles}", edit.high_pass]
    encoding = ["-e", "float" if edit.bits == 32 else "signed", "-b", edit.bits]
    for track, output in enumerate(outputs, 1):
        remix = ["remix", track] if edit.split else []
        command = ["sox", "-R", "-V1", source, *encoding, output, *remix, *effects]
        subprocess.run(list(map(str, command)), check=True)


def ffmpeg(edit, source, outputs):
    def labels(name, count):
        return "".join(f"[{name}{i}]" for i in range(count))

    graph = f"aresample={edit.rate}," if edit.rate != RATE else ""
    if count := len(edit.pieces):
        graph += f"asplit={count}{labels('whole', count)};"
        for i, (first, end) in enumerate(edit.pieces):
            graph += f"[whole{i}]atrim=start_sample={first}:end_sample={end},asetpts=N/SR/TB[piece{i}];"
        graph += f"{labels('piece', count)}concat=n={count}:v=0:a=1,"
    if edit.lead:
        graph += f"adelay={edit.lead}S:all=1,"
    if edit.tail:
        graph += f"apad=pad_len={edit.tail},"
    if edit.high_pass:
        graph += f"highpass=f={edit.high_pass}:p={edit.poles}:precision=f64,"
    graph += f"volume={edit.gain},asplit={len(outputs)}{labels('all', len(outputs))}"
    codec = "pcm_f32le" if edit.bits == 32 else f"pcm_s{edit.bits}le"
    files = []
    for i, output in enumerate(outputs):
        graph += f";[all{i}]{f'pan=mono|c0=c{i}' if edit.split else 'anull'}[out{i}]"
        files += ["-map", f"[out{i}]", "-c:a", codec, output]
    command = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-i", source]
    subprocess.run([*command, "-filter_complex", graph, *files], check=True)
