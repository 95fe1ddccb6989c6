#pragma once

#include <map>

#include "repnet/lan/type_index.hpp"
#include "repnet/log.hpp"
#include "repnet/store.hpp"

namespace repnet::server {

/// What a server holds whole, and which representation stands for each entity type.
class Catalogue {
 public:
  /// A representation that cannot be read is logged and left out.
  static Result<Catalogue> load(const Store& store, const Log& log);

  void add(const Root& root);
  /// A blob of it has been lost. It still stands for its types, since the rest can be served.
  void mark_damaged(Checksum checksum) { whole_.erase(checksum); }

  [[nodiscard]] const Root* find_whole(Checksum checksum) const;
  [[nodiscard]] const lan::TypeIndex& types() const noexcept { return types_; }
  [[nodiscard]] std::size_t size() const noexcept { return whole_.size(); }

 private:
  std::map<Checksum, Root> whole_;
  lan::TypeIndex types_;
};

}  // namespace repnet::server
