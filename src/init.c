#include "ffi.h"

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

#include "simd/kernels.h"

/* The cast through void (*)(void) says that the change of type is meant. */
#define ENTRY(name, count, ...)                                                \
  {#name, (DL_FUNC)(void (*)(void))ffi_##name, count},
static const R_CallMethodDef entries[] = {
#include "entries.h"
    {NULL, NULL, 0}};

attribute_visible void R_init_ngca(DllInfo *dll);

void R_init_ngca(DllInfo *dll) {
  R_registerRoutines(dll, NULL, entries, NULL, NULL);
  R_useDynamicSymbols(dll, FALSE);
  R_forceSymbols(dll, TRUE);
  const kernel_set *variants[MAX_VARIANTS];
  available_kernels(variants);
  simd = variants[0];
  remember_parent_process();
}
