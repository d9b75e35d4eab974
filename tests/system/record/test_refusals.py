"""Each refusal to record an adapter names its cause and the next step, and leaves no file."""
import errno
import shutil
import signal

from hardware import BROADCOM, CONNECTX_3, DOWN, ETHERNET, STANDINS, put
from live import NOBODY, LiveCase, Running, frames, main
from support.pcapng import File
from support.harness import command

WITHOUT_IPC_LOCK = ["setpriv", "--bounding-set=-ipc_lock"]


class Refusals(LiveCase):
    def setUp(self):
        super().setUp()
        self.host.add("hca", {**ETHERNET, "interface": "near0"}, {}, max_qp_wr=2048)

    def refused(self, port, pattern, *options, status=1, before=()):
        for earlier in None, "earlier":
            if earlier:
                self.out.write_text(earlier)
            done = self.rdm1cap("-i", port, "-w", self.out, "--force", *options, "--", "echo", "ran", status=status,
                                before=before)
            self.assertRegex(done.stderr, f"(?m)^rdm1cap: {f'cannot capture on {port}: ' if status == 1 else ''}{pattern}")
            self.assertEqual((done.stdout, self.out.read_text() if self.out.exists() else None), ("", earlier))
        self.out.unlink()

    def as_nobody(self, port, *before):
        """Runs from a folder that the user nobody can read. An ambient capability replaces setcap, which would hide
        the stand-in.
        """
        self.tmp.chmod(0o777)
        shutil.copy(STANDINS / "libibverbs.so.1", self.tmp)
        argv = [*before, shutil.copy(command("rdm1cap"), self.tmp), "-i", port, "-w", self.out, "-B", 1024]
        return Running(self, argv, env={**self.host.env, "LD_LIBRARY_PATH": str(self.tmp)}, cwd="/")

    def test_no_privilege(self):
        self.host.add("mlx4_0", {}, model=CONNECTX_3)
        for port, call in ("hca:1", "ibv_create_qp"), ("hca:2", "ibv_create_qp"), ("mlx4_0", "ibv_create_flow"):
            self.assertRegex(self.as_nobody(port, *NOBODY).end(status=1),
                             f"no permission \\({call}.*CAP_NET_RAW.*sudo setcap cap_net_raw=ep '{self.tmp}/rdm1cap'\n")
            self.assertFalse(self.out.exists())
            self.refused(port, "no permission .*user namespace", before=["setpriv", "--bounding-set=-net_raw"])

    def test_cap_net_raw_is_enough(self):
        running = self.as_nobody("hca", *NOBODY, "--inh-caps=+net_raw", "--ambient-caps=+net_raw").until("listening on")
        sent = self.host.send("hca", frames(3))
        running.end(signal.SIGINT)
        self.assertEqual(File(self.out).frames, sent)

    def test_a_software_device(self):
        self.host.add_real("rxe0")
        self.host.add_real("siw0")
        self.host.sysfs("infiniband/rxe0/parent", "near0")
        self.refused("rxe0", "it is a software device.*record its network interface: -i near0$")
        self.refused("siw0:1", "it is a software device.*`rdma link`")

    def test_no_sniffer(self):
        self.host.add("mlx4_0", ETHERNET, {}, model=CONNECTX_3)
        self.host.add("bnxt_re0", ETHERNET, model=BROADCOM)
        option = "load mlx4_core with log_num_mgm_entry_size=-1, or "
        advice = {"hca:1": "update the firmware, or record a mirror port", "hca:2": r"record with ibdump \(device hca, port 2",
                  "mlx4_0:1": option + "record a mirror port", "mlx4_0:2": option + "record with ibdump",
                  "bnxt_re0": "try a later kernel and rdma-core, or record a mirror port"}
        for call, number in ("create_qp", errno.EOPNOTSUPP), ("modify_qp", errno.EINVAL), ("create_flow", errno.EOPNOTSUPP):
            for port, words in advice.items():
                self.host.refuse(port.split(":")[0], call, number)
                self.refused(port, f".*firmware offers no sniffer \\(ibv_{call}: [^;]*; {words}", "-B", 1)
                self.host.refuse(port.split(":")[0], call, 0)

    def test_any_refusal_on_infiniband_names_ibdump(self):
        self.host.refuse("hca", "create_qp", errno.EREMOTEIO)
        self.refused("hca:2", "ibv_create_qp: Remote I/O error; .*ibdump", "-B", 1)

    def test_a_provider_without_flows(self):
        self.host.add("old", ETHERNET, flags=["legacy"], max_qp_wr=64)
        self.refused("old", ".*no sniffer \\(ibv_create_flow")

    def test_locked_memory(self):
        for limit in 0, 65536, 131072:
            self.refused("hca", "too little locked memory.*`ulimit -l`",
                         before=["prlimit", f"--memlock={limit}", *WITHOUT_IPC_LOCK])
        self.assertIn("setcap cap_net_raw,cap_ipc_lock=ep",
                      self.as_nobody("hca", "prlimit", "--memlock=0", *NOBODY).end(status=1))

    def test_the_ring_is_halved_until_it_fits_with_its_queues(self):
        for limit, kib in (1536 << 10, 1024), (1 << 20, 512), ((1 << 20) + 4096, 512), (160 << 10, 128):
            running = self.start("--force", interface="hca", before=["prlimit", f"--memlock={limit}", *WITHOUT_IPC_LOCK])
            running.freeze()
            sent = self.host.send("hca", frames(100))
            self.assertIn(f"a buffer of only {kib} KiB", running.end(signal.SIGINT, signal.SIGCONT))
            self.assertEqual(File(self.out).frames, sent[:kib // 16])

    def test_a_port_that_is_down(self):
        self.host.set_port("hca", 1, **ETHERNET, **DOWN)
        self.host.set_port("hca", 2, **DOWN)
        self.refused("hca", "port 1 is down; check its cable.*`ip link set near0 up`")
        self.refused("hca:2", "port 2 is down; check its cable and bring it up, or name another")

    def test_a_port_that_does_not_exist(self):
        for port in "hca:3", "hca:0", "hca:", "hca:1x":
            self.refused(port, f"there is no RDMA port {port}; there are hca:1, hca:2")
        self.refused("hcb:1", "there is no such interface.*`rdm1cap devices`")

    def test_another_port_as_device(self):
        self.refused("hca:1", "-i names the RDMA port hca:1, and --device another", "--device", "hca:2", status=2)
        self.rdm1cap("-i", "hca:2", "-w", self.out, "--device", "hca:2", "--", "true")
        self.assertIn("port=2", File(self.out).descriptions[0])

    def test_a_bad_filter(self):
        self.refused("hca", "bad filter 'udp prot 7'", "udp prot 7", status=2)
        self.refused("hca", "bad filter 'inbound'", "inbound", status=2)
        self.refused("hca:2", r"bad filter 'udp'.*link\[N\]", "udp", status=2)

    def test_any_other_failure_names_its_call(self):
        for call in ("query_device", "query_port", "alloc_pd", "reg_mr", "create_comp_channel", "create_cq", "create_qp",
                     "modify_qp", "post_recv", "create_flow"):
            self.host.refuse("hca", call, errno.EIO)
            self.refused("hca", f"ibv_{call}: Input/output error", "-B", 1)
            self.host.refuse("hca", call, 0)

    def test_a_device_that_libibverbs_cannot_use(self):
        self.host.refuse("hca", "open_device", errno.EACCES)
        self.refused("hca", "ibv_open_device: Permission denied .*/dev/infiniband")
        self.host.sysfs("infiniband/other/node_type", "1: CA")
        self.refused("other", "libibverbs has no provider for it .*ibverbs-providers")

    def test_a_library_that_cannot_sniff_or_is_absent(self):
        self.host.use_minimal_library()
        self.refused("hca", "this libibverbs cannot sniff .*ibv_alloc_pd.*install")
        put(self.tmp / "libibverbs.so.1", b"")
        self.host.env["LD_LIBRARY_PATH"] = str(self.tmp)
        self.refused("hca", "no verbs library .install libibverbs1")


main()
