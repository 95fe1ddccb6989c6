// Input: a .rep file, whose tar headers then get their checksums. Or, in pieces, the blobs and
// lastly the index of one, in which "<digest N>" and "<size N>" stand for those of an earlier
// piece. So a changed blob or description still matches all that names it.

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "fuzz/seed_models.hpp"
#include "fuzz/target.hpp"
#include "repnet/manifest.hpp"
#include "repnet/model.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/sound_codec.hpp"
#include "repnet/still.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"
#include "support/toy_features.hpp"

namespace repnet::fuzz {
namespace {

constexpr std::size_t block_bytes = 512;
constexpr std::size_t size_place = 124;
constexpr std::size_t checksum_place = 148;
constexpr std::size_t type_place = 156;
constexpr std::size_t magic_place = 257;
constexpr std::size_t most_pieces = 80;

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
}

void mend_checksums(std::string& tar) {
  for (std::size_t start = 0; start + block_bytes <= tar.size(); start += block_bytes) {
    if (tar.compare(start + magic_place, 5, "ustar") != 0) continue;
    tar.replace(start + checksum_place, 8, 8, ' ');
    const ByteView header = as_bytes(tar).subspan(start, block_bytes);
    const unsigned sum = std::accumulate(header.begin(), header.end(), 0U);
    tar.replace(start + checksum_place, 7, fmt::format("{:07o}", sum));
  }
}

void add_file(std::string& tar, std::string_view name, std::string_view content, char type = '0') {
  std::string header(block_bytes, '\0');
  header.replace(0, name.size(), name);
  header.replace(size_place, 11, fmt::format("{:011o}", content.size()));
  header[type_place] = type;
  header.replace(magic_place, 8, std::string{"ustar"} + '\0' + "00");
  tar.append(header).append(content).append(-content.size() % block_bytes, '\0');
}

std::string tar_of(std::span<const ByteView> pieces) {
  std::string tar;
  std::vector<BlobEntry> earlier;
  for (const ByteView& piece : pieces) {
    std::string content{as_text(piece)};
    for (std::size_t i = 0; i < earlier.size() && content.starts_with('{'); ++i) {
      replace_all(content, fmt::format("<digest {}>", i), earlier[i].digest.hex());
      replace_all(content, fmt::format("<size {}>", i), std::to_string(earlier[i].size));
    }
    earlier.push_back({Digest::of(as_bytes(content)), content.size()});
    const bool is_index = &piece == &pieces.back();
    add_file(tar, is_index ? "index.json" : "blobs/sha256/" + earlier.back().digest.hex(), content);
  }
  return tar;
}

void check_content(const Representation& read) {
  const Description& description = read.description();
  require(read.blobs.size() == description.blobs.size(), "every blob is there");
  for (std::size_t i = 0; i < read.blobs.size(); ++i) {
    const BlobEntry& entry = description.blobs[i];
    require(read.blobs[i].digest() == entry.digest && read.blobs[i].size() == entry.size,
            "each blob is the one listed");
    if (entry.media_type != media_type::sound) continue;
    static_cast<void>(accepted(decode_sound(read.blobs[i].bytes(), small_limits)));
  }
  for (const std::uint32_t bits : {0x0302'1001U, ~0U}) {
    const Composition composition{description,
                                  depict(description, description.conditions_type(), bits), 0};
    static_cast<void>(accepted(decode_still(read, composition, bits, small_limits)));
  }
  const Level& finest = description.states[0].levels[0];
  if (const Result<Model> model = decode_level(read, finest, small_limits); accepted(model)) {
    check_mesh(*model->mesh);
    for (const auto& image : model->textures) {
      require(image->rgba.size() == 4ULL * image->width * image->height, "an image is whole");
    }
  }
}

bool run(ByteView input) {
  const std::vector<ByteView> pieces = split_pieces(input);
  if (pieces.size() > most_pieces) return false;
  std::string tar = pieces.size() > 1 ? tar_of(pieces) : std::string{as_text(input)};
  mend_checksums(tar);
  const Result<Representation> read = read_rep(as_file(as_bytes(tar)), small_limits);
  if (!accepted(read)) return false;
  check_content(*read);

  test::must(write_rep(scratch_path("copy"), *read));
  const Result<Representation> again = read_rep(scratch_path("copy"), small_limits);
  require(again && again->checksum() == read->checksum() &&
              again->root.signatures() == read->root.signatures(),
          "a representation survives writing and reading");
  return true;
}

Bytes in_pieces(const Representation& model) {
  std::vector<Blob> blobs = model.blobs;
  blobs.push_back(model.root.json());
  blobs.emplace_back(to_bytes(as_bytes(to_manifest_json(model.root))));
  std::vector<Bytes> pieces;
  for (const Blob& blob : blobs) {
    std::string content{as_text(blob.bytes())};
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      replace_all(content, blobs[i].digest().hex(), fmt::format("<digest {}>", i));
      replace_all(content, fmt::format(R"("size":{})", blobs[i].size()),
                  fmt::format(R"("size":<size {}>)", i));
    }
    pieces.push_back(to_bytes(as_bytes(content)));
  }
  pieces.push_back(to_bytes(as_bytes(
      fmt::format(R"({{"manifests":[{{"digest":"sha256:<digest {}>"}}]}})", blobs.size() - 1))));
  return join_pieces(pieces);
}

/// The file with its index given again, as a sparse file under a pax header, as other tars write.
Bytes with_sparse_index(const Bytes& file) {
  const std::string_view tar = as_text(file);
  const std::size_t start = tar.find(R"({"schemaVersion":2,"manifests")");
  const std::string_view index = tar.substr(start, tar.find('\0', start) - start);
  std::string sparse;
  add_file(sparse, "pax",
           fmt::format("32 GNU.sparse.size={0:012}\n44 GNU.sparse.map={1:012},{0:012}\n",
                       index.size(), 0),
           'x');
  add_file(sparse, "./index.json", index);
  return to_bytes(as_bytes(sparse.append(tar)));
}

std::vector<Bytes> seeds() {
  test::must(write_rep(scratch_path("seed"), furnished_tank()));
  return {in_pieces(furnished_tank()), in_pieces(test::toy_carrier()),
          in_pieces(test::toy_person()),
          with_sparse_index(test::must(read_file(scratch_path("seed")))),
          test::must(read_file(test::source_path("tests/frozen/format-1.rep")))};
}

const Registration registration{{"rep", run, seeds, true}};

}  // namespace
}  // namespace repnet::fuzz
