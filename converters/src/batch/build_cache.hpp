#pragma once

#include <map>
#include <optional>
#include <set>

#include "batch/plan.hpp"

namespace repnet::convert {

/// Remembers what each output was made from, so that a second run can pass over it. Content is
/// compared and not dates, so a copied folder or an archive unpacked anew has not changed. Each
/// output has a record of its own, so a run that is interrupted keeps what it finished.
/// Safe to use from several threads, for different jobs.
class BuildCache {
 public:
  BuildCache(Tree tree, std::filesystem::path output, const PackOptions& options);

  /// The report of the last run, if packing again would give the same output.
  [[nodiscard]] std::optional<PackReport> recall(const BatchJob& job) const;

  /// @pre The report's files are relative to the root, where they lie under it.
  Result<> record(const BatchJob& job, const PackReport& report,
                  std::filesystem::file_time_type started) const;

 private:
  [[nodiscard]] std::filesystem::path record_path(const BatchJob& job) const;
  [[nodiscard]] std::string fingerprint(const BatchJob& job, const PackReport& report) const;
  [[nodiscard]] std::set<std::filesystem::path> rivals(const BatchJob& job,
                                                       const PackReport& report) const;

  Tree tree_;
  std::filesystem::path output_;
  std::string programs_;  ///< A digest.
  std::string options_;
  std::multimap<std::string, std::filesystem::path> files_by_stem_;
  std::string all_names_;  ///< A digest.
};

}  // namespace repnet::convert
