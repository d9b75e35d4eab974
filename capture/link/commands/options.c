/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/codec/frame.h"
#include "fault_table.h"
#include "link/endpoint/socket/socket.h"
#include "link/endpoint/verbs/verbs.h"
#include "link/process.h"

enum {
    LISTENERS = COMMAND_SERVE | COMMAND_BRIDGE,
    DIALLERS = COMMAND_PING | COMMAND_BRIDGE,
    CALLERS = COMMAND_PING | COMMAND_CONFORM,
    ALL = LISTENERS | DIALLERS | COMMAND_CONFORM,
    /* The size of a header without chunks in the compact encoding, which is the larger one. */
    INLINE_HEADER = 32,
    /* getopt_long returns this plus a long option's id, which no short option's letter can equal. */
    LONG_OPTION = 256,
};

static const char overview[] =
    "Usage: rdm1link COMMAND [OPTION...]\n"
    "A test link for RPC-over-RDMA (RFC 8166), in the RDM1 framing or, with --rdma, on an RDMA device.\n\n"
    "  conform  test a server or a client against the RFC, case by case\n"
    "  serve    answer RPC NULL calls, and bad headers with ERR_VERS or ERR_CHUNK\n"
    "  ping     send calls and print rate and latency, or break a rule with --fault\n"
    "  bridge   convert between RPC over TCP and RDM1, or relay and record RDM1\n\n"
    "  rdm1link COMMAND --help   the options of a command\n"
    "  rdm1link --version\n\n"
    "Examples:\n"
    "  rdm1link serve --listen 20049 &\n"
    "  rdm1link conform --connect 20049\n"
    "  rdm1link ping --rdma --connect server\n"
    "  rdm1link ping --connect 20049 --count 1000 --window 8 -w ping.pcapng\n"
    "  rdm1link bridge --listen 12049 --connect server:20049 --rdm1 connect -w nfs.pcapng\n";

static const struct {
    const char *name, *synopsis, *summary, *examples;
} commands[] = {
    {"serve", "--listen HOST:PORT [OPTION...]", "Answers RPC NULL calls over RDM1, until it is interrupted.",
     "Examples:\n"
     "  rdm1link serve --listen 20049\n"
     "  rdm1link serve --listen '[::1]:20049' --udp --grant 4 -w serve.pcapng\n"},
    {"ping", "--connect HOST:PORT [OPTION...]",
     "Sends RPC NULL calls over RDM1, and prints rate and latency.\n"
     "With --rdma it calls a real NFS/RDMA server, and first prints what that offers.\n"
     "Exit status: 0 every call got SUCCESS, 1 a call failed, was refused or was lost,\n"
     "2 usage error, or no RDMA library or device.\n"
     "With --fault: 0 the server survived the fault, 1 it did not, or the fault could not be sent.",
     "Examples:\n"
     "  rdm1link ping --connect 20049 --count 10000 --window 16 --size 4096\n"
     "  rdm1link ping --rdma --connect server\n"
     "  rdm1link ping --connect server:20049 --fault bad_version -w fault.pcapng\n"},
    {"bridge", "--listen HOST:PORT --connect HOST:PORT --rdm1 listen|connect|both [OPTION...]",
     "Joins each connection that it accepts to a new one, until it is interrupted.\n"
     "It has no authentication, and the server sees the bridge's address, not the client's.",
     "Examples:\n"
     "  rdm1link bridge --listen 20049 --connect 2049 --rdm1 listen     # before an NFS server\n"
     "  rdm1link bridge --listen 12049 --connect 20049 --rdm1 connect   # for an NFS client\n"
     "  rdm1link bridge --listen 20050 --connect 20049 --rdm1 both -w link.pcapng\n"},
    {"conform", "[OPTION...] --connect HOST:PORT | --listen HOST:PORT [-- COMMAND...]",
     "Tests the server that it connects to, or the client that connects to it, against RFC 8166.\n"
     "With --listen, COMMAND starts the client afresh for each case.\n"
     "It fails a case if it dies of a signal, or exits non-zero other than to refuse a bad reply.\n"
     "With --connect, COMMAND starts the server, and starts it again after a crash.\n"
     "COMMAND finds HOST:PORT in $RDM1_ADDRESS.\n"
     "The suite sends faulty messages: use it on test servers only.\n"
     "Exit status: 0 it conforms, 1 it failed a must, 2 no verdict (too little could be judged).",
     "Examples:\n"
     "  rdm1link conform --connect 20049 --encoding xdr\n"
     "  rdm1link conform --connect 20049 --only bad_version -w case.pcapng\n"
     "  rdm1link conform --connect 20049 -- ./server --port 20049\n"
     "  rdm1link conform --rdma --connect server --export /scratch --expect linux-6.1.txt\n"
     "  rdm1link conform --listen 0 --format junit -- sh -c 'exec ./client $RDM1_ADDRESS'\n"},
};

