/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "comments.h"

#include "core/report/cause.h"
#include "file/feed.h"

struct omission {
    uint64_t after; /* the number of the packet that it follows; first, since it is the key */
    int sender;     /* of that packet */
    struct rdm1_omission by_side;
};

struct kept_connection {
    struct tracked_connection *tracked;
    uint64_t number, ordinal; /* of its latest kept packet */
    int sender;
    bool owes_state;      /* its latest omission could not give the calls in flight */
    GPtrArray *omissions; /* in order, without those of no packets */
};

struct comments {
    GHashTable *connections; /* by their number in the report */
    GHashTable *omissions;   /* by `after` */
    uint32_t stall_ms;
    struct rdm1_rule_set absent;
    struct rdm1_proven proven;
};

static void kept_connection_free(void *data)
{
    struct kept_connection *c = data;

    tracked_connection_unref(c->tracked);
    g_ptr_array_unref(c->omissions);
    g_free(c);
}

static void omission_free(void *data)
{
    struct omission *omission = data;

    g_clear_pointer(&omission->by_side.waiting[0], g_array_unref);
    g_clear_pointer(&omission->by_side.waiting[1], g_array_unref);
    g_free(omission);
}

struct comments *comments_new(uint32_t stall_ms)
{
    struct comments *comments = g_new0(struct comments, 1);

    comments->connections = g_hash_table_new_full(NULL, NULL, NULL, kept_connection_free);
    comments->omissions = g_hash_table_new_full(g_int64_hash, g_int64_equal, omission_free, NULL);
    comments->stall_ms = stall_ms == RDM1_DEFAULT_STALL_MS ? 0 : stall_ms;
    return comments;
}

void comments_free(struct comments *comments)
{
    g_hash_table_unref(comments->connections);
    g_hash_table_unref(comments->omissions);
    g_free(comments);
}

static bool has_calls_in_flight(const struct rdm1_side_state sides[2])
{
    return rdm1_side_knows(&sides[0], RDM1_SIDE_IN_FLIGHT) && rdm1_side_knows(&sides[1], RDM1_SIDE_IN_FLIGHT);
}

static void add_omission(struct comments *comments, struct kept_connection *c, uint64_t packets,
                         const struct rdm1_side_state sides[2])
{
    const struct rdm1_connection *connection = c->tracked->connection;
    struct omission *omission = g_new(struct omission, 1);

    *omission = (struct omission){c->number, c->sender, {packets, .sides = {sides[0], sides[1]}}};
    if (!rdm1_is_native(connection->transport))
        omission->by_side.encoding = connection->encoding;
    c->owes_state = !has_calls_in_flight(sides);
    /* Two queue pairs that became one connection have both counted the packet that showed it. */
    if (g_hash_table_contains(comments->omissions, omission)) {
        g_free(omission);
        return;
    }
    g_hash_table_add(comments->omissions, omission);
    if (packets > 0)
        g_ptr_array_add(c->omissions, omission);
}

static struct kept_connection *find(const struct comments *comments, const struct tracked_connection *tracked)
{
    return g_hash_table_lookup(comments->connections, GUINT_TO_POINTER(tracked->connection->id));
}

void comments_keep(struct comments *comments, const struct tracked_packet *member)
{
    struct kept_connection *c = find(comments, member->connection);

    if (!c) {
        c = g_new(struct kept_connection, 1);
        *c = (struct kept_connection){tracked_connection_ref(member->connection),
                                      .omissions = g_ptr_array_new()};
        g_hash_table_insert(comments->connections, GUINT_TO_POINTER(c->tracked->connection->id), c);
    } else if (member->ordinal > c->ordinal + 1 || (c->owes_state && has_calls_in_flight(member->before))) {
        add_omission(comments, c, member->ordinal - MIN(c->ordinal + 1, member->ordinal), member->before);
    }
    c->number = member->number;
    c->ordinal = MAX(c->ordinal, member->ordinal);
    c->sender = member->side;
}

void comments_end(struct comments *comments)
{
    GHashTableIter each;

    g_hash_table_iter_init(&each, comments->connections);
    for (gpointer value = NULL; g_hash_table_iter_next(&each, NULL, &value);) {
        struct kept_connection *c = value;

        if (c->tracked->packets > c->ordinal)
            add_omission(comments, c, c->tracked->packets - c->ordinal, c->tracked->sides);
    }
}

