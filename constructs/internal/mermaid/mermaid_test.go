package mermaid_test

import (
	"testing"

	"github.com/plinth-infra/plinth/constructs/internal/mermaid"
)

func TestLabelsStayTextAndParallelLinksMerge(t *testing.T) {
	chart := mermaid.New()
	web := chart.Root.Group("net").Add(mermaid.Box, `<b>"x"`, "", "`#%%")
	for _, port := range []string{"22", "80", "22"} {
		chart.Link(chart.Outside("office"), web, mermaid.Solid, "tcp", port)
	}
	chart.Link(chart.Outside("office"), web, mermaid.Solid, "icmp", "")
	chart.Link(web, web, mermaid.Solid, "udp", "53")

	const want = `flowchart LR
  subgraph n1["net"]
    n2["#60;b#62;#34;x#34;<br/>#96;#35;#37;#37;<br/>among themselves:<br/>udp 53"]
  end
  n3(["office"])
  n3 -->|"tcp 22, 80<br/>icmp"| n2
`
	if got := chart.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
