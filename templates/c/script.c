#include <stdlib.h>
#include <string.h>

#include "support.h"

// Gives the names of the products that match `query`, as JSON.
static bool search(wit_string_t *query, wit_string_t *result, wit_string_t *failure) {
  uint32_t tab;
  if (!first_tab(&tab, failure)) return false;

  pending_navigated_t navigated;
  pending_matches_t names;
  AWAIT(navigated, navigate_open(tab, text("/"), NO_OPTIONS(navigate)), &navigated);
  AWAIT(done, input_fill(tab, text("label=Product"), query, NO_OPTIONS(input)));
  AWAIT(done, input_click(tab, text("role=button[name=\"Search\"]"), NO_OPTIONS(input)));
  AWAIT(done, read_wait_for(tab, text("role=status"), text("visible"), NO_OPTIONS(read)));
  AWAIT(matches, read_query(tab, text("role=listitem"), text("innerText"), NO_OPTIONS(read)), &names);

  FILE *json = open_memstream((char **)&result->ptr, &result->len);
  fputc('[', json);
  for (size_t index = 0; index < names.values.len; index++) {
    if (index > 0) fputc(',', json);
    json_write_string(json, &names.values.ptr[index].val);
  }
  fputc(']', json);
  fclose(json);
  return true;
}

bool exports_wit_run(wit_string_t *input, wit_string_t *result, wit_string_t *failure) {
  wit_string_t query;
  return input_string(input, "query", &query, failure) && search(&query, result, failure);
}

static bool finds_tea(wit_string_t *failure) {
  const char *expected = "[\"Green tea\",\"Black tea\"]";
  wit_string_t found;
  if (!search(text("tea"), &found, failure)) return false;
  if (strcmp((char *)found.ptr, expected) == 0) return true;
  *failure = *text("expected %s, found %s\n  at %s:%d", expected, found.ptr, __FILE__, __LINE__);
  return false;
}

static const struct {
  const char *name;
  bool (*run)(wit_string_t *failure);
} TESTS[] = {{"finds tea", finds_tea}};

enum { TEST_COUNT = sizeof TESTS / sizeof *TESTS };

void exports_tabwarden_browser_tests_names(wit_list_string_t *names) {
  *names = (wit_list_string_t){calloc(TEST_COUNT, sizeof *names->ptr), TEST_COUNT};
  for (size_t index = 0; index < TEST_COUNT; index++) wit_string_dup(&names->ptr[index], TESTS[index].name);
}

bool exports_tabwarden_browser_tests_run(wit_string_t *name, wit_string_t *failure) {
  const char *wanted = strndup((char *)name->ptr, name->len);
  for (size_t index = 0; index < TEST_COUNT; index++) {
    if (strcmp(TESTS[index].name, wanted) == 0) return TESTS[index].run(failure);
  }
  *failure = *text("no test is called %s", wanted);
  return false;
}
