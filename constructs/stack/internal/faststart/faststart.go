// Package faststart makes jsii's Node process run the scripts in js/ first.
//
// jsii copies the environment while cdktf's packages are initialised, so NODE_OPTIONS must
// be set before that. Go initialises the first package, by import path, whose imports are
// ready. This one sorts before os/exec, which jsii needs, so it goes first as long as it
// imports only what os/exec imports, and packages that sort before os/exec and do the same.
package faststart

import (
	"cmp"
	"embed"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

//go:embed js
var scripts embed.FS

const (
	optionsVariable = "NODE_OPTIONS"
	// jsii gives Node this, unless the user sets options of their own.
	jsiiOptions = "--max-old-space-size=4069"
	// jsii's launcher passes the first to its kernel. The second keeps V8's heap for young objects small.
	kernelOptions = "--preserve-symlinks --max-semi-space-size=4"
)

var userOptions, userHasOptions = os.LookupEnv(optionsVariable)

func init() {
	if eager, _ := strconv.ParseBool(os.Getenv("PLINTH_EAGER_PROVIDERS")); eager {
		return
	}
	// Without its scripts Node is slower, and gives the same output.
	if dir, err := install(); err == nil {
		preload := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(dir, "js", "preload.js"))
		_ = os.Setenv(optionsVariable, kernelOptions+" "+cmp.Or(userOptions, jsiiOptions)+` --require "`+preload+`"`)
	}
}

// RestoreEnvironment keeps the options from the program's other child processes.
// Call it from the init of a package that imports cdktf.
func RestoreEnvironment() {
	if userHasOptions {
		_ = os.Setenv(optionsVariable, userOptions)
	} else {
		_ = os.Unsetenv(optionsVariable)
	}
}

// install returns a folder in the user's cache that holds the scripts, and is named after their contents.
func install() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	parent := filepath.Join(cache, "plinth")
	dir := filepath.Join(parent, "faststart-"+version())
	if isComplete(dir) {
		return dir, nil
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(parent, "draft-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := os.CopyFS(draft, scripts); err != nil {
		return "", err
	}
	// Moving file by file also mends a folder that a cache cleaner has thinned, and lets processes race.
	if err := os.MkdirAll(filepath.Join(dir, "js"), 0o700); err != nil {
		return "", err
	}
	for _, name := range scriptNames() {
		if err := os.Rename(filepath.Join(draft, name), filepath.Join(dir, name)); err != nil {
			return "", err
		}
	}
	return dir, nil
}

func isComplete(dir string) bool {
	for _, name := range scriptNames() {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			return false
		}
	}
	return true
}

func version() string {
	hash := fnv.New64a()
	for _, name := range scriptNames() {
		script, _ := scripts.ReadFile(name) // It was just listed.
		hash.Write(script)
	}
	return strconv.FormatUint(hash.Sum64(), 16)
}

func scriptNames() []string {
	names, _ := fs.Glob(scripts, "js/*") // The pattern is valid.
	return names
}
