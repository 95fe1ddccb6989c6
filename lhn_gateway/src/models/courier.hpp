#pragma once

#include "models/directory.hpp"
#include "models/downloads.hpp"
#include "repnet/lan/fetch_coordinator.hpp"
#include "repnet/lan/responder.hpp"
#include "repnet/log.hpp"

namespace repnet::gateway {

/// Gets what our LAN or a peer asks for to whoever asked. It looks in the store, then on the LAN
/// if the model is from here, and otherwise pulls it from the peer that it was announced through.
/// On the LAN it stands in for the hosts of the other sites.
class Courier final : private lan::BlobSource,
                      private lan::FetchCoordinator::Listener,
                      private Downloads::Listener {
 public:
  Courier(lan::Node& node, Links& links, const Directory& directory, const Store& store,
          const ServerOptions& options, Trust trust);

  /// A request from the LAN for something of another site's.
  void serve_lan(const lan::Request& request, Time now);
  /// The peer's Wants have changed.
  void serve_peer(const Endpoint& peer, Time now);
  /// Gets the first picture from the store or the LAN, so that holds() can tell if it is here.
  void look_for(Checksum checksum, Time now);
  [[nodiscard]] bool holds(Checksum checksum) const {
    return coordinator_.partial(checksum) != nullptr;
  }

  void on_message(const lan::Message& message, Time now);
  void on_request(const lan::Request& request, const Endpoint& source, Time now) {
    coordinator_.on_request(request, source, now);
  }
  [[nodiscard]] Downloads& downloads() noexcept { return downloads_; }
  Time advance(Time now);

  [[nodiscard]] std::uint64_t blobs_fetched() const noexcept { return blobs_fetched_; }

 private:
  /// A first picture, by appearance bits, and blobs.
  struct Wish {
    std::optional<std::uint32_t> picture;
    lan::BlobSet blobs;

    [[nodiscard]] bool is_empty() const { return !picture && blobs.empty(); }
    /// The rows that it comes to, once the description is known.
    [[nodiscard]] lan::BlobSet rows(const Root& root) const;
  };
  struct Asker {
    Time last_asked{};
    std::uint8_t relays = 0;
  };
  struct Errand {
    Wish of_lan;  ///< Still to be sent.
    Wish of_peers;
    std::map<Endpoint, Asker> askers;  ///< Peers that are asking for it now.
    std::set<Endpoint> lacking;        ///< Peers that have lately refused it.
    Time opened{};
    Time last_asked{};
    Time refused_at = long_ago;
    Time searching_since = never;    ///< The first refusal after the last thing that came.
    bool is_hopeless = false;        ///< Our LAN was asked, and did not answer.
    std::optional<Endpoint> peer{};  ///< It is coming from this one, whose link is up.
    Time peer_chosen_at = long_ago;

    void forget_silent_askers(Time now);
  };

  /// Null if there are too many.
  Errand* errand_for(Checksum checksum, Time now);
  void review(Checksum checksum, Time now);
  void obtain(Checksum checksum, Errand& errand, Time now);
  void hand_to_lan(const lan::PartialRepresentation& partial, Wish& kind, Time now);
  void hand_to_peers(const lan::PartialRepresentation& partial);
  void load(const Root& root, BlobIndex row, const Endpoint& peer, Uploads::Upload& upload);
  void note_progress(Checksum checksum);
  void give_up(Checksum checksum, Time now);
  void sweep(Time now);
  void keep_room_for_newcomers(Time now);
  void promise_what_is_coming();

  std::optional<lan::PartialRepresentation> find(Checksum checksum) override;
  std::optional<lan::TypeAnswer::Match> match(const EntityType& /*type*/) override { return {}; }
  Reader reader(const Root& root, BlobIndex index) override;
  void on_unreadable(const Root& root, BlobIndex index, const Error& error, Time now) override;
  [[nodiscard]] bool owns(const dis::EntityId& /*entity*/) const override { return true; }

  void on_progress(const lan::PartialRepresentation& partial, Time now) override;
  void on_complete(const Root& /*root*/, bool /*from_cache*/, Time /*now*/) override {}
  void on_unavailable(Checksum checksum, const Error& reason, Time now) override;
  void on_fault(const Error& error, Time now) override;

  void on_downloaded(Checksum checksum, const FirstPicture& picture, Time now) override;
  void on_downloaded(Checksum checksum, const Blob& blob, Time now) override;
  void on_found(const Blob& blob, Time now) override { coordinator_.accept(blob, now); }
  void on_failed(Checksum checksum, const Endpoint& peer, Time now) override;
  [[nodiscard]] std::uint8_t relays_of(Checksum checksum) const override;

  lan::Node& node_;
  Links& links_;
  const Directory& directory_;
  Log log_;
  lan::BlobCache cache_;
  lan::FetchCoordinator coordinator_;
  lan::Responder responder_;
  Downloads downloads_;
  std::map<Checksum, Errand> errands_;
  /// When each model was last refused, unless some of it has come since. These are not promised to
  /// the LAN, which would then never give up on them.
  std::map<Checksum, Time> refusals_;
  Time next_sweep_ = long_ago;
  std::uint64_t blobs_fetched_ = 0;
};

}  // namespace repnet::gateway
