#define _GNU_SOURCE
#include "support.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

wit_string_t *text(const char *format, ...) {
  char *characters;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&characters, format, arguments);
  va_end(arguments);
  wit_string_t *string = malloc(sizeof *string);
  if (length < 0 || !string) abort();
  *string = (wit_string_t){(uint8_t *)characters, length};
  return string;
}

bool first_tab(uint32_t *tab, wit_string_t *failure) {
  pending_list_tab_info_t tabs;
  AWAIT(tabs, read_tabs(), &tabs);
  *tab = tabs.ptr[0].id;
  return true;
}

// Reads the JSON string whose opening quote is at `*at`, and stops on its closing quote.
// The host writes the input compactly, and uses \u for control characters alone.
static wit_string_t read_string(const uint8_t **at) {
  static const char escapes[] = "bfnrt", meanings[] = "\b\f\n\r\t";
  wit_string_t string;
  FILE *stream = open_memstream((char **)&string.ptr, &string.len);
  while (*++*at != '"') {
    int character = **at;
    if (character == '\\') {
      character = *++*at;
      const char *escape = strchr(escapes, character);
      if (escape) {
        character = meanings[escape - escapes];
      } else if (character == 'u') {
        character = strtol((char[]){(*at)[3], (*at)[4], '\0'}, NULL, 16);
        *at += 4;
      }
    }
    fputc(character, stream);
  }
  fclose(stream);
  return string;
}

bool input_string(const wit_string_t *input, const char *name, wit_string_t *value, wit_string_t *failure) {
  int depth = 0;
  for (const uint8_t *at = input->ptr; at < input->ptr + input->len; at++) {
    if (*at == '{' || *at == '[') depth++;
    if (*at == '}' || *at == ']') depth--;
    if (*at != '"') continue;
    wit_string_t key = read_string(&at);
    bool is_wanted = depth == 1 && key.len == strlen(name) && memcmp(key.ptr, name, key.len) == 0;
    if (is_wanted && at[1] == ':' && at[2] == '"') {
      at += 2;
      *value = read_string(&at);
      return true;
    }
  }
  *failure = *text("the input has no string \"%s\"", name);
  return false;
}

void json_write_string(FILE *json, const wit_string_t *value) {
  fputc('"', json);
  for (size_t index = 0; index < value->len; index++) {
    uint8_t byte = value->ptr[index];
    if (byte < ' ') {
      fprintf(json, "\\u%04x", byte);
    } else {
      fprintf(json, byte == '"' || byte == '\\' ? "\\%c" : "%c", byte);
    }
  }
  fputc('"', json);
}
