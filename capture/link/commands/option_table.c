/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The table of rdm1link's options. An option whose default depends on another option has no preset here;
 * options.c sets its default.
 */
#include "cli/messages.h"
#include "cli/values.h"
#include "fault_table.h"
#include "options.h"

#define READ(reader, member) CLI_READ(reader, struct options, member)
#define COMPLETE_CASES "\"$1\" conform --list 2>/dev/null | cut -d ' ' -f 1"

/* Reads a choice into an enum that starts at 1, so that 0 means that the option was not given. */
static bool read_choice_from_1(const struct cli_option *option, const char *text, void *field, GError **error)
{
    bool known = cli_choice(option, text, field, error);

    *(unsigned *)field += known;
    return known;
}

G_STATIC_ASSERT(RDM1_COMPACT == 1 && RDM1_XDR == 2 && SIDE_LISTEN == 1 && SIDE_CONNECT == 2 &&
                SIDE_BOTH == 3);

static bool read_names(const struct cli_option *option, const char *text, void *field, GError **error)
{
    GPtrArray *names = *(GPtrArray **)field;
    g_auto(GStrv) items = list_items(text);
    guint before = names->len;

    for (char **item = items; *item; item++)
        if (**item)
            g_ptr_array_add(names, g_strdup(*item));
    /* An empty list, as from an unset shell variable, must not select every case. */
    return names->len > before || usage_error(error, "--%s needs the name of a case", option->name);
}

static bool read_path(const struct cli_option *option G_GNUC_UNUSED, const char *text, void *field,
                      GError **error G_GNUC_UNUSED)
{
    g_ptr_array_add(*(GPtrArray **)field, (char *)text);
    return true;
}

static bool read_fault(const struct cli_option *option G_GNUC_UNUSED, const char *text, void *field,
                       GError **error)
{
    enum rdm1_rule_id rule = *(enum rdm1_rule_id *)field = rdm1_rule_named(text);

    if (rule == RULE_COUNT)
        return usage_error(error, "unknown fault '%s'; see rdm1link ping --list-faults", text);
    return faults[rule].what ||
           usage_error(error, "no RDM1 requester can cause '%s'; see rdm1link ping --list-faults", text);
}

static const struct cli_group listening = {
    "Listening (conform, serve, bridge)",
    (const struct cli_option[]){
        {"listen", "HOST:PORT", READ(cli_text, listen_text),
         .help = "the address to listen on; a bare port means loopback, and port 0 picks a free port"},
        {0},
    },
};

static const struct cli_group connecting = {
    "Connecting (conform, ping, bridge)",
    (const struct cli_option[]){
        {"connect", "HOST:PORT", READ(cli_text, connect_text),
         .help = "the address to connect to; a bare port means loopback"},
        {0},
    },
};

static const struct cli_group calling = {
    "Calls to a server (conform, ping)",
    (const struct cli_option[]){
        {"rdma", READ(cli_flag, rdma),
         .help = "use an RDMA device instead of RDM1; the port then defaults to 20049", .more = "See RDMA."},
        {"program", "N", READ(cli_number, program), .max = INT_MAX, .preset = "100003",
         .help = "the RPC program whose NULL procedure is called"},
        {"program-version", "N", READ(cli_number, program_version), .max = INT_MAX,
         .help = "the version of the RPC program; the default is 3",
         .more = "If the server lacks NFS version 3, `ping --rdma` calls the highest version that the server "
                 "offers."},
        {0},
    },
};

static const struct cli_group cases = {
    "The suite (conform)",
    (const struct cli_option[]){
        {"only", "NAME[,NAME...]", READ(read_names, only), .completer = COMPLETE_CASES,
         .help = "run and report only these cases"},
        {"skip", "NAME[,NAME...]", READ(read_names, skip), .completer = COMPLETE_CASES,
         .help = "report these cases as skipped"},
        {"list", READ(cli_flag, list),
         .help = "list each case's name, peer, level and reference, and the message that it sends",
         .more = "With `--connect`, `--listen` or `--rdma`, only the cases of that kind of run are listed."},
        {"export", "PATH", READ(cli_text, export_path),
         .help = "with `--rdma`: a directory, given from the server's NFSv4 root, in which the suite may "
                 "create files",
         .more = "The suite removes its files afterwards, and touches no others. Without this option, the "
                 "cases that need files are "
                 "skipped."},
        {"expect", "FILE", READ(read_path, expect_paths), .names_file = true,
         .help = "a list of cases that are known to fail; their failure does not change the exit status",
         .more = "The file has one case name on each line, and `#` begins a comment. A listed case that "
                 "passes is marked as `news`. The option can be repeated."},
        {"format", "FORMAT", READ(cli_choice, format),
         .choices = (const char *const[]){"text", "json", "junit", NULL}, .preset = "text",
         .help = "the format of the report: `text`, `json` or `junit`"},
        {0},
    },
};

