#include "engine/torch_interface.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "core/error.hpp"

namespace ged {

const TorchModule& load_torch_module() {
  return load_torch_module(std::filesystem::read_symlink("/proc/self/exe").parent_path());
}

const TorchModule& load_torch_module(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / "pg_ged_torch.so";
  if (!std::filesystem::exists(file)) {
    throw Error(ErrorKind::unsupported, "this needs LibTorch, and pg_ged is installed without it",
                "Install the package postgresql-VERSION-pg-ged-training, or build pg_ged again with LibTorch "
                "(libtorch-dev on Debian).");
  }
  // OpenBLAS would start a thread for every core, whatever the job is allowed. It reads this as it loads.
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, "pg_ged_torch_module");
  if (entry == nullptr) {
    throw Error(ErrorKind::unsupported, "could not load LibTorch: " + printable(dlerror(), 500),
                "Install the LibTorch that pg_ged was built with.");
  }
  return *reinterpret_cast<decltype(&pg_ged_torch_module)>(entry)();
}

}  // namespace ged
