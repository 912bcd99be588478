/* A QEMU plugin that prints how many guest instructions ran, over all threads.
   Debian ships no qemu-plugin.h, so the few functions of version 1 of the interface are declared here. */

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef uint64_t plugin_id;
struct block;

size_t qemu_plugin_tb_n_insns(const struct block *block);
void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id id, void (*callback)(plugin_id, struct block *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *block, void (*callback)(unsigned, void *), int flags, void *data);
void qemu_plugin_register_atexit_cb(plugin_id id, void (*callback)(plugin_id, void *), void *data);

enum { READS_NO_REGISTERS = 0 };

const int qemu_plugin_version = 1;
static atomic_ullong executed;

static void count(unsigned cpu, void *instructions) {
    atomic_fetch_add_explicit(&executed, (uintptr_t)instructions, memory_order_relaxed);
}

static void watch(plugin_id id, struct block *block) {
    qemu_plugin_register_vcpu_tb_exec_cb(block, count, READS_NO_REGISTERS, (void *)qemu_plugin_tb_n_insns(block));
}

static void report(plugin_id id, void *unused) {
    fprintf(stderr, "instructions: %llu\n", atomic_load(&executed));
}

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, watch);
    qemu_plugin_register_atexit_cb(id, report, NULL);
    return 0;
}
