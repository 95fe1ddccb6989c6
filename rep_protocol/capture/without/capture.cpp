// For a build with no libpcap. No reader or writer can be opened, so none is ever used.

#include "repnet/capture.hpp"

#include "repnet/detail/left_out.hpp"
#include "repnet/path_text.hpp"

namespace repnet {
namespace {

Error no_captures(const std::filesystem::path& path) {
  return left_out("read or write captures", "libpcap", "REPNET_WITH_CAPTURE").in(to_text(path));
}

}  // namespace

struct CaptureReader::State {};
CaptureReader::CaptureReader(CaptureReader&&) noexcept = default;
CaptureReader& CaptureReader::operator=(CaptureReader&&) noexcept = default;
CaptureReader::~CaptureReader() = default;

Result<CaptureReader> CaptureReader::open(const std::filesystem::path& path) {
  return no_captures(path);
}

Result<std::optional<CapturedDatagram>> CaptureReader::next() {
  return no_captures({});
}

struct CaptureWriter::State {};
CaptureWriter::CaptureWriter(CaptureWriter&&) noexcept = default;
CaptureWriter& CaptureWriter::operator=(CaptureWriter&&) noexcept = default;
CaptureWriter::~CaptureWriter() = default;

Result<CaptureWriter> CaptureWriter::create(const std::filesystem::path& path) {
  return no_captures(path);
}

void CaptureWriter::write(std::chrono::system_clock::time_point /*time*/,
                          const Endpoint& /*source*/, const Endpoint& /*destination*/,
                          ByteView /*payload*/) {}

Result<> CaptureWriter::flush() {
  return no_captures({});
}

}  // namespace repnet
