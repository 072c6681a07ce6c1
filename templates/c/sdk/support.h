// What C lacks for a script: JSON strings, and a way to pass an error up.
// Nothing here frees memory, since every run and every test has a fresh instance.
#pragma once

#include <stdio.h>

#include "wit.h"

// Waits for `operation`, a `pending-KIND`, and stores its result through the pointer that follows, if it has one.
// If it failed, returns false from the calling function, with the host's message in that function's `failure`.
#define AWAIT(kind, operation, ...)                                                                                    \
  do {                                                                                                                 \
    pending_own_pending_##kind##_t handle_ = (operation);                                                              \
    pending_error_t error_;                                                                                            \
    bool done_ = pending_method_pending_##kind##_wait(pending_borrow_pending_##kind(handle_),                          \
                                                      __VA_ARGS__ __VA_OPT__(, ) & error_);                            \
    pending_pending_##kind##_drop_own(handle_);                                                                        \
    if (!done_) {                                                                                                      \
      *failure = error_.message;                                                                                       \
      return false;                                                                                                    \
    }                                                                                                                  \
  } while (false)

// An empty option list, for a function of `interface`.
#define NO_OPTIONS(interface) (&(interface##_options_t){0})

// Formats a new string, as printf does.
__attribute__((format(printf, 1, 2))) wit_string_t *text(const char *format, ...);

// Finds the tab that a run starts with.
bool first_tab(uint32_t *tab, wit_string_t *failure);

// Reads the string member `name` of the script's input.
bool input_string(const wit_string_t *input, const char *name, wit_string_t *value, wit_string_t *failure);

// Writes `value` as a JSON string, which is also how a selector quotes text.
void json_write_string(FILE *json, const wit_string_t *value);
