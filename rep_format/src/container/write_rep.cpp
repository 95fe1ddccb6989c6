#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include "repnet/files.hpp"
#include "repnet/manifest.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

/// Streams a ustar archive, with no times or owners in it, into an AtomicFile.
class TarWriter {
 public:
  explicit TarWriter(AtomicFile& file) : file_{file} {
    archive_write_set_format_ustar(tar_.get());
    archive_write_set_bytes_in_last_block(tar_.get(), 1);
    note(archive_write_open(tar_.get(), this, nullptr, &TarWriter::on_bytes, nullptr));
  }

  void add(const std::string& name, ByteView content) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry{archive_entry_new(),
                                                                         archive_entry_free};
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size()));
    note(archive_write_header(tar_.get(), entry.get()));
    note(archive_write_data(tar_.get(), content.data(), content.size()));
  }

  void add(const Blob& blob) { add("blobs/sha256/" + blob.digest().hex(), blob.bytes()); }

  Result<> finish() {
    note(archive_write_close(tar_.get()));
    return outcome_;
  }

 private:
  static la_ssize_t on_bytes(archive* /*tar*/, void* self, const void* bytes, std::size_t size) {
    auto& writer = *static_cast<TarWriter*>(self);
    if (writer.outcome_) {
      writer.outcome_ = writer.file_.append({static_cast<const std::uint8_t*>(bytes), size});
    }
    return writer.outcome_ ? static_cast<la_ssize_t>(size) : -1;
  }

  void note(la_ssize_t status) {
    if (status < 0 && outcome_) outcome_ = file_error({}, "write it", archive_errno(tar_.get()));
  }

  AtomicFile& file_;
  Result<> outcome_;
  std::unique_ptr<archive, int (*)(archive*)> tar_{archive_write_new(), archive_write_free};
};

std::string index_json(const Blob& manifest, Checksum checksum) {
  return fmt::format(
      R"({{"schemaVersion":2,"manifests":[{{"mediaType":"{}","digest":"{}","size":{},)"
      R"("annotations":{{"org.opencontainers.image.ref.name":"xxh3-{}"}}}}]}})",
      media_type::manifest, to_string(manifest.digest()), manifest.size(), to_string(checksum));
}

}  // namespace

Result<> write_rep(const std::filesystem::path& path, const Representation& representation) {
  const Blob manifest{to_bytes(as_bytes(to_manifest_json(representation.root)))};
  REPNET_TRY(AtomicFile file, AtomicFile::create(path));
  TarWriter tar{file};
  tar.add("oci-layout", as_bytes(R"({"imageLayoutVersion":"1.0.0"})"));
  tar.add("index.json", as_bytes(index_json(manifest, representation.checksum())));
  tar.add(manifest);
  tar.add(representation.root.json());
  for (const Blob& blob : representation.blobs) tar.add(blob);
  REPNET_CHECK(tar.finish().in(to_text(path)));
  return file.commit();
}

}  // namespace repnet
