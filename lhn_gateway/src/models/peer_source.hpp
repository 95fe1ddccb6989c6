#pragma once

#include "models/crossing.hpp"
#include "models/directory.hpp"
#include "models/downloads.hpp"
#include "repnet/server_node.hpp"

namespace repnet::gateway {

/// The other sites, as a source for this one's FetchCoordinator.
///
/// It takes each request for what another site has announced, and pulls that from the peer on the
/// shortest route there. Meanwhile it offers those things on the LAN as "distant", so that nobody
/// gives up on them. If a peer refuses, the others are tried for a while, but the offers stop: a
/// search through a mesh is slow and often fails, and the LAN should hear that soon.
/// A large blob that comes fast is left out of the offers for a moment, so that those who wait ask
/// for it, and are sent it as it arrives.
class PeerSource final : public lan::RemoteSource, private Downloads::Listener {
 public:
  /// Asks all sites for a checksum that none is known to have.
  using Seek = std::function<void(Checksum, Time)>;

  PeerSource(server::ServerNode& node, Links& links, const Directory& directory, Seek seek,
             const ServerOptions& options);

  bool fetch(const lan::Request& request, bool is_overdue, Time now) override;
  void on_progress(Checksum checksum, Time now) override;
  void forget(Checksum checksum) override;
  [[nodiscard]] bool is_fetching(Checksum checksum) const override;
  /// Whether some peer is being asked for it, even after a refusal.
  [[nodiscard]] bool has_peer(Checksum checksum) const {
    return pulls_.contains(checksum) && pulls_.at(checksum).peer;
  }

  /// Those who have refused it may have it now.
  void forget_refusals(Checksum checksum, Time now);
  Time advance(Time now);
  [[nodiscard]] Downloads& downloads() noexcept { return downloads_; }
  [[nodiscard]] const Downloads& downloads() const noexcept { return downloads_; }
  [[nodiscard]] std::uint64_t blobs_fetched() const noexcept { return blobs_fetched_; }

 private:
  struct Pull {
    Crossing crossing;
    std::optional<LinkAddress> peer;
    Time peer_chosen_at = long_ago;
    std::set<LinkAddress> lacking;  ///< Peers that have lately refused it.
    Time last_refusal = long_ago;
    Time searching_since = never;  ///< The first refusal of this search.
    bool is_doubtful = false;      ///< Nothing has come since a refusal.
    bool was_wrong = false;        ///< The last thing that came failed its check.
  };

  void choose_peer(Checksum checksum, Pull& pull, Time now);
  /// Points the downloads at what is missing, and returns that. With nothing, the pull ends.
  lan::Offer::Item update(Checksum checksum, Time now);

  void on_downloaded(Checksum checksum, const FirstPicture& picture, Time now) override;
  void on_downloaded(Checksum checksum, const BlobHandle& blob, Time now) override;
  void on_failed(Checksum checksum, const LinkAddress& peer, Time now) override;
  void on_mismatch(Checksum checksum, const LinkAddress& peer, Time now) override;
  void on_refused(Checksum checksum, const LinkAddress& peer, const Error& reason, Time now);
  [[nodiscard]] std::uint8_t relays_of(Checksum checksum, Time now) const override {
    return directory_.relays(checksum, now);
  }

  void audit(const Root& root, const Pull& pull);

  server::ServerNode& node_;
  lan::FetchCoordinator& coordinator_;
  const Links& links_;
  const Directory& directory_;
  Seek seek_;
  Log log_;
  std::uint64_t lan_bits_per_second_;
  Downloads downloads_;
  std::map<Checksum, Pull> pulls_;
  Time next_update_ = long_ago;
  std::uint64_t blobs_fetched_ = 0;
};

}  // namespace repnet::gateway
