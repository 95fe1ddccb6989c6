#pragma once

#include <optional>

#include "repnet/network.hpp"
#include "repnet/time.hpp"

namespace repnet::lan {

/// Decides when to send one request, and when to give up on it.
///
/// The first retries are quick, because a lost datagram should cost no more than a frame. After
/// half a second the request asks the entity's host as well as the server, and a little later it
/// asks every host. After four seconds the caller is told to give up, but the request is still sent
/// twice a minute, since a host or a server may start late.
class Retry {
 public:
  enum class Action : std::uint8_t { wait, send, give_up };

  explicit Retry(Time first_send) noexcept : due_{first_send} {}

  /// `delay` is a random wait, which keeps neighbours out of step.
  [[nodiscard]] Action poll(Time now, Duration delay) noexcept;
  /// No wait that starts from now on is shorter than this.
  void set_least_wait(Duration wait) noexcept { least_wait_ = wait; }

  /// Replies reach everyone, so a neighbour's equal request counts as ours. False if it came too
  /// soon after the last attempt to be a new one, or if that was this neighbour's too: it may be
  /// one that asks too much to be answered.
  bool on_overheard(const Endpoint& neighbour, Time now, Duration delay) noexcept;

  /// After giving up, brings the next lone attempt forward: something has changed on the LAN.
  void revive(Time soon) noexcept;

  /// Whether whoever is on the LAN has had time to answer, even if one request was lost.
  [[nodiscard]] bool is_overdue() const noexcept { return given_up_ || attempts_ > 2; }
  /// Whether the next request should tell hosts that the server has had its chance.
  [[nodiscard]] bool asks_owner() const noexcept;
  /// Whether the next request should go to all hosts, since the owner has had its chance too.
  [[nodiscard]] bool asks_all() const noexcept;
  [[nodiscard]] bool has_given_up() const noexcept { return given_up_; }
  [[nodiscard]] Time due() const noexcept { return due_; }

 private:
  void count_attempt(Time now, Duration delay) noexcept;

  Time due_;
  Duration least_wait_{};
  Time counts_from_ = long_ago;  ///< An overheard request before this is an echo of the last.
  std::optional<Endpoint> suppressed_by_;  ///< The neighbour whose request was our last attempt.
  int attempts_ = 0;
  bool given_up_ = false;
};

}  // namespace repnet::lan
