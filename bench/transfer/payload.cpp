// Writes a .rep whose description and blobs come to exactly this many bytes.

#include "common/kit.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/try.hpp"

namespace repnet::bench {
namespace {

Result<bool> write_payload(Arguments arguments) {
  const std::size_t bytes = std::stoul(arguments[1]);
  ModelShape shape{.texture_side = 8, .ballast_bytes = bytes};
  REPNET_TRY(const Representation too_large, make_model(shape));
  shape.ballast_bytes -= too_large.root.total_bytes() - bytes;
  REPNET_TRY(const Representation model, make_model(shape));
  REPNET_CHECK(write_rep(arguments[0], model));
  return model.root.total_bytes() == bytes;
}

}  // namespace
}  // namespace repnet::bench

int main(int argc, char** argv) {
  return repnet::bench::run(argc, argv, "payload FILE.rep BYTES", repnet::bench::write_payload);
}
