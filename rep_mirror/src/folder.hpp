#pragma once

#include <filesystem>
#include <optional>

#include "ledger.hpp"
#include "repnet/detail/descriptor.hpp"

namespace repnet::mirror {

/// The files of a mirror's folder, which it shares with its user. Each file is written within a
/// hidden subfolder and then given its name, so that not even a draft is ever seen.
class Folder {
 public:
  /// Makes it if need be, and holds it against other mirrors while this lives.
  static Result<Folder> open(const std::filesystem::path& path);

  [[nodiscard]] std::filesystem::path path_of(const std::string& name) const;
  [[nodiscard]] std::filesystem::path own_path_of(const std::string& name) const;

  /// Empty for a new folder.
  Result<Ledger> read_ledger() const;
  /// Does nothing if it is as it was last written.
  Result<> write_ledger(const Ledger& ledger);

  /// The digest of the ordinary file of this name, or nothing if the name is free. Anything else of
  /// that name, such as a link, has a digest that no content has.
  Result<std::optional<Digest>> digest_of(const std::string& name) const;

  /// Adds a file, or accepts one that is there with just this content, as after a crash. Fails with
  /// Errc::conflict if anything else has the name.
  Result<WrittenFile> add(const std::string& name, ByteView content) const;
  Result<> replace(const std::string& name, ByteView content) const;

  enum class Condition : std::uint8_t { intact, missing, changed };
  /// Notes the new time of a file that has only been touched or copied.
  Result<Condition> examine(WrittenFile& file) const;

 private:
  Folder(std::filesystem::path path, Descriptor lock)
      : path_{std::move(path)}, lock_{std::move(lock)} {}

  /// Its path, which is the same for every draft.
  Result<std::filesystem::path> write_draft(ByteView content) const;
  Result<> replace_at(const std::filesystem::path& destination, ByteView content) const;
  Result<WrittenFile> stamped(const std::string& name, const Digest& digest) const;

  std::filesystem::path path_;
  Descriptor lock_;
  std::string written_ledger_;
};

}  // namespace repnet::mirror
