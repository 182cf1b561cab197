// Says what the chemistry modules beside this program make of each line of its input, so that two builds can be
// compared without a server. A line is a SMILES, or a molblock with ";" for its line ends. The answer repeats it,
// and adds digests of its graph, its parent and its tautomer, and whether it comes back from a SMILES and a
// molblock.

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "chemistry/interface.hpp"
#include "core/error.hpp"
#include "core/formats/reply.hpp"
#include "core/graph/canonical.hpp"
#include "core/graph/codec.hpp"
#include "core/random.hpp"

namespace ged {
namespace {

std::string run(TaskName task, std::string_view request) {
  static const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  void* library = dlopen((folder / task.module).concat(".so").c_str(), RTLD_NOW);
  if (library == nullptr) throw std::runtime_error(dlerror());
  std::string reply;
  reinterpret_cast<Task*>(dlsym(library, task.function))(request, reply);
  return open_reply(reply);
}

std::string read(const std::string& text) {
  const Notation notation = text.find('\n') == std::string::npos ? Notation::smiles : Notation::molblock;
  return run(kReadMolecule, molecule_request(text, {notation}));
}

std::string digest(std::string_view graph) { return std::to_string(hash_text(graph) % 1'000'000); }

std::string identity(std::string_view bytes) {
  Graph graph;
  decode(bytes, graph);
  return encode(canonical_form(graph));
}

void answer(const std::string& text) {
  try {
    const std::string graph = read(text);
    std::cout << '\t' << digest(graph);
    for (const TaskName task : {kFindParent, kFindTautomer}) std::cout << '\t' << digest(run(task, graph));
    for (const TaskName task : {kWriteSmiles, kWriteMolblock})
      std::cout << (identity(read(run(task, graph))) == identity(graph) ? "\tsame" : "\tchanged");
  } catch (const Error&) {
    std::cout << "\trefused";
  }
}

}  // namespace
}  // namespace ged

int main() {
  try {
    for (std::string line; std::getline(std::cin, line); std::cout << '\n') {
      std::cout << line;
      if (line.find("M  END") != std::string::npos) std::ranges::replace(line, ';', '\n');
      ged::answer(line);
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
