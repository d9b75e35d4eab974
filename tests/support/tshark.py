"""tshark with this build's plugin, and with none of the user's preferences or plugins."""
import functools
import json
import os
import re
import shlex
import shutil
import subprocess

from . import forking
from .harness import BUILD, public_folder

NOBODY = 65534
TIMEOUT = 300
BUG = re.compile(r"Dissector bug|Sanitizer|runtime error")

STOCK = shutil.which("tshark") or "tshark"  # without the sanitizer's runtime
HOME = public_folder()
PLUGINS, CAPTURE = HOME / "plugins", HOME / "capture"
(HOME / "none").mkdir()
if (BUILD / "lib/wireshark/plugins").exists():
    shutil.copytree(BUILD / "lib/wireshark/plugins", PLUGINS)

if os.environ.get("RDM1_PRELOAD"):
    # On the PATH, so that the tshark that rdm1check starts gets the sanitizer's runtime too.
    (HOME / "bin").mkdir()
    for program in filter(shutil.which, ("tshark", "sharkd", "wireshark")):
        (HOME / "bin" / program).write_text(
            f"#!/bin/sh\nLD_PRELOAD={shlex.quote(os.environ['RDM1_PRELOAD'])}:$LD_PRELOAD ASAN_OPTIONS=detect_leaks=0 "
            f"G_SLICE=always-malloc WIRESHARK_DEBUG_WMEM_OVERRIDE=simple "
            f"exec {shlex.quote(shutil.which(program))} \"$@\"\n")
    os.environ["PATH"] = f"{HOME / 'bin'}:{os.environ['PATH']}"
for entry in HOME.rglob("*"):
    entry.chmod(0o755)


def launch(plugin=True):
    """Arguments for subprocess. Root may not choose a plugin folder, so root runs tshark as nobody."""
    folder = PLUGINS if plugin else HOME / "none"
    # Wireshark's own extcaps look for devices and servers, and hang with the sanitizer's runtime in them.
    env = {"PATH": os.environ["PATH"], "HOME": str(HOME), "LC_ALL": "C.UTF-8", "TZ": "UTC", "WIRESHARK_PLUGIN_DIR": str(folder),
           "WIRESHARK_EXTCAP_DIR": str(HOME / "none")}
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}
    return {"env": env, "cwd": HOME, **user}


def launch_quickly(plugin):
    how = launch(plugin)
    # Reading the dictionaries of Diameter, RADIUS and the like is half of tshark's start-up.
    how["env"]["WIRESHARK_DATA_DIR"] = str(HOME / "none")
    return how


def output(done, plugin, text):
    """Returns standard output; a failure or a dissector bug fails the test."""
    errors = done.stderr.decode(errors="replace")
    if done.returncode or (plugin and BUG.search(errors)):
        raise AssertionError(f"{' '.join(done.args)} exited {done.returncode}:\n{errors[:4000]}")
    return done.stdout.decode(errors="replace") if text else done.stdout


def run(*arguments, plugin=True, stdin=subprocess.DEVNULL, text=True):
    return output(subprocess.run(["tshark" if plugin else STOCK, *map(str, arguments)], stdin=stdin, capture_output=True,
                                 timeout=TIMEOUT, check=False, **launch_quickly(plugin)), plugin, text)


@functools.cache
def started(plugin, *early):
    how = launch_quickly(plugin)
    how["env"]["LD_PRELOAD"] = shutil.copy(BUILD / "tests/forking_tshark.so", public_folder())
    os.chmod(how["env"]["LD_PRELOAD"], 0o755)
    return forking.Tshark(["tshark" if plugin else STOCK, "-n", "-r", str(CAPTURE), *early], **how)


def read(capture, *arguments, plugin=True, text=True):
    """Reads a copy, because the user nobody may have no access to the capture's path."""
    shutil.copyfile(capture, CAPTURE)
    CAPTURE.chmod(0o644)
    arguments = list(map(str, arguments))
    if not forking.can_share(arguments):
        return run("-n", "-r", CAPTURE, *arguments, plugin=plugin, text=text)
    return output(started(plugin, *sorted(forking.EARLY & set(arguments))).run(arguments, TIMEOUT), plugin, text)


def number_or_text(value):
    try:
        return int(value, 0)
    except ValueError:
        return value


def packets(capture, names, *arguments, **how):
    """For each packet, {field: [occurrences]}, with numbers as ints."""
    out = read(capture, *arguments, "-T", "json", *(word for name in names for word in ("-e", name)), **how)
    return [{name: [number_or_text(v) for v in packet["_source"]["layers"].get(name, [])] for name in names}
            for packet in json.loads(out)]


def fields(capture, names, *arguments, **how):
    """{field: [every occurrence, in capture order]}."""
    rows = packets(capture, names, *arguments, **how)
    return {name: [value for row in rows for value in row[name]] for name in names}


def report(capture, *arguments):
    """Returns the JSON that -z rfc8166,report prints."""
    return json.loads(read(capture, "-q", "-z", "rfc8166,report", *arguments))