void comments_add_call(struct comments *comments, const struct tracked_call *call)
{
    const struct kept_connection *c = call->in_doubt ? NULL : find(comments, call->connection);
    guint low = 0, high = c ? c->omissions->len : 0;

    while (low < high) {
        const guint middle = low + (high - low) / 2;

        if (((const struct omission *)c->omissions->pdata[middle])->after < call->call.last)
            low = middle + 1;
        else
            high = middle;
    }

    struct omission *next = c && low < c->omissions->len ? c->omissions->pdata[low] : NULL;
    if (!next || (call->reply.last != 0 && call->reply.last <= next->after))
        return;
    if (!next->by_side.waiting[call->side])
        next->by_side.waiting[call->side] = g_array_new(FALSE, FALSE, sizeof call->xid);
    g_array_append_val(next->by_side.waiting[call->side], call->xid);
}

char *comments_text(const struct comments *comments, uint64_t number, bool is_first, const char *old)
{
    const struct omission *omission = g_hash_table_lookup(comments->omissions, &number);
    const bool is_proven = (number - 1) % UINT32_MAX + 1 == comments->proven.frame;
    struct rdm1_excerpt_comment parsed = {0};

    if (!omission && !is_first && !is_proven && !old)
        return NULL;
    if (old)
        rdm1_excerpt_comment_parse(&parsed, old);

    struct rdm1_excerpt_comment comment = parsed;
    if (is_proven) {
        comment.has_proven = true;
        comment.proven = comments->proven.rule;
        comment.proven_xid = comments->proven.xid;
    }
    if (omission && (omission->by_side.packets > 0 || !parsed.has_omission)) {
        const struct rdm1_omission *own = &omission->by_side;
        const int sender = omission->sender;

        comment.has_omission = true;
        comment.omission = (struct rdm1_omission){own->packets + parsed.omission.packets,
                                                  {own->sides[sender], own->sides[!sender]},
                                                  {own->waiting[sender], own->waiting[!sender]},
                                                  own->encoding};
    }
    comment.stall_ms = is_first ? comments->stall_ms : 0;
    comment.absent = is_first ? comments->absent : (struct rdm1_rule_set){0};

    char *text = rdm1_excerpt_comment_format(&comment);
    rdm1_excerpt_comment_clear(&parsed);
    return text;
}

static struct rdm1_report *analyse(struct source *source, const struct rdm1_policy *policy, GError **error)
{
    struct rdm1_report *report = rdm1_report_new(policy);
    const struct rdm1_options options = rdm1_default_options();
    const struct rdm1_listener listener = rdm1_report_listener(report);
    struct feed feed = {.engine = rdm1_engine_new(&options, NULL, &listener, 1)};
    enum source_item item;

    do
        feed_item(&feed, source, item = source_next(source, error));
    while (item != SOURCE_END);
    rdm1_engine_finish(feed.engine);
    rdm1_engine_free(feed.engine);
    source_close(source);
    return report;
}

/* Returns whether that added a rule. */
static bool add_absent(struct comments *comments, const struct rdm1_report *excerpt,
                       const struct rdm1_report *whole)
{
    bool added = false;

    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++) {
        if (excerpt->counts[rule] == 0 || whole->counts[rule] > 0 ||
            rdm1_rule_set_has(&comments->absent, rule))
            continue;
        rdm1_rule_set_add(&comments->absent, rule);
        added = true;
    }
    return added;
}

/* Returns whether that is new. */
static bool add_proven(struct comments *comments, const struct rdm1_report *excerpt,
                       const struct rdm1_report *whole)
{
    const struct rdm1_finding *cause = rdm1_report_cause(whole);

    if (!cause || comments->proven.frame != 0 || have_same_cause(excerpt, whole))
        return false;
    comments->proven = (struct rdm1_proven){cause->frame, cause->rule, cause->xid};
    return true;
}

struct rdm1_report *comments_check(struct comments *comments, const struct rdm1_report *whole,
                                   struct source *(*open)(void *context, GError **error), void *context,
                                   GError **error)
{
    for (struct source *source; (source = open(context, error));) {
        struct rdm1_report *report = analyse(source, &whole->policy, error);

        if (!*error && !add_absent(comments, report, whole) && !add_proven(comments, report, whole))
            return report;
        rdm1_report_free(report);
        if (*error)
            break;
    }
    return NULL;
}

bool have_same_cause(const struct rdm1_report *a, const struct rdm1_report *b)
{
    const struct rdm1_finding *first = rdm1_report_cause(a), *second = rdm1_report_cause(b);

    if (!first || !second)
        return first == second;
    return first->rule == second->rule && first->xid == second->xid &&
           rdm1_same_hosts(&first->connection->ends, &second->connection->ends);
}
