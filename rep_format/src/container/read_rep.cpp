#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <cstdio>
#include <set>

#include "repnet/detail/file_system.hpp"
#include "repnet/detail/json.hpp"
#include "repnet/detail/platform/files.hpp"
#include "repnet/files.hpp"
#include "repnet/manifest.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

constexpr std::string_view blob_folder = "blobs/sha256/";

/// The files of an OCI image layout. Each blob has been checked against its name.
struct Layout {
  std::optional<std::string> index;
  std::map<Digest, BlobHandle> blobs;
};

Error damaged(std::string cause) {
  return {.code = Errc::malformed,
          .cause = std::move(cause),
          .remedy = "copy or download it again, or get a fresh one from its publisher"};
}

Error unreadable(archive* tar) {
  const char* reason = archive_error_string(tar);
  return damaged(
      fmt::format("it is cut short or damaged ({})", reason != nullptr ? reason : "bad tar"));
}

/// Grows with the bytes that are really there, up to the size that the header claims. The holes of
/// a sparse entry can lie beyond that size, and libarchive would fill them all.
Result<Bytes> read_entry(archive* tar, std::uint64_t claimed_size) {
  constexpr std::size_t chunk = 1 << 16;
  Bytes bytes;
  for (la_ssize_t count = 1; count > 0;) {
    const std::size_t before = bytes.size();
    bytes.resize(before + chunk);
    count = archive_read_data(tar, bytes.data() + before, chunk);
    if (count < 0) return unreadable(tar);
    bytes.resize(before + count);
    if (bytes.size() > claimed_size) return damaged("it has an entry longer than its header says");
  }
  bytes.shrink_to_fit();
  return bytes;
}

/// Leaves the blob in `file`, if there is one and the entry is a plain run of its bytes.
Result<BlobHandle> read_blob_entry(archive* tar, archive_entry* entry, const Digest& digest,
                                   const std::shared_ptr<const InputFile>& file) {
  const auto size = static_cast<std::uint64_t>(archive_entry_size(entry));
  const auto offset = static_cast<std::uint64_t>(archive_filter_bytes(tar, 0));
  if (file && archive_entry_sparse_count(entry) == 0 && offset + size <= file->size()) {
    REPNET_TRY(BlobHandle blob, BlobHandle::in_file(file, offset, size));
    if (blob.digest() != digest) return Blob::mismatch(digest);
    return blob;
  }
  REPNET_TRY(Bytes bytes, read_entry(tar, size));
  REPNET_TRY(const Blob blob, Blob::verified(std::move(bytes), digest));
  return BlobHandle{blob};
}

enum class Pass : std::uint8_t { headers, content, digests };

Result<Layout> read_layout(archive* tar, Pass pass, const std::shared_ptr<const InputFile>& file,
                           const Limits& limits) {
  constexpr std::size_t blobs_outside_the_table = 2;  // The manifest and the description.
  Layout layout;
  std::uint64_t total = 0;
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(tar, &entry)) != ARCHIVE_EOF;) {
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return unreadable(tar);
    const char* path = archive_entry_pathname(entry);
    std::string name = path != nullptr ? path : "";
    if (name.starts_with("./")) name.erase(0, 2);
    const auto digest = name.starts_with(blob_folder)
                            ? Digest::parse("sha256:" + name.substr(blob_folder.size()))
                            : std::nullopt;
    if (!digest && name != "index.json") continue;

    const auto size = static_cast<std::uint64_t>(archive_entry_size(entry));
    REPNET_CHECK(limits.check(&Limits::blob_bytes, size, "a blob's size"));
    REPNET_CHECK(limits.check(&Limits::representation_bytes, total += size, "the file's content"));
    if (pass == Pass::headers) continue;
    if (!digest) {
      REPNET_TRY(const Bytes bytes, read_entry(tar, size));
      layout.index = as_text(bytes);
      continue;
    }
    REPNET_TRY(BlobHandle blob, read_blob_entry(tar, entry, *digest, file));
    layout.blobs.emplace(*digest, std::move(blob));
    const std::size_t count = std::max(layout.blobs.size(), blobs_outside_the_table);
    REPNET_CHECK(
        limits.check(&Limits::blobs, count - blobs_outside_the_table, "the number of blobs"));
  }
  return layout;
}