enum option_id {
    LISTEN,
    CONNECT,
    RDM1,
    GRANT,
    COUNT,
    WINDOW,
    SIZE,
    PROGRAM,
    PROGRAM_VERSION,
    FAULT,
    LIST_FAULTS,
    ONLY,
    SKIP,
    LIST,
    FORMAT,
    EXPORT,
    EXPECT,
    RDMA,
    UDP,
    ENCODING,
    CONNECT_TIMEOUT,
    TIMEOUT,
    RCVBUF,
    SNDBUF,
    MAX_FRAME,
    MAX_CONNECTIONS,
    WRITE,
    FORCE,
    VERSION,
    HELP,
    OPTION_COUNT
};

/* An option without a value name is a flag; one with a `field` is a number. */
#define NUMBER(member, low, high) .field = offsetof(struct options, member), .min = (low), .max = (high)
static const struct {
    const char *name, *value;
    unsigned commands;
    char letter;
    const char *help;
    size_t field;
    int min, max;
} table[OPTION_COUNT] = {
    [LISTEN] = {"listen", "HOST:PORT", LISTENERS | COMMAND_CONFORM,
                .help = "Where to listen; a bare port means loopback"},
    [CONNECT] = {"connect", "HOST:PORT", DIALLERS | COMMAND_CONFORM,
                 .help = "Where to connect; a bare port means loopback"},
    [RDM1] = {"rdm1", "SIDE", COMMAND_BRIDGE, .help = "The side that speaks RDM1: listen, connect or both"},
    [GRANT] = {"grant", "N", LISTENERS, .help = "Credits to grant (32)", NUMBER(grant, 1, MAX_GRANT)},
    [COUNT] = {"count", "N", COMMAND_PING, .help = "Calls to send (100)", NUMBER(count, 1, 100000000),
               .letter = 'c'},
    [WINDOW] = {"window", "N", COMMAND_PING, .help = "Calls in flight, as far as credits allow (1)",
                NUMBER(window, 1, MAX_GRANT)},
    [SIZE] = {"size", "BYTES", COMMAND_PING, .help = "Pad each RPC call to this size (40)",
              NUMBER(size, 0, 1 << 30)},
    [PROGRAM] = {"program", "N", CALLERS, .help = "RPC program (100003, NFS)", NUMBER(program, 0, INT_MAX)},
    [PROGRAM_VERSION] = {"program-version", "N", CALLERS, .help = "Its version (3)",
                         NUMBER(program_version, 0, INT_MAX)},
    [FAULT] = {"fault", "NAME", COMMAND_PING, .help = "Break this rule, and show how the server reacts"},
    [LIST_FAULTS] = {"list-faults", NULL, COMMAND_PING, .help = "List the names for --fault"},
    [ONLY] = {"only", "NAME[,NAME...]", COMMAND_CONFORM, .help = "Run only these cases"},
    [SKIP] = {"skip", "NAME[,NAME...]", COMMAND_CONFORM, .help = "Skip these cases"},
    [LIST] = {"list", NULL, COMMAND_CONFORM, .help = "List the cases"},
    [FORMAT] = {"format", "FORMAT", COMMAND_CONFORM, .help = "text (default), json or junit"},
    [EXPORT] = {"export", "PATH", COMMAND_CONFORM,
                .help = "With --rdma: an NFSv4 folder in which the suite may make files"},
    [EXPECT] = {"expect", "FILE", COMMAND_CONFORM, .help = "Cases that are known to fail, one on each line"},
    [RDMA] = {"rdma", NULL, CALLERS,
              .help = "Use an RDMA device instead of RDM1; the port defaults to 20049"},
    [UDP] = {"udp", NULL, LISTENERS | DIALLERS, .help = "Carry RDM1 over UDP"},
    [ENCODING] = {"encoding", "NAME", ALL, .help = "compact (default) or xdr; a reply follows its call"},
    [CONNECT_TIMEOUT] = {"connect-timeout", "MS", ALL, .help = "Time to resolve a name and connect (10000)",
                         NUMBER(connect_timeout_ms, 1, INT_MAX)},
    [TIMEOUT] = {"timeout", "MS", ALL,
                 .help = "Time for a reply (ping: 5000, conform: 2000) or a stalled peer (30000)",
                 NUMBER(timeout_ms, 1, INT_MAX)},
    [RCVBUF] = {"rcvbuf", "BYTES", ALL, .help = "Socket receive buffer", NUMBER(rcvbuf, 0, INT_MAX)},
    [SNDBUF] = {"sndbuf", "BYTES", ALL, .help = "Socket send buffer", NUMBER(sndbuf, 0, INT_MAX)},
    [MAX_FRAME] = {"max-frame", "BYTES", ALL, .help = "Largest message (16777216)",
                   NUMBER(max_frame, 1 << 16, 1 << 30)},
    [MAX_CONNECTIONS] = {"max-connections", "N", LISTENERS, .help = "Connections at once (256)",
                         NUMBER(max_connections, 1, 4096)},
    [WRITE] = {"write", "FILE", ALL, .help = "Record the RDM1 side as pcapng; - is standard output",
               .letter = 'w'},
    [FORCE] = {"force", NULL, ALL, .help = "Overwrite the recording's file"},
    [VERSION] = {"version", NULL, ALL, .help = "Print the version"},
    [HELP] = {"help", NULL, ALL, .help = "Print this help", .letter = 'h'},
};

