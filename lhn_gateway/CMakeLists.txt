find_package(OpenSSL REQUIRED)

repnet_library(lhn_gateway PUBLIC rep_server PRIVATE text_files OpenSSL::SSL Threads::Threads)
