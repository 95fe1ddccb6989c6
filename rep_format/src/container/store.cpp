#include "repnet/store.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "container/store_layout.hpp"
#include "repnet/check.hpp"
#include "repnet/files.hpp"
#include "repnet/manifest.hpp"
#include "repnet/signing.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace fs = std::filesystem;
using namespace store_layout;
namespace {

constexpr std::string_view marker_name = "repnet-store";
constexpr std::string_view layout_version = "1";

Error damaged(const fs::path& path) {
  return {Errc::digest_mismatch, path, "it does not match its digest, so it was damaged on disk",
          "repnet drops it at its next use and fetches it again; check the disk"};
}

Result<Blob> read_blob(const fs::path& path, const Digest& digest, const Limits& limits) {
  REPNET_TRY(Bytes bytes, read_file(path, std::max(limits.blob_bytes, limits.description_bytes)));
  Result<Blob> blob = Blob::verified(std::move(bytes), digest);
  if (blob) return blob;
  return damaged(path);
}

template <class GetBlob>
Result<Root> read_root(const fs::path& path, Checksum checksum, const Limits& limits,
                       GetBlob get_blob) {
  REPNET_TRY(const Bytes text, read_file(path, limits.description_bytes));
  REPNET_TRY(const Manifest manifest, Manifest::parse(as_text(text), limits).in(path));
  if (Checksum::of(manifest.description.digest) != checksum) {
    return Error{Errc::digest_mismatch, path, "it names a description with another checksum",
                 "remove it, and the representation will be fetched again"};
  }
  REPNET_TRY(Blob description, get_blob(manifest.description.digest));
  return manifest.open(std::move(description), limits).in(path);
}

/// The valid ones, so that a forgery cannot take a real one's place. If there is no room for all,
/// the newcomer's stay: it may be the only copy that the caller trusts.
std::vector<Signature> merge_signatures(const Root& newcomer, const Result<Root>& known) {
  std::vector<Signature> merged;
  for (const Root* root : {&newcomer, known ? &*known : &newcomer}) {
    for (const Signature& signature : root->signatures()) {
      const bool has_room =
          merged.size() < Signature::max_count &&
          std::ranges::count(merged, signature.public_key, &Signature::public_key) == 0;
      if (has_room && is_valid(signature, root->json().digest())) merged.push_back(signature);
    }
  }
  std::ranges::sort(merged);
  return merged;
}

}  // namespace

bool Store::exists(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / marker_name, unreadable);
}

Result<Store> Store::open(fs::path folder, const Limits& limits) {
  const fs::path marker = folder / marker_name;
  if (!exists(folder)) {
    REPNET_CHECK(make_folder(folder));
    REPNET_CHECK(write_file(marker, as_bytes(fmt::format("{}\n", layout_version))));
  }
  REPNET_TRY(const Bytes version, read_file(marker, 64));
  if (repnet::trim(as_text(version)) != layout_version) {
    return Error{Errc::unsupported, marker,
                 fmt::format("the store has layout '{}', and this repnet knows layout {}",
                             repnet::trim(as_text(version)), layout_version),
                 "upgrade repnet, or use another folder"};
  }
  for (const std::string_view name : {blobs_folder, manifests_folder, pins_folder}) {
    REPNET_CHECK(make_folder(folder / name));
  }
  return Store{std::move(folder), limits};
}

fs::path Store::blob_path(const Digest& digest) const {
  return folder_ / blobs_folder / digest.hex();
}

fs::path Store::manifest_path(Checksum checksum) const {
  return folder_ / manifests_folder / to_string(checksum);
}

bool Store::has(const BlobEntry& entry) const {
  std::error_code absent;
  return fs::file_size(blob_path(entry.digest), absent) == entry.size && !absent;
}

Result<Blob> Store::get(const Digest& digest) const {
  const fs::path path = blob_path(digest);
  Result<Blob> blob = read_blob(path, digest, limits_);
  if (!blob && blob.error().code == Errc::digest_mismatch) ::unlink(path.c_str());
  return blob;
}