/*
 * Each option's value, pointing into the command line. It is empty for a flag, and NULL for an option that
 * was not given.
 */
struct typed {
    const char *text[OPTION_COUNT];
};

static void print_help(unsigned index)
{
    printf("Usage: rdm1link %s %s\n\n%s\n\n", commands[index].name, commands[index].synopsis,
           commands[index].summary);
    for (int id = 0; id < OPTION_COUNT; id++) {
        if (!(table[id].commands & 1U << index))
            continue;

        const char letter[] = {'-', table[id].letter, ',', ' ', '\0'};
        g_autofree char *usage =
            g_strconcat(table[id].letter ? letter : "", "--", table[id].name, " ", table[id].value, NULL);
        printf("  %-22s %s\n", usage, table[id].help);
    }
    printf("\n%s", commands[index].examples);
}

/* The id of the option that getopt_long has returned, or OPTION_COUNT for an unknown one. */
static int id_of(int returned)
{
    int id = 0;

    while (id < OPTION_COUNT && returned != LONG_OPTION + id &&
           (returned == 0 || returned != table[id].letter))
        id++;
    return id;
}

static void add_names(GPtrArray *names, const char *text)
{
    g_autofree char **parts = g_strsplit(text, ",", -1);

    /*
     * An empty list, as from a shell variable that is not set, counts as an unknown name. It must not select
     * every case.
     */
    if (!parts[0])
        g_ptr_array_add(names, g_strdup(""));
    for (char **part = parts; *part; part++)
        g_ptr_array_add(names, *part);
}

