/* Files that are built into the binary: everything under a `resources` folder in tuner/. */
#pragma once

typedef struct {
  const char *name; /* the path below tuner/, such as "gpu/resources/helpers.cu" */
  const char *text;
} Resource;

/* Ends in a row with no name. The build generates it. */
extern const Resource resources[];

/* The resource must exist. */
const char *resource_text(const char *name);
