#pragma once

// The words for what `repnet doctor` has found.

#include <string>
#include <vector>

#include "repnet/detail/diagnosis.hpp"

namespace repnet::cli {

struct Advice {
  std::string cause;
  std::string remedy;
  /// The arguments that the remedy gives to the image generator, if that is all that it takes.
  std::vector<std::string> arguments;
};

/// "no_dis"
[[nodiscard]] std::string_view name_of(doctor::Verdict verdict);
[[nodiscard]] Advice advice_for(const doctor::Finding& finding, const doctor::Observations& seen);
/// The command that mends this one model, or nothing if there is none.
[[nodiscard]] std::string command_for(const doctor::Finding& finding,
                                      const doctor::ModelOutcome& model);
/// What the observations cannot speak for, as sentences.
[[nodiscard]] std::vector<std::string> not_looked_at(const doctor::Observations& seen);

}  // namespace repnet::cli
