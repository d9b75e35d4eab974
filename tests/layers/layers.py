"""What each folder of the product may include. Paths are from the top of the source tree."""
import os
import re
from pathlib import Path

CORE, EDIT, LINK = "plugin/core/", "capture/edit/", "capture/link/"
# The build's include path.
ROOTS = ("plugin", "capture")

LEAVES = [CORE + "base/", CORE + "codec/"]
NET = [*LEAVES, CORE + "net/"]
ANALYSIS = [*LEAVES, CORE + "event/", CORE + "nfs/", CORE + "analysis/"]
ENGINE = [*NET, *ANALYSIS, CORE + "transport/", CORE + "report/", CORE]
FRONT_END = [*ENGINE, "capture/cli/", "capture/file/"]
RECORDER = [*FRONT_END, "capture/verbs/", "capture/record/"]
LINK_FOLDERS = [LINK + name + "/" for name in ("endpoint", "endpoint/socket", "endpoint/verbs", "rpc", "commands", "conform")]

# Besides its own files. An entry that ends in a slash is the files of that folder, without its subfolders.
MAY_INCLUDE = {
    CORE + "codec/": [],
    CORE + "base/": [CORE + "codec/"],
    CORE + "event/": LEAVES,
    CORE + "nfs/": LEAVES,
    CORE + "net/": LEAVES,
    CORE + "transport/": [*NET, CORE + "event/"],
    CORE + "analysis/": ANALYSIS,
    CORE + "report/": ANALYSIS,
    CORE: ENGINE,
    "plugin/dissector/": [*ENGINE, "plugin/check/tshark/relay.h"],
    "plugin/check/": [*FRONT_END, "plugin/check/follow/", "plugin/check/tshark/"],
    "plugin/check/follow/": [*FRONT_END, "plugin/check/input.h", "plugin/check/result.h"],
    "plugin/check/tshark/": [*FRONT_END, "plugin/check/input.h"],
    "capture/cli/": ANALYSIS,
    "capture/cli/generate/": ["capture/cli/"],
    "capture/file/": ENGINE,
    "capture/verbs/": LEAVES,
    "capture/record/": [*RECORDER, EDIT],
    EDIT + "locate/": ENGINE,
    EDIT: [*FRONT_END, EDIT + "locate/"],
    EDIT + "scrub/": [*FRONT_END, EDIT, EDIT + "locate/", "capture/record/program.h"],
    EDIT + "annotate/": [*RECORDER, EDIT],
    LINK_FOLDERS[0]: [*LEAVES, CORE + "event/"],
    **{folder: [*RECORDER, *LINK_FOLDERS[:index]]
       for index, folder in enumerate(LINK_FOLDERS) if index > 0},
    LINK: [*LEAVES, "capture/cli/", *LINK_FOLDERS],
}

WIRESHARK = re.compile(r"(wireshark|epan|wsutil|wiretap)[/.]|ws_")
MAY_USE_WIRESHARK = ["plugin/dissector/"]


def folder_of(path):
    """The rules are a part of the analysis, and no layer of their own."""
    return os.path.dirname(path).removesuffix("/rules") + "/"


def resolve(top, source, name):
    """The project's file that the compiler would take, or None."""
    paths = (os.path.relpath(top / base / name, top) for base in (os.path.dirname(source), *ROOTS))
    return next((path for path in paths if (top / path).is_file()), None)


def fault_of(top, source, line):
    folder = folder_of(source)
    include = re.match(r'\s*#\s*include\s*([<"])(.*?)[>"]', line)
    if not include:
        return None
    target = resolve(top, source, include[2])
    if target:
        allowed = {folder, *MAY_INCLUDE[folder]} & {target, folder_of(target)}
        return None if allowed else f"{folder} may not include {target}"
    if WIRESHARK.match(include[2]) and folder not in MAY_USE_WIRESHARK:
        return f"{folder} may not include Wireshark's {include[2]}"
    return f"{include[2]} is no file of the project" if include[1] == '"' else None


def sources(top):
    return sorted(str(path.relative_to(top)) for root in ROOTS for path in Path(top, root).rglob("*.[ch]"))


def faults(top):
    """Each as "FILE:LINE: what is wrong"."""
    for source in sources(top):
        if folder_of(source) not in MAY_INCLUDE:
            yield f"{source}:1: {folder_of(source)} has no row in tests/layers/layers.py"
            continue
        for number, line in enumerate((top / source).read_text().splitlines(), 1):
            if fault := fault_of(top, source, line):
                yield f"{source}:{number}: {fault}"
