#pragma once

#include "repnet/lan/driver.hpp"

namespace repnet::lan {

/// A Driver for a program that runs beside a simulator, on its machine and its ports.
///
/// A unicast datagram goes to only one of the sockets that share a port, and an ordinary Driver
/// that listens for broadcasts may be that one. This one listens at the broadcast addresses alone,
/// so it neither hears such a datagram nor takes it from the simulator.
Result<std::unique_ptr<Driver>> open_guest_driver(const NetworkOptions& options);

/// False on Windows, where no socket can listen at a broadcast or multicast address alone. A guest
/// is then like any other program that shares a port.
[[nodiscard]] bool guests_leave_unicast();

}  // namespace repnet::lan
