#include "scene/assimp_log.hpp"

#include <algorithm>
#include <array>
#include <assimp/DefaultLogger.hpp>
#include <assimp/LogStream.hpp>

#include "repnet/text.hpp"

namespace repnet::convert {
namespace {

constexpr std::array<std::string_view, 17> words_of_loss{
    "Unable to resolve reference to instanced node",
    "Unresolved reference format of node",
    "Unable to find geometry",
    "could not find corresponding node for joint",
    "too many texture coordinate sets",
    "failed to convert source object for Model link",
    "ignoring vertex data channel",
    "ignoring material assignments",
    "length of input data unexpected",
    "Unsupported RotationMode",
    "not all vertices have been parsed",
    "Invalid vertex reference",
    "3DS: Vertex index overflow",
    "3DS: Texture coordinate index overflow",
    "3DS: Unknown material",
    "STL: unexpected EOF",
    "STL: a facet with more than 3 vertices",
};

class LossStream : public Assimp::LogStream {
 public:
  explicit LossStream(std::set<std::string>& losses) : losses_{&losses} {}

  void write(const char* line) override {
    constexpr std::size_t most = 4;
    const std::string_view message = line;
    const auto occurs = [&](std::string_view words) { return message.find(words) != message.npos; };
    if (losses_->size() == most || std::ranges::none_of(words_of_loss, occurs)) return;
    // It begins with the severity and the thread: "Warn,  T0: ".
    losses_->insert(to_utf8(trim(message.substr(message.find(':') + 1))));
  }

 private:
  std::set<std::string>* losses_;
};

}  // namespace

AssimpLog::AssimpLog() {
  Assimp::DefaultLogger::create(nullptr, Assimp::Logger::NORMAL, 0)
      ->attachStream(new LossStream{losses_}, Assimp::Logger::Warn | Assimp::Logger::Err);
}

AssimpLog::~AssimpLog() {
  Assimp::DefaultLogger::kill();  // Also deletes the stream.
}

}  // namespace repnet::convert
