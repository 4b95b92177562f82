/* Guesses the arguments, symbols and records from the kernel's signature and from how its body uses each pointer. */
#include <string.h>

#include "model/scalar.h"
#include "variant/starter_draft.h"
#include "variant/survey.h"

enum { MOST_ALIASES = 16, MOST_LISTED_VALUES = 256 };

typedef enum { ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_ADD = 4, ACCESS_UNKNOWN = 8 } Access;

typedef struct {
  Draft *draft;
  GHashTable *records; /* the names of those written */
  bool has_output, has_pointees;
} Guesser;

static const GPtrArray *members_of(const Draft *draft, const char *type) {
  return g_hash_table_lookup(draft->outline->structures, type);
}

const char *draft_type(const Draft *draft, const char *type) {
  for (int i = 0; i < MOST_ALIASES; i++) {
    Element element;
    if (element_parse(type, &element) || draft_has_parameter(draft, type) || members_of(draft, type)) return type;
    const Span *meaning = g_hash_table_lookup(draft->outline->meanings, type);
    const char *scope = strrchr(type, ':');
    if (meaning ? span_find(*meaning, "*") < meaning->end : !scope) break;
    type = meaning ? span_type(*meaning) : interned("%s", scope + 1);
  }
  return NULL;
}

static Element element_of(const char *type) {
  Element element = {SCALAR_FLOAT, 1, 0};
  if (type) element_parse(type, &element);
  return element;
}

bool type_is_integer(const char *type) {
  const Element element = element_of(type);
  return element.lanes == 1 && element.scalar != SCALAR_BOOL && !scalar_is_real(element.scalar);
}

/* The product of a variable's [...]s: "" when it has none, NULL when it cannot be worked out. */
static const char *array_length(const Draft *draft, const Variable *variable) {
  const char *product = "";
  for (const Token *open = variable->lengths.first; open < variable->lengths.end;) {
    const Token *close = span_find((Span){open + 1, variable->lengths.end}, "]");
    const char *length = draft_expression(draft, (Span){open + 1, close});
    if (!length) return NULL;
    product = *product ? interned("(%s) * (%s)", product, length) : length;
    open = close + 1;
  }
  return product;
}

/* How many items a member has; 0 when a record cannot say. */
static int member_count(const Draft *draft, const Variable *member) {
  const char *length = array_length(draft, member);
  gint64 count = 0;
  if (length) g_ascii_string_to_signed(*length ? length : "1", 10, 1, MOST_LISTED_VALUES, &count, NULL);
  return (int)count;
}

static bool is_describable(const Draft *draft, const GPtrArray *members, bool by_value) {
  FOR_EACH (Variable, member, members) {
    const char *type = draft_type(draft, member->type);
    const int count = member_count(draft, member);
    if (!member->name || !count || (member->pointers ? !by_value || count > 1 : !type || members_of(draft, type)))
      return false;
  }
  return members->len > 0 && members->len <= MOST_LISTED_VALUES;
}

/* The type as the sweep names it, with its record written if it needs one; NULL when the sweep cannot describe it. */
static const char *declare_type(Guesser *guesser, const char *written, bool by_value) {
  Draft *draft = guesser->draft;
  const char *type = draft_type(draft, written);
  const GPtrArray *members = members_of(draft, type);
  if (members && !is_describable(draft, members, by_value)) return NULL;
  if (!members || !g_hash_table_add(guesser->records, (char *)type)) return type;
  g_string_append_printf(draft->blanks[BLANK_RECORDS], "\n[record %s]\n", type);
  FOR_EACH (Variable, member, members) {
    const char *item = member->pointers ? "pointer" : draft_type(draft, member->type);
    const int count = member_count(draft, member);
    draft_line(draft, BLANK_RECORDS, member->name, count > 1 ? interned("%s[%d]", item, count) : item, NULL);
  }
  return type;
}

/* Is this ( only for grouping? */
static bool groups(const Token *open) {
  return token_is(open, "(") &&
         (token_among(open - 1, "else return do") || (open[-1].kind == TOKEN_SYMBOL && !token_among(open - 1, "> ]")));
}

/* May the argument that follows `before` be taken by reference, or by a macro? */
static bool may_be_lent(const Token *before, Span body) {
  const Token *open = before;
  for (int depth = 0; open >= body.first; open--)
    if ((depth += token_among(open, ") ] }") - token_among(open, "( [ {")) < 0) break;
  Element element;
  return token_is(open, "(") && !is_built_in(open - 1) && !token_among(open - 1, "if while switch for sizeof") &&
         !element_parse(open[-1].text, &element);
}