Result<> Store::check(const Digest& digest) const {
  const fs::path path = blob_path(digest);
  REPNET_TRY(const Digest actual, digest_of_file(path));
  if (actual == digest) return {};
  ::unlink(path.c_str());
  return damaged(path);
}

Result<> Store::put(const Blob& blob) const {
  if (check(blob.digest())) return {};
  return write_file(blob_path(blob.digest()), blob.bytes());
}

Result<Root> Store::get_root(Checksum checksum) const {
  return read_root(manifest_path(checksum), checksum, limits_,
                   [this](const Digest& digest) { return get(digest); });
}

Result<> Store::put_root(const Root& root) const {
  const fs::path path = manifest_path(root.checksum());
  const FolderLock lock{path.parent_path()};
  const Result<Root> known = get_root(root.checksum());
  if (known && known->json().digest() != root.json().digest()) {
    return Error{Errc::conflict, path, "other content already has this checksum",
                 "change the model's version and pack it again"};
  }
  std::vector<Signature> signatures = merge_signatures(root, known);
  if (known && signatures == known->signatures()) return {};
  REPNET_TRY(const Root merged, Root::parse(root.json(), std::move(signatures), limits_).in(path));
  REPNET_CHECK(put(root.json()));
  return write_file(path, as_bytes(to_manifest_json(merged)));
}

Result<Representation> Store::get_representation(Checksum checksum) const {
  REPNET_TRY(Root root, get_root(checksum));
  std::vector<Blob> blobs;
  for (const BlobEntry& entry : root.description().blobs) {
    REPNET_TRY(Blob blob, get(entry.digest));
    blobs.push_back(std::move(blob));
  }
  return Representation{std::move(root), std::move(blobs)};
}

Result<> Store::put_representation(const Representation& representation) const {
  for (const Blob& blob : representation.blobs) REPNET_CHECK(put(blob));
  return put_root(representation.root);
}

Result<std::vector<Checksum>> Store::list() const {
  return checksums_in(folder_ / manifests_folder);
}

void Store::touch(Checksum checksum) const {
  stamp(manifest_path(checksum));
}

Result<> Store::pin(Checksum checksum) const {
  const fs::path path = folder_ / pins_folder / to_string(checksum);
  REPNET_CHECK(write_file(path, {}));
  stamp(path);
  return {};
}

Result<> Store::unpin(Checksum checksum) const {
  const fs::path path = folder_ / pins_folder / to_string(checksum);
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) return file_error(path, "remove it", errno);
  return {};
}

Result<std::vector<Checksum>> Store::pins() const {
  return checksums_in(folder_ / pins_folder);
}

std::array<fs::file_time_type, 2> Store::listing_times() const {
  std::error_code gone;
  return {fs::last_write_time(folder_ / manifests_folder, gone),
          fs::last_write_time(folder_ / pins_folder, gone)};
}

Result<Store::Audit> Store::audit() const {
  const auto read = [this](const Digest& digest) {
    return read_blob(blob_path(digest), digest, limits_);
  };
  Audit audit;
  REPNET_TRY(const auto files, blob_files(folder_));
  audit.blobs = files.size();
  for (const auto& [digest, file] : files) {
    if (const Result<Blob> blob = read(digest); !blob) audit.faults.push_back(blob.error());
  }
  REPNET_TRY(const auto checksums, list());
  for (const Checksum checksum : checksums) {
    const Result<Root> root = read_root(manifest_path(checksum), checksum, limits_, read);
    if (!root) {
      const bool reported = std::ranges::count(audit.faults, root.error().file, &Error::file) > 0;
      if (!reported) audit.faults.push_back(root.error());
      continue;
    }
    const bool whole = std::ranges::all_of(root->description().blobs,
                                           [this](const BlobEntry& entry) { return has(entry); });
    ++(whole ? audit.whole : audit.partial);
  }
  return audit;
}

}  // namespace repnet
