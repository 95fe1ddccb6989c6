#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "repnet/mirror/source.hpp"
#include "repnet/signing.hpp"

namespace repnet::mirror {

struct WrittenFile {
  std::string name;  ///< With no folder.
  Digest digest;
  /// While these are as they were, the file is taken to be, and is not read.
  std::uint64_t size = 0;
  std::int64_t written_ns = 0;
};

struct WrittenModel {
  std::string name;
  std::vector<PublicKey> signers;
  std::vector<WrittenFile> files;  ///< The model's own is last.
};

/// What a mirror knows of its folder between runs. Only what is in here counts as its own.
struct Ledger {
  /// By checksum, and by the format and options that it was written with.
  std::map<std::pair<Checksum, std::string>, WrittenModel> models;
  Rows rows;
  /// By name. It is saved before a table is replaced, so it has the old content and the new.
  std::map<std::string, std::set<Digest>> tables;
  bool is_change_unreported = false;

  static Result<Ledger> parse(std::string_view text);
  [[nodiscard]] std::string to_json() const;
};

}  // namespace repnet::mirror
