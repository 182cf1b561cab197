#pragma once

#include "extension/jobs/freeze.hpp"

namespace pg_ged {

// C++ side. The arguments of a function that submits a job, by name. Such a function is not STRICT.
class JobArguments {
 public:
  explicit JobArguments(FunctionCallInfo fcinfo);

  // Until the extension is updated, a function may lack an argument altogether.
  bool declares(const char* name) const { return position_of(name) < count_; }
  bool has(const char* name) const { return declares(name) && !fcinfo_->args[position_of(name)].isnull; }
  // These refuse NULL, and numbers out of range.
  std::string_view text(const char* name) const;
  std::string_view one_of(const char* name, std::initializer_list<std::string_view> choices) const;
  int integer(const char* name, int least, int most) const;
  double number(const char* name, double least, double most) const;
  bool flag(const char* name) const;
  Jsonb* jsonb(const char* name) const;

 private:
  int position_of(const char* name) const;
  Datum value_of(const char* name) const;

  FunctionCallInfo fcinfo_;
  char** names_ = nullptr;
  int count_ = 0;
};

// C++ side. A job of the current user, while the function ged_<kind> sets it up.
class Submission {
 public:
  // Takes the arguments `device` and `threads`.
  Submission(ged::job::Kind kind, const JobArguments& arguments);

  ged::job::Settings& settings() { return settings_; }

  // Returns the type of the ids, as it is written in CREATE TABLE.
  std::string freeze(const InputQuery& query);
  // Of a query whose rows are an id and two graphs.
  std::string freeze_given_pairs(Portal query);
  void freeze_pairs_by_id(Portal query, const IdIndex& left, const IdIndex& right);
  // A copy of the model, so that replacing it does not change a job half-way.
  void freeze_model(std::string_view name);

  // Takes the arguments `target` and `if_exists`, and refuses them before the time to freeze the input is spent.
  void check_target(const JobArguments& arguments);
  // A job has one of these two results.
  void set_target(std::string_view name, const std::vector<std::string>& id_types);
  void reserve_model_name(std::string_view name);

  // The job starts when the transaction commits. Returns its id.
  int64_t queue();

 private:
  ged::job::Settings settings_;
  int64_t job_ = 0;
  TimestampTz begun_;
};

}  // namespace pg_ged
