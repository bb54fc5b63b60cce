// Package version names the running build.
package version

const release = "0.1.0"

// Commit is set by the linker in builds made with make.
var Commit string

// Number returns the version, with the commit where it is known.
func Number() string {
	if Commit == "" {
		return release
	}
	return release + "+" + Commit
}
