#include "core/kernels/kernels.hpp"
#include "extension/jobs/launch.hpp"
#include "extension/plans/distance_call.hpp"
#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"
#include "extension/server/settings.hpp"

extern "C" {
PG_MODULE_MAGIC;
PGDLLEXPORT void _PG_init();  // NOLINT: the name is the server's
}

namespace {

using ged::InstructionSet;

constexpr config_enum_entry kInstructionSets[] = {
    {"portable", static_cast<int>(InstructionSet::portable), false},
    {"avx2", static_cast<int>(InstructionSet::avx2), false},
    {"avx512", static_cast<int>(InstructionSet::avx512), false},
    {nullptr, 0, false},
};
int max_simd = static_cast<int>(InstructionSet::avx512);

}  // namespace

void _PG_init() {  // NOLINT
  pg_ged::install_interrupt_hook();
  pg_ged::install_screening_hook();
  pg_ged::install_top_k_hook();
  DefineCustomEnumVariable(
      "ged.max_simd", "The widest instruction set that distances may use.", "It changes speed, never a value.",
      &max_simd, max_simd, kInstructionSets, PGC_USERSET, GUC_EXPLAIN, nullptr,
      [](int most, void* /*extra*/) { ged::limit_instruction_set(static_cast<InstructionSet>(most)); }, nullptr);
  DefineCustomIntVariable("ged.max_jobs", "Limits how many jobs run at once in a database.", nullptr,
                          &pg_ged::max_jobs, 2, 1, 64, PGC_SIGHUP, 0, nullptr, nullptr, nullptr);
  DefineCustomIntVariable("ged.max_job_threads", "Limits the threads of a job.",
                          "With 0, a job may use every core.", &pg_ged::max_job_threads, 0, 0, 1024, PGC_SIGHUP, 0,
                          nullptr, nullptr, nullptr);
  MarkGUCPrefixReserved("ged");
  if (process_shared_preload_libraries_in_progress) pg_ged::register_launcher();
}

SQL_FUNCTION(ged_simd) { return pg_ged::varlena_of(ged::name_of(ged::active_instruction_set())); }
