/* Guesses what can be tuned: template parameters, and macros that the source leaves open. */
#include <stdlib.h>
#include <string.h>

#include "model/scalar.h"
#include "variant/starter_draft.h"
#include "variant/survey.h"

/* Few enough values that a first run is short. Further parameters start with one value. */
enum { MOST_VARIED = 6, MOST_PARAMETERS = 64, MOST_THREADS = 1024, MOST_NESTING = 3 };

/* Macros of the compiler, the standard headers and debug builds. */
#define FOREIGN_MACRO                                                                                                  \
  "^(_|WT_|M_|FLT_|DBL_|CU[A-Z]*_|NV)|^U?(INT|LONG|LLONG|SHRT|S?CHAR|SIZE)\\d*_(MAX|MIN|BIT)$|DEBUG|_$|"               \
  "^(NULL|INFINITY|NAN|HUGE_VALF?|WIN32|defined|true|false|kernel_tuner)$"
#define SHAPES_THE_RESULT "radius|bins|filter|kernel_?(size|width)|mask|order|iter|steps|warp_?size|^[nmk]$"

void draft_parameter(Draft *draft, const char *name, const char *values, const char *baseline, const char *note) {
  if (draft_has_parameter(draft, name)) return;
  const bool is_one_too_many = draft->parameters->len >= MOST_VARIED && baseline && !g_str_equal(values, baseline) &&
                               !name_suggests(name, BLOCK_NAME);
  g_ptr_array_add(draft->parameters, (char *)name);
  draft_line(draft, BLANK_PARAMETERS, name, is_one_too_many ? baseline : values,
             is_one_too_many ? interned("guess: also try %s", values) : note);
  if (baseline) draft_line(draft, BLANK_BASELINE, name, baseline, NULL);
}

static int compare_numbers(const void *a, const void *b) {
  return *(const int *)a - *(const int *)b;
}

static const char *list_numbers(GArray *numbers) {
  g_array_sort(numbers, compare_numbers);
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < numbers->len; i++)
    if (i == 0 || g_array_index(numbers, int, i) != g_array_index(numbers, int, i - 1))
      g_string_append_printf(text, "%s%d", i ? ", " : "", g_array_index(numbers, int, i));
  return token_intern(text->str);
}

static bool read_number(const char *text, int *number) {
  gint64 value = 0;
  const bool read = g_ascii_string_to_signed(text, 10, 0, G_MAXINT / 2, &value, NULL);
  *number = (int)value;
  return read;
}

/* Adds the numbers that the source compares the name with, and says whether there were any. */
static bool add_compared(const Draft *draft, const char *name, GArray *numbers) {
  int number = 0;
  for (const Token *token = draft->outline->tokens; token->kind != TOKEN_END; token++)
    if (token->text == name && !token_among(token - 1, "+ - * / %") && token_among(token + 1, "= !") &&
        token_is(token + 2, "=") && read_number(token[3].text, &number))
      g_array_append_val(numbers, number);
  return numbers->len > 0;
}

static int first_guess(const Draft *draft, const char *name) {
  const bool is_flat = kernel_dimensions(draft->kernel, "threadIdx") == 1;
  if (name_suggests(name, BLOCK_NAME "x?$|" TILE_NAME)) return is_flat ? 256 : 16;
  return name_suggests(name, BLOCK_NAME "y$") ? 8 : name_suggests(name, SHAPES_THE_RESULT) ? 4 : 1;
}

