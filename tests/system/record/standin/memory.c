/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Protection domains, memory regions and the limit on locked memory. */
#include <errno.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "standin.h"

#undef ibv_reg_mr

enum {
    PAGE = 4096,
};

static size_t pinned;

static size_t whole_pages(size_t size)
{
    return (size + PAGE - 1) / PAGE * PAGE;
}

bool pin(size_t size)
{
    struct rlimit limit = {0};

    getrlimit(RLIMIT_MEMLOCK, &limit);
    if (!capable(CAP_IPC_LOCK) && pinned + whole_pages(size) > limit.rlim_cur) {
        errno = limit.rlim_cur ? ENOMEM : EPERM;
        return false;
    }
    pinned += whole_pages(size);
    return true;
}

void unpin(size_t size)
{
    pinned -= whole_pages(size);
}

struct ibv_pd *ibv_alloc_pd(struct ibv_context *context)
{
    if (enter(context, "alloc_pd"))
        return NULL;

    struct domain *domain = calloc(1, sizeof *domain);
    domain->pd.context = context;
    count_object(context, 1);
    return &domain->pd;
}

int ibv_dealloc_pd(struct ibv_pd *pd)
{
    struct domain *domain = (struct domain *)pd;

    enter(pd->context, "dealloc_pd");
    if (domain->regions || domain->queue_pairs)
        return mistake(EBUSY, "the protection domain has a region or a queue pair");
    count_object(pd->context, -1);
    free(domain);
    return 0;
}

struct ibv_mr *ibv_reg_mr(struct ibv_pd *pd, void *addr, size_t length, int access)
{
    static uint32_t last_key = 0x1000;
    struct domain *domain = (struct domain *)pd;

    if (enter(pd->context, "reg_mr"))
        return NULL;
    if (!length || (uintptr_t)addr % PAGE) {
        mistake(EINVAL, "the region is empty, or does not begin on a page");
        return NULL;
    }
    if (!pin(length))
        return NULL;

    struct region *region = malloc(sizeof *region);
    *region = (struct region){
        {.context = pd->context, .pd = pd, .addr = addr, .length = length, .lkey = ++last_key},
        access,
        domain->regions};
    domain->regions = region;
    return &region->mr;
}

int ibv_dereg_mr(struct ibv_mr *mr)
{
    struct domain *domain = (struct domain *)mr->pd;
    struct region **link = &domain->regions;

    enter(mr->context, "dereg_mr");
    if (domain->queue_pairs)
        return mistake(EBUSY, "deregistered a region that a queue pair may still write to");
    while (&(*link)->mr != mr)
        link = &(*link)->next;
    *link = (*link)->next;
    unpin(mr->length);
    free(mr);
    return 0;
}

bool is_writable(const struct ibv_pd *pd, const struct ibv_sge *buffer)
{
    for (const struct region *region = ((const struct domain *)pd)->regions; region; region = region->next) {
        const uintptr_t start = (uintptr_t)region->mr.addr;

        if (region->mr.lkey == buffer->lkey)
            return region->access & IBV_ACCESS_LOCAL_WRITE && buffer->addr >= start &&
                   buffer->addr + buffer->length <= start + region->mr.length;
    }
    return false;
}