static int access_at(const Token *name, Span body) {
  const Token *before = token_is(name - 1, ".") ? name - 3 : name - 1, *after = name + 1, *callee = before;
  while (token_among(callee, "& (")) callee--;
  if (g_str_has_prefix(callee->text, "atomic")) return ACCESS_ADD;
  if (token_is(callee, "__ldg") || token_is(before - 3, "load_matrix_sync")) return ACCESS_READ;
  if (!token_among(after, "[ ->")) {
    if (!token_is(before, "*")) return ACCESS_UNKNOWN;
    before--;
  }
  while (after < body.end && (token_among(after, "[ . ->") || (token_is(after, ")") && groups(before)))) {
    before -= token_is(after, ")");
    after = token_is(after, "[") ? span_find((Span){after + 1, body.end}, "]") + 1 : after + 2 - token_is(after, ")");
  }
  if ((token_is(before, "&") && !token_is(before - 1, "&")) || token_is(after, "(") ||
      (token_among(before, "( ,") && token_among(after, ", )") && may_be_lent(before, body)))
    return ACCESS_UNKNOWN;
  if (token_is(after, "=")) return token_is(after + 1, "=") ? ACCESS_READ : ACCESS_WRITE;
  if (token_among(after, "+ -") && (token_is(after + 1, "=") || after[1].text == after->text)) return ACCESS_ADD;
  const bool updates = (token_among(after, "* / % & | ^") && token_is(after + 1, "=")) ||
                       (token_among(after, "< >") && after[1].text == after->text && token_is(after + 2, "=")) ||
                       (token_among(before, "+ -") && before[-1].text == before->text);
  const bool may_be_bound = token_is(before, "=") && token_is(before - 2, "&"); /* float &v = x[i] */
  return updates || may_be_bound ? ACCESS_READ | ACCESS_WRITE : ACCESS_READ;
}

static int find_access(const Draft *draft, const Variable *pointer) {
  if (pointer->is_const) return ACCESS_READ;
  const Kernel *kernel = draft->kernel;
  const bool is_member = !g_ptr_array_find(kernel->parameters, pointer, NULL);
  int access = 0;
  for (const Token *token = kernel->body.first; token < kernel->body.end; token++)
    if (token->text == pointer->name && token_among(token - 1, ". ->") == is_member)
      access |= access_at(token, kernel->body);
  for (const Token *token = draft->outline->tokens; token->kind != TOKEN_END; token++)
    if (token->in_directive && token->text == pointer->name && token_among(token + 1, "[ ->")) access |= ACCESS_UNKNOWN;
  return access ? access : ACCESS_UNKNOWN;
}

static const char *guess_fill(const Draft *draft, const char *name, const char *type) {
  if (members_of(draft, type) || element_of(type).scalar == SCALAR_BOOL) return "";
  if (scalar_is_real(element_of(type).scalar)) return " uniform(0, 1)";
  if (name_suggests(name, "ptr|offsets|starts")) return " iota";
  const bool indexes =
      name_suggests(name, "ind(ex|ices)|idx|^cols?$|perm") && scalar_size(element_of(type).scalar) >= 4;
  return indexes ? interned(" integers(0, %s)", (char *)draft->sizes->pdata[0]) : " integers(0, 100)";
}

static void add_buffer(Guesser *guesser, const char *name, const Variable *pointer) {
  Draft *draft = guesser->draft;
  const char *type = pointer->pointers > 1 ? NULL : declare_type(guesser, pointer->type, false);
  const int access = find_access(draft, pointer);
  const char *role = access == ACCESS_READ ? "in" : access == ACCESS_WRITE ? "out" : "inout";
  guesser->has_output |= access != ACCESS_READ;
  if (!type) {
    draft_line(draft, BLANK_ARGUMENTS, name, interned("%s float4[%s]", role, draft->elements),
               interned("WRONG: a stand-in for %s; give its element type or a [record]", pointer->type));
    return;
  }
  const char *fill = access == ACCESS_WRITE ? "" : access == ACCESS_ADD ? " zeros" : guess_fill(draft, name, type);
  draft_line(draft, BLANK_ARGUMENTS, name,
             interned("%s %s[%s%s]%s", role, type, draft->elements, g_str_equal(fill, " iota") ? " + 1" : "", fill),
             access == ACCESS_ADD      ? "guess: the kernel adds to it"
             : access & ACCESS_UNKNOWN ? "guess: init cannot tell; make it in if only read, out if only written"
             : pointer->is_const       ? NULL
                                       : interned("guess: %s, from how the kernel uses it", role));
}

