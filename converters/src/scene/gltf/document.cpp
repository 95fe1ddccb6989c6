#include "scene/gltf/document.hpp"

#include <fmt/format.h>
#include <meshoptimizer.h>
#include <openssl/evp.h>

#include <cmath>

#include "repnet/byte_io.hpp"
#include "repnet/text_file.hpp"

namespace repnet::convert::gltf_file {
namespace {

[[noreturn]] void fail_as_damaged(std::string_view how) {
  throw Failure{{.code = Errc::malformed,
                 .cause = fmt::format("it is empty, truncated or damaged ({})", how),
                 .remedy = "copy or export it again"}};
}

[[noreturn]] void fail_for_version(std::string_view version) {
  throw Failure{{.code = Errc::unsupported,
                 .cause = fmt::format("it is glTF {}, and repnet reads glTF 2", version),
                 .remedy = "export it again as glTF 2.0"}};
}

/// meshoptimizer checks the coded bytes, but asserts on the counts and strides that it is given.
Bytes decode_meshopt(ByteView coded, const Json& json, const Limits& limits) {
  const std::size_t count = whole(json.at("count"));
  const std::size_t stride = whole(json.at("byteStride"));
  const std::string mode = text(json, "mode");
  const std::string filter = text(json, "filter");
  const bool is_vertices = mode == "ATTRIBUTES";
  require(is_vertices ? stride > 0 && stride <= 256 && stride % 4 == 0 : stride == 2 || stride == 4,
          "a meshopt buffer view has a wrong stride");
  require(is_vertices || mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0),
          "a meshopt buffer view has a wrong mode or count");
  or_throw(limits.check(&Limits::decoded_bytes, count * stride, "the size of a buffer view"));
  Bytes out(count * stride);
  auto* decode = meshopt_decodeVertexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (decode(out.data(), count, stride, coded.data(), coded.size()) != 0)
    fail_as_damaged("its meshopt data cannot be decoded");

  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(out.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(out.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(out.data(), count, stride);
  } else {
    require(filter.empty() || filter == "NONE", "a meshopt buffer view has a wrong filter");
  }
  return out;
}

}  // namespace

Error invalid(std::string_view how) {
  return {.code = Errc::malformed,
          .cause = fmt::format("it is not valid glTF: {}", how),
          .remedy = "export it again, or look into it with Khronos's glTF validator"};
}

void require(bool holds, std::string_view otherwise) {
  if (!holds) throw Failure{invalid(otherwise)};
}

const Json& member(const Json& object, const std::string& key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

const Json& extension(const Json& object, const std::string& name) {
  return member(member(object, "extensions"), name);
}

std::span<const Json> rows(const Json& object, const std::string& key) {
  const Json& value = member(object, key);
  if (value.is_null()) return {};
  if (!value.is_array()) throw Failure{invalid(fmt::format("\"{}\" is not an array", key))};
  return value.get_ref<const Json::array_t&>();
}

std::string text(const Json& object, const std::string& key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : std::string{};
}

double real(const Json& value) {
  constexpr double largest = 1e30;  // Within a float.
  return std::clamp(value.get<double>(), -largest, largest);
}

std::size_t whole(const Json& value) {
  const double number = real(value);
  require(number >= 0 && number <= UINT32_MAX && number == std::floor(number),
          "an index, a count or an offset is not a whole number of 32 bits");
  return static_cast<std::size_t>(number);
}

std::size_t whole(const Json& object, const std::string& key, std::size_t otherwise) {
  const Json& value = member(object, key);
  return value.is_null() ? otherwise : whole(value);
}

std::optional<Bytes> data_in(std::string_view uri) {
  if (!uri.starts_with("data:")) return std::nullopt;
  const std::size_t comma = uri.find(',');
  require(uri.substr(0, comma).ends_with(";base64"), "a data URI is not base64");
  std::string digits{uri.substr(comma + 1)};
  std::erase_if(digits, [](char letter) { return letter == '=' || letter <= ' '; });
  const std::size_t size = digits.size() * 3 / 4;
  digits.resize((digits.size() + 3) / 4 * 4, 'A');
  Bytes bytes(digits.size());
  if (EVP_DecodeBlock(bytes.data(), as_bytes(digits).data(), static_cast<int>(digits.size())) < 0)
    fail_as_damaged("a data URI cannot be decoded");
  bytes.resize(size);
  return bytes;
}

Document::Document(const std::filesystem::path& file, Workspace& workspace)
    : file_{file}, workspace_{&workspace}, content_{or_throw(workspace.read(file))} {
  const bool is_binary = as_text(content_).starts_with("glTF");
  root_ = Json::parse(is_binary ? split_glb() : decode_text(content_), nullptr, false);
  if (!root_.is_object()) fail_as_damaged("its JSON cannot be read");
  if (!is_binary && is_first_version()) return;
  const std::string version = text(member(root_, "asset"), "version");
  require(!version.empty(), "it states no version");
  if (!version.starts_with('2')) fail_for_version(version.substr(0, 10));
}

bool Document::is_first_version() const {
  // Its tables are objects, and its version may be a number.
  return member(root_, "meshes").is_object() &&
         !text(member(root_, "asset"), "version").starts_with('2');
}

std::string Document::split_glb() {
  ByteReader in{content_};
  const auto word = [&in] { return std::bit_cast<std::uint32_t>(in.array<4>()); };
  in.skip(4);
  const std::uint32_t version = word();
  const std::uint32_t length = word();
  if (in.ok() && version != 2) fail_for_version(std::to_string(version));
  const std::uint32_t json_bytes = word();
  const bool is_json = as_text(in.take(4)) == "JSON";
  std::string json{as_text(in.take(json_bytes))};
  if (!in.ok() || !is_json || length > content_.size())
    fail_as_damaged("it is shorter than its header says");
  const std::uint32_t binary_bytes = word();
  if (as_text(in.take(4)).starts_with("BIN")) binary_chunk_ = in.take(binary_bytes);
  return json;
}

const Json& Document::row(const std::string& table, const Json& index) const {
  const std::span all = rows(root_, table);
  const std::size_t position = whole(index);
  if (position >= all.size())
    throw Failure{invalid(
        fmt::format("it names row {} of \"{}\", which has {}", position, table, all.size()))};
  return all[position];
}

ByteView Document::buffer(const Json& index) {
  const std::string uri = text(row("buffers", index), "uri");
  if (uri.empty()) return binary_chunk_;
  if (!buffers_.contains(whole(index))) {
    std::optional<Bytes> bytes = data_in(uri);
    if (!bytes)
      bytes = or_throw(workspace_->read(or_throw(workspace_->find(uri, file_.parent_path()))));
    buffers_[whole(index)] = *std::move(bytes);
  }
  return buffers_.at(whole(index));
}

ByteView Document::range(const Json& view) {
  const ByteView all = buffer(view.at("buffer"));
  const std::size_t offset = whole(view, "byteOffset", 0);
  const std::size_t length = whole(view.at("byteLength"));
  if (offset + length > all.size()) fail_as_damaged("a buffer is shorter than what is to be in it");
  return all.subspan(offset, length);
}

ByteView Document::view(const Json& index) {
  const Json& json = row("bufferViews", index);
  const Json& coded = extension(json, "EXT_meshopt_compression");
  if (coded.is_null()) return range(json);
  if (!decompressed_.contains(whole(index)))
    decompressed_[whole(index)] = decode_meshopt(range(coded), coded, limits());
  return decompressed_.at(whole(index));
}

void Document::drop(std::string cause, std::string_view remedy) const {
  workspace_->warn(loss::dropped_feature, file_, std::move(cause),
                   fmt::format("{}, or give --accept dropped_feature", remedy));
}

}  // namespace repnet::convert::gltf_file
