find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)

repnet_library(lhn_gateway
  PUBLIC rep_server
  PRIVATE text_files nlohmann_json::nlohmann_json OpenSSL::SSL Threads::Threads)
