#include "batch/build_cache.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <set>

#include "batch/pictures.hpp"
#include "pack/job.hpp"
#include "repnet/files.hpp"
#include "repnet/try.hpp"
#include "scene/flightgear/catalogue.hpp"
#include "source/names.hpp"
#include "source/workspace.hpp"

// A record is the digest of the programs, the fingerprint, and then the report as the worker
// encodes it, which only the same programs can read.

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t digest_digits = 64;

std::string digest_of(std::string_view text) {
  return Digest::of(as_bytes(text)).hex();
}

std::string content_digest(const fs::path& file) {
  const auto bytes = read_file(file);
  return bytes ? Digest::of(*bytes).hex() : "unreadable";
}

/// Another build may pack the same files differently.
std::string programs_digest(const fs::path& worker) {
  std::error_code ignored;
  const fs::path self = fs::read_symlink("/proc/self/exe", ignored);
  const fs::path packer = worker.empty() ? self.parent_path() / "repnet-convert" : worker;
  return digest_of(content_digest(packer) + (packer == self ? "" : content_digest(self)));
}

/// Every option that can change an output. The bindings stop the build when a field is added.
std::string describe(const PackOptions& options) {
  const auto& [name, types, states, metres_per_unit, up, forward, exclude, search, accept,
               no_siblings, strict, assemble, worker, keep_levels, type_names] = options;
  const auto& [level_shares, best_effort, texture_quality, threads, limits, on_progress] = assemble;
  const auto& [lossless, min_psnr_db, allowance_db] = texture_quality;
  const auto axis = [](std::optional<Axis> one) { return one ? static_cast<int>(*one) : -1; };
  std::vector<std::string> files(search.begin(), search.end());
  for (const StateFile& state : states) files.push_back(state.state + "=" + state.file.string());
  if (!type_names.empty()) files.push_back(content_digest(type_names));
  return fmt::format(
      "{}", std::tuple{name, files, metres_per_unit.value_or(0), axis(up), axis(forward), exclude,
                       accept, no_siblings, strict, level_shares, best_effort, lossless,
                       min_psnr_db, allowance_db, keep_levels,
                       std::bit_cast<std::array<std::uint64_t, sizeof limits / 8>>(limits)});
}

std::string stem_of(const fs::path& file) {
  return folded(file.stem().string());
}

}  // namespace

BuildCache::BuildCache(Tree tree, fs::path output, const PackOptions& options)
    : tree_{std::move(tree)},
      output_{std::move(output)},
      programs_{programs_digest(options.worker)},
      options_{describe(options)} {
  std::vector<fs::path> folders = options.search;
  folders.push_back(tree_.search);
  std::string names;
  for (const fs::path& folder : folders) {
    for (const fs::path& file : files_under(located(folder / "_").parent_path())) {
      // The output folder may lie in the source.
      if (extension_of(file) == "rep" || file.parent_path().filename() == pictures_folder ||
          among(file.filename().string(), "report.txt report.json report.html")) {
        continue;
      }
      files_by_stem_.emplace(stem_of(file), tree_.relative(file));
      names += tree_.relative(file).string() + '\0';
    }
  }
  all_names_ = digest_of(names);
}

std::optional<PackReport> BuildCache::recall(const BatchJob& job) const {
  const auto bytes = read_file(record_path(job));
  if (!bytes || bytes->size() < 2 * digest_digits || !as_text(*bytes).starts_with(programs_)) {
    return std::nullopt;
  }
  const auto reply = decode_reply(ByteView{*bytes}.subspan(2 * digest_digits));
  if (!reply || !*reply) return std::nullopt;
  const PackReport& report = (*reply)->report;
  if (as_text(*bytes).substr(digest_digits, digest_digits) != fingerprint(job, report)) {
    return std::nullopt;
  }
  return report;
}

Result<> BuildCache::record(const BatchJob& job, const PackReport& report,
                            fs::file_time_type started) const {
  const std::string record =
      programs_ + fingerprint(job, report) + std::string{as_text(encode(Reply{.report = report}))};
  // A file saved while it was being packed may not be the one that the output holds.
  const auto was_touched = [&](const fs::path& file) {
    std::error_code ignored;
    const auto saved = fs::last_write_time(tree_.root / file, ignored);
    return saved > started && saved <= fs::file_time_type::clock::now();
  };
  if (std::ranges::any_of(report.files_read, was_touched)) return {};
  REPNET_CHECK(make_folder(output_ / ".repnet"));
  return write_file(record_path(job), as_bytes(record));
}

fs::path BuildCache::record_path(const BatchJob& job) const {
  return output_ / ".repnet" / digest_of(job.output.string());
}

std::string BuildCache::fingerprint(const BatchJob& job, const PackReport& report) const {
  std::vector<std::string> facts{options_, job.source, content_digest(output_ / job.output)};
  for (const EntityType& type : job.types) facts.push_back(to_string(type));
  for (const fs::path& file : report.files_read) {
    facts.push_back(file.string() + content_digest(tree_.root / file));
  }
  for (const fs::path& file : rivals(job, report)) facts.push_back(file);
  if (flightgear::is_ac3d(job.source)) {
    // Any XML beside the model may come to describe it, or to have it as a sub-model.
    const fs::path model = tree_.root / job.source;
    const Workspace workspace{{tree_.search}, Limits{}};
    flightgear::Catalogue catalogue{workspace};
    for (const fs::path& file : catalogue.side_files(model)) facts.push_back(file.filename());
    facts.push_back(catalogue.whole_of(model).value_or("").filename());
  }
  if (report.lacked_a_file) facts.push_back(all_names_);
  return digest_of(fmt::to_string(fmt::join(facts, std::string(1, '\0'))));
}

/// The files that packing again could read as well or instead: states beside a model, and files
/// named as one that was read, such as a side file or a nearer texture.
std::set<fs::path> BuildCache::rivals(const BatchJob& job, const PackReport& report) const {
  const fs::path home = (tree_.root / job.source).parent_path();
  std::set<fs::path> found;
  for (const fs::path& file : report.files_read) {
    // A file in the vehicle's own folder has nothing to fear from another vehicle's.
    const bool is_own = lies_in(tree_.root / file, home);
    for (auto [one, end] = files_by_stem_.equal_range(stem_of(file)); one != end; ++one) {
      if (!is_own || lies_in(tree_.root / one->second, home)) found.insert(one->second);
    }
    if (!is_model(file) && file != job.source) continue;
    for (const StateFile& sibling : state_siblings(tree_.root / file)) {
      found.insert(tree_.relative(sibling.file));
    }
  }
  return found;
}

}  // namespace repnet::convert
