#!/bin/bash
# Forwards the cluster's ports to its internal balancer. A timer renews the rules,
# since they are lost at a reboot and the balancer's addresses can change.
set -eu

cat >/usr/local/sbin/forward-to-balancer <<'SCRIPT'
#!/bin/bash
set -euo pipefail
mapfile -t addresses < <(getent ahostsv4 '@BALANCER@' | cut -d' ' -f1 | sort -u)
own=$(ip -4 route get "${addresses[0]}" | sed -n 's/.* src \([^ ]*\).*/\1/p')
sysctl -qw net.ipv4.ip_forward=1
{
  echo '*nat'
  left=${#addresses[@]}
  for address in "${addresses[@]}"; do
    for port in @PORTS@; do
      echo "-A PREROUTING -d $own -p tcp --dport $port -m statistic --mode nth --every $left --packet 0 -j DNAT --to-destination $address:$port"
      echo "-A POSTROUTING -d $address -p tcp --dport $port -j SNAT --to-source $own"
    done
    left=$((left - 1))
  done
  echo COMMIT
} | iptables-restore
SCRIPT
chmod 755 /usr/local/sbin/forward-to-balancer

cat >/etc/systemd/system/forward-to-balancer.service <<'UNIT'
[Service]
Type=oneshot
ExecStart=/usr/local/sbin/forward-to-balancer
UNIT

cat >/etc/systemd/system/forward-to-balancer.timer <<'UNIT'
[Timer]
OnActiveSec=1
OnUnitInactiveSec=30
AccuracySec=1

[Install]
WantedBy=timers.target
UNIT

systemctl daemon-reload
systemctl enable --now forward-to-balancer.timer
