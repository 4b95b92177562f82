#include "model/unit.h"

SCHEMA(header_schema, Header, FIELD(Header, name, TEXT), FIELD(Header, text, TEXT));

SCHEMA(unit_schema, Unit, FIELD(Unit, key, TEXT), FIELD(Unit, prelude, TEXT), FIELD(Unit, body, TEXT),
       FIELD(Unit, assertions, TEXT), FIELD(Unit, grouped_body, TEXT), FIELD_OF(Unit, headers, LIST, header_schema),
       FIELD(Unit, options, TEXTS), FIELD(Unit, names, TEXTS), FIELD(Unit, kernels, INT));

SCHEMA(binary_schema, Binary, FIELD(Binary, cubin_digest, TEXT), FIELD(Binary, log, TEXT), FIELD(Binary, names, TEXTS),
       FIELD(Binary, code, TEXT), FIELD(Binary, grouped, BOOL), FIELD(Binary, registers, INT),
       FIELD(Binary, spill_bytes, INT), FIELD(Binary, stack_bytes, INT), FIELD(Binary, shared_bytes, INT));