/* Sorts the arguments into `typed`. Returns what is wrong with them in a new string, or NULL. */
static char *split(struct options *options, struct typed *typed, int argc, char **argv)
{
    struct option names[OPTION_COUNT + 1] = {0};

    /*
     * The other commands' options are listed too, or serve would take --connect as short for
     * --connect-timeout.
     */
    for (int id = 0; id < OPTION_COUNT; id++)
        names[id] = (struct option){table[id].name, table[id].value ? required_argument : no_argument, NULL,
                                    LONG_OPTION + id};
    for (int returned; (returned = getopt_long(argc, argv, "+:c:w:h", names, NULL)) != -1;) {
        int id = id_of(returned == ':' || returned == '?' ? optopt : returned);
        if (id == OPTION_COUNT)
            return optopt ? g_strdup_printf("unknown option -%c", optopt)
                          : g_strdup_printf("unknown option %s", argv[optind - 1]);
        if (!(table[id].commands & options->command))
            return g_strdup_printf("%s has no option --%s", argv[0], table[id].name);
        if (returned == ':' || returned == '?')
            return g_strdup_printf("--%s %s value", table[id].name, table[id].value ? "needs a" : "takes no");
        typed->text[id] = table[id].value ? optarg : "";
        if (id == ONLY || id == SKIP)
            add_names(id == ONLY ? options->only : options->skip, optarg);
        if (id == EXPECT)
            g_ptr_array_add(options->expect_paths, optarg);
    }
    if (optind < argc && options->command == COMMAND_CONFORM && g_str_equal(argv[optind - 1], "--")) {
        options->command_words = argv + optind;
        return NULL;
    }
    return optind < argc ? g_strdup_printf("unexpected argument '%s'", argv[optind]) : NULL;
}

static bool take_numbers(struct options *options, const struct typed *typed)
{
    for (int id = 0; id < OPTION_COUNT; id++) {
        gint64 number = 0;
        if (!table[id].field || !typed->text[id])
            continue;
        if (!g_ascii_string_to_signed(typed->text[id], 10, table[id].min, table[id].max, &number, NULL)) {
            say("--%s takes a whole number from %d to %d, not '%s'", table[id].name, table[id].min,
                table[id].max, typed->text[id]);
            return false;
        }
        *(int *)((char *)options + table[id].field) = (int)number;
    }
    return true;
}

static bool take_address(struct options *options, const struct typed *typed, enum option_id id)
{
    struct host_port *address = id == LISTEN ? &options->listen : &options->connect;

    if (!(table[id].commands & options->command) || (options->command == COMMAND_CONFORM && !typed->text[id]))
        return true;
    if (!typed->text[id]) {
        say("--%s HOST:PORT is required", table[id].name);
        return false;
    }

    const char *wrong = address_parse(typed->text[id], options->rdma ? RDM1_RPC_PORT : 0, address);
    if (!wrong && id == CONNECT && address->port == 0)
        wrong = "port 0 cannot be connected to";
    if (wrong)
        say("--%s '%s': %s", table[id].name, typed->text[id], wrong);
    return !wrong;
}

