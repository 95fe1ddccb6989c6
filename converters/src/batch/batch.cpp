#include "repnet/convert/batch.hpp"

#include <fmt/format.h>

#include <mutex>

#include "assemble/parallel.hpp"
#include "batch/build_cache.hpp"
#include "batch/pictures.hpp"
#include "repnet/files.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"
#include "repnet/type_names.hpp"
#include "source/archive.hpp"
#include "source/names.hpp"
#include "source/workspace.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

/// Packs the jobs of one batch.
class Converter {
 public:
  Converter(const Tree& tree, const fs::path& output, const BatchOptions& options)
      : tree_{tree},
        output_{output},
        options_{options.pack},
        force_{options.force},
        build_cache_{tree, output, options.pack} {
    options_.search.push_back(tree.search);
  }

  [[nodiscard]] BatchEntry convert(const BatchJob& job, unsigned threads) const {
    BatchEntry entry{.source = job.source, .output = job.output};
    const Result<> allowed = check_strictly(job);
    if (auto earlier = force_ || !allowed ? std::nullopt : build_cache_.recall(job)) {
      entry.status = BatchEntry::Status::unchanged;
      entry.report = *std::move(earlier);
    } else if (auto packed = allowed ? pack_job(job, threads) : allowed.error()) {
      entry.status = BatchEntry::Status::converted;
      entry.report = *std::move(packed);
    } else {
      entry.error = packed.error();
      entry.error.file = tree_.relative(entry.error.file);
      std::error_code ignored;
      if (fs::is_regular_file(output_ / job.output, ignored)) {
        entry.error.remedy += fmt::format(" ({} is from an earlier run)", job.output.string());
      }
      return entry;
    }
    // These depend on the other jobs, so the build cache does not hold them.
    for (const Warning& warning : job.warnings) {
      if (is_accepted(warning)) {
        entry.report.notes.push_back(fmt::format("{}: {}", warning.file, warning.cause));
      } else {
        entry.report.warnings.push_back(warning);
      }
    }
    return entry;
  }

 private:
  [[nodiscard]] bool is_accepted(const Warning& warning) const {
    return std::ranges::count(options_.accept, warning.kind) > 0;
  }

  Result<> check_strictly(const BatchJob& job) const {
    for (const Warning& warning : job.warnings) {
      if (!options_.strict || is_accepted(warning)) continue;
      return Error{.code = Errc::refused,
                   .file = job.source,
                   .cause = "--strict allows no warning, but " + warning.cause,
                   .remedy = warning.remedy};
    }
    return {};
  }

  Result<PackReport> pack_job(const BatchJob& job, unsigned threads) const {
    const fs::path source = tree_.root / job.source;
    REPNET_CHECK(check_no_escape(source));
    PackOptions options = options_;
    options.entity_types = job.types;
    options.assemble.threads = threads;
    const auto started = fs::file_time_type::clock::now();
    REPNET_CHECK(make_folder((output_ / job.output).parent_path()));
    REPNET_TRY(PackReport report, pack(source, output_ / job.output, options).in(source));

    // Files are also found by name alone, and another vehicle's may have the same.
    std::vector<std::string> borrowed;
    for (fs::path& file : report.files_read) {
      const bool is_own = lies_in(file, source.parent_path());
      file = tree_.relative(file);
      if (!is_own) borrowed.push_back(file);
    }
    if (!borrowed.empty()) {
      report.notes.push_back("took from outside its own folder: " + quoted_list(borrowed));
    }
    REPNET_CHECK(build_cache_.record(job, report, started));
    return report;
  }

  /// pack() trusts its source, as a file that the user named. Here the folder's author named it.
  Result<> check_no_escape(const fs::path& source) const {
    std::error_code ignored;
    const fs::path target = fs::weakly_canonical(source, ignored);
    const auto holds_it = [&](const fs::path& folder) {
      return lies_in(target, fs::weakly_canonical(folder / "_", ignored).parent_path());
    };
    if (lies_in(target, tree_.root) || std::ranges::any_of(options_.search, holds_it)) return {};
    return Error{.code = Errc::refused,
                 .file = source,
                 .cause = "it is a link to a file outside the folder",
                 .remedy = "copy the file in, or allow its folder with --search"};
  }

  Tree tree_;
  fs::path output_;
  PackOptions options_;
  bool force_;
  BuildCache build_cache_;
};

