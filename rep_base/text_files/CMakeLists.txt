# Reading of the files that people type. A target of its own, so that vendors need not link ICU.
pkg_check_modules(repnet_toml REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus)
find_package(pugixml REQUIRED)

repnet_library(text_files PUBLIC rep_format glm::glm PkgConfig::repnet_toml PRIVATE pugixml::pugixml)
set(unicode ../platform/${REPNET_SYSTEM}/unicode.cpp)
target_sources(text_files PRIVATE ${unicode})
set_source_files_properties(${unicode} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(LINUX)
  pkg_check_modules(repnet_icu REQUIRED IMPORTED_TARGET GLOBAL icu-i18n icu-uc)
  target_sources(text_files PRIVATE folded.cpp)
  target_link_libraries(text_files PRIVATE PkgConfig::repnet_icu)
endif()
