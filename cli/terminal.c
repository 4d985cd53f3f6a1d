#include "cli.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

bool cli_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

void cli_prepare_process(void)
{
    signal(SIGXFSZ,
           SIG_IGN); /* so that a size limit is a failed write, which is cleaned up after */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
}

int cli_change_folder(const char *path)
{
    return chdir(path) ? errno : 0;
}
