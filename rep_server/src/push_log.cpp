#include "push_log.hpp"

#include <algorithm>

#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::server {
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t max_tag_file_bytes = 1024;

std::string to_text(const PushLog::Push& push) {
  return to_string(push.checksum) + "-" + push.manifest.hex();
}

std::optional<PushLog::Push> parse_push(std::string_view text) {
  const std::size_t dash = text.find('-');
  const std::optional<Checksum> checksum = Checksum::parse(text.substr(0, dash));
  Digest manifest;
  if (!checksum || !from_hex(text.substr(dash + 1), manifest.bytes)) return std::nullopt;
  return PushLog::Push{*checksum, manifest};
}

/// Leaves a file that is already right, so that a repeated push writes nothing.
Result<> ensure_file(const fs::path& path, ByteView content) {
  const Result<Bytes> held = read_file(path, content.size());
  if (held && std::ranges::equal(*held, content)) return {};
  REPNET_CHECK(make_folder(path.parent_path()));
  return write_file(path, content);
}

}  // namespace

fs::path PushLog::path_of(const std::string& tag_name) const {
  return tags_ / Digest::of(as_bytes(tag_name)).hex();  // No client's text becomes a path.
}

Result<> PushLog::record(const WrappedRoot& pushed) const {
  const fs::path path = pushes_ / to_text({pushed.root.checksum(), pushed.manifest.digest()});
  REPNET_CHECK(ensure_file(path, pushed.manifest.bytes()));
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return {};
}

Result<> PushLog::record(const Tag& tag) const {
  return ensure_file(path_of(tag.name), as_bytes(tag.name + " " + to_text(tag.push) + "\n"));
}

void PushLog::forget(const std::function<bool(Checksum)>& is_gone) const {
  std::error_code ignored;
  for (const Tag& tag : tags()) {
    if (is_gone(tag.push.checksum)) fs::remove(path_of(tag.name), ignored);
  }
  for (const Push& push : pushes()) {
    if (is_gone(push.checksum)) fs::remove(pushes_ / to_text(push), ignored);
  }
}

std::vector<PushLog::Push> PushLog::pushes() const {
  std::vector<std::pair<fs::file_time_type, Push>> dated;
  std::error_code absent;
  for (const fs::directory_entry& file : fs::directory_iterator{pushes_, absent}) {
    if (const std::optional<Push> push = parse_push(file.path().filename().native())) {
      dated.emplace_back(file.last_write_time(absent), *push);
    }
  }
  std::ranges::sort(dated, {}, [](const auto& entry) { return entry.first; });
  std::vector<Push> pushes(dated.size());
  std::ranges::transform(dated, pushes.begin(), [](const auto& entry) { return entry.second; });
  return pushes;
}

std::vector<PushLog::Tag> PushLog::tags() const {
  std::vector<Tag> tags;
  std::error_code absent;
  for (const fs::directory_entry& file : fs::directory_iterator{tags_, absent}) {
    const Result<Bytes> bytes = read_file(file.path(), max_tag_file_bytes);
    const std::string_view line = bytes ? trim(as_text(*bytes)) : "";
    const std::size_t space = line.find(' ');
    const std::string name{line.substr(0, space)};
    const std::optional<Push> push = parse_push(line.substr(space + 1));
    if (push && path_of(name) == file.path()) tags.push_back({name, *push});
  }
  return tags;
}

Result<Blob> PushLog::manifest(const Push& push) const {
  const fs::path path = pushes_ / to_text(push);
  REPNET_TRY(Bytes bytes, read_file(path));
  return Blob::verified(std::move(bytes), push.manifest).in(path);
}

}  // namespace repnet::server
