#include "model/plan.h"

const char *const cache_state_names[] = {"cold", "warm", NULL};

const Timing default_timing = {
    .cache = CACHE_COLD, .timeout_s = 10, .compile_timeout_s = 120, .margin = 0.01, .confidence = 0.95};

SCHEMA(strand_schema, Strand, FIELD(Strand, name, TEXT), FIELD(Strand, scalar, INT), FIELD(Strand, lanes, INT),
       FIELD(Strand, offset, INT64), FIELD(Strand, stride, INT64), FIELD(Strand, lane_stride, INT64),
       FIELD(Strand, tile, INT64), FIELD(Strand, tile_stride, INT64));

SCHEMA(layout_schema, Layout, FIELD(Layout, rows, INT64), FIELD(Layout, columns, INT64),
       FIELD(Layout, column_major, BOOL), FIELD(Layout, bytes, INT64), FIELD_OF(Layout, strands, LIST, strand_schema));

SCHEMA(data_file_schema, DataFile, FIELD(DataFile, path, TEXT), FIELD(DataFile, digest, TEXT),
       FIELD_OF(DataFile, layout, RECORD, layout_schema));

SCHEMA(buffer_schema, Buffer, FIELD(Buffer, name, TEXT), FIELD(Buffer, role, INT),
       FIELD_OF(Buffer, layout, RECORD, layout_schema), FIELD(Buffer, symbol, INT), FIELD(Buffer, fill, INT),
       FIELD(Buffer, fill_a, REAL), FIELD(Buffer, fill_b, REAL), FIELD(Buffer, formula, TEXT),
       FIELD_OF(Buffer, file, RECORD, data_file_schema), FIELD_OF(Buffer, expected, RECORD, data_file_schema),
       FIELD(Buffer, tolerance, REAL));

SCHEMA(address_schema, Address, FIELD(Address, at, INT), FIELD(Address, buffer, INT), FIELD(Address, offset, INT64));

SCHEMA(operand_schema, Operand, FIELD(Operand, bytes, BYTES), FIELD_OF(Operand, addresses, LIST, address_schema),
       FIELD(Operand, indirect, BOOL), FIELD(Operand, symbol, INT));

SCHEMA(launch_schema, Launch, FIELD(Launch, kernel, INT), FIELD(Launch, grid, INTS), FIELD(Launch, block, INTS),
       FIELD(Launch, cluster, INTS), FIELD(Launch, shared_bytes, INT), FIELD(Launch, cooperative, BOOL),
       FIELD_OF(Launch, operands, LIST, operand_schema));

SCHEMA(plan_schema, Plan, FIELD_OF(Plan, buffers, LIST, buffer_schema), FIELD_OF(Plan, constants, LIST, operand_schema),
       FIELD_OF(Plan, launches, LIST, launch_schema), FIELD(Plan, refusal, TEXT));
