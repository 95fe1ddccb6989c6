#!/usr/bin/env bash
# A closed LAN of network namespaces, with no route out. Needs root, iproute2 and nftables.
# Host I is the namespace NAME-I, with the address 10.77.0.(I+1) on eth0.
#   lan.sh up NAME COUNT
#   lan.sh loss NAME I PERCENT [BYTES]   drop this share of the packets (over BYTES) that reach host I
#   lan.sh narrow NAME I MTU             give host I this MTU, and drop the fragments that reach it
#   lan.sh plug NAME I                   make host I's interface again, after it has been deleted
#   lan.sh sent NAME I                   the IP bytes that host I has sent
#   lan.sh down NAME
set -euo pipefail
name=$2

plug() {
  local host=$name-$1
  ip -n "$name-bridge" link add "port$1" up master br0 type veth peer name eth0 netns "$host"
  ip -n "$host" -batch - <<END
address add 10.77.0.$(($1 + 1))/24 broadcast + dev eth0
link set lo up
link set eth0 up
route add 224.0.0.0/4 dev eth0
END
}

add_host() {
  ip netns add "$name-$1"
  plug "$1"
  ip netns exec "$name-$1" nft -f - <<END
table ip lan {
  counter sent {}
  chain arriving { type filter hook prerouting priority raw; }
  chain leaving { type filter hook output priority filter; oifname eth0 counter name sent; }
}
END
}

case $1 in
  up)
    ip netns add "$name-bridge"
    # With no IGMP querier, a snooping bridge would stop passing multicast.
    ip -n "$name-bridge" link add br0 up type bridge mcast_snooping 0
    for ((i = 0; i < $3; i++)); do add_host "$i"; done
    ;;
  loss)
    ip netns exec "$name-$3" nft "flush chain ip lan arriving;
      add rule ip lan arriving iifname eth0 ip length > ${5:-0} numgen random mod 100 < $4 drop"
    ;;
  narrow)
    ip -n "$name-$3" link set eth0 mtu "$4"
    # Ahead of the priority at which connection tracking would join them.
    ip netns exec "$name-$3" nft "add chain ip lan fragments { type filter hook prerouting priority -450; };
      add rule ip lan fragments ip frag-off & 0x3fff != 0 drop"
    ;;
  plug)
    plug "$3"
    ;;
  sent)
    ip netns exec "$name-$3" nft list counter ip lan sent | awk '$1 == "packets" { print $4 }'
    ;;
  down)
    ip netns list | awk -v prefix="$name-" 'index($1, prefix) == 1 { print $1 }' |
      xargs -r -n 1 ip netns delete
    ;;
esac
