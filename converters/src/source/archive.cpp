#include "source/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <fstream>
#include <functional>
#include <memory>

#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

/// libarchive gives names in the thread's locale, and none at all if they do not fit in it.
class Utf8Locale {
 public:
  Utf8Locale() = default;
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    ::uselocale(previous_);
    if (utf8_ != nullptr) ::freelocale(utf8_);
  }

 private:
  locale_t utf8_ = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t previous_ = ::uselocale(utf8_);
};

/// `name`, taken from `base`, as a path within the archive.
Result<fs::path> confined(std::string name, const fs::path& base = {}) {
  std::ranges::replace(name, '\\', '/');
  fs::path path = (base / name).lexically_normal();
  const bool has_drive = name.size() > 2 && name[1] == ':' && name[2] == '/';
  if (path.is_absolute() || has_drive || (!path.empty() && *path.begin() == "..")) {
    return Error{.code = Errc::refused,
                 .cause = fmt::format("'{}' reaches outside the archive's folder", name),
                 .remedy = "make the archive again, with relative paths and no links out of it"};
  }
  return path;
}

class Extractor {
 public:
  Extractor(fs::path folder, const Limits& limits) : folder_{std::move(folder)}, limits_{limits} {}

  /// The headers are read first, so that an honest giant is refused before any disk is taken.
  Result<> run(const fs::path& file) {
    std::uint64_t stated = 0;
    REPNET_CHECK(for_each_entry(file, [&](archive_entry* entry) {
      stated += static_cast<std::uint64_t>(archive_entry_size(entry));
      return limits_.check(&Limits::archive_bytes, stated, "its unpacked size");
    }));
    REPNET_CHECK(for_each_entry(file, [&](archive_entry* entry) { return extract(entry); }));
    return copy_links();
  }

 private:
  static constexpr std::size_t block_bytes = 1U << 16;

  Result<> for_each_entry(const fs::path& file,
                          const std::function<Result<>(archive_entry*)>& visit) {
    reader_.reset(archive_read_new());
    archive* const in = reader_.get();
    for (const auto enable : {archive_read_support_format_zip, archive_read_support_format_7zip,
                              archive_read_support_format_tar, archive_read_support_filter_gzip,
                              archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                              archive_read_support_filter_zstd}) {
      enable(in);
    }
    if (archive_read_open_filename(in, file.c_str(), block_bytes) != ARCHIVE_OK) return damaged();
    for (std::uint64_t count = 1;; ++count) {
      archive_entry* entry = nullptr;
      const int status = archive_read_next_header(in, &entry);
      if (status == ARCHIVE_EOF) return {};
      if (status < ARCHIVE_WARN || archive_entry_pathname(entry) == nullptr) return damaged();
      REPNET_CHECK(limits_.check(&Limits::archive_files, count, "the number of files in it"));
      REPNET_CHECK(visit(entry));
    }
  }

  Error damaged() const {
    const char* reason = archive_error_string(reader_.get());
    return {.code = Errc::malformed,
            .cause = fmt::format("the archive cannot be read ({})", reason ? reason : "damaged"),
            .remedy = "get a whole zip, 7z or tar file that has no password"};
  }

  /// Catches an archive whose headers understate its size.
  Result<> count_bytes(std::uint64_t more) {
    bytes_ += more;
    return limits_.check(&Limits::archive_bytes, bytes_, "its unpacked size");
  }

  Result<> extract(archive_entry* entry) {
    REPNET_TRY(const fs::path name, confined(to_utf8(archive_entry_pathname(entry))));
    const char* const hard = archive_entry_hardlink(entry);
    const char* const soft = archive_entry_symlink(entry);
    if (hard != nullptr || soft != nullptr) {
      REPNET_TRY(const fs::path target,
                 hard ? confined(to_utf8(hard)) : confined(to_utf8(soft), name.parent_path()));
      links_.emplace_back(folder_ / name, folder_ / target);
      return {};
    }
    if (archive_entry_filetype(entry) != AE_IFREG || !name.has_filename()) return {};
    return write_content(folder_ / name);
  }

  Result<> write_content(const fs::path& path) {
    REPNET_CHECK(make_folder(path.parent_path()));
    std::ofstream out{path, std::ios::binary};
    std::vector<char> block(block_bytes);
    while (out) {
      const la_ssize_t size = archive_read_data(reader_.get(), block.data(), block.size());
      if (size < 0) return damaged();
      if (size == 0) break;
      REPNET_CHECK(count_bytes(size));
      out.write(block.data(), size);
    }
    if (!out.flush()) return file_error(path, "write it", errno);
    return {};
  }

  /// Links become copies, so that no later path can pass through one.
  Result<> copy_links() {
    for (const auto& [link, target] : links_) {
      std::error_code failure;
      const std::uint64_t size = fs::file_size(target, failure);
      if (failure) continue;  // A folder, or nothing: whoever needs it reports it as missing.
      REPNET_CHECK(count_bytes(size));
      REPNET_CHECK(make_folder(link.parent_path()));
      fs::copy_file(target, link, fs::copy_options::skip_existing, failure);
      if (failure) return file_error(link, "write it", failure.value());
    }
    return {};
  }

  fs::path folder_;
  Limits limits_;
  std::unique_ptr<archive, int (*)(archive*)> reader_{nullptr, archive_read_free};
  std::vector<std::pair<fs::path, fs::path>> links_;
  std::uint64_t bytes_ = 0;
};

}  // namespace

bool is_archive(const fs::path& file) {
  constexpr std::array endings{".zip",     ".7z",   ".tar",    ".tar.gz", ".tgz",
                               ".tar.bz2", ".tbz2", ".tar.xz", ".txz",    ".tar.zst"};
  const std::string name = to_lower(file.filename().string());
  return std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
}

Result<> extract_archive(const fs::path& file, const fs::path& folder, const Limits& limits) {
  if (std::error_code failure; !fs::is_regular_file(file, failure)) {
    return file_error(file, "read it", failure ? failure.value() : EISDIR);
  }
  const Utf8Locale locale;
  return Extractor{folder, limits}.run(file).in(file);
}

}  // namespace repnet::convert
