/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tshark.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "file/buffer.h"
#include "relay/relay.h"
#include "stage.h"

enum {
    SUMMARY_LINES = 3,
    MAX_ERROR_BYTES = 64 << 10,
};

struct tshark {
    struct source source;
    const struct stage *stage;
    struct child child;
    int errors; /* a memfd that collects tshark's standard error */
    GThread *copier;
    struct rdm1_relay relay;
    char greeting[sizeof RDM1_RELAY_GREETING + 32];
};

static const char *const fixed_arguments[][2] = {
    {"-n", "-q"},
    {"-r", "-"}, /* so tshark needs no access to the path, and the path cannot be taken for an option */
    {"-z", "rfc8166,relay"},
    /* The engine reassembles and decodes for itself, so doing that in tshark would only cost time. */
    {"-o", "tcp.desegment_tcp_streams:FALSE"},
    {"-o", "tcp.analyze_sequence_numbers:FALSE"},
    {"-o", "tcp.calculate_timestamps:FALSE"},
    {"-o", "udp.calculate_timestamps:FALSE"},
    {"--disable-protocol", "rpc"},
    {"--disable-protocol", "iwarp_mpa"},
};

static bool spawn(struct tshark *tshark, const GPtrArray *preferences, const int fds[3], GError **error)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();

    g_ptr_array_add(arguments, tshark->stage->tshark);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(fixed_arguments); i++)
        g_ptr_array_add(arguments, (char *)fixed_arguments[i / 2][i % 2]);
    for (guint i = 0; i < preferences->len; i++) {
        g_ptr_array_add(arguments, (char *)"-o");
        g_ptr_array_add(arguments, preferences->pdata[i]);
    }
    g_ptr_array_add(arguments, NULL);
    return stage_spawn(tshark->stage, (const char *const *)arguments->pdata, fds, &tshark->child, error);
}

/* Copies the input pipe to tshark through a second pipe, starting with the bytes that were read already. */
static gpointer copy_input(gpointer data)
{
    struct input *input = data;
    char bytes[1 << 16];
    sigset_t broken_pipe;

    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, NULL);
    for (ssize_t size = 0, done = 0, count = 1; count > 0; done += count) {
        if (done == size) {
            size = input_read(input, bytes, sizeof bytes);
            done = 0;
        }
        count = size > 0 ? write(input->destination, bytes + done, (size_t)(size - done)) : 0;
    }
    close(input->destination);
    input->destination = -1;
    return NULL;
}

static bool run(struct tshark *tshark, struct input *input, const GPtrArray *preferences, GError **error)
{
    int in[2] = {input->fd, -1}, out[2];

    if (!g_unix_open_pipe(out, FD_CLOEXEC, error))
        return false;
    tshark->relay.file = fdopen(out[0], "r");
    if (!input->is_pipe || g_unix_open_pipe(in, FD_CLOEXEC, error))
        spawn(tshark, preferences, (const int[]){in[0], out[1], tshark->errors}, error);
    close(out[1]);
    if (in[1] >= 0) {
        close(in[0]);
        input->destination = in[1];
        tshark->copier = g_thread_new("feeder", copy_input, input);
    }
    return !*error;
}

static void tshark_close(struct source *source)
{
    struct tshark *tshark = (struct tshark *)source;

    child_signal(&tshark->child, SIGKILL);
    child_wait(&tshark->child);
    if (tshark->copier)
        g_thread_join(tshark->copier);
    if (tshark->relay.file)
        fclose(tshark->relay.file);
    if (tshark->errors >= 0)
        close(tshark->errors);
    g_byte_array_unref(tshark->relay.bytes);
    g_free(tshark);
}

/* Joins the first lines of tshark's standard error into one line about the user's file. */
static char *summarise_errors(const char *errors)
{
    g_auto(GStrv) lines = g_strsplit(errors, "\n", -1);
    GString *summary = g_string_new(NULL);
    unsigned kept = 0;

    for (char **line = lines; *line && kept < SUMMARY_LINES; line++) {
        if (*g_strstrip(*line) && !g_str_has_prefix(*line, "Running as user"))
            g_string_append_printf(summary, kept++ ? " %s" : "%s", *line);
    }
    g_string_replace(summary, "tshark: ", "", 0);
    g_string_replace(summary, "standard input", "file", 0);
    g_string_replace(summary, "file \"-\"", "file", 0);
    return g_string_free(summary, FALSE);
}

