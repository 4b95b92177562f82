/* NAME_tuned.cuh: each variant in a namespace, and functions that pass a call on to the one in hand. */
#include "emit/header_parts.h"

static void add_variant(Slots *slots, const Run *run, const Offer *offer, guint number) {
  g_string_printf(slots_text(slots, "variant"), "variant%u", number);
  g_autofree char *description = run_describe(run, offer->point), *comment = c_comment(description);
  const Companion *companion = offer->recipe->companion;
  slots_add(slots, "variants", "/* %s */\nnamespace variant%u {\n\n%s\nnamespace on_host {\n",
            *comment ? comment : "The only variant.", number, companion->source);
  FOR_EACH (const Method, method, companion->methods) {
    g_autofree char *head = slots_fill(slots, method->head), *body = slots_fill(slots, method->body);
    slots_add(slots, "variants", "\n%s {\n%s}\n", head, body);
  }
  slots_add(slots, "variants", "\n} // namespace on_host\n} // namespace variant%u\n\n", number);
}

static void add_dispatch(Slots *slots, const Method *method, guint variants) {
  g_autofree char *head = slots_fill(slots, method->head);
  slots_add(slots, "dispatch", "%s {\n", head);
  for (guint number = variants - 1; number > 0; number--)
    slots_add(slots, "dispatch", "  if (config.variant == %u) return variant%u::on_host::%s;\n", number, number,
              method->call);
  slots_add(slots, "dispatch", "  return variant0::on_host::%s;\n}\n\n", method->call);
}

void header_add_companion(Slots *slots, const Catalog *catalog) {
  FOR_EACH (const Offer, offer, catalog->offers) {
    const char *prelude = offer->recipe->prelude;
    if (!strstr(slots_text(slots, "includes")->str, prelude)) slots_add(slots, "includes", "%s", prelude);
    add_variant(slots, catalog->run, offer, offer_index);
  }
  FOR_EACH (const Method, method, ((const Offer *)catalog->offers->pdata[0])->recipe->companion->methods)
    add_dispatch(slots, method, catalog->offers->len);
}
