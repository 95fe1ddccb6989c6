#pragma once

// Protocol logic owns no socket, clock or thread. A Driver runs it for real, and the tests run the
// same code on a simulated network.

#include <functional>

#include "repnet/bytes.hpp"
#include "repnet/network.hpp"
#include "repnet/time.hpp"

namespace repnet::lan {

enum class Port : std::uint8_t { dis, transfer };

/// Queues of slow work. None holds up another. Those for the disk run in order. Images are decoded
/// on several cores, and those for an upstream registry run a few at a time, since they mostly
/// wait.
enum class WorkQueue : std::uint8_t {
  urgent,  ///< Small reads and decodes that a first picture waits on.
  bulk,    ///< Large reads and decodes.
  scan,    ///< Finding out what the disk holds, which requests wait on.
  write,
  spool,  ///< Moving large blobs out of memory as they arrive, which must not wait for a flush.
  check,  ///< Decoding whole models, to find out whether they can be.
  images,
  lookup,    ///< Types and first pictures, from upstream.
  download,  ///< Blobs, from upstream.
};
inline constexpr std::size_t work_queue_count = 9;

/// Runs on the machine's own thread.
using Continuation = std::function<void(Time now)>;

/// All that a machine can do to the world.
class Environment {
 public:
  virtual ~Environment() = default;

  /// Sends to everyone on the port. The bytes are copied.
  virtual void send(Port port, ByteView datagram) = 0;

  /// Runs `work` elsewhere, and then the continuation that it returns, if any.
  virtual void defer(WorkQueue queue, std::function<Continuation()> work) = 0;
};

class Machine {
 public:
  virtual ~Machine() = default;

  /// Never called with the machine's own datagrams.
  virtual void on_datagram(Port port, const Endpoint& source, ByteView datagram, Time now) = 0;

  /// The system refused to send this many datagrams.
  virtual void on_send_failures(std::size_t count) = 0;

  /// The interface's MTU, at the start and whenever it changes.
  virtual void on_mtu(std::size_t /*bytes*/) {}
  /// The interface has gone. Nothing is heard or sent until on_reconnected().
  virtual void on_disconnected(const Error& /*outage*/, Time /*now*/) {}
  /// It is called a few times, a second apart, since a new interface may lose its first datagrams.
  virtual void on_reconnected(Time /*now*/) {}

  /// Something went wrong that the program lives through. The driver reports exceptions here.
  virtual void on_fault(const Error& /*error*/, Time /*now*/) {}

  /// Does what is due, and returns when to be called next. It is also called after each batch of
  /// datagrams and continuations.
  virtual Time advance(Time now) = 0;
};

}  // namespace repnet::lan
