"""Running rdm1check, and the captures that its tests share."""
import json
import os
import shutil
import subprocess

from . import harness, tshark, wire
from .packets import CLIENT, SERVER, Capture, Tcp

RDM1CHECK = harness.command("rdm1check")


# A preference of Wireshark's own, which only tshark can apply.
BY_TSHARK = ("-o", "tcp.check_checksum:FALSE")


def unprivileged():
    """Returns the arguments for `run` that drop root's privileges."""
    return {key: value for key, value in tshark.launch().items() if key != "env"}


def copy_build(prefix):
    """Copies rdm1check and the plugin below `prefix`, for every user to run, and returns their paths."""
    plugins = shutil.copytree(tshark.PLUGINS, prefix / "lib/wireshark/plugins")
    (prefix / "bin").mkdir()
    shutil.copy(RDM1CHECK, prefix / "bin")
    for path in (prefix, *prefix.rglob("*")):
        path.chmod(0o755)
    return prefix / "bin/rdm1check", next(plugins.rglob("rdm1.so"))


def run(*arguments, env=None, program=RDM1CHECK, prefix=(), **how):
    """Runs rdm1check, with `env` added to the test's environment."""
    if "input" not in how:
        how.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run([*prefix, program, *arguments], capture_output=True, timeout=300, check=False,
                          env={**os.environ, **(env or {})}, **how)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Sanitizer" not in done.stderr and "CRITICAL" not in done.stderr, done.stderr
    return done


def report(*arguments, **how):
    """Returns the exit status, and the JSON report on the first file."""
    done = run("--format", "json", *arguments, **how)
    return done.returncode, json.loads(done.stdout)["files"][0]


def exchanges(grants, **connection):
    """A NULL call and its reply for each grant: call i is frame 2i + 2, with XID i, and takes a millisecond."""
    capture = Capture()
    tcp = Tcp(capture, **connection)
    for xid, grant in enumerate(grants, 1):
        tcp.send(CLIENT, wire.call(xid))
        tcp.send(SERVER, wire.reply(xid, credit=grant))
    return capture, tcp


def zero_grant(path, **connection):
    """Saves a capture of six messages, in which the reply in frame 7 grants no credit."""
    return exchanges([8, 0, 8], **connection)[0].save(path)


class Case(harness.Case):
    def assertRefused(self, done, cause):
        self.assertEqual(done.returncode, 2, done.stdout + done.stderr)
        self.assertIn(cause, done.stderr)
        self.assertNotIn("PASS", done.stdout)

    def assertFindsZeroGrant(self, *arguments, **how):
        status, file = report(*arguments, **how)
        self.assertEqual((status, file["error"], file["messages"]), (1, None, 6))
        self.assertEqual([(f["name"], f["frame"]) for f in file["findings"] if f["fails"]], [("zero_grant", 7)])
