/* Outside aos, p[i] is a set of references: `auto` would keep those, where in aos it copies the element. */
#include "variant/generator.h"

#include "model/error.h"

static bool may_lie_apart(const Sweep *sweep, const Argument *buffer) {
  FOR_EACH (const Axis, axis, sweep->parameters)
    if (axis->kind == AXIS_LAYOUT && (!axis->buffer || g_str_equal(axis->buffer, buffer->name)) &&
        (axis->count > 1 || !g_str_equal(axis->texts[0], "aos")))
      return buffer->is_buffer && buffer->structure && !buffer->is_symbol;
  return false;
}

/* `name` starts `b = p[i];`, with or without braces or brackets in place of the =. */
static bool check_declaration(const Sweep *sweep, const Token *name, GError **error) {
  if (!token_among(name + 1, "= { (") || !token_among(name + 3, "[ (") ||
      !token_among(token_closing(name + 3) + 1, "; , } )"))
    return true;
  FOR_EACH (const Argument, buffer, sweep->arguments) {
    if (!token_is(name + 2, buffer->name) || !may_lie_apart(sweep, buffer)) continue;
    const bool binds = token_is(name - 1, "&") && (token_is(name - 2, "auto") || token_is(name - 2, buffer->type)) &&
                       !token_is(name - 3, "const");
    const bool copies = token_is(name - 1, "auto") || (token_is(name - 1, "const") && token_is(name - 2, "auto"));
    /* References to an input read as a copy does, and a write through them does not compile. */
    if (binds || (copies && buffer->role != ROLE_IN))
      return error_set(error, ERROR_INPUT,
                       "%s:%d: outside aos an element of %s is a set of references, so this line would differ between "
                       "layouts: write `%s %s` for a copy, or `auto &&%s` for the element itself",
                       name->file, name->line, buffer->name, buffer->type, name->text, name->text);
  }
  return true;
}

bool template_check_copies(const Generator *generator, GError **error) {
  const Token *body_end = generator->tokens;
  for (const Token *token = generator->tokens; token->kind != TOKEN_END; token++) {
    if (token_is(token, "WT_KERNEL")) body_end = token_closing(token + 4);
    if (token < body_end && !check_declaration(generator->sweep, token, error)) return false;
  }
  return true;
}