static void explain_failure(const struct stage *stage, int status, const char *errors, GError **error)
{
    g_autofree char *summary = summarise_errors(errors);
    bool no_plugin = strstr(errors, "\"rfc8166,relay");

    if (WIFSIGNALED(status))
        g_set_error(error, CHECK_ERROR, 0, "tshark was ended by signal %d (%s). %s", WTERMSIG(status),
                    g_strsignal(WTERMSIG(status)), summary);
    else if (no_plugin && strstr(errors, "Running as user"))
        g_set_error(error, CHECK_ERROR, 0,
                    "tshark did not load the plugin: with user or group 0 it loads only those installed "
                    "system-wide, and this process may not change its ids. Install rdm1 system-wide, or run "
                    "with another user and group");
    else if (no_plugin && strstr(errors, "failed to map segment"))
        g_set_error(error, CHECK_ERROR, 0,
                    "tshark could not map the plugin from %s; if that is mounted noexec, set TMPDIR to "
                    "another folder",
                    stage->folder);
    else if (no_plugin)
        g_set_error(error, CHECK_ERROR, 0,
                    "%s did not load the plugin %s, which needs Wireshark " WIRESHARK_SERIES ". It said: %s",
                    stage->tshark, stage->plugin, summary);
    else if (*summary)
        g_set_error(error, CHECK_ERROR, 0, "tshark: %s", summary);
    else
        g_set_error(error, CHECK_ERROR, 0,
                    "tshark exited with status %d before it had passed on every packet", WEXITSTATUS(status));
}

/*
 * Reaps tshark, and sets an error unless it has relayed every packet. `ended` says that the end record has
 * come.
 */
static void check_exit(struct tshark *tshark, bool ended, GError **error)
{
    g_autoptr(GRegex) plugin_bug =
        g_regex_new("Dissector bug, protocol (rdm1|rfc8166|verbs).*", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *raw_errors = g_malloc0(MAX_ERROR_BYTES + 1);

    fclose(g_steal_pointer(&tshark->relay.file));
    child_wait(&tshark->child);

    const int status = tshark->child.status;
    g_autofree char *errors =
        g_utf8_make_valid(raw_errors, MAX(pread(tshark->errors, raw_errors, MAX_ERROR_BYTES, 0), 0));
    if (g_regex_match(plugin_bug, errors, 0, &match)) {
        g_autofree char *line = g_match_info_fetch(match, 0);
        g_set_error(error, CHECK_ERROR, 0, "the plugin failed: %s", line);
    } else if (ended && WIFEXITED(status) && strstr(errors, "cut short")) {
        g_set_error_literal(error, FILE_ERROR, FILE_ERROR_CUT_SHORT, "the file is cut short");
    } else if (!ended || status != 0) {
        explain_failure(tshark->stage, status, errors, error);
    }
}

static enum source_item tshark_next(struct source *source, GError **error)
{
    struct tshark *tshark = (struct tshark *)source;

    if (!*tshark->greeting && fgets(tshark->greeting, sizeof tshark->greeting, tshark->relay.file) &&
        !g_str_equal(tshark->greeting, RDM1_RELAY_GREETING)) {
        g_set_error(error, CHECK_ERROR, 0,
                    "tshark's output is not that of the plugin of rdm1 " RDM1_VERSION "; it begins \"%s\"",
                    g_strchomp(tshark->greeting));
        return SOURCE_END;
    }

    const enum rdm1_relayed relayed = rdm1_relay_read(&tshark->relay);
    if (relayed == RDM1_RELAYED_PACKET) {
        source->packet = tshark->relay.packet;
        return SOURCE_PACKET;
    }
    if (relayed == RDM1_RELAYED_STATISTICS) {
        source->statistics = tshark->relay.statistics;
        return SOURCE_STATISTICS;
    }
    check_exit(tshark, relayed == RDM1_RELAYED_END, error);
    return SOURCE_END;
}

struct source *tshark_open(struct input *input, const GPtrArray *preferences, GStringChunk *descriptions,
                           GError **error)
{
    const struct stage *stage = stage_get(error);

    if (!stage)
        return NULL;

    struct tshark *tshark = g_new0(struct tshark, 1);
    tshark->source = (struct source){.next = tshark_next, .close = tshark_close};
    tshark->stage = stage;
    tshark->relay = (struct rdm1_relay){.descriptions = descriptions, .bytes = g_byte_array_new()};
    tshark->errors = memfd_create("tshark", MFD_CLOEXEC);
    if (tshark->errors < 0)
        g_set_error(error, CHECK_ERROR, 0, "cannot run tshark: %s", g_strerror(errno));
    else if (run(tshark, input, preferences, error))
        return &tshark->source;
    tshark_close(&tshark->source);
    return NULL;
}
