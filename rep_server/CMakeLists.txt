repnet_library(rep_server PUBLIC rep_protocol)