/* `given` is the source's own value; -1 when it has none. */
static void add_number(Draft *draft, const char *name, int given, bool is_switch) {
  g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(int));
  const bool compared = add_compared(draft, name, numbers);
  const int guess = first_guess(draft, name);
  const int value = given >= 0 ? given : (is_switch || compared) && guess == 1 ? 0 : guess;
  g_array_append_val(numbers, value);
  const char *note = "guess: the values that the source tests for";
  if (name_suggests(name, SHAPES_THE_RESULT) || value > MOST_THREADS) {
    g_array_remove_range(numbers, 0, numbers->len - 1);
    note = "guess: it changes the result, so it has one value";
  } else if (!compared || (numbers->len == 2 && value <= 1)) {
    const bool flag = value == 0 || (value == 1 && (is_switch || name_suggests(name, "^(use|enable|with|do|fast)_")));
    const int near[] = {flag        ? 0
                        : value % 2 ? value
                                    : value / 2,
                        flag ? 1 : value * 2, value == 1 && !flag ? 4 : value};
    g_array_append_vals(numbers, near, G_N_ELEMENTS(near));
    note = flag ? "guess: a switch" : given < 0 ? "guess: the source gives it no value" : "guess: around its default";
  }
  draft_parameter(draft, name, list_numbers(numbers), interned("%d", value), note);
}

static void add_given(Draft *draft, const char *name, Span value, bool is_switch) {
  while (value.end - value.first == 3 && token_is(value.first, "(")) value = (Span){value.first + 1, value.end - 1};
  const char *text = span_text(value);
  int number = 0;
  Element element;
  if (read_number(text, &number))
    add_number(draft, name, number, is_switch);
  else if (name_suggests(text, "^(true|false)$"))
    draft_parameter(draft, name, "false, true", text, NULL);
  else if (element_parse(text, &element))
    draft_parameter(draft, name, text, NULL, "to try other types, list them and set a tolerance in [check]");
}

static void add_template_value(Draft *draft, const Variable *value, const char *name) {
  add_given(draft, name, value->value, false);
  if (name_suggests(value->type, "^(typename|class)"))
    draft_parameter(draft, name, name_suggests(name, "index|idx|int|size") ? "int" : "float", NULL, "guess: its type");
  else if (g_str_equal(value->type, "bool"))
    draft_parameter(draft, name, "false, true", "false", "guess: both give the same result");
  else
    add_number(draft, name, -1, false);
}

static void add_name(Draft *draft) {
  g_autoptr(GString) name = g_string_new(draft->kernel->name);
  FOR_EACH (Variable, value, draft->kernel->template_values) {
    const char *parameter = value->name ? value->name : interned("TEMPLATE_%u", value_index + 1);
    add_template_value(draft, value, parameter);
    g_string_append_printf(name, "%s%s", value_index ? ", " : "<", parameter);
  }
  if (draft->kernel->template_values->len) g_string_append_c(name, '>');
  draft_line(draft, BLANK_KERNEL, "name", name->str, NULL);
}

typedef enum {
  USE_TESTED = 1,   /* #if NAME, if (NAME) */
  USE_ASKED = 2,    /* #ifdef NAME */
  USE_VALUE = 4,    /* in device code, or in a macro's body */
  USE_DECLARED = 8, /* it is no macro */
  USE_YIELDS = 16,  /* defined under #ifndef kernel_tuner, which a sweep turns off */
  USE_PASTED = 32,  /* handed to a macro that pastes tokens, so its value is part of a name */
} Use;

typedef struct {
  GHashTable *flags; /* name to Use */
  GPtrArray *names;  /* as they first appear */
} Uses;

static void note_use(Uses *uses, const Token *token, Use use) {
  if (token->kind != TOKEN_WORD) return;
  const int before = GPOINTER_TO_INT(g_hash_table_lookup(uses->flags, token->text));
  if (!before) g_ptr_array_add(uses->names, (char *)token->text);
  g_hash_table_insert(uses->flags, (char *)token->text, GINT_TO_POINTER(before | use));
}

/* In capitals, or named as Kernel Tuner's are. */
static bool looks_like_macro(const char *name) {
  return !strpbrk(name, "abcdefghijklmnopqrstuvwxyz") || name_suggests(name, "^(block|tile)_size_[xyz]$|unroll_factor");
}

static bool ends_a_condition(const Token *token) {
  return token_is(token, ")") || (token_among(token, "& |") && token[1].text == token->text);
}

