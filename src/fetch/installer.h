/* The steps that install one dataset, in their order. */
#ifndef LADE_FETCH_INSTALLER_H
#define LADE_FETCH_INSTALLER_H

#include "fetch/task.h"

/* Makes the download's install and the processed one, unless they are there and sound. However it
 * ends, each is whole or absent. `*changed` says whether either was made. */
lade_status lade_install_dataset(bool *changed, lade_task *task, lade_error *err);

#endif
