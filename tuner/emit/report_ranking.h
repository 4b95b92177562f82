/* The text report's table of the best few variants. */
#pragma once

#include "emit/report_layout.h"
#include "model/run.h"

/* The pick, the fastest others up to `count` rows in all, and the baseline. The result must have a pick. */
void ranking_write(const Page *page, const Run *run, const Result *result, guint count);
