package stack

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"os"
	"reflect"

	"github.com/aws/jsii-runtime-go"
	"github.com/aws/jsii-runtime-go/runtime"
)

//go:embed preload.js
var preload string

func init() {
	if os.Getenv("PLINTH_EAGER_PROVIDERS") == "1" {
		return
	}
	old, had := os.LookupEnv("NODE_OPTIONS")
	source := `import {createRequire} from "module"; const require = createRequire("/");` + preload
	os.Setenv("NODE_OPTIONS", cmp.Or(old, "--max-old-space-size=4069")+" --import=data:text/javascript;base64,"+base64.StdEncoding.EncodeToString([]byte(source)))
	jsii.Close()
	type marker struct{}
	runtime.RegisterStruct("plinth.Marker", reflect.TypeFor[marker]())
	if had {
		os.Setenv("NODE_OPTIONS", old)
	} else {
		os.Unsetenv("NODE_OPTIONS")
	}
}
