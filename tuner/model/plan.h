/* One variant at one size, with every expression resolved: all that the card needs to check and time it. */
#pragma once

#include "model/record.h"
#include "model/scalar.h"

typedef enum { CACHE_COLD, CACHE_WARM } CacheState;
extern const char *const cache_state_names[];

typedef struct {
  CacheState cache;
  double timeout_s;         /* for one launch */
  double compile_timeout_s; /* for one variant */
  double margin;
  double confidence;
  double finals_s; /* the card's time after which the finals end undecided; 0 lets the verdict choose */
} Timing;
extern const Timing default_timing;

typedef enum { ROLE_IN, ROLE_OUT, ROLE_INOUT, ROLE_SCRATCH } Role;

/* Where one field of a buffer lies. With m the element's place in memory order, a lane is at byte
 *   offset + (tile ? m / tile * tile_stride + m % tile * stride : m * stride) + lane * lane_stride. */
typedef struct {
  char *name; /* the record's member; NULL in a plain buffer */
  Scalar scalar;
  int lanes; /* float4 has 4, and real[3] has 3 */
  int64_t offset, stride, lane_stride, tile, tile_stride;
} Strand;
DECLARE_RECORD(Strand, strand_schema)

/* Element (row, column) has the index row * columns + column. Its place m is the same, or in column-major order
 * column * rows + row. One dimension is `rows` = 1. */
typedef struct {
  int64_t rows, columns;
  bool column_major;
  int64_t bytes;
  GPtrArray *strands; /* of Strand */
} Layout;
DECLARE_RECORD(Layout, layout_schema)

/* Numbers in a file. Its layout has the buffer's rows, columns, strands and lanes, in the file's own types. */
typedef struct {
  char *path;
  char *digest;   /* of the whole file */
  Layout *layout; /* offsets count from the start of the file, and `bytes` is the file's size */
} DataFile;
DECLARE_RECORD(DataFile, data_file_schema)

typedef struct {
  char *name;
  Role role;
  Layout *layout;
  int symbol; /* an index into the unit's names when the buffer stands for a device variable; otherwise -1 */
  FillKind fill;
  double fill_a, fill_b;
  char *formula;      /* FILL_FORMULA: an expression whose only name is i */
  DataFile *file;     /* FILL_FILE */
  DataFile *expected; /* or NULL */
  double tolerance;   /* NAN for the default */
} Buffer;
DECLARE_RECORD(Buffer, buffer_schema)

/* A device address that the GPU worker writes into an operand. */
typedef struct {
  int at;         /* bytes into the operand */
  int buffer;     /* an index into the plan's buffers */
  int64_t offset; /* bytes into that buffer */
} Address;
DECLARE_RECORD(Address, address_schema)

/* One argument of a kernel, or the value of a device variable. */
typedef struct {
  GBytes *bytes;
  GPtrArray *addresses; /* of Address */
  bool indirect;        /* the bytes go to device memory, and the kernel gets a pointer to them */
  int symbol;           /* among the plan's constants: an index into the unit's names */
} Operand;
DECLARE_RECORD(Operand, operand_schema)

typedef struct {
  int kernel;                     /* an index into the unit's names */
  GArray *grid, *block, *cluster; /* three ints each; `cluster` is empty when there is none */
  int shared_bytes;
  bool cooperative;
  GPtrArray *operands; /* of Operand */
} Launch;
DECLARE_RECORD(Launch, launch_schema)

typedef struct {
  GPtrArray *buffers;   /* of Buffer: the same names in the same order for every variant, and for the reference */
  GPtrArray *constants; /* of Operand: the [symbols] that are values */
  GPtrArray *launches;  /* of Launch */
  char *refusal;        /* why this variant cannot launch, such as a grid of 0 or of 2^40 blocks; usually NULL */
} Plan;
DECLARE_RECORD(Plan, plan_schema)