/// A server answers by type, so a vehicle is lost to it if it has none, or shares one.
void check_types(BatchReport& report, bool has_map) {
  std::map<EntityType, fs::path> owners;
  for (const BatchEntry& entry : report.entries) {
    if (entry.status == BatchEntry::Status::failed) continue;
    if (has_map && entry.report.entity_types.empty()) {
      report.warnings.push_back({.kind = "no_entity_type",
                                 .file = entry.source,
                                 .cause = "it has no entity type",
                                 .remedy = "give it a row in the file of --map"});
    }
    for (const EntityType& type : entry.report.entity_types) {
      const auto [owner, is_new] = owners.try_emplace(type, entry.source);
      if (is_new) continue;
      report.warnings.push_back({.kind = "shared_entity_type",
                                 .file = entry.source,
                                 .cause = fmt::format("{} is also the type of {}", to_string(type),
                                                      owner->second.string()),
                                 .remedy = "give each its own with --map"});
    }
  }
}

Result<std::vector<BatchEntry>> run_jobs(const Converter& converter, const Pictures& pictures,
                                         std::span<const BatchJob> jobs,
                                         const BatchOptions& options) {
  const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
  const unsigned allowed =
      options.pack.assemble.threads == 0 ? cores : options.pack.assemble.threads;
  const auto at_once = static_cast<unsigned>(std::min<std::size_t>(allowed, jobs.size()));
  std::mutex progress_mutex;
  std::size_t done = 0;
  if (options.on_progress) options.on_progress(done, jobs.size(), nullptr);
  return map_in_parallel<BatchEntry>(jobs.size(), at_once, [&](std::size_t i) {
    // The last to start may use every core, since the others are about to fall idle.
    const bool is_tail = i + at_once >= jobs.size();
    BatchEntry entry = converter.convert(jobs[i], is_tail ? allowed : 1);
    pictures.add_to(entry);
    const std::scoped_lock lock{progress_mutex};
    if (options.on_progress) options.on_progress(++done, jobs.size(), &entry);
    return entry;
  });
}

Result<BatchReport> convert_tree(const Tree& tree, std::span<const MapRow> map,
                                 const fs::path& output, const BatchOptions& options) {
  REPNET_TRY(std::vector<BatchJob> jobs, plan_jobs(tree, options.pack));
  if (jobs.empty()) {
    return Error{.code = Errc::not_found,
                 .cause = "it holds no model",
                 .remedy = "name the folder that holds the models, at any depth"};
  }
  BatchReport report{.warnings = apply_map(map, options.map.filename(), tree, jobs)};
  if (!options.all) drop_extras(jobs);
  REPNET_CHECK(make_folder(output));
  const Pictures pictures{output, options};
  REPNET_TRY(report.entries, run_jobs({tree, output, options}, pictures, jobs, options));
  pictures.finish(report);
  check_types(report, !map.empty());
  REPNET_CHECK(write_file(output / "report.txt", as_bytes(to_text(report, Detail::everything))));
  REPNET_CHECK(write_file(output / "report.json", as_bytes(to_json(report))));
  REPNET_CHECK(write_file(output / "report.html", as_bytes(to_html(report))));
  return report;
}

}  // namespace

Result<BatchReport> convert_batch(const fs::path& source, const fs::path& output,
                                  const BatchOptions& options) {
  REPNET_CHECK(TypeNames::read(options.pack.type_names));  // Or each vehicle would fail on it.
  std::vector<MapRow> map;
  if (!options.map.empty()) {
    REPNET_TRY(const std::string text, read_text_file(options.map));
    REPNET_TRY(map, parse_type_map(text, options.map, names_a_source));
  }
  std::error_code problem;
  const fs::path root = fs::canonical(source, problem);
  if (problem) return file_error(source, "read it", problem.value());
  if (fs::is_directory(root, problem)) {
    return convert_tree(Tree::at(root, root.filename()), map, output, options).in(source);
  }
  if (!is_archive(source)) {
    return Error{.code = Errc::invalid_argument,
                 .file = source,
                 .cause = "it is neither a folder nor a zip, 7z or tar archive",
                 .remedy = "use 'repnet pack' for a single model"};
  }
  REPNET_TRY(const ScratchFolder scratch, ScratchFolder::create());
  REPNET_CHECK(extract_archive(source, scratch.path(), options.pack.assemble.limits));
  const Tree tree = Tree::at(fs::canonical(scratch.path(), problem), source.stem().stem());
  return convert_tree(tree, map, output, options).in(source);
}

}  // namespace repnet::convert
