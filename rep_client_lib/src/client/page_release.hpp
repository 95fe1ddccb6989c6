#pragma once

#include <memory>

#include "repnet/image.hpp"
#include "repnet/mesh.hpp"

namespace repnet::client {

// These give the object's pages back to the system just before it is freed. An allocator would keep
// them for reuse, scattered over the heaps of several threads, and the process would outgrow the
// budget. malloc_trim() is no answer, since it locks the heap of the frame thread too.

[[nodiscard]] std::shared_ptr<const Image> releasing_pages(std::shared_ptr<const Image> sole_owner);
[[nodiscard]] std::shared_ptr<const Mesh> releasing_pages(std::shared_ptr<const Mesh> sole_owner);

}  // namespace repnet::client
