#pragma once

#include <fmt/format.h>

#include "repnet/error.hpp"
#include "repnet/image.hpp"

namespace repnet {

inline Result<> check_image(const Image& image, std::uint32_t max_side) {
  if (image.format != Image::Format::rgba) {
    return Error{.code = Errc::invalid_argument,
                 .cause = "a block-compressed image cannot be encoded",
                 .remedy = "decode it without block compression, or use Client::glb()"};
  }
  if (std::min(image.width, image.height) == 0 || std::max(image.width, image.height) > max_side) {
    return Error{.code = Errc::invalid_argument,
                 .cause = fmt::format("an image of {} x {} pixels cannot be encoded", image.width,
                                      image.height),
                 .remedy = fmt::format("give it 1 to {} pixels a side", max_side)};
  }
  if (image.rgba.size() != std::size_t{4} * image.width * image.height) {
    return Error{.code = Errc::invalid_argument,
                 .cause = fmt::format("an image of {} x {} pixels has {} bytes", image.width,
                                      image.height, image.rgba.size()),
                 .remedy = "give it four bytes a pixel"};
  }
  return {};
}

inline Error encoder_failed(std::string_view format) {
  return {.code = Errc::limit_exceeded,
          .cause = fmt::format("the {} encoder ran out of room", format),
          .remedy = "use a smaller image"};
}

}  // namespace repnet
