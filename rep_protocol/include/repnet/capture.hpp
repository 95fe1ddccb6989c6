#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "repnet/bytes.hpp"
#include "repnet/error.hpp"
#include "repnet/network.hpp"
#include "repnet/time.hpp"

namespace repnet {

struct CapturedDatagram {
  Duration offset{};  ///< Since the first datagram of the capture.
  Endpoint source;
  Endpoint destination;
  Bytes payload;
};

/// Reads the IPv4 UDP datagrams of a pcap or pcapng file, joining fragments.
class CaptureReader {
 public:
  static Result<CaptureReader> open(const std::filesystem::path& path);
  CaptureReader(CaptureReader&&) noexcept;
  CaptureReader& operator=(CaptureReader&&) noexcept;
  ~CaptureReader();

  /// Nothing at the end of the file, and an error where it is cut short.
  Result<std::optional<CapturedDatagram>> next();

 private:
  struct State;
  explicit CaptureReader(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

/// Writes datagrams to a pcap file, stamped with the time of day.
class CaptureWriter {
 public:
  static Result<CaptureWriter> create(const std::filesystem::path& path);
  CaptureWriter(CaptureWriter&&) noexcept;
  CaptureWriter& operator=(CaptureWriter&&) noexcept;
  ~CaptureWriter();

  void write(std::chrono::system_clock::time_point time, const Endpoint& source,
             const Endpoint& destination, ByteView payload);

  /// Hands all that was written to the system, or reports why that failed.
  Result<> flush();

 private:
  struct State;
  explicit CaptureWriter(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace repnet
