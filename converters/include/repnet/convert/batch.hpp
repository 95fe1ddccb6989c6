#pragma once

#include <functional>

#include "repnet/convert/pack.hpp"

namespace repnet::convert {

/// One of a vehicle's pictures in report.html.
struct ReportPicture {
  std::string caption;
  std::filesystem::path file;  ///< Relative to the output folder. Empty if there is none.
  std::string absence;         ///< Why there is none.
};

/// What became of one vehicle.
struct BatchEntry {
  enum class Status : std::uint8_t { converted, unchanged, failed };

  std::filesystem::path source;  ///< Relative to the folder or archive.
  std::filesystem::path output;  ///< Relative to the output folder.
  Status status = Status::failed;
  Error error;        ///< If it failed.
  PackReport report;  ///< Otherwise. Its files_read are relative, as `source` is.
  std::vector<ReportPicture> pictures;
};

[[nodiscard]] std::string_view to_string(BatchEntry::Status status) noexcept;

struct BatchOptions {
  /// For every vehicle, so leave its name, types and states empty. As many vehicles are packed at
  /// once as it allows threads.
  PackOptions pack;
  std::filesystem::path map;  ///< A CSV file of models and their entity types, if any.
  bool force = false;         ///< Packs unchanged vehicles too.

  /// Called with no entry before the work starts, and then with each as it ends: on any thread,
  /// but one call at a time.
  std::function<void(std::size_t done, std::size_t total, const BatchEntry* entry)> on_progress;

  bool all = false;          ///< Packs FlightGear's other liveries and unused pieces too.
  bool no_pictures = false;  ///< Leaves them out of report.html.
  /// The program that draws them. Empty means repnet-view, beside the worker.
  std::filesystem::path viewer;
};

struct BatchReport {
  std::vector<BatchEntry> entries;  ///< In the order of their sources.
  std::vector<Warning> warnings;    ///< About the map and the entity types.
  std::string why_no_pictures;      ///< Empty if any could be drawn.

  [[nodiscard]] std::size_t count(BatchEntry::Status status) const noexcept;
};

/// Packs every vehicle in a folder or an archive into the folder `output`, and writes report.txt,
/// report.json and report.html there. A vehicle that fails is an entry of the report, not an error.
Result<BatchReport> convert_batch(const std::filesystem::path& source,
                                  const std::filesystem::path& output,
                                  const BatchOptions& options = {});

enum class Detail : std::uint8_t { problems, everything };

/// Safe to print. It ends with the totals.
[[nodiscard]] std::string to_text(const BatchReport& report, Detail detail);

/// docs/batch-conversion.md lists the fields.
[[nodiscard]] std::string to_json(const BatchReport& report);

/// A page for the output folder, with the worst vehicles first. It has no script.
[[nodiscard]] std::string to_html(const BatchReport& report);

}  // namespace repnet::convert
