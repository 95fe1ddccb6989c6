#pragma once

#include <set>

#include "models/announcements.hpp"
#include "repnet/gateway.hpp"
#include "repnet/lan/rate_limit.hpp"
#include "repnet/signing.hpp"
#include "repnet/store.hpp"

namespace repnet::gateway {

/// Decides which models may go to other sites, and tells the log of each that goes or stays.
///
/// Every verdict is on a whole model, so a peer gets all of one or none of it. Anyone can write a
/// description that lists another model's blobs. Such a one is neither announced here nor signed,
/// and it is caught by its digests if the other model is withheld.
class Sharing {
 public:
  /// Reads the keys and the files. `sent_ahead` count as announced.
  static Result<Sharing> read(const GatewayOptions& options, std::span<const Checksum> sent_ahead);
  /// Shares everything.
  explicit Sharing(Log log) : log_{std::move(log)} {}

  /// Learns the blobs of the withheld models from the store, and says what will be shared.
  void start(const Store& store);
  void set_signers(Trust signers) { signers_ = std::move(signers); }
  /// Call for each description that comes. True if more is withheld than before.
  bool on_root(const Root& root);
  /// The withheld models whose descriptions have yet to come.
  [[nodiscard]] std::vector<Checksum> undescribed() const;
  void on_local_pdu(const dis::Pdu& pdu, const std::optional<dis::TagFinder::Tagged>& tagged,
                    Time now);
  /// This site's answer for a type.
  void on_resolved(const EntityType& wanted, const lan::TypeMatch& match, Time now);
  void expire(Time now) { announcements_.expire(now); }

  /// False if the checksum alone rules it out.
  [[nodiscard]] bool may_share(Checksum checksum, Time now);
  [[nodiscard]] bool may_share(const Root& root, Time now);
  /// Whether the first of those can be true where the second is false.
  [[nodiscard]] bool needs_roots() const noexcept {
    return !signers_.accepts_all() || !withheld_.empty();
  }
  void on_sending(const Root& root, const LinkAddress& peer);

 private:
  /// Returns false, for its callers to pass on.
  bool hold_back(Checksum checksum, std::string_view reason, Time now);
  void log_once(Severity severity, std::string line);

  Log log_;
  bool only_announced_ = false;
  Announcements announcements_;
  std::set<Checksum> sent_ahead_;
  Trust signers_;
  std::string signers_named_;
  std::map<Checksum, bool> withheld_;  ///< And whether its blobs are known.
  std::map<Digest, Checksum> withheld_blobs_;

  std::set<std::string> logged_;
  lan::RateLimit refusals_{1, std::chrono::seconds{60}};
};

}  // namespace repnet::gateway
