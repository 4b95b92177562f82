/* The buffers of one problem size on the card. Every variant uses the same ones, each with a guard zone on both sides,
 * filled with the same logical data in that variant's layout. */
#pragma once

#include "gpu/kernel.h"

enum { GUARD_BYTES = 64 << 10 };

typedef struct Workspace Workspace;

/* `files` maps a DataFile's digest to its GBytes, and must outlive the workspace. */
Workspace *workspace_new(Gpu *gpu, GHashTable *files);
void workspace_free(Workspace *workspace);

/* Grows the buffers to what this kernel needs. Reserving for all the finalists first keeps their addresses the same. */
bool workspace_reserve(Workspace *workspace, const Kernel *kernel, GError **error);
/* Queues what brings the buffers to their state before a launch, and gives the call that uses them. With POISON_NONE
 * the outputs are left as they are, which is enough for timing. */
Call *workspace_prepare(Workspace *workspace, const Kernel *kernel, Poison poison, GError **error);
/* After a launch whose results will be looked at: copies device variables back to the buffers that stand for them. */
bool workspace_collect(Workspace *workspace, const Kernel *kernel, GError **error);
/* After a launch that misbehaved: nothing on the card is trusted to hold what it did. */
void workspace_spoil(Workspace *workspace);

CUdeviceptr workspace_address(const Workspace *workspace, guint buffer);
/* Each queues a helper that counts into the Tally at `tally`: positions of a strand that no longer hold their fill, and
 * bytes of the guard zones that were written. */
bool workspace_count_changes(Workspace *workspace, const Kernel *kernel, guint buffer, guint strand, CUdeviceptr tally,
                             GError **error);
bool workspace_count_overruns(Workspace *workspace, const Kernel *kernel, guint buffer, CUdeviceptr tally,
                              GError **error);

View view_of(const Layout *layout, guint strand, CUdeviceptr address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)
