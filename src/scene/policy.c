#include "scene/policy.h"

lade_status lade_policy_read(bool *allows_gaps, lade_diagnostics *list,
                             const lade_graph_root *owner)
{
    const lade_value *policy =
        lade_value_get(lade_value_get(owner->settings.top, "usd"), "scene_composition");
    const char *name = lade_value_string(policy);
    *allows_gaps = !policy || (name && strcmp(name, "allow_partial") == 0);
    if (*allows_gaps || (name && strcmp(name, "reject_scene") == 0))
        return LADE_OK;
    lade_locator text = {.text = owner->settings.text.data, .size = owner->settings.text.size};
    lade_diagnostic problem = {
        .code = LADE_MALFORMED,
        .message = "usd.scene_composition must be \"allow_partial\" or \"reject_scene\"",
    };
    return lade_graph_report(list, owner, LADE_TWIN_MANIFEST, problem, &text, policy->offset);
}

lade_status lade_policy_apply(lade_diagnostics *list, const lade_diagnostics *gaps,
                              const lade_graph_root *owner, const lade_stage_options *options)
{
    bool allowed = true;
    lade_status status = options->allow_gaps ? LADE_OK : lade_policy_read(&allowed, list, owner);
    if (options->allow_gaps && gaps->list.count &&
        !lade_diagnostics_count_of(list, LADE_SEVERITY_ERROR))
        allowed = options->allow_gaps(options->allow_gaps_user, gaps);
    for (size_t i = 0; i < gaps->list.count && !status; i++) {
        lade_diagnostic gap = gaps->list.items[i];
        if (!allowed) {
            gap.severity = LADE_SEVERITY_ERROR;
            gap.fix = options->allow_gaps ? gap.fix
                                          : "add the file or correct the path; or set "
                                            "usd.scene_composition to \"allow_partial\"";
        }
        status = lade_diagnostics_add(list, &gap);
    }
    return status;
}
