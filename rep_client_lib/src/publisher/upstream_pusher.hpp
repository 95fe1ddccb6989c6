#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "repnet/registry.hpp"
#include "repnet/time.hpp"

namespace repnet::publisher {

/// Keeps a registry supplied with what is published, from a thread of its own.
///
/// It tries until each push succeeds. It then looks now and then whether the model is still there,
/// since a server may have evicted it, or have been started on an empty store.
class UpstreamPusher {
 public:
  UpstreamPusher(Registry registry, Log log);
  UpstreamPusher(const UpstreamPusher&) = delete;
  UpstreamPusher& operator=(const UpstreamPusher&) = delete;
  ~UpstreamPusher() {
    thread_.request_stop();
    registry_.cancel();
  }

  void add(const StreamedRepresentation& representation);
  /// The registry keeps what it has.
  void remove(Checksum checksum);

 private:
  struct Model {
    StreamedRepresentation representation;
    Time due = long_ago;
    bool is_pushed = false;
  };

  void run(const std::stop_token& stop);
  /// Returns whether the registry has it now.
  bool supply(const Model& model, const std::stop_token& stop);

  Registry registry_;
  Log log_;
  Time next_warning_ = long_ago;

  std::mutex mutex_;
  std::condition_variable_any added_;
  bool has_news_ = false;
  std::map<Checksum, Model> models_;
  std::jthread thread_;
};

}  // namespace repnet::publisher
