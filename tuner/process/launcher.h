/* What mpirun and srun tell a process through its environment. */
#pragma once

#include <stdbool.h>

/* The number of ranks that were started together with this one; 1 with no launcher. */
int launcher_ranks(void);
/* Whether mpirun chose this rank's cores by its own default, with no binding asked of it. */
bool launcher_bound_by_default(void);
/* This process's environment without what would make a child take itself for a rank. Free it with g_strfreev. */
char **launcher_child_environment(void);
