// Package version names the running build.
package version

// Number is set by the linker in builds made with make.
var Number = "0.1.0"