static void note_values(Uses *uses, Span span) {
  for (const Token *token = span.first; token < span.end; token++) {
    if (token_among(token - 1, ". -> :: ##") || token_among(token + 1, "( :: ##")) continue;
    const bool is_condition = token_is(token - 1, "!") || token_is(token + 1, "?") ||
                              (token_among(token - 2, "if constexpr") && ends_a_condition(token + 1));
    note_use(uses, token, is_condition && looks_like_macro(token->text) ? USE_TESTED : USE_VALUE);
  }
}

/* Whether the macro pastes tokens, by itself or through another. */
static bool pastes(const Outline *outline, const char *macro, int depth) {
  const Span *meaning = depth < MOST_NESTING ? g_hash_table_lookup(outline->meanings, macro) : NULL;
  for (const Token *token = meaning ? meaning->first : NULL; token && token < meaning->end; token++)
    if (token_is(token, "##") || (token_is(token + 1, "(") && pastes(outline, token->text, depth + 1))) return true;
  return false;
}

static void note_pasted(const Outline *outline, Uses *uses, Span span) {
  for (const Token *token = span.first; token < span.end; token++) {
    if (!token_is(token + 1, "(") || !pastes(outline, token->text, 0)) continue;
    const Token *close = span_find((Span){token + 2, span.end}, ")");
    for (const Token *word = token + 2; word < close; word++)
      if (token_among(word - 1, "( ,") && token_among(word + 1, ", )")) note_use(uses, word, USE_PASTED);
  }
}

static bool is_declared_here(const Draft *draft, const Token *token) {
  const Token *before = token - 1;
  while (token_is(before, "*") || token_is(before, "&")) before--;
  if (token_is(token + 1, "=") && !token_is(token + 2, "=")) return true;
  if (before->kind != TOKEN_WORD || token_among(before, "return case else")) return false;
  if (before == token - 1) return !token_among(before, "const __shared__ static") && token[1].kind != TOKEN_WORD;
  return draft_type(draft, before->text) || token_among(before - 1, "const") || token_is(before, "const");
}

static void find_uses(const Draft *draft, Uses *uses) {
  const Outline *outline = draft->outline;
  bool in_defaults = false;
  for (const Token *token = outline->tokens; token->kind != TOKEN_END; token++) {
    if (token->kind != TOKEN_DIRECTIVE) continue;
    const Token *end = token_directive_end(token);
    if (token_is(token, "#pragma") && token_is(token + 1, "unroll")) note_values(uses, (Span){token + 2, end});
    if (token_is(token, "#define") && token + 2 < end && token[1].end < token[2].start)
      note_values(uses, (Span){token + 2, end});
    if (token_among(token, "#ifndef #else #endif")) in_defaults = token_is(token + 1, "kernel_tuner");
    if (in_defaults && token_is(token, "#define")) note_use(uses, token + 1, USE_YIELDS);
    if (token_among(token, "#ifdef #ifndef")) note_use(uses, token + 1, USE_ASKED);
    for (const Token *word = token + 1; word < end && token_among(token, "#if #elif"); word++)
      note_use(uses, word, token_is(word - 1, "defined") || token_is(word - 2, "defined") ? USE_ASKED : USE_TESTED);
  }
  for (guint i = 0; i < outline->device_code->len; i++) {
    note_values(uses, g_array_index(outline->device_code, Span, i));
    note_pasted(outline, uses, g_array_index(outline->device_code, Span, i));
  }
  FOR_EACH (Variable, constant, outline->constants) note_values(uses, constant->lengths);
  bool in_enum = false;
  for (const Token *token = &g_array_index(outline->code, Token, TOKEN_MARGIN); token->kind != TOKEN_END; token++) {
    in_enum = token_is(token, "enum") || (in_enum && !token_among(token, "} ;"));
    if (token->kind == TOKEN_WORD && (in_enum || is_declared_here(draft, token))) note_use(uses, token, USE_DECLARED);
  }
}

