#pragma once

// A host and a client, each made of the real parts and run on a VirtualLan.

#include "client/client_node.hpp"
#include "publisher/announcer.hpp"
#include "publisher/host_node.hpp"
#include "virtual_lan/virtual_lan.hpp"

namespace repnet::test {

class Program {
 public:
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  void kill() { station_.run(nullptr); }
  [[nodiscard]] VirtualLan::Station& station() { return station_; }

 protected:
  explicit Program(VirtualLan& lan) : station_{lan.add_station()} {}
  ~Program() { kill(); }

 private:
  VirtualLan::Station& station_;
};

class VirtualHost : public Program {
 public:
  explicit VirtualHost(VirtualLan& lan, std::uint16_t site = 1,
                       const PublisherOptions& options = {});

  /// Publishes the model, and announces entity `number` with it from now on.
  EntityReport& show(const Representation& model, std::uint16_t number = 1);
  /// Announces an entity as it is, whether or not we have its model.
  EntityReport& announce(EntityReport entity);

  [[nodiscard]] const Traffic& traffic() { return node_.traffic(); }
  [[nodiscard]] publisher::FreezeState& orders() { return node_.orders(); }

 private:
  void tick(Time now);

  std::uint16_t site_;
  publisher::Announcer announcer_;
  publisher::HostNode node_;
  std::map<dis::EntityId, EntityReport> entities_;
};

class VirtualClient : public Program {
 public:
  explicit VirtualClient(VirtualLan& lan,
                         const ClientOptions& options = {.fetch_everything = true});

  /// Every event of this kind so far.
  template <class Kind>
  [[nodiscard]] std::vector<Kind> seen() {
    poll();
    std::vector<Kind> found;
    for (const Event& event : events_) {
      if (const auto* one = event.as<Kind>()) found.push_back(*one);
    }
    return found;
  }

  [[nodiscard]] bool has_whole(Checksum checksum);
  [[nodiscard]] const Entity* find(const dis::EntityId& id);
  /// The level on show, or nothing while the entity is unknown or a box.
  [[nodiscard]] std::optional<std::size_t> level_of(const dis::EntityId& id);
  [[nodiscard]] const Traffic& traffic() { return node_.traffic(); }
  [[nodiscard]] const ClientStatus& status();

  void look_from(std::vector<Viewpoint> viewpoints);
  /// Runs `task` as Client's own methods do.
  void call(std::function<void(client::ClientNode&, Time)> task);

 private:
  void poll();

  client::Mailbox mailbox_;
  client::ClientNode node_;
  std::vector<Event> events_;
};

}  // namespace repnet::test
