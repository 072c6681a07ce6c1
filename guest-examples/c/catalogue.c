// Logs in, searches, reads every page of results, and writes the products to a file.

#include "support.h"

static bool log_in(uint32_t tab, wit_string_t *user, wit_string_t *password, wit_string_t *failure) {
  pending_navigated_t navigated;
  AWAIT(navigated, navigate_open(tab, text("/"), NO_OPTIONS(navigate)), &navigated);
  AWAIT(done, input_fill(tab, text("label=User"), user, NO_OPTIONS(input)));
  AWAIT(done, input_fill(tab, text("label=Password"), password, NO_OPTIONS(input)));
  AWAIT(done, input_click(tab, text("role=button[name=\"Log in\"]"), NO_OPTIONS(input)));
  return true;
}

// Writes each product that matches `query` to `json`, with commas between.
static bool search(uint32_t tab, wit_string_t *query, FILE *json, wit_string_t *failure) {
  AWAIT(done, input_fill(tab, text("label=Product"), query, NO_OPTIONS(input)));
  AWAIT(done, input_click(tab, text("role=button[name=\"Search\"]"), NO_OPTIONS(input)));

  wit_string_t *next = text("role=link[name=\"Next\"]"), *inner_text = text("innerText");
  const char *separator = "";
  for (int number = 1;; number++) {
    pending_matches_t names, prices, links;
    AWAIT(done, read_wait_for(tab, text("role=heading[name=\"Page %d\"]", number), text("visible"), NO_OPTIONS(read)));
    AWAIT(matches, read_query(tab, text(".name"), inner_text, NO_OPTIONS(read)), &names);
    AWAIT(matches, read_query(tab, text(".price"), inner_text, NO_OPTIONS(read)), &prices);
    for (size_t row = 0; row < names.values.len && row < prices.values.len; row++) {
      fprintf(json, "%s{\"name\":", separator);
      json_write_string(json, &names.values.ptr[row].val);
      fputs(",\"price\":", json);
      json_write_string(json, &prices.values.ptr[row].val);
      fputc('}', json);
      separator = ",";
    }
    AWAIT(matches, read_query(tab, next, inner_text, NO_OPTIONS(read)), &links);
    if (links.count == 0) return true;
    AWAIT(done, input_click(tab, next, NO_OPTIONS(input)));
  }
}

bool exports_wit_run(wit_string_t *input, wit_string_t *products, wit_string_t *failure) {
  uint32_t tab;
  wit_string_t user, password, query, file, saved;
  bool has_input = input_string(input, "user", &user, failure) && input_string(input, "password", &password, failure) &&
                   input_string(input, "query", &query, failure) && input_string(input, "file", &file, failure);
  if (!has_input || !first_tab(&tab, failure) || !log_in(tab, &user, &password, failure)) return false;

  FILE *json = open_memstream((char **)&products->ptr, &products->len);
  fputc('[', json);
  if (!search(tab, &query, json, failure)) return false;
  fputc(']', json);
  fclose(json);

  AWAIT(text, files_write_file(&file, &(wit_list_u8_t){products->ptr, products->len}, NO_OPTIONS(files)), &saved);
  return true;
}
