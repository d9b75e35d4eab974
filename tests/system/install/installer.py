"""Runs CMake's installers on the build under test."""
import os
import subprocess

from support import harness


def run_installer(*command, env=None, **how):
    """Returns the installer's output, and the files that it lists as installed."""
    # Restore the manifest afterwards: the user may need it to uninstall.
    manifest = harness.BUILD / "install_manifest.txt"
    before = manifest.read_bytes() if manifest.exists() else None
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("DESTDIR", "XDG_", "WIRESHARK_"))}
    try:
        done = subprocess.run(command, env={**clean, **(env or {})}, capture_output=True, text=True, check=False, **how)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout, manifest.read_text().splitlines()
    finally:
        if before is None:
            manifest.unlink(missing_ok=True)
        else:
            manifest.write_bytes(before)
