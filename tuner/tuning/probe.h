/* The single choice for all sizes, and the ragged sizes that test it: a variant that is right only when its tiles
 * divide the problem must not be handed out for sizes that nobody tried. */
#pragma once

#include "tuning/project.h"
#include "tuning/session.h"

/* After the session's finals: adds to `run`, which holds the stages' results, its probes and its choice on this card. A
 * replay has no session and no project, and gets only the choice. */
bool probe_choose(Session *session, const Project *project, const Card *card, Run *run, GError **error);
