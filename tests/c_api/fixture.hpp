#pragma once

#include <repnet.h>

#include "repnet/network.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/time.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet::test {

/// A publisher and a client, on ports of their own.
class CApi : public testing::Test {
 protected:
  void open(const char* extra, const Representation& model = ballasted_tank({}),
            const char* for_client = nullptr) {
    const NetworkOptions network = must(NetworkOptions::private_loopback());
    const std::string dis = "dis=" + to_string(*network.dis);
    const std::string transfer = "transfer=" + to_string(*network.transfer);
    std::array<const char*, 5> options{dis.c_str(), transfer.c_str(), extra};
    must(write_rep(to_path(file), model));
    ASSERT_EQ(repnet_publisher_open(options.data(), &publisher), REPNET_OK);
    options[extra == nullptr ? 2 : 3] = for_client;
    ASSERT_EQ(repnet_client_open(options.data(), &client), REPNET_OK) << repnet_last_error();
    ASSERT_EQ(repnet_publisher_publish(publisher, file.c_str(), &tank.checksum, &tank.type),
              REPNET_OK);
    tank.id = repnet_publisher_id(publisher, 1);
  }

  ~CApi() override {
    repnet_client_close(client);
    repnet_publisher_close(publisher);
  }

  /// The next event of this kind, and for a drawable, at level 0.
  repnet_event next(repnet_event_kind kind) const {
    for (const Time end = Clock::now() + std::chrono::seconds{30}; Clock::now() < end;) {
      repnet_client_wait(client, 0.1);
      repnet_event event{};
      for (size_t i = 0, count = repnet_client_poll(client); i < count; ++i) {
        repnet_client_event(client, i, &event);
        if (event.kind == kind && event.level == 0) return event;
      }
    }
    throw std::runtime_error{"the event did not come"};
  }

  /// Polls as an image generator would, until this holds.
  [[nodiscard]] bool eventually(const std::function<bool()>& holds) const {
    for (const Time end = Clock::now() + std::chrono::seconds{30}; Clock::now() < end;) {
      repnet_client_wait(client, 0.01);
      repnet_client_poll(client);
      if (holds()) return true;
    }
    return false;
  }

  TempFolder folder;
  std::string file = to_text(folder / "танк é.rep");
  repnet_client* client = nullptr;
  repnet_publisher* publisher = nullptr;
  repnet_entity tank{.position = {6'378'137, 0, 0}, .dead_reckoning = 1, .marking = "A11"};
};

}  // namespace repnet::test