static bool take_conform(struct options *options, const struct typed *typed)
{
    static const char *const formats[] = {
        [FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", [FORMAT_JUNIT] = "junit"};
    const char *format = typed->text[FORMAT] ? typed->text[FORMAT] : formats[FORMAT_TEXT];

    options->list = typed->text[LIST];
    options->export_path = typed->text[EXPORT];
    options->rdm1_sides = (typed->text[LISTEN] ? SIDE_LISTEN : 0) | (typed->text[CONNECT] ? SIDE_CONNECT : 0);
    while (options->format < FORMAT_JUNIT && !g_str_equal(format, formats[options->format]))
        options->format++;
    if (!g_str_equal(format, formats[options->format]))
        say("--format takes text, json or junit, not '%s'", format);
    else if (options->rdm1_sides == SIDE_BOTH || (options->rdm1_sides == 0 && !options->list))
        say("give either --connect HOST:PORT to test a server, or --listen HOST:PORT to test a client");
    else if (options->export_path && !options->rdma)
        say("--export needs --rdma, since RDM1 moves no chunk data");
    else if (options->export_path && options->export_path[0] != '/')
        say("--export takes a path from the server's NFSv4 root, such as /scratch, not '%s'",
            options->export_path);
    else
        return true;
    return false;
}

static bool take_sides(struct options *options, const char *text)
{
    if (options->command == COMMAND_SERVE || g_strcmp0(text, "listen") == 0)
        options->rdm1_sides = SIDE_LISTEN;
    else if (options->command == COMMAND_PING || g_strcmp0(text, "connect") == 0)
        options->rdm1_sides = SIDE_CONNECT;
    else if (g_strcmp0(text, "both") == 0)
        options->rdm1_sides = SIDE_BOTH;
    else
        say("--rdm1 must name the side that speaks RDM1: listen, connect or both");
    return options->rdm1_sides != 0;
}

static bool take_encoding(struct options *options, const char *text)
{
    for (enum rdm1_encoding encoding = RDM1_COMPACT; encoding <= RDM1_XDR; encoding++)
        if (g_strcmp0(text, rdm1_encoding_name(encoding)) == 0)
            options->encoding = encoding;
    if (text && options->encoding == RDM1_UNSETTLED) {
        say("--encoding takes compact or xdr, not '%s'", text);
        return false;
    }
    return true;
}

/* Sets options->fault, and the encoding if the fault needs one. */
static bool take_fault(struct options *options, const char *name)
{
    enum rdm1_rule_id rule = rdm1_rule_named(name);

    if (rule == RULE_COUNT || !faults[rule].what) {
        say(rule == RULE_COUNT ? "unknown fault '%s'; see rdm1link ping --list-faults"
                               : "no RDM1 requester can cause '%s'; see rdm1link ping --list-faults",
            name);
        return false;
    }
    if (faults[rule].needs_stream && options->udp) {
        say("--fault %s needs TCP: over UDP it cannot be told from a lost or repeated datagram", name);
        return false;
    }
    if (faults[rule].only_in && options->encoding && options->encoding != faults[rule].only_in) {
        say("--fault %s exists only with --encoding %s", name, rdm1_encoding_name(faults[rule].only_in));
        return false;
    }
    if (faults[rule].only_in)
        options->encoding = faults[rule].only_in;
    options->fault = rule;
    return true;
}

/* Refuses the options that apply only to RDM1. */
static bool check_rdma(const struct options *options, const struct typed *typed)
{
    static const enum option_id rdm1_only[] = {LISTEN, FAULT, UDP, RCVBUF, SNDBUF, MAX_FRAME, WRITE, FORCE};

    for (size_t i = 0; i < G_N_ELEMENTS(rdm1_only); i++) {
        if (typed->text[rdm1_only[i]]) {
            say("--%s is only for RDM1, and cannot be used with --rdma%s", table[rdm1_only[i]].name,
                rdm1_only[i] == WRITE ? "; record with rdm1cap" : "");
            return false;
        }
    }
    if (options->encoding == RDM1_COMPACT)
        say("--encoding compact is only for RDM1, and cannot be used with --rdma");
    else if (options->window > VERBS_MAX_WINDOW)
        say("--window can be at most %d with --rdma", VERBS_MAX_WINDOW);
    else
        return true;
    return false;
}

static bool check_size(const struct options *options)
{
    int room = options->udp ? SOCKET_MAX_DATAGRAM - RDM1_PREFIX_SIZE : options->max_frame;
    int most = options->rdma ? VERBS_INLINE_SIZE - MIN_HEADER : (room - INLINE_HEADER) & ~3;

    if (options->size > most)
        say("--size can be at most %d %s", most,
            options->rdma  ? "with --rdma"
            : options->udp ? "over UDP"
                           : "without a larger --max-frame");
    return options->size <= most;
}

static bool take(struct options *options, const struct typed *typed)
{
    options->udp = typed->text[UDP];
    options->rdma = typed->text[RDMA];
    options->program_version_given = typed->text[PROGRAM_VERSION];
    options->force = typed->text[FORCE];
    options->recording_path = typed->text[WRITE];
    if (!take_numbers(options, typed) || !take_address(options, typed, LISTEN) ||
        !take_address(options, typed, CONNECT) ||
        !(options->command == COMMAND_CONFORM ? take_conform(options, typed)
                                              : take_sides(options, typed->text[RDM1])) ||
        !take_encoding(options, typed->text[ENCODING]) || (options->rdma && !check_rdma(options, typed)) ||
        !check_size(options) || (typed->text[FAULT] && !take_fault(options, typed->text[FAULT])))
        return false;
    if (options->encoding == RDM1_UNSETTLED)
        options->encoding = options->rdma ? RDM1_XDR : RDM1_COMPACT;
    return true;
}

static void print_version(void)
{
    puts("rdm1link " RDM1_VERSION);
}

static int without_command(const char *word)
{
    if (!word) {
        fputs(overview, stderr);
        return EXIT_USAGE;
    }
    if (strcmp(word, "--version") == 0) {
        print_version();
    } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        fputs(overview, stdout);
    } else {
        say("unknown command '%s': expected conform, serve, ping or bridge", word);
        return EXIT_USAGE;
    }
    return EXIT_SUCCESS;
}

bool options_parse(struct options *options, int argc, char **argv, int *status)
{
    struct typed typed = {0};
    unsigned index = 0;
    bool understood = true;

    while (index < G_N_ELEMENTS(commands) && g_strcmp0(argv[1], commands[index].name) != 0)
        index++;
    *options = (struct options){
        .command = 1U << index,
        .connect_timeout_ms = 10000,
        .timeout_ms = 1U << index == COMMAND_PING      ? 5000
                      : 1U << index == COMMAND_CONFORM ? 2000
                                                       : 30000,
        .max_frame = RDM1_DEFAULT_MAX_FRAME,
        .max_connections = 256,
        .grant = 32,
        .count = 100,
        .window = 1,
        .program = RDM1_NFS_PROGRAM,
        .program_version = 3,
        .fault = RULE_COUNT,
        .only = g_ptr_array_new_with_free_func(g_free),
        .skip = g_ptr_array_new_with_free_func(g_free),
        .expect_paths = g_ptr_array_new(),
    };
    if (index == G_N_ELEMENTS(commands)) {
        *status = without_command(argv[1]);
        return false;
    }

    g_autofree char *wrong = split(options, &typed, argc - 1, argv + 1);
    if (wrong)
        say("%s; see rdm1link %s --help", wrong, commands[index].name);
    else if (typed.text[HELP])
        print_help(index);
    else if (typed.text[VERSION])
        print_version();
    else if (typed.text[LIST_FAULTS])
        fault_list();
    else if (take(options, &typed))
        return true;
    else
        understood = false;
    *status = understood && !wrong ? EXIT_SUCCESS : EXIT_USAGE;
    return false;
}

void options_clear(struct options *options)
{
    g_ptr_array_unref(options->only);
    g_ptr_array_unref(options->skip);
    g_ptr_array_unref(options->expect_paths);
}

struct draft options_call(const struct options *o, uint32_t xid, size_t size)
{
    struct caller caller = {o->encoding, (uint32_t)o->window, (uint32_t)o->program,
                            (uint32_t)o->program_version};

    return draft_call(&caller, xid, size);
}
