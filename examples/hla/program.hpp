#pragma once

// What the two federates' main functions share.

#include <csignal>
#include <iostream>
#include <repnet/network.hpp>
#include <repnet/text.hpp>
#include <stdexcept>

#include "federate.hpp"

namespace example {

inline volatile std::sig_atomic_t is_stopping = 0;

template <class T>
T must(repnet::Result<T> result) {
  if (!result) throw std::runtime_error{result.error().message()};
  return *std::move(result);
}

/// Models travel on this interface. The entities come through the RTI, so there is no DIS socket.
inline repnet::NetworkOptions network_on(const std::string& interface_name) {
  return {.interface_address = must(repnet::Address::of_interface(interface_name)),
          .use_dis = false};
}

/// Calls `run`, which is to return once Ctrl-C has set `is_stopping`, and gives the exit status.
inline int run_until_stopped(void (*run)(const Names&), const Names& arguments) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { is_stopping = 1; });
  std::cout << std::unitbuf;
  try {
    run(arguments);
    return 0;
  } catch (const std::exception& failure) {
    std::cerr << repnet::printable(failure.what()) << '\n';
    return 1;
  }
}

}  // namespace example
