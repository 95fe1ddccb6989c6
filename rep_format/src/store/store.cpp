#include "repnet/store.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "repnet/check.hpp"
#include "repnet/detail/platform/files.hpp"
#include "repnet/detail/store_layout.hpp"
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

/// The valid ones, so that a forgery cannot take a real one's place. If there is no room for all,
/// the newcomer's stay: it may be the only copy that the caller trusts.
std::vector<Signature> merge_signatures(const Root& newcomer, const std::vector<Signature>& known) {
  std::vector<Signature> merged;
  for (const auto* signatures : {&newcomer.signatures(), &known}) {
    for (const Signature& signature : *signatures) {
      const bool has_room =
          merged.size() < Signature::max_count &&
          std::ranges::count(merged, signature.public_key, &Signature::public_key) == 0;
      if (has_room && is_valid(signature, newcomer.json().digest())) merged.push_back(signature);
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
  REPNET_TRY(const bool is_store, is_present(marker));
  if (!is_store) {
    REPNET_CHECK(make_folder(folder));
    REPNET_CHECK(write_file(marker, as_bytes(fmt::format("{}\n", layout_version))));
  }
  REPNET_TRY(const Bytes version, read_file(marker, 64));
  if (repnet::trim(as_text(version)) != layout_version) {
    return Error{Errc::unsupported, to_text(marker),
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
  const auto [facts, failure] = platform::facts_of(blob_path(entry.digest));
  return failure == 0 && facts.kind == platform::FileFacts::Kind::regular &&
         facts.size == entry.size;
}

Result<Blob> Store::get(const Digest& digest) const {
  const fs::path path = blob_path(digest);
  Result<Blob> blob = read_blob(path, digest, limits_);
  if (!blob && blob.error().code == Errc::digest_mismatch) platform::unlink_file(path);
  return blob;
}

Result<> Store::check(const Digest& digest) const {
  REPNET_CHECK(stream(digest));
  return {};
}

Result<BlobHandle> Store::stream(const Digest& digest) const {
  const fs::path path = blob_path(digest);
  REPNET_TRY(BlobHandle blob, BlobHandle::open(path));
  if (blob.digest() == digest) return blob;
  platform::unlink_file(path);
  return damaged_blob(path);
}

Result<> Store::put(const BlobHandle& blob) const {
  if (check(blob.digest())) return {};
  REPNET_TRY(AtomicFile file, AtomicFile::create(blob_path(blob.digest())));
  REPNET_CHECK(blob.for_each_piece([&file](ByteView piece) { return file.append(piece); }));
  return file.commit();
}

Result<Root> Store::get_root(Checksum checksum) const {
  const fs::path path = manifest_path(checksum);
  REPNET_TRY(const Manifest manifest, read_manifest(path, checksum, limits_));
  REPNET_TRY(Blob description, get(manifest.description.digest));
  return manifest.open(std::move(description), limits_).in(to_text(path));
}

Result<> Store::put_root(const Root& root) const {
  const fs::path path = manifest_path(root.checksum());
  REPNET_TRY(const FolderLock lock, FolderLock::take(path.parent_path()));
  const Result<Manifest> known = read_manifest(path, root.checksum(), limits_);
  // A damaged manifest is replaced, but one that we merely failed to read may hold signatures.
  if (!known && known.error().code == Errc::io) return known.error();
  if (known && known->description.digest != root.json().digest()) {
    return Error{Errc::conflict, to_text(path), "other content already has this checksum",
                 "change the model's version and pack it again"};
  }
  auto signatures = merge_signatures(root, known ? known->signatures : std::vector<Signature>{});
  REPNET_CHECK(put(root.json()));
  const Result<Root> held = known ? known->open(root.json(), limits_) : known.error();
  if (held && signatures == held->signatures()) return {};
  REPNET_TRY(const Root merged,
             Root::parse(root.json(), std::move(signatures), limits_).in(to_text(path)));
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
  return put_streamed(StreamedRepresentation::of(representation));
}

Result<> Store::put_streamed(const StreamedRepresentation& representation) const {
  REPNET_TRY(const FolderLock lock, prevent_removal(folder_));
  for (const BlobHandle& blob : representation.blobs) REPNET_CHECK(put(blob));
  return put_root(representation.root);
}

Result<std::vector<Checksum>> Store::list() const {
  REPNET_TRY(const auto names, names_in(folder_ / manifests_folder));
  std::vector<std::pair<platform::FileTime, Checksum>> dated;
  for (const std::string& name : names) {
    if (const auto checksum = Checksum::parse(name))
      dated.emplace_back(platform::facts_of(manifest_path(*checksum)).value.written, *checksum);
  }
  std::ranges::sort(dated);
  std::vector<Checksum> checksums(dated.size());
  std::ranges::transform(dated, checksums.begin(), [](const auto& file) { return file.second; });
  return checksums;
}

void Store::touch(Checksum checksum) const {
  // The kernel's own times are too coarse to order two uses in a row.
  platform::set_write_time(manifest_path(checksum), std::chrono::system_clock::now());
}

Result<> Store::pin(Checksum checksum) const {
  REPNET_TRY(const FolderLock no_removal, prevent_removal(folder_));
  REPNET_TRY(const FolderLock lock, FolderLock::take(folder_ / pins_folder));
  REPNET_TRY(const std::vector<Choice> earlier, pins_in(folder_));
  for (const Choice& pin : earlier) {
    if (pin.source == Choice::Rank::unwritten) REPNET_CHECK(pin.write());
  }
  return Choice{Choice::rank_above(earlier.empty() ? 0 : earlier.back().rank), checksum,
                folder_ / pins_folder / to_string(checksum)}
      .write();
}

Result<> Store::unpin(Checksum checksum) const {
  REPNET_TRY(const FolderLock lock, FolderLock::take(folder_ / pins_folder));
  return remove_file(folder_ / pins_folder / to_string(checksum));
}

Result<std::vector<Checksum>> Store::pins() const {
  REPNET_TRY(const std::vector<Choice> choices, pins_in(folder_));
  std::vector<Checksum> checksums(choices.size());
  std::ranges::transform(choices, checksums.begin(), &Choice::checksum);
  return checksums;
}

std::array<fs::file_time_type, 2> Store::listing_times() const {
  std::error_code gone;
  return {fs::last_write_time(folder_ / manifests_folder, gone),
          fs::last_write_time(folder_ / pins_folder, gone)};
}

}  // namespace repnet
