#include "repnet/host/model_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "repnet/path_text.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::host {

Result<> ModelFiles::add(const std::filesystem::path& file, const Limits& limits) {
  if (files_.contains(file)) return {};
  const Stamp stamp = stamp_of(file);
  REPNET_TRY(StreamedRepresentation representation, stream_rep(file, limits));
  files_.emplace(file, File{stamp, std::move(representation)});
  return {};
}

void ModelFiles::publish_all(Publisher& publisher) const {
  for (const auto& [path, file] : files_) publisher.stream(file.representation);
}

void ModelFiles::republish_changed(Publisher& publisher, const Limits& limits, const Log& log) {
  for (auto& [path, file] : files_) {
    const Stamp stamp = stamp_of(path);
    if (std::exchange(file.stamp, stamp) == stamp) continue;
    const Result<StreamedRepresentation> changed = stream_rep(path, limits);
    if (!changed) {
      log(Severity::warning, changed.error().message() + " (the last good model stays on show)");
      continue;
    }
    const Checksum before = std::exchange(file.representation, *changed).checksum();
    publisher.stream(*changed);
    if (!holds(before)) publisher.withdraw(before);
    log(Severity::info, fmt::format("republished {} as {}", printable(to_text(path)),
                                    to_string(changed->checksum())));
  }
}

ModelFiles::Stamp ModelFiles::stamp_of(const std::filesystem::path& file) {
  std::error_code absent;
  return {std::filesystem::last_write_time(file, absent), std::filesystem::file_size(file, absent)};
}

bool ModelFiles::holds(Checksum checksum) const {
  return std::ranges::any_of(files_, [checksum](const auto& entry) {
    return entry.second.representation.checksum() == checksum;
  });
}

}  // namespace repnet::host
