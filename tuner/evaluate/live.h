/* The evaluator that compiles variants and runs them on real cards. */
#pragma once

#include "evaluate/evaluator.h"
#include "evaluate/rig.h"
#include "evaluate/subject.h"

/* It uses the rig's cards of this model. The rig and the subject must outlive it. With BUILD_ANYHOW it may give
 * ERROR_REGROUP, after which a new one with BUILD_APART must start again. */
Evaluator *live_new(Rig *rig, const Card *card, const Subject *subject, BuildMode mode, GError **error);
