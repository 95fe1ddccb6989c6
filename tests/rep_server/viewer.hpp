#pragma once

#include "rep_server/peers.hpp"
#include "repnet/client.hpp"

namespace repnet::test {

/// An image generator with middleware of its own, which is told of its entities.
class Viewer {
 public:
  explicit Viewer(ClientOptions options) : client_{open(std::move(options))} {}

  /// Waits for the entity's model to come whole, or for the reason that it will not.
  Result<Root> fetch(std::optional<Checksum> checksum, std::string_view type = "0.0.0.0.0.0.0") {
    client_.report(
        {.id = {1, 1, ++entities_}, .type = must(EntityType::parse(type)), .checksum = checksum});
    std::optional<Result<Root>> outcome;
    EXPECT_TRUE(eventually([&] {
      for (const Event& event : client_.poll()) {
        if (const auto* whole = event.as<RepresentationComplete>()) outcome = whole->root;
        if (const auto* missing = event.as<Unavailable>()) outcome = missing->reason;
      }
      return outcome.has_value();
    }));
    return outcome.value_or(Error{.cause = "nothing happened"});
  }

  [[nodiscard]] const Entity& latest() const { return *client_.find({1, 1, entities_}); }

 private:
  static Client open(ClientOptions options) {
    if (!options.network.transfer) options.network = must(NetworkOptions::private_loopback());
    options.network.use_dis = false;
    options.fetch_everything = true;
    return must(Client::open(options));
  }

  Client client_;
  std::uint16_t entities_ = 0;
};

}  // namespace repnet::test
