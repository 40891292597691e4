#!/usr/bin/env python3
"""Writes each target's first inputs, from the samples and fixtures: seed.py EVRECOMP [CORPUS]"""

import struct
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def files(pattern):
    return sorted([*ROOT.glob(f"samples/**/{pattern}"), *ROOT.glob(f"tests/fixtures/**/{pattern}")])


def written_by(*arguments):
    """The file that a command writes to the path given last."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out")
        subprocess.run([sys.argv[1], *arguments, out], check=True, stdout=subprocess.DEVNULL)
        return out.read_bytes()


def words(*values):
    return struct.pack(f"<{len(values)}I", *values)


def kods(members, detached=False):
    """The header and the payload."""
    starts = [sum(map(len, members[:count])) for count in range(len(members) + detached)]
    return b"Kods" + words(detached << 30 | len(starts), *starts), b"".join(members)


def archive(*members):
    return b"".join(kods(members))


def slz(data, mode):
    body = b"".join(b"\xff" + data[at : at + 8] for at in range(0, len(data), 8)) if mode else data
    return b"SLZ" + bytes([mode]) + words(len(body), len(data), 0) + body


def entries(*pairs):
    return b"@@@@".join(struct.pack("<H", number) + data for number, data in pairs)


def containers(script):
    event = slz(archive(script, b"RMF1"), 1)
    header, payload = kods([archive(event, event)], detached=True)
    yield from (entries((184, slz(script, mode))) for mode in range(4))
    yield entries((377, archive(b"", b"", event)))
    yield entries((0, header), (0, payload))
    yield entries((5, archive(header)), (186, payload))
    yield entries((5, archive(b"", b"", slz(archive(header, header), 1))), (1206, payload))


def dos(number, record):
    # Literals only, with a reset before the codes would widen.
    codes = [code for at in range(0, len(record), 200) for code in (0x100, *record[at : at + 200])]
    stream = sum(code << 9 * index for index, code in enumerate(codes))
    table = words(*(284 * (other == number) for other in range(71)))
    return table + words(len(record)) + stream.to_bytes(len(codes) * 9 // 8 + 1, "little")


def event_inputs(file):
    for number, (start, size) in enumerate(struct.iter_unpack(">IH", file[:426])):
        record = file[start : start + size]
        if size > 8:
            for form, data in enumerate([file, dos(number, record), record]):
                yield bytes([form, number]) + data


def saves():
    yield from (path.read_bytes() for path in files("*.save"))
    for movie in files("demo.movie"):
        for frame in [0, 1, 3, 4, 8, 11] if "mm2" in movie.parts else [1, 70, 200, 450]:
            options = ["--engine", "interpreter", "--stop-at", str(frame), "--save"]
            yield written_by("replay", movie.parent, movie, *options)


def machine_of(save):
    """It follows four numbers and its own length, each in 7-bit groups."""
    at = 6
    for _ in range(5):
        length, shift = 0, 0
        while shift == 0 or save[at - 1] & 0x80:
            length, shift, at = length | (save[at] & 0x7F) << shift, shift + 7, at + 1
    return save[at : at + length]


def main():
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    assembled = [written_by("asm", path, "-o") for path in files("*.evasm")]
    scripts = [data for data in assembled if data.startswith(b"EVD")]
    runs = list(saves())
    seeds = {
        "evd": scripts,
        "event_dat": [seed for data in assembled if data not in scripts for seed in event_inputs(data)],
        "containers": containers(min(scripts, key=len)),
        "assembly": [path.read_bytes() for path in files("*.evasm") + files("*.toml")],
        "movie": [path.read_bytes() for path in files("*.movie")],
        "save": runs + [machine_of(run) for run in runs],
    }
    corpus = Path(sys.argv[2]) if len(sys.argv) == 3 else ROOT / "fuzz/corpus"
    for target, inputs in seeds.items():
        (corpus / target).mkdir(parents=True, exist_ok=True)
        for index, data in enumerate(inputs):
            (corpus / target / f"seed-{index}").write_bytes(data)


main()
