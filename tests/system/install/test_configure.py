"""Configuring a source build on a system that has no Wireshark for the plugin, or an old GLib."""
import json
import os
import shlex
import subprocess
from pathlib import Path

from support import harness


class Configure(harness.Case):
    def setUp(self):
        """Lets pkg-config see every module of this machine except Wireshark's."""
        super().setUp()
        self.modules, self.build = self.tmp / "modules", self.tmp / "build"
        self.modules.mkdir()
        usual = subprocess.check_output(["pkg-config", "--variable", "pc_path", "pkg-config"], text=True).strip()
        folders = [os.environ.get("PKG_CONFIG_PATH", ""), os.environ.get("PKG_CONFIG_LIBDIR", usual)]
        for folder in filter(None, ":".join(folders).split(":")):
            for module in Path(folder).glob("*.pc"):
                if module.stem != "wireshark" and not (self.modules / module.name).exists():
                    (self.modules / module.name).symlink_to(module)

    def provide(self, module, version):
        (self.modules / f"{module}.pc").unlink(missing_ok=True)
        (self.modules / f"{module}.pc").write_text(f"Name: {module}\nDescription:\nVersion: {version}\nLibs: -lm\n")

    def configure(self, *options):
        """Returns the exit status, and the output with its white space collapsed, since CMake wraps its errors."""
        done = subprocess.run(["cmake", "-S", harness.SOURCE, "-B", self.build, "-G", "Unix Makefiles",
                               "-DCMAKE_BUILD_TYPE=Debug", "-DBUILD_TESTING=OFF", *options],
                              env={**os.environ, "PKG_CONFIG_LIBDIR": self.modules, "PKG_CONFIG_PATH": ""},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
        return done.returncode, " ".join(done.stdout.split())

    def targets(self):
        return set(subprocess.check_output(["cmake", "--build", self.build, "--target", "help"], text=True).split())

    def assertOnlyCommands(self):
        status, talk = self.configure()
        self.assertEqual(status, 0, talk)
        self.assertIn("Building rdm1check, rdm1cap and rdm1link, but not the plugin: the headers of Wireshark 4.0", talk)
        self.assertEqual(self.targets() & {"rdm1", "rdm1cap", "rdm1check", "rdm1link"}, {"rdm1cap", "rdm1check", "rdm1link"})

    def test_the_plugin_follows_wiresharks_headers_as_they_come_and_go(self):
        self.assertOnlyCommands()
        self.provide("wireshark", "3.4.10")
        self.assertOnlyCommands()
        for series in ("4.2", "4.4"):
            self.provide("wireshark", f"{series}.1")
            self.assertIn(f"Building the plugin for Wireshark {series}", self.configure()[1])
            self.assertIn("rdm1", self.targets())
        (self.modules / "wireshark.pc").unlink()
        self.assertOnlyCommands()

    def test_a_plugin_that_was_asked_for_is_never_left_out(self):
        status, talk = self.configure("-DRDM1_PLUGIN=ON")
        self.assertNotEqual(status, 0)
        self.assertIn("apt-get install libwireshark-dev", talk)

    def test_glib_2_68_is_enough(self):
        self.provide("glib-2.0", "2.66.8")
        self.assertIn("glib-2.0>=2.68 was not found", self.configure()[1])
        self.provide("glib-2.0", "2.68.0")
        self.assertOnlyCommands()

    def test_the_compiler_refuses_a_function_that_is_newer_than_glib_2_68(self):
        self.assertEqual(self.configure("-DRDM1_WERROR=ON")[0], 0)
        entry = next(each for each in json.loads((self.build / "compile_commands.json").read_text())
                     if each["file"].endswith("check/main.c"))
        flags = shlex.split(entry["command"])

        def compiled(function):
            source = f"#include <glib.h>\nvoid (*used)(void) = (void (*)(void)){function};\n"
            return subprocess.run([*flags[:flags.index("-o")], "-fsyntax-only", "-xc", "-"], input=source, text=True,
                                  capture_output=True, check=False)

        self.assertEqual(compiled("g_string_replace").stderr, "")
        refused = compiled("g_aligned_alloc0")
        self.assertNotEqual(refused.returncode, 0)
        self.assertIn("g_aligned_alloc0", refused.stderr)


if __name__ == "__main__":
    harness.main()
