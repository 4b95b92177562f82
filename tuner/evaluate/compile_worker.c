#include <sys/resource.h>

#include "evaluate/protocol.h"
#include "evaluate/workers.h"

/* Compilers fill every core, and must yield one to the GPU worker and the supervisor whenever those have work. */
enum { COMPILER_NICENESS = 10 };

static void answer(const Request *request, Reply *reply) {
  g_autoptr(GError) error = NULL;
  if (request->kind == REQUEST_COMPILE)
    reply->compilation = compiler_compile(request->arch, request->units);
  else if (!(reply->compiler = compiler_start(&error)))
    reply_set_failure(reply, error);
}

void compile_worker_serve(void) {
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + COMPILER_NICENESS);
  protocol_serve(answer);
}
