/* Which datasets a pack holds, and how much of each. datasets/packed.h has the record's form. */
#ifndef LADE_PACKER_DATASETS_H
#define LADE_PACKER_DATASETS_H

#include "packer/writer.h"
#include "roots/stack.h"

/* `inputs` come from `stack`. If the pack needs no record, `out` is left empty. */
lade_status lade_record_datasets(lade_buffer *out, const lade_stack *stack,
                                 const lade_pack_input *inputs, size_t count, lade_error *err);

#endif
