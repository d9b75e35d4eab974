/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The stand-in refuses each misuse. If it did not, rdm1cap's tests against it would prove little. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <linux/capability.h>
#include <poll.h>
#include <stdio.h>

#include "standin/standin.h"

enum {
    RECEIVES = 4,
    SIZE = 1024,
    TO_INIT = IBV_QP_STATE | IBV_QP_PORT,
    SKIPPED = 77,
};

static _Alignas(4096) uint8_t ring[RECEIVES * SIZE];
static char *folder;
static struct ibv_context *context;
static struct ibv_pd *pd;
static struct ibv_mr *mr;
static struct ibv_comp_channel *channel;
static struct ibv_cq *cq;
static struct ibv_qp *qp;
static struct ibv_flow *flow;

static void append(const char *name, const void *bytes, size_t size)
{
    g_autofree char *path = g_build_filename(folder, "hca", name, NULL);
    FILE *file = fopen(path, "ab");

    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

static void arrive_on(const char *wire, uint32_t length)
{
    append(wire, &(struct arrival){length, 0}, sizeof(struct arrival));
    append(wire, ring, length);
}

static void arrive(int count, uint32_t length)
{
    for (int i = 0; i < count; i++)
        arrive_on("wire1", length);
}

static struct ibv_qp *create_qp(enum ibv_qp_type type, uint32_t receives)
{
    return ibv_create_qp(pd, &(struct ibv_qp_init_attr){.send_cq = cq,
                                                        .recv_cq = cq,
                                                        .cap = {.max_recv_wr = receives, .max_recv_sge = 1},
                                                        .qp_type = type});
}

static int modify(enum ibv_qp_state state, int mask)
{
    return ibv_modify_qp(qp, &(struct ibv_qp_attr){.qp_state = state, .port_num = 1}, mask);
}

static int post(size_t offset, uint32_t key)
{
    struct ibv_sge buffer = {(uintptr_t)ring + offset, SIZE, key};
    struct ibv_recv_wr *refused = NULL;

    return ibv_post_recv(qp, &(struct ibv_recv_wr){.sg_list = &buffer, .num_sge = 1}, &refused);
}

static struct ibv_flow *sniff(uint8_t port)
{
    return ibv_create_flow(qp, &(struct ibv_flow_attr){.type = IBV_FLOW_ATTR_SNIFFER,
                                                       .size = sizeof(struct ibv_flow_attr),
                                                       .port = port});
}

static void make_ready(int receives)
{
    assert_int_equal(modify(IBV_QPS_INIT, TO_INIT), 0);
    assert_int_equal(modify(IBV_QPS_RTR, IBV_QP_STATE), 0);
    for (int i = 0; i < receives; i++)
        assert_int_equal(post((size_t)i * SIZE, mr->lkey), 0);
}

static void start(int receives)
{
    make_ready(receives);
    flow = sniff(1);
    assert_non_null(flow);
}

static bool is_readable(void)
{
    return poll(&(struct pollfd){channel->fd, POLLIN, 0}, 1, 0) == 1;
}

/* The completion queue is one entry short of the receives. */
static int open_all(void **state G_GNUC_UNUSED)
{
    int count = 0;
    struct ibv_device **list = ibv_get_device_list(&count);

    context = ibv_open_device(list[0]);
    ibv_free_device_list(list);
    pd = ibv_alloc_pd(context);
    mr = (ibv_reg_mr)(pd, ring, sizeof ring, IBV_ACCESS_LOCAL_WRITE);
    channel = ibv_create_comp_channel(context);
    cq = ibv_create_cq(context, RECEIVES - 1, NULL, channel, 0);
    qp = create_qp(IBV_QPT_RAW_PACKET, RECEIVES);
    flow = NULL;
    return !qp;
}

static int close_all(void **state G_GNUC_UNUSED)
{
    return (flow && ibv_destroy_flow(flow)) || (qp && ibv_destroy_qp(qp)) || ibv_destroy_cq(cq) ||
           ibv_destroy_comp_channel(channel) || ibv_dereg_mr(mr) || ibv_dealloc_pd(pd) ||
           ibv_close_device(context);
}

static void sizes_past_the_devices(void **state G_GNUC_UNUSED)
{
    assert_null(create_qp(IBV_QPT_RAW_PACKET, RECEIVES + 1));
    assert_null(ibv_create_cq(context, RECEIVES + 1, NULL, channel, 0));
}

static void states_and_masks(void **state G_GNUC_UNUSED)
{
    assert_int_equal(post(0, mr->lkey), EINVAL);
    assert_int_equal(modify(IBV_QPS_RTR, IBV_QP_STATE), EINVAL);
    assert_int_equal(modify(IBV_QPS_INIT, IBV_QP_STATE), EINVAL);
    assert_int_equal(modify(IBV_QPS_INIT, TO_INIT | IBV_QP_PKEY_INDEX), EINVAL);
    assert_int_equal(modify(IBV_QPS_INIT, TO_INIT), 0);
    assert_int_equal(modify(IBV_QPS_RTR, TO_INIT), EINVAL);
}

static void a_type_that_the_link_layer_lacks(void **state G_GNUC_UNUSED)
{
    ibv_destroy_qp(qp);
    qp = create_qp(IBV_QPT_UD, 1);
    assert_int_equal(modify(IBV_QPS_INIT, TO_INIT | IBV_QP_PKEY_INDEX | IBV_QP_QKEY), EINVAL);
}

/*
 * Sends one packet, and returns how many copies a new queue pair on the InfiniBand port receives; -1 if the
 * port refuses that type of queue pair.
 */
static int mirrored_on_infiniband(enum ibv_qp_type type)
{
    const int keys = type == IBV_QPT_UD ? IBV_QP_PKEY_INDEX | IBV_QP_QKEY : 0;
    struct ibv_wc completion;

    ibv_destroy_qp(qp);
    qp = create_qp(type, 1);
    if (ibv_modify_qp(qp, &(struct ibv_qp_attr){.qp_state = IBV_QPS_INIT, .port_num = 2}, TO_INIT | keys))
        return -1;
    assert_int_equal(modify(IBV_QPS_RTR, IBV_QP_STATE), 0);
    assert_int_equal(post(0, mr->lkey), 0);
    flow = sniff(2);
    assert_non_null(flow);
    arrive_on("wire2", 60);
    ibv_destroy_flow(g_steal_pointer(&flow));
    return ibv_poll_cq(cq, 1, &completion);
}

static void infiniband_by_driver(void **state G_GNUC_UNUSED)
{
    assert_int_equal(mirrored_on_infiniband(IBV_QPT_UD), 0);
    assert_int_equal(mirrored_on_infiniband(IBV_QPT_RAW_PACKET), 0);
    append("raw_infiniband", "", 0);
    assert_int_equal(mirrored_on_infiniband(IBV_QPT_UD), 0);
    assert_int_equal(mirrored_on_infiniband(IBV_QPT_RAW_PACKET), 1);
    append("mlx4", "", 0);
    assert_int_equal(mirrored_on_infiniband(IBV_QPT_UD), 1);
    assert_int_equal(mirrored_on_infiniband(IBV_QPT_RAW_PACKET), -1);
}

static void receives_and_flows(void **state G_GNUC_UNUSED)
{
    make_ready(0);
    assert_null(sniff(1));
    assert_int_equal(post(0, mr->lkey + 1), EINVAL);
    assert_int_equal(post(sizeof ring - SIZE + 1, mr->lkey), EINVAL);
    for (int i = 0; i <= RECEIVES; i++)
        assert_int_equal(post(0, mr->lkey), i < RECEIVES ? 0 : ENOMEM);
    assert_null(sniff(2));
}

static void a_packet_needs_a_flow_and_a_receive(void **state G_GNUC_UNUSED)
{
    struct ibv_wc completions[RECEIVES];

    arrive(1, 50);
    start(1);
    arrive(2, 60);
    assert_int_equal(post(SIZE, mr->lkey), 0);
    assert_int_equal(ibv_poll_cq(cq, RECEIVES, completions), 1);
    assert_int_equal(completions[0].byte_len, 60);
}

static void a_long_packet_flushes_the_rest(void **state G_GNUC_UNUSED)
{
    struct ibv_wc completions[RECEIVES];

    start(2);
    arrive(1, SIZE + 1);
    assert_int_equal(ibv_poll_cq(cq, RECEIVES, completions), 2);
    assert_int_equal(completions[0].status, IBV_WC_LOC_LEN_ERR);
    assert_int_equal(completions[1].status, IBV_WC_WR_FLUSH_ERR);
}

static void an_overrun_ruins_the_queue(void **state G_GNUC_UNUSED)
{
    struct ibv_wc completion;

    start(RECEIVES);
    arrive(RECEIVES, 60);
    assert_int_equal(ibv_poll_cq(cq, 1, &completion), -1);
}

static void events_are_requested_and_acknowledged(void **state G_GNUC_UNUSED)
{
    struct ibv_cq *which = NULL;
    void *unused = NULL;

    start(RECEIVES - 1);
    arrive(1, 60);
    assert_false(is_readable());
    assert_int_equal(ibv_req_notify_cq(cq, 0), 0);
    assert_false(is_readable());
    assert_true(ibv_get_cq_event(channel, &which, &unused) == -1 && errno == EDEADLK);
    arrive(1, 60);
    assert_true(is_readable());
    assert_int_equal(ibv_get_cq_event(channel, &which, &unused), 0);
    arrive(1, 60);
    assert_false(is_readable());

    ibv_destroy_flow(g_steal_pointer(&flow));
    ibv_destroy_qp(g_steal_pointer(&qp));
    assert_int_equal(ibv_destroy_cq(cq), EDEADLK);
    ibv_ack_cq_events(cq, 1);
}

static void nothing_in_use_is_destroyed(void **state G_GNUC_UNUSED)
{
    start(1);
    assert_int_equal(ibv_destroy_qp(qp), EBUSY);
    assert_int_equal(ibv_destroy_cq(cq), EBUSY);
    assert_int_equal(ibv_destroy_comp_channel(channel), EBUSY);
    assert_int_equal(ibv_dereg_mr(mr), EBUSY);
    assert_int_equal(ibv_dealloc_pd(pd), EBUSY);
    assert_int_equal(ibv_close_device(context), EBUSY);
}

static void make_device(void)
{
    const struct ibv_device_attr device = {.max_qp_wr = RECEIVES, .max_cqe = RECEIVES};
    const struct ibv_port_attr port = {.link_layer = IBV_LINK_LAYER_ETHERNET};

    folder = g_dir_make_tmp("rdm1-test-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "hca", NULL);
    g_mkdir(path, 0700);
    g_setenv("STANDIN_VERBS", folder, TRUE);
    append("device", &device, sizeof device);
    append("port1", &port, sizeof port);
    append("wire1", "", 0);
    append("port2", &(struct ibv_port_attr){.link_layer = IBV_LINK_LAYER_INFINIBAND}, sizeof port);
    append("wire2", "", 0);
}

static void remove_device(void)
{
    static const char *const names[] = {"hca/device", "hca/port1", "hca/wire1",          "hca/port2",
                                        "hca/wire2",  "hca/mlx4",  "hca/raw_infiniband", "hca/calls",
                                        "hca",        ""};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);

        g_remove(path);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_all, close_all)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(sizes_past_the_devices),
        TEST(states_and_masks),
        TEST(a_type_that_the_link_layer_lacks),
        TEST(infiniband_by_driver),
        TEST(receives_and_flows),
        TEST(a_packet_needs_a_flow_and_a_receive),
        TEST(a_long_packet_flushes_the_rest),
        TEST(an_overrun_ruins_the_queue),
        TEST(events_are_requested_and_acknowledged),
        TEST(nothing_in_use_is_destroyed),
    };

    if (!capable(CAP_NET_RAW)) {
        puts("skipped: needs CAP_NET_RAW");
        return SKIPPED;
    }
    make_device();

    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    remove_device();
    return failures;
}
