"""rdm1check needs no Wireshark. A tshark that it runs gets its plugin, and none of the user's settings."""
import shutil
import subprocess

from support import harness
from support.checker import BY_TSHARK, Case, copy_build, run, unprivileged, zero_grant


class Surroundings(Case):
    def setUp(self):
        super().setUp()
        self.capture = zero_grant(self.tmp / "a.pcap")
        self.program, self.plugin = copy_build(self.tmp / "a prefix")

    def test_the_users_wireshark_has_no_say(self):
        home = self.tmp / "home"
        config, plugins = home / ".config/wireshark", home / ".local/lib/wireshark/plugins"
        config.mkdir(parents=True)
        (config / "preferences").write_text("rdm1.encoding: compact\nrfc8166.inline_threshold: 8\n")
        (config / "disabled_protos").write_text("tcp\nrdm1\nrfc8166\n")
        (config / "decode_as_entries").write_text("decode_as_entry: ip.proto,6,TCP,UDP\n")
        shutil.copytree(self.plugin.parents[2], plugins)
        for folder in (plugins, self.plugin.parents[2]):
            (folder / "noisy.lua").write_text("print('noise')\n")
        env = {"HOME": home, "XDG_CONFIG_HOME": config.parent, "WIRESHARK_CONFIG_DIR": config,
               "WIRESHARK_PLUGIN_DIR": self.tmp, "WIRESHARK_DATA_DIR": config, "WIRESHARK_LOG_LEVEL": "noisy",
               "WIRESHARK_RUN_FROM_BUILD_DIRECTORY": "1", "LC_ALL": "de_DE.UTF-8"}
        self.assertFindsZeroGrant(*BY_TSHARK, self.capture, program=self.program, env=env, **unprivileged())

    def test_through_a_link_and_by_a_relative_path(self):
        (self.tmp / "link").symlink_to(self.program)
        self.assertFindsZeroGrant(*BY_TSHARK, "a.pcap", program="./link", cwd=self.tmp)

    def test_no_wireshark_at_all(self):
        self.plugin.unlink()
        bare = {"program": self.program, "env": {"PATH": self.tmp, "TMPDIR": self.tmp / "missing"}}
        self.assertFindsZeroGrant("-o", "rdm1.encoding:xdr", self.capture, **bare)
        self.assertNotRegex(subprocess.check_output(["ldd", self.program], text=True), "wireshark|wiretap|wsutil")
        (self.tmp / "b").write_bytes(b"snoop" + bytes(50))
        self.assertRefused(run(self.tmp / "b", **bare), "`editcap -F pcapng IN OUT`. That needs tshark, but tshark is not on")

    def test_no_tshark(self):
        self.assertRefused(run(*BY_TSHARK, self.capture, env={"PATH": self.tmp}), "tshark is not on the PATH")

    def test_no_plugin(self):
        self.plugin.unlink()
        self.assertRefused(run(*BY_TSHARK, self.capture, program=self.program), "the plugin is missing")

    def test_a_plugin_that_does_not_load(self):
        self.plugin.write_text("not a library")
        self.assertRefused(run(*BY_TSHARK, self.capture, program=self.program), f"did not load the plugin {self.plugin}")

    def test_no_temporary_folder(self):
        self.assertRefused(run(*BY_TSHARK, self.capture, env={"TMPDIR": self.tmp / "missing"}), "TMPDIR")

    def test_a_capture_that_the_user_may_not_read(self):
        self.capture.chmod(0)
        self.assertRefused(run(self.capture, program=self.program, **unprivileged()), "Permission denied")


if __name__ == "__main__":
    harness.main()
