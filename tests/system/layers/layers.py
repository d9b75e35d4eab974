"""What each folder of the product may include. Paths are from the top of the source tree."""
import graphlib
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

# Subfolders that group the files of one layer, and are not layers of their own.
GROUPS = ("analysis/rules", "dissector/hooks", "check/follow", "check/tshark")

# The other folders that each may include, without their subfolders.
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
    "plugin/relay/": ENGINE,
    "plugin/dissector/": [*ENGINE, "plugin/relay/"],
    "plugin/check/": [*FRONT_END, "plugin/relay/"],
    "capture/cli/": ANALYSIS,
    "capture/cli/generate/": ["capture/cli/"],
    "capture/file/": ENGINE,
    "capture/verbs/": LEAVES,
    "capture/record/": [*RECORDER, EDIT, EDIT + "excerpt/"],
    EDIT + "locate/": ENGINE,
    EDIT: [*FRONT_END, EDIT + "locate/"],
    EDIT + "scrub/": [*FRONT_END, EDIT, EDIT + "locate/"],
    EDIT + "excerpt/": [*FRONT_END, EDIT],
    EDIT + "cut/": [*FRONT_END, EDIT, EDIT + "excerpt/"],
    EDIT + "annotate/": [*RECORDER, EDIT],
    "capture/rdm1cap/": [*RECORDER, EDIT],
    LINK_FOLDERS[0]: [*LEAVES, CORE + "event/"],
    **{folder: [*RECORDER, *LINK_FOLDERS[:index]]
       for index, folder in enumerate(LINK_FOLDERS) if index > 0},
    LINK: [*LEAVES, "capture/cli/", *LINK_FOLDERS],
}

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])(.*?)[>"]')
WIRESHARK = re.compile(r"(wireshark|epan|wsutil|wiretap)[/.]|ws_")
MAY_USE_WIRESHARK = ["plugin/dissector/"]


def folder_of(path):
    folder = os.path.dirname(path)
    return (os.path.dirname(folder) if folder.endswith(GROUPS) else folder) + "/"


def resolve(top, source, name):
    """The project's file that the compiler would take, or None."""
    paths = (os.path.relpath(top / base / name, top) for base in (os.path.dirname(source), *ROOTS))
    return next((path for path in paths if (top / path).is_file()), None)


def fault_of(top, source, line):
    folder = folder_of(source)
    include = INCLUDE.match(line)
    if not include:
        return None
    target = resolve(top, source, include[2])
    if target:
        allowed = folder_of(target) in (folder, *MAY_INCLUDE[folder])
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
            yield f"{source}:1: {folder_of(source)} has no row in tests/system/layers/layers.py"
            continue
        for number, line in enumerate((top / source).read_text().splitlines(), 1):
            if fault := fault_of(top, source, line):
                yield f"{source}:{number}: {fault}"


def cycle(top):
    """Modules that include each other in a circle, or None. A module is a header and the C file of its name."""
    uses = {}
    for source in sources(top):
        includes = filter(None, map(INCLUDE.match, (top / source).read_text().splitlines()))
        targets = filter(None, (resolve(top, source, include[2]) for include in includes))
        uses.setdefault(source[:-2], set()).update({target[:-2] for target in targets} - {source[:-2]})
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        return error.args[1][::-1]
    return None
