#pragma once

#include <dlfcn.h>
#include <unistd.h>

#include "extension/server/fence.hpp"

namespace pg_ged {

// C++ side. A function of a module that needs RDKit, or null if this build lacks the module.
template <class Function>
Function* load_optional_function(const char* module, const char* name) {
  const std::string path = std::string(pkglib_path) + "/" + module + ".so";
  if (access(path.c_str(), F_OK) != 0) return nullptr;
  void* library = dlopen(path.c_str(), RTLD_NOW);
  void* function = library == nullptr ? nullptr : dlsym(library, name);
  if (function == nullptr) {
    call_server([&] {
      ereport(ERROR, errcode(ERRCODE_UNDEFINED_FILE),
              errmsg("could not load library \"%s\": %s", path.c_str(), dlerror()));
    });
  }
  return reinterpret_cast<Function*>(function);
}

}  // namespace pg_ged
