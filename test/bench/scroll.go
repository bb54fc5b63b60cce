package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// benchScroll has Chromium scroll through a real exome's table, and print its frame times.
func benchScroll(ctx context.Context, binary, testData, scratch string) (err error) {
	ours, err := withExome(ctx, binary, testData, filepath.Join(scratch, "data"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ours.server.Stop(os.Interrupt)) }()
	command := exec.CommandContext(ctx, "node", "web/scripts/scroll.mjs", ours.server.Origin+"/panel/", username, password)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	return command.Run()
}
