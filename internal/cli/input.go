package cli

import (
	"errors"
	"os"
)

// openInput opens a command's input, unless writing its output would destroy it.
func openInput(path, output string) (*os.File, error) {
	if existing, err := os.Stat(output); err == nil {
		if read, err := os.Stat(path); err == nil && os.SameFile(read, existing) {
			return nil, errors.New("the output would replace the input: give it another name")
		}
	}
	return os.Open(path)
}
