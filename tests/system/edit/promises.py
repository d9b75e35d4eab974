"""Compares rdm1check's reports before and after scrub or --headers-only, and lists the differences."""
import copy
import functools
import re

from support import checker

# These keys describe the file, not the link.
OF_THE_FILE = ("path", "paths", "packets", "interfaces")
ADDRESS = re.compile(r"\d+\.\d+\.\d+\.\d+|(?<![\w:])(?:[0-9a-f]{0,4}:){2,7}[0-9a-f]{1,4}(?!\w|\.\d)")
MEMORY = re.compile(r"(?<!XID )(?<!QP )(?<!'s is )(?<!XID is )(?<!chunk has )0x[0-9a-f]+")
FRAME = re.compile(r"\b(frames?) \d+|\d+(?= packets;)")


@functools.lru_cache(maxsize=4)
def report_on(path, _contents):
    """An original is compared with each of its edits."""
    status, file = checker.report(path)
    return {"status": status, **file}


def report(path):
    return copy.deepcopy(report_on(path, path.read_bytes()))


def differences(want, got, path=""):
    if isinstance(want, dict) and isinstance(got, dict):
        return [each for key in {**want, **got} for each in differences(want.get(key), got.get(key), f"{path}.{key}")]
    if isinstance(want, list) and isinstance(got, list) and len(want) == len(got):
        return [each for n, pair in enumerate(zip(want, got)) for each in differences(*pair, f"{path}.{n}")]
    return [] if want == got else [f"{path}: {want!r} became {got!r}"]


def read_map(path):
    """Returns {original: replacement}."""
    return {words[1]: words[2] for words in map(str.split, path.read_text().splitlines()[1:])}


def comparable(value, addresses, frames, key=""):
    """Replaces a report's addresses, and removes its handles and virtual addresses; with `frames`, its frame numbers
    too.
    """
    if isinstance(value, dict):
        return {name: comparable(item, addresses, frames, name) for name, item in value.items() if name not in OF_THE_FILE}
    if isinstance(value, list):
        return [comparable(item, addresses, frames, key) for item in value]
    if isinstance(value, str):
        text = MEMORY.sub("0x", ADDRESS.sub(lambda found: addresses.get(found[0], found[0]), value))
        return FRAME.sub(r"\1", text) if frames else text
    return None if frames and key.endswith("frame") else value


def broken_by_scrub(original, scrubbed, addresses):
    """The reports must be equal, except for addresses and, if packets were dropped, frame numbers."""
    want, got = report(original), report(scrubbed)
    frames = want["packets"] != got["packets"]
    return differences(comparable(want, addresses, frames), comparable(got, {}, frames))


def broken_by_cutting(original, cut):
    """The reports must be equal, except for the note that an RDM1 frame was truncated."""
    def without_cuts(file):
        file["findings"] = [finding for finding in file["findings"] if finding["name"] != "truncated"]
        file["counts"].pop("truncated", None)
        return {**file, "path": None, "paths": None}

    return differences(without_cuts(report(original)), without_cuts(report(cut)))
