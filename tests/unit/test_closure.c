#include "support/support.h"

#include <lade/lade.h>

#define HEADER "#usda 1.0\n"
#define FILE_OF(path, text)                                                                        \
    {                                                                                              \
        path, text, sizeof(text) - 1                                                               \
    }

static const lade_memory_file files[] = {
    FILE_OF("scene.usda", HEADER "(subLayers = [@./b.usda@, @./gone.usda@])\n"
                                 "def 'A' (payload = @./a.usda@) { asset t = @../out.png@ }"),
    FILE_OF("a.usda", HEADER "def 'A' { asset t = @t.png@ }"),
    FILE_OF("b.usda", HEADER "(subLayers = [@a.usda@, @c.usda@])"),
    FILE_OF("c.usda", HEADER "(subLayers = [@b.usda@])"),
    FILE_OF("t.png", "image"),
    FILE_OF("unused.png", "image"),
};

/* The closure is returned after its context has gone. */
static lade_status find(lade_closure **out, fixture *f, const char *address, lade_limits limits,
                        lade_error *err)
{
    lade_context_options options = LADE_CONTEXT_OPTIONS_INIT;
    options.allocate = test_allocate;
    options.allocate_user = &f->heap;
    options.threads = 1;
    options.limits = &limits;
    limits.size = sizeof limits;
    lade_context *context;
    lade_root *root;
    *out = NULL;
    lade_status status = lade_context_create(&context, &options, err);
    if (!status)
        status = lade_mount_memory(&root, context, "Moon", files, LADE_COUNT(files), NULL, err);
    if (!status)
        status = lade_closure_find(out, context, address, err);
    lade_context_destroy(context);
    return status;
}

static const char scene[] = "twin://Moon/scene.usda";

static void files_come_once_in_order_with_their_edges(void **state)
{
    static const char *const wanted[] = {"a.usda", "b.usda", "c.usda", "scene.usda", "t.png"};
    lade_closure *closure;
    assert_ok(find(&closure, *state, scene, (lade_limits){0}, &err));
    assert_int_equal(lade_closure_count(closure), LADE_COUNT(wanted));
    for (size_t i = 0; i < LADE_COUNT(wanted); i++) {
        assert_string_equal(lade_closure_at(closure, i)->address + strlen("twin://Moon/"),
                            wanted[i]);
        assert_int_equal(lade_closure_at(closure, i)->is_layer, i < 4);
    }
    assert_null(lade_closure_at(closure, LADE_COUNT(wanted)));

    const lade_closure_file *start = lade_closure_at(closure, 3);
    const lade_closure_edge *payload = lade_closure_edge_at(start, 2);
    assert_null(start->via);
    assert_ptr_equal(lade_closure_at(closure, 0)->via, payload);
    assert_ptr_equal(payload->from, start);
    assert_string_equal(payload->kind, "payload");
    assert_string_equal(payload->authored, "./a.usda");
    assert_int_equal(payload->line, 3);
    assert_int_equal(payload->column, 20);
    assert_int_equal(lade_closure_edge_at(start, 1)->status, LADE_MISSING);
    assert_int_equal(lade_closure_edge_at(start, 3)->status, LADE_ESCAPES_ROOT);
    assert_null(lade_closure_edge_at(start, 3)->to);
    assert_null(lade_closure_edge_at(start, 4));
    lade_closure_free(closure);
}

static void assert_findings(fixture *f, lade_limits limits, const char *wanted)
{
    lade_closure *closure;
    assert_ok(find(&closure, f, scene, limits, &err));
    char got[512] = "";
    const lade_diagnostic *one;
    for (size_t i = 0; (one = lade_diagnostics_at(lade_closure_diagnostics(closure), i)); i++)
        snprintf(got + strlen(got), sizeof got - strlen(got), "%s %s %s;",
                 one->severity == LADE_SEVERITY_ERROR ? "error" : "warning",
                 lade_status_name(one->code), one->target);
    assert_string_equal(got, wanted);
    lade_closure_free(closure);
}

#define USUAL "warning cycle b.usda;warning missing ./gone.usda;error escapes-root ../out.png;"

static void only_absence_and_cycles_are_warnings(void **state)
{
    assert_findings(*state, (lade_limits){.arc_depth = 2, .layers = 4}, USUAL);
}

static void limits_are_reported_at_the_arc_that_crosses_them(void **state)
{
    assert_findings(*state, (lade_limits){.arc_depth = 1}, "error limit c.usda;" USUAL);
    assert_findings(*state, (lade_limits){.layers = 3}, "error limit c.usda;" USUAL);
}

static void a_start_that_cannot_be_read_fails_the_call(void **state)
{
    lade_closure *closure;
    lade_limits standard = {0};
    assert_status(find(&closure, *state, "twin://Moon/no.usda", standard, &err), LADE_MISSING);
    assert_status(find(&closure, *state, "scene.usda", standard, &err), LADE_BAD_ADDRESS);
    assert_status(find(&closure, *state, NULL, standard, &err), LADE_BAD_ARGUMENT);
    assert_null(closure);
}

static lade_status find_and_free(fixture *f)
{
    lade_closure *closure;
    lade_status status = find(&closure, f, scene, (lade_limits){.layers = 3}, NULL);
    if (!status)
        assert_int_equal(lade_diagnostics_count(lade_closure_diagnostics(closure)), 4);
    lade_closure_free(closure);
    return status;
}

static void a_failed_allocation_is_survived(void **state)
{
    sweep_allocations(*state, find_and_free);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(files_come_once_in_order_with_their_edges),
        WITH_FIXTURE(only_absence_and_cycles_are_warnings),
        WITH_FIXTURE(limits_are_reported_at_the_arc_that_crosses_them),
        WITH_FIXTURE(a_start_that_cannot_be_read_fails_the_call),
        WITH_FIXTURE(a_failed_allocation_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
