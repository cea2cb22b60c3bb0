// Made-up node scenarios. Each script has a mistake that Inquest points out.
package node

import (
	"context"
	"fmt"
)

const dnsUnit = "localdns.service"

func init() {
	Register(&Scenario{
		Name:      "LocalDNSFailingStart/Ubuntu2404",
		Validator: validateFailingStart,
	})
	Register(&Scenario{
		Name:      "LocalDNSHungStart/AzureLinuxV3",
		Validator: validateHungStart,
	})
}

func validateFailingStart(ctx context.Context, s *Scenario) error {
	return s.Exec(ctx, fmt.Sprintf(failingStartScript, dnsUnit))
}

// A unit that cannot start must spend its budget and stay failed.
const failingStartScript = `set -eu
unit=%s
sudo mkdir -p /run/systemd/system/$unit.d
sudo tee /run/systemd/system/$unit.d/zz-fault.conf <<EOF
[Service]
ExecStart=
ExecStart=/bin/false
EOF
sudo systemctl daemon-reload
sudo systemctl start "$unit" || true

for _ in $(seq 60); do
  state=$(systemctl show "$unit" -p ActiveState --value)
  [ "$state" = failed ] && exit 0
  sleep 2
done
echo "$unit is '$state' after 120s of failing starts" >&2
exit 1
`

// So must one that hangs before it is ready.
func validateHungStart(ctx context.Context, s *Scenario) error {
	return s.Exec(ctx, `set -eu
sudo mkdir -p /run/systemd/system/localdns.service.d
sudo tee /run/systemd/system/localdns.service.d/zz-fault.conf <<EOF
[Service]
ExecStart=
ExecStart=/bin/sh -c 'trap "" TERM ABRT; exec sleep infinity'
EOF
sudo systemctl daemon-reload
sudo systemctl restart --no-block localdns

timeout 700 sh -c 'until systemctl is-failed --quiet localdns; do sleep 5; done'
result=$(systemctl show localdns -p Result --value)
if [ "$result" != start-limit-hit ]; then
  echo "localdns.service: expected Result=start-limit-hit, got $result" >&2
  exit 1
fi
`)
}
