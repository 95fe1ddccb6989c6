#include "scene/fbx_records.hpp"

#include <fmt/format.h>

#include "scene/little_endian.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

constexpr std::size_t most_fbx_values = 8;
constexpr std::size_t longest_fbx_value = 1024;  // An embedded image is one value.

void add_fbx_value(FbxRecord& record, std::string_view value) {
  if (record.values.size() == most_fbx_values) return;
  record.values.emplace_back(value.substr(0, longest_fbx_value));
}

void read_binary_fbx_values(ByteReader reader, FbxRecord& record) {
  const auto number = [&]<class T>(T) {
    add_fbx_value(record, fmt::to_string(read_little<T>(reader)));
  };
  while (!reader.rest().empty() && record.values.size() < most_fbx_values) {
    const char type = reader.read<char>();
    if (type == 'C') {
      number(std::uint8_t{});
    } else if (type == 'Y') {
      number(std::int16_t{});
    } else if (type == 'I') {
      number(std::int32_t{});
    } else if (type == 'L') {
      number(std::int64_t{});
    } else if (type == 'F') {
      number(float{});
    } else if (type == 'D') {
      number(double{});
    } else if (type == 'S') {
      add_fbx_value(record, as_text(reader.take(read_little<std::uint32_t>(reader))));
    } else {
      return;
    }
  }
}

FbxRecords read_binary_fbx(ByteView file) {
  ByteReader reader{file};
  reader.skip(23);
  FbxRecords fbx{.version = read_little<std::uint32_t>(reader)};
  const auto size = [&]() -> std::uint64_t {
    if (fbx.version >= 7500) return read_little<std::uint64_t>(reader);
    return read_little<std::uint32_t>(reader);
  };
  const auto offset = [&] { return file.size() - reader.rest().size(); };
  for (std::vector<std::uint64_t> ends; reader.ok();) {
    while (!ends.empty() && offset() >= ends.back()) ends.pop_back();
    const std::uint64_t end = size();
    static_cast<void>(size());  // The count of values.
    const std::uint64_t value_bytes = size();
    const std::string_view name = as_text(reader.take(reader.read<std::uint8_t>()));
    const ByteView values = reader.take(value_bytes);
    if (!reader.ok() || end > file.size()) break;
    if (end == 0) {  // A record of zeros ends each list.
      fbx.is_whole = ends.empty();
      if (fbx.is_whole) break;
      continue;
    }
    read_binary_fbx_values(ByteReader{values},
                           fbx.records.emplace_back(FbxRecord{ends.size(), std::string{name}}));
    ends.push_back(end);
  }
  return fbx;
}

FbxRecords read_text_fbx(std::string_view text) {
  FbxRecords fbx;
  std::size_t depth = 0;
  const auto take = [&](std::size_t length) {
    const std::string_view taken = text.substr(0, length);
    text.remove_prefix(taken.size());
    return taken;
  };
  const auto add = [&](std::string_view value) {
    if (!fbx.records.empty()) add_fbx_value(fbx.records.back(), value);
  };
  while (take(text.find_first_not_of(" \t\r\n,:")), !text.empty()) {
    const char first = text.front();
    if (first == ';') {
      take(text.find_first_of("\r\n"));
    } else if (first == '{' || first == '}') {
      if (first == '}' && depth == 0) return fbx;
      depth = first == '{' ? depth + 1 : depth - 1;
      take(1);
    } else if (first == '"') {
      take(1);
      add(take(text.find('"')));
      take(1);
    } else if (const std::string_view word = take(text.find_first_of(" \t\r\n,:{};\""));
               text.starts_with(':')) {
      fbx.records.push_back({depth, std::string{word}});
    } else {
      add(word);
      if (!fbx.records.empty() && fbx.records.back().name == "FBXVersion") {
        fbx.version = whole_number(word).value_or(0);
      }
    }
  }
  fbx.is_whole = depth == 0 && fbx.version != 0;
  return fbx;
}

}  // namespace

FbxRecords read_fbx_records(ByteView file) {
  const std::string_view text = as_text(file);
  return text.starts_with("Kaydara FBX Binary") ? read_binary_fbx(file) : read_text_fbx(text);
}

}  // namespace repnet::convert
