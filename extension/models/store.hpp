#pragma once

#include "extension/server/headers.hpp"
#include "model_store/model.hpp"

// The table of models. Everything here is on the server side of the fence, needs an active snapshot, and does not
// depend on search_path. Names are in the database's encoding.
namespace pg_ged {

// Raises unless the name is valid, not reserved, and either free or that of a model which the role may replace.
void check_may_store_model(std::string_view name, Oid role);

// Checks the name as above and the bytes with ged::read_model(), then adds or replaces the model.
void store_model(std::string_view name, Oid role, std::string_view bytes);

void drop_model(std::string_view name, Oid role, bool if_exists);

// The model's file, in the current memory context. Raises if there is none, or it is of another kind.
std::string_view fetch_model(std::string_view name, std::optional<ged::ModelKind> kind = std::nullopt);

// Equal for equal files, and far cheaper to fetch. Raises as fetch_model() does.
using ModelChecksum = std::array<char, 32>;
ModelChecksum fetch_model_checksum(std::string_view name, ged::ModelKind kind);

}  // namespace pg_ged