static const char *guess_number(const Draft *draft, const char *name, const char *type) {
  if (g_ptr_array_find(draft->sizes, name, NULL)) return name;
  if (!type_is_integer(type)) return scalar_is_real(element_of(type).scalar) ? "0.5" : "1";
  if (scalar_size(element_of(type).scalar) < 4) return "4";
  if (name_suggests(name, "^(ld[a-z]?|pitch|n|size|count|len|width|height|rows|cols)$")) return draft->sizes->pdata[0];
  return name_suggests(name, "offset|start|begin|first") ? "0"
         : name_suggests(name, "bins")                   ? "256"
         : name_suggests(name, "stride|^inc")            ? "1"
                                                         : "4";
}

static void append_values(const Draft *draft, GString *values, const Variable *variable, int count) {
  const char *type = draft_type(draft, variable->type);
  for (int left = count * element_of(type).lanes; left > 0; left--)
    g_string_append_printf(values, "%s%s", values->len ? ", " : "",
                           guess_number(draft, variable->name ? variable->name : "", type));
}

static void add_value(Guesser *guesser, Blank blank, const char *name, const Variable *variable) {
  Draft *draft = guesser->draft;
  const char *type = declare_type(guesser, variable->type, true);
  if (!type) {
    draft_line(draft, blank, name, "int 0",
               interned("WRONG: a stand-in for %s; give its type or a [record]", variable->type));
    return;
  }
  g_autoptr(GString) values = g_string_new(NULL);
  const GPtrArray *members = members_of(draft, type);
  for (guint i = 0; members && i < members->len; i++) {
    const Variable *member = members->pdata[i];
    if (!member->pointers) {
      append_values(draft, values, member, member_count(draft, member));
      continue;
    }
    const char *buffer = interned("%s_%s", strrchr(name, ':') ? strrchr(name, ':') + 1 : name, member->name);
    add_buffer(guesser, buffer, member);
    guesser->has_pointees = true;
    g_string_append_printf(values, "%s%s", values->len ? ", " : "", buffer);
  }
  if (!members) append_values(draft, values, variable, 1);
  draft_line(draft, blank, name, interned("%s %s", type, values->str), g_str_equal(values->str, name) ? NULL : "guess");
}

static void add_constant(Guesser *guesser, const Variable *constant) {
  Draft *draft = guesser->draft;
  const char *length = constant->pointers ? NULL : array_length(draft, constant);
  const char *type = length && *length ? declare_type(guesser, constant->type, false) : NULL;
  if (type)
    draft_line(draft, BLANK_SYMBOLS, constant->name,
               interned("in %s[%s]%s", type, length, guess_fill(draft, constant->name, type)), "guess");
  else if (length && !*length)
    add_value(guesser, BLANK_SYMBOLS, constant->name, constant);
  else
    g_string_append_printf(draft->blanks[BLANK_SYMBOLS], "; %s = in TYPE[LENGTH] ; WRONG until you fill it in\n",
                           constant->name);
}

void guess_arguments(Draft *draft) {
  g_autoptr(GHashTable) records = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
  g_autoptr(GString) passed = g_string_new(NULL);
  Guesser guesser = {.draft = draft, .records = records};
  FOR_EACH (Variable, parameter, draft->kernel->parameters) {
    const char *name = parameter->name ? parameter->name : interned("unnamed_%u", parameter_index + 1);
    if (!g_hash_table_add(names, (char *)name)) continue; /* from the other side of an #if */
    if (parameter->pointers || parameter->lengths.first < parameter->lengths.end)
      add_buffer(&guesser, name, parameter);
    else
      add_value(&guesser, BLANK_ARGUMENTS, name, parameter);
    g_string_append_printf(passed, "%s%s", passed->len ? ", " : "", name);
  }
  FOR_EACH (Variable, constant, draft->outline->constants)
    if (g_hash_table_add(names, (char *)constant->name)) add_constant(&guesser, constant);
  if (guesser.has_pointees)
    draft_line(draft, BLANK_LAUNCH, "arguments", passed->str, "the others are reached through a record");
  if (!guesser.has_output)
    g_string_append(draft->blanks[BLANK_ARGUMENTS],
                    "; WRONG: init saw no buffer written; make the kernel's results out or inout\n");
}
