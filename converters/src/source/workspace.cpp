#include "source/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <tuple>

#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

/// A source may lie in a home folder. The search is breadth first, so near files always count.
constexpr std::size_t most_entries_searched = 200'000;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::string as_posix(std::string_view name) {
  std::string path = to_utf8(trim(name));
  std::erase_if(path, [](char c) { return c == '"' || c == '\0'; });
  std::ranges::replace(path, '\\', '/');
  if (path.starts_with("file://")) path.erase(0, 7);
  const bool lacks_slash = path.size() > 2 && path[1] == ':' && path[2] != '/';  // "C:a.rgb"
  return lacks_slash ? fmt::format("{}/{}", path.substr(0, 2), path.substr(2)) : path;
}

std::string percent_decoded(std::string_view uri) {
  std::string text;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    std::uint8_t byte = 0;
    const bool escaped = uri[i] == '%' && from_hex(uri.substr(i + 1, 2), {&byte, 1}) && byte != 0;
    text += escaped ? static_cast<char>(byte) : uri[i];
    if (escaped) i += 2;
  }
  return text;
}

/// Lower for a `candidate` that is more likely to be `wanted`.
auto unlikeness(const fs::path& candidate, const fs::path& wanted, const fs::path& from) {
  const std::string have = folded(candidate.lexically_relative(from).string());
  const std::string want = folded(wanted.string());
  const std::vector<std::string_view> have_steps = split(have, "/");
  const std::vector<std::string_view> want_steps = split(want, "/");
  const auto shared =
      std::mismatch(have_steps.rbegin(), have_steps.rend(), want_steps.rbegin(), want_steps.rend());
  return std::tuple{!lies_in(candidate, from), have_steps.rbegin() - shared.first,
                    have_steps.size(), candidate.filename() != wanted.filename()};
}

}  // namespace

fs::path located(const fs::path& file) {
  std::error_code failure;
  const fs::path absolute = fs::absolute(file, failure);
  const fs::path folder = fs::weakly_canonical(absolute.parent_path(), failure);
  return failure ? absolute : folder / absolute.filename();
}

bool lies_in(const fs::path& file, const fs::path& folder) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

std::string extension_of(const fs::path& file) {
  return to_lower(file.extension().string()).erase(0, 1);
}

std::vector<fs::directory_entry> list_folder(const fs::path& folder) {
  std::vector<fs::directory_entry> entries;
  std::error_code failure;
  for (fs::directory_iterator next{folder.empty() ? "." : folder, failure}, end;
       !failure && next != end; next.increment(failure)) {
    entries.push_back(*next);
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

Workspace::Workspace(const std::vector<fs::path>& folders, const Limits& limits) : limits_{limits} {
  for (const fs::path& folder : folders) folders_.push_back(located(folder / "_").parent_path());
}

const std::multimap<std::string, fs::path>& Workspace::files_by_name() {
  if (files_by_name_) return *files_by_name_;
  files_by_name_.emplace();
  for (const fs::path& root : folders_) {
    std::size_t seen = 0;
    for (std::deque<fs::path> queue{root}; !queue.empty() && seen < most_entries_searched;
         queue.pop_front()) {
      for (const fs::directory_entry& entry : list_folder(queue.front())) {
        ++seen;
        const std::string name = entry.path().filename();
        std::error_code ignored;
        if (!entry.is_directory(ignored)) {
          files_by_name_->emplace(folded(name), entry.path());
        } else if (!entry.is_symlink(ignored) && !name.starts_with('.')) {
          queue.push_back(entry.path());
        }
      }
    }
  }
  return *files_by_name_;
}

Result<> Workspace::permit(const fs::path& file) const {
  std::error_code failure;
  const fs::path real = fs::canonical(file, failure);
  const auto holds = [&](const fs::path& folder) { return lies_in(real, folder); };
  if (!failure && std::ranges::any_of(folders_, holds)) return {};
  return Error{.code = Errc::refused,
               .cause = fmt::format("'{}' lies outside the source's folder", shown(file)),
               .remedy = "if it belongs to the model, give its folder with --search"};
}

Result<fs::path> Workspace::find(std::string_view name, const fs::path& from) {
  Error failure{.code = Errc::not_found,
                .cause = fmt::format("'{}' was not found", name),
                .remedy = "put it beside the model, or give its folder with --search"};
  const std::string posix = as_posix(name);
  for (const fs::path wanted : {posix, percent_decoded(posix)}) {
    std::vector<fs::path> candidates{from / wanted};
    if (is_file(candidates[0]) && permit(candidates[0])) return located(candidates[0]);
    const auto [first, last] = files_by_name().equal_range(folded(wanted.filename().string()));
    for (auto entry = first; entry != last; ++entry) candidates.push_back(entry->second);
    std::ranges::stable_sort(candidates, {},
                             [&](const fs::path& path) { return unlikeness(path, wanted, from); });
    for (const fs::path& candidate : candidates) {
      if (!is_file(candidate)) continue;
      const Result<> permitted = permit(candidate);
      if (permitted) return located(candidate);
      failure = permitted.error();
    }
  }
  return failure;
}

Result<Bytes> Workspace::read(const fs::path& file) {
  read_.insert(file);
  return read_file(file, limits_.importer_bytes);
}

Result<std::string> Workspace::peek_text(const fs::path& file) const {
  return read_text_file(file);
}

std::string Workspace::shown(const fs::path& file) const {
  return to_utf8(file.lexically_proximate(folders_.front()).string());
}

void Workspace::warn(std::string_view kind, const fs::path& file, std::string cause,
                     std::string remedy) {
  Warning warning{std::string{kind}, shown(file), std::move(cause), std::move(remedy)};
  if (std::ranges::find(warnings_, warning) == warnings_.end()) {
    warnings_.push_back(std::move(warning));
  }
}

void Workspace::note(std::string text) {
  if (std::ranges::find(notes_, text) == notes_.end()) notes_.push_back(std::move(text));
}

void Workspace::fill(PackReport& report) const {
  report.notes = notes_;
  report.warnings = warnings_;
  report.files_read.assign(read_.begin(), read_.end());
  report.lacked_a_file = std::ranges::any_of(warnings_, [](const Warning& warning) {
    return warning.kind == loss::missing_texture || warning.kind == loss::missing_file;
  });
}

}  // namespace repnet::convert
