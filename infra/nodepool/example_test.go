package nodepool_test

import (
	"encoding/json"
	"fmt"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/release"
)

func ExampleNew() {
	version, _ := release.Parse("1.8")
	cloud := nodepool.Cloud{Release: version, Group: "example.com", Kind: "NodeClass"}

	var spec nodepool.Spec
	spec.Template.Spec.Requirements = []nodepool.Requirement{nodepool.Require("cores", "Gte", "4")}
	pool, _ := nodepool.New("large", spec, cloud, nodepool.Class{Name: "default"})
	written, _ := json.Marshal(pool.Object[3:])
	fmt.Println(string(written))
	// Output: {"spec":{"template":{"spec":{"nodeClassRef":{"group":"example.com","kind":"NodeClass","name":"default"},"requirements":[{"key":"cores","operator":"Gt","values":["3"]}]}},"limits":{"cpu":"1000"}}}
}
