#pragma once

#include "hot_blobs.hpp"
#include "repnet/lan/driver.hpp"
#include "repnet/server_node.hpp"
#include "repnet/type_names.hpp"
#include "server_store.hpp"
#include "tokens.hpp"
#include "uploads.hpp"

namespace repnet::server {

/// What the threads of one server share.
struct ServerContext {
  const ServerOptions& options;
  ServerStore& models;
  Catalogue& catalogue = models.catalogue();
  Upstream* upstream;  ///< May be null.
  lan::Driver& driver;
  ServerNode& node;  ///< To be used only in tasks that the driver runs.
  Metrics& metrics;
  Uploads uploads;
  HotBlobs hot_blobs;
  /// Held while a push is checked and stored, since that has a whole model in memory.
  std::mutex storing;
  /// Has the scrub look for the owners of a blob that turned out to be damaged.
  std::atomic<bool> wants_scrub = false;
  Replaceable<Access> access{Access{options.http}};
  Replaceable<TypeNames> names{};

  [[nodiscard]] std::shared_ptr<const TypeNames> type_names() const { return names.get(); }
  [[nodiscard]] const Store& store() const noexcept { return models.files(); }
  void warn(const Error& error) const { options.log(Severity::warning, error.message()); }

  /// Has the rest of a representation fetched, from the LAN or from upstream.
  void collect(Checksum checksum) const {
    driver.post([&target = node, checksum](Time now) { target.collect(checksum, now); });
  }
  /// Tells the LAN's thread that the representation's files have changed.
  void forget(Checksum checksum) const {
    driver.post([&target = node, checksum](Time) { target.forget(checksum); });
  }
};

}  // namespace repnet::server