static const struct cli_group pinging = {
    "Round trips (ping)",
    (const struct cli_option[]){
        {"count", "N", .letter = 'c', READ(cli_number, count), .min = 1, .max = 100000000, .preset = "100",
         .help = "the number of calls to send"},
        {"window", "N", READ(cli_number, window), .min = 1, .max = MAX_GRANT, .preset = "1",
         .help = "the most calls in flight; the server's credit grant also limits them"},
        {"size", "BYTES", READ(cli_number, size), .max = 1 << 30,
         .help = "pad each RPC call with zeros to this size; without padding it has 40 bytes"},
        {"fault", "NAME", READ(read_fault, fault),
         .completer = "\"$1\" ping --list-faults 2>/dev/null | cut -d ' ' -f 1",
         .help = "provoke the rdm1check finding of this name, and show how the server reacts",
         .more = "A valid call is sent first. After the fault, another valid call on a new connection, which "
                 "is not recorded, checks that the server has survived."},
        {"list-faults", READ(cli_flag, list_faults),
         .help = "list the names for `--fault`, and the message that each sends"},
        {0},
    },
};

static const struct cli_group bridging = {
    "The bridge (bridge)",
    (const struct cli_option[]){
        {"rdm1", "SIDE", READ(read_choice_from_1, rdm1_sides),
         .choices = (const char *const[]){"listen", "connect", "both", NULL},
         .help = "the side that speaks RDM1: `listen`, `connect` or `both`"},
        {0},
    },
};

static const struct cli_group serving = {
    "Serving (serve, bridge)",
    (const struct cli_option[]){
        {"grant", "N", READ(cli_number, grant), .min = 1, .max = MAX_GRANT, .preset = "32",
         .help = "the number of credits to grant; a bridge also requests this many"},
        {"max-connections", "N", READ(cli_number, max_connections), .min = 1, .max = 4096, .preset = "256",
         .help = "the most connections, or UDP peers, to serve at once"},
        {0},
    },
};

static const struct cli_group datagrams = {
    "UDP (serve, ping, bridge)",
    (const struct cli_option[]){
        {"udp", READ(cli_flag, udp), .help = "carry RDM1 over UDP",
         .more = "A bridge still uses TCP on its side for plain RPC."},
        {0},
    },
};

static const struct cli_group waiting = {
    "Timeouts",
    (const struct cli_option[]){
        {"connect-timeout", "MS", READ(cli_number, connect_timeout_ms), .min = 1, .max = INT_MAX,
         .preset = "10000",
         .help = "how long to spend resolving the name and connecting; a refused connection is retried"},
        {"timeout", "MS", READ(cli_number, timeout_ms), .min = 1, .max = INT_MAX,
         .help = "how long to wait for a reply (default: 5000 for ping, 2000 for conform), or for a stalled "
                 "peer (default: 30000)",
         .more = "`conform` also waits this long for a COMMAND to end. For `serve` and `bridge`, a peer has "
                 "stalled when it stops inside a message or does not read; an idle TCP connection never "
                 "times out."},
        {0},
    },
};

static const struct cli_group framing = {
    "RDM1",
    (const struct cli_option[]){
        {"encoding", "NAME", READ(read_choice_from_1, encoding),
         .choices = (const char *const[]){"compact", "xdr", NULL},
         .help = "the header encoding of calls: `compact`, which is the default, or `xdr`",
         .more = "A reply uses the encoding of its call. On an accepted connection, calls use the encoding "
                 "that the peer has used."},
        {"max-frame", "BYTES", READ(cli_number, max_frame), .min = 1 << 16, .max = 1 << 30,
         .help = "the size of the largest message; the default is 16777216"},
        {"rcvbuf", "BYTES", READ(cli_number, rcvbuf), .max = INT_MAX,
         .help = "the size of the socket's receive buffer",
         .more = "If the kernel grants less, both sizes are printed."},
        {"sndbuf", "BYTES", READ(cli_number, sndbuf), .max = INT_MAX,
         .help = "the size of the socket's send buffer"},
        {"write", "FILE", .letter = 'w', READ(cli_text, recording_path), .names_file = true,
         .help = "record the RDM1 side as pcapng; `-` is standard output",
         .more = "The packet headers are reconstructed. The file is created with mode 0600, and belongs to "
                 "the user who ran the command, also under sudo. With `-`, the report of `ping` or `conform` "
                 "goes to standard error."},
        {"force", READ(cli_flag, force), .help = "replace the recording's FILE if it exists"},
        {0},
    },
};

const struct cli_group *const conform_groups[] = {&connecting, &listening, &cases, &calling,
                                                  &waiting,    &framing,   NULL};
const struct cli_group *const serve_groups[] = {&listening, &serving, &datagrams, &waiting, &framing, NULL};
const struct cli_group *const ping_groups[] = {&connecting, &pinging, &calling, &datagrams,
                                               &waiting,    &framing, NULL};
const struct cli_group *const bridge_groups[] = {&listening, &connecting, &bridging, &serving,
                                                 &datagrams, &waiting,    &framing,  NULL};
