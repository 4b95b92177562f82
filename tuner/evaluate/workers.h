/* The two kinds of worker process. Each returns when the supervisor has hung up. */
#pragma once

#define COMPILER_ROLE "compiler"
#define GPU_ROLE "gpu"

void compile_worker_serve(void);
void gpu_worker_serve(void);