Result<Layout> read_layout(const std::filesystem::path& path, Pass pass, const Limits& limits) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return file_error(path, "read it", EISDIR);
  const auto [stream, failure] = platform::open_stream(path);
  if (stream == nullptr) return file_error(path, "read it", failure);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{stream, std::fclose};
  const std::unique_ptr<archive, int (*)(archive*)> tar{archive_read_new(), archive_read_free};
  archive_read_support_format_tar(tar.get());
  if (archive_read_open_FILE(tar.get(), file.get()) != ARCHIVE_OK) {
    return Error{.code = Errc::malformed,
                 .cause = "it is not a .rep file, or its start is damaged",
                 .remedy = "make one from a model with 'repnet pack', or copy it again"};
  }
  if (pass != Pass::digests) return read_layout(tar.get(), pass, nullptr, limits);
  REPNET_TRY(InputFile kept, InputFile::open(path));
  return read_layout(tar.get(), pass, std::make_shared<const InputFile>(std::move(kept)), limits);
}

Result<BlobHandle> find_blob(const Layout& layout, const Digest& digest) {
  const auto found = layout.blobs.find(digest);
  if (found != layout.blobs.end()) return found->second;
  return damaged(fmt::format("blob {} is missing, so the file is cut short or altered",
                             digest.hex().substr(0, 12)));
}

Result<Blob> load_blob(const Layout& layout, const Digest& digest) {
  REPNET_TRY(const BlobHandle blob, find_blob(layout, digest));
  return blob.load();
}

Result<Manifest> find_manifest(const Layout& layout, const Limits& limits) {
  if (!layout.index)
    return damaged("it has no index.json, so it is cut short or is not a .rep file");
  REPNET_CHECK(limits.check(&Limits::description_bytes, layout.index->size(), "index.json's size"));
  REPNET_TRY(const nlohmann::json index,
             parse_json_object(*layout.index, "its index.json", limits));
  const nlohmann::json& entries = member(index, "manifests");
  std::set<std::optional<Digest>> digests;  // A manifest is listed once for each of its tags.
  for (std::size_t i = 0; entries.is_array() && i < entries.size(); ++i) {
    digests.insert(Digest::parse(text_member(entries[i], "digest")));
  }
  if (digests.empty() || !*digests.begin()) return damaged("its index.json names no manifest");
  if (digests.size() > 1) {
    return Error{
        .code = Errc::unsupported,
        .cause = fmt::format("it holds {} manifests, and a .rep file has one", digests.size()),
        .remedy =
            "copy one out by its tag, as with 'skopeo copy oci-archive:FILE:TAG "
            "oci-archive:one.rep'"};
  }
  REPNET_TRY(const Blob manifest, load_blob(layout, **digests.begin()));
  return Manifest::parse(as_text(manifest.bytes()), limits);
}

Result<StreamedRepresentation> read_representation(const std::filesystem::path& path, Pass pass,
                                                   const Limits& limits) {
  // A file that may be too large is refused by its headers, before any of it is held in memory.
  std::error_code is_pipe;
  if (const auto size = std::filesystem::file_size(path, is_pipe);
      !is_pipe && size > limits.representation_bytes) {
    REPNET_CHECK(read_layout(path, Pass::headers, limits));
  }
  REPNET_TRY(const Layout layout, read_layout(path, pass, limits));
  REPNET_TRY(const Manifest manifest, find_manifest(layout, limits));
  REPNET_TRY(Blob description, load_blob(layout, manifest.description.digest));
  REPNET_TRY(Root root, manifest.open(std::move(description), limits));
  std::vector<BlobHandle> blobs;
  for (const BlobEntry& entry : root.description().blobs) {
    REPNET_TRY(BlobHandle blob, find_blob(layout, entry.digest));
    if (blob.size() != entry.size) return damaged("its description gives a blob the wrong size");
    blobs.push_back(std::move(blob));
  }
  return StreamedRepresentation{std::move(root), std::move(blobs)};
}

}  // namespace

Result<Representation> read_rep(const std::filesystem::path& path, const Limits& limits) {
  REPNET_TRY(const StreamedRepresentation read,
             read_representation(path, Pass::content, limits).in(to_text(path)));
  Representation whole{read.root};
  for (const BlobHandle& handle : read.blobs) {
    REPNET_TRY(Blob blob, handle.load());
    whole.blobs.push_back(std::move(blob));
  }
  return whole;
}

Result<StreamedRepresentation> stream_rep(const std::filesystem::path& path, const Limits& limits) {
  constexpr std::uint64_t largest_to_hold = 32 << 20;
  std::error_code is_pipe;
  const bool is_large = std::filesystem::file_size(path, is_pipe) > largest_to_hold && !is_pipe;
  return read_representation(path, is_large ? Pass::digests : Pass::content, limits)
      .in(to_text(path));
}

}  // namespace repnet
