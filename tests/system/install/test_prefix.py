"""`cmake --install`: system-wide (staged), for one user, and anywhere else."""
import re
import subprocess
from pathlib import Path

from installer import run_installer
from support import harness, tshark
from support.checker import Case, zero_grant

COMMANDS = ("rdm1cap", "rdm1check", "rdm1link")


def install(prefix, **how):
    return run_installer("cmake", "--install", harness.BUILD, "--prefix", prefix, **how)


def as_user(home, *arguments):
    """Runs tshark as a user who has not chosen a plugin folder."""
    how = tshark.launch()
    del how["env"]["WIRESHARK_PLUGIN_DIR"]
    how["env"]["HOME"] = str(home)
    if "folders" in arguments:
        del how["env"]["WIRESHARK_EXTCAP_DIR"]
    return subprocess.run(["tshark", *arguments], capture_output=True, text=True, check=True, timeout=300, **how).stdout


class Prefix(Case):
    def assertChecks(self, prefix):
        self.assertFindsZeroGrant(zero_grant(self.tmp / "a.pcap"), program=prefix / "bin/rdm1check", cwd="/")

    def test_system_wide_reaches_the_folders_that_tshark_names(self):
        folders = dict(re.findall(r"(.*?):\s*(.*)", as_user(self.tmp, "-G", "folders")))
        for prefix in ("usr", "usr/local"):
            with self.subTest(prefix):
                stage = self.tmp / prefix.replace("/", " ")
                _, manifest = install(f"/{prefix}", env={"DESTDIR": stage}, umask=0o077)
                plugin = Path(f"{stage}{folders['Global Plugins']}/epan/rdm1.so")
                extcap = Path(f"{stage}{folders.get('Global Extcap path') or folders['Extcap path']}/rdm1cap")
                self.assertTrue(plugin.samefile(next((stage / prefix).glob("lib/wireshark/plugins/*/epan/rdm1.so"))))
                self.assertTrue(extcap.samefile(stage / prefix / "bin/rdm1cap"))
                self.assertTrue(Path(f"{stage}{folders['Global configuration']}/profiles/rdm1/colorfilters").exists())
                self.assertEqual([path for path in stage.rglob("wireshark/**/") if ~path.stat().st_mode & 0o005], [])
                self.assertEqual({Path(f"{stage}{path}") for path in manifest},
                                 {path for path in stage.rglob("*") if not path.is_dir()})
                self.assertChecks(stage / prefix)

    def test_for_one_user(self):
        install(self.tmp / ".local", env={"HOME": self.tmp})
        self.assertIn("rdm1.so", as_user(self.tmp, "-G", "plugins"))
        self.assertIn("extcap", next(line for line in as_user(self.tmp, "-G", "plugins").splitlines() if "rdm1cap" in line))
        self.assertIn("0.001000", as_user(self.tmp, "-C", "rdm1", "-t", "ad", "-r", zero_grant(self.tmp / "a.pcap")))
        self.assertChecks(self.tmp / ".local")

    def test_a_users_own_settings_survive(self):
        # Wireshark stops reading ~/.wireshark once ~/.config/wireshark exists.
        (self.tmp / ".wireshark").mkdir()
        install(self.tmp / ".local", env={"HOME": self.tmp})
        self.assertFalse((self.tmp / ".config").exists())
        colours = self.tmp / ".wireshark/profiles/rdm1/colorfilters"
        colours.write_text("mine")
        install(self.tmp / ".local", env={"HOME": self.tmp})
        self.assertEqual(colours.read_text(), "mine")

    def test_another_prefix_is_self_contained_and_can_be_moved(self):
        talk, manifest = install("here", cwd=self.tmp)
        self.assertIn(f"WIRESHARK_PLUGIN_DIR={self.tmp}/here/lib/wireshark/plugins", talk)
        self.assertEqual([path for path in manifest if not path.startswith((f"{self.tmp}/here/", "here/"))], [])
        moved = (self.tmp / "here").rename(self.tmp / "over there")
        self.assertChecks(moved)
        for name in COMMANDS:
            with self.subTest(name):
                self.assertIn(name, subprocess.check_output([moved / "bin" / name, "--version"], text=True))
                self.assertIn("Examples:", subprocess.check_output([moved / "bin" / name, "--help"], text=True))
                self.assertTrue((moved / f"share/man/man1/{name}.1").exists())
                self.assertTrue((moved / f"share/bash-completion/completions/{name}").exists())


if __name__ == "__main__":
    harness.main()
