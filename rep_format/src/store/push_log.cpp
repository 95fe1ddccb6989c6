#include "repnet/detail/push_log.hpp"

#include <algorithm>

#include "repnet/detail/platform/files.hpp"
#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::store_layout {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view pushes_folder = "pushes";
constexpr std::string_view tags_folder = "tags";
constexpr std::uint64_t max_tag_file_bytes = 1024;

std::string name_of(const PushLog::Push& push) {
  return to_string(push.checksum) + "-" + push.manifest.hex();
}

std::optional<PushLog::Push> parse_push(std::string_view text) {
  const std::size_t dash = text.find('-');
  const std::optional<Checksum> checksum = Checksum::parse(text.substr(0, dash));
  Digest manifest;
  if (!checksum || !from_hex(text.substr(dash + 1), manifest.bytes)) return std::nullopt;
  return PushLog::Push{*checksum, manifest};
}

/// Leaves a file that is already right, so that a repeated push writes little.
Result<> ensure_file(const fs::path& path, ByteView content) {
  const Result<Bytes> held = read_file(path, content.size());
  if (held && std::ranges::equal(*held, content)) return sync_folder(path.parent_path());
  REPNET_CHECK(make_folder(path.parent_path()));
  return write_file(path, content);
}

}  // namespace

fs::path PushLog::path_of(const Push& push) const {
  return store_ / pushes_folder / name_of(push);
}

fs::path PushLog::path_of(const std::string& tag_name) const {
  // No client's text becomes a path.
  return store_ / tags_folder / Digest::of(as_bytes(tag_name)).hex();
}

fs::path PushLog::rank_path(Checksum checksum) const {
  return store_ / pushes_folder / (to_string(checksum) + ".rank");
}

Result<> PushLog::record(Checksum checksum, const Blob& manifest, std::uint64_t rank) const {
  const fs::path path = path_of(Push{checksum, manifest.digest()});
  REPNET_CHECK(ensure_file(path, manifest.bytes()));
  platform::set_write_time(path, std::chrono::system_clock::now());  // Release 1 goes by this.
  return Choice{rank, checksum, rank_path(checksum)}.write();
}

Result<> PushLog::record(const Tag& tag) const {
  return ensure_file(path_of(tag.name), as_bytes(tag.name + " " + name_of(tag.push) + "\n"));
}

Result<> PushLog::forget(const std::set<Checksum>& checksums) const {
  if (checksums.empty()) return {};
  REPNET_TRY(const Tags tagged, tags());
  for (const Tag& tag : tagged.readable) {
    if (checksums.contains(tag.push.checksum)) REPNET_CHECK(remove_file(path_of(tag.name)));
  }
  REPNET_TRY(const std::vector<Push> all, pushes());
  for (const Push& push : all) {
    if (checksums.contains(push.checksum)) REPNET_CHECK(remove_file(path_of(push)));
  }
  for (const Checksum checksum : checksums) REPNET_CHECK(remove_file(rank_path(checksum)));
  return {};
}

Result<> PushLog::drop_leftovers() const {
  REPNET_TRY(const FolderLock lock, lock_for_removal(store_));
  REPNET_TRY(const std::vector<Push> all, pushes());
  std::set<Checksum> gone;
  for (const Push& push : all) {
    REPNET_TRY(const bool is_held,
               is_present(store_ / manifests_folder / to_string(push.checksum)));
    if (!is_held) gone.insert(push.checksum);
  }
  if (gone.empty()) return {};
  REPNET_TRY(const BlobFiles files, blob_files(store_));
  std::erase_if(gone, [&](Checksum checksum) { return has_description(files, checksum); });
  return forget(gone);
}

Result<std::vector<PushLog::Push>> PushLog::pushes() const {
  REPNET_TRY(const auto names, names_in(store_ / pushes_folder));
  std::vector<Push> pushes;
  for (const std::string& name : names) {
    if (const std::optional<Push> push = parse_push(name)) pushes.push_back(*push);
  }
  return pushes;
}

Result<std::vector<Choice>> PushLog::choices() const {
  REPNET_TRY(const std::vector<Push> all, pushes());
  std::map<Checksum, Choice> latest;
  for (const Push& push : all) {
    const Result<Choice> read =
        Choice::read(push.checksum, rank_path(push.checksum), path_of(push));
    if (!read && read.error().code != Errc::not_found) return read.error();
    if (read && read->rank >= latest[push.checksum].rank) latest[push.checksum] = *read;
  }
  std::vector<Choice> choices;
  choices.reserve(latest.size());
  for (auto& [checksum, choice] : latest) choices.push_back(std::move(choice));
  std::ranges::sort(choices);
  return choices;
}

Result<PushLog::Tags> PushLog::tags() const {
  REPNET_TRY(const auto names, names_in(store_ / tags_folder));
  Tags tags;
  for (const std::string& name : names) {
    if (name.starts_with('.')) continue;  // A write that was cut off.
    const fs::path file = store_ / tags_folder / name;
    const Result<Bytes> bytes = read_file(file, max_tag_file_bytes);
    const std::string_view line = bytes ? trim(as_text(*bytes)) : "";
    const std::size_t space = line.find(' ');
    const std::string tag{line.substr(0, space)};
    const std::optional<Push> push = parse_push(line.substr(space + 1));
    if (push && path_of(tag) == file) {
      tags.readable.push_back({tag, *push});
    } else if (!bytes && bytes.error().code == Errc::io) {
      tags.faults.push_back(bytes.error());
    } else if (bytes || bytes.error().code != Errc::not_found) {
      tags.faults.push_back(
          {Errc::malformed, to_text(file), "it does not hold a tag, so a tag is lost",
           "restore it from a backup, or delete it and push under the tag again"});
    }
  }
  return tags;
}

Result<Blob> PushLog::manifest(const Push& push) const {
  REPNET_TRY(Bytes bytes, read_file(path_of(push)));
  Result<Blob> blob = Blob::verified(std::move(bytes), push.manifest);
  if (blob) return blob;
  return Error{Errc::digest_mismatch, to_text(path_of(push)),
               "it is not the manifest that was pushed",
               "restore it from a backup, or push the model again"};
}

}  // namespace repnet::store_layout