static bool names_a_type(const Draft *draft, const char *name) {
  FOR_EACH (Variable, parameter, draft->kernel->parameters)
    if (parameter->type == name) return true;
  return false;
}

/* Only the user knows which names exist. */
static void add_pasted(Draft *draft, const char *name, const Span *value) {
  if (value && value->end - value->first == 1)
    draft_parameter(draft, name, value->first->text, value->first->text, "it is pasted into a name: list the others");
  else
    draft_parameter(draft, name, "FILL_IN", NULL, "WRONG: it is pasted into a name; list the words that complete one");
}

static void add_macro(Draft *draft, const char *name, int use, int definitions, GString *options) {
  if ((definitions & MACRO_DEFINED && !(use & USE_YIELDS)) || use & USE_DECLARED || name_suggests(name, FOREIGN_MACRO))
    return;
  const Span *value = g_hash_table_lookup(draft->outline->meanings, name);
  if (use & USE_PASTED && looks_like_macro(name)) {
    add_pasted(draft, name, value);
  } else if (value) {
    add_given(draft, name, *value, use & USE_TESTED);
  } else if (names_a_type(draft, name)) {
    if (looks_like_macro(name)) draft_parameter(draft, name, "float", NULL, "guess: the source gives it no value");
  } else if (use & USE_TESTED || (use & USE_VALUE && (use & USE_ASKED || looks_like_macro(name)))) {
    add_number(draft, name, -1, use & USE_TESTED);
  } else if (use & USE_ASKED && draft->parameters->len < MOST_VARIED) {
    const char *option = interned("DEFINE_%s", name);
    draft_parameter(draft, option, interned("\"\", -D%s", name), "\"\"", "guess: a switch for #ifdef, set in options");
    g_string_append_printf(options, "%s{%s}", options->len ? " " : "", option);
  }
}

/* The number that the source gives a macro or constant of this name, unless it seems to change the result; or NULL. */
static const Token *fixed_value(const Draft *draft, const char *name) {
  const Span *value = g_hash_table_lookup(draft->outline->meanings, name);
  if (!value || draft_has_parameter(draft, name) || name_suggests(name, SHAPES_THE_RESULT "|" FOREIGN_MACRO))
    return NULL;
  const int bracketed = token_is(value->first, "(");
  const Token *number = value->first + bracketed;
  return number + 1 + bracketed == value->end && name_suggests(number->text, "^\\d+[ul]*$") ? number : NULL;
}

static void note_fixed(Draft *draft, const Uses *uses) {
  int noted = 0;
  FOR_EACH (char, name, uses->names) {
    const Token *value = fixed_value(draft, name);
    if (!value || !(GPOINTER_TO_INT(g_hash_table_lookup(uses->flags, name)) & (USE_VALUE | USE_TESTED))) continue;
    if (noted++ == MOST_VARIED) break;
    draft_note(draft,
               interned("%s is fixed at %s:%d. To tune it, write there instead:", name, value->file, value->line));
    draft_note(draft, interned("  #ifndef %s", name));
    draft_note(draft, interned("  #define %s %s", name, value->text));
    draft_note(draft, "  #endif");
  }
}

void guess_parameters(Draft *draft) {
  add_name(draft);
  g_autoptr(GHashTable) flags = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  find_uses(draft, &(Uses){flags, names});
  g_autoptr(GString) options = g_string_new(NULL);
  Survey *survey = survey_new(draft->outline->tokens);
  FOR_EACH (char, name, names)
    if (draft->parameters->len < MOST_PARAMETERS)
      add_macro(draft, name, GPOINTER_TO_INT(g_hash_table_lookup(flags, name)), survey_macro_use(survey, name),
                options);
  survey_free(survey);
  note_fixed(draft, &(Uses){flags, names});
  if (options->len) draft_line(draft, BLANK_KERNEL, "options", options->str, NULL);
}
